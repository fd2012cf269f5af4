import type { CodeSymbol } from "../graph/graph.ts";
import type { Description, Place, Violation } from "./kind.ts";

/** A violation by what happened to a symbol of the base. It is shown at `now`, if the head has a place for it. */
export function lossOf(
  before: CodeSymbol,
  now: Pick<CodeSymbol, "file" | "line"> | undefined,
  words: Pick<Description, "symbol" | "message" | "fix">,
): Violation {
  const { file, line } = now ?? before;
  const places: Place[] = [{ role: "before", file: before.file, line: before.line }];
  if (now) places.push({ role: "related", file, line });
  return { file, parts: [[[before.id, words.message]]], describe: () => ({ ...words, line, places }) };
}
