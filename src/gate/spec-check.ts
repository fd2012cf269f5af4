/** `spec check` and `spec validate`: the gate's ids, suppressions and approval, under the spec format's rules. */
import type { Change } from "../change/change.ts";
import type { Workspace } from "../graph/workspace.ts";
import type { View } from "../report/blocks.ts";
import type { Finding } from "../report/finding.ts";
import { seal } from "../report/report.ts";
import { assess, type Assessment, type SpecFields } from "../spec/assess.ts";
import type { SpecSeverity } from "../spec/codes.ts";
import type { Source } from "../spec/levels.ts";
import { describeGate } from "./describe.ts";
import { type GateOptions, type GateReport, judge } from "./gate.ts";
import { loadSpecChange, loadSpecRevision } from "./spec-load.ts";
import { approvalOf, stops, verdictOf } from "./verdict.ts";

export interface SpecOptions extends GateOptions {
  /** List the notes too. */
  verbose?: boolean;
  /** List only the findings whose level was set by the config, a trailer or an edit to the spec. */
  explainAcks?: boolean;
}

export interface SpecFinding extends Finding, SpecFields {}

export type Task = "check" | "validate";
export type Tier = "usage" | "env" | "validate" | "branch";

/** The spec format's own fields. */
export interface SpecOutcome {
  version: 1;
  fail: boolean;
  tier: Tier | null;
  message: string | null;
  errors: number;
  warnings: number;
  /** Those to show. */
  findings: SpecFinding[];
  all_findings: SpecFinding[];
  checked: { subjects: number; requirements: number; errors: number; warnings: number };
  branch: {
    base: string | null;
    changed_files: number;
    findings: number;
    errors: number;
    warnings: number;
    info: number;
    hidden: Record<Source, number>;
  };
  guidance: { impacted_subjects: string[]; next: string | null };
}

export interface SpecReport extends Omit<GateReport, "findings">, SpecOutcome {}

export interface SpecView extends View<SpecReport> {
  assessment: Assessment;
}

export async function runSpecCheck(workspace: Workspace, options: SpecOptions): Promise<SpecView> {
  return judgeSpecs(await loadSpecChange(workspace, options), "check", options);
}

export async function runSpecValidate(workspace: Workspace, options: SpecOptions): Promise<SpecView> {
  return judgeSpecs(await loadSpecRevision(workspace, options), "validate", options);
}

export async function judgeSpecs(change: Change, task: Task, options: SpecOptions): Promise<SpecView> {
  const assessment = await assess(change, options.specDir, task === "validate");
  const gated = await underPolicy(change, assessment);
  const stopping = gated.findings.filter((finding) => stops(finding, task === "check" || options.strict));
  const approval = approvalOf(stopping);
  const isApproved = options.approve?.trim() === approval;
  const approved = new Set(isApproved ? stopping : []);
  const open = gated.findings.filter((finding) => !approved.has(finding));
  const verdict = stopping.length > approved.size ? "block" : verdictOf([], gated.unchecked);
  const fail = verdict === "block" || (options.strict === true && verdict === "undecided");
  const { subjects, requirements } = assessment.comparison.head.corpus;
  const report: SpecReport = seal({
    ...gated,
    schema: `holdfast/spec-${task}@1`,
    verdict,
    approval,
    approved: [...approved],
    ...outcomeOf(open, options, {
      tier: fail ? (task === "check" ? "branch" : "validate") : null,
      sizes: { subjects: subjects.size, requirements: requirements.size },
      range: { base: task === "check" ? gated.baseName : null, changed_files: gated.changedFiles },
      guidance: { impacted_subjects: assessment.impacted, next: adviceFor(isApproved ? [] : stopping, approval, fail) },
    }),
  });
  return { report, blocks: describeGate(report, options, []), assessment };
}

/** Applies `holdfast.toml`. Whether the policy itself was loosened is for `gate` to say. */
async function underPolicy(
  change: Change,
  { drafts, unchecked }: Assessment,
): Promise<Omit<GateReport, "digest" | "findings"> & { findings: SpecFinding[] }> {
  const marked = drafts.map((draft) => ({ ...draft, level: draft.severity }));
  const { digest: _, ...report } = (await judge(change, {}, [async () => ({ drafts: marked, unchecked })])).report;
  const settled = <F extends Finding>(finding: F): F & SpecFields => {
    const { level, ...rest } = finding as F & SpecFields & { level: SpecSeverity };
    const own = rest as unknown as F & SpecFields;
    if (own.severity === level) return own;
    // A level that the workspace set is narrower than one in `[severity]`.
    return own.severity_source === "default" ? { ...own, severity_source: "config" } : { ...own, severity: level };
  };
  const findings = report.findings.filter(({ code }) => !code.startsWith("policy/")).map(settled);
  return { ...report, findings, suppressed: report.suppressed.map(settled) };
}

function adviceFor(stopping: readonly Finding[], approval: string | null, fail: boolean): string {
  if (stopping.length === 0) return fail ? "Mend what could not be checked." : "Nothing to reconcile.";
  return `${stopping[0]!.fix} If this is intended, a person can accept it with --approve ${approval}`;
}

interface Frame {
  tier: Tier | null;
  message?: string;
  sizes: { subjects: number; requirements: number };
  range: { base: string | null; changed_files: number };
  guidance: SpecOutcome["guidance"];
}

function outcomeOf(all: SpecFinding[], { verbose, explainAcks }: SpecOptions, frame: Frame): SpecOutcome {
  const isShown = ({ severity, severity_source: source }: SpecFinding): boolean =>
    explainAcks ? source !== "default" : verbose === true || severity !== "info";
  const amount = (...levels: string[]): number => all.filter(({ severity }) => levels.includes(severity)).length;
  const totals = { errors: amount("error", "review"), warnings: amount("warning") };
  const hidden = { default: 0, trailer: 0, ack: 0, config: 0 };
  for (const finding of all) if (finding.severity === "info" && !isShown(finding)) hidden[finding.severity_source]++;
  return {
    version: 1,
    fail: frame.tier !== null,
    tier: frame.tier,
    message: frame.message ?? null,
    ...totals,
    findings: all.filter(isShown),
    all_findings: all,
    checked: { ...frame.sizes, ...totals },
    branch: { ...frame.range, findings: all.length, ...totals, info: amount("info"), hidden },
    guidance: frame.guidance,
  };
}

/** The same fields, for a check that could not run. */
export function failureOf(tier: Tier, message: string): SpecOutcome {
  const frame = {
    sizes: { subjects: 0, requirements: 0 },
    range: { base: null, changed_files: 0 },
    guidance: { impacted_subjects: [], next: null },
  };
  return outcomeOf([], {}, { tier, message, ...frame });
}
