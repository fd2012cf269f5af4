/** Lowers Elixir's expressions. */
import type { Node, Span } from "../code.ts";
import { Trait } from "../facts.ts";
import { binary } from "../idioms.ts";
import { numberLiteral, unary, unescapeText, withoutIndentation } from "../literals.ts";
import * as make from "../nodes.ts";
import { childOfType } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lowerControl, lowerMatch, lowerSections, lowerSwitch } from "./control.ts";
import { headOf, lowerClauses } from "./functions.ts";
import { isImplicit } from "./kernel.ts";
import { type Form, type Lowering, moduleNode, sidesOf } from "./lowering.ts";
import { lowerBody } from "./modules.ts";
import { lowerPattern } from "./patterns.ts";

const OPERATORS: Record<string, string> = { and: "&&", or: "||", not: "!" };
/** ExUnit's macros whose last argument is a pattern for the test's context, and those whose first is one for a message. */
const TAKES_CONTEXT: Record<string, number> = { test: 1, setup: 0, setup_all: 0 };
const TAKES_PATTERN = /^(assert|refute)_received?$/;

export function lowerAll(lowering: Lowering, nodes: readonly Syntax[]): Node[] {
  return nodes.map((node) => lower(lowering, node));
}

/** An atom is the string of its text, with its colon. */
export function lower(lowering: Lowering, node: Syntax): Node {
  const { children } = node;
  switch (node.type) {
    case "identifier":
      return lowerIdentifier(lowering, node);
    case "alias":
    case "dot": {
      const module = lowering.moduleName(node);
      return module ? moduleNode(node, module) : make.operation(node, "dot", lowerAll(lowering, children.slice(0, 1)));
    }
    case "atom":
      return make.literal(node, lowering.text(node));
    case "integer":
    case "float":
      return numberLiteral(node, lowering.text(node).replace(/^0+(?=\d)/, ""));
    case "char":
      return make.literal(node, unescapeText(lowering.text(node).slice(1)).codePointAt(0));
    case "boolean":
      return make.literal(node, lowering.text(node) === "true");
    case "nil":
      return make.literal(node, null);
    case "string":
    case "charlist":
    case "quoted_atom":
    case "sigil":
      return lowerText(lowering, node);
    case "call":
      return lowerCall(lowering, node, undefined);
    case "access_call":
      return make.index(node, lower(lowering, children[0]!), lower(lowering, children[1]!));
    case "block":
      if (children[0]?.type === "stab_clause")
        return lowerSwitch(lowering, node, make.operation(node, "clauses", []), children);
      return children.length === 1 ? lower(lowering, children[0]!) : make.block(node, lowerBody(lowering, children));
    case "anonymous_function": {
      const heads = children.map((clause) => headOf(lowering, clause));
      return heads[0] ? { ...lowerClauses(lowering, node, heads[0], heads), traits: Trait.Arrow } : make.func(node, []);
    }
    case "unary_operator":
      return lowerUnary(lowering, node);
    case "binary_operator":
      return lowerBinary(lowering, node);
    default:
      return (
        lowerCollection(lowering, node, (child) => lower(lowering, child)) ??
        make.operation(node, node.type, lowerAll(lowering, children))
      );
  }
}

/** A bare name is a variable, which a macro may have declared. */
function lowerIdentifier(lowering: Lowering, node: Syntax): Node {
  const [name, module] = [lowering.text(node), lowering.moduleName(node)];
  if (module) return moduleNode(node, module);
  return name.startsWith("_") && /^(_|__[A-Z]+__)$/.test(name)
    ? make.operation(node, name, [])
    : { ...make.name(node, name), local: true };
}

