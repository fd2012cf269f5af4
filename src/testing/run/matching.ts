/** Patterns that can fail to match: `{:ok, seat}`, `Some(size)`. */
import type { Branch, Node, Operation } from "../../languages/code.ts";
import { spelling } from "../../languages/walk.ts";
import { memberOf, operate } from "../terms/operate.ts";
import { literal, opaque, type Term, TRUE } from "../terms/term.ts";
import { isVariant, payloadOf } from "../terms/variants.ts";
import { evaluate, keyName } from "./expressions.ts";
import { bind } from "./patterns.ts";
import type { Run } from "./run.ts";
import type { Scope } from "./scope.ts";

/** Gives a pattern's names their values, and returns the condition under which it matches. */
export function match(run: Run, pattern: Node, value: Term, scope: Scope): Term {
  const all = (conditions: Term[]): Term => operate("&&", [TRUE, ...conditions]);
  const inner = (part: Node, of: Term): Term => match(run, part, of, scope);
  switch (pattern.kind) {
    case "name":
      bind(run, pattern, value, scope, true);
      return TRUE;
    case "variable":
      return inner(pattern.target, value);
    case "list":
    case "tuple": {
      const isOpen = pattern.items.some((item) => item.kind === "operation" && /^(cons|\.\.\.?)$/.test(item.operator));
      const items = pattern.items.flatMap((item) =>
        item.kind === "operation" && item.operator === "cons" ? item.operands.slice(0, -1) : item,
      );
      const length = operate(isOpen ? ">=" : "==", [memberOf(value, "length"), literal(items.length)]);
      return all([length, ...items.map((item, index) => inner(item, memberOf(value, `${index}`)))]);
    }
    case "object":
    case "map": {
      const type = pattern.type ? [opaque("instanceof", value, evaluate(run, pattern.type, scope))] : [];
      const fields = pattern.items.flatMap((item) =>
        item.kind === "pair"
          ? inner(item.value, memberOf(value, item.key ? keyName(evaluate(run, item.key, scope)) : item.name))
          : [],
      );
      return all([...type, ...fields]);
    }
    case "call": {
      const name = spelling(pattern).split(".").at(-1)!;
      return all([
        isVariant(value, name),
        ...pattern.args.map((argument, index) => inner(argument, payloadOf(value, name, index))),
      ]);
    }
    case "operation":
      if (pattern.operator === "@") return all(pattern.operands.map((operand) => inner(operand, value)));
      if (pattern.operator === "|")
        return operate(
          "||",
          pattern.operands.map((operand) => inner(operand, value)),
        );
      if (pattern.operator === "ref" || pattern.operator === "deref") return inner(pattern.operands[0]!, value);
      if (/^(_|\.\.\.?)$/.test(pattern.operator)) return TRUE;
  }
  return operate("==", [value, evaluate(run, pattern, scope)]);
}

/** The condition under which an arm of a `switch` is taken, if no earlier one is. */
export function armCondition(run: Run, { test }: Branch, value: Term, scope: Scope): Term {
  const [first, ...rest] = (test as Operation).operands;
  if (!first || first.kind === "assign") return TRUE;
  const fits = (node: Node): Term => {
    const isPattern =
      node.kind === "variable" ||
      (node.kind === "operation" && node.operator === "_") ||
      (node.kind === "call" &&
        /^[A-Z]/.test(spelling(node).split(".").at(-1)!) &&
        value !== TRUE &&
        !scope.file.rules.impliesInterfaces);
    if (isPattern) return match(run, node, value, scope);
    const other = evaluate(run, node, scope);
    return value.key === TRUE.key ? other : operate("==", [value, other]);
  };
  // After a pattern that binds names comes its guard. After a value come other values.
  return first.kind === "variable"
    ? operate("&&", [fits(first), ...rest.map((guard) => evaluate(run, guard, scope))])
    : operate("||", [first, ...rest].map(fits));
}
