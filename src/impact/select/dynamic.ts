/** Finds code that picks a module or a member at run time, which leaves no reference in the graph. */
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import type { Node } from "../../languages/code.ts";
import { spelling, walk } from "../../languages/walk.ts";

export interface Computed {
  picks: "module" | "member" | "own member";
  line: number;
  owner: CodeSymbol;
}

/** Only spares parsing the files that cannot hold any. */
const MAY_COMPUTE =
  /\b(import|require)\s*\(\s*([^"'\s]|["'][^"'\n]*["']\s*\+)|\bthis(\?\.)?\[|\bthis as\b|[\w)]\[[^\]\n]{1,200}\]!?(\?\.)?\(/;

/** The file must be prepared. */
export function computedIn(graph: Graph, path: string): Computed[] {
  if (!MAY_COMPUTE.test(graph.snapshot.text(path) ?? "")) return [];
  const { program, lines } = graph.source(path);
  const found: Computed[] = [];
  const written = new Set<Node>();
  const packages = new Set<string>();
  const visit = (node: Node): void => {
    if (node.kind === "assign") written.add(node.target);
    // A constant that holds a package's name only hides the import from bundlers.
    if (node.kind === "variable" && node.value?.kind === "literal" && /^[a-z@]/i.test(`${node.value.value}`))
      packages.add(spelling(node.target));
    if (node.kind === "operation" && node.operator === "import" && packages.has(spelling(node.operands[0]))) return;
    const picks = written.has(node) ? undefined : picked(node);
    if (!picks) return;
    const line = lines.at(node.start);
    found.push({ picks, line, owner: symbolAt(graph, path, line) });
  };
  for (const statement of program.body) walk(statement, visit);
  return found;
}

function picked(node: Node): Computed["picks"] | undefined {
  if (node.kind === "operation") return node.operator === "import" ? "module" : undefined;
  if (node.kind === "call" && node.callee.kind === "index")
    return node.callee.key.kind === "literal" ? undefined : "member";
  if (node.kind === "call") return node.callee.kind === "name" && node.callee.name === "require" ? "module" : undefined;
  if (node.kind !== "index") return undefined;
  const receiver = node.object.kind === "operation" ? node.object.operands[0] : node.object;
  return receiver?.kind === "self" ? "own member" : undefined;
}

/** The strings in a prepared file that could be names. */
export function stringsIn(graph: Graph, path: string): Set<string> {
  const found = new Set<string>();
  for (const statement of graph.source(path).program.body) {
    walk(statement, (node) => {
      if (node.kind === "literal" && typeof node.value === "string" && /^[\p{L}_$][\p{L}\d_$]*$/u.test(node.value))
        found.add(node.value);
    });
  }
  return found;
}

/** The innermost symbol around a line; at least the file. */
export function symbolAt(graph: Graph, path: string, line: number): CodeSymbol {
  const symbols = graph.symbolsIn(path);
  return symbols.findLast((symbol) => symbol.line <= line && line <= symbol.endLine) ?? symbols[0]!;
}