/** A struct is an `object` with its `type`. A map or a keyword list is a `map`. */
export function lowerCollection(lowering: Lowering, node: Syntax, inner: (node: Syntax) => Node): Node | undefined {
  const { children } = node;
  const entriesOf = (entry: Syntax, named: boolean): Node[] => {
    const [updated, arrow] = [sidesOf(entry, "|"), sidesOf(entry, "=>")];
    if (updated) return [make.operation(updated[0], "...", [inner(updated[0])]), ...entriesOf(updated[1], named)];
    if (arrow)
      return [
        make.pair(
          entry,
          lower(lowering, arrow[0].tokens[0] === "^" ? arrow[0].children[0]! : arrow[0]),
          inner(arrow[1]),
        ),
      ];
    if (entry.type !== "keywords") return [inner(entry)];
    return entry.children.map((pair) => {
      const key = lowering.keyOf(pair.children[0]!);
      return make.pair(pair, named ? key : make.literal(pair, `:${key}`), inner(pair.children[1]!));
    });
  };
  switch (node.type) {
    case "keywords":
      return make.collection(node, "map", entriesOf(node, false));
    case "list":
      if (children.length === 1 && children[0]!.type === "keywords") return inner(children[0]!);
      return make.collection(node, "list", children.map(inner));
    case "tuple":
      return make.collection(node, "tuple", children.map(inner));
    case "bitstring":
      return make.operation(node, "bits", children.map(inner));
    case "map": {
      const struct = childOfType(node, "struct")?.children[0];
      const module = struct && lowering.moduleName(struct);
      const items = (childOfType(node, "map_content")?.children ?? []).flatMap((entry) => entriesOf(entry, !!module));
      if (module) return { ...make.collection(node, "object", items), type: moduleNode(struct, module) };
      return make.collection(
        node,
        "map",
        struct ? [make.pair(struct, make.literal(struct, ":__struct__"), inner(struct)), ...items] : items,
      );
    }
    default:
      return undefined;
  }
}

