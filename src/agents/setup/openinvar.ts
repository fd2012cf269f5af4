/** Converts OpenInvar's config. Its rules carry over with their comments; what cannot is commented out, with why. */
import { stringify } from "smol-toml";
import { parseConfig } from "../../config/settings.ts";
import { parseToml } from "../../config/toml.ts";
import { Links } from "../../graph/links.ts";
import type { Revision } from "../../graph/workspace.ts";
import { HoldfastError } from "../../report/error.ts";
import { clip, count } from "../../report/words.ts";
import { deadGlobs } from "../../rules/dead-globs.ts";
import { KIND_NAMES, type Rule, rulesOf } from "../../rules/definition.ts";
import { COMMON_FIELDS } from "../../rules/fields.ts";
import { KINDS } from "../../rules/kinds/index.ts";
import { Matchers } from "../../rules/matchers.ts";
import { Scene } from "../../rules/scene.ts";

export const OPENINVAR_FILES = ["openinvar.toml", ".openinvar/rules.toml"];

/** The comments above a header belong to its table. */
const TABLE_START =
  /(?<=^|\n)(?<!(?:^|\n)[ \t]*#[^\n]*\n)(?=(?:[ \t]*#.*\n)*[ \t]*\[\[?[ \t]*["']?\w+["']?[ \t]*\]\]?[ \t]*(?:#.*)?\n)/;

export function commentedOut(text: string): string {
  return text.replace(/^(?=[ \t]*[^#\s])/gm, "# ");
}

export function convert(name: string, text: string, revision: Revision, notes: string[]): string {
  const { rule = [] } = parseToml(name, text).data;
  if (!Array.isArray(rule)) throw new HoldfastError(`${name}: each rule must start with [[rule]], in double brackets.`);
  const scene = new Scene(revision, new Links(revision.graph), new Matchers(revision.project), []);
  const tables = `${text.trim()}\n`.split(TABLE_START).flatMap((table) => {
    const { rule: inline } = parseToml(name, table).data;
    // Rules may also be written as one array.
    return Array.isArray(inline) && !/^\s*\[\[/m.test(table)
      ? inline.map((item) => stringify({ rule: [item] }))
      : table;
  });
  const converted = tables.map((table) => convertTable(name, table, scene, notes).trim()).join("\n\n");
  const kept = rulesOf(parseConfig(name, converted)).length;
  notes.unshift(`Converted ${kept} of ${count(rule.length, "rule")} in ${name}, which is left as it is.`);
  return converted;
}

function convertTable(name: string, table: string, scene: Scene, notes: string[]): string {
  const { rule, suppress } = parseToml(name, table).data as { rule?: Record<string, unknown>[]; suppress?: object };
  const setAside = (why: string): string => {
    notes.push(why);
    return `# ${why}\n${commentedOut(table)}`;
  };
  if (suppress && Object.keys(suppress).length > 0) {
    return setAside(
      "OpenInvar's suppressions name its own findings. Run `holdfast suppress` for any that is still needed.",
    );
  }
  if (!rule?.[0]) return commentedOut(table);
  const known = withoutUnknownKeys(table, rule[0], notes);
  try {
    return withPlanned(known, rulesOf(parseConfig(name, known))[0]!, scene, notes);
  } catch (error) {
    if (!(error instanceof HoldfastError)) throw error;
    return setAside(`A rule is commented out: ${clip(error.message.replace(/^.*?:\d+: /, ""), 300)}`);
  }
}

/** OpenInvar passes over a key that it does not know, and Holdfast does not. */
function withoutUnknownKeys(table: string, rule: Record<string, unknown>, notes: string[]): string {
  const kind = KIND_NAMES.find((name) => name === rule.kind);
  const allowed = ["kind", ...Object.keys({ ...COMMON_FIELDS, ...(kind && KINDS[kind].fields) })];
  const unknown = kind ? Object.keys(rule).filter((key) => !allowed.includes(key)) : [];
  if (unknown.length === 0) return table;
  notes.push(`A ${kind} rule has no ${unknown.map((key) => `"${key}"`).join(" or ")}, so that is commented out.`);
  const part = (isKnown: boolean): object =>
    Object.fromEntries(Object.entries(rule).filter(([key]) => allowed.includes(key) === isKnown));
  const comments = table.match(/^[ \t]*#.*\n/gm)?.join("") ?? "";
  return `${comments}${stringify({ rule: [part(true)] }).trim()}\n${commentedOut(stringify(part(false)))}`;
}

/** A glob that matches nothing satisfies OpenInvar. Here it is a finding, unless it is planned. */
function withPlanned(table: string, rule: Rule, scene: Scene, notes: string[]): string {
  const dead = deadGlobs(rule, scene).filter(({ harmless }) => !harmless);
  if (dead.length === 0 || rule.settings.planned.length > 0) return table;
  notes.push(...dead.map(({ why }) => `${why} It is marked as planned.`));
  return `${table.trimEnd()}\nplanned = ${JSON.stringify([...new Set(dead.map(({ glob }) => glob))])}`;
}
