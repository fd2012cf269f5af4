/** Finds code that picks a module or a member at run time, which leaves no reference in the graph. */
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import type { Node } from "../../languages/code.ts";
import { operandsOf, spelling, walk } from "../../languages/walk.ts";

export interface Computed {
  picks: "module" | "member" | "own member" | "any export";
  line: number;
  owner: CodeSymbol;
  /** For `any export`: the module that is loaded, and handed on or called without a name. */
  module?: CodeSymbol;
}

/** Only spares parsing the files that cannot hold any. */
const MAY_COMPUTE = /\b(import|require)\s*\(|\bthis(\?\.)?\[|\bthis as\b|[\w)]\[[^\]\n]{1,200}\]!?(\?\.)?\(/;

/** The file must be prepared. */
export function computedIn(graph: Graph, path: string): Computed[] {
  if (!MAY_COMPUTE.test(graph.snapshot.text(path) ?? "")) return [];
  const { program, lines } = graph.source(path);
  const found: Computed[] = [];
  const plain = new Set<Node | undefined>(program.body);
  const packages = new Set<string>();
  const visit = (node: Node): void => {
    plain.add(plainPartOf(node));
    // A constant that holds a package's name only hides the import from bundlers.
    if (node.kind === "variable" && node.value?.kind === "literal" && /^[a-z@]/i.test(`${node.value.value}`))
      packages.add(spelling(node.target));
    if (packages.has(spelling(operandsOf(node, "import")?.[0]))) return;
    const picks = plain.has(node) && (node.kind === "load" || node.kind === "index") ? undefined : picked(node);
    if (!picks) return;
    const line = lines.at(node.start);
    const module = node.kind === "load" ? graph.edgeOf(path, node.reference)?.to : undefined;
    found.push({ picks, line, owner: symbolAt(graph, path, line), module });
  };
  for (const statement of program.body) walk(statement, visit);
  return found;
}

/** The part of a node that is only written to, or is a module whose uses the graph follows. */
function plainPartOf(node: Node): Node | undefined {
  if (node.kind === "assign") return node.target;
  const held = node.kind === "variable" ? node.value : node.kind === "member" ? node.object : undefined;
  const awaited = operandsOf(held, "await")?.[0];
  if (held?.kind === "load") return held.how === "require" ? held : undefined;
  return awaited?.kind === "load" ? awaited : undefined;
}

function picked(node: Node): Computed["picks"] | undefined {
  if (node.kind === "load") return node.how === "type" ? undefined : "any export";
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
