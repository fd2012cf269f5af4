import { type Block, uncheckedBlocks } from "../../report/blocks.ts";
import { count } from "../../report/words.ts";
import type { Drawing } from "./diagram.ts";
import type { DiffReport } from "./diff.ts";

const MAX_ROWS = 40;

type Row = (string | number)[];

function section(title: string, columns: string[], rows: Row[]): Block[] {
  if (rows.length === 0) return [];
  const more = rows.length - MAX_ROWS;
  return [
    { is: "heading", text: title },
    { is: "table", columns, rows: rows.slice(0, MAX_ROWS) },
    ...(more > 0
      ? [{ is: "text", text: `And ${more} more. Narrow this with --focus, or see all with --json.` } as const]
      : []),
  ];
}

/** A long list shows some of each side. */
function rowsOf<T>(sides: Partial<Record<"added" | "removed" | "changed", T[]>>, cells: (item: T) => Row): Row[] {
  const lists = Object.entries(sides).map(([side, items]) => items.map((item) => [side, ...cells(item)]));
  const share = Math.floor(MAX_ROWS / Math.max(1, lists.filter((list) => list.length > 0).length));
  if (lists.flat().length <= MAX_ROWS) return lists.flat();
  return [...lists.flatMap((list) => list.slice(0, share)), ...lists.flatMap((list) => list.slice(share))];
}

function drawing({ diagram, level, omitted }: Drawing): Block[] {
  if (diagram.edges.length === 0) return [];
  const note: Block[] =
    omitted > 0
      ? [{ is: "text", text: `${count(omitted, "smaller change")} not drawn. Use --focus or --collapse.` }]
      : [];
  return [{ is: "heading", text: `Changes between ${level}` }, { is: "diagram", diagram }, ...note];
}

export function describeDiff(report: DiffReport, baseName: string, drawn: Drawing): Block[] {
  const { nodes, edges, components, links, cycles, moves } = report;
  const place = ({ file, line }: { file: string; line: number }): string => `${file}:${line}`;
  const details = [
    ...section(
      "Components",
      ["Change", "Component"],
      rowsOf(components, (name) => [name]),
    ),
    ...section(
      "Links between components",
      ["Change", "From", "To", "At"],
      rowsOf(links, (link) => [link.from, link.to, place(link)]),
    ),
    ...section(
      "Cycles",
      ["Change", "Cycle", "At"],
      rowsOf(cycles, (cycle) => [cycle.chain.join(" → "), place(cycle)]),
    ),
    ...drawing(drawn),
    ...section(
      "Likely moves and renames (hypotheses)",
      ["Change", "From", "To"],
      moves.map(({ kind, from, to }) => [kind, from.id, to.id]),
    ),
    ...section(
      "Symbols",
      ["Change", "Kind", "Symbol"],
      rowsOf(nodes, ({ kind, id }) => [kind === "module" ? "file" : kind, id]),
    ),
    ...section(
      "Relationships",
      ["Change", "From", "Kind", "To"],
      rowsOf(edges, ({ from, kind, to }) => [from, kind, to]),
    ),
  ];
  const totals = [
    `Symbols: ${nodes.added.length} added, ${nodes.removed.length} removed.`,
    `Relationships: ${edges.added.length} added, ${edges.removed.length} removed.`,
    `Links between components: ${links.added.length} gained, ${links.removed.length} lost.`,
    `${count(cycles.added.length, "new cycle")}.`,
  ];
  return [
    {
      is: "heading",
      text: `Graph diff from ${baseName} to ${/^[0-9a-f]{40}/.test(report.head) ? report.head.slice(0, 8) : report.head}`,
    },
    { is: "text", text: details.length > 0 ? totals.join(" ") : "The graphs do not differ." },
    ...details,
    ...uncheckedBlocks(report),
  ];
}
