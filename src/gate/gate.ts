/** Runs checks on a change, applies the policy, and gives one verdict. */
import type { Change } from "../change/change.ts";
import { type ChangeOptions, loadChange } from "../change/load.ts";
import type { Workspace } from "../graph/workspace.ts";
import { testFilesNear } from "../impact/nearby.ts";
import type { View } from "../report/blocks.ts";
import type { CheckResult } from "../report/check.ts";
import { type Draft, type Finding, identify, type Verdict } from "../report/finding.ts";
import { type Report, seal } from "../report/report.ts";
import { type Check, CHECKS } from "./checks.ts";
import { describeGate } from "./describe.ts";
import { approvalOf, stops, verdictOf } from "./verdict.ts";

export interface GateOptions extends ChangeOptions {
  /** The `approval` digest of an earlier report, whose findings a person accepts. */
  approve?: string;
  /** Warnings and `undecided` fail too. */
  strict?: boolean;
}

export interface Suppressed extends Finding {
  reason: string;
}

export interface GateReport extends Report {
  verdict: Verdict;
  /** The commit compared against, and the name that led to it. */
  base: string;
  baseName: string;
  /** A commit, `worktree` or `staged`. */
  head: string;
  changedFiles: number;
  /** Accepts the error and review findings; `null` when there are none. */
  approval: string | null;
  findings: Finding[];
  approved: Finding[];
  suppressed: Suppressed[];
  /** The test files that import a changed source file, at any distance. `test select` is finer, and traces more. */
  tests: { file: string }[];
}

export async function runGate(
  workspace: Workspace,
  options: GateOptions,
  checks: readonly Check[] = Object.values(CHECKS),
): Promise<View<GateReport>> {
  return judge(await loadChange(workspace, options), options, checks);
}

export async function judge(
  change: Change,
  options: GateOptions,
  checks: readonly Check[] = Object.values(CHECKS),
): Promise<View<GateReport>> {
  const results: CheckResult[] = [];
  for (const check of checks) results.push(await check(change));
  const drafts = results.flatMap((result) => result.drafts).filter(({ file }) => isJudged(change, file));
  const { findings, suppressed } = await underPolicy(change, identify(drafts.map((draft) => inProject(change, draft))));
  const stopping = findings.filter((finding) => stops(finding));
  const approval = approvalOf(stopping);
  const approved = options.approve?.trim() === approval ? stopping : [];
  const open = findings.filter((finding) => !approved.includes(finding));
  const unchecked = [...change.unchecked(), ...results.flatMap((result) => result.unchecked ?? [])];
  const report: GateReport = seal({
    schema: "holdfast/gate@1",
    verdict: verdictOf(open, unchecked),
    base: change.base.snapshot.label,
    baseName: change.baseName,
    head: change.head.snapshot.label,
    changedFiles: change.paths.filter((path) => change.project.contains(path)).length,
    approval,
    findings: open,
    approved,
    suppressed,
    tests: testFilesNear(change).map((path) => ({ file: change.project.relative(path) })),
    unchecked,
    ...Object.assign({}, ...results.map((result) => result.fields)),
  });
  return {
    report,
    blocks: describeGate(
      report,
      options,
      results.flatMap((result) => result.blocks ?? []),
    ),
  };
}

/** No check can raise a finding in a sibling project, or in source that is not linked across files. */
function isJudged({ project, head, base }: Change, file: string): boolean {
  return project.contains(file) && (head.languageOf(file) ?? base.languageOf(file))?.tier !== 2;
}

function inProject({ project }: Change, draft: Draft): Draft {
  const evidence = draft.evidence.map((item) => ({ ...item, file: project.relative(item.file) }));
  return { ...draft, file: project.relative(draft.file), evidence };
}

async function underPolicy(change: Change, findings: Finding[]): Promise<Pick<GateReport, "findings" | "suppressed">> {
  if (!change.after.config.document && !change.before.config.document) return { findings, suppressed: [] };
  return (await import("./policy/apply.ts")).applyPolicy(change, findings);
}
