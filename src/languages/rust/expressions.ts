/** Lowers Rust's expressions and statements. */
import type { Block, Node } from "../code.ts";
import { Trait } from "../facts.ts";
import { arm, asBlock, binary, patternTest, returnLast } from "../idioms.ts";
import { numberLiteral, unary, unescapeText } from "../literals.ts";
import * as make from "../nodes.ts";
import { field } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lowerItems, lowerParameters } from "./items.ts";
import type { Lowering } from "./lowering.ts";
import { lowerMacro } from "./macros.ts";
import { lowerPath, nameOf } from "./paths.ts";
import { lowerOptionalPattern } from "./patterns.ts";
import { lowerOptionalType, lowerType, lowerTypes } from "./types.ts";

const NO_VALUE = /^(attribute_item|label|mutable_specifier)$/;

export function lowerAll(lowering: Lowering, nodes: readonly Syntax[]): Node[] {
  return nodes.filter(({ type }) => !NO_VALUE.test(type)).map((node) => lower(lowering, node));
}

export function lowerBlock(lowering: Lowering, node: Syntax): Block {
  return make.block(node, lowerItems(lowering, node.children, true));
}

/** `let … else` is the declaration, then a branch on the operation `unmatched`. */
export function lowerStatement(lowering: Lowering, node: Syntax): Node[] {
  if (node.type !== "let_declaration") return [lower(lowering, node)];
  const [value, otherwise] = [field(node, "value"), field(node, "alternative")];
  const target = lowerOptionalPattern(lowering, node, field(node, "pattern"));
  const variable = make.variable(
    node,
    target,
    lowerOptionalType(lowering, field(node, "type")),
    value && lower(lowering, value),
  );
  return otherwise
    ? [variable, make.branch(otherwise, make.operation(otherwise, "unmatched", []), lowerBlock(lowering, otherwise))]
    : [variable];
}

export function lower(lowering: Lowering, node: Syntax): Node {
  const { children } = node;
  const [first, last] = [children[0]!, children.at(-1)!];
  switch (node.type) {
    case "identifier":
    case "scoped_identifier":
      return lowerPath(lowering, node);
    case "self":
      return make.receiver(node, "self");
    case "field_expression": {
      const object = lower(lowering, first);
      if (last.type === "integer_literal") return make.index(node, object, lower(lowering, last));
      return make.member(node, object, nameOf(lowering, last));
    }
    case "call_expression": {
      const [callee, args] = [lower(lowering, first), lowerAll(lowering, last.children)];
      return callee.kind === "generic"
        ? make.call(node, callee.base, args, callee.args)
        : make.call(node, callee, args);
    }
    case "generic_function":
      return make.generic(node, lower(lowering, first), lowerTypes(lowering, last.children));
    case "macro_invocation":
      return lowerMacro(lowering, node);
    case "string_literal":
    case "char_literal":
      return make.literal(
        node,
        unescapeText(
          lowering
            .text(node)
            .replace(/^[bc]?./, "")
            .slice(0, -1),
        ),
      );
    case "raw_string_literal":
      return make.literal(
        node,
        lowering.text(node).slice(lowering.text(node).indexOf('"') + 1, lowering.text(node).lastIndexOf('"')),
      );
    case "integer_literal":
    case "float_literal":
      return numberLiteral(
        node,
        lowering
          .text(node)
          .replace(/[iu](\d+|size)$|(?<!^0x.*)f(32|64)$/, "")
          .replace(/^0+(?=\d)/, ""),
      );
    case "boolean_literal":
      return make.literal(node, lowering.text(node) === "true");
    case "unit_expression":
      return make.literal(node, undefined);
    case "binary_expression":
      return binary(node, node.tokens[0]!, lower(lowering, first), lower(lowering, last));
    case "let_chain":
      return make.operation(node, "&&", lowerAll(lowering, children));
    case "unary_expression":
    case "negative_literal":
      return unary(node, node.tokens[0] === "*" ? "deref" : node.tokens[0]!, lower(lowering, last));
    case "reference_expression":
      return make.operation(node, "ref", [lower(lowering, last)]);
    case "try_expression":
    case "await_expression":
      return make.operation(node, node.tokens[0]!, [lower(lowering, first)]);
    case "assignment_expression":
    case "compound_assignment_expr":
      return make.assign(
        node,
        lowering.text(first) === "_" ? make.operation(first, "_", []) : lower(lowering, first),
        lower(lowering, last),
        node.tokens[0],
      );
    case "type_cast_expression":
      return make.operation(node, "as", [lower(lowering, first), lowerType(lowering, last)]);
    case "parenthesized_expression":
    case "else_clause":
    case "unsafe_block":
    case "const_block":
      return lower(lowering, last);
    case "index_expression": {
      const key = lower(lowering, last);
      return make.index(
        node,
        lower(lowering, first),
        last.type === "range_expression" ? make.operation(last, "slice", [key]) : key,
      );
    }
    case "tuple_expression":
      return make.collection(node, "tuple", lowerAll(lowering, children));
    case "array_expression":
      return field(node, "length")
        ? make.operation(node, "repeat", lowerAll(lowering, children))
        : make.collection(node, "list", lowerAll(lowering, children));
    case "struct_expression":
      return {
        ...make.collection(node, "object", lowerAll(lowering, last.children)),
        type: lowerType(lowering, first),
      };
    case "field_initializer":
    case "shorthand_field_initializer":
      return make.pair(
        node,
        nameOf(
          lowering,
          children.find(({ type }) => type !== "attribute_item")!,
        ),
        lower(lowering, last),
      );
    case "base_field_initializer":
      return make.operation(node, "...", [lower(lowering, first)]);
    case "closure_expression": {
      const body = field(node, "body");
      const params = lowerParameters(lowering, field(node, "parameters")!);
      const returns = lowerOptionalType(lowering, field(node, "return_type"));
      return {
        ...make.func(node, params, returns, body && returnLast(asBlock(lower(lowering, body)))),
        traits: Trait.Arrow,
      };
    }
    default:
      return lowerControl(lowering, node);
  }
}

