/** Lowers the macros of `Kernel` that are control flow. */
import type { Block, Handler, Node, Span } from "../code.ts";
import { arm, matchTest, patternTest } from "../idioms.ts";
import * as make from "../nodes.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lower, lowerAll } from "./expressions.ts";
import { headOf, lowerArm } from "./functions.ts";
import { type Form, type Lowering, sidesOf } from "./lowering.ts";
import { lowerBody } from "./modules.ts";
import { lowerPattern } from "./patterns.ts";

function blockOf(lowering: Lowering, form: Form, section: string): Block | undefined {
  const nodes = form.sections.get(section);
  const at = nodes?.[0] ? { start: nodes[0].start, end: nodes.at(-1)!.end } : form;
  return nodes && make.block(at, lowerBody(lowering, nodes));
}

function clausesIn(form: Form, section: string): Syntax[] {
  return form.sections.get(section)?.filter(({ type }) => type === "stab_clause") ?? [];
}

export function lowerSwitch(lowering: Lowering, at: Span, subject: Node, clauses: readonly Syntax[]): Node {
  return make.operation(at, "switch", [
    subject,
    ...clauses.map((clause) => lowerArm(lowering, headOf(lowering, clause))),
  ]);
}

/** The `do` of a form, inside a `try` if it rescues, catches or cleans up. */
export function lowerSections(lowering: Lowering, form: Form): Block {
  const body = blockOf(lowering, form, "do") ?? make.block(form, []);
  if (form.sections.size < 2) return body;
  const handlers = ["rescue", "catch"].flatMap((section) =>
    clausesIn(form, section).map((clause) => lowerHandler(lowering, clause, section)),
  );
  if (form.sections.has("else"))
    body.body.push(lowerSwitch(lowering, form, body.body.pop() ?? make.literal(form, null), clausesIn(form, "else")));
  return make.block(form, [make.attempt(form, body, handlers, blockOf(lowering, form, "after"))]);
}

/** `error in [A, B] ->`, `A ->` or a pattern. */
function lowerHandler(lowering: Lowering, clause: Syntax, section: string): Handler {
  const { params, guard, body } = headOf(lowering, clause);
  const [first] = params;
  const [name, caught] =
    sidesOf(first, "in") ?? (section === "rescue" && first?.type !== "identifier" ? [undefined, first] : []);
  const types = lowerAll(lowering, caught?.type === "list" ? caught.children : caught ? [caught] : []);
  const patterns = (caught ? (name ? [name] : []) : params).map((param) => lowerPattern(lowering, param));
  const block = body();
  if (guard) block.body.unshift(make.operation(guard, "when", [lower(lowering, guard)]));
  return make.handler(
    clause,
    types,
    patterns.length > 1 ? make.collection(clause, "tuple", patterns) : patterns[0],
    block,
  );
}

/** `piped` is the value that a pipe puts before the arguments. */
export function lowerControl(lowering: Lowering, form: Form, piped: Node | undefined): Node | undefined {
  const subject = (): Node => piped ?? (form.args[0] ? lower(lowering, form.args[0]) : make.literal(form, null));
  if (!form.sections.has("do")) return undefined;
  switch (form.name) {
    case "if":
    case "unless": {
      const test = form.name === "if" ? subject() : make.operation(form, "!", [subject()]);
      return make.branch(form, test, blockOf(lowering, form, "do")!, blockOf(lowering, form, "else"));
    }
    case "case":
      return lowerSwitch(lowering, form, subject(), clausesIn(form, "do"));
    case "receive":
    case "cond": {
      const conditions = clausesIn(form, form.name === "cond" ? "do" : "after").map((clause) =>
        headOf(lowering, clause),
      );
      const patterns =
        form.name === "cond" ? [] : clausesIn(form, "do").map((clause) => lowerArm(lowering, headOf(lowering, clause)));
      const arms = conditions.map((head) => arm(head, lowerAll(lowering, head.params), head.body()));
      return make.operation(form, "switch", [
        form.name === "cond" ? make.literal(form, true) : make.operation(form, "receive", []),
        ...patterns,
        ...arms,
      ]);
    }
    case "try":
      return lowerSections(lowering, form);
    case "with":
      return lowerWith(lowering, form);
    case "for":
      return lowerComprehension(lowering, form);
    case "quote":
      return lowerQuote(lowering, form);
    default:
      return undefined;
  }
}

