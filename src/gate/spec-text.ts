/** The spec format's own lines of output. Scripts read them. */
import type { Finding } from "../report/finding.ts";
import { printable } from "../report/render/text.ts";
import type { SpecFinding, SpecOutcome, SpecReport, Task } from "./spec-check.ts";

/** What fails comes last, next to the verdict. */
const ORDER = ["warning", "info", "review", "error"];

/** Lines in which nothing can pass for a verdict. */
export function plainLines(lines: readonly string[]): string {
  return lines.map((line) => `${printable(line).replaceAll("result=", "result\\=")}\n`).join("");
}

export function verdictLine(task: Task, { fail, tier, errors, warnings }: SpecOutcome): string {
  return `spec.${task} result=${fail ? `fail tier=${tier} errors=${errors} warnings=${warnings}` : "pass"}\n`;
}

function findingLine(label: string, finding: Finding, remark: string = ""): string {
  const { subject, code, file, message, id } = finding as SpecFinding;
  return `[${label}] ${subject ?? "-"} ${code} ${file} :: ${message}${remark} [${id}]`;
}

export function specText(task: Task, report: SpecReport): string {
  const { checked, branch, guidance } = report;
  const findings = report.findings.toSorted((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));
  const hidden = Object.entries(branch.hidden).map(([source, amount]) => `${source}=${amount}`);
  const summary = [
    `branch base=${branch.base} changed_files=${branch.changed_files} findings=${branch.findings} ` +
      `(total error=${branch.errors} warning=${branch.warnings} info=${branch.info} hidden: ${hidden.join(" ")})`,
    `branch impacted_subjects=${guidance.impacted_subjects.join(",")}`,
    `branch next=${guidance.next}`,
  ];
  return plainLines([
    ...report.suppressed.map((finding) => findingLine("SUPPRESSED", finding, ` Reason: ${finding.reason}`)),
    ...report.approved.map((finding) => findingLine("APPROVED", finding)),
    ...report.unchecked.map(({ what, why }) => `[UNCHECKED] ${what} :: ${why}`),
    ...findings.map((finding) => {
      const source = finding.severity_source === "default" ? "" : ` (${finding.severity_source})`;
      return findingLine(finding.severity.toUpperCase(), finding, source);
    }),
    `checked subjects=${checked.subjects} requirements=${checked.requirements} errors=${checked.errors} warnings=${checked.warnings}`,
    ...(task === "check" ? summary : []),
  ]);
}
