/** Lowers Java's types and qualified names. */
import type { Node, Span, TypeParameter } from "../code.ts";
import * as make from "../nodes.ts";
import { childOfType, type Source } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { spelling } from "../walk.ts";

/** In an expression, `a.b.C` could start with a variable, so only these are taken for packages. */
const PACKAGE_ROOT = /^(javax?|jakarta|com|org|net|io|sun|jdk|android)(\.[a-z]\w*)+$/;
const IS_CLASS = /^\p{Lu}.*\p{Ll}|^[A-Z]{1,4}$/u;

/** `object.name`, where `object` may turn out to be a package. */
export function qualified(at: Span, object: Node, name: string, inType: boolean): Node {
  const path = IS_CLASS.test(name) && object.kind !== "call" ? spelling(object) : "";
  const isPackage = inType ? /^[a-z]\w*(\.[a-z]\w*)*$/.test(path) : PACKAGE_ROOT.test(path);
  return make.member(at, isPackage ? make.load(object, path, "type") : object, name);
}

export function isAnnotation({ type }: Syntax): boolean {
  return type === "annotation" || type === "marker_annotation";
}

export function lowerType(source: Source, node: Syntax): Node {
  const children = node.children.filter((child) => !isAnnotation(child));
  const all = (types: readonly Syntax[]): Node[] => types.map((type) => lowerType(source, type));
  switch (node.type) {
    case "identifier":
    case "type_identifier":
      return make.name(node, source.text(node));
    case "scoped_identifier":
    case "scoped_type_identifier":
      return qualified(node, lowerType(source, children[0]!), source.text(children[1]!), true);
    case "generic_type": {
      const [base, args] = [lowerType(source, children[0]!), all(children[1]!.children)];
      return args.length > 0 ? make.generic(node, base, args) : base;
    }
    case "array_type":
      return withDimensions(source, lowerType(source, children[0]!), children[1]);
    case "annotated_type":
      return lowerType(source, children[0]!);
    case "wildcard":
      return children.length > 0
        ? make.operation(node, "readonly", all(children.slice(-1)))
        : make.operation(node, "any", []);
    default:
      return make.primitive(node, node.type === "void_type" ? "none" : source.text(node));
  }
}

export function withDimensions(source: Source, type: Node, dimensions: Syntax | undefined): Node {
  const brackets = dimensions ? source.text(dimensions).split("[").slice(1) : [];
  return brackets.reduce<Node>((element) => make.collection(type, "list", [element]), type);
}

/** A variable's type; nothing for `var`. */
export function lowerDeclaredType(source: Source, node: Syntax): Node | undefined {
  return source.text(node) === "var" ? undefined : lowerType(source, node);
}

export function lowerTypeParameters(source: Source, owner: Syntax): TypeParameter[] {
  return (childOfType(owner, "type_parameters")?.children ?? []).map((node) => {
    const bounds = childOfType(node, "type_bound")?.children.map((bound) => lowerType(source, bound));
    const name = source.text(childOfType(node, "type_identifier")!);
    return make.typeParameter(node, name, bounds && make.operation(node, "&", bounds));
  });
}
