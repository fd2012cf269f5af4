/** A run for people, for JUnit readers and for code hosts. */
import { type Block, uncheckedBlocks } from "../report/blocks.ts";
import { groupBy } from "../report/collections.ts";
import { type Finding, identify } from "../report/finding.ts";
import { clip } from "../report/words.ts";
import { isFailure, STATUSES, type TestResult, type TestRun } from "./model.ts";
import { MEASURED } from "./quality.ts";

const MAX_SHOWN = 30;

const needsAttention = ({ status }: TestResult): boolean => status !== "pass" && status !== "skipped";

export function describeRun(run: TestRun): Block[] {
  const tests = run.results.filter(({ engine }) => engine !== MEASURED);
  const notable = tests.filter(needsAttention);
  const shown = STATUSES.filter((status) => run.counts[status] > 0);
  const rows = [...groupBy(tests, ({ engine, kind }) => `${engine} ${kind}`).values()].map((own) => [
    own[0]!.engine,
    own[0]!.kind,
    ...shown.map((status) => own.filter((result) => result.status === status).length),
  ]);
  const measures = run.results.filter(({ metrics }) => "coverage_percent" in metrics || "mutation_score" in metrics);
  const notes = [
    ...measures.map(({ testId, message }) => `${testId}: ${clip(message, 600)}`),
    notable.length > MAX_SHOWN && `${notable.length - MAX_SHOWN} more are in the JSON and JUnit reports.`,
    run.absent.length > 0 && `Absent: ${run.absent.join(", ")}.`,
    run.selection.empty && "No test is selected.",
    `Run ${run.runId}, profile ${run.profile}${run.shard ? `, shard ${run.shard.index}/${run.shard.total}` : ""}, ${run.duration.toFixed(1)} s.`,
  ];
  const summary = `${run.reasons.join("; ") || `${run.counts.pass} passed`}.`;
  return [
    ...notable.slice(0, MAX_SHOWN).flatMap(({ status, testId, message }): Block[] => [
      { is: "heading", minor: true, text: `${status}: ${testId}` },
      {
        is: "list",
        items: message
          .split("\n")
          .filter((line) => line.trim())
          .slice(0, 12)
          .map((line) => clip(line, 240)),
      },
    ]),
    ...(rows.length > 0 ? [{ is: "table", columns: ["engine", "kind", ...shown], rows } satisfies Block] : []),
    ...uncheckedBlocks(run),
    ...notes.flatMap((text): Block[] => (text ? [{ is: "text", text }] : [])),
    run.verdict === "warn"
      ? { is: "text", text: `WARN ${summary}` }
      : { is: "verdict", verdict: run.verdict, text: summary },
  ];
}

/** A missing engine is an error here, since JUnit's readers take anything else for a pass. */
const TAGS: Partial<Record<TestResult["status"], string>> = {
  fail: "failure",
  error: "error",
  unavailable: "error",
  skipped: "skipped",
};

export async function junitOf({ results, runId }: TestRun): Promise<string> {
  const { escapeXml } = await import("../formats/xml.ts");
  const attributes = (values: Record<string, unknown>): string =>
    Object.entries(values)
      .flatMap(([name, value]) => (value === undefined ? [] : ` ${name}="${escapeXml(`${value}`)}"`))
      .join("");
  const totals = (name: string, own: readonly TestResult[]): string => {
    const tagged = (tag: string): number => own.filter(({ status }) => TAGS[status] === tag).length;
    return attributes({
      name,
      tests: own.length,
      failures: tagged("failure"),
      errors: tagged("error"),
      skipped: tagged("skipped"),
    });
  };
  const caseOf = ({ testId, engine, file, line, duration, status, message }: TestResult): string => {
    const tag = TAGS[status];
    const detail = tag ? `<${tag}${attributes({ message: clip(message) })}>${escapeXml(message)}</${tag}>` : "";
    return `    <testcase${attributes({ name: testId, classname: file ?? engine, file, line, time: duration })}>${detail}</testcase>\n`;
  };
  const tests = results.filter(({ engine }) => engine !== MEASURED);
  const suites = [...groupBy(tests, ({ engine }) => engine)].map(
    ([engine, own]) => `  <testsuite${totals(engine, own)}>\n${own.map(caseOf).join("")}  </testsuite>\n`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites${totals(runId, tests)}>\n${suites.join("")}</testsuites>\n`;
}

export function findingsOfRun({ results }: TestRun): Finding[] {
  return identify(
    results.filter(needsAttention).map((result) => ({
      code: `test/${result.status}`,
      severity: isFailure(result) ? "error" : "warning",
      file: result.file ?? "holdfast.toml",
      line: result.line ?? 1,
      message: `${result.testId}: ${clip(result.message, 1000)}`,
      evidence: [],
      fix: result.status === "unavailable" ? "Install the engine." : "Repair the code or the test.",
      identity: [result.engine, result.testId],
    })),
  );
}
