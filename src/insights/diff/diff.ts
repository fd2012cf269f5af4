/** How the architecture differs between two revisions. */
import type { Change } from "../../change/change.ts";
import { loadExactChange } from "../../change/load.ts";
import { componentsOf } from "../../graph/components.ts";
import type { CodeSymbol } from "../../graph/graph.ts";
import { linksOfBoth } from "../../graph/links.ts";
import { refOf, type SymbolRef } from "../../graph/lookup.ts";
import type { ProjectOptions, Workspace } from "../../graph/workspace.ts";
import type { View } from "../../report/blocks.ts";
import { type Basis, type Report, seal } from "../../report/report.ts";
import { fileMoves } from "../../rules/moves.ts";
import { describeDiff } from "./describe.ts";
import { diagramOf } from "./diagram.ts";
import { Focus } from "./focus.ts";
import { changedRelationships, isNode, type Relationship } from "./relationships.ts";
import { changedCycles, type ComponentLink, type Cycle, lackedBy, linksBetween, type Side } from "./structure.ts";

export interface DiffOptions extends ProjectOptions {
  /** Compare with exactly this revision. By default `default_base`, else the main branch. */
  base?: string;
  /** Keep only what touches these globs, components or symbols. */
  focus?: string[];
  /** Draw components or, with a number, the folders of that depth. By default files, while they are few. */
  collapse?: boolean | number;
}

export interface DiffEdge {
  kind: Relationship["kind"];
  from: string;
  /** A symbol's id, or the name of a package. */
  to: string;
  file: string;
  line: number;
  basis: Basis;
}

export interface Move {
  kind: "move" | "rename" | "move and rename";
  from: SymbolRef;
  to: SymbolRef;
  basis: "hypothesis";
}

type Sides<T> = Record<"added" | "removed", T[]>;

export interface DiffReport extends Report {
  base: string;
  head: string;
  /** `changed` are the symbols whose signature differs. */
  nodes: Sides<SymbolRef> & { changed: SymbolRef[] };
  edges: Sides<DiffEdge>;
  components: Sides<string>;
  links: Sides<ComponentLink>;
  cycles: Sides<Cycle>;
  moves: Move[];
}

export async function graphDiff(workspace: Workspace, options: DiffOptions): Promise<View<DiffReport>> {
  const change = await loadExactChange(workspace, options);
  const { project, base, head } = change;
  const componentOf = componentsOf(project, [base, head]);
  const focus = new Focus(change, options.focus ?? []);
  const moves = fileMoves(change);
  const sides = linksOfBoth(base, head).map((links) => ({
    links,
    files: links.graph.files().filter((path) => change.after.reportsOn(path)),
  })) as unknown as [Side, Side];
  const [oldLinks, links] = sides.map((side) => linksBetween(side, componentOf, project));
  const [oldParts, parts] = sides.map(
    ({ files }) =>
      new Map(
        files
          .map(componentOf)
          .sort()
          .map((name) => [name, name]),
      ),
  );
  const both = <T>(found: Sides<T>, keep: (item: T) => boolean): Sides<T> => ({
    added: found.added.filter(keep),
    removed: found.removed.filter(keep),
  });
  const isInFocus = (component: string): boolean =>
    sides.some(({ files }) => files.some((path) => componentOf(path) === component && focus.holdsFile(path)));
  const related = both(
    changedRelationships(change, moves),
    ({ from, to }) => change.after.reportsOn(from.file) && (focus.holds(from) || focus.holds(to)),
  );
  const report: DiffReport = seal({
    schema: "holdfast/graph-diff@1",
    base: base.snapshot.label,
    head: head.snapshot.label,
    ...symbolChanges(change, moves, focus),
    edges: {
      added: related.added.map((item) => edgeOf(change, item)),
      removed: related.removed.map((item) => edgeOf(change, item)),
    },
    components: both({ added: lackedBy(oldParts!, parts!), removed: lackedBy(parts!, oldParts!) }, isInFocus),
    links: both(
      { added: lackedBy(oldLinks!, links!), removed: lackedBy(links!, oldLinks!) },
      ({ from, to }) => isInFocus(from) || isInFocus(to),
    ),
    cycles: both(changedCycles(sides, componentOf, moves, project), ({ level, members }) =>
      members.some((name) => (level === "file" ? focus.holdsFile(project.inRepository(name)) : isInFocus(name))),
    ),
    unchecked: change.unchecked(),
  });
  const diagram = diagramOf({ project, related, sides, componentOf, moves, focus }, options.collapse);
  return { report, blocks: describeDiff(report, change.baseName, diagram) };
}

function edgeOf({ project }: Change, { kind, from, to, line, certain }: Relationship): DiffEdge {
  const { id, file } = refOf(project, from);
  const target = typeof to === "string" ? to : refOf(project, to).id;
  return { kind, from: id, to: target, file, line, basis: certain ? "observed" : "inferred" };
}

function symbolChanges(
  change: Change,
  fileMoved: ReadonlyMap<string, string>,
  focus: Focus,
): Pick<DiffReport, "nodes" | "moves"> {
  const { project, base, head } = change;
  const result: Pick<DiffReport, "nodes" | "moves"> = { nodes: { added: [], removed: [], changed: [] }, moves: [] };
  const isShown = (symbol: CodeSymbol | undefined): boolean =>
    !!symbol && isNode(symbol) && change.after.reportsOn(symbol.file) && focus.holds(symbol);
  const addMove = (before: CodeSymbol, after: CodeSymbol, kind: Move["kind"]): void =>
    void result.moves.push({ kind, from: refOf(project, before), to: refOf(project, after), basis: "hypothesis" });
  for (const [before, after] of [...fileMoved].map(
    ([from, to]) => [base.symbolsIn(from)[0]!, head.symbolsIn(to)[0]!] as const,
  )) {
    if (isShown(before) || isShown(after)) addMove(before, after, "move");
  }
  const movedFiles = new Set([...fileMoved].flat());
  for (const { before, after, renamed, moved, signatureChanged } of change.symbols()) {
    const symbol = (after ?? before)!;
    if (!(isShown(before) || isShown(after)) || (symbol.index === 0 && movedFiles.has(symbol.file))) continue;
    if (!before || !after) result.nodes[after ? "added" : "removed"].push(refOf(project, symbol));
    else {
      const leftItsFile = moved && !(before.parent?.index === 0 && fileMoved.get(before.file) === after.file);
      if (leftItsFile || renamed)
        addMove(before, after, !renamed ? "move" : leftItsFile ? "move and rename" : "rename");
      if (signatureChanged && after.index > 0) result.nodes.changed.push(refOf(project, after));
    }
  }
  return result;
}
