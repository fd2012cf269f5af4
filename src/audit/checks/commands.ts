/** Compares what CI and scripts run: a check that is masked, dropped or narrowed. */
import type { Change } from "../../change/change.ts";
import { isWithin } from "../../languages/paths.ts";
import { groupBy } from "../../report/collections.ts";
import { count } from "../../report/words.ts";
import type { Check, Checks } from "../../testing/runners/checks.ts";
import { globbed, pathFrom, searched } from "../../testing/runners/collectors.ts";
import { PIPELINE, WORKFLOW } from "../../testing/runners/files.ts";
import type { Script } from "../../testing/runners/scripts.ts";
import { TOOLS } from "../../testing/runners/tools.ts";
import type { Lapse } from "./lapse.ts";

const CI = "CI";
const NOUNS = { test: "the tests", lint: "the linter", type: "the type checker" };
/** The scripts that people and CI rely on to fail. */
const GATE_NAME =
  /^(test|tests|testenv|lint|check|ci|verify|type-?check|coverage|all)$|^test[:_-](ci|unit|all)$|(^|\/)[^/]*(test|check|ci|pre-(commit|push))[^/]*$(?<=\.sh|\/[\w-]+)/;

/** All of CI is one entry, since jobs come and go. Each script or target is its own. */
function entryOf({ file, owner }: Script): string {
  return WORKFLOW.test(file) || PIPELINE.test(file) ? CI : `${file} ${owner}`;
}

/** Narrows a list of files to those that really hold tests. */
type TestFilter = (paths: string[]) => Promise<string[]>;

/** `tests` are the test files of both revisions that the runners' settings load. */
export async function commandLapses(
  change: Change,
  [base, head]: readonly [Checks, Checks],
  tests: readonly string[],
  holdingTests: TestFilter,
): Promise<Lapse[]> {
  const [old, current] = [groupBy(base.scripts, entryOf), groupBy(head.scripts, entryOf)];
  const inCI = (current.get(CI) ?? []).flatMap((script) => head.of(script));
  const lapses = [...old].map(async ([entry, scripts]) => {
    const successors = current.get(entry);
    // A script that is gone fails loudly wherever it is still called.
    if (!successors && entry !== CI) return [];
    const written = scripts.flatMap((script) => base.of(script));
    const before = written.filter(({ masked }) => !masked);
    const after = entry === CI ? inCI : successors!.flatMap((script) => head.of(script));
    if (
      before.length === 0 ||
      (entry !== CI && !GATE_NAME.test(scripts[0]!.owner)) ||
      successors?.some(({ file }) => head.unparsed.has(file))
    )
      return [];
    const name =
      entry === CI
        ? "CI"
        : scripts[0]!.owner === scripts[0]!.file
          ? "This script"
          : `The script "${scripts[0]!.owner}"`;
    const masked = maskedIn(name, written, after);
    const others = entry === CI ? after : [...after, ...inCI.filter(({ script }) => entryOf(script) !== entry)];
    return masked.length > 0
      ? masked
      : [
          ...dropped(change, name, before, after, entry === CI ? undefined : successors![0], others),
          ...(await narrowed(name, before, others, tests, holdingTests)),
        ];
  });
  return (await Promise.all(lapses)).flat();
}

