import { type Block, uncheckedBlocks } from "../report/blocks.ts";
import { SEVERITIES } from "../report/finding.ts";
import { count } from "../report/words.ts";
import type { GateOptions, GateReport } from "./gate.ts";
import { fails } from "./verdict.ts";

const MAX_TESTS_NAMED = 3;
const NOUNS = { error: "error", review: "finding to review", warning: "warning", info: "note" };

/** The findings, then what the checks add, then the verdict. */
export function describeGate(report: GateReport, options: GateOptions, extra: readonly Block[]): Block[] {
  const { findings, approved, suppressed, approval, verdict } = report;
  const blocks: Block[] = [
    ...findings.map((finding): Block => ({ is: "finding", finding })),
    ...approved.map((finding): Block => ({ is: "finding", finding, note: "Approved." })),
    ...suppressed.map((finding): Block => ({ is: "finding", finding, note: `Suppressed: ${finding.reason}` })),
    ...extra,
    ...testBlocks(report),
    ...uncheckedBlocks(report),
  ];
  if (approval && approved.length === 0) {
    const stale = options.approve ? "The digest given does not cover these findings. " : "";
    blocks.push({ is: "text", text: `${stale}If this is intended, a person can accept it with --approve ${approval}` });
  }
  return [...blocks, { is: "verdict", verdict, text: summaryOf(report, options) }];
}

function testBlocks({ tests }: GateReport): Block[] {
  if (tests.length === 0) return [];
  const named = tests.slice(0, MAX_TESTS_NAMED).map(({ file }) => file);
  const rest = tests.length > named.length ? ` and ${tests.length - named.length} more` : "";
  return [
    {
      is: "text",
      text: `Tests that import this change: ${named.join(", ")}${rest}. \`holdfast test select\` says which to run.`,
    },
  ];
}

function summaryOf(report: GateReport, { strict }: GateOptions): string {
  const { findings, approved, suppressed, unchecked, changedFiles } = report;
  const against = report.base.startsWith(report.baseName)
    ? report.base.slice(0, 8)
    : `${report.baseName} (${report.base.slice(0, 8)})`;
  const tally = SEVERITIES.flatMap((severity) => {
    const amount = findings.filter((finding) => finding.severity === severity).length;
    return amount > 0 ? count(amount, NOUNS[severity], NOUNS[severity].replace(/\w+/, "$&s")) : [];
  });
  if (approved.length > 0) tally.push(`${approved.length} approved`);
  if (suppressed.length > 0) tally.push(`${suppressed.length} suppressed`);
  if (unchecked.length > 0) tally.push(`${unchecked.length} not checked`);
  if (changedFiles === 0 && tally.length === 0) return `There is no difference from ${against} to judge.`;
  const strictness = fails(report, strict) && !fails(report) ? " This fails under --strict." : "";
  return `${tally.join(", ") || "No findings"} in ${count(changedFiles, "changed file")} against ${against}.${strictness}`;
}
