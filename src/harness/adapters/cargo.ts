/** `cargo test` and nextest. A crate's own tests are one part of a run, and each file in its `tests` another. */
import { posix } from "node:path";
import { groupBy } from "../../report/collections.ts";
import type { Outcome, ProjectFiles, RunContext, TestAdapter, TestDefinition, TestStatus } from "../model.ts";
import { foldersWith, program, Tally } from "./tools.ts";

const crateOf = (project: ProjectFiles, file: string): string | undefined =>
  foldersWith(project, file, "Cargo.toml")[0];
const manifestOf = (project: ProjectFiles, folder: string): string => project.read(posix.join(folder, "Cargo.toml"));

export function workspaceOf(project: ProjectFiles, file: string): string | undefined {
  const folders = foldersWith(project, file, "Cargo.toml");
  return folders.find((folder) => /^\[workspace[\].]/m.test(manifestOf(project, folder))) ?? folders[0];
}

function targetsOf(project: ProjectFiles): TestDefinition[] {
  const sources = project.files.filter((file) => file.endsWith(".rs") && crateOf(project, file) !== undefined);
  const targetOf = (file: string): string | undefined => {
    const crate = crateOf(project, file)!;
    if (manifestOf(project, crate).includes("cargo-fuzz")) return undefined;
    const [, name, rest] = /^tests\/([^/]+?)(\.rs$|\/)/.exec(posix.relative(crate, file)) ?? [];
    if (!name) return posix.relative(crate, file).startsWith("src/") ? posix.join(crate, "src") : undefined;
    return rest === ".rs" || project.has(posix.join(crate, "tests", name, "main.rs"))
      ? posix.join(crate, "tests", name)
      : undefined;
  };
  return [...groupBy(sources, targetOf)].flatMap(([testId, files]) => {
    if (testId === undefined) return [];
    const kind = project.kindOf(files[0]!, posix.basename(testId) === "src" ? "unit" : "integration");
    return { testId, kind, folder: workspaceOf(project, files[0]!), files };
  });
}

/** The arguments of each command that together run these tests. */
function invocations(
  tests: readonly TestDefinition[],
  { project, folder, whole }: RunContext,
  withDocs: boolean,
): string[][] {
  if (whole) return [["--workspace"]];
  return [...groupBy(tests, ({ files }) => crateOf(project, files![0]!)!)].flatMap(([crate, own]) => {
    const manifest = `--manifest-path=${posix.join(posix.relative(folder, crate), "Cargo.toml")}`;
    const library = project.has(posix.join(crate, "src/lib.rs")) ? ["--lib"] : [];
    const flags = own.flatMap(({ testId }) =>
      testId === posix.join(crate, "src") ? [...library, "--bins"] : `--test=${posix.basename(testId)}`,
    );
    return [[manifest, ...flags], ...(withDocs && flags.includes("--lib") ? [[manifest, "--doc"]] : [])];
  });
}

/** A test's result, placed in the file of `target` that declares its function. */
function outcomeOf(
  { project }: RunContext,
  tests: readonly TestDefinition[],
  binary: string,
  target: string | undefined,
  name: string,
  status: TestStatus,
): Outcome {
  const titles = name.split("::");
  const own = tests.filter(({ testId }) => posix.basename(testId) === (target ?? "src"));
  const files = own
    .flatMap((test) => test.files!)
    .filter((path) => project.read(path).includes(`fn ${titles.at(-1)}(`));
  const file = files.find((path) => titles.includes(posix.basename(path, ".rs"))) ?? files[0];
  const kind = own.find((test) => test.files!.includes(file!))?.kind ?? (target ? "integration" : "unit");
  return { testId: `${binary}::${name}`, titles, status, file, kind };
}

const LIBTEST: Record<string, TestStatus> = { ok: "pass", FAILED: "fail", ignored: "skipped" };

