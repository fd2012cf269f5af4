/** Lowers Python's expressions and patterns. */
import type { Node } from "../code.ts";
import { numberLiteral, unary } from "../literals.ts";
import * as make from "../nodes.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lowerLambda } from "./declarations.ts";
import type { Lowering } from "./lowering.ts";
import { quotingOf, unescape } from "./strings.ts";
import { lowerType, lowerTypeVariable } from "./types.ts";

const OPERATORS: Record<string, string> = { and: "&&", or: "||" };
/** Calls through which a module can gain names. */
const DYNAMIC_CALLS = new Set(["globals", "exec"]);

function lowerAll(lowering: Lowering, nodes: readonly Syntax[]): Node[] {
  return nodes.map((node) => lower(lowering, node));
}

export function lowerOptional(lowering: Lowering, node: Syntax | undefined): Node | undefined {
  return node && lower(lowering, node);
}

export function lower(lowering: Lowering, node: Syntax): Node {
  const { children } = node;
  const first = children[0]!;
  switch (node.type) {
    case "identifier":
      return make.name(node, lowering.text(node));
    case "attribute":
      return make.member(node, lower(lowering, first), lowering.text(children[1]!));
    case "call":
      return lowerCall(lowering, node);
    case "string":
      return lowerString(lowering, node);
    case "concatenated_string": {
      const parts = lowerAll(lowering, children);
      const texts = parts.flatMap((part) => (part.kind === "literal" ? `${part.value}` : []));
      if (texts.length === parts.length) return make.literal(node, texts.join(""));
      return make.operation(
        node,
        "template",
        parts.flatMap((part) => (part.kind === "operation" ? part.operands : part)),
      );
    }
    case "integer":
    case "float":
      return numberLiteral(node, lowering.text(node));
    case "true":
    case "false":
      return make.literal(node, node.type === "true");
    case "none":
      return make.literal(node, null);
    case "keyword_argument":
      return make.pair(node, lowering.text(first), lower(lowering, children[1]!));
    case "pair":
      return make.pair(node, lower(lowering, first), lower(lowering, children[1]!));
    case "list":
    case "list_pattern":
      return make.collection(node, "list", lowerAll(lowering, children));
    case "tuple":
    case "tuple_pattern":
    case "pattern_list":
    case "expression_list":
      return make.collection(node, "tuple", lowerAll(lowering, children));
    case "set":
    case "dictionary":
      return make.collection(node, node.type === "set" ? "set" : "map", lowerAll(lowering, children));
    case "subscript": {
      const keys = lowerAll(lowering, children.slice(1));
      return make.index(
        node,
        lower(lowering, first),
        keys.length === 1 ? keys[0]! : make.collection(node, "tuple", keys),
      );
    }
    case "slice":
      return make.operation(node, "slice", [
        make.literal(node, sliceShape(lowering, node)),
        ...lowerAll(lowering, children),
      ]);
    case "parenthesized_expression":
    case "as_pattern_target":
    case "interpolation":
    case "format_expression":
    case "decorator":
      return first ? lower(lowering, first) : make.name(node, lowering.text(node));
    case "comparison_operator":
      return lowerComparison(lowering, node);
    case "binary_operator":
    case "boolean_operator":
      return make.operation(node, OPERATORS[node.tokens[0]!] ?? node.tokens[0]!, lowerAll(lowering, children));
    case "not_operator":
      return make.operation(node, "!", [lower(lowering, first)]);
    case "unary_operator":
      return unary(node, node.tokens[0]!, lower(lowering, first));
    case "conditional_expression":
      return make.branch(node, lower(lowering, children[1]!), lower(lowering, first), lower(lowering, children[2]!));
    case "named_expression":
      return make.assign(node, lower(lowering, first), lower(lowering, children[1]!));
    case "lambda":
      return lowerLambda(lowering, node);
    case "list_splat":
    case "list_splat_pattern":
    case "dictionary_splat":
      return make.operation(node, "...", lowerAll(lowering, children));
    case "yield":
      return make.operation(node, node.tokens.includes("from") ? "yield*" : "yield", lowerAll(lowering, children));
    case "list_comprehension":
    case "set_comprehension":
    case "generator_expression":
      return lowerClauses(lowering, node, 1);
    case "dictionary_comprehension":
      return make.operation(node, "map of", [lowerClauses(lowering, node, 1)]);
    case "type":
      return lowerType(lowering, node);
    default:
      return make.operation(node, node.type, lowerAll(lowering, children));
  }
}

