/** Joins the shards of a run, and judges the whole. */
import { HoldfastError } from "../report/error.ts";
import { digestOf } from "../report/report.ts";
import { readRun, runIds, inspectRun } from "./evidence.ts";
import type { TestRun } from "./model.ts";
import { judged, UNMEASURED } from "./quality.ts";
import { measured } from "./run.ts";

/** The same for the shards of one run. */
function seriesOf({ tree, kinds, selection, shard, quality }: TestRun): string {
  return digestOf([tree.digest, kinds, selection.mode, selection.base, shard?.total, quality]);
}

/** The named runs as one. A shard named alone brings the latest of each of its siblings. */
export function loadMerged(root: string, names: readonly string[]): TestRun {
  const runs = names.map((name) => readRun(root, name));
  const first = runs[0]!;
  if (runs.length === 1 && !first.shard) return first;
  if (runs.some((run) => !run.shard || seriesOf(run) !== seriesOf(first)))
    throw new HoldfastError("These are not shards of one run: their files, kinds, selections or thresholds differ.");
  const others = runs.length > 1 ? [] : runIds(root).flatMap((id) => inspectRun(root, id).run ?? []);
  const shards = [...others.filter((run) => seriesOf(run) === seriesOf(first)), ...runs];
  const byIndex = new Map(shards.map((run) => [run.shard!.index, run]));
  return merge([...byIndex].sort(([a], [b]) => a - b).map(([, run]) => run));
}

function merge(runs: readonly TestRun[]): TestRun {
  const { suiteId, profile, kinds, absent, selection, shard, commit, tree, quality } = runs[0]!;
  const indexes = Array.from({ length: shard!.total }, (_, index) => index + 1);
  const missing = indexes.filter((index) => !runs.some((run) => run.shard!.index === index));
  const records = runs.map(({ lines = {} }) => lines);
  const unchecked = new Map(runs.flatMap((run) => run.unchecked).map((item) => [`${item.what} ${item.why}`, item]));
  const withChanged = quality.changed_coverage_threshold !== undefined;
  return judged(
    {
      runId: runs.map(({ runId }) => runId).join("+"),
      suiteId,
      profile,
      kinds,
      commit,
      tree,
      absent: absent.filter((kind) => runs.every((run) => run.absent.includes(kind))),
      selection: { ...selection, empty: runs.every((run) => run.selection.empty) },
      shard: null,
      startedAt: runs.map(({ startedAt }) => startedAt).sort()[0]!,
      finishedAt: runs
        .map(({ finishedAt }) => finishedAt)
        .sort()
        .at(-1)!,
      duration: Math.max(...runs.map(({ duration }) => duration)),
      stopped:
        missing.length > 0
          ? `shard ${missing.join(", ")} of ${shard!.total} is missing`
          : (runs.find(({ stopped }) => stopped)?.stopped ?? null),
      adapterVersions: Object.assign({}, ...runs.map(({ adapterVersions }) => adapterVersions)),
      results: [
        ...runs.flatMap(({ results }) => results),
        ...measured(
          records,
          withChanged,
          withChanged && ![...unchecked.values()].some(({ why }) => why === UNMEASURED),
        ),
      ],
      unchecked: [...unchecked.values()].filter(
        ({ what, why }) => why !== UNMEASURED || !records.some((lines) => lines[what]),
      ),
    },
    quality,
  );
}
