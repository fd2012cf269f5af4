/** Lowers Go's expressions. */
import type { Collection, Node } from "../code.ts";
import { binary } from "../idioms.ts";
import { numberLiteral, unary, unescapeText } from "../literals.ts";
import * as make from "../nodes.ts";
import { field, type Source } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { operandsOf, spelling } from "../walk.ts";
import { lowerFunction, lowerType } from "./declarations.ts";

const UNARY: Record<string, string> = { "&": "ref", "*": "deref", "<-": "?" };

export function lowerAll(source: Source, nodes: readonly Syntax[]): Node[] {
  return nodes.map((node) => lower(source, node));
}

export function lower(source: Source, node: Syntax): Node {
  const { children } = node;
  const first = children[0]!;
  switch (node.type) {
    case "identifier": {
      const name = source.text(node);
      return name === "_" ? make.operation(node, "_", []) : make.name(node, name);
    }
    case "selector_expression":
      return make.member(node, lower(source, first), source.text(children[1]!));
    case "call_expression":
      return lowerCall(source, node);
    case "interpreted_string_literal":
    case "rune_literal":
      return make.literal(node, unescapeText(source.text(node).slice(1, -1)));
    case "raw_string_literal":
      return make.literal(node, source.text(node).slice(1, -1));
    case "int_literal":
    case "float_literal":
    case "imaginary_literal":
      return numberLiteral(node, source.text(node));
    case "true":
    case "false":
      return make.literal(node, node.type === "true");
    case "nil":
      return make.literal(node, null);
    case "binary_expression":
      return binary(node, node.tokens[0]!, lower(source, first), lower(source, children[1]!));
    case "unary_expression":
      return unary(node, UNARY[node.tokens[0]!] ?? node.tokens[0]!, lower(source, first));
    case "parenthesized_expression":
    case "literal_element":
      return lower(source, first);
    case "expression_list":
      return children.length === 1 ? lower(source, first) : make.collection(node, "tuple", lowerAll(source, children));
    case "index_expression":
      return make.index(node, lower(source, first), lower(source, children[1]!));
    case "slice_expression": {
      const bounds = children.slice(1);
      const shape = make.literal(node, bounds.map((bound) => bound.field).join());
      return make.index(
        node,
        lower(source, first),
        make.operation(node, "slice", [shape, ...lowerAll(source, bounds)]),
      );
    }
    case "composite_literal":
      return Object.assign(lowerElements(source, children[1]!, first), {
        start: node.start,
        type: lowerType(source, first),
      });
    case "literal_value":
      return lowerElements(source, node, undefined);
    case "func_literal":
      return lowerFunction(source, node);
    case "type_assertion_expression":
      return make.operation(node, "as", [lower(source, first), lowerType(source, children[1]!)]);
    case "type_conversion_expression":
      if (first.type === "generic_type") return callOf(node, lower(source, first), [lower(source, children[1]!)]);
      return make.operation(node, "as", [lower(source, children[1]!), lowerType(source, first)]);
    // The grammar cannot tell `rows[i][j]` from a generic type.
    case "type_identifier":
      return make.name(node, source.text(node));
    case "qualified_type":
      return make.member(node, make.name(first, source.text(first)), source.text(children[1]!));
    case "type_elem":
      return lower(source, first);
    case "generic_type":
    case "type_instantiation_expression": {
      const keys = node.type === "generic_type" ? children[1]!.children : children.slice(1);
      if (keys.length > 1)
        return make.generic(
          node,
          lower(source, first),
          keys.map((type) => lowerType(source, type)),
        );
      return make.index(node, lower(source, first), lower(source, keys[0]!));
    }
    case "variadic_argument":
      return make.operation(node, "...", lowerAll(source, children));
    default:
      if (node.type.endsWith("_type"))
        return make.operation(node, "as", [make.literal(node, null), lowerType(source, node)]);
      return make.operation(node, node.type, lowerAll(source, children));
  }
}

/** `make` and `new` take a type, and give a value of it. */
function lowerCall(source: Source, node: Syntax): Node {
  const [callee, args] = [lower(source, node.children[0]!), node.children.at(-1)!.children];
  if (
    callee.kind === "name" &&
    callee.name === "new" &&
    args[0] &&
    /^(type_)?identifier$|^(qualified_type|selector_expression)$/.test(args[0].type)
  ) {
    // The name may be a type's or a value's.
    const named = args[0].children.length > 0 ? lowerType(source, args[0]) : make.name(args[0], source.text(args[0]));
    return make.operation(node, "ref", [
      /^(true|false)$/.test(source.text(args[0]))
        ? make.literal(node, source.text(args[0]) === "true")
        : make.operation(node, "new", [named]),
    ]);
  }
  if (
    callee.kind === "name" &&
    (callee.name === "make" || callee.name === "new") &&
    args[0]?.type.match(/type|identifier/)
  )
    return make.operation(node, "as", [
      make.call(node, callee, lowerAll(source, args.slice(1))),
      lowerType(source, args[0]),
    ]);
  const typeArgs = field(node, "type_arguments")?.children.map((type) => lowerType(source, type));
  return typeArgs
    ? make.call(node, callee, lowerAll(source, args), typeArgs)
    : callOf(node, callee, lowerAll(source, args));
}

/** `pick[T](a)` reads as a call of an element. A key that looks like a type tells the two apart. */
function callOf(at: Syntax, callee: Node, args: Node[]): Node {
  if (callee.kind === "generic") return make.call(at, callee.base, args, callee.args);
  if (callee.kind !== "index") return make.call(at, callee, args);
  const key = operandsOf(callee.key, "as")?.[1] ?? operandsOf(callee.key, "deref")?.[0] ?? callee.key;
  const isType =
    key !== callee.key || /(^|\.)([A-Z]\w*|string|u?int\d*|float\d+|bool|byte|any|error)$/.test(spelling(key));
  return isType ? make.call(at, callee.object, args, [key]) : make.call(at, callee, args);
}

/** A struct with named fields is an `object`, a map a `map`, and all else a `list`. `type` is as much as is written. */
function lowerElements(source: Source, node: Syntax, type: Syntax | undefined): Collection {
  const isContainer = type !== undefined && /^(map|slice|array|implicit_length_array)_type$/.test(type.type);
  const inner = (element: Syntax): Node => {
    const value = element.children[0]!;
    if (value.type !== "literal_value") return lower(source, value);
    return lowerElements(source, value, isContainer ? type.children.at(-1) : undefined);
  };
  const items = node.children.map((element) => {
    if (element.type !== "keyed_element") return inner(element);
    const [key, value] = element.children as [Syntax, Syntax];
    const isField = !isContainer && key.children[0]!.type === "identifier";
    return make.pair(element, isField ? source.text(key) : lower(source, key), inner(value));
  });
  const [item] = items;
  if (type?.type === "map_type" || (item?.kind === "pair" && item.key)) return make.collection(node, "map", items);
  return make.collection(node, isContainer || (item && item.kind !== "pair") ? "list" : "object", items);
}
