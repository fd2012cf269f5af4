import { once } from "../../report/collections.ts";
import type { Parse } from "../language.ts";
import { type Grammar, loadGrammar } from "../tree-sitter.ts";
import { lowerItems } from "./items.ts";
import { Lowering } from "./lowering.ts";
import { ROOTS } from "./resolver.ts";

const LEAF =
  /^((type|field|shorthand_field)_)?identifier$|^(string|raw_string|char|integer|float|boolean)_literal$|^(lifetime|primitive_type|token_tree_pattern)$/;
const FIELDED = `function_item function_signature_item impl_item struct_item union_item enum_item trait_item type_item mod_item
  associated_type const_item static_item enum_variant field_declaration type_parameter let_declaration parameter attribute
  closure_expression function_type field_pattern match_pattern array_expression array_type extern_crate_declaration`;

const GRAMMAR: Grammar = {
  file: "tree-sitter-rust.wasm",
  isLeaf: (type) => LEAF.test(type),
  fielded: new Set(FIELDED.split(/\s+/)),
  extras: new Set(["line_comment", "block_comment"]),
};

export const loadRust = once(async (): Promise<Parse> => {
  const parse = await loadGrammar(GRAMMAR);
  return (text) => {
    const { root, comments } = parse(text);
    const lowering = new Lowering(text, parse);
    const body = lowerItems(lowering, root.children);
    return { body, comments, open: lowering.open, home: ROOTS, declares: lowering.declares };
  };
});
