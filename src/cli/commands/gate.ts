import type { Command } from "commander";
import type { CHECKS } from "../../gate/checks.ts";
import { type GateFlags, withGateFlags } from "../flags.ts";
import { inProject, print } from "../output.ts";

/** Runs one part of the gate, or all of them, and sets the exit code. */
export async function gate(flags: GateFlags, only?: keyof typeof CHECKS): Promise<void> {
  const { CHECKS: checks, fails, runGate } = await import("../../gate/index.ts");
  const view = await inProject(flags, (workspace) => runGate(workspace, flags, only && [checks[only]]));
  await print(view, flags);
  if (fails(view.report, flags.strict)) process.exitCode = 1;
}

export function addGateCommands(program: Command): void {
  program.commandsGroup("Gates:");
  withGateFlags(program.command("gate"))
    .description("judge a change by every check, in one verdict")
    .action((flags: GateFlags) => gate(flags));
}
