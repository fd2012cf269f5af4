/** SARIF 2.1.0, within the limits of GitHub's code scanning. */
import { splitVerdict, type View } from "../blocks.ts";
import type { Finding, Severity } from "../finding.ts";
import { clip, count } from "../words.ts";
import { findingsOf, repositoryPath } from "./located.ts";
import type { RenderOptions } from "./options.ts";
import { printable } from "./text.ts";

/** GitHub keeps this many results of a run, and refuses more than 10 MB after compression. */
const MAX_RESULTS = 5000;
const MAX_BYTES = 9_000_000;
const MAX_RELATED = 20;
const MAX_NOTICES = 200;
const LEVELS: Record<Severity, string> = { error: "error", review: "error", warning: "warning", info: "note" };

export function renderSarif(view: View, options: RenderOptions): string {
  const { findings, approved, suppressed } = findingsOf(view);
  const codes = [...new Set([...findings, ...approved, ...suppressed].map(({ code }) => code))].sort();
  const result = (finding: Finding, justification?: string): object => resultOf(finding, codes, options, justification);
  const all = [
    ...findings.map((finding) => result(finding)),
    ...approved.map((finding) => result(finding, "Approved.")),
    ...suppressed.map((finding) => result(finding, finding.reason)),
  ];
  let bytes = 0;
  const results = all
    .slice(0, MAX_RESULTS)
    .filter((item) => (bytes += Buffer.byteLength(JSON.stringify(item))) < MAX_BYTES);
  const run = {
    tool: {
      driver: { name: "Holdfast", version: HOLDFAST_VERSION, rules: codes.map((code) => ruleOf(code, options)) },
    },
    invocations: [
      { executionSuccessful: true, toolExecutionNotifications: noticesOf(view, all.length - results.length) },
    ],
    results,
    properties: { verdict: splitVerdict(view.blocks)[0]?.verdict, digest: view.report.digest },
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log)}\n`;
}

function noticesOf({ report: { unchecked } }: View, dropped: number): object[] {
  const notices = unchecked.slice(0, MAX_NOTICES).map(({ what, why }) => `Not checked: ${what}: ${why}`);
  if (unchecked.length > MAX_NOTICES) notices.push(`Not checked: ${unchecked.length - MAX_NOTICES} more.`);
  if (dropped > 0) notices.push(`${count(dropped, "more finding")} did not fit. The JSON report has them all.`);
  return notices.map((text) => ({ level: "warning", message: messageOf(text) }));
}

function ruleOf(code: string, { codes }: RenderOptions): object {
  const info = codes?.[code];
  if (!info) return { id: code, shortDescription: { text: code } };
  return {
    id: code,
    shortDescription: { text: clip(info.meaning.split(/(?<=\.) /)[0]!, 200) },
    fullDescription: { text: clip(info.meaning, 1000) },
    help: { text: `${info.meaning}\n\nKnown to miss: ${info.blindSpots}` },
    defaultConfiguration: { level: LEVELS[info.severity] },
  };
}

function resultOf(finding: Finding, codes: readonly string[], options: RenderOptions, justification?: string): object {
  const { id, code, severity, basis, file, line } = finding;
  // A line of the base has no place in the commit that is shown.
  const related = finding.evidence.filter(({ role }) => role !== "before").slice(0, MAX_RELATED);
  return {
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: LEVELS[severity],
    message: messageOf(`${finding.message} Fix: ${finding.fix}`),
    locations: [locationOf(file, line, options)],
    relatedLocations: related.map((item, index) => ({
      id: index + 1,
      ...locationOf(item.file, item.line, options),
      message: messageOf(item.note ?? item.text),
    })),
    partialFingerprints: { primaryLocationLineHash: id },
    suppressions: justification === undefined ? undefined : [{ kind: "external", justification }],
    properties: { severity, basis },
  };
}

function locationOf(file: string, line: number, options: RenderOptions): object {
  const uri = repositoryPath(file, options).split("/").map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine: Math.max(line, 1) } } };
}

/** In a message, `[text](target)` is a link and `{0}` a placeholder. */
function messageOf(text: string): { text: string } {
  const safe = printable(clip(text, 2000)).replace(/\{\d+\}/g, "{$&}");
  return { text: safe.includes("](") ? safe.replace(/[\\[\]]/g, "\\$&") : safe };
}
