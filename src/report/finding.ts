import { compareText } from "./collections.ts";
import { type Basis, digestOf } from "./report.ts";

export const SEVERITIES = ["error", "review", "warning", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];
export type Verdict = "block" | "review" | "undecided" | "pass";

/** A line of source that supports a finding. `before` is read from the base, the others from the head. */
export interface Evidence {
  role: "before" | "after" | "related";
  file: string;
  line: number;
  text: string;
  note?: string;
}

export interface Finding {
  id: string;
  code: string;
  severity: Severity;
  basis: Basis;
  file: string;
  line: number;
  /** The production symbol concerned. */
  symbol?: string;
  message: string;
  evidence: Evidence[];
  fix: string;
}

/** A finding as a check raises it. `identity` holds what it is about and its content, and no position. */
export interface Draft extends Omit<Finding, "id" | "basis"> {
  identity: string[];
  basis?: Basis;
}

/** Orders drafts, strongest first, and gives each an id that survives line shifts. */
export function identify(drafts: readonly Draft[]): Finding[] {
  const occurrences = new Map<string, number>();
  const byPlace = drafts.toSorted(
    (a, b) => compareText(a.file, b.file) || a.line - b.line || compareText(a.code, b.code),
  );
  const findings = byPlace.map(({ identity, code, severity, basis = "observed", ...rest }): Finding => {
    const content = digestOf([code, identity]);
    const occurrence = occurrences.get(content) ?? 0;
    occurrences.set(content, occurrence + 1);
    return { id: digestOf([content, occurrence]).slice(0, 12), code, severity, basis, ...rest };
  });
  return findings.sort(bySeverity);
}

export function bySeverity(a: Finding, b: Finding): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}
