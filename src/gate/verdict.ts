import type { Finding, Verdict } from "../report/finding.ts";
import { digestOf, type Unchecked } from "../report/report.ts";

/** Whether a finding fails the gate until it is repaired or approved. */
export function stops({ severity }: Finding, strict: boolean = false): boolean {
  return severity === "error" || severity === "review" || (strict && severity === "warning");
}

/** The digest with which a person accepts exactly these findings. */
export function approvalOf(findings: readonly Finding[]): string | null {
  return findings.length === 0 ? null : digestOf(findings.map(({ id }) => id).sort()).slice(0, 16);
}

export function verdictOf(findings: readonly Finding[], unchecked: readonly Unchecked[]): Verdict {
  if (findings.some(({ severity }) => severity === "error")) return "block";
  if (findings.some(({ severity }) => severity === "review")) return "review";
  return unchecked.length > 0 ? "undecided" : "pass";
}

/** Whether the gate exits 1. */
export function fails(
  { verdict, findings }: { verdict: Verdict; findings: readonly Finding[] },
  strict: boolean = false,
): boolean {
  return findings.some((finding) => stops(finding, strict)) || (strict && verdict === "undecided");
}
