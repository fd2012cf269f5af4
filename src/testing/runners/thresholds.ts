/** The minimums that a folder's settings and scripts demand, under names that survive a change of tool. */
import { BUILD_FILE } from "./files.ts";
import { leavesOf } from "./settings.ts";

export interface Threshold {
  name: string;
  value: number;
  file: string;
  /** A word of the line that sets it. */
  word: string;
}

const COVERAGE =
  /(?:^|\.)(?:coverageThreshold|thresholds|coverage|nyc|c8)\.(?:(.+)\.)?(lines|branches|functions|statements)$/;
const OTHERS: [RegExp, string][] = [
  [/(^|\.)fail[_-]under$/, "coverage"],
  [/(^|\.)thresholds\.break$/, "mutation score"],
  [/^coverage\.status\.(project|patch)\..*target$/, "coverage target"],
];
const FLAGS =
  /--(cov-fail-under|fail-under(?:-lines)?|(?:coverage\.thresholds\.)?(?:lines|branches|functions|statements))[= ,]+"?(\d+(?:\.\d+)?)/g;
const SWITCHED_OFF = /(^|\.)(collectCoverage|coverage\.enabled|check-coverage)$/;

export function thresholdsIn(file: string, data: unknown, text: string): Threshold[] {
  const leaves = leavesOf(data, /\.(nycrc|c8rc)/.test(file) ? "nyc" : "");
  if (leaves.some(([path, value]) => SWITCHED_OFF.test(path) && value === false)) return [];
  const set = leaves.flatMap(([path, written]): Threshold[] => {
    const [, scope, metric] = COVERAGE.exec(path) ?? [];
    const name = metric
      ? `${metric} coverage${scope && !/^(global|thresholds)$/.test(scope) ? ` of ${scope.replace(/^thresholds\./, "")}` : ""}`
      : OTHERS.find(([pattern]) => pattern.test(path))?.[1];
    const value = parseFloat(`${written}`);
    return name && value > 0 ? [{ name, value, file, word: path.split(".").at(-1)! }] : [];
  });
  const [, word, least] =
    /\b(threshold|minimum)(?:>|:| *=) *"?(\d+(?:\.\d+)?)/.exec(BUILD_FILE.test(file) ? text : "") ?? [];
  if (least) set.push({ name: "coverage", value: Number(least), file, word: word! });
  const code = text.replace(/^\s*#.*$/gm, "");
  const flagged = /--no-cov(?![\w-])/.test(code) ? [] : [...code.matchAll(FLAGS)];
  return [
    ...set,
    ...flagged.map(([, flag, value]) => ({
      name: flag!.includes("fail-under") ? "coverage" : `${flag!.split(".").at(-1)} coverage`,
      value: Number(value),
      file,
      word: flag!,
    })),
  ];
}
