import { type Command, Option } from "commander";
import type { CHECKS } from "../../gate/checks.ts";
import type { CheckOptions } from "../../gate/rule-check.ts";
import { type GateFlags, withGateFlags } from "../flags.ts";
import { interruptible } from "../interrupt.ts";
import { inProject, print } from "../output.ts";
import { addHarnessCommands } from "./harness.ts";
import { addSpecCommands } from "./spec.ts";

/** Runs one part of the gate, or all of them, and sets the exit code. */
export async function gate(flags: GateFlags, only?: keyof typeof CHECKS): Promise<void> {
  const { CHECKS: checks, fails, runGate } = await import("../../gate/index.ts");
  const view = await inProject(flags, (workspace) => runGate(workspace, flags, only && [checks[only]]));
  await print(view, flags);
  if (fails(view.report, flags.strict)) process.exitCode = 1;
}

async function gateWithProof(flags: GateFlags): Promise<void> {
  const [{ fails, runGate }, { provingChecks }] = [
    await import("../../gate/index.ts"),
    await import("../../gate/prove.ts"),
  ];
  const view = await interruptible((signal) =>
    inProject(flags, (workspace) => runGate(workspace, flags, provingChecks(signal))),
  );
  await print(view, flags);
  if (fails(view.report, flags.strict)) process.exitCode = 1;
}

async function check(flags: GateFlags & CheckOptions & { rules?: string }): Promise<void> {
  const [{ runCheck }, { fails }] = [await import("../../gate/rule-check.ts"), await import("../../gate/verdict.ts")];
  const view = await inProject(flags, (workspace) =>
    runCheck(workspace, { ...flags, config: flags.config ?? flags.rules }),
  );
  await print(view, flags);
  if (fails(view.report, flags.strict)) process.exitCode = 1;
}

const CONFIG_OPTION = ["--config <file>", "read this file instead of holdfast.toml"] as const;

export function addGateCommands(program: Command): void {
  program.commandsGroup("Gates:");
  withGateFlags(program.command("gate"))
    .description("judge a change by every check, in one verdict")
    .option(...CONFIG_OPTION)
    .option("--prove", "also run the edited, deleted and new tests against the other side's code")
    .action((flags: GateFlags & { prove?: boolean }) => (flags.prove ? gateWithProof(flags) : gate(flags)));
  const command = withGateFlags(program.command("check"))
    .description("check the architecture rules: on the whole project or, with a base, on what a change introduced")
    .option("--diff-only", "judge only what is not committed yet")
    .option(...CONFIG_OPTION)
    .addOption(new Option("--rules <file>", "the same as --config").hideHelp())
    .option("--require-rules", "exit 2 if there is no rule to check")
    .action(check);
  command.options.find(({ long }) => long === "--base")!.description =
    "judge only what changed since the merge base of this and the head";
  addSpecCommands(program);
  addHarnessCommands(program);
}
