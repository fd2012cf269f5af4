import type { Diagram } from "../blocks.ts";
import { printable } from "./text.ts";

export function renderDot({ nodes, edges }: Diagram): string {
  const quote = (text: string): string => `"${printable(text).replace(/["\\]/g, "\\$&")}"`;
  return [
    "digraph holdfast {",
    ...nodes.map(({ id, label }) => `  ${quote(id)} [label=${quote(label)}];`),
    ...edges.map(
      ({ from, to, label }) => `  ${quote(from)} -> ${quote(to)}${label ? ` [label=${quote(label)}]` : ""};`,
    ),
    "}\n",
  ].join("\n");
}

export function renderMermaid({ nodes, edges }: Diagram): string {
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const quote = (text: string): string =>
    `"${text.replace(/[^\p{L}\p{N} ./_-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
  return [
    "flowchart LR",
    ...nodes.map(({ id, label }) => `  ${names.get(id)}[${quote(label)}]`),
    ...edges.map(
      ({ from, to, label }) => `  ${names.get(from)} -->${label ? `|${quote(label)}|` : ""} ${names.get(to)}`,
    ),
    "",
  ].join("\n");
}
