/** The fields that several kinds of rule share. */
import * as v from "valibot";
import { Glob } from "../config/globs.ts";
import { SYMBOL_KINDS } from "../languages/facts.ts";

type List<T> = v.GenericSchema<T | T[], T[]>;

/** One value, or a list of them; read as a list. */
function listOf<T>(item: v.GenericSchema<T>, description: string, least: number): List<T> {
  const list = v.pipe(v.array(item), v.minLength(least, "the list must not be empty."));
  const oneOrMore = v.pipe(v.union([item, list]), v.description(description));
  return v.pipe(
    oneOrMore,
    v.transform((value) => (Array.isArray(value) ? value : [value])),
  ) as List<T>;
}

export function globs(description: string): List<string> {
  return listOf(Glob, description, 1);
}

export function optionalGlobs(description: string): v.OptionalSchema<List<string>, string[]> {
  return v.optional(listOf(Glob, description, 0), []);
}

/** Two or more groups of files, each a glob or a list of globs. */
export function groups(description: string): v.GenericSchema<(string | string[])[], string[][]> {
  const repeated = (all: string[][]): string | undefined =>
    all.flat().find((glob, at, list) => list.indexOf(glob) < at);
  return v.pipe(
    v.array(globs("A glob, or a list of globs that form one group.")),
    v.minLength(2, "it needs at least two entries."),
    v.description(description),
    v.check(
      (all) => repeated(all) === undefined,
      ({ input }) => `"${repeated(input)}" is listed twice.`,
    ),
  );
}

export function flag(fallback: boolean, description: string): v.OptionalSchema<v.GenericSchema<boolean>, boolean> {
  return v.optional(v.pipe(v.boolean(), v.description(description)), fallback);
}

export const scope = v.optional(globs("The files that the rule is about."), "**");
export const from = globs("The files that depend.");
export const to = globs("The files or packages depended on.");
export const only = v.optional(listOf(v.picklist(SYMBOL_KINDS), "The kinds of symbol that the rule is about.", 1));
export const typeImports = flag(true, "Whether an import of types alone counts.");
export const transitive = flag(false, "Whether a chain through other files counts.");
export const threshold = v.pipe(
  v.number(),
  v.integer("it must be a whole number."),
  v.minValue(1, "it must be 1 or more."),
  v.description("The most that is allowed."),
);

const Text = v.pipe(v.string(), v.regex(/\S/, "it must not be empty."));

export const COMMON_FIELDS = {
  name: v.optional(v.pipe(Text, v.description("What reports call the rule."))),
  severity: v.optional(
    v.pipe(v.picklist(["error", "warn", "warning", "info"]), v.description("Only an error blocks.")),
  ),
  reason: v.optional(v.pipe(Text, v.description("Printed with each violation."))),
  except: optionalGlobs("Files or packages that the rule leaves alone, at either end of a dependency."),
  planned: optionalGlobs("Globs of this rule that may match nothing yet."),
};

export type CommonFields = v.InferOutput<v.ObjectSchema<typeof COMMON_FIELDS, undefined>>;
