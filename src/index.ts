/** Holdfast as a library. Each function returns the report that its command prints with `--json`. */
import { readFile } from "node:fs/promises";
import { CHECKS } from "./gate/checks.ts";
import { type GateOptions, type GateReport, runGate } from "./gate/gate.ts";
import { type CheckOptions, type CheckReport, runCheck } from "./gate/rule-check.ts";
import type { SpecOptions, SpecReport } from "./gate/spec-check.ts";
import { type ProjectOptions, withWorkspace } from "./graph/workspace.ts";
import * as diff from "./insights/diff/diff.ts";
import * as graphExport from "./insights/export/export.ts";
import * as graphQuery from "./insights/query/query.ts";
import * as graphStatus from "./insights/status/status.ts";
import { decode } from "./repo/snapshot.ts";
import { HoldfastError } from "./report/error.ts";
import type { DecisionFile, SpecFile } from "./spec/model.ts";

export type { GateOptions, GateReport, Suppressed } from "./gate/gate.ts";
export type { CheckOptions, CheckReport } from "./gate/rule-check.ts";
export type { SpecFinding, SpecOptions, SpecReport } from "./gate/spec-check.ts";
export { fails } from "./gate/verdict.ts";
export type { SymbolRef } from "./graph/lookup.ts";
export type { ProjectOptions } from "./graph/workspace.ts";
export type { DiffOptions, DiffReport } from "./insights/diff/diff.ts";
export type { ExportedEdge, GraphReport } from "./insights/export/export.ts";
export type { QueryOptions, QueryReport, QueryResult, Question } from "./insights/query/query.ts";
export type { LanguageStatus, StatusReport } from "./insights/status/status.ts";
export * from "./library/harness.ts";
export * from "./library/impact.ts";
export { HoldfastError } from "./report/error.ts";
export type { Evidence, Finding, Severity, Verdict } from "./report/finding.ts";
export type { Basis, Report, Unchecked } from "./report/report.ts";
export type { RuleStatus } from "./rules/summary.ts";
export type { DecisionFile, SpecFile } from "./spec/model.ts";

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

/** Checks a change against the specs. `fail` says whether the command would exit 1. */
export async function checkSpecs(options: SpecOptions = {}): Promise<SpecReport> {
  const { runSpecCheck } = await import("./gate/spec-check.ts");
  return (await withWorkspace(options, (workspace) => runSpecCheck(workspace, options))).report;
}

/** Checks the spec workspace and the tags of one revision. */
export async function validateSpecs(options: SpecOptions = {}): Promise<SpecReport> {
  const { runSpecValidate } = await import("./gate/spec-check.ts");
  return (await withWorkspace(options, (workspace) => runSpecValidate(workspace, options))).report;
}

/** Reads a `*.spec.md`. What is wrong within the file is in its `problems`. */
export async function parseSpecFile(path: string): Promise<SpecFile> {
  return (await import("./spec/format/spec-file.ts")).parseSpec(await readText(path));
}

export async function parseDecisionFile(path: string): Promise<DecisionFile> {
  return (await import("./spec/format/decision-file.ts")).parseDecision(await readText(path));
}

function readText(path: string): Promise<string> {
  return readFile(path).then(decode, ({ code }: NodeJS.ErrnoException) => {
    throw new HoldfastError(`${path} could not be read (${code}).`);
  });
}
