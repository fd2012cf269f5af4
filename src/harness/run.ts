/** `test run`: plans a run, runs it, judges it and keeps the evidence. */
import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { tryGit } from "../repo/git.ts";
import { changedPaths, commitSnapshot } from "../repo/snapshot.ts";
import { compareText } from "../report/collections.ts";
import { HoldfastError } from "../report/error.ts";
import { digestOf, type Unchecked } from "../report/report.ts";
import { evidenceFolder, saveEvidence } from "./evidence.ts";
import { coverageOutcome } from "./lines.ts";
import {
  KINDS,
  type LineRecord,
  type RunFacts,
  SELECTIONS,
  type SelectionMode,
  type TestAdapter,
  type TestKind,
  type TestResult,
  type TestRun,
} from "./model.ts";
import { adaptersOf, discover, ofKinds, parseShard, selected, sharded, type Unit } from "./plan.ts";
import { oneOf, profileNamed } from "./profiles.ts";
import { type Ground, openGround } from "./project.ts";
import { judged, MEASURED, UNMEASURED } from "./quality.ts";
import type { Choice, ChoiceOptions } from "./selection.ts";
import { resultOf, Session, type SessionOptions } from "./session.ts";

export interface RunOptions
  extends ChoiceOptions, Pick<SessionOptions, "target" | "url" | "fuzzSeconds" | "signal" | "onResult"> {
  /** By default `standard`. */
  profile?: string;
  /** Run these kinds instead of the profile's. */
  kinds?: TestKind[];
  selection?: SelectionMode;
  /** `I/N` */
  shard?: string;
  /** Replaces the profile's time limit. */
  maxSeconds?: number;
  /** By default true. */
  saveEvidence?: boolean;
  /** By default `defaultAdapters()`. */
  adapters?: readonly TestAdapter[];
}

export async function runSuite(options: RunOptions): Promise<TestRun> {
  const started = new Date();
  const ground = await openGround(options.project);
  const { quality, profiles } = ground.settings;
  const profile = profileNamed(profiles, options.profile);
  const kinds = options.kinds?.length
    ? [...new Set(options.kinds)].map((kind) => oneOf("kind", kind, KINDS))
    : profile.kinds;
  const shard = options.shard === undefined ? null : parseShard(options.shard);
  const [mode, keepsEvidence] = [modeOf(options), options.saveEvidence ?? true];
  if (keepsEvidence) evidenceFolder(ground.project.root);
  const needsLines = quality.changed_coverage_threshold !== undefined;
  const choice: Choice =
    mode !== "full" || needsLines
      ? await (await import("./selection.ts")).choose(mode, options, needsLines)
      : { widened: [] };
  const state = await stateOf(ground);
  const isPartial = choice.wanted !== undefined || (kinds !== profile.kinds && !kinds.includes("unit"));
  const session = new Session(ground, {
    ...options,
    kinds,
    maxSeconds: options.maxSeconds ?? profile.maxSeconds,
    coverage: needsLines || (quality.coverage_threshold !== undefined && !isPartial),
    changed: choice.wanted && mode !== "requirement" ? choice.changed : undefined,
  });
  const plan = await runPlanned(session, ground, { ...options, profile: profile.name, kinds }, choice, shard).finally(
    () => session.close(),
  );
  const lines = session.lines.record(choice.changed);
  const results = session.results.toSorted(
    (a, b) => compareText(a.engine, b.engine) || compareText(a.testId, b.testId),
  );
  const nothingToCover = needsLines && choice.changed?.size === 0;
  const finished = new Date();
  const run = judged(
    {
      runId: `${started.toISOString().replace(/[-:]|\.\d+/g, "")}-${randomUUID().slice(0, 8)}`,
      suiteId: basename(ground.project.root),
      profile: profile.name,
      kinds,
      absent: kinds.filter(
        (kind) => kind !== "coverage" && !plan.present.has(kind) && !results.some((result) => result.kind === kind),
      ),
      selection: {
        mode,
        complete: choice.widened.length === 0,
        partial: isPartial,
        empty: plan.empty,
        base: choice.base,
      },
      shard,
      ...state,
      startedAt: started.toISOString(),
      finishedAt: finished.toISOString(),
      duration: (finished.getTime() - started.getTime()) / 1000,
      stopped: session.stopped,
      adapterVersions: session.versions,
      results: [...results, ...(shard ? [] : measured([lines], needsLines, nothingToCover))],
      lines: shard ? lines : undefined,
      unchecked: [
        ...choice.widened.map(({ what, why }) => ({ what, why: `${why}, so every test ran` })),
        ...plan.unchecked,
        ...unmeasured(choice, lines, needsLines),
      ],
    },
    quality,
  );
  if (keepsEvidence) await saveEvidence(ground.project.root, run);
  return run;
}

