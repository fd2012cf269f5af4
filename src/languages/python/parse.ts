import { once } from "../../report/collections.ts";
import type { Parse } from "../language.ts";
import { type Grammar, loadGrammar } from "../tree-sitter.ts";
import { listExports } from "./imports.ts";
import { Lowering } from "./lowering.ts";
import { lowerBlock } from "./statements.ts";

const LEAVES = new Set(["identifier", "integer", "float", "true", "false", "none", "string_content"]);

const GRAMMAR: Grammar = {
  file: "tree-sitter-python.wasm",
  // Only an f-string or a t-string has code inside it.
  isLeaf: (type, start, text) =>
    LEAVES.has(type) || (type === "string" && !/^r?[ft]/i.test(text.slice(start, start + 2))),
  fielded: new Set(),
  extras: new Set(["comment", "line_continuation"]),
};

export const loadPython = once(async (): Promise<Parse> => {
  const parse = await loadGrammar(GRAMMAR);
  return (text) => {
    const { root, comments } = parse(text);
    const lowering = new Lowering(text, parse);
    const { body } = lowerBlock(lowering, root);
    return { body, comments, listed: listExports(body), open: lowering.open || text.includes("sys.modules[__name__]") };
  };
});
