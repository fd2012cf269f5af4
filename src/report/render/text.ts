import { styleText } from "node:util";
import type { Block, Diagram } from "../blocks.ts";
import type { Evidence, Finding, Severity, Verdict } from "../finding.ts";

type Style = "red" | "green" | "yellow" | "magenta" | "cyan" | "bold" | "dim";
type Paint = (style: Style, text: string) => string;

const COLOURS: Record<Severity | Verdict, Style> = {
  error: "red",
  block: "red",
  review: "magenta",
  warning: "yellow",
  undecided: "yellow",
  info: "cyan",
  pass: "green",
};
const EVIDENCE: Record<Evidence["role"], { mark: string; style: Style }> = {
  before: { mark: "-", style: "red" },
  after: { mark: "+", style: "green" },
  related: { mark: " ", style: "cyan" },
};

/** Spells out control and direction characters, so that users' text cannot drive a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The words on an arrow. They repeat its mark, so that nothing rests on colour. */
export function captionOf({ label, mark }: Diagram["edges"][number]): string {
  return [mark, label].filter(Boolean).join(": ");
}

export function renderText(blocks: readonly Block[], colour: boolean): string {
  const paint: Paint = (style, text) =>
    colour ? styleText(style, printable(text), { validateStream: false }) : printable(text);
  const parts = blocks.map((block, index) => {
    const follows = blocks[index - 1]?.is;
    const tight = !follows || follows === "heading" || (follows === "chain" && block.is === "chain");
    return (tight ? "" : "\n") + linesOf(block, paint).join("\n");
  });
  return `${parts.join("\n")}\n`;
}

function linesOf(block: Block, paint: Paint): string[] {
  switch (block.is) {
    case "heading":
      return [paint("bold", block.text)];
    case "text":
      return [printable(block.text)];
    case "list":
      return block.items.map((item) => `  - ${printable(item)}`);
    case "table":
      return tableLines([block.columns, ...block.rows], paint);
    case "chain":
      return [`  ${printable(block.title)}`, `    ${paint("dim", block.steps.join(" → "))}`];
    case "diagram": {
      const labels = new Map(block.diagram.nodes.map((node) => [node.id, node.label]));
      return block.diagram.edges.map((edge) => {
        const caption = captionOf(edge);
        return printable(`  ${labels.get(edge.from)} → ${labels.get(edge.to)}${caption && ` (${caption})`}`);
      });
    }
    case "finding":
      return findingLines(block.finding, block.note, paint);
    case "verdict":
      return [`${paint(COLOURS[block.verdict], block.verdict.toUpperCase())} ${printable(block.text)}`];
  }
}

function tableLines(rows: (string | number)[][], paint: Paint): string[] {
  const widths = rows[0]!.map((_, column) => rows.reduce((most, row) => Math.max(most, `${row[column]}`.length), 0));
  return rows.map((row, index) => {
    const line = `  ${row.map((cell, column) => `${cell}`.padEnd(widths[column]!)).join("  ")}`.trimEnd();
    return index === 0 ? paint("dim", line) : printable(line);
  });
}

/** A finding's evidence, with its places aligned. Only lines of other files name their file. */
export function frameOf({ file, evidence }: Finding): (Evidence & { mark: string; place: string })[] {
  const places = evidence.map((item) => (item.file === file ? `${item.line}` : `${item.file}:${item.line}`));
  const width = places.reduce((most, place) => Math.max(most, place.length), 4);
  return evidence.map((item, index) => ({
    ...item,
    mark: EVIDENCE[item.role].mark,
    place: places[index]!.padStart(width),
  }));
}

function findingLines(finding: Finding, note: string | undefined, paint: Paint): string[] {
  const { severity, code, file, line, id } = finding;
  const evidence = frameOf(finding).map(({ role, mark, place, text, note: remark }) => {
    const source = paint(EVIDENCE[role].style, `${mark} ${text}`);
    return `    ${paint("dim", `${place} │`)} ${source}${remark ? paint("dim", `  (${remark})`) : ""}`;
  });
  return [
    `${paint(COLOURS[severity], severity)} ${paint("bold", code)} ${printable(file)}:${line} ${paint("dim", `[${id}]`)}`,
    `  ${printable(finding.message)}`,
    ...evidence,
    `  ${printable(note ?? `Fix: ${finding.fix}`)}`,
  ];
}