/** `pattern <- value`, with any guard as a second test. */
function lowerGenerator(lowering: Lowering, node: Syntax): { pattern: Node; value: Node; guards: Node[] } | undefined {
  const sides = sidesOf(node.type === "bitstring" ? node.children.at(-1) : node, "<-");
  if (!sides) return undefined;
  const [pattern, guard] = sidesOf(sides[0], "when") ?? [sides[0]];
  return {
    pattern: lowerPattern(lowering, pattern),
    value: lower(lowering, sides[1]),
    guards: lowerAll(lowering, guard ? [guard] : []),
  };
}

/** A branch whose test matches each step in turn. */
function lowerWith(lowering: Lowering, form: Form): Node {
  const steps = form.args.flatMap((step) => {
    const generator = lowerGenerator(lowering, step);
    if (!generator) return lower(lowering, step);
    // The guard stands before the value, and sees the pattern's names.
    const at = generator.guards.length > 0 ? generator.pattern : step;
    return [make.variable(at, generator.pattern, undefined, generator.value), ...generator.guards];
  });
  const otherwise = form.sections.has("else")
    ? lowerSwitch(lowering, form, make.operation(form, "unmatched", []), clausesIn(form, "else"))
    : undefined;
  return make.branch(form, make.operation(form, "&&", steps), blockOf(lowering, form, "do")!, otherwise);
}

/** Loops and branches around the body, which ends the block of the innermost. */
function lowerComprehension(lowering: Lowering, form: Form): Node {
  const reducing = clausesIn(form, "do");
  const body =
    reducing.length > 0
      ? lowerSwitch(lowering, form, make.operation(form, "accumulator", []), reducing)
      : blockOf(lowering, form, "do")!;
  const loops = form.args.reduceRight<Node>((inner, step) => {
    const generator = lowerGenerator(lowering, step);
    const block = make.block(form, [inner]);
    if (!generator)
      return sidesOf(step, "=")
        ? make.block(form, [lower(lowering, step), inner])
        : make.branch(form, lower(lowering, step), block);
    const { pattern, value, guards } = generator;
    return make.each(
      form,
      make.variable(pattern, pattern),
      value,
      guards[0] ? make.block(form, [make.branch(form, guards[0], block)]) : block,
    );
  }, body);
  const options = [...form.options].map(([name, value]) => make.pair(value, name, lower(lowering, value)));
  return options.length > 0 ? make.operation(form, "for", [loops, ...options]) : loops;
}

/** The names in `bind_quoted` are variables of the quoted code. */
function lowerQuote(lowering: Lowering, form: Form): Node {
  const bound = (form.options.get("bind_quoted")?.children[0]?.children ?? []).filter(({ type }) => type === "pair");
  const variables = bound.map((pair) =>
    make.variable(
      pair,
      make.name(pair, lowering.keyOf(pair.children[0]!)),
      undefined,
      lower(lowering, pair.children[1]!),
    ),
  );
  const { quoted, open } = lowering;
  lowering.quoted = true;
  const body = make.block(form, [...variables, ...blockOf(lowering, form, "do")!.body]);
  Object.assign(lowering, { quoted, open });
  return make.operation(form, "quote", [body]);
}

/** `match?(pattern, value)` holds a `switch` that gives `true` for the pattern. */
export function lowerMatch(lowering: Lowering, at: Span, written: Syntax, subject: Node): Node {
  const [pattern, guard] = sidesOf(written, "when") ?? [written];
  const tests = [patternTest(lowerPattern(lowering, pattern)), ...lowerAll(lowering, guard ? [guard] : [])];
  return matchTest(at, subject, tests);
}
