import { Command } from "commander";
import { addAuditCommands } from "./commands/audit.ts";
import { addGateCommands } from "./commands/gate.ts";
import { addGraphCommands } from "./commands/graph.ts";
import { addImpactCommands } from "./commands/impact.ts";
import { addSetupCommands } from "./commands/setup.ts";

const TASKS = `Holdfast is a deterministic gate for code changes.

  holdfast demo                        See it catch a cheat
  holdfast init                        Have agents and git ask the gate by themselves
  holdfast gate                        Judge your working tree against the main branch
  holdfast gate --base HEAD~1          Judge the last commit too
  holdfast query blast-radius total    See what a change to total() reaches
  holdfast test select                 Name the tests that your change can affect
`;

/** Commands only declare their flags here. Each loads its code when it runs. */
export function createProgram(): Command {
  const program = new Command("holdfast")
    .version(HOLDFAST_VERSION)
    .addHelpText("before", TASKS)
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  addGateCommands(program);
  addAuditCommands(program);
  addSetupCommands(program);
  addGraphCommands(program);
  addImpactCommands(program);
  return program;
}
