import { Argument, type Command, Option } from "commander";
import type { CiOptions } from "../../agents/ci/run.ts";
import type { HookOptions } from "../../agents/hooks/run.ts";
import type { InitOptions } from "../../agents/setup/init.ts";
import { messageOf } from "../../report/error.ts";
import { printable } from "../../report/render/text.ts";
import {
  type GateFlags,
  positiveInteger,
  type ProjectFlags,
  withGateFlags,
  withOutputFlags,
  withPlaceFlags,
} from "../flags.ts";
import { formatOf, hasColour, inProject, print, printFor } from "../output.ts";

const PLAIN_FORMATS = ["text", "json", "markdown"];
const CLEAR_SCREEN = "\x1b[2J\x1b[H";

async function init(flags: ProjectFlags & InitOptions): Promise<void> {
  const setup = await import("../../agents/setup/init.ts");
  // A dry run writes nothing at all.
  const place = { ...flags, cache: flags.cache && !flags.dryRun && !flags.uninstall };
  await print(await inProject(place, (workspace) => setup.init(workspace, flags)), flags);
}

async function doctor(flags: ProjectFlags): Promise<void> {
  const view = await inProject(flags, (await import("../../agents/setup/doctor.ts")).doctor);
  await print(view, flags);
  if (!view.report.healthy) process.exitCode = 1;
}

async function hook(name: string, flags: HookOptions): Promise<void> {
  const { runHook } = await import("../../agents/hooks/run.ts");
  await runHook(name, { ...flags, colour: () => hasColour(process.stderr) });
}

async function ci(host: string, flags: ProjectFlags & CiOptions): Promise<void> {
  const run =
    host === "github"
      ? (await import("../../agents/ci/github.ts")).runOnGithub
      : (await import("../../agents/ci/gitlab.ts")).runOnGitlab;
  try {
    if ((await inProject(flags, (workspace) => run(workspace, flags))) && !flags.reportOnly) process.exitCode = 1;
  } catch (error) {
    if (!flags.reportOnly) throw error;
    process.stderr.write(`holdfast: nothing was checked: ${printable(messageOf(error))}\n`);
  }
}

async function watch(flags: GateFlags): Promise<void> {
  const clears = process.stdout.isTTY && flags.output === undefined && formatOf(flags) === "text";
  await (
    await import("../../agents/watch.ts")
  ).watch(flags, {
    show(view, { project }) {
      if (clears) process.stdout.write(CLEAR_SCREEN);
      return printFor(project, view, flags);
    },
    warn: (message) => process.stderr.write(`holdfast: ${printable(message)}\n`),
  });
}

export function addSetupCommands(program: Command): void {
  program.commandsGroup("Setting up:");
  withOutputFlags(withPlaceFlags(program.command("init")), PLAIN_FORMATS)
    .description("write holdfast.toml, and install the hooks of agents and git")
    .option("--agents <names>", "claude, codex, cursor, gemini or copilot, with commas; all; none (default: detected)")
    .option("--no-git-hook", "leave git's hooks alone")
    .option("--action <owner/repo@ref>", "also write a GitHub workflow that uses the Action published there")
    .option("--dry-run", "show what would change, and write nothing")
    .option("--uninstall", "take out what init added")
    .action(init);
  withOutputFlags(withPlaceFlags(program.command("doctor")), PLAIN_FORMATS)
    .description("say whether each hook is live, and how to mend it")
    .action(doctor);
  withPlaceFlags(program.command("hook"))
    .description("answer an agent's or git's hook; init installs these calls")
    .argument("<name>", "claude, codex, cursor, gemini, copilot or git")
    .addOption(new Option("--refuse-with <code>", "the exit code that refuses a commit").argParser(positiveInteger))
    // To an agent, the exit code of a usage error means "do not finish".
    .allowUnknownOption()
    .allowExcessArguments()
    .action(hook);
  withPlaceFlags(program.command("ci"))
    .description("gate a CI event: find its base, honour approvals, and comment")
    .addArgument(new Argument("<host>").choices(["github", "gitlab"]))
    .option("--base <rev>", "compare with this instead of the event's base")
    .option("--strict", "fail on warnings and undecided too")
    .option("--report-only", "never fail")
    .option("--no-comment", "write no comment on the pull request")
    .option("--allow-author-approval", "let an author who is a maintainer approve their own change")
    .option("--reports <folder>", "write JSON, HTML, SARIF and Code Quality reports there")
    .action(ci);
  withPlaceFlags(program.command("mcp"))
    .description("serve the gate and the graph to an agent, over stdio")
    .action(async (flags: ProjectFlags) => (await import("../../agents/mcp/server.ts")).serve(flags));
  withGateFlags(program.command("watch")).description("run the gate again on each change").action(watch);
}
