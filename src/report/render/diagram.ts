import type { Diagram, Mark } from "../blocks.ts";
import { captionOf, printable } from "./text.ts";

const MERMAID_ARROWS: Record<Mark, string> = { added: "==>", removed: "-.->", changed: "-->" };

export function nodeCaption({ label, mark }: Diagram["nodes"][number]): string {
  return mark && mark !== "changed" ? `${label} (${mark})` : label;
}

export function renderDot({ nodes, edges }: Diagram): string {
  const quote = (text: string): string => `"${printable(text).replace(/["\\]/g, "\\$&")}"`;
  const arrows = edges.map((edge) => {
    const caption = captionOf(edge);
    return `  ${quote(edge.from)} -> ${quote(edge.to)}${caption && ` [label=${quote(caption)}]`};`;
  });
  const boxes = nodes.map((node) => `  ${quote(node.id)} [label=${quote(nodeCaption(node))}];`);
  return ["digraph holdfast {", ...boxes, ...arrows, "}\n"].join("\n");
}

export function renderMermaid({ nodes, edges }: Diagram): string {
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const quote = (text: string): string =>
    `"${text.replace(/[^\p{L}\p{N} ./_-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
  const arrows = edges.map((edge) => {
    const caption = captionOf(edge);
    const arrow = MERMAID_ARROWS[edge.mark ?? "changed"];
    return `  ${names.get(edge.from)} ${arrow}${caption && `|${quote(caption)}|`} ${names.get(edge.to)}`;
  });
  const boxes = nodes.map((node) => `  ${names.get(node.id)}[${quote(nodeCaption(node))}]`);
  return ["flowchart LR", ...boxes, ...arrows, ""].join("\n");
}
