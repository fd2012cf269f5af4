/** What a run needs from the graph: the tests to run, and the lines that changed. */
import { diffArrays } from "diff";
import type { Change } from "../change/change.ts";
import { loadChange, loadRevision } from "../change/load.ts";
import { withWorkspace } from "../graph/workspace.ts";
import { selectForChange } from "../impact/select/select.ts";
import { HoldfastError } from "../report/error.ts";
import type { Unchecked } from "../report/report.ts";
import { didYouMean } from "../report/words.ts";
import { assess, compareSpecs } from "../spec/assess.ts";
import type { Side } from "../spec/side.ts";
import { isTestCode, isTestSymbol } from "../testing/test-code.ts";
import type { SelectionMode, Wanted } from "./model.ts";

const MAX_EDITS = 5000;

export interface Choice {
  /** Absent when every test must run. */
  wanted?: Wanted[];
  /** What made the selection incomplete. */
  widened: Unchecked[];
  base?: string;
  /** Something changed, so what names no file, such as a declared command, must run too. */
  keepsUntraced?: boolean;
  /** The changed lines of production code. */
  changed?: Map<string, number[]>;
}

export interface ChoiceOptions {
  project?: string;
  base?: string;
  cache?: boolean;
  requirements?: string[];
}

export function choose(mode: SelectionMode, options: ChoiceOptions, needsLines: boolean): Promise<Choice> {
  const { project, base, cache, requirements = [] } = options;
  return withWorkspace({ project, cache }, async (workspace) => {
    const needsBase = requirements.length === 0 || needsLines;
    const change = await (needsBase ? loadChange : loadRevision)(workspace, { base });
    const common = needsBase ? { base: change.base.snapshot.label, changed: changedLines(change) } : {};
    if (mode === "full") return { ...common, widened: [] };
    return {
      ...common,
      keepsUntraced: requirements.length === 0 && change.paths.length > 0,
      ...(await (mode === "requirement" ? byRequirement(change, requirements) : byGraph(change, mode))),
    };
  });
}

async function byGraph(change: Change, mode: SelectionMode): Promise<Choice> {
  const { complete, tests, widened } = await selectForChange(change);
  if (!complete) return { widened };
  if (mode === "impact") return { wanted: tests, widened };
  const { project, head } = change;
  const paths = new Set(change.paths.map((path) => project.relative(path)));
  // A chain lists the symbols from a test to the change. A direct one passes through no untouched production file.
  const isDetour = (step: string): boolean => {
    const file = step.split("#")[0]!;
    return step.includes("#") && head.has(project.inRepository(file)) && !paths.has(file) && !isTestCode(file);
  };
  const isDirect = (file: string, chain: string[]): boolean =>
    !chain.some((step) => !step.startsWith(`${file}#`) && isDetour(step));
  return { wanted: tests.filter(({ file, chain }) => isDirect(file, chain)), widened };
}

async function byRequirement(change: Change, given: readonly string[]): Promise<Choice> {
  const { head } = await compareSpecs(change);
  const known = [...head.corpus.subjects.keys(), ...head.corpus.requirements.keys()];
  if (known.length === 0)
    throw new HoldfastError("There are no specs to select by. Run `holdfast spec init`, or use --select impact.");
  const unknown = given.find((id) => !known.includes(id));
  if (unknown) throw new HoldfastError(`There is no requirement "${unknown}".${didYouMean(unknown, known)}`);
  if (given.length > 0) return { wanted: taggedWith(head, given), widened: [] };
  const { impacted, uncovered } = await assess(change);
  const orphans = uncovered.map((path) => ({ what: change.project.relative(path), why: "no spec covers it" }));
  const widened = [...change.unchecked(), ...orphans];
  return widened.length > 0 ? { widened } : { wanted: taggedWith(head, impacted), widened };
}

/** The id of a subject stands for all its requirements. */
function taggedWith({ records, corpus, revision: { project } }: Side, ids: readonly string[]): Wanted[] {
  const isWanted = (id: string): boolean => ids.includes(id) || ids.includes(corpus.subjectOf(id)?.id ?? id);
  return [...records].flatMap(([suite, { tests }]) =>
    tests
      .filter((test) => test.ids.some(isWanted))
      .map(({ name }) => ({ file: project.relative(suite), titles: name.split(" > ") })),
  );
}

function changedLines({ sources, base, head, after, project }: Change): Map<string, number[]> {
  const changed = new Map<string, number[]>();
  for (const path of sources.filter((file) => head.has(file) && after.reportsOn(file))) {
    const symbols = head.symbolsIn(path);
    if (symbols[0] && isTestSymbol(symbols[0])) continue;
    const lines = [...head.snapshot.lines(path)];
    const parts = diffArrays([...base.snapshot.lines(path)], lines, { maxEditLength: MAX_EDITS });
    const added: number[] = [];
    let line = 0;
    for (const part of parts ?? [{ added: true, removed: false, value: lines }]) {
      if (part.removed) continue;
      if (part.added) part.value.forEach((text, offset) => text.trim() && added.push(line + offset + 1));
      line += part.value.length;
    }
    if (added.length > 0) changed.set(project.relative(path), added);
  }
  return changed;
}
