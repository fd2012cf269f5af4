/** What a gate's page shows beyond the verdict: one row a section. */
import type { Workspace } from "../../graph/workspace.ts";
import type { Block } from "../../report/blocks.ts";
import { graphDiff } from "../diff/diff.ts";

/** No blocks means no section. */
type Section = (workspace: Workspace, base: string, head: string) => Promise<Block[]>;

const SECTIONS: Record<string, Section> = {
  "Architecture change": architecture,
};

export async function sectionsFor(workspace: Workspace, base: string, head: string): Promise<Block[]> {
  const blocks: Block[] = [];
  for (const [text, section] of Object.entries(SECTIONS)) {
    const content = await section(workspace, base, head);
    if (content.length > 0) blocks.push({ is: "heading", text }, ...content);
  }
  return blocks;
}

async function architecture(workspace: Workspace, base: string, head: string): Promise<Block[]> {
  const { report, blocks } = await graphDiff(workspace, { base, head });
  const totals = blocks.find(({ is }) => is === "text");
  const diagram = blocks.find(({ is }) => is === "diagram");
  const cycles = report.cycles.added.map(({ chain }) => `New cycle: ${chain.join(" → ")}`);
  return diagram
    ? [...(totals ? [totals] : []), diagram, ...(cycles.length > 0 ? [{ is: "list", items: cycles } as const] : [])]
    : [];
}
