import type { Command } from "commander";
import type { DiffOptions } from "../../insights/diff/diff.ts";
import type { Question } from "../../insights/query/query.ts";
import { collect, group, positiveInteger, type ProjectFlags, withProjectFlags } from "../flags.ts";
import { formatOf, inProject, print, write } from "../output.ts";

const QUESTIONS: Record<Question, string> = {
  "blast-radius": "all that a change to a symbol can reach",
  usages: "each reference to a symbol",
  deps: "what a symbol uses",
};

async function showStatus(flags: ProjectFlags): Promise<void> {
  const { status } = await import("../../insights/status/status.ts");
  await print(await inProject(flags, (workspace) => status(workspace, flags)), flags);
}

async function exportAs(flags: ProjectFlags): Promise<void> {
  const { diagramOf, exportGraph } = await import("../../insights/export/export.ts");
  const { renderDot, renderMermaid } = await import("../../report/render/diagram.ts");
  const report = await inProject(flags, (workspace) => exportGraph(workspace, flags));
  const format = formatOf(flags);
  write(
    format === "json"
      ? `${JSON.stringify(report)}\n`
      : (format === "dot" ? renderDot : renderMermaid)(diagramOf(report)),
    flags,
  );
}

export function addGraphCommands(program: Command): void {
  program.commandsGroup("Graph:");
  withProjectFlags(program.command("analyze"))
    .description("read the project into the cache ahead of time")
    .action(showStatus);
  withProjectFlags(program.command("status"))
    .description("show how much of each language is understood")
    .action(showStatus);
  for (const [question, description] of Object.entries(QUESTIONS) as [Question, string][]) {
    const command = group(program, "query", "ask what uses a symbol, and what it uses").command(question);
    if (question !== "usages") command.option("--depth <n>", "how many references away to look", positiveInteger);
    withProjectFlags(command)
      .description(description)
      .argument("<symbol>", "name, Type.member, path or path#name")
      .action(async (symbol: string, flags: ProjectFlags) => {
        const { query } = await import("../../insights/query/query.ts");
        await print(await inProject(flags, (workspace) => query(workspace, question, symbol, flags)), flags);
      });
  }
  withProjectFlags(group(program, "graph", "export and compare code graphs").command("export"), [
    "json",
    "dot",
    "mermaid",
  ])
    .description("print every symbol and reference")
    .action(exportAs);
  withProjectFlags(group(program, "graph", "").command("diff"))
    .description("show how the architecture differs between two revisions")
    .option("--base <rev>", "the revision to compare with, exactly (default: the main branch)")
    .option("--focus <glob>", "show only what touches this path, component or symbol; repeatable", collect)
    .option("--collapse [depth]", "draw components, or folders of this depth, instead of files", positiveInteger)
    .action(async (flags: ProjectFlags & DiffOptions) => {
      const { graphDiff } = await import("../../insights/diff/diff.ts");
      await print(await inProject(flags, (workspace) => graphDiff(workspace, flags)), flags);
    });
}