function lowerControl(lowering: Lowering, node: Syntax): Node {
  const children = node.children.filter(({ type }) => type !== "label");
  const [first, last] = [children[0]!, children.at(-1)!];
  switch (node.type) {
    case "block":
      return lowerBlock(lowering, node);
    case "if_expression":
      return make.branch(
        node,
        lower(lowering, first),
        lowerBlock(lowering, children[1]!),
        children[2] && asBlock(lower(lowering, children[2])),
      );
    case "let_condition":
      return make.variable(
        node,
        lowerOptionalPattern(lowering, node, children.at(-2)),
        undefined,
        lower(lowering, last),
      );
    case "match_expression":
      return make.operation(node, "switch", [
        lower(lowering, first),
        ...last.children.filter(({ type }) => type === "match_arm").map((item) => lowerArm(lowering, item)),
      ]);
    case "while_expression":
    case "loop_expression":
      return make.loop(node, first === last ? undefined : lower(lowering, first), lowerBlock(lowering, last));
    case "for_expression": {
      const target = lowerOptionalPattern(lowering, node, children.at(-3));
      return make.each(
        node,
        make.variable(target, target),
        lower(lowering, children.at(-2)!),
        lowerBlock(lowering, last),
      );
    }
    case "return_expression":
    case "break_expression":
    case "continue_expression":
      return make.jump(node, node.tokens[0] as "return" | "break" | "continue", first && lower(lowering, first));
    default:
      return make.operation(
        node,
        node.type.startsWith("range") ? node.tokens[0]! : node.type,
        lowerAll(lowering, children),
      );
  }
}

/** The tests of an arm, or of `matches!`. A lone `_` gives none. */
export function lowerTests(lowering: Lowering, head: Syntax): Node[] {
  const [pattern, guard] = [head.children.find((child) => !child.field), field(head, "condition")];
  if (!pattern && !guard) return [];
  return [patternTest(lowerOptionalPattern(lowering, head, pattern)), ...(guard ? [lower(lowering, guard)] : [])];
}

function lowerArm(lowering: Lowering, node: Syntax): Node {
  return arm(node, lowerTests(lowering, node.children.at(-2)!), lower(lowering, node.children.at(-1)!));
}
