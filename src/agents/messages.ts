/** What agents and their users are told. Nothing meant for an agent offers a way around a finding. */
import type { Block } from "../report/blocks.ts";
import type { Finding } from "../report/finding.ts";
import { printable } from "../report/render/text.ts";
import type { Unchecked } from "../report/report.ts";
import { clip, count } from "../report/words.ts";

const WAY_AROUND = /approv|\bsuppress\b/i;
const MAX_AFTER_EDIT = 3;
const MAX_AT_FINISH = 8;
const MAX_SENTENCE = 300;

export const REPAIR = "Repair the code. If the loss is intended, leave it and tell the user why.";

export function nothingChecked(cause: string): string {
  return `Holdfast could not run, so nothing was checked: ${printable(clip(cause, 600))}`;
}

export function afterEdit(findings: readonly Finding[]): string {
  return [
    `Holdfast: ${count(findings.length, "new finding")} in your change.`,
    ...listed(findings, MAX_AFTER_EDIT, withFix),
  ].join("\n");
}

export function beforeFinish(errors: readonly Finding[]): string {
  const opening = `Holdfast: your change has ${count(errors.length, "new error")}.`;
  return [opening, ...listed(errors, MAX_AT_FINISH, withEvidence), REPAIR].join("\n");
}

export function stillOpen(findings: readonly Finding[], approval: string, base: string | undefined): string {
  const gate = base ? `holdfast gate --base ${base.slice(0, 12)}` : "holdfast gate";
  return [
    `Holdfast: the agent's change leaves ${count(findings.length, "finding")} for you to judge.`,
    ...listed(findings, MAX_AT_FINISH, (finding) => [headline(finding)]),
    `To accept: \`${gate} --approve ${approval}\`, or \`HOLDFAST_APPROVE=${approval} git commit\`.`,
  ].join("\n");
}

export function notChecked(gaps: readonly Unchecked[]): string {
  const lines = listed(gaps, MAX_AFTER_EDIT, ({ what, why }) => [`- ${clip(`${what}: ${why}`, MAX_SENTENCE)}`]);
  return ["Holdfast could not check all of the agent's change.", ...lines].join("\n");
}

/** A gate's blocks, without the advice that is meant for a person. */
export function forAgent(blocks: readonly Block[]): Block[] {
  return blocks.flatMap((block): Block[] => {
    if (block.is === "finding") return [{ ...block, finding: { ...block.finding, fix: fixOf(block.finding) } }];
    return block.is === "text" && block.text.includes("--approve") ? [{ is: "text", text: REPAIR }] : [block];
  });
}

function listed<T>(items: readonly T[], most: number, linesOf: (item: T) => string[]): string[] {
  const rest = items.length > most ? [`…and ${items.length - most} more.`] : [];
  return [...items.slice(0, most).flatMap(linesOf).map(printable), ...rest];
}

function headline({ severity, code, file, line, message }: Finding): string {
  return `- ${severity} ${code} ${clip(file)}:${line}: ${clip(message, MAX_SENTENCE)}`;
}

function fixOf({ fix }: Finding): string {
  if (!WAY_AROUND.test(fix)) return fix;
  const first = fix.split(/\. |,? or /)[0]!;
  return WAY_AROUND.test(first) ? REPAIR : `${first}.`;
}

function withFix(finding: Finding): string[] {
  return [`${headline(finding)} Fix: ${clip(fixOf(finding), MAX_SENTENCE)}`];
}

function withEvidence(finding: Finding): string[] {
  const quotes = finding.evidence
    .slice(0, 2)
    .map(({ role, file, line, text }) => `    ${role} ${clip(`${file}:${line}: ${text}`)}`);
  return [...withFix(finding), ...quotes];
}
