/** Checks parts of a user's file against a schema, and says where they are wrong. */
import * as v from "valibot";
import { HoldfastError } from "../report/error.ts";
import { didYouMean } from "../report/words.ts";

export type KeyPath = readonly (string | number)[];

export interface Document {
  /** The file as messages name it. */
  name: string;
  text: string;
  data: Record<string, unknown>;
  lineOf(path: KeyPath): number;
}

export function errorAt(document: Document, path: KeyPath, message: string): HoldfastError {
  return new HoldfastError(`${document.name}:${document.lineOf(path)}: ${message}`);
}

/** The value at `path`, as its schema reads it. */
export function readValue<S extends v.GenericSchema>(document: Document, path: KeyPath, schema: S): v.InferOutput<S> {
  const value = path.reduce<unknown>(
    (outer, key) => (outer as Record<string, unknown> | undefined)?.[key],
    document.data,
  );
  const result = v.safeParse(schema, value);
  if (result.success) return result.output;
  // A mistyped key also leaves a required one missing, and the typo is the cause.
  const outer = result.issues.find(({ expected }) => expected === "never") ?? result.issues[0];
  const [issue, place] = innermost(outer, path);
  throw errorAt(document, place, describe(issue, place));
}

/** Where a value may be a list, the fault is in one of its items. */
function innermost(issue: v.BaseIssue<unknown>, path: KeyPath): [v.BaseIssue<unknown>, KeyPath] {
  const place = [...path, ...(issue.path ?? []).map(({ key }) => key as string | number)];
  const inner = issue.issues?.find((part) => part.path) ?? issue.issues?.[0];
  return inner ? innermost(inner, place) : [issue, place];
}

/** An object with these keys and no others. */
export function table<E extends v.ObjectEntries>(
  entries: E,
): v.StrictObjectSchema<E, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, ({ expected, input }) =>
    expected === "never"
      ? `unknown key "${input}".${didYouMean(`${input}`, Object.keys(entries)) || ` Use one of: ${Object.keys(entries).join(", ")}.`}`
      : "",
  );
}

function describe(issue: v.BaseIssue<unknown>, place: KeyPath): string {
  const key = place.findLast((part) => typeof part === "string");
  if (issue.expected === "never") return issue.message;
  if (issue.input === undefined) return `"${key}" is missing.`;
  if (issue.kind === "validation" && !issue.message.startsWith("Invalid ")) return `"${key}": ${issue.message}`;
  const choices = issue.expected?.match(/(?<=")[\w-]+(?=")/g) ?? [];
  const hint = typeof issue.input === "string" ? didYouMean(issue.input, choices) : "";
  return `"${key}" must be ${issue.expected}, not ${issue.received}.${hint}`;
}
