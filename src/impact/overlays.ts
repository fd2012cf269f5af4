/** What models above the graph add to it. Test selection and what-if both read this file, and nothing else, for it. */
import type { CodeSymbol, Graph } from "../graph/graph.ts";

/** `from` makes `to` run without naming it, as a test does with the handler of the route that it requests. */
export interface OverlayEdge {
  from: CodeSymbol;
  to: CodeSymbol;
  kind: string;
  line: number;
}

export interface Served {
  routes: { method: string; path: string; handler: string }[];
  tables: { name: string; by: string }[];
}

/** No model supplies any yet. */
export function overlayEdges(_graph: Graph): OverlayEdge[] {
  return [];
}

/** The routes that these symbols handle, and the tables that they touch. No model supplies any yet. */
export function servedBy(_graph: Graph, _symbols: readonly CodeSymbol[]): Served {
  return { routes: [], tables: [] };
}
