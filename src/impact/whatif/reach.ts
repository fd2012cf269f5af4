/** Walks out from a change, and keeps for each symbol its surest chain. */
import { type CodeSymbol, type Edge, type Graph, isBound } from "../../graph/graph.ts";
import { changedWith, leadsOn, type Reach, usedWith } from "../../graph/traverse.ts";
import { overlayEdges } from "../overlays.ts";

export type Direction = "dependant" | "dependency";

export interface Reached extends Reach {
  confidence: number;
  /** The kind of the last reference on the way here. */
  through?: string;
}

interface Step {
  from: CodeSymbol;
  to: CodeSymbol;
  kind: string;
  resolution?: Edge["resolution"];
}

const CERTAINTY: Partial<Record<Edge["resolution"], number>> = { resolved: 1, inferred: 0.7, ambiguous: 0.4 };

function stepsFrom(graph: Graph, symbols: readonly CodeSymbol[], direction: Direction): Step[] {
  if (direction === "dependant")
    return [...graph.edgesTo(symbols), ...overlayEdges(graph)].map((edge) => ({
      ...edge,
      from: edge.to,
      to: edge.from,
    }));
  return [...symbols.flatMap((symbol) => graph.edgesFrom(symbol).filter(isBound)), ...overlayEdges(graph)];
}

/** What lies within `depth` references of the seeds, without the seeds. */
export function reachOf(graph: Graph, seeds: readonly CodeSymbol[], direction: Direction, depth: number): Reached[] {
  const alongside = direction === "dependant" ? changedWith : usedWith;
  const best = new Map<CodeSymbol, Reached>();
  let level = new Map<CodeSymbol, Reached>();
  const add = (reached: Reached): void => {
    if ((best.get(reached.symbol)?.confidence ?? 0) >= reached.confidence) return;
    best.set(reached.symbol, reached);
    if (leadsOn(reached)) level.set(reached.symbol, reached);
    for (const symbol of alongside(graph, reached.symbol)) add({ ...reached, symbol, via: reached });
  };
  for (const symbol of seeds) add({ symbol, depth: 0, confidence: 1 });
  for (let distance = 1; distance <= depth && level.size > 0; distance++) {
    const previous = level;
    level = new Map();
    for (const { from, to, kind, resolution = "inferred" } of stepsFrom(graph, [...previous.keys()], direction)) {
      const via = previous.get(from);
      if (via)
        add({ symbol: to, depth: distance, via, through: kind, confidence: via.confidence * CERTAINTY[resolution]! });
    }
  }
  return [...best.values()].filter((reached) => reached.depth > 0);
}
