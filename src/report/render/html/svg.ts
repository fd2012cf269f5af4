/** Lays a diagram out, and draws it. */
import { graphlib, layout, type Point } from "@dagrejs/dagre";
import type { Diagram } from "../../blocks.ts";
import { clip } from "../../words.ts";
import { nodeCaption } from "../diagram.ts";
import { captionOf } from "../text.ts";
import { type Markup, markup } from "./markup.ts";

/** A larger drawing cannot be read, and takes long to lay out. Its arrows are listed instead. */
const MAX_ARROWS = 150;
const MAX_BOXES = 120;
const CHARACTER_WIDTH = 7.3;
const BOX_HEIGHT = 30;
const MAX_LABEL = 48;

export function drawDiagram(diagram: Diagram): Markup {
  const labels = new Map(diagram.nodes.map((node) => [node.id, nodeCaption(node)]));
  const items = diagram.edges.map((edge) => {
    const caption = captionOf(edge);
    return markup`<li>${labels.get(edge.from)} → ${labels.get(edge.to)}${caption && ` (${caption})`}</li>`;
  });
  if (diagram.nodes.length === 0) return markup``;
  if (diagram.edges.length > MAX_ARROWS || diagram.nodes.length > MAX_BOXES) return markup`<ul>${items}</ul>`;
  return markup`<figure><div class="scroll" tabindex="0" role="group" aria-label="Diagram">${draw(diagram)}</div>
<details><summary>The diagram as a list</summary><ul>${items}</ul></details></figure>`;
}

function draw({ nodes, edges }: Diagram): Markup {
  const graph = new graphlib.Graph({ multigraph: true }).setGraph({ nodesep: 24, ranksep: 44, marginx: 8, marginy: 8 });
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const sized = (caption: string, padding: number, height: number): object => {
    const text = clip(caption, MAX_LABEL);
    return { text, width: text ? text.length * CHARACTER_WIDTH + padding : 0, height: text ? height : 0 };
  };
  for (const node of nodes) graph.setNode(names.get(node.id)!, sized(nodeCaption(node), 24, BOX_HEIGHT));
  const keys = edges.map(({ from, to }, index) => ({ v: names.get(from)!, w: names.get(to)!, name: `e${index}` }));
  keys.forEach((key, index) => graph.setEdge(key, { ...sized(captionOf(edges[index]!), 8, 16), labelpos: "c" }));
  layout(graph);
  const arrows = edges.map(({ mark }, index) => {
    const { points, text, x, y } = graph.edge(keys[index]!);
    const caption = text && markup`<text x="${round(x)}" y="${round(y)}">${text}</text>`;
    return markup`<g class="arrow ${mark}"><path d="${curveThrough(points)}"/>${headAt(points)}${caption}</g>`;
  });
  const boxes = nodes.map(({ id, label, mark }) => {
    const { x, y, width, height, text } = graph.node(names.get(id)!);
    return markup`<g class="box ${mark}" transform="translate(${round(x)} ${round(y)})"><title>${label}</title>
<rect x="${round(-width / 2)}" y="${-height / 2}" width="${round(width)}" height="${height}" rx="6"/><text>${text}</text></g>`;
  });
  const [width, height] = [Math.ceil(graph.graph().width), Math.ceil(graph.graph().height)];
  return markup`<svg role="img" aria-label="Diagram, also given as a list" width="${width}" height="${height}">${arrows}${boxes}</svg>`;
}

function round(value: number): number {
  return Math.round(value * 10) / 10;
}

function curveThrough(points: readonly Point[]): string {
  const at = ({ x, y }: Point): string => `${round(x)} ${round(y)}`;
  const bends = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2]!;
    return `Q${at(point)} ${at({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return `M${at(points[0]!)}${bends.join("")}L${at(points.at(-1)!)}`;
}

function headAt(points: readonly Point[]): Markup {
  const [from, tip] = points.slice(-2) as [Point, Point];
  const angle = (Math.atan2(tip.y - from.y, tip.x - from.x) * 180) / Math.PI;
  return markup`<polygon points="0,0 -9,-4 -9,4" transform="translate(${round(tip.x)} ${round(tip.y)}) rotate(${round(angle)})"/>`;
}
