import type { Command } from "commander";
import { type GateFlags, type OutputFlags, withGateFlags, withOutputFlags } from "../flags.ts";
import { print } from "../output.ts";
import { gate } from "./gate.ts";

export function addAuditCommands(program: Command): void {
  withGateFlags(program.command("audit"))
    .description("find edits made to pass a check rather than to work")
    .action((flags: GateFlags) => gate(flags, "audit"));
  program.commandsGroup("Setting up:");
  withOutputFlags(program.command("demo"))
    .description("show the gate catching a cheat in a small temporary repository")
    .action(async (flags: OutputFlags) => print(await (await import("../../insights/demo/demo.ts")).demo(), flags));
}
