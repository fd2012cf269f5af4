import { once } from "../../report/collections.ts";
import type { Import, Node } from "../code.ts";
import type { Parse } from "../language.ts";
import * as make from "../nodes.ts";
import { childOfType, Source } from "../syntax.ts";
import { type Grammar, loadGrammar, type Syntax } from "../tree-sitter.ts";
import { lowerMember } from "./declarations.ts";
import { classKey, DEFAULT_PACKAGE, packageKey } from "./resolver.ts";

const LEAF = /^(type_)?identifier$|(integer|point|character|string|null)_literal$|^(true|false|this|super)$/;
const FIELDED = `class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration
  method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration
  method_invocation object_creation_expression for_statement enhanced_for_statement variable_declarator formal_parameter
  resource enum_constant instanceof_expression`;

const GRAMMAR: Grammar = {
  file: "tree-sitter-java.wasm",
  isLeaf: (type) => LEAF.test(type),
  fielded: new Set(FIELDED.split(/\s+/)),
  extras: new Set(["line_comment", "block_comment"]),
};

export const loadJava = once(async (): Promise<Parse> => {
  const parse = await loadGrammar(GRAMMAR);
  return (text) => {
    const { root, comments } = parse(text);
    const source = new Source(text);
    const declared = childOfType(root, "package_declaration")?.children.at(-1);
    const home = declared ? segmentsOf(source, declared).join(".") : DEFAULT_PACKAGE;
    const body = root.children.flatMap((node): Node[] => {
      if (node.type === "import_declaration") return [lowerImport(source, node)];
      return node.type === "package_declaration" || node.type === "module_declaration" ? [] : lowerMember(source, node);
    });
    const classes = body.flatMap((node) => (node.kind === "type" ? classKey(home, node.name) : []));
    return { body, comments, open: false, home, declares: [packageKey(home), ...classes] };
  };
});

function segmentsOf(source: Source, node: Syntax): string[] {
  return node.children.length === 0 ? [source.text(node)] : node.children.flatMap((part) => segmentsOf(source, part));
}

/** The specifier is the package: the names up to the first with a capital. */
function lowerImport(source: Source, node: Syntax): Import {
  const segments = segmentsOf(source, node.children[0]!);
  const name = childOfType(node, "asterisk") ? "*" : segments.pop()!;
  const firstClass = segments.findIndex((segment) => /^\p{Lu}/u.test(segment));
  const classes = firstClass < 0 ? [] : segments.splice(firstClass);
  const lowered = make.imports(node, "import", segments.join("."), [make.importedName(node, name, name)], false);
  if (classes.length > 0) {
    const start: Node = make.load(node, lowered.specifier, "type");
    lowered.source = classes.reduce<Node>((object, part) => make.member(node, object, part), start);
  }
  return lowered;
}
