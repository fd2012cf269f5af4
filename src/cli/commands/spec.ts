import { type Command, type CommanderError, Option } from "commander";
import type { SpecOptions, Task } from "../../gate/spec-check.ts";
import { type GateFlags, withGateFlags, withOutputFlags, withPlaceFlags, withProjectFlags } from "../flags.ts";

export interface SpecFlags extends GateFlags, Pick<SpecOptions, "specDir" | "verbose" | "explainAcks"> {
  root?: string;
  since?: string;
  debug?: boolean;
  force?: boolean;
  title?: string;
  open?: boolean;
}

const EXAMPLES = `
Tie a requirement to its test with a comment, such as // @spec fees.grace

  holdfast spec init                 Start a workspace in .spec
  holdfast spec status               See what is watched, and which tests could be tagged
  holdfast spec check --base HEAD    Check what is not committed yet
  holdfast spec review --open        Read the change subject by subject
`;

const LINE_FORMATS = ["text", "json", "markdown"];
const BASE = ["--base <rev>", "compare with the merge base of this and the head (default: the main branch)"] as const;
const FORCE = ["-f, --force", "replace files that exist"] as const;

const actions = (): Promise<typeof import("./spec-actions.ts")> => import("./spec-actions.ts");

function inWorkspace(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .option("--spec-dir <path>", "the spec workspace (default: spec_dir, else .spec)")
    .addOption(new Option("-r, --root <path>", "the same as --project").hideHelp());
}

/** These two end stdout with a verdict, even when their flags are wrong. */
function withVerdict(command: Command, task: Task): Command {
  return command
    .option("--verbose", "list the notes too")
    .addOption(new Option("--debug", "the same as --verbose").hideHelp())
    .action(async (flags: SpecFlags) => (await actions()).judge(task, flags));
}

/** Commander reports bad flags by throwing, so the verdict for them is printed as the process ends. */
function reportUsage(command: Command, task: Task): void {
  command.exitOverride((error: CommanderError) => {
    const json = process.argv.some((word) => /^(--json|(--format=)?json)$/.test(word));
    if (error.exitCode !== 0) void actions().then(({ couldNotRun }) => couldNotRun(task, "usage", error.message, json));
    throw error;
  });
}

export function addSpecCommands(program: Command): void {
  const spec = program
    .command("spec")
    .description("keep requirements, the tests that prove them and the code in step")
    .addHelpText("after", EXAMPLES);
  const check = withGateFlags(inWorkspace(spec, "check", "check a change against the specs; warnings fail too"));
  withVerdict(check, "check").option("--explain-acks", "list only what the config, a trailer or a spec edit excused");
  reportUsage(check, "check");
  const validate = withProjectFlags(inWorkspace(spec, "validate", "check the workspace's files and the tags"));
  withVerdict(validate, "validate").option("--strict", "fail on warnings too");
  reportUsage(validate, "validate");
  withProjectFlags(inWorkspace(spec, "status", "show what is watched, and suggest tests to tag"), LINE_FORMATS).action(
    async (flags: SpecFlags) => (await actions()).status(flags),
  );
  for (const [name, description] of [
    ["next", "classify the change, and say what the specs need"],
    ["prime", "brief an agent: the status, what is next, and how to work"],
  ] as const) {
    withProjectFlags(inWorkspace(spec, name, description), LINE_FORMATS)
      .option(...BASE)
      .option("--since <rev>", "the same as --base, which it overrides")
      .option("--verbose", "list the changed files too")
      .action(async (flags: SpecFlags) => (await actions()).guide(name, flags));
  }
  withProjectFlags(inWorkspace(spec, "review", "write a page that shows the change by subject"), [
    "html",
    "json",
    "markdown",
  ])
    .option(...BASE)
    .option("--open", "open the page in a browser")
    .action(async (flags: SpecFlags) => (await actions()).review(flags));
  withOutputFlags(withPlaceFlags(inWorkspace(spec, "init", "start a workspace")), LINE_FORMATS)
    .option(...FORCE)
    .action(async (flags: SpecFlags) => (await actions()).init(flags));
  const decision = spec.command("decision").description("record why the specs change");
  withOutputFlags(withPlaceFlags(inWorkspace(decision, "new", "start a decision record")), LINE_FORMATS)
    .argument("<id>", "such as fees.shorter_grace")
    .option("--title <text>", "its heading")
    .option(...FORCE)
    .action(async (id: string, flags: SpecFlags) => (await actions()).decide(id, flags));
}
