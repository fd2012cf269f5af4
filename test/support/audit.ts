import { expect } from "vitest";
import { audit } from "../../src/index.ts";
import { type Files, repository } from "./repository.ts";

/** Audits `head` laid over `base`. The outcome is the verdict and then the codes, as in `block assertion-removal`. */
export async function expectOutcome(base: Files, head: Files, outcome: string) {
  const report = await audit({ project: repository(base).write(head).root, base: "HEAD", cache: false });
  const codes = [...new Set(report.findings.map(({ code }) => code.replace("audit/", "")))];
  const shown = report.findings.map(({ message }) => message).concat(report.unchecked.map(({ why }) => why));
  expect([report.verdict, ...codes].join(" "), shown.join(" | ")).toBe(outcome);
  return report;
}
