/** Lowers Elixir's patterns. */
import type { Node } from "../code.ts";
import * as make from "../nodes.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lower, lowerCollection } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";

export function lowerPattern(lowering: Lowering, node: Syntax): Node {
  const { children } = node;
  const inner = (child: Syntax): Node => lowerPattern(lowering, child);
  if (node.type === "identifier" && !lowering.text(node).startsWith("__"))
    return lowering.text(node) === "_" ? make.operation(node, "_", []) : make.name(node, lowering.text(node));
  if (node.type === "block" && children.length === 1) return inner(children[0]!);
  if (node.type === "binary_operator" && node.tokens[0] !== "..") {
    const operator = node.tokens[0] === "=" ? "@" : node.tokens[0] === "|" ? "cons" : node.tokens[0]!;
    const [left, right] = children as [Syntax, Syntax];
    return make.operation(node, operator, [
      inner(left),
      operator === "::" ? make.literal(right, lowering.text(right)) : inner(right),
    ]);
  }
  const collection = lowerCollection(lowering, node, inner);
  if (collection) return collection;
  const value = lower(lowering, node.tokens[0] === "^" ? children[0]! : node);
  return value.kind === "literal" ? value : make.operation(node, "^", [value]);
}
