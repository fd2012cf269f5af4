/** YAML as spec workspaces write it. */
import { isNode, LineCounter, parseDocument, type YAMLError } from "yaml";
import { messageOf } from "../report/error.ts";
import type { KeyPath } from "./document.ts";

export type Yaml =
  | { value: unknown; lineOf(path: KeyPath): number; problem?: undefined }
  | { problem: string; line: number };

/** YAML reserves a leading backtick or `@`, but specs start sentences with them, and the parser reads them well. */
function isTolerated({ code, message }: YAMLError): boolean {
  return code === "BAD_SCALAR_START" && message.includes("reserved character");
}

/** `firstLine` is the line of its file on which the text starts. */
export function parseYaml(text: string, firstLine: number = 1): Yaml {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line + firstLine - 1;
  try {
    const document = parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false, logLevel: "error" });
    const error = document.errors.find((found) => !isTolerated(found));
    if (error) return { problem: error.message, line: lineAt(error.pos[0]) };
    const lineOf = (path: KeyPath): number => {
      const node = document.getIn(path, true);
      if (isNode(node) && node.range) return lineAt(node.range[0]);
      return path.length > 0 ? lineOf(path.slice(0, -1)) : firstLine;
    };
    // The round trip refuses an alias that contains itself.
    return { value: JSON.parse(JSON.stringify(document.toJS() ?? null)), lineOf };
  } catch (error) {
    const problem = error instanceof RangeError ? "it nests too deeply" : messageOf(error).split("\n")[0]!;
    return { problem, line: firstLine };
  }
}

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
