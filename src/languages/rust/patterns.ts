/** Lowers Rust's patterns. */
import type { Node } from "../code.ts";
import * as make from "../nodes.ts";
import { field } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lower } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";
import { lowerPath, nameOf } from "./paths.ts";
import { lowerType } from "./types.ts";

/** The grammar gives `_` no node, so the gaps between the others show where one stands. */
function lowerPositions(lowering: Lowering, owner: Syntax, nodes: readonly Syntax[], start: number): Node[] {
  const blanks = (from: number, to: number): Node[] =>
    [...lowering.text({ start: from, end: to }).matchAll(/(?<=^|[\s,([])_(?=[\s,)\]]|$)/g)].map(() =>
      make.operation(owner, "_", []),
    );
  if (!owner.tokens.includes("_")) return nodes.map((node) => lowerPattern(lowering, node));
  const items = nodes.flatMap((node, index) => [
    ...blanks(nodes[index - 1]?.end ?? start, node.start),
    lowerPattern(lowering, node),
  ]);
  return [...items, ...blanks(nodes.at(-1)?.end ?? start, owner.end)];
}

/** A pattern that may be `_`, and so absent. */
export function lowerOptionalPattern(lowering: Lowering, owner: Syntax, node: Syntax | undefined): Node {
  return node ? lowerPattern(lowering, node) : make.operation(owner, "_", []);
}

export function lowerPattern(lowering: Lowering, node: Syntax): Node {
  const { children } = node;
  switch (node.type) {
    case "identifier":
      // By convention, a name with a capital is a constant or a variant.
      if (!/^\p{Lu}/u.test(lowering.text(node))) return make.name(node, nameOf(lowering, node));
      return make.operation(node, "^", [lowerPath(lowering, node)]);
    case "tuple_pattern":
    case "slice_pattern":
      return make.collection(
        node,
        node.type === "tuple_pattern" ? "tuple" : "list",
        lowerPositions(lowering, node, children, node.start),
      );
    case "tuple_struct_pattern":
      return make.call(
        node,
        lowerPath(lowering, children[0]!),
        lowerPositions(lowering, node, children.slice(1), children[0]!.end),
      );
    case "struct_pattern": {
      const items = children
        .slice(1)
        .filter(({ type }) => type === "field_pattern")
        .map((item) => lowerField(lowering, item));
      return { ...make.collection(node, "object", items), type: lowerType(lowering, children[0]!) };
    }
    case "ref_pattern":
    case "mut_pattern":
    case "reference_pattern":
      return lowerOptionalPattern(
        lowering,
        node,
        children.findLast(({ type }) => type !== "mutable_specifier"),
      );
    case "or_pattern":
    case "captured_pattern":
      return make.operation(
        node,
        node.type === "or_pattern" ? "|" : "@",
        children.map((child) => lowerPattern(lowering, child)),
      );
    case "remaining_field_pattern":
      return make.operation(node, "rest", []);
    default: {
      const value = lower(lowering, node);
      return value.kind === "literal" ? value : make.operation(node, "^", [value]);
    }
  }
}

function lowerField(lowering: Lowering, node: Syntax): Node {
  const name = field(node, "name")!;
  const isShort = name.type === "shorthand_field_identifier";
  const text = nameOf(lowering, name);
  return make.pair(
    node,
    text,
    isShort ? make.name(name, text) : lowerOptionalPattern(lowering, node, field(node, "pattern")),
  );
}
