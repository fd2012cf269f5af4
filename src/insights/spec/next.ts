/** What kind of change this is, and what the specs need. It reads the check's own findings, so the two agree. */
import { judgeSpecs, type SpecOptions, type SpecView } from "../../gate/spec-check.ts";
import { loadSpecChange } from "../../gate/spec-load.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { type Report, seal } from "../../report/report.ts";
import { policyFiles } from "../../spec/checks/governance.ts";
import { statusOf } from "./status.ts";
import { LOOP } from "./templates.ts";
import { lined, type LinedView } from "./view.ts";

export interface NextReport extends Report {
  base: string;
  changedFiles: string[];
  policyFiles: string[];
  classification: string;
  reconciliation: string;
  impacted: { subject: string; footprint: string[] }[];
  uncovered: string[];
  commands: string[];
}

const CLASSES = ["likely non-contract change", "covered local change", "covered cross-cutting change"];
const NEEDS_DECISION = /^(change\/missing_decision|append\/(requirement_deleted|must_downgraded)|adr\/)/;

async function checked(workspace: Workspace, options: SpecOptions): Promise<SpecView> {
  return judgeSpecs(await loadSpecChange(workspace, options), "check", { specDir: options.specDir });
}

export async function specNext(workspace: Workspace, options: SpecOptions): Promise<LinedView<NextReport>> {
  return nextOf(await checked(workspace, options), options);
}

/** All that an agent needs at the start of its work. */
export async function specPrime(workspace: Workspace, options: SpecOptions): Promise<LinedView> {
  const view = await checked(workspace, options);
  const [status, next] = [statusOf(view.assessment.comparison.head), nextOf(view, options)];
  const parts = { status: status.report, next: next.report, reminders: LOOP };
  const unchecked = [...status.report.unchecked, ...next.report.unchecked];
  const lines = [
    "Spec Led Prime",
    "",
    ...status.lines,
    "",
    ...next.lines,
    "",
    "Loop",
    ...LOOP.map((step) => `  - ${step}`),
  ];
  const report = seal({ schema: "holdfast/spec-prime@1", ...parts, unchecked });
  return { ...lined({ ...report, unchecked: [] }, lines), report };
}

function nextOf({ report: check, assessment }: SpecView, options: SpecOptions): LinedView<NextReport> {
  const { comparison, impacted } = assessment;
  const { project, paths } = comparison.change;
  const names = (files: Iterable<string>): string[] => [...files].map((path) => project.relative(path)).sort();
  const codes = check.findings.map(({ code }) => code);
  const uncovered = check.findings.flatMap(({ code, file }) => (code === "change/uncovered_file" ? file : []));
  const flags = Object.entries({ "--base": options.base, "--spec-dir": options.specDir });
  const given = flags.flatMap(([flag, value]) => (value === undefined ? [] : [flag, quoted(value)]));
  const report = seal({
    schema: "holdfast/spec-next@1",
    base: check.baseName,
    changedFiles: names(paths.filter((path) => project.contains(path))),
    policyFiles: names(policyFiles(comparison)),
    classification: uncovered.length > 0 ? "uncovered frontier change" : CLASSES[Math.min(impacted.length, 2)]!,
    reconciliation: reconciliationOf(codes, impacted.length),
    impacted: impacted.map((subject) => ({ subject, footprint: names(comparison.head.footprintOf(subject)) })),
    uncovered,
    commands: [["holdfast spec check", ...given].join(" ")],
    unchecked: check.unchecked,
  });
  return lined(report, linesOf(report, options.verbose));
}

function reconciliationOf(codes: readonly string[], impacted: number): string {
  if (codes.includes("change/uncovered_file")) return "needs new subject";
  if (codes.some((code) => NEEDS_DECISION.test(code))) return "needs decision update";
  if (codes.length > 0) return "needs subject updates";
  return impacted === 0 ? "no contract update needed" : "ready for check";
}

/** As one word of a shell command. */
function quoted(text: string): string {
  return /^[\w@%+=:,./^~-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function linesOf(report: NextReport, verbose: boolean = false): string[] {
  const section = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`${title}:`, ...items.map((item) => `  - ${item}`)] : [];
  return [
    "Spec Led Next",
    `base=${report.base} changed_files=${report.changedFiles.length} policy_files=${report.policyFiles.length}`,
    `classification=${report.classification}`,
    `reconciliation=${report.reconciliation}`,
    ...section(
      "impacted_subjects",
      report.impacted.map(({ subject, footprint }) => `${subject} files=${footprint.join(",")}`),
    ),
    ...section("uncovered_files", report.uncovered),
    ...(verbose
      ? [...section("changed_files", report.changedFiles), ...section("policy_files", report.policyFiles)]
      : []),
    ...section("commands", report.commands),
  ];
}
