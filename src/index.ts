/** Holdfast as a library. Each function returns the report that its command prints with `--json`. */
import { CHECKS } from "./gate/checks.ts";
import { type GateOptions, type GateReport, runGate } from "./gate/gate.ts";
import { type CheckOptions, type CheckReport, runCheck } from "./gate/rule-check.ts";
import { type ProjectOptions, withWorkspace } from "./graph/workspace.ts";
import * as diff from "./insights/diff/diff.ts";
import * as graphExport from "./insights/export/export.ts";
import * as graphQuery from "./insights/query/query.ts";
import * as graphStatus from "./insights/status/status.ts";

export type { GateOptions, GateReport, Suppressed } from "./gate/gate.ts";
export type { CheckOptions, CheckReport } from "./gate/rule-check.ts";
export { fails } from "./gate/verdict.ts";
export type { SymbolRef } from "./graph/lookup.ts";
export type { ProjectOptions } from "./graph/workspace.ts";
export type { DiffOptions, DiffReport } from "./insights/diff/diff.ts";
export type { ExportedEdge, GraphReport } from "./insights/export/export.ts";
export type { QueryOptions, QueryReport, QueryResult, Question } from "./insights/query/query.ts";
export type { LanguageStatus, StatusReport } from "./insights/status/status.ts";
export { HoldfastError } from "./report/error.ts";
export type { Evidence, Finding, Severity, Verdict } from "./report/finding.ts";
export type { Basis, Report, Unchecked } from "./report/report.ts";
export type { RuleStatus } from "./rules/summary.ts";

/** Judges a change by every check. */
export async function gate(options: GateOptions = {}): Promise<GateReport> {
  return (await withWorkspace(options, (workspace) => runGate(workspace, options))).report;
}

/** Finds edits made to pass a check rather than to work. */
export async function audit(options: GateOptions = {}): Promise<GateReport> {
  return (await withWorkspace(options, (workspace) => runGate(workspace, options, [CHECKS.audit]))).report;
}

/** Checks the architecture rules: on the whole head or, with `base` or `diffOnly`, on what the change introduced. */
export async function check(options: CheckOptions = {}): Promise<CheckReport> {
  return (await withWorkspace(options, (workspace) => runCheck(workspace, options))).report;
}

export async function status(options: ProjectOptions = {}): Promise<graphStatus.StatusReport> {
  return (await withWorkspace(options, (workspace) => graphStatus.status(workspace, options))).report;
}

export async function query(
  question: graphQuery.Question,
  symbol: string,
  options: graphQuery.QueryOptions = {},
): Promise<graphQuery.QueryReport> {
  return (await withWorkspace(options, (workspace) => graphQuery.query(workspace, question, symbol, options))).report;
}

export function exportGraph(options: ProjectOptions = {}): Promise<graphExport.GraphReport> {
  return withWorkspace(options, (workspace) => graphExport.exportGraph(workspace, options));
}

/** How the architecture differs between two revisions. */
export async function graphDiff(options: diff.DiffOptions = {}): Promise<diff.DiffReport> {
  return (await withWorkspace(options, (workspace) => diff.graphDiff(workspace, options))).report;
}
