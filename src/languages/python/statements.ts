/** Lowers Python's statements. */
import { type Block, type Handler, MAX_NESTING, type Node, tooDeep } from "../code.ts";
import * as make from "../nodes.ts";
import { childOfType } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lowerDefinition } from "./declarations.ts";
import { lower, lowerOptional } from "./expressions.ts";
import { lowerImport } from "./imports.ts";
import type { Lowering } from "./lowering.ts";
import { lowerType, lowerTypeParameters } from "./types.ts";

export function lowerBlock(lowering: Lowering, node: Syntax): Block {
  const body: Node[] = [];
  for (const statement of node.children) {
    const lowered = lowerStatement(lowering, statement);
    if (Array.isArray(lowered)) body.push(...lowered);
    else body.push(lowered);
  }
  return make.block(node, body);
}

function lowerStatement(lowering: Lowering, node: Syntax): Node | Node[] {
  const { children } = node;
  const first = children[0]!;
  switch (node.type) {
    case "expression_statement":
      // A docstring is a comment.
      if (first.type === "string" && first.children.length === 0) return [];
      return children.map((child) => lowerAssignment(lowering, child));
    case "function_definition":
    case "class_definition":
    case "decorated_definition":
      return lowerDefinition(lowering, node);
    case "return_statement":
      return make.jump(node, "return", lowerOptional(lowering, first));
    case "raise_statement": {
      const [error, cause] = children.map((child) => lower(lowering, child));
      return make.jump(node, "throw", cause ? make.operation(node, "from", [error!, cause]) : error);
    }
    case "break_statement":
    case "continue_statement":
      return make.jump(node, node.type === "break_statement" ? "break" : "continue");
    case "pass_statement":
    case "future_import_statement":
      return [];
    case "assert_statement":
      return make.operation(
        node,
        "assert",
        children.map((child) => lower(lowering, child)),
      );
    case "if_statement":
      if (children.length > MAX_NESTING) throw tooDeep();
      return lowerIf(lowering, node, node, 2);
    case "for_statement":
      return withElse(
        lowering,
        node,
        make.each(node, lower(lowering, first), lower(lowering, children[1]!), lowerBlock(lowering, children[2]!)),
      );
    case "while_statement":
      return withElse(lowering, node, make.loop(node, lower(lowering, first), lowerBlock(lowering, children[1]!)));
    case "try_statement":
      return lowerTry(lowering, node);
    case "with_statement":
      return lowerWith(lowering, node, 0);
    case "match_statement":
      return lowerMatch(lowering, node);
    case "import_statement":
    case "import_from_statement":
      return lowerImport(lowering, node);
    case "global_statement":
    case "nonlocal_statement":
      return make.operation(
        node,
        "outer",
        children.map((name) => make.literal(name, lowering.text(name))),
      );
    case "type_alias_statement": {
      const left = first.children[0]!;
      const alias = lowerAlias(lowering, node, left.children[0] ?? left, children[1]!);
      return Object.assign(alias, { typeParams: lowerTypeParameters(lowering, childOfType(left, "type_parameter")) });
    }
    default:
      return lower(lowering, node);
  }
}

function lowerAlias(lowering: Lowering, node: Syntax, name: Syntax, target: Syntax): Node {
  return make.named(make.type(node, "type_alias", [], [lowerType(lowering, target)]), name, lowering.text(name));
}

function lowerAssignment(lowering: Lowering, node: Syntax): Node {
  const [left, second] = node.children as [Syntax, Syntax];
  if (node.type === "augmented_assignment")
    return make.assign(node, lower(lowering, left), lower(lowering, second), node.tokens[0]);
  if (node.type !== "assignment") return lower(lowering, node);
  const annotation = second.type === "type" ? second : undefined;
  const right = node.children[annotation ? 2 : 1];
  const special = annotation ? lowering.special(annotation.children[0]!) : "";
  const isAlias = annotation
    ? special === "TypeAlias"
    : right!.type === "subscript" && lowering.special(right!.children[0]!) !== "";
  if (isAlias && right && left.type === "identifier") return lowerAlias(lowering, node, left, right);
  const value = right && lowerAssignment(lowering, right);
  if (!annotation || (special === "Final" && value)) return make.assign(node, lower(lowering, left), value!);
  return make.variable(node, lower(lowering, left), lowerType(lowering, annotation), value);
}

