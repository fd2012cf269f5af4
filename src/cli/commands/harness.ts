import type { Command } from "commander";
import { collect, group, positiveInteger, type ProjectFlags, withOutputFlags, withPlaceFlags } from "../flags.ts";
import { interruptible } from "../interrupt.ts";
import { inProject, print } from "../output.ts";
import type { RunFlags } from "./harness-actions.ts";

const RUN_FORMATS = ["console", "text", "markdown", "json", "junit", "sarif"];
const LIST_FORMATS = ["text", "markdown", "json"];
const SINGLE_KINDS = [
  ["mutation", "mutation tests", "strict", "a file or folder to mutate"],
  ["fuzz", "fuzzers", "strict", "a fuzz target's name, file or package"],
  ["formal", "proofs", "verification", "a proof harness's name"],
] as const;

const actions = (): Promise<typeof import("./harness-actions.ts")> => import("./harness-actions.ts");
const catalogue = (): Promise<typeof import("../../harness/catalogue.ts")> => import("../../harness/catalogue.ts");

function listing(parent: Command, name: string, description: string, formats: string[] = LIST_FORMATS): Command {
  return withOutputFlags(withPlaceFlags(parent.command(name).description(description)), formats);
}

function running(parent: Command, description: string, profile: string): Command {
  return listing(parent, "run", description, RUN_FORMATS)
    .option("--profile <name>", "which kinds to run, and for how long", profile)
    .option("--select <mode>", "full (the default), changed, impact or requirement")
    .option("--base <rev>", "compare with the merge base of this and the head (default: the main branch)")
    .option("--max-seconds <n>", "replace the profile's time limit", positiveInteger)
    .option("--no-evidence", "write nothing to .holdfast/evidence");
}

function addRunCommands(test: Command): void {
  running(test, "run the project's tests behind the quality gate, and keep evidence", "standard")
    .option("--kind <kind>", "run this kind instead of the profile's; repeatable", collect)
    .option("--requirement <id>", "run the tests tagged with this requirement or subject; repeatable", collect)
    .option("--shard <i/n>", "run one of n even parts")
    .option("--url <url>", "the running service that Schemathesis may send requests to")
    .action(async (flags: RunFlags) => (await actions()).runTests(flags));
  for (const [kind, what, profile, target] of SINGLE_KINDS) {
    const command = running(group(test, kind, `run only ${what}`), `run the project's ${what}`, profile)
      .option("--target <target>", target)
      .action(async (flags: RunFlags) => (await actions()).runTests({ ...flags, kind: [kind] }));
    if (kind === "fuzz") command.option("--seconds <n>", "how long to fuzz each target (default: 30)", positiveInteger);
  }
  listing(test, "report", "print a stored run, merging its shards", RUN_FORMATS)
    .option("--run <id>", "a run's id, or latest (the default); repeatable for shards", collect)
    .action(async (flags: ProjectFlags) => (await actions()).reportRun(flags));
  listing(test, "verify", "check that a run's evidence has not been altered")
    .option("--run <id>", "a run's id, or latest", "latest")
    .action(async (flags: ProjectFlags & { run: string }) => {
      const view = await (await catalogue()).verifyRun(flags.project, flags.run);
      await print(view, flags);
      if (!view.intact) process.exitCode = 1;
    });
}

function addTrialCommands(program: Command, test: Command): void {
  listing(test, "prove", "run the old tests on the new code, and the new tests on the old code")
    .option("--base <rev>", "compare with the merge base of this and the head (default: the main branch)")
    .option("--head <rev>", "a revision, staged or worktree (default: worktree)")
    .option("--strict", "fail too if a new test proves nothing, or a test could not be tried")
    .action(async (flags: ProjectFlags & { strict?: boolean }) => {
      const { proveTests } = await import("../../gate/prove.ts");
      const view = await interruptible((signal) =>
        inProject(flags, (workspace) => proveTests(workspace, flags, signal)),
      );
      await print(view, flags);
      const { verdict, proofs } = view.report;
      const isWeak = verdict === "undecided" || proofs.some(({ outcome }) => outcome === "proves-nothing");
      if (verdict === "review" || (flags.strict && isWeak)) process.exitCode = 1;
    });
  listing(
    group(program, "triage", "weigh a patch before acting on it").helpGroup("Tests:"),
    "patch",
    "try a diff in a throwaway checkout",
  )
    .argument("<file>", "a diff, as git writes it")
    .option("--base <rev>", "the commit to apply it to (default: HEAD)")
    .option("--run-tests", "run the tests that it reaches")
    .option("--approve <digest>", "commit it, if this is still the digest of the patch and its facts")
    .option("--branch <name>", "the new local branch for --approve")
    .option("--message <text>", "the commit's message")
    .action(async (file: string, flags: ProjectFlags) => {
      const { triagePatch } = await import("../../insights/patch/patch.ts");
      const view = await interruptible((signal) => triagePatch(file, { ...flags, signal }));
      await print(view, flags);
      const { applies, verdict, committed } = view.report;
      if (!committed && (!applies || verdict === "block" || verdict === "review")) process.exitCode = 1;
    });
}

export function addHarnessCommands(program: Command): void {
  const test = group(program, "test", "choose and run tests").helpGroup("Tests:");
  addRunCommands(test);
  addTrialCommands(program, test);
  listing(test, "discover", "list what a profile would run, without running anything")
    .option("--profile <name>", "the profile", "standard")
    .action(async (flags: RunFlags) => print(await (await catalogue()).listTests(flags.project, flags.profile), flags));
  listing(test, "list", "list the tests of every kind, and the stored runs").action(async (flags: ProjectFlags) =>
    print(await (await catalogue()).listTests(flags.project), flags),
  );
  const profile = group(test, "profile", "the sets of kinds, with their time limits");
  const showProfiles = async (name: string | undefined, flags: ProjectFlags): Promise<void> =>
    print(await (await catalogue()).listProfiles(flags.project, name), flags);
  listing(profile, "list", "list the profiles").action((flags: ProjectFlags) => showProfiles(undefined, flags));
  listing(profile, "show", "show one profile").argument("<name>").action(showProfiles);
  const adapter = group(test, "adapter", "the engines that Holdfast can run");
  listing(adapter, "list", "list the adapters").action(async (flags: ProjectFlags) =>
    print(await (await catalogue()).listAdapters(flags.project), flags),
  );
  listing(adapter, "doctor", "say which engines are installed; exits 1 if a needed one is not")
    .argument("[id]")
    .action(async (id: string | undefined, flags: ProjectFlags) => {
      const view = await (await catalogue()).examineAdapters(flags.project, id);
      await print(view, flags);
      if (!view.ready) process.exitCode = 1;
    });
}
