import type { Command } from "commander";
import { HoldfastError } from "../../report/error.ts";
import { type GateFlags, type OutputFlags, positiveInteger, withGateFlags, withOutputFlags } from "../flags.ts";
import { inProject, print } from "../output.ts";
import { gate } from "./gate.ts";

async function audit(flags: GateFlags & { history?: number }): Promise<void> {
  const { history, base } = flags;
  if (history === undefined) return gate(flags, "audit");
  if (base !== undefined) throw new HoldfastError("--history compares each commit with its parent. Leave --base out.");
  const { auditHistory } = await import("../../insights/history/history.ts");
  await print(await inProject(flags, (workspace) => auditHistory(workspace, history, flags)), flags);
}

async function suppress(
  id: string | undefined,
  flags: GateFlags & { reason?: string; prune?: boolean },
): Promise<void> {
  const { reason, prune } = flags;
  if (prune ? id !== undefined : id === undefined || reason === undefined) {
    throw new HoldfastError('Give a finding\'s id with --reason "why", or --prune alone.');
  }
  const actions = await import("../../insights/suppress/suppress.ts");
  await print(
    await inProject(flags, (workspace) =>
      prune ? actions.prune(workspace, flags) : actions.suppress(workspace, id!, reason!, flags),
    ),
    flags,
  );
}

export function addAuditCommands(program: Command): void {
  withGateFlags(program.command("audit"))
    .description("find edits made to pass a check rather than to work")
    .option("--history <n>", "replay the last n commits, and sum up what would have been stopped", positiveInteger)
    .action(audit);
  program.commandsGroup("Setting up:");
  withOutputFlags(program.command("demo"))
    .description("show the gate catching a cheat in a small temporary repository")
    .action(async (flags: OutputFlags) => print(await (await import("../../insights/demo/demo.ts")).demo(), flags));
  withOutputFlags(program.command("explain"))
    .description("say what a finding code means, and what it misses")
    .argument("[code]", "such as audit/assertion-removal; without it, list them all")
    .action(async (code: string | undefined, flags: OutputFlags) =>
      print((await import("../../insights/explain/explain.ts")).explain(code), flags),
    );
  withOutputFlags(program.command("suppress"))
    .description("record a lasting exception for a finding in holdfast.toml")
    .argument("[id]", "the finding's id")
    .option("--reason <text>", "why it is acceptable")
    .option("--prune", "remove the suppressions whose content is gone")
    .option("--base <rev>", "the base against which the gate showed the finding")
    .option("--project <path>", "the project's folder")
    .option("--no-cache", "neither read nor write the cache")
    .action(suppress);
}
