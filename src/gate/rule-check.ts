/** `holdfast check`: the architecture rules alone, on a whole revision or on a change. */
import type { Change } from "../change/change.ts";
import { loadChange, loadRevision } from "../change/load.ts";
import { CONFIG_FILE } from "../config/project.ts";
import type { Workspace } from "../graph/workspace.ts";
import type { View } from "../report/blocks.ts";
import { HoldfastError } from "../report/error.ts";
import { count } from "../report/words.ts";
import type { RuleStatus } from "../rules/summary.ts";
import { CHECKS } from "./checks.ts";
import { type GateOptions, type GateReport, judge } from "./gate.ts";
import { fails } from "./verdict.ts";

export interface CheckOptions extends GateOptions {
  /** Judge only what is not committed yet, unless `base` is given. */
  diffOnly?: boolean;
  /** Having no rule is an error. */
  requireRules?: boolean;
}

export interface CheckReport extends GateReport {
  /** Absent when the config has no rules. */
  rules?: RuleStatus[];
}

export async function runCheck(workspace: Workspace, options: CheckOptions): Promise<View<CheckReport>> {
  const base = options.base ?? (options.diffOnly ? uncommittedBase(options.head) : undefined);
  const change = await (base === undefined
    ? loadRevision(workspace, options)
    : loadChange(workspace, { ...options, base }));
  const view: View<CheckReport> = await judge(change, options, [CHECKS.rules]);
  const { report } = view;
  if (!report.rules?.length && options.requireRules) throw new HoldfastError(noRules(change));
  if (base !== undefined && report.rules) return view;
  const text = report.rules?.length ? summaryOf(report, options) : noRules(change);
  return { report, blocks: view.blocks.map((block) => (block.is === "verdict" ? { ...block, text } : block)) };
}

/** With a commit as the head, the change is that commit. */
function uncommittedBase(head: string = "worktree"): string {
  return head === "worktree" || head === "staged" ? "HEAD" : `${head}^`;
}

function noRules({ project, head, after }: Change): string {
  const name = after.config.document?.name ?? CONFIG_FILE;
  const remedy = head.snapshot.files.has(project.inRepository("openinvar.toml"))
    ? `Rename openinvar.toml to ${CONFIG_FILE}, or give it to --config.`
    : `Add a [[rule]] to ${name}.`;
  return `There are no rules to check. ${remedy}`;
}

function summaryOf(report: CheckReport, { strict }: CheckOptions): string {
  const { rules = [], suppressed, approved } = report;
  const tally = (["violated", "undecided", "satisfied"] as const).flatMap((status) => {
    const amount = rules.filter((rule) => rule.status === status).length;
    return amount > 0 ? `${amount} ${status}` : [];
  });
  const excused = [
    suppressed.length > 0 && ` ${count(suppressed.length, "finding")} suppressed.`,
    approved.length > 0 && ` ${count(approved.length, "finding")} approved.`,
  ];
  const strictness = fails(report, strict) && !fails(report) ? " This fails under --strict." : "";
  return `${count(rules.length, "rule")}: ${tally.join(", ")}.${excused.filter(Boolean).join("")}${strictness}`;
}
