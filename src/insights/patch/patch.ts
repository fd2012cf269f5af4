/** `triage patch`: what a diff would do, tried in a throwaway checkout. */
import { createHash } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadChange } from "../../change/load.ts";
import { findProject, type Project } from "../../config/project.ts";
import { judge } from "../../gate/gate.ts";
import { withWorkspace } from "../../graph/workspace.ts";
import { runInCopy } from "../../harness/copy.ts";
import { isFailure, type TestResult } from "../../harness/model.ts";
import { type SelectedTest, selectForChange } from "../../impact/select/select.ts";
import { git, gitSync, tryGit } from "../../repo/git.ts";
import { NO_HOOKS, type Throwaway, withThrowaway } from "../../repo/throwaway.ts";
import { type Block, splitVerdict, type View } from "../../report/blocks.ts";
import { HoldfastError, messageOf } from "../../report/error.ts";
import type { Finding, Verdict } from "../../report/finding.ts";
import { digestOf, type Report, seal } from "../../report/report.ts";
import { type DiffReport, graphDiff } from "../diff/diff.ts";
import { describeTests } from "../select/select.ts";
import { type Complexity, highestComplexity } from "./complexity.ts";

const MAX_PATCH_BYTES = 10 * 1024 * 1024;

export interface PatchOptions {
  project?: string;
  /** The commit to apply it to. By default `HEAD`. */
  base?: string;
  runTests?: boolean;
  /** The `approval` of an earlier report. With `branch`, commits the patch there. */
  approve?: string;
  branch?: string;
  message?: string;
  signal?: AbortSignal;
}

interface Facts {
  verdict: Verdict;
  findings: Finding[];
  files: readonly string[];
  relationships: DiffReport["edges"];
  links: DiffReport["links"];
  complexity: { before: Complexity; after: Complexity };
  tests: SelectedTest[];
  testRun: { status: "not run" | "passed" | "failed" | "none ran"; results: Pick<TestResult, "testId" | "status">[] };
  unchecked: Report["unchecked"];
}

export interface PatchReport extends Report, Partial<Omit<Facts, "unchecked">> {
  base: string;
  patch: string;
  applies: boolean;
  approval: string | null;
  committed?: { branch: string; commit: string };
}

function readPatch(file: string): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_PATCH_BYTES)
    throw new HoldfastError(`${file} must be a diff in a file of at most 10 MB.`);
  return readFileSync(file);
}

