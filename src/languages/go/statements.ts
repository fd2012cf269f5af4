/** Lowers Go's statements. */
import type { Block, Node } from "../code.ts";
import { arm, asBlock, countingLoop, loopJump } from "../idioms.ts";
import * as make from "../nodes.ts";
import { childOfType, field, fields, type Source } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lowerType, lowerTypeSpec, visibilityOf } from "./declarations.ts";
import { lower, lowerAll } from "./expressions.ts";

/** A block, or the statements of a case. */
export function lowerBlock(source: Source, node: Syntax): Block {
  const statements = childOfType(node, "statement_list")?.children ?? [];
  return make.block(
    node,
    statements.flatMap((statement) => lowerStatement(source, statement)),
  );
}

function lowerField(source: Source, node: Syntax, name: string): Node[] {
  const child = field(node, name);
  return child ? lowerStatement(source, child) : [];
}

export function lowerStatement(source: Source, node: Syntax): Node[] {
  const { children } = node;
  const first = children[0]!;
  switch (node.type) {
    case "expression_statement":
      return [lower(source, first)];
    case "short_var_declaration":
      return declare(source, node, first.children, undefined, children[1]);
    case "var_spec":
    case "const_spec":
      return declare(source, node, fields(node, "name"), field(node, "type"), field(node, "value"));
    case "receive_statement":
    case "assignment_statement": {
      if (children.length === 1) return [lower(source, first)];
      if (node.tokens[0] === ":=") return declare(source, node, first.children, undefined, children[1]);
      return [make.assign(node, lower(source, first), valueFor(source, first.children, children[1]!), node.tokens[0])];
    }
    case "inc_statement":
    case "dec_statement":
      return [make.assign(node, lower(source, first), make.literal(node, 1), node.tokens[0])];
    case "type_spec":
    case "type_alias":
      return [lowerTypeSpec(source, node)];
    case "var_declaration":
    case "var_spec_list":
    case "const_declaration":
    case "type_declaration":
    case "labeled_statement":
      return children.flatMap((child) => lowerStatement(source, child));
    case "label_name":
    case "empty_statement":
      return [];
    case "return_statement":
      return [make.jump(node, "return", first && lower(source, first))];
    case "break_statement":
    case "continue_statement":
      return [loopJump(node, node.type, first && source.text(first))];
    case "goto_statement":
      return [make.operation(node, "goto", [make.literal(first, source.text(first))])];
    case "defer_statement":
    case "go_statement":
      return [make.operation(node, node.tokens[0]!, lowerAll(source, children))];
    case "block":
      return [lowerBlock(source, node)];
    case "if_statement": {
      const [otherwise] = lowerField(source, node, "alternative");
      const whenTrue = lowerBlock(source, field(node, "consequence")!);
      return [
        initialised(
          source,
          node,
          make.branch(node, lower(source, field(node, "condition")!), whenTrue, otherwise && asBlock(otherwise)),
        ),
      ];
    }
    case "for_statement":
      return [lowerLoop(source, node)];
    case "expression_switch_statement":
    case "type_switch_statement":
    case "select_statement":
      return [initialised(source, node, lowerSwitch(source, node))];
    default:
      return [lower(source, node)];
  }
}

/** A statement that starts with a declaration is a block that holds both. */
function initialised(source: Source, node: Syntax, statement: Node): Node {
  const start = lowerField(source, node, "initializer");
  return start.length > 0 ? make.block(node, [...start, statement]) : statement;
}

/** With two targets, a look-up, a type assertion or a receive also says whether it worked. */
function valueFor(source: Source, targets: readonly Syntax[], written: Syntax): Node {
  const value = lower(source, written);
  const reports = targets.length === 2 && value.kind !== "call" && value.kind !== "tuple";
  return reports ? make.collection(value, "tuple", [value, make.operation(value, "found", [])]) : value;
}

function declare(
  source: Source,
  node: Syntax,
  names: Syntax[],
  type: Syntax | undefined,
  values: Syntax | undefined,
): Node[] {
  const one = (name: Syntax, value: Syntax | undefined): Node =>
    make.variable(
      node,
      lower(source, name),
      type && lowerType(source, type),
      value && lower(source, value),
      visibilityOf(source.text(name)),
    );
  const listed = values?.type === "expression_list" ? values.children : values ? [values] : [];
  if (!values || listed.length === names.length) return names.map((name, index) => one(name, listed[index]));
  return [
    make.variable(
      node,
      make.collection(node, "tuple", lowerAll(source, names)),
      undefined,
      valueFor(source, names, values),
    ),
  ];
}

function lowerLoop(source: Source, node: Syntax): Node {
  const body = lowerBlock(source, node.children.at(-1)!);
  const clause = node.children.at(-2);
  if (clause?.type === "for_clause") {
    const [test] = lowerField(source, clause, "condition");
    return countingLoop(
      node,
      lowerField(source, clause, "initializer"),
      test,
      lowerField(source, clause, "update"),
      body,
    );
  }
  if (clause?.type !== "range_clause") return make.loop(node, clause && lower(source, clause), body);
  const over = lower(source, field(clause, "right")!);
  const [key = make.operation(clause, "_", []), value] = lowerAll(source, field(clause, "left")?.children ?? []);
  const each = (target: Node, items: Node): Node =>
    make.each(node, clause.tokens[0] === ":=" ? make.variable(target, target) : target, items, body);
  if (key.kind === "operation") return each(value ?? key, over);
  if (!value) return each(key, make.operation(over, "indexes", [over]));
  return each(make.collection(clause, "tuple", [key, value]), make.operation(over, "entries", [over]));
}

/** A `switch` without a subject has `true` as its subject. An arm of a type switch declares the name with its type. */
function lowerSwitch(source: Source, node: Syntax): Node {
  const [subject, alias] = [field(node, "value"), field(node, "alias")];
  const testsOf = (item: Syntax): Node[] => {
    const heads = item.children.filter(({ type }) => type !== "statement_list");
    if (item.type === "communication_case") return lowerStatement(source, heads[0]!);
    if (node.type !== "type_switch_statement") return lowerAll(source, heads[0]?.children ?? []);
    const target = alias ? lower(source, alias) : make.operation(item, "_", []);
    const types = heads.map((type) =>
      source.text(type) === "nil" ? make.literal(type, null) : lowerType(source, type),
    );
    if (types.length === 1) return [make.variable(item, target, types[0])];
    return [
      make.variable(item, target),
      ...types.map((type) => make.variable(type, make.operation(type, "_", []), type)),
    ];
  };
  const arms = node.children
    .filter(({ type }) => type.endsWith("_case"))
    .map((item) => arm(item, testsOf(item), lowerBlock(source, item)));
  const implied = node.type === "select_statement" ? make.operation(node, "select", []) : make.literal(node, true);
  return make.operation(node, "switch", [subject ? lower(source, subject) : implied, ...arms]);
}