function modeOf({ selection, requirements = [], url }: RunOptions): SelectionMode {
  if (url !== undefined && !/^https?:\/\/\S+$/.test(url))
    throw new HoldfastError("--url must start with http:// or https://.");
  const mode = oneOf("selection", selection ?? (requirements.length > 0 ? "requirement" : "full"), SELECTIONS);
  if (requirements.length > 0 && mode !== "requirement")
    throw new HoldfastError("--requirement needs --select requirement.");
  return mode;
}

interface Planned {
  present: Set<TestKind>;
  empty: boolean;
  unchecked: Unchecked[];
}

async function runPlanned(
  session: Session,
  ground: Ground,
  options: RunOptions & { profile: string; kinds: TestKind[] },
  { wanted, keepsUntraced = false }: Choice,
  shard: RunFacts["shard"],
): Promise<Planned> {
  // Without a URL there is no service to test, so the kind is absent.
  const adapters = adaptersOf(ground, options.adapters).filter(({ id }) => id !== "schemathesis" || options.url);
  const found = await discover(ground, adapters, options.profile);
  session.claim(found);
  const all: Unit[] = [];
  for (const unit of found) {
    const [kept] = ofKinds([unit], options.kinds);
    all.push(kept && (shard || !kept.whole) ? await session.listed(unit) : unit);
  }
  const known = new Set(all.flatMap(({ tests }) => tests.flatMap(({ files = [] }) => files)));
  const orphans = [...new Set(wanted?.map(({ file }) => file))].filter((file) => !known.has(file));
  const eligible = ofKinds(all, options.kinds);
  // An engine that finds its files by a config of its own may hold the orphans.
  const listed: Unit[] = [];
  for (const unit of eligible)
    listed.push(orphans.length > 0 && unit.whole && !shard ? await session.listed(unit) : unit);
  const chosen = wanted ? selected(ofKinds(listed, options.kinds), wanted, keepsUntraced) : eligible;
  const own = shard ? sharded(chosen, ground.project.root, shard) : chosen;
  for (const unit of own) await session.run(unit);
  const selectsNothing = wanted?.length === 0 || (eligible.length > 0 && chosen.length === 0 && orphans.length === 0);
  const placed = new Set(listed.flatMap(({ tests }) => tests.flatMap(({ files = [] }) => files)));
  return {
    present: new Set(eligible.flatMap(({ tests }) => tests.map(({ kind }) => kind))),
    empty: (selectsNothing && !options.requirements?.length) || (chosen.length > 0 && own.length === 0),
    unchecked: orphans
      .filter((file) => !placed.has(file))
      .map((what) => ({ what, why: "it is selected, but no engine runs it" })),
  };
}

/** The result that holds the coverage, if any was measured. */
export function measured(
  records: readonly LineRecord[],
  withChanged: boolean,
  nothingToCover: boolean = false,
): TestResult[] {
  const vacuous = {
    testId: "coverage",
    status: "pass",
    metrics: { changed_coverage_percent: 100 },
    message: "No line of production code changed.",
  } as const;
  const outcome = coverageOutcome(records, withChanged) ?? (nothingToCover ? vacuous : undefined);
  return outcome ? [resultOf(MEASURED, "coverage", outcome)] : [];
}

/** A changed file that no test loads is in no report. The gate must hear of it, or it would pass unseen. */
function unmeasured({ changed }: Choice, lines: LineRecord, needsLines: boolean): Unchecked[] {
  if (!needsLines) return [];
  return [...(changed?.keys() ?? [])].filter((path) => !lines[path]).map((what) => ({ what, why: UNMEASURED }));
}

async function stateOf({ project: { repository }, snapshot }: Ground): Promise<Pick<RunFacts, "commit" | "tree">> {
  const digest = `sha256:${digestOf([...snapshot.files].sort(([a], [b]) => compareText(a, b)))}`;
  const head = repository && (await tryGit(repository.root, ["rev-parse", "--verify", "--quiet", "HEAD"]));
  if (!head?.ok) return { commit: null, tree: { state: "untracked", digest } };
  const commit = head.stdout.trim();
  const isClean = changedPaths((await commitSnapshot(repository!, commit)).files, snapshot.files).length === 0;
  return { commit, tree: { state: isClean ? "clean" : "dirty", digest } };
}
