/** The quality gate: one verdict on a run. */
import { HoldfastError } from "../report/error.ts";
import { seal } from "../report/report.ts";
import { count } from "../report/words.ts";
import {
  isFailure,
  type QualityConfig,
  type QualityDecision,
  type RunFacts,
  STATUSES,
  type TestResult,
  type TestRun,
} from "./model.ts";

/** `holdfast.toml`, or its `[quality]` or `[test]` table, is not valid. */
export class QualityConfigError extends HoldfastError {
  override name = "QualityConfigError";
}

/** The engine of the result that holds a run's coverage. It is no test. */
export const MEASURED = "holdfast";

export const UNMEASURED = "it changed, and no coverage report has it";

const THRESHOLDS = [
  ["coverage_threshold", "coverage_percent", "coverage"],
  ["changed_coverage_threshold", "changed_coverage_percent", "coverage of changed lines"],
  ["mutation_score_threshold", "mutation_score", "mutation score"],
] as const;

type Reason = [level: "block" | "warn", text: string];

export function applyQualityGate(run: RunFacts, config: Partial<QualityConfig> = {}): QualityDecision {
  const found = [...statusReasons(run, config), ...thresholdReasons(run, config)];
  const limit = config.max_duration_seconds;
  const unseen = run.shard ? 0 : run.unchecked.filter(({ why }) => why === UNMEASURED).length;
  if (unseen > 0) found.push(["warn", `no coverage report has ${count(unseen, "changed file")}`]);
  if (run.stopped) found.unshift(["block", run.stopped]);
  if (limit !== undefined && run.duration > limit)
    found.push(["block", `the run took ${run.duration.toFixed(1)} s, and the limit is ${limit} s`]);
  const blocks = found.some(([level]) => level === "block");
  return {
    verdict: blocks ? "block" : found.length > 0 ? "warn" : "pass",
    reasons: found.map(([, text]) => text),
    blocks,
  };
}

function statusReasons({ results, selection }: RunFacts, config: Partial<QualityConfig>): Reason[] {
  const counts = countsOf(results);
  const level = (blocks: boolean): Reason[0] => (blocks ? "block" : "warn");
  const missing = [...new Set(results.flatMap(({ status, engine }) => (status === "unavailable" ? engine : [])))];
  const ran = counts.pass + counts.fail + counts.error + counts.warn;
  const reasons: [applies: unknown, ...Reason][] = [
    [counts.fail, level(config.block_on_required_failure ?? true), `${count(counts.fail, "test")} failed`],
    [counts.error, level(config.block_on_error ?? true), `${count(counts.error, "test")} ended in an error`],
    [missing.length, level(config.block_on_unavailable ?? false), `${missing.join(", ")} could not be run`],
    [counts.warn, "warn", `${count(counts.warn, "result")} with a warning`],
    [config.warn_on_skipped && counts.skipped, "warn", `${count(counts.skipped, "test")} skipped`],
    [ran === 0 && !selection.empty, "block", "no test ran"],
  ];
  return reasons.flatMap(([applies, ...reason]) => (applies ? [reason] : []));
}

function thresholdReasons({ results, selection, shard }: RunFacts, config: Partial<QualityConfig>): Reason[] {
  return THRESHOLDS.flatMap(([key, metric, words]): Reason[] => {
    const threshold = config[key];
    if (threshold === undefined) return [];
    if (shard) return [["warn", `${words} is judged when the shards are merged`]];
    if (selection.empty && key !== "changed_coverage_threshold") return [];
    if (selection.partial && key === "coverage_threshold")
      return [["warn", `${words} is not judged, because only some tests ran`]];
    const values = results.flatMap(({ metrics }) => metrics[metric] ?? []);
    if (values.length === 0)
      return [["block", `nothing measured the ${words}, which has a threshold of ${threshold}%`]];
    const lowest = values.reduce((a, b) => Math.min(a, b));
    const shown = Math.floor(lowest * 10 + 1e-9) / 10;
    return lowest >= threshold ? [] : [["block", `${words} ${shown}% is below the ${threshold}% threshold`]];
  });
}

function countsOf(results: readonly TestResult[]): TestRun["counts"] {
  const tests = results.filter(({ engine }) => engine !== MEASURED);
  const entries = STATUSES.map((status) => [status, tests.filter((result) => result.status === status).length]);
  return Object.fromEntries(entries);
}

export function judged(facts: RunFacts, quality: QualityConfig): TestRun {
  const { verdict, reasons } = applyQualityGate(facts, quality);
  return seal({ schema: "holdfast/test-run@1", verdict, reasons, counts: countsOf(facts.results), quality, ...facts });
}

/** Whether `test run` exits 1. */
export function runFails({ verdict, results }: TestRun): boolean {
  return verdict === "block" || results.some(isFailure);
}
