/** Lowers Java's expressions. */
import type { Node, Span } from "../code.ts";
import { Trait } from "../facts.ts";
import { binary } from "../idioms.ts";
import { numberLiteral, unary, unescapeText, withoutIndentation } from "../literals.ts";
import * as make from "../nodes.ts";
import { childOfType, field, type Source } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { anonymousClass, lowerParameters } from "./declarations.ts";
import { lowerBlock, lowerSwitch } from "./statements.ts";
import { lowerDeclaredType, lowerType, qualified, withDimensions } from "./types.ts";

export function lowerAll(source: Source, nodes: readonly Syntax[]): Node[] {
  return nodes.map((node) => lower(source, node));
}

function typed(node: Node, primitive: string): Node {
  if (node.kind === "literal") node.primitive = primitive;
  return node;
}

export function lower(source: Source, node: Syntax): Node {
  const { children } = node;
  const first = children[0]!;
  switch (node.type) {
    case "identifier":
      return make.name(node, source.text(node));
    case "this":
    case "super":
      return make.receiver(node, node.type === "this" ? "self" : "super");
    case "field_access": {
      const name = children.at(-1)!;
      if (name.type === "this") return make.operation(node, "as", [make.receiver(name, "self"), lower(source, first)]);
      return qualified(node, lower(source, first), source.text(name), false);
    }
    case "method_invocation":
      return lowerInvocation(source, node);
    case "object_creation_expression": {
      const [type, body] = [field(node, "type")!, childOfType(node, "class_body")];
      const outer = first.field === "" && !first.type.endsWith("annotation") ? lower(source, first) : undefined;
      const created =
        outer && type.children.length === 0 ? make.member(type, outer, source.text(type)) : lowerType(source, type);
      const args = lowerAll(source, field(node, "arguments")!.children);
      if (body) args.push(anonymousClass(source, body, [lowerType(source, type)]));
      return created.kind === "generic"
        ? make.call(node, created.base, args, created.args, true)
        : make.call(node, created, args, [], true);
    }
    case "string_literal":
      return typed(make.literal(node, stringValue(source.text(node))), "String");
    case "character_literal":
      return typed(make.literal(node, unescapeText(source.text(node).slice(1, -1))), "char");
    case "true":
    case "false":
      return make.literal(node, node.type === "true");
    case "null_literal":
      return make.literal(node, null);
    case "binary_expression":
      return binary(node, node.tokens[0]!, lower(source, first), lower(source, children[1]!));
    case "unary_expression":
      return unary(node, node.tokens[0]!, lower(source, first));
    case "update_expression":
      return make.assign(node, lower(source, first), make.literal(node, 1), node.tokens[0]);
    case "assignment_expression":
      return make.assign(node, lower(source, first), lower(source, children[1]!), node.tokens[0]);
    case "parenthesized_expression":
    case "pattern":
    case "guard":
      return lower(source, first);
    case "ternary_expression":
      return make.branch(node, lower(source, first), lower(source, children[1]!), lower(source, children[2]!));
    case "cast_expression":
      return make.operation(node, "as", [lower(source, children.at(-1)!), lowerType(source, first)]);
    case "instanceof_expression": {
      const [type, name] = [field(node, "right"), field(node, "name")];
      const test = type ? declared(source, node, type, name) : lower(source, children.at(-1)!);
      return make.operation(node, "instanceof", [lower(source, first), test]);
    }
    case "type_pattern":
    case "record_pattern_component":
      return declared(source, node, first, children[1]);
    case "array_access":
      return make.index(node, lower(source, first), lower(source, children[1]!));
    case "array_initializer":
    case "element_value_array_initializer":
      return make.collection(node, "list", lowerAll(source, children));
    case "array_creation_expression":
      return lowerArray(source, node);
    case "lambda_expression": {
      const params = lowerParameters(source, first.type === "identifier" ? { ...first, children: [first] } : first);
      const body =
        children[1]!.type === "block" ? lowerBlock(source, children[1]!) : make.returning(lower(source, children[1]!));
      return { ...make.func(node, params, undefined, body), traits: Trait.Arrow };
    }
    case "method_reference": {
      const holder = /type/.test(first.type) ? lowerType(source, first) : lower(source, first);
      return node.tokens.includes("new") ? holder : make.member(node, holder, source.text(children.at(-1)!));
    }
    case "class_literal":
      return make.operation(node, "as", [
        make.literal(node, "class"),
        make.generic(node, make.name(node, "Class"), [lowerType(source, first)]),
      ]);
    case "switch_expression":
      return lowerSwitch(source, node);
    case "marker_annotation":
      return lowerType(source, first);
    case "annotation":
      return make.call(node, lowerType(source, first), lowerAll(source, children[1]!.children));
    case "element_value_pair":
      return make.pair(node, source.text(first), lower(source, children[1]!));
    default:
      return node.type.endsWith("_literal")
        ? lowerNumber(node, source.text(node))
        : make.operation(node, node.type, lowerAll(source, children));
  }
}

/** A type that is tested for, with the name that then has it. */
function declared(source: Source, at: Span, type: Syntax, name: Syntax | undefined): Node {
  return make.variable(at, name ? lower(source, name) : make.operation(at, "_", []), lowerDeclaredType(source, type));
}

function lowerInvocation(source: Source, node: Syntax): Node {
  const [object, name] = [field(node, "object"), field(node, "name")!];
  const receiver = object && lower(source, childOfType(node, "super") ?? object);
  const callee = receiver
    ? make.member({ start: node.start, end: name.end }, receiver, source.text(name))
    : lower(source, name);
  const typeArgs = field(node, "type_arguments")?.children.map((type) => lowerType(source, type));
  return make.call(node, callee, lowerAll(source, field(node, "arguments")!.children), typeArgs);
}

function lowerArray(source: Source, node: Syntax): Node {
  const [element, ...parts] = node.children.filter(({ type }) => !type.endsWith("annotation"));
  const dimensions = parts.filter(({ type }) => type.startsWith("dimensions"));
  const type = dimensions.reduce((inner, part) => withDimensions(source, inner, part), lowerType(source, element!));
  const values = childOfType(node, "array_initializer");
  if (values) return { ...make.collection(node, "list", lowerAll(source, values.children)), type };
  return make.operation(node, "as", [make.operation(node, "array", lowerAll(source, dimensions)), type]);
}

function lowerNumber(node: Syntax, text: string): Node {
  const isFloat = node.type.includes("floating");
  const suffix = (isFloat ? /[fd]$/i : /l$/i).exec(text)?.[0].toLowerCase() ?? "";
  const primitive = isFloat ? (suffix === "f" ? "float" : "double") : suffix ? "long" : "int";
  return typed(numberLiteral(node, suffix ? text.slice(0, -1) : text), primitive);
}

/** A text block loses its first line and the indentation that its lines share. */
function stringValue(text: string): string {
  if (!text.startsWith('"""')) return unescapeText(text.slice(1, -1));
  return unescapeText(withoutIndentation(text.slice(3, -3)));
}
