/** The tests that a change can affect. Leaving one out is a claim that it cannot fail. */
import type { Change } from "../../change/change.ts";
import type { CodeSymbol } from "../../graph/graph.ts";
import type { Revision } from "../../graph/workspace.ts";
import { isUnsupportedSource } from "../../languages/registry.ts";
import { compareText } from "../../report/collections.ts";
import type { Unchecked } from "../../report/report.ts";
import { nameOf } from "../../testing/model.ts";
import { TEST_NAME } from "./conventions.ts";
import { type Seeds, seedsOfChange, seedsOfSymbols } from "./seeds.ts";
import { type Hit, Selector } from "./selector.ts";

export interface SelectedTest {
  /** The file to give the runner, relative to the project. */
  file: string;
  /** Its titles, joined by ` > `. Without a name, the whole file is selected. */
  name?: string;
  titles?: string[];
  /** Where it stands, if that is in `file`. */
  line?: number;
  endLine?: number;
  /** The runner's names for it differ from `name`: they are computed, or come from a table. */
  dynamic?: true;
  why: string;
  /** The steps from the test to what changed. */
  chain: string[];
}

export interface Selection {
  /** If not, something could not be traced: `widened` says what, and `tests` holds every test file. */
  complete: boolean;
  tests: SelectedTest[];
  widened: Unchecked[];
}

export async function selectForChange(change: Change): Promise<Selection> {
  if (change.paths.length === 0 && change.unchecked().length === 0) return { complete: true, tests: [], widened: [] };
  const selector = await Selector.of(change.head);
  return selectionOf(change.after, selector, seedsOfChange(selector, change));
}

/** For any edit inside these symbols. Give a `selector` to share it among many questions. */
export async function selectForSymbols(
  revision: Revision,
  symbols: readonly CodeSymbol[],
  selector?: Selector,
): Promise<Selection> {
  const chosen = selector ?? (await Selector.of(revision.graph));
  const gaps = [...new Set(symbols.map(({ file }) => file))].flatMap((what) => {
    const why = revision.gapIn(what);
    return why ? { what, why } : [];
  });
  return selectionOf(revision, chosen, { ...seedsOfSymbols(chosen, symbols), gaps });
}

function selectionOf(revision: Revision, selector: Selector, { points, gaps }: Seeds): Selection {
  const { project, graph } = revision;
  const widened = gaps.map(({ what, why }) => ({ what: project.relative(what), why }));
  const unread = [...graph.snapshot.files.keys()].filter((path) => isUnsupportedSource(path) && TEST_NAME.test(path));
  const whole = (paths: readonly string[], why: string): SelectedTest[] =>
    paths
      .filter((path) => project.contains(path))
      .sort(compareText)
      .map((path) => ({ file: project.relative(path), why, chain: [] }));
  if (widened[0]) {
    const tests = whole([...selector.testFiles(), ...unread], `${widened[0].what} changed: ${widened[0].why}`);
    return { complete: false, tests, widened };
  }
  const blind = points.has(selector.network.anything)
    ? whole(unread, "its language is not supported, so it may run any code")
    : [];
  const hits = selector.testsReaching([...points.keys()]).filter(({ file }) => project.contains(file));
  const tests = hits.map((hit) => described(revision, hit, points));
  const distinct = new Map(tests.map((test) => [`${test.file} ${test.line} ${test.name}`, test]));
  return { complete: true, tests: [...distinct.values(), ...blind], widened };
}

function described({ project }: Revision, { file, test, route }: Hit, notes: Seeds["points"]): SelectedTest {
  const points = route();
  const steps = points.flatMap(({ symbol, note }) =>
    symbol ? project.relative(symbol.file) + symbol.id.slice(symbol.file.length) : (note ?? []),
  );
  const chain = steps.filter((step, index) => step !== steps[index - 1]);
  const note = notes.get(points.at(-1)!);
  const why = `reaches ${chain.map((step) => step.slice(step.indexOf("#") + 1)).join(" → ")}${note ? ` (${note})` : ""}`;
  const which = test && {
    name: nameOf(test),
    titles: test.titles,
    ...(test.file === file && { line: test.line, endLine: test.endLine }),
    dynamic: test.dynamic || undefined,
  };
  return { file: project.relative(file), ...which, why, chain };
}