function lowerText(lowering: Lowering, node: Syntax): Node {
  const [sigil, modifiers] = ["sigil_name", "sigil_modifiers"]
    .map((type) => childOfType(node, type))
    .map((part) => (part ? lowering.text(part) : ""));
  const content = node.children.filter(({ type }) => !type.startsWith("sigil_"));
  const isRaw = sigil !== "" && sigil !== "s";
  const textOf = (at: Span): string => (isRaw ? lowering.text(at) : unescapeText(lowering.text(at)));
  if (content.some(({ type }) => type === "interpolation")) {
    const parts = content.flatMap((part) =>
      part.type === "interpolation" ? lowerAll(lowering, part.children) : make.literal(part, textOf(part)),
    );
    return make.operation(node, isRaw ? `~${sigil}${modifiers}` : "template", parts);
  }
  const written = content.map(textOf).join("");
  const text = /^("""|''')$/.test(node.tokens.find((token) => token !== "~") ?? "")
    ? withoutIndentation(written)
    : written;
  if (sigil === "r") return make.operation(node, "regex", [make.literal(node, text), make.literal(node, modifiers)]);
  if (isRaw && sigil !== "S") return make.operation(node, `~${sigil}${modifiers}`, [make.literal(node, text)]);
  return make.literal(node, node.type === "quoted_atom" ? `:${text}` : text);
}

function lowerUnary(lowering: Lowering, node: Syntax): Node {
  const [operator, operand] = [node.tokens[0]!, node.children[0]!];
  if (operator === "@") {
    if (operand.type === "identifier") return { ...make.name(node, `@${lowering.text(operand)}`), local: true };
    return make.block(node, lowering.formOf(operand) ? lowerBody(lowering, [node]) : [lower(lowering, operand)]);
  }
  if (operator !== "&") return unary(node, OPERATORS[operator] ?? operator, lower(lowering, operand));
  if (operand.type !== "integer") return lowerCapture(lowering, node, operand);
  lowering.captured = Math.max(lowering.captured, Math.min(Number(lowering.text(operand)), 255));
  return { ...make.name(node, `&${lowering.text(operand)}`), local: true };
}

/** `&total/2` and `&total(&1, 3)` are functions that call `total`. */
function lowerCapture(lowering: Lowering, node: Syntax, operand: Syntax): Node {
  const [named, arity] = sidesOf(operand, "/") ?? [];
  const isNamed =
    arity?.type === "integer" &&
    (named!.type === "identifier" || (named!.type === "call" && named!.children.length === 1));
  const numbered = (count: number): Node[] =>
    Array.from({ length: Math.min(count, 255) }, (_, index) => make.name(node, `&${index + 1}`));
  lowering.captured = isNamed ? Number(lowering.text(arity)) : 0;
  const body = isNamed
    ? make.call(operand, calleeOf(lowering, named!.children[0] ?? named!), numbered(lowering.captured))
    : lower(lowering, operand);
  const params = numbered(lowering.captured).map((name) => make.parameter(node, name));
  return { ...make.func(node, params, undefined, make.returning(body)), traits: Trait.Arrow };
}

/** A match declares the names of its pattern. A pipe is the call that it means. */
function lowerBinary(lowering: Lowering, node: Syntax): Node {
  const [left, right] = node.children as [Syntax, Syntax];
  const operator = node.tokens.join(" ");
  if (operator === "=") return make.variable(node, lowerPattern(lowering, left), undefined, lower(lowering, right));
  if (operator === "|>" && (right.type === "call" || right.type === "identifier")) {
    const piped = lower(lowering, left);
    const call =
      right.type === "call" ? lowerCall(lowering, right, piped) : make.call(right, calleeOf(lowering, right), [piped]);
    return Object.assign(call, { start: node.start });
  }
  return binary(
    node,
    OPERATORS[operator] ?? operator,
    lower(lowering, left),
    operator === "::" ? make.literal(right, lowering.text(right)) : lower(lowering, right),
  );
}

/** What stands before the dot of a call: a module, of Elixir or Erlang, or a value. */
export function lowerHolder(lowering: Lowering, node: Syntax): Node {
  const module = lowering.moduleName(node);
  return module ? moduleNode(node, module) : lower(lowering, node);
}

function calleeOf(lowering: Lowering, target: Syntax): Node {
  if (target.type === "identifier")
    return {
      ...make.name(target, lowering.text(target)),
      tentative: lowering.quoted || (lowering.hasMacros && lowering.inArguments),
    };
  if (target.type !== "dot") return lower(lowering, target);
  const [holder, name] = target.children as [Syntax, Syntax?];
  // `run.(1)` calls a value, which a bare name in a call never is.
  if (name && lowering.text(name) === "unquote")
    return make.operation(target, "unquote", [lowerHolder(lowering, holder)]);
  if (!name) return make.operation(target, "deref", [lower(lowering, holder)]);
  return make.member(target, lowerHolder(lowering, holder), lowering.text(name));
}

function lowerCall(lowering: Lowering, node: Syntax, piped: Node | undefined): Node {
  const target = node.children[0]!;
  const form = lowering.formOf(node);
  const control = form && lowerControl(lowering, form, piped);
  if (control) return control;
  const callee = calleeOf(lowering, target);
  // Without brackets, `user.name` reads a key of a map.
  if (node.children.length === 1 && !piped && callee.kind === "member" && !lowering.moduleName(target.children[0]!))
    return make.index(node, callee.object, make.literal(target.children[1]!, `:${callee.name}`));
  const { inArguments } = lowering;
  lowering.inArguments ||= !form || !isImplicit(form.name);
  const args = form ? lowerArguments(lowering, node, form) : lowerWritten(lowering, node);
  lowering.inArguments = inArguments;
  return make.call(node, callee, piped ? [piped, ...args] : args);
}

function lowerWritten(lowering: Lowering, node: Syntax): Node[] {
  const block = childOfType(node, "do_block");
  const args = lowerAll(lowering, childOfType(node, "arguments")?.children ?? []);
  return block
    ? [...args, make.func(block, [], undefined, make.block(block, lowerBody(lowering, block.children)))]
    : args;
}

/** A `do` block is a last argument that is a function, with a test's context as its parameter. */
function lowerArguments(lowering: Lowering, node: Syntax, form: Form): Node[] {
  const { name, args, options, sections } = form;
  if (name === "match?" && args.length === 2) return [lowerMatch(lowering, form, args[0]!, lower(lowering, args[1]!))];
  if (TAKES_PATTERN.test(name) && args[0]) {
    const [pattern, guard] = sidesOf(args[0], "when") ?? [args[0]];
    const message = make.variable(
      pattern,
      lowerPattern(lowering, pattern),
      undefined,
      make.operation(pattern, "receive", []),
    );
    return [message, ...lowerAll(lowering, [...(guard ? [guard] : []), ...args.slice(1)])];
  }
  if (!sections.has("do")) return lowerWritten(lowering, node);
  const count = Object.hasOwn(TAKES_CONTEXT, name) ? TAKES_CONTEXT[name]! : args.length;
  const params = args.slice(count).map((context) => make.parameter(context, lowerPattern(lowering, context)));
  const keywords = [...options].map(([key, value]) =>
    make.pair(value, make.literal(value, `:${key}`), lower(lowering, value)),
  );
  const block = { ...make.func(form, params, undefined, lowerSections(lowering, form)), traits: Trait.Arrow };
  return [
    ...lowerAll(lowering, args.slice(0, count)),
    ...(keywords.length > 0 ? [make.collection(form, "map", keywords)] : []),
    block,
  ];
}
