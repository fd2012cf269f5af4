import { functionOf } from "../../change/shape.ts";
import type { Graph } from "../../graph/graph.ts";
import type { Node } from "../../languages/code.ts";
import { walk } from "../../languages/walk.ts";

export interface Complexity {
  value: number;
  symbol: string | null;
}

function isDecision(node: Node): boolean {
  if (node.kind === "operation") return ["&&", "||", "??"].includes(node.operator);
  return node.kind === "if" || node.kind === "loop" || node.kind === "catch";
}

/** The function with the highest cyclomatic complexity in these files. */
export function highestComplexity(graph: Graph, paths: readonly string[]): Complexity {
  let highest: Complexity = { value: 0, symbol: null };
  for (const symbol of paths.filter((path) => graph.has(path)).flatMap((path) => graph.symbolsIn(path))) {
    const body = functionOf(graph, symbol);
    let value = body ? 1 : 0;
    walk(body, (node) => void (isDecision(node) && value++));
    if (value > highest.value) highest = { value, symbol: symbol.qualifiedName };
  }
  return highest;
}
