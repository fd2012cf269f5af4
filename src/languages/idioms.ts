/** Constructs that several languages have, each in the one shape that the rest of Holdfast reads. */
import type { Block, Branch, Node, Operation, Span } from "./code.ts";
import * as make from "./nodes.ts";
import { operandsOf, partsOf } from "./walk.ts";

export function asBlock(node: Node): Block {
  return node.kind === "block" ? node : make.block(node, [node]);
}

/** One arm of a `switch`. With no tests, it is the default. */
export function arm(at: Span, tests: Node[], body: Node): Branch {
  return make.branch(at, make.operation(tests[0] ?? at, "case", tests), asBlock(body));
}

/** A pattern as an arm's test: a plain value if it declares nothing. */
export function patternTest(pattern: Node): Node {
  return captures(pattern) ? make.variable(pattern, pattern) : (operandsOf(pattern, "^")?.[0] ?? pattern);
}

function captures(pattern: Node | undefined): boolean {
  if (!pattern || operandsOf(pattern, "^")) return false;
  const parts = pattern.kind === "call" ? pattern.args : "items" in pattern ? pattern.items : partsOf(pattern);
  return pattern.kind === "name" || parts.some(captures);
}

/** Whether a value matches a pattern, as a `switch` that gives `true` or `false`. */
export function matchTest(at: Span, subject: Node, tests: Node[]): Node {
  return make.operation(at, "switch", [
    subject,
    arm(at, tests, make.literal(at, true)),
    arm(at, [], make.literal(at, false)),
  ]);
}

/** `for (start; test; step)`: a block that holds the loop, whose body ends with the step. */
export function countingLoop(at: Span, start: Node[], test: Node | undefined, step: Node[], body: Block): Block {
  return make.block(at, [...start, make.loop(at, test, make.block(body, [body, ...step]))]);
}

export function loopJump(at: Span, statement: string, label: string | undefined): Node {
  return make.jump(
    at,
    statement === "break_statement" ? "break" : "continue",
    label === undefined ? undefined : make.literal(at, label),
  );
}

export function doWhile(at: Span, body: Block, test: Node): Node {
  const stop = make.branch(test, make.operation(test, "!", [test]), make.block(test, [make.jump(test, "break")]));
  return make.loop(at, undefined, make.block(at, [body, stop]));
}

/** A chain of `+`, `&&` or `||` is one operation. */
export function binary(at: Span, operator: string, left: Node, right: Node): Operation {
  const chained = operator === "+" || operator === "&&" || operator === "||" ? operandsOf(left, operator) : undefined;
  const operands = chained ?? [left];
  operands.push(right);
  return make.operation(at, operator, operands);
}

/** Makes a block's last expression a `return`, inside each arm if it branches. */
export function returnLast(block: Block): Block {
  const last = block.body.at(-1);
  if (last) block.body[block.body.length - 1] = returned(last);
  return block;
}

function returned(node: Node): Node {
  switch (node.kind) {
    case "block":
      return returnLast(node);
    case "if":
      node.whenTrue = returnLast(asBlock(node.whenTrue));
      node.whenFalse &&= returnLast(asBlock(node.whenFalse));
      return node;
    case "try":
      for (const { body } of [node, ...node.handlers]) returnLast(body);
      return node;
    case "return":
    case "throw":
    case "break":
    case "continue":
    case "variable":
    case "import":
    case "type":
      return node;
    default:
      if (node.kind === "loop" && node.body.kind === "block") return node;
      if (!operandsOf(node, "switch")) return make.jump(node, "return", node);
      for (const branch of operandsOf(node, "switch")!.slice(1)) returned(branch);
      return node;
  }
}