/** Which bounds a slice has, as in `x::x`. */
function sliceShape(lowering: Lowering, node: Syntax): string {
  const edges = [node.start, ...node.children.flatMap((child) => [child.start, child.end]), node.end];
  const gaps = node.children.map((_, index) => index).concat(node.children.length);
  return gaps
    .map((index) => lowering.text({ start: edges[index * 2]!, end: edges[index * 2 + 1]! }).replace(/[^:]/g, ""))
    .join("x");
}

function lowerCall(lowering: Lowering, node: Syntax): Node {
  const [callee, list] = node.children as [Syntax, Syntax];
  const written = list.type === "argument_list" ? list.children : [list];
  const special = lowering.special(callee);
  if (special === "cast" && written.length === 2)
    return make.operation(node, "as", [lower(lowering, written[1]!), lowerType(lowering, written[0]!)]);
  if (special === "TypeVar")
    return make.operation(node, "as", [make.literal(node, null), lowerTypeVariable(lowering, node, written)]);
  const name = callee.type === "identifier" ? lowering.text(callee) : "";
  if (name === "super") return make.receiver(node, "super");
  if (DYNAMIC_CALLS.has(name)) lowering.open = true;
  const args = lowerAll(lowering, written);
  if (name === "isinstance" && args.length === 2) return make.operation(node, "instanceof", args);
  if (name === "type" && args.length === 1) return make.operation(node, "class of", args);
  const [argument] = args;
  if (
    argument?.kind === "literal" &&
    /^\w[\w.]*$/.test(`${argument.value}`) &&
    lowering.pathOf(callee) === "importlib.import_module"
  ) {
    return make.load(node, `${argument.value}`, "require");
  }
  return make.call(node, lower(lowering, callee), args);
}

function lowerString(lowering: Lowering, node: Syntax): Node {
  const text = lowering.text(node);
  const { prefix, opening, closing } = quotingOf(text);
  if (!node.children.some((child) => child.type === "interpolation"))
    return make.literal(node, unescape(text.slice(opening, -closing), prefix));
  const parts = node.children.slice(1, -1).flatMap((child) => {
    if (child.type !== "interpolation") return make.literal(child, unescape(lowering.text(child), prefix));
    const [value, ...format] = child.children;
    const lowered = lower(lowering, value!);
    const formats = format.flatMap((part) => [
      make.literal(part, lowering.text(part)),
      ...lowerAll(lowering, part.children),
    ]);
    return format.length === 0 ? lowered : make.operation(child, "format", [lowered, ...formats]);
  });
  return make.operation(node, "template", parts);
}

/** `a < b < c` is `a < b && b < c`. */
function lowerComparison(lowering: Lowering, node: Syntax): Node {
  const { children } = node;
  const operators = node.tokens.join(" ").match(/not in|is not|\S+/g)!;
  const pairs = operators.map((operator, index) => {
    const [left, right] = [children[index]!, children[index + 1]!];
    return make.operation({ start: left.start, end: right.end }, operator, [
      lower(lowering, left),
      lower(lowering, right),
    ]);
  });
  return pairs.length === 1
    ? Object.assign(pairs[0]!, { start: node.start, end: node.end })
    : make.operation(node, "&&", pairs);
}

/** A comprehension from its clause at `index`, as loops and branches around its element. */
function lowerClauses(lowering: Lowering, node: Syntax, index: number): Node {
  const clause = node.children[index];
  if (!clause) return lower(lowering, node.children[0]!);
  const [first, second] = clause.children as [Syntax, Syntax];
  const rest = lowerClauses(lowering, node, index + 1);
  if (clause.type === "if_clause") return make.branch(node, lower(lowering, first), rest);
  return make.each(node, lower(lowering, first), lower(lowering, second), rest);
}