export const cargo: TestAdapter = {
  id: "cargo",
  ...program("cargo", ["cargo", "--version"], "Install Rust, and put cargo on PATH."),
  capabilities: () => ({ kinds: ["unit", "integration"], languages: ["rust"] }),
  discover: targetsOf,
  async run(tests, context) {
    for (const args of invocations(tests, context, true)) {
      const [tally, failures] = [new Tally(context), new Map<string, Outcome>()];
      let [binary, target, failing]: [string, string?, Outcome?] = [""];
      const onLine = (line: string): void => {
        const running = /^\s+(?:Running (unittests )?\S+ \(.*[/\\](\S+)-\w+(?:\.exe)?\)|Doc-tests (\S+))$/.exec(line);
        if (running) [binary, target] = [running[2] ?? running[3]!, running[1] || running[3] ? undefined : running[2]];
        const [, name, word] = /^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)/.exec(line) ?? [];
        const outcome = name && outcomeOf(context, tests, binary, target, name, LIBTEST[word!]!);
        // What a failing test printed comes after all the tests of its program.
        if (outcome && outcome.status === "fail") failures.set(outcome.testId, { ...outcome, message: "" });
        else if (outcome) tally.add(outcome);
        const section = /^(?:---- (.+) stdout ----|failures:)$/.exec(line);
        if (section) failing = failures.get(`${binary}::${section[1]}`);
        else if (failing) failing.message += `${line}\n`;
      };
      const exit = await context.exec(["cargo", "test", "--no-fail-fast", ...args, ...context.args], {
        onLine,
        env: { CARGO_TERM_QUIET: "false" },
      });
      for (const outcome of failures.values()) tally.add(outcome);
      tally.close(exit);
    }
  },
};

const NEXTEST_LINE = /^\s*(?:TRY (\d+) )?([A-Z][A-Z+ -]*?) \[\s*(?:([\d.]+)s)?\s*\] (?:\([^)]*\) )?(\S+) (\S+)$/;
const NEXTEST: Record<string, TestStatus> = { PASS: "pass", LEAK: "warn", SKIP: "skipped" };

export const nextest: TestAdapter = {
  ...cargo,
  id: "nextest",
  ...program("cargo-nextest", ["cargo", "nextest", "--version"], "Install cargo-nextest, and put it on PATH."),
  async run(tests, context) {
    for (const args of invocations(tests, context, false)) {
      const [tally, failures] = [new Tally(context), new Map<string, Outcome>()];
      let failing: Outcome | undefined;
      const onLine = (line: string): void => {
        const [, attempt, word, seconds, binary, name] = NEXTEST_LINE.exec(line) ?? [];
        if (!word) return void (failing && (failing.message += `${line}\n`));
        failing = undefined;
        if (/^(SLOW|START|RETRY|DELAY|TERMINATING|SETUP)/.test(word)) return;
        const status = word === "PASS" && Number(attempt) > 1 ? "warn" : (NEXTEST[word] ?? "fail");
        const target = binary!.split("::").find((part, index) => index > 0 && !part.includes("/"));
        const outcome = {
          ...outcomeOf(context, tests, binary!, target, name!, status),
          duration: Number(seconds ?? 0),
          message: "",
        };
        failures.delete(outcome.testId);
        if (status === "fail") failures.set(outcome.testId, (failing = outcome));
        else tally.add(outcome);
      };
      const flags = ["--no-fail-fast", "--status-level=all", "--final-status-level=none", "--failure-output=immediate"];
      const exit = await context.exec(["cargo", "nextest", "run", ...flags, ...args, ...context.args], { onLine });
      for (const outcome of failures.values()) tally.add(outcome);
      tally.close(exit, [4]);
    }
  },
};

/** Of the two, nextest takes the workspaces that have a config for it. */
export function sharingWithNextest(adapter: TestAdapter): TestAdapter {
  const usesNextest = (project: ProjectFiles, { folder = "." }: TestDefinition): boolean =>
    project.has(posix.join(folder, ".config/nextest.toml"));
  return {
    ...adapter,
    discover: (project) => targetsOf(project).filter((test) => usesNextest(project, test) === (adapter === nextest)),
  };
}
