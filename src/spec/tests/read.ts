/** Reads one test file into its record. */
import type { Graph } from "../../graph/graph.ts";
import { groupBy } from "../../report/collections.ts";
import { nameOf, type TestCase } from "../../testing/model.ts";
import { Suite } from "../../testing/suite.ts";
import { isTestSymbol } from "../../testing/test-code.ts";
import { CallReader } from "./calls.ts";
import { commentTags, WHOLE_FILE } from "./comments.ts";
import type { FileRecord, TestRecord } from "./record.ts";

const MARK = "spec";
/** Every way to write a tag holds this word, so a file without it need not be parsed. */
const MENTION = /\bspec\b/;

export function prepareTests(graph: Graph, paths: readonly string[]): Promise<void> {
  return new Suite(graph).prepare(paths);
}

/** With `untagged`, the record holds every test. */
export function readTestFile(graph: Graph, path: string, untagged: boolean): FileRecord {
  if (!untagged && !mayHaveTags(graph, path)) return { tests: [], idle: [] };
  const suite = new Suite(graph);
  const cases = suite.testsIn(path);
  const { idsOf, stray } = tagsAmong(graph, path, cases);
  const reader = new CallReader(graph);
  const seen = new Map<string, number>();
  const tests = cases.flatMap((test): TestRecord[] => {
    const [name, ids] = [nameOf(test), idsOf(test)];
    seen.set(name, (seen.get(name) ?? 0) + 1);
    if (ids.length === 0 && !untagged) return [];
    const live = test.disabled.every(({ condition }) => condition);
    const calls = live ? reader.read(test) : { calls: [], unresolved: [], generated: [] };
    return [{ name, key: `${name} ${seen.get(name)}`, file: test.file, line: test.line, ids, live, ...calls }];
  });
  const idle = [
    ...stray.map((line) => ({ line, why: "This @spec comment stands above no test or group." })),
    ...cases.filter(hasDynamicTag).map((test) => ({
      line: test.file === path ? test.line : 1,
      why: `A spec tag of "${nameOf(test)}" is not a literal id.`,
    })),
  ];
  return { tests, idle, problem: suite.problems.get(path) };
}

/** A tag can also come with a base class or a mark from other test code. */
function mayHaveTags(graph: Graph, path: string): boolean {
  const files = new Set([path]);
  for (const file of files) {
    if (graph.has(file) && MENTION.test(graph.snapshot.text(file) ?? "")) return true;
    for (const { to } of graph.edgesIn(file)) if (to && !files.has(to.file) && isTestSymbol(to)) files.add(to.file);
  }
  return false;
}

/** A mark's literal values follow it, so one that stands alone had none. */
function hasDynamicTag({ tags }: TestCase): boolean {
  return tags.includes(MARK);
}

function tagsAmong(
  graph: Graph,
  path: string,
  cases: readonly TestCase[],
): { idsOf(test: TestCase): string[]; stray: number[] } {
  const declared = groupBy(cases, ({ file }) => file);
  const groupLines = cases.flatMap((test) => test.groupLines);
  const own = commentTags(graph, path, declared.get(path) ?? [], groupLines);
  const byFile = new Map(
    [...declared].map(([file, tests]) => [file, file === path ? own : commentTags(graph, file, tests, [])]),
  );
  const idsOf = (test: TestCase): string[] => [
    ...new Set([
      ...[WHOLE_FILE, ...test.groupLines].flatMap((line) => own.byLine.get(line) ?? []),
      ...(byFile.get(test.file)!.byLine.get(test.line) ?? []),
      ...test.tags.flatMap((tag) => (tag.startsWith(`${MARK}:`) ? tag.slice(MARK.length + 1) : [])),
    ]),
  ];
  // A file of shared tests has none of its own, and its tags are read with the files that run them.
  return { idsOf, stray: cases.length > 0 ? own.stray : [] };
}
