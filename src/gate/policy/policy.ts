/** The `[severity]` and `[suppress]` tables. */
import * as v from "valibot";
import type { Config } from "../../config/config.ts";
import { errorAt, readValue } from "../../config/document.ts";
import { SEVERITIES, type Severity } from "../../report/finding.ts";
import { didYouMean } from "../../report/words.ts";
import { CODES } from "../codes.ts";

export type Level = Severity | "off";

export interface Policy {
  severity: ReadonlyMap<string, Level>;
  /** The reason for each suppressed finding, by its id. */
  suppress: ReadonlyMap<string, string>;
}

export const LEVELS: readonly Level[] = [...SEVERITIES, "off"];

export const POLICY_TABLES = {
  severity: v.optional(
    v.pipe(v.record(v.string(), v.picklist(LEVELS)), v.description("The level of each finding code.")),
    {},
  ),
  suppress: v.optional(
    v.pipe(
      v.record(v.string(), v.pipe(v.string(), v.regex(/\S/, "a suppression needs a reason."))),
      v.description("The reason for each suppressed finding, by its id."),
    ),
    {},
  ),
};

export function policyOf({ document }: Config): Policy {
  if (!document) return { severity: new Map(), suppress: new Map() };
  const severity = Object.entries(readValue(document, ["severity"], POLICY_TABLES.severity));
  const codes = Object.keys(CODES);
  for (const [code] of severity) {
    if (code.startsWith("policy/"))
      throw errorAt(document, ["severity", code], `"${code}" cannot be tuned. Remove this line.`);
    if (!codes.includes(code)) {
      const hint = didYouMean(code, codes) || didYouMean(`audit/${code}`, codes) || " `holdfast explain` lists them.";
      throw errorAt(document, ["severity", code], `unknown finding code "${code}".${hint}`);
    }
  }
  return {
    severity: new Map(severity),
    suppress: new Map(Object.entries(readValue(document, ["suppress"], POLICY_TABLES.suppress))),
  };
}