/** `clause` is the statement or one of its `elif`s; `next` is the index of the clause after it. */
function lowerIf(lowering: Lowering, statement: Syntax, clause: Syntax, next: number): Node {
  const [test, body] = clause.children as [Syntax, Syntax];
  const outer = lowering.typeOnly;
  lowering.typeOnly ||= /(^|\.)TYPE_CHECKING$/.test(lowering.pathOf(test));
  const whenTrue = lowerBlock(lowering, body);
  lowering.typeOnly = outer;
  const other = statement.children[next];
  const at = { start: clause.start, end: statement.end };
  if (other?.type !== "elif_clause")
    return make.branch(at, lower(lowering, test), whenTrue, other && lowerBlock(lowering, other.children[0]!));
  const rest = lowerIf(lowering, statement, other, next + 1);
  return make.branch(at, lower(lowering, test), whenTrue, make.block(rest, [rest]));
}

/** The `else` of a loop or a `try` runs after it, unless something cut it short. */
function withElse(lowering: Lowering, node: Syntax, statement: Node): Node[] {
  const clause = childOfType(node, "else_clause");
  if (!clause) return [statement];
  return [
    statement,
    make.branch(clause, make.operation(clause, "completed", []), lowerBlock(lowering, clause.children[0]!)),
  ];
}

/** `value as target`, or a value alone. */
function splitAlias(node: Syntax): [value: Syntax, target?: Syntax] {
  const inner = node.type === "parenthesized_expression" ? node.children[0]! : node;
  return inner.type === "as_pattern" ? [inner.children[0]!, inner.children[1]] : [inner];
}

function lowerTry(lowering: Lowering, node: Syntax): Node[] {
  const body = lowerBlock(lowering, node.children[0]!);
  const handlers = node.children
    .filter((clause) => clause.type.startsWith("except"))
    .map((clause): Handler => {
      const [caught, target] = clause.children.length > 1 ? splitAlias(clause.children[0]!) : [];
      const types = caught?.type === "tuple" ? caught.children : caught ? [caught] : [];
      return make.handler(
        clause,
        types.map((type) => lower(lowering, type)),
        lowerOptional(lowering, target),
        lowerBlock(lowering, clause.children.at(-1)!),
      );
    });
  const cleanup = childOfType(node, "finally_clause");
  return withElse(
    lowering,
    node,
    make.attempt(node, body, handlers, cleanup && lowerBlock(lowering, cleanup.children[0]!)),
  );
}

function lowerWith(lowering: Lowering, node: Syntax, index: number): Node {
  const [clause, body] = node.children as [Syntax, Syntax];
  const [value, target] = splitAlias(clause.children[index]!.children[0]!);
  const inner =
    index + 1 < clause.children.length
      ? make.block(body, [lowerWith(lowering, node, index + 1)])
      : lowerBlock(lowering, body);
  return make.within(node, lower(lowering, value), lowerOptional(lowering, target), inner);
}

function lowerMatch(lowering: Lowering, node: Syntax): Node {
  const cases = node.children.at(-1)!.children.map((clause) => {
    const parts = clause.children
      .slice(0, -1)
      .map((part) =>
        part.type === "if_clause" ? lower(lowering, part.children[0]!) : lowerCasePattern(lowering, part),
      );
    return make.branch(
      clause,
      make.operation(clause.children[0]!, "case", parts),
      lowerBlock(lowering, clause.children.at(-1)!),
    );
  });
  return make.operation(node, "switch", [lower(lowering, node.children[0]!), ...cases]);
}

/** A lone name captures; a dotted one, or the class of a class pattern, refers. */
function lowerCasePattern(lowering: Lowering, node: Syntax, refers: boolean = false): Node {
  const { type, children } = node;
  if (type === "dotted_name" || type === "identifier") {
    const [head, ...rest] = type === "identifier" ? [node] : children;
    const name = make.name(head!, lowering.text(head!));
    if (rest.length === 0 && !refers) return make.assign(node, name, make.operation(node, "captured", []));
    return rest.reduce<Node>((object, part) => make.member(part, object, lowering.text(part)), name);
  }
  if (!type.endsWith("_pattern")) return lower(lowering, node);
  const parts = children.map((child, index) =>
    type === "keyword_pattern" && index === 0
      ? make.literal(child, lowering.text(child))
      : lowerCasePattern(lowering, child, type === "class_pattern" && index === 0),
  );
  return type === "case_pattern" && parts.length === 1 && node.tokens.length === 0
    ? parts[0]!
    : make.operation(node, `${type} ${node.tokens.join("")}`, parts);
}
