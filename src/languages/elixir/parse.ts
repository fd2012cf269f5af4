import { once } from "../../report/collections.ts";
import type { Parse } from "../language.ts";
import { type Grammar, loadGrammar } from "../tree-sitter.ts";
import { Lowering } from "./lowering.ts";
import { lowerBody } from "./modules.ts";
import { MODULES } from "./resolver.ts";

const LEAVES = new Set([
  "identifier",
  "alias",
  "atom",
  "keyword",
  "integer",
  "float",
  "boolean",
  "nil",
  "quoted_content",
]);

const GRAMMAR: Grammar = {
  file: "tree-sitter-elixir.wasm",
  isLeaf: (type) => LEAVES.has(type),
  fielded: new Set(["stab_clause"]),
  extras: new Set(["comment"]),
};

export const loadElixir = once(async (): Promise<Parse> => {
  const parse = await loadGrammar(GRAMMAR);
  return (text) => {
    const { root, comments } = parse(text);
    const lowering = new Lowering(text);
    const body = lowerBody(lowering, root.children);
    return { body, comments, open: lowering.open, home: MODULES, declares: lowering.declares };
  };
});
