import { once } from "../../report/collections.ts";
import { type Import, type Node, type Program, type TypeDeclaration, UnreadableSource } from "../code.ts";
import { Trait } from "../facts.ts";
import type { Parse } from "../language.ts";
import * as make from "../nodes.ts";
import { field, Source } from "../syntax.ts";
import { type Grammar, loadGrammar, type ParseSyntax, type Syntax } from "../tree-sitter.ts";
import { lowerFunction, lowerMethod } from "./declarations.ts";
import { EXTERNAL_TESTS, OWN_PACKAGE } from "./resolver.ts";
import { lowerStatement } from "./statements.ts";

const LEAF = /identifier$|^(int|float|imaginary|rune|raw_string|interpreted_string)_literal$|^(true|false|nil|iota)$/;
const FIELDED = `import_spec type_spec type_alias const_spec var_spec field_declaration function_declaration func_literal
  method_declaration method_elem function_type parameter_declaration variadic_parameter_declaration if_statement for_clause
  type_parameter_declaration range_clause receive_statement type_switch_statement expression_switch_statement
  slice_expression call_expression`;

const GRAMMAR: Grammar = {
  file: "tree-sitter-go.wasm",
  isLeaf: (type) => LEAF.test(type),
  fielded: new Set(FIELDED.split(/\s+/)),
  extras: new Set(["comment"]),
};

export const loadGo = once(async (): Promise<Parse> => {
  const parse = await loadGrammar(GRAMMAR);
  return (text) => {
    // The grammar wants a line end after the last declaration.
    const { root, comments } = parseAnyNew(parse, text.endsWith("\n") ? text : `${text}\n`);
    return { ...lowerFile(new Source(text), root), comments };
  };
});

/** The grammar lets `new` take only a type. Where it takes a value, it is parsed as any other name of its length. */
function parseAnyNew(parse: ParseSyntax, text: string): ReturnType<ParseSyntax> {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof UnreadableSource) || !text.includes("new(")) throw error;
    return parse(text.replace(/\bnew(?=\((?!(\[\w*\][\w.*[\]]+\)|map\[|struct\b|chan\b|func\b|interface\b)))/g, "NEW"));
  }
}

function lowerFile(source: Source, root: Syntax): Omit<Program, "comments"> {
  const body: Node[] = [];
  const receivers = new Map<string, TypeDeclaration>();
  let tests = "";
  for (const node of root.children) {
    if (node.type === "package_clause") tests = source.text(node).endsWith("_test") ? EXTERNAL_TESTS : "";
    else if (node.type === "import_declaration") body.push(...lowerImports(source, node));
    else if (node.type === "function_declaration") body.push(lowerFunction(source, node));
    else if (node.type === "method_declaration") body.push(...lowerMethod(source, node, receivers));
    else for (const statement of lowerStatement(source, node)) body.push(statement);
  }
  const names = body.flatMap(namesOf).filter((name) => name !== "_" && name !== "init");
  // An import that seems unused is of a package with another name than its path suggests.
  const imported = body.flatMap((node) => (node.kind === "import" ? node.names : []));
  const open = imported.some(({ as }) => as !== "*" && !source.source.includes(`${as}.`));
  return { body, open, home: tests || OWN_PACKAGE, declares: names.map((name) => `./${name}${tests}`) };
}

/** The names that a top-level node declares. */
function namesOf(node: Node): string[] {
  if (node.kind !== "variable" && node.kind !== "function" && node.kind !== "type") return [];
  if (node.traits & Trait.Extension) return [];
  if (node.kind !== "variable") return [node.name];
  const targets = node.target.kind === "tuple" ? node.target.items : [node.target];
  return targets.flatMap((target) => (target.kind === "name" ? target.name : []));
}

function lowerImports(source: Source, node: Syntax): Import[] {
  if (node.type !== "import_spec") return node.children.flatMap((child) => lowerImports(source, child));
  const path = source.text(field(node, "path")!).slice(1, -1);
  const alias = field(node, "name");
  const local = alias ? source.text(alias) : packageNameOf(path);
  const names =
    local === "_" ? [] : [local === "." ? make.importedName(node, "*", "*") : make.importedName(node, "", local)];
  return [make.imports(node, "import", path, names, false)];
}

/** The name that a package has by convention: `yaml` for `example.com/go-yaml.v3` and for `example.com/yaml/v3`. */
function packageNameOf(path: string): string {
  const last = path
    .replace(/\/v([2-9]|\d\d+)$/, "")
    .split("/")
    .at(-1)!;
  return last.replace(/^go-/, "").replace(/[.-].*/, "");
}