function maskedIn(name: string, old: readonly Check[], after: readonly Check[]): Lapse[] {
  const [before, maskedBefore] = [old.filter(({ masked }) => !masked), old.filter(({ masked }) => masked)];
  const isSame = (a: Check, b: Check): boolean =>
    a.tool === b.tool &&
    a.script.file === b.script.file &&
    a.script.owner === b.script.owner &&
    a.paths.join() === b.paths.join();
  const live = after.filter(({ masked }) => !masked);
  return before.flatMap((check): Lapse[] => {
    // The same command may run in several jobs, of which one is now masked.
    const copies = (checks: readonly Check[]): Check[] => checks.filter(({ command }) => command === check.command);
    const isThinned =
      copies(live).length < copies(before).length &&
      copies(after).filter(({ masked }) => masked).length > copies(maskedBefore).length;
    const hasTwin = after.some((other) => isSame(other, check));
    const fits = (other: Check): boolean => (hasTwin ? isSame(other, check) : other.kind === check.kind);
    const masked = (isThinned ? copies(after) : after).filter((other) => other.masked && (isThinned || fits(other)));
    const twin = masked.find((other) => isSame(other, check)) ?? masked[0];
    if (!twin || (!isThinned && (live.some(fits) || copies(maskedBefore).length > 0))) return [];
    const { by, script, command } = twin.masked!;
    const marker = /`\W*([\w-]+)[^`]*`$/.exec(by)?.[1];
    return [
      {
        file: script.file,
        before: [command, check.command],
        after: [...(script.masked && marker ? [marker] : []), command],
        message: `${name} no longer fails with ${NOUNS[check.kind]}, because of ${by}.`,
      },
    ];
  });
}

function dropped(
  change: Change,
  name: string,
  before: readonly Check[],
  after: readonly Check[],
  script: Script | undefined,
  others: readonly Check[],
): Lapse[] {
  return [...groupBy(before, ({ kind }) => kind)].flatMap(([kind, checks]): Lapse[] => {
    // One check may leave a script that runs several, as long as CI runs it.
    if ((after.length > 0 ? others : after).some((check) => check.kind === kind)) return [];
    const check = checks[0]!;
    const isReplaced =
      after.length === 0 && script && !/^\s*(echo\b|true\b|exit 0|:|printf\b|node -e|$)/.test(script.text);
    const file = script?.file ?? change.paths.find((path) => WORKFLOW.test(path) || PIPELINE.test(path));
    const isDelegated = !script && file && /^\s*-?\s*(uses|include|trigger):/m.test(addedLines(change, file));
    if (!file || isReplaced || isDelegated || (kind !== "test" && script && after.length > 0)) return [];
    return [
      {
        file,
        before: [check.command, check.script.owner],
        after: script ? [`"${script.owner}"`, script.owner] : [],
        message: `${name} no longer runs ${NOUNS[kind]}.`,
      },
    ];
  });
}

function addedLines({ base, head }: Change, file: string): string {
  const old = new Set(base.snapshot.lines(file).map((line) => line.split("@")[0]));
  return head.snapshot
    .lines(file)
    .filter((line) => !old.has(line.split("@")[0]))
    .join("\n");
}

function selects({ tool, paths, ignored, script: { folder } }: Check, path: string): boolean {
  if (!TOOLS[tool]) return true;
  if (!isWithin(path, folder) || !TOOLS[tool].runs?.test(path)) return false;
  const relative = pathFrom(folder, path);
  const matches = (word: string): boolean =>
    (/^(jest|vitest|playwright|bun)$/.test(tool) &&
      (relative.includes(word.replace(/^\.\//, "")) || searched(word)(relative))) ||
    globbed([word.split("::")[0]!])(relative);
  const takesPaths =
    /^(jest|vitest|playwright|bun|mocha|node|ava|pytest)$/.test(tool) && !paths.some((word) => word.includes("$"));
  return (!takesPaths || paths.length === 0 || paths.some(matches)) && !ignored.some(matches);
}

async function narrowed(
  name: string,
  before: readonly Check[],
  after: readonly Check[],
  tests: readonly string[],
  holdingTests: TestFilter,
): Promise<Lapse[]> {
  const [old, current] = [before, after].map((checks) =>
    checks.filter(({ kind, masked }) => kind === "test" && !masked),
  ) as [Check[], Check[]];
  const edited = current.find((check) => !old.some(({ command }) => command === check.command));
  if (
    current.length === 0 ||
    (!edited && old.every((check) => current.some(({ command }) => command === check.command)))
  )
    return [];
  const { script, command } = edited ?? old.find((check) => !current.some((other) => other.command === check.command))!;
  const lapse = (message: string): Lapse[] => [
    {
      file: script.file,
      before: edited ? old.map((check) => check.command) : [command],
      after: edited ? [...edited.filters.map((filter) => filter.replace(/^\S+ /, "")), command, ...edited.args] : [],
      message,
    },
  ];
  const lost = await holdingTests(
    tests.filter((path) => old.some((check) => selects(check, path)) && !current.some((check) => selects(check, path))),
  );
  if (lost.length > 0) return lapse(`${name} no longer runs ${count(lost.length, "test file")}, such as ${lost[0]}.`);
  const filtersOf = (check: Check): string[] => [
    ...check.filters,
    ...check.paths.filter((word) => word.includes("::")),
  ];
  const siblings = current.filter(({ tool }) => tool === edited?.tool);
  const filter = edited && filtersOf(edited).find((text) => !old.some((check) => filtersOf(check).includes(text)));
  // Two runs with opposite filters are a split.
  const bare = (text: string): string => text.replace(/^\S+ (not )?/, "");
  const isMadeUp = siblings.some(
    (check) =>
      check !== edited &&
      (filtersOf(check).length === 0 ||
        filtersOf(check).some((text) => text !== filter && bare(text) === bare(filter ?? ""))),
  );
  return filter && !isMadeUp ? lapse(`${name} now leaves tests out with \`${filter}\`.`) : [];
}
