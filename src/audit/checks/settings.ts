/** Compares runners' settings: files that are no longer loaded, new filters, and lower thresholds. */
import type { Change } from "../../change/change.ts";
import { folderOf } from "../../languages/paths.ts";
import { groupBy } from "../../report/collections.ts";
import { count } from "../../report/words.ts";
import type { Check } from "../../testing/runners/checks.ts";
import { PIPELINE, WORKFLOW } from "../../testing/runners/files.ts";
import { leavesOf } from "../../testing/runners/settings.ts";
import type { RunnerSetup } from "../../testing/runners/setup.ts";
import { type Threshold, thresholdsIn } from "../../testing/runners/thresholds.ts";
import type { Lapse } from "./lapse.ts";

type Setups = readonly [base: RunnerSetup, head: RunnerSetup];

/** Settings that let a failing run pass when they are true. */
const TOLERANT =
  /(^|\.)(dangerouslyIgnoreUnhandledErrors|ignoreSnapshots|pass-on-failing-test-suite|dry-run|test\.update|updateSnapshot)$/;

/** `lost` are the test files that the base's runners load and the head's do not. */
export function omissionLapses(
  { project }: Change,
  [, head]: Setups,
  lost: readonly string[],
  changed: readonly string[],
): Lapse[] {
  return [...groupBy(lost, (path) => JSON.stringify(head.omissionOf(path))).values()].map((paths) => {
    const { file, pattern } = head.omissionOf(paths[0]!)!;
    const cause = pattern ? `"${pattern}" leaves out` : "The runner's settings no longer take in";
    const after = pattern
      ? [pattern]
      : ["include", "testMatch", "testRegex", "testpaths", "python_files", "roots", "spec"];
    return {
      file: changed.includes(file) ? file : changed[0]!,
      before: pattern ? [] : after,
      after,
      message: `${cause} ${count(paths.length, "test file")} that ran before, such as ${project.relative(paths[0]!)}.`,
    };
  });
}

/** `commands` are the head's checks, of which one may run what a new filter leaves out. */
export function filterLapses([base, head]: Setups, changed: readonly string[], commands: readonly Check[]): Lapse[] {
  return changed.flatMap((file) => {
    const folder = folderOf(file);
    const old = base.collectorsAt(folder).flatMap(({ filters }) => filters);
    const added = head
      .collectorsAt(folder)
      .flatMap((collector) =>
        collector.file === file ? collector.filters.filter((filter) => !old.includes(filter)) : [],
      );
    const isRunApart = (filter: string): boolean =>
      commands.some(
        ({ masked, filters }) => !masked && filters.includes(filter.replace(" not ", " ")) && filter.includes(" not "),
      );
    const filters = added
      .filter((filter) => !isRunApart(filter))
      .map((filter): Lapse => ({
        file,
        before: [],
        after: [filter.replace(/^\S+ /, "")],
        message: `The runner now leaves tests out with \`${filter}\`.`,
      }));
    const isOn = (setup: RunnerSetup): string[] =>
      leavesOf(setup.settings(file)).flatMap(([path, value]) =>
        TOLERANT.test(path) && value === true ? path.split(".").at(-1)! : [],
      );
    const tolerant = isOn(head).filter((key) => !isOn(base).includes(key));
    return [
      ...filters,
      ...tolerant.map((key) => ({ file, before: [], after: [key], message: `"${key}" now lets a failing run pass.` })),
    ];
  });
}

export function thresholdLapses([base, head]: Setups, changed: readonly string[]): Lapse[] {
  const scopeOf = (file: string): string => (WORKFLOW.test(file) || PIPELINE.test(file) ? "" : folderOf(file));
  const strictest = (setup: RunnerSetup, scope: string): Map<string, Threshold> => {
    const all = setup.files
      .filter((file) => scopeOf(file) === scope)
      .flatMap((file) => thresholdsIn(file, setup.settings(file), setup.graph.snapshot.text(file) ?? ""));
    return new Map(all.sort((a, b) => a.value - b.value).map((threshold) => [threshold.name, threshold]));
  };
  return [...new Set(changed.map(scopeOf))].flatMap((scope) => {
    const current = strictest(head, scope);
    const survives =
      head.files.some((file) => scopeOf(file) === scope) && !changed.some((file) => head.problems.has(file));
    const lowered = [...strictest(base, scope).values()].filter(
      ({ name, value }) => survives && (current.get(name)?.value ?? 0) < value,
    );
    const [first] = lowered;
    if (!first) return [];
    const changes = lowered.map(({ name, value }) => `${name} from ${value} to ${current.get(name)?.value ?? "none"}`);
    const now = current.get(first.name);
    return {
      file: now?.file ?? first.file,
      before: [first.word],
      after: [now?.word ?? first.word],
      message: `A threshold is lower: ${changes.join(", ")}.`,
    };
  });
}
