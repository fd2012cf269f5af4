/** A TOML file that can say on which line each of its values stands. */
import { parse, TomlError } from "smol-toml";
import { HoldfastError } from "../report/error.ts";
import type { Document, KeyPath } from "./document.ts";

export function parseToml(name: string, text: string): Document {
  try {
    return { name, text, data: parse(text), lineOf: (path) => lineOf(text, path) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const reason = error.message.split("\n")[0]!.replace("Invalid TOML document: ", "");
    throw new HoldfastError(`${name}:${error.line}: ${reason}. The file must be TOML, saved as UTF-8.`);
  }
}

/** The parser keeps no positions, so this finds the longest start of the file that parses and lacks the value. */
function lineOf(text: string, path: KeyPath): number {
  const lines = text.split("\n");
  const holds = (count: number): boolean | undefined => {
    try {
      const data: unknown = parse(lines.slice(0, count).join("\n"));
      return path.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], data) !== undefined;
    } catch {
      return undefined;
    }
  };
  if (!holds(lines.length)) return path.length > 1 ? lineOf(text, path.slice(0, -1)) : 1;
  let [without, limit] = [0, lines.length];
  while (limit - without > 1) {
    const middle = (without + limit) >> 1;
    let count = middle;
    while (count < limit && holds(count) === undefined) count++;
    if (count < limit && !holds(count)) without = count;
    else limit = middle;
  }
  return without + 1;
}
