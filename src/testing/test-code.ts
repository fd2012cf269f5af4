/** Tells test code from production code. */
import type { CodeSymbol, Graph } from "../graph/graph.ts";
import type { Node } from "../languages/code.ts";
import { Trait } from "../languages/facts.ts";
import { isTestFile } from "../languages/registry.ts";
import { walk } from "../languages/walk.ts";

const SUPPORT_FILE =
  /(^|[/._-])(test[-_]?(utils?|helpers?|support|setup|kit)|(setup|jest|vitest)[-_.]?(tests?|setup|vitest|jest)|__fixtures__)([/._-]|$)/i;
/** A package may ship these for its users' tests, so only their assertion functions count as test code. */
const SHIPPED_SUPPORT = /(^|\/)(testing|assertions?)(\/|\.\w+$)/;
const ASSERTS = /^(assert|expect|eq_$|ne_$|is_|in_$|not_in)/;

/** Whether a file holds tests, or only serves them. */
export function isTestCode(path: string): boolean {
  return isTestFile(path) || SUPPORT_FILE.test(path);
}

export function isTestSymbol({ file, kind, name, traits }: CodeSymbol): boolean {
  return (
    (traits & Trait.Test) !== 0 ||
    isTestCode(file) ||
    (kind === "function" && ASSERTS.test(name) && SHIPPED_SUPPORT.test(file))
  );
}

/** Whether a production file has tests inside it, as Rust's do. */
export function hasInlineTests(graph: Graph, path: string): boolean {
  return !isTestCode(path) && graph.symbolsIn(path).some(({ traits }) => traits & Trait.Test);
}

const isInlineTest = (node: Node): boolean => "traits" in node && (node.traits & Trait.Test) !== 0;

/** The statements of a file, or only its tests if it also holds production code. */
export function testNodes(graph: Graph, path: string): readonly Node[] {
  const within = (node: Node): Node[] =>
    isInlineTest(node) ? [node] : node.kind === "type" ? node.members.flatMap(within) : [];
  const { body } = graph.source(path).program;
  return hasInlineTests(graph, path) ? body.flatMap(within) : body;
}

/** Visits the production code of those files that a graph has. */
export function walkProduction(
  graph: Graph,
  paths: readonly string[],
  visit: (node: Node, path: string) => boolean | void,
): void {
  for (const path of paths.filter((file) => graph.has(file) && !isTestCode(file))) {
    for (const root of graph.source(path).program.body) walk(root, (node) => !isInlineTest(node) && visit(node, path));
  }
}
