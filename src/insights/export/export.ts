/** The whole graph, as data or as a diagram. */
import type { Project } from "../../config/project.ts";
import { type CodeSymbol, type Edge, isBound } from "../../graph/graph.ts";
import { refOf, type SymbolRef } from "../../graph/lookup.ts";
import type { ProjectOptions, Workspace } from "../../graph/workspace.ts";
import type { Diagram } from "../../report/blocks.ts";
import { remember } from "../../report/collections.ts";
import { type Report, seal } from "../../report/report.ts";

export interface ExportedEdge {
  from: string;
  /** The declaration's id; `null` where the reference leads out of the repository, or nowhere that is known. */
  to: string | null;
  kind: string;
  line: number;
  resolution: Edge["resolution"];
  /** For an edge without `to`: the name referred to, as `package:member.path` if it is external. */
  name?: string;
}

export interface GraphReport extends Report {
  head: string;
  nodes: SymbolRef[];
  edges: ExportedEdge[];
}

export async function exportGraph(workspace: Workspace, options: ProjectOptions): Promise<GraphReport> {
  const revision = await workspace.revision(options.head);
  const { graph, project } = revision;
  const paths = graph.files().filter((path) => revision.reportsOn(path));
  const nodes = new Map<CodeSymbol, SymbolRef>();
  for (const path of paths) for (const symbol of graph.symbolsIn(path)) idOf(project, nodes, symbol);
  const edges = paths
    .flatMap((path) => graph.edgesIn(path))
    .map((edge): ExportedEdge => {
      const { kind, line, resolution, name } = edge;
      const from = idOf(project, nodes, edge.from);
      return isBound(edge)
        ? { from, to: idOf(project, nodes, edge.to), kind, line, resolution }
        : { from, to: null, kind, line, resolution, name };
    });
  return seal({
    schema: "holdfast/graph@1",
    head: graph.snapshot.label,
    nodes: [...nodes.values()],
    edges,
    unchecked: revision.unreadable(),
  });
}

/** A symbol of a sibling project becomes a node when an edge leads to it. */
function idOf(project: Project, nodes: Map<CodeSymbol, SymbolRef>, symbol: CodeSymbol): string {
  return remember(nodes, symbol, () => refOf(project, symbol)).id;
}

/** One arrow for each pair of symbols and kind of reference. */
export function diagramOf({ nodes, edges }: GraphReport): Diagram {
  const arrows = new Map(
    edges.flatMap(({ from, to, kind }) =>
      to === null ? [] : [[`${from}\0${to}\0${kind}`, { from, to, label: kind }] as const],
    ),
  );
  return {
    nodes: nodes.map(({ id, name, kind }) => ({ id, label: kind === "module" ? id : name })),
    edges: [...arrows.values()],
  };
}