export async function triagePatch(file: string, options: PatchOptions): Promise<View<PatchReport>> {
  const { base: name = "HEAD", approve, branch } = options;
  if ((approve === undefined) !== (branch === undefined))
    throw new HoldfastError("Give --approve and --branch together.");
  const [bytes, project] = [readPatch(file), await findProject(options.project)];
  const repository = project.requireRepository();
  const found = await tryGit(repository.root, [
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${name}^{commit}`,
  ]);
  if (!found.ok) throw new HoldfastError(`"${name}" is not a commit. Give --base one that exists.`);
  const subject = {
    schema: "holdfast/triage-patch@1",
    base: found.stdout.trim(),
    patch: `sha256:${createHash("sha256").update(bytes).digest("hex")}`,
  };
  return withThrowaway(repository, subject.base, async (copy): Promise<View<PatchReport>> => {
    writeFileSync(join(copy.root, ".git/patch"), bytes);
    const problem = await copy
      .git(["apply", "--index", "--whitespace=nowarn", ".git/patch"])
      .then(() => undefined, messageOf);
    if (problem) {
      const report = seal({
        ...subject,
        applies: false,
        approval: null,
        unchecked: [{ what: "the patch", why: problem }],
      });
      return { report, blocks: [{ is: "verdict", verdict: "block", text: `The patch does not apply: ${problem}` }] };
    }
    // Taken before any test can write to the copy.
    const tree = (await copy.git(["write-tree"])).trim();
    const [facts, blocks] = await examine(copy, project, subject.base, options);
    const approval = digestOf([subject, facts]).slice(0, 16);
    if (approve !== undefined && approve.trim() !== approval)
      throw new HoldfastError(
        "That digest does not cover this patch and these facts. Review it again, with the same --base and --run-tests.",
      );
    if (approve !== undefined && !["passed", "not run"].includes(facts.testRun.status))
      throw new HoldfastError(`The tests did not pass (${facts.testRun.status}), so nothing was committed.`);
    const committed =
      branch === undefined
        ? undefined
        : await commit(copy, subject.base, tree, branch, options.message ?? `Apply reviewed patch ${approval}`);
    const text = committed
      ? `Committed to the new branch ${branch}.`
      : `To commit it, repeat this with --approve ${approval} --branch NAME`;
    const [verdict, rest] = splitVerdict(blocks);
    const failed: Block = { is: "verdict", verdict: "block", text: `Tests failed. ${verdict!.text}` };
    const ending: Block[] = facts.testRun.status === "failed" ? [failed] : [{ is: "text", text }, verdict!];
    return { report: seal({ ...subject, applies: true, ...facts, approval, committed }), blocks: [...rest, ...ending] };
  });
}

function examine(
  copy: Throwaway,
  project: Project,
  base: string,
  { runTests, signal }: PatchOptions,
): Promise<[Facts, Block[]]> {
  const options = { project: join(copy.root, project.prefix), base, head: "staged" };
  return withWorkspace(options, async (workspace) => {
    const change = await loadChange(workspace, options);
    const [gate, diff, selection] = [
      await judge(change, {}),
      await graphDiff(workspace, options),
      await selectForChange(change),
    ];
    const [before, after] = [
      highestComplexity(change.base, change.sources),
      highestComplexity(change.head, change.sources),
    ];
    const results = runTests
      ? await runInCopy(copy, project, selection.complete ? selection.tests : undefined, signal)
      : undefined;
    const testRun = {
      status: statusOf(results),
      results:
        results?.map(({ testId, status }) => ({ testId, status })).sort((a, b) => (a.testId < b.testId ? -1 : 1)) ?? [],
    };
    const { edges: relationships, links } = diff.report;
    const { verdict, findings, unchecked } = gate.report;
    const facts: Facts = {
      verdict: testRun.status === "failed" ? "block" : verdict,
      findings,
      files: change.paths.map((path) => project.relative(path)),
      relationships,
      links,
      complexity: { before, after },
      tests: selection.tests,
      testRun,
      unchecked,
    };
    const lines = [
      `Relationships: ${relationships.added.length} added, ${relationships.removed.length} removed.`,
      ...links.added.map(({ from, to }) => `New link between components: ${from} → ${to}`),
      `Highest complexity in the changed files: ${before.value} before, ${after.value} after${after.symbol ? ` (${after.symbol})` : ""}.`,
      `Tests: ${testRun.status}.`,
      ...testRun.results
        .filter(({ status }) => status !== "pass" && status !== "skipped")
        .map(({ testId, status }) => `${status}: ${testId}`),
    ];
    // The gate's own digest approves findings, and would be mistaken for the patch's.
    const ofGate = gate.blocks.filter((block) => block.is !== "text");
    return [facts, [...describeTests(selection.tests), { is: "list", items: lines }, ...ofGate]];
  });
}

function statusOf(results: readonly TestResult[] | undefined): Facts["testRun"]["status"] {
  if (!results) return "not run";
  if (results.some((result) => isFailure(result) || result.status === "unavailable")) return "failed";
  return results.some(({ status }) => status !== "skipped") ? "passed" : "none ran";
}

/** Touches neither the index nor the working tree. The empty old value makes git refuse a branch that exists. */
async function commit(
  copy: Throwaway,
  base: string,
  tree: string,
  branch: string,
  message: string,
): Promise<PatchReport["committed"]> {
  const { root } = copy.original;
  const ref = `refs/heads/${branch}`;
  if (branch.startsWith("-") || branch === "HEAD" || !(await tryGit(root, ["check-ref-format", ref])).ok)
    throw new HoldfastError(`"${branch}" is not a valid branch name.`);
  if ((await tryGit(root, ["show-ref", "--verify", "--quiet", ref])).ok)
    throw new HoldfastError(`The branch ${branch} exists already. Give --branch a new name.`);
  const pack = gitSync(copy.root, ["pack-objects", "--quiet", "--revs", "--stdout"], `${tree}\n^${base}^{tree}\n`);
  gitSync(root, ["unpack-objects", "-q"], pack);
  const id = (await git(root, ["commit-tree", tree, "-p", base], `${message}\n`)).trim();
  await git(root, [...NO_HOOKS, "update-ref", ref, id, ""]);
  return { branch, commit: id };
}
