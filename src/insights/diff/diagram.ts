/** Draws a diff at the finest level at which it can still be read. */
import type { Project } from "../../config/project.ts";
import type { Diagram } from "../../report/blocks.ts";
import { remember } from "../../report/collections.ts";
import type { Focus } from "./focus.ts";
import type { Relationship } from "./relationships.ts";
import { linksBetween, type Side } from "./structure.ts";

const MAX_FILES = 25;
const MAX_ARROWS = 60;

export interface Drawing {
  diagram: Diagram;
  /** What a node is, and how many arrows were left out. */
  level: string;
  omitted: number;
}

interface Material {
  project: Project;
  related: Record<"added" | "removed", Relationship[]>;
  sides: readonly [Side, Side];
  componentOf(path: string): string;
  moves: ReadonlyMap<string, string>;
  focus: Focus;
}

interface Arrow {
  from: string;
  to: string;
  added: number;
  removed: number;
  fate?: "added" | "removed";
}

export function diagramOf(material: Material, collapse: boolean | number | undefined): Drawing {
  const { project, componentOf, moves } = material;
  if (typeof collapse === "number") {
    const folderAt = (path: string): string =>
      project.relative(path).split("/").slice(0, -1).slice(0, collapse).join("/") || ".";
    return draw(material, folderAt, "folders");
  }
  const files = collapse ? undefined : draw(material, (path) => project.relative(moves.get(path) ?? path), "files");
  if (files && files.diagram.nodes.length <= MAX_FILES) return files;
  const components = draw(material, componentOf, "components");
  return files && components.diagram.edges.length === 0 ? files : components;
}

function draw({ project, related, sides, focus }: Material, unitOf: (path: string) => string, level: string): Drawing {
  const arrows = new Map<string, Arrow>();
  const arrowOf = (from: string, to: string): Arrow =>
    remember(arrows, `${from}\0${to}`, () => ({ from, to, added: 0, removed: 0 }));
  for (const side of ["added", "removed"] as const) {
    for (const { from, to } of related[side]) {
      if (typeof to !== "string" && unitOf(from.file) !== unitOf(to.file))
        arrowOf(unitOf(from.file), unitOf(to.file))[side]++;
    }
  }
  const [old, current] = sides.map((side) => linksBetween(side, unitOf, project));
  const inFocus = new Set(sides.flatMap(({ files }) => files.filter((path) => focus.holdsFile(path)).map(unitOf)));
  for (const [key, { from, to }] of [...old!, ...current!]) {
    if (old!.has(key) === current!.has(key) || !(inFocus.has(from) || inFocus.has(to))) continue;
    arrowOf(from, to).fate = current!.has(key) ? "added" : "removed";
  }
  const weight = ({ fate, added, removed }: Arrow): number => (fate ? 1e9 : 0) + added + removed;
  const shown = [...arrows.values()].sort((a, b) => weight(b) - weight(a)).slice(0, MAX_ARROWS);
  const nodes = [...new Set(shown.flatMap(({ from, to }) => [from, to]))].sort().map((id) => ({ id, label: id }));
  const edges = shown.map(({ from, to, fate, ...counts }) =>
    fate ? { from, to, mark: fate } : { from, to, label: labelOf(counts) },
  );
  return { diagram: { nodes, edges }, level, omitted: arrows.size - shown.length };
}

function labelOf({ added, removed }: Pick<Arrow, "added" | "removed">): string {
  return [added > 0 && `${added} added`, removed > 0 && `${removed} removed`].filter(Boolean).join(" / ");
}
