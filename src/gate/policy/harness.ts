/** The ways in which `[quality]` and `[test]` can come to ask less of a test run. */
import { isDeepStrictEqual } from "node:util";
import type { Document } from "../../config/document.ts";

type Table = Record<string, unknown>;
export interface Easing {
  path: string[];
  what: string;
}

const THRESHOLDS = ["coverage_threshold", "changed_coverage_threshold", "mutation_score_threshold"];
const SWITCH_DEFAULTS = { block_on_required_failure: true, block_on_error: true, block_on_unavailable: false };

const tableOf = (value: unknown): Table => (typeof value === "object" && value !== null ? (value as Table) : {});

export function harnessEasings(before: Document | undefined, after: Document | undefined): Easing[] {
  const [old, current] = [tableOf(before?.data), tableOf(after?.data)];
  return [
    ...qualityEasings(tableOf(old.quality), tableOf(current.quality)),
    ...testEasings(tableOf(old.test), tableOf(current.test)),
  ];
}

function qualityEasings(old: Table, current: Table): Easing[] {
  const isEased = (key: string): boolean => {
    if (key === "max_duration_seconds") return Number(current[key] ?? Infinity) > Number(old[key] ?? Infinity);
    if (THRESHOLDS.includes(key)) return Number(current[key] ?? 0) < Number(old[key] ?? 0);
    const usual = SWITCH_DEFAULTS[key as keyof typeof SWITCH_DEFAULTS];
    return (old[key] ?? usual) === true && (current[key] ?? usual) === false;
  };
  return [...THRESHOLDS, "max_duration_seconds", ...Object.keys(SWITCH_DEFAULTS)].filter(isEased).map((key) => ({
    path: ["quality", key],
    what: `changes quality.${key} from ${old[key] ?? "the default"} to ${current[key] ?? "the default"}`,
  }));
}

/** Arguments, kinds and profiles can each leave tests out, and only running them would tell. */
function testEasings(old: Table, current: Table): Easing[] {
  const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  const losesAny = (key: string): boolean =>
    listOf(old[key]).some((entry) => !listOf(current[key]).some((other) => isDeepStrictEqual(entry, other)));
  const eased = {
    engines: current.engines !== undefined && (old.engines === undefined || losesAny("engines")),
    command: losesAny("command"),
    ...Object.fromEntries(
      ["args", "kinds", "profile"].map((key) => [
        key,
        !isDeepStrictEqual({ ...tableOf(old[key]) }, { ...tableOf(current[key]) }),
      ]),
    ),
  };
  return Object.entries(eased).flatMap(([key, is]) =>
    is ? { path: ["test", key], what: `changes test.${key}, and so may run fewer tests` } : [],
  );
}
