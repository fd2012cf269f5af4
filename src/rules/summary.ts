/** How each rule ended, for the report. */
import type { Block } from "../report/blocks.ts";
import type { CheckResult } from "../report/check.ts";
import type { Unchecked } from "../report/report.ts";
import { count } from "../report/words.ts";
import type { DeadGlob } from "./dead-globs.ts";
import { type Rule, titleOf } from "./definition.ts";
import type { Doubt, Violation } from "./kind.ts";
import type { Comparison } from "./ratchet.ts";
import type { Scene } from "./scene.ts";

const MAX_DOUBTS_NAMED = 10;

export interface Judgement extends Comparison {
  rule: Rule;
  doubts: Doubt[];
  dead: DeadGlob[];
  lacksBase: boolean;
}

export interface RuleStatus {
  name: string;
  kind: string;
  /** For a change, this is about what the change introduced. */
  status: "satisfied" | "violated" | "undecided";
  violations: number;
  /** The violations that the base had and the head still has, and those that the change mended. */
  existing: number;
  fixed: number;
}

export function summarise(judgements: readonly Judgement[], scene: Scene): Omit<CheckResult, "drafts"> {
  const unchecked = judgements.map((judgement) => uncheckedOf(judgement, scene));
  const tally = (violations: readonly Violation[]): number =>
    violations.filter(({ file }) => scene.revision.reportsOn(file)).length;
  const rules = judgements.map(({ rule, raised, old, fixed }, index): RuleStatus => {
    const violations = tally(raised.map(({ violation }) => violation));
    const status = violations > 0 ? "violated" : unchecked[index]!.length > 0 ? "undecided" : "satisfied";
    return { name: rule.name, kind: rule.kind, status, violations, existing: tally(old), fixed: tally(fixed) };
  });
  return { unchecked: unchecked.flat(), fields: { rules }, blocks: scene.history ? ledgerOf(rules) : tableOf(rules) };
}

function uncheckedOf({ rule, doubts, dead, lacksBase }: Judgement, { project }: Scene): Unchecked[] {
  const places = [
    ...new Set(doubts.map(({ file, line, why }) => `${project.relative(file)}${line ? `:${line}` : ""} (${why})`)),
  ];
  const more = places.length > MAX_DOUBTS_NAMED ? `; and ${places.length - MAX_DOUBTS_NAMED} more` : "";
  const reasons = [
    ...(lacksBase ? ["it is about a change, so it needs --base or --diff-only"] : []),
    ...dead.flatMap(({ harmless, why }) => (harmless ? [] : why)),
    ...(places.length > 0 ? [places.slice(0, MAX_DOUBTS_NAMED).join("; ") + more] : []),
  ];
  return reasons.map((why) => ({ what: titleOf(rule), why }));
}

function tableOf(rules: readonly RuleStatus[]): Block[] {
  const rows = rules.map(({ name, kind, status, violations }) => [name, kind, status, violations]);
  return rows.length > 0 ? [{ is: "table", columns: ["Rule", "Kind", "Status", "Violations"], rows }] : [];
}

function ledgerOf(rules: readonly RuleStatus[]): Block[] {
  const part = (key: "existing" | "fixed", sentence: (total: number) => string): string[] => {
    const concerned = rules.filter((rule) => rule[key] > 0);
    const total = concerned.reduce((sum, rule) => sum + rule[key], 0);
    return total > 0
      ? [`${sentence(total)} (${concerned.map((rule) => `${rule.name}: ${rule[key]}`).join(", ")}).`]
      : [];
  };
  const sentences = [
    ...part("fixed", (total) => `This change fixed ${count(total, "rule violation")}`),
    ...part("existing", (total) =>
      count(total, "existing rule violation does not block", "existing rule violations do not block"),
    ),
  ];
  return sentences.length > 0 ? [{ is: "text", text: sentences.join(" ") }] : [];
}
