/** Lowers Rust's types. */
import type { Node, TypeParameter } from "../code.ts";
import * as make from "../nodes.ts";
import { childOfType, field } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lower } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";
import { lowerPath } from "./paths.ts";

const IGNORED =
  /^(lifetime|lifetime_parameter|for_lifetimes|mutable_specifier|removed_trait_bound|use_bounds|attribute_item)$/;

export function lowerTypes(lowering: Lowering, nodes: readonly Syntax[]): Node[] {
  return nodes.filter(({ type }) => !IGNORED.test(type)).map((type) => lowerType(lowering, type));
}

export function lowerOptionalType(lowering: Lowering, node: Syntax | undefined): Node | undefined {
  return node && lowerType(lowering, node);
}

export function lowerType(lowering: Lowering, node: Syntax): Node {
  const { children } = node;
  switch (node.type) {
    case "identifier":
    case "type_identifier":
    case "scoped_identifier":
    case "scoped_type_identifier":
      return lowering.text(node) === "_" ? make.operation(node, "any", []) : lowerPath(lowering, node);
    case "primitive_type":
    case "unit_type":
    case "never_type":
      return make.primitive(node, node.type === "primitive_type" ? lowering.text(node) : "none");
    case "generic_type":
    case "generic_type_with_turbofish": {
      const [base, args] = [lowerType(lowering, children[0]!), lowerTypes(lowering, children[1]!.children)];
      return args.length > 0 ? make.generic(node, base, args) : base;
    }
    case "reference_type":
    case "pointer_type":
      return make.operation(node, "pointer", [lowerType(lowering, children.at(-1)!), ...mutability(node)]);
    case "abstract_type":
    case "dynamic_type":
    case "bracketed_type":
    case "higher_ranked_trait_bound":
    case "type_binding":
      return lowerType(lowering, children.at(-1)!);
    case "bounded_type":
    case "trait_bounds":
    case "qualified_type":
      return make.operation(node, "&", lowerTypes(lowering, children));
    case "tuple_type":
      // `&(impl A + B)` is no tuple.
      if (children.length === 1 && !lowering.text({ start: children[0]!.end, end: node.end }).includes(","))
        return lowerType(lowering, children[0]!);
      return make.collection(node, "tuple", lowerTypes(lowering, children));
    case "array_type": {
      const [list, length] = [
        make.collection(node, "list", lowerTypes(lowering, children.slice(0, 1))),
        field(node, "length"),
      ];
      return length
        ? make.operation(node, "readonly", [list, make.operation(length, "typeof", [lower(lowering, length)])])
        : list;
    }
    case "function_type": {
      const written = field(node, "parameters")!.children.map((param) => field(param, "type") ?? param);
      const params = lowerTypes(lowering, written).map((type) =>
        make.parameter(type, make.literal(type, undefined), type),
      );
      return make.func(node, params, lowerOptionalType(lowering, field(node, "return_type")));
    }
    default:
      return make.operation(node, "typeof", [lower(lowering, node)]);
  }
}

function mutability(node: Syntax): Node[] {
  return childOfType(node, "mutable_specifier") ? [make.literal(node, "mut")] : [];
}

/** A `where` clause adds to the bounds of the parameters that it names. */
export function lowerTypeParameters(lowering: Lowering, owner: Syntax): TypeParameter[] {
  const predicates = childOfType(owner, "where_clause")?.children ?? [];
  const written = childOfType(owner, "type_parameters")?.children.filter(({ type }) => !IGNORED.test(type));
  return (written ?? []).map((node) => {
    const name = lowering.text(node.children[0] ?? node);
    const more = predicates
      .filter(({ children }) => lowering.text(children[0]!) === name)
      .map(({ children }) => children[1]!);
    const bounds = [field(node, "bounds"), ...more].flatMap((list) => lowerTypes(lowering, list?.children ?? []));
    const bound = bounds.length > 0 ? make.operation(node, "&", bounds) : undefined;
    return make.typeParameter(node, name, bound, lowerOptionalType(lowering, field(node, "default_type")));
  });
}
