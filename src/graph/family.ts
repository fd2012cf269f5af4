/** How symbols relate by nesting and inheritance. */
import { Trait } from "../languages/facts.ts";
import { type CodeSymbol, type Edge, type Graph, isBound } from "./graph.ts";

/** Whether `symbol` is `outer` or is declared inside it. */
export function isInside(symbol: CodeSymbol, outer: CodeSymbol): boolean {
  for (let current: CodeSymbol | undefined = symbol; current; current = current.parent) {
    if (current === outer) return true;
  }
  return false;
}

/** A symbol and all that is declared inside it. */
export function withMembers(graph: Graph, symbol: CodeSymbol): CodeSymbol[] {
  return graph.symbolsIn(symbol.file).filter((other) => isInside(other, symbol));
}

/** The symbol itself or, for one declared in a function, the nearest around it that code elsewhere can name. */
export function nameable(symbol: CodeSymbol): CodeSymbol {
  let result = symbol;
  for (let current = symbol; current.parent; current = current.parent) {
    if (current.traits & Trait.Local) result = current.parent;
  }
  return result;
}

export function isInheritance({ kind }: Edge): boolean {
  return kind === "extends" || kind === "implements";
}

/** The types that `type` extends or implements, at any distance. */
export function supertypesOf(graph: Graph, type: CodeSymbol): CodeSymbol[] {
  const found = new Set([type]);
  for (const current of found) {
    for (const edge of graph.edgesFrom(current)) if (isInheritance(edge) && isBound(edge)) found.add(edge.to);
  }
  return [...found].slice(1);
}

/** The members of supertypes that `member` overrides or implements. A call to one of them may run it. */
export function overriddenBy(graph: Graph, { parent, name }: CodeSymbol): CodeSymbol[] {
  if (parent?.kind !== "class" && parent?.kind !== "interface") return [];
  return supertypesOf(graph, parent).flatMap((type) =>
    graph.symbolsIn(type.file).filter((other) => other.parent === type && other.name === name),
  );
}
