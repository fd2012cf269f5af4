import type { Finding, Verdict } from "./finding.ts";
import type { Report } from "./report.ts";

/** How a change bears on a part of a diagram. */
export type Mark = "added" | "removed" | "changed";

export interface Diagram {
  nodes: { id: string; label: string; mark?: Mark }[];
  edges: { from: string; to: string; label?: string; mark?: Mark }[];
}

/** The few shapes in which every command describes its answer, and which every renderer can draw. */
export type Block =
  /** On a page, `[[name]]` in a text, a list or a table links to the heading with that name among its `anchors`. */
  | { is: "heading"; text: string; minor?: boolean; anchors?: string[] }
  | { is: "text"; text: string }
  | { is: "list"; items: string[] }
  | { is: "table"; columns: string[]; rows: (string | number)[][] }
  | { is: "chain"; title: string; steps: string[] }
  | { is: "diagram"; diagram: Diagram }
  | { is: "finding"; finding: Finding; note?: string }
  | { is: "verdict"; verdict: Verdict; text: string };

/** A report, and how to show it to a person. */
export interface View<R extends Report = Report> {
  report: R;
  blocks: Block[];
}

export function uncheckedBlocks(report: Report): Block[] {
  if (report.unchecked.length === 0) return [];
  return [
    { is: "heading", text: "Not checked" },
    { is: "list", items: report.unchecked.map(({ what, why }) => `${what}: ${why}`) },
  ];
}

export type BlockOf<K extends Block["is"]> = Extract<Block, { is: K }>;

/** The verdict and the other blocks, for formats that lead with it. */
export function splitVerdict(blocks: readonly Block[]): [BlockOf<"verdict"> | undefined, Block[]] {
  const verdict = blocks.findLast((block) => block.is === "verdict");
  return [verdict, blocks.filter((block) => block !== verdict)];
}
