/** Reads the `[[rule]]` tables. */
import * as v from "valibot";
import type { Config } from "../config/config.ts";
import { type Document, errorAt, readValue, table } from "../config/document.ts";
import type { Severity } from "../report/finding.ts";
import { didYouMean } from "../report/words.ts";
import { type KindName, RULE_CODES } from "./codes.ts";
import { COMMON_FIELDS, type CommonFields } from "./fields.ts";
import { KINDS } from "./kinds/index.ts";

const MAX_RULES = 1000;

export interface Rule {
  kind: KindName;
  /** Its place among the rules, from 0. */
  position: number;
  name: string;
  severity: Severity;
  settings: CommonFields & Record<string, unknown>;
}

export const KIND_NAMES = Object.keys(KINDS) as KindName[];

export function schemaOf(kind: KindName): v.GenericSchema {
  const entries = { kind: v.literal(kind), ...KINDS[kind].fields, ...COMMON_FIELDS };
  return v.pipe(table(entries), v.description(`Violated when: ${RULE_CODES[`rule/${kind}`].meaning}`));
}

export function rulesOf({ document }: Config): Rule[] {
  const tables = document?.data.rule;
  if (!document || tables === undefined) return [];
  if (!Array.isArray(tables) || tables.some((item) => typeof item !== "object" || Array.isArray(item)))
    throw errorAt(document, ["rule"], "each rule must start with [[rule]], in double brackets.");
  if (tables.length > MAX_RULES) throw errorAt(document, ["rule"], `there are more than ${MAX_RULES} rules.`);
  const rules = tables.map((_, position) => ruleAt(document, position));
  for (const { name, position } of rules) {
    const first = rules.findIndex((rule) => rule.name === name);
    if (first === position) continue;
    const line = document.lineOf(["rule", first]);
    throw errorAt(
      document,
      ["rule", position, "name"],
      `the rule on line ${line} is also named "${name}". Rename one.`,
    );
  }
  return rules;
}

function ruleAt(document: Document, position: number): Rule {
  const kinds = ` Use one of: ${KIND_NAMES.join(", ")}.`;
  const { kind } = (document.data.rule as { kind?: KindName }[])[position]!;
  if (kind === undefined) throw errorAt(document, ["rule", position], `this rule has no "kind".${kinds}`);
  if (!KIND_NAMES.includes(kind)) {
    const hint = didYouMean(`${kind}`, KIND_NAMES) || kinds;
    throw errorAt(document, ["rule", position, "kind"], `unknown rule kind "${kind}".${hint}`);
  }
  const settings = readValue(document, ["rule", position], schemaOf(kind)) as Rule["settings"];
  const severity = settings.severity ?? RULE_CODES[`rule/${kind}`].severity;
  const name = settings.name ?? `rule #${position + 1}`;
  const rule: Rule = { kind, position, name, severity: severity === "warn" ? "warning" : severity, settings };
  const stray = settings.planned.find((glob) => !globsOf(rule).some((entry) => entry.glob === glob));
  if (stray)
    throw errorAt(
      document,
      ["rule", position, "planned"],
      `"${stray}" is planned, but is not one of this rule's globs.`,
    );
  return rule;
}

/** What the globs of each field may match. A field's name means the same in every kind. */
const GLOB_FIELDS = {
  layers: "targets",
  modules: "targets",
  from: "files",
  to: "targets",
  scope: "files",
  symbols: "files",
  importers: "files",
  except: "targets",
  roots: "files or names",
  symbol: "names",
} as const;

export interface RuleGlob {
  field: keyof typeof GLOB_FIELDS;
  matches: (typeof GLOB_FIELDS)[keyof typeof GLOB_FIELDS];
  glob: string;
}

export function globsOf({ settings }: Rule): RuleGlob[] {
  return (Object.entries(GLOB_FIELDS) as [RuleGlob["field"], RuleGlob["matches"]][]).flatMap(([field, matches]) =>
    ((settings[field] ?? []) as string[]).flat().map((glob) => ({ field, matches, glob })),
  );
}

/** A rule as messages name it. */
export function titleOf({ name, settings, kind }: Rule): string {
  return settings.name === undefined ? `${name} (${kind})` : `rule "${name}"`;
}
