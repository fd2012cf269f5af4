/** How the head's rules ask for less than the base's. */
import type { Config } from "../config/config.ts";
import { SYMBOL_KINDS } from "../languages/facts.ts";
import { SEVERITIES, type Severity } from "../report/finding.ts";
import { zonesOf } from "./boundary.ts";
import { RULE_CODES } from "./codes.ts";
import { type Rule, titleOf } from "./definition.ts";
import type { Scene } from "./scene.ts";
import { quoted } from "./words.ts";

export interface Loosening {
  before: Rule;
  /** Absent if the rule was removed. */
  after: Rule | undefined;
  what: string;
}

/** For each switch, the value that asks for more. */
const STRICT = { transitive: true, type_imports: true, deferred_imports: true, new_only: false };

export function isSameRule(a: Rule, b: Rule): boolean {
  const essence = ({ settings, severity }: Rule): string =>
    JSON.stringify({ ...settings, severity, name: 0, reason: 0 });
  return essence(a) === essence(b);
}

/** The rule among `others` that `rule` is a version of: by content, else by name, else by its order within its kind. */
export function counterpartOf(rule: Rule, own: readonly Rule[], others: readonly Rule[]): Rule | undefined {
  const isVersion = (a: Rule, b: Rule): boolean =>
    a.kind === b.kind && (isSameRule(a, b) || (a.settings.name !== undefined && a.name === b.name));
  const unpaired = (these: readonly Rule[], those: readonly Rule[]): Rule[] =>
    these.filter((one) => one.kind === rule.kind && !those.some((other) => isVersion(one, other)));
  return (
    others.find((other) => isSameRule(rule, other)) ??
    others.find((other) => isVersion(rule, other)) ??
    unpaired(others, own)[unpaired(own, others).indexOf(rule)]
  );
}

export function looseningsOf(earlier: readonly Rule[], current: readonly Rule[], scene: Scene): Loosening[] {
  return earlier.flatMap((before): Loosening[] => {
    const waysOf = (after: Rule): string[] => relaxations(before, after, scene);
    if (current.some((after) => after.kind === before.kind && waysOf(after).length === 0)) return [];
    const after = counterpartOf(before, earlier, current);
    return [
      {
        before,
        after,
        what: after ? `relaxes ${titleOf(before)}: it ${waysOf(after).join(", and ")}` : `removes ${titleOf(before)}`,
      },
    ];
  });
}

function relaxations(before: Rule, after: Rule, scene: Scene): string[] {
  const ways = levelChange(before, after, scene);
  if (isSameRule(before, after)) return ways;
  const [old, current] = [before.settings, after.settings];
  if ((current.threshold as number) > (old.threshold as number))
    ways.push(`raises the threshold from ${old.threshold} to ${current.threshold}`);
  if (old.level !== current.level) ways.push(`changes level from ${old.level} to ${current.level}`);
  for (const [key, strict] of Object.entries(STRICT)) {
    if (old[key] === strict && current[key] !== strict) ways.push(`sets ${key} to ${!strict}`);
  }
  const [oldKinds, kinds] = [old.only, current.only] as (string[] | undefined)[];
  if ((oldKinds || kinds) && (oldKinds ?? SYMBOL_KINDS).some((kind) => !kinds?.includes(kind)))
    ways.push("checks other kinds of symbol");
  const globsIn = (rule: Rule, field: string): string[] => ((rule.settings[field] ?? []) as string[]).flat();
  const mustReach = before.kind === "requires-dependency";
  for (const field of ["from", "scope", "symbols", "symbol", "layers", "modules", ...(mustReach ? [] : ["to"])]) {
    const lost = uncovered(globsIn(before, field), globsIn(after, field), scene, "before");
    if (lost.length > 0) ways.push(`narrows ${field}, which had ${quoted(lost)}`);
  }
  for (const field of ["except", "roots", "importers", "matches", "planned", ...(mustReach ? ["to"] : [])]) {
    const gained = uncovered(globsIn(after, field), globsIn(before, field), scene, "after");
    if (gained.length > 0) ways.push(`adds ${quoted(gained)} to ${field}`);
  }
  return [...ways, ...regrouping(before, after, scene)];
}

/** `[severity]` overrides a rule's own level. The gate itself reports an entry that goes below the code's default. */
function levelChange(before: Rule, after: Rule, { history }: Scene): string[] {
  const code = `rule/${before.kind}` as const;
  const overrideIn = ({ document }: Config): Severity | undefined =>
    (document?.data.severity as Record<string, Severity> | undefined)?.[code];
  const [oldOverride, override] = [history!.change.before.config, history!.change.after.config].map(overrideIn);
  const isLower = (a: Severity, b: Severity): boolean => SEVERITIES.indexOf(a) > SEVERITIES.indexOf(b);
  const usual = RULE_CODES[code].severity;
  const [from, to] = [oldOverride ?? before.severity, override ?? after.severity];
  const isReported = isLower(override ?? usual, oldOverride ?? usual);
  return isLower(to, from) && SEVERITIES.includes(from) && !isReported
    ? [`lowers the severity from ${from} to ${to}`]
    : [];
}

/** Each file of either revision, by its path in the base and in the head. */
function filePairs({ graph, history }: Scene): { before: string; after: string }[] {
  const origins = new Map([...history!.moves()].map(([before, after]) => [after, before]));
  return [...graph.snapshot.files.keys()].map((after) => ({ before: origins.get(after) ?? after, after }));
}

/** Those of `globs`, which belong to one `side`, that match something that the other side's do not. Moved files are followed. */
function uncovered(
  globs: readonly string[],
  others: readonly string[],
  scene: Scene,
  side: "before" | "after",
): string[] {
  const { matchers, project } = scene;
  const opposite = side === "before" ? "after" : "before";
  const isCovered = matchers.files(others);
  return globs.filter((glob) => {
    if (others.includes(glob)) return false;
    const isMatch = matchers.files([glob]);
    const matched = filePairs(scene).filter((pair) => isMatch(pair[side]));
    // Read as a path, a glob stands for the packages, names and future files that it could match.
    const holdsGlob = isCovered(project.inRepository(glob.replaceAll("**", "*/*")));
    if (!matched.every((pair) => isCovered(pair[opposite]))) return true;
    return (
      !holdsGlob &&
      (matched.length === 0 || (matched.every(({ before, after }) => before === after) && !/[{]/.test(glob)))
    );
  });
}

/** Whether two layers changed places, or two groups became one. */
function regrouping(before: Rule, after: Rule, scene: Scene): string[] {
  const field = before.kind === "layers" ? "layers" : "modules";
  const [old, current] = [before, after].map((rule) => rule.settings[field] as string[][] | undefined);
  if (!old || !current) return [];
  const [oldZone, zone] = [zonesOf(scene, old), zonesOf(scene, current)];
  const globs = old.flatMap((group, index) =>
    group.map((glob) => [index, current.findIndex((other) => other.includes(glob))]),
  );
  const files = filePairs(scene).map((pair) => [oldZone(pair.before), zone(pair.after)]);
  const places = [
    ...new Map([...globs, ...files].map((pair) => [`${pair}`, pair as [number, number]])).values(),
  ].filter(([from, to]) => from >= 0 && to >= 0);
  const breaks = ([a, newA]: [number, number], [b, newB]: [number, number]): boolean =>
    a < b && (field === "layers" ? newA >= newB : newA === newB);
  return places.some((one) => places.some((other) => breaks(one, other))) ? [`reorders or joins ${field}`] : [];
}
