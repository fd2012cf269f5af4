/** Breadth-first walks, so each symbol is reached by a shortest chain. */
import { Trait } from "../languages/facts.ts";
import { overriddenBy } from "./family.ts";
import { type CodeSymbol, type Edge, type Graph, isBound } from "./graph.ts";

export interface Reach {
  symbol: CodeSymbol;
  /** The number of edges from a seed. */
  depth: number;
  /** The step before, and the reference that joins them. A step to an owner or an overridden member has none. */
  via?: Reach;
  edge?: Edge;
}

export interface WalkOptions {
  depth?: number;
  /** The edges to follow; all bound ones by default. */
  follow?(edge: Edge): boolean;
}

/** The steps from a seed to `reach`, the seed first. */
export function chainOf(reach: Reach): Reach[] {
  const chain: Reach[] = [];
  for (let step: Reach | undefined = reach; step; step = step.via) chain.push(step);
  return chain.reverse();
}

type Step = [from: CodeSymbol, to: CodeSymbol, edge: Edge];

function walkLevels(
  seeds: Iterable<CodeSymbol>,
  { depth = Infinity, follow }: WalkOptions,
  stepsFrom: (level: readonly Reach[]) => Step[],
  alongside: (symbol: CodeSymbol) => readonly CodeSymbol[],
): Reach[] {
  const reached = new Map<CodeSymbol, Reach>();
  let level: Reach[] = [];
  const add = (reach: Reach): void => {
    if (reached.has(reach.symbol)) return;
    reached.set(reach.symbol, reach);
    level.push(reach);
    for (const symbol of alongside(reach.symbol)) add({ symbol, depth: reach.depth, via: reach });
  };
  for (const symbol of seeds) add({ symbol, depth: 0 });
  for (let distance = 1; distance <= depth && level.length > 0; distance++) {
    const steps = stepsFrom(level);
    level = [];
    for (const [from, symbol, edge] of steps) {
      if (follow?.(edge) ?? true) add({ symbol, depth: distance, via: reached.get(from), edge });
    }
  }
  return [...reached.values()];
}

/** A file is reached by any import of a name, which says nothing about the files that import it in turn. */
export function leadsOn({ symbol, depth }: Reach): boolean {
  return depth === 0 || symbol.kind !== "module";
}

/** What a change to a symbol changes too: the value or class that holds it, or the members that it overrides. */
export function changedWith(graph: Graph, symbol: CodeSymbol): CodeSymbol[] {
  const { traits, parent, name, file } = symbol;
  const constructs = name === graph.languageOf(file)?.rules.constructorName;
  return parent && (constructs || traits & (Trait.Local | Trait.Field)) ? [parent] : overriddenBy(graph, symbol);
}

/** What a use of a symbol uses too: a class's constructor. */
export function usedWith(graph: Graph, symbol: CodeSymbol): CodeSymbol[] {
  if (symbol.kind !== "class") return [];
  const { constructorName } = graph.languageOf(symbol.file)!.rules;
  return graph.symbolsIn(symbol.file).filter(({ parent, name }) => parent === symbol && name === constructorName);
}

/** The seeds and all that uses them, also through the members that they override and the values that hold them. */
export function dependantsOf(graph: Graph, seeds: Iterable<CodeSymbol>, options: WalkOptions = {}): Reach[] {
  const stepsFrom = (level: readonly Reach[]): Step[] =>
    graph.edgesTo(level.filter(leadsOn).map(({ symbol }) => symbol)).map((edge) => [edge.to, edge.from, edge]);
  return walkLevels(seeds, options, stepsFrom, (symbol) => changedWith(graph, symbol));
}

/** The seeds and all that they use. */
export function dependenciesOf(graph: Graph, seeds: Iterable<CodeSymbol>, options: WalkOptions = {}): Reach[] {
  const stepsFrom = (level: readonly Reach[]): Step[] =>
    level.filter(leadsOn).flatMap(({ symbol }) =>
      graph
        .edgesFrom(symbol)
        .filter(isBound)
        .map((edge): Step => [symbol, edge.to, edge]),
    );
  return walkLevels(seeds, options, stepsFrom, (symbol) => usedWith(graph, symbol));
}
