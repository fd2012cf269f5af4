/** Lowers Java's statements. */
import type { Block, Handler, Node } from "../code.ts";
import { arm, countingLoop, doWhile, loopJump } from "../idioms.ts";
import * as make from "../nodes.ts";
import { childOfType, field, fields, type Source } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lowerMember } from "./declarations.ts";
import { lower, lowerAll } from "./expressions.ts";
import { lowerDeclaredType, lowerType } from "./types.ts";

function lowerEach(source: Source, nodes: readonly Syntax[]): Node[] {
  return nodes.flatMap((node) => lowerMember(source, node));
}

/** A block, or a single statement as one. */
export function lowerBlock(source: Source, node: Syntax): Block {
  return make.block(
    node,
    lowerEach(source, node.type === "block" || node.type === "constructor_body" ? node.children : [node]),
  );
}

/** An empty statement leaves no node, so a body may be absent. */
function lowerBody(source: Source, owner: Syntax, body: Syntax | undefined): Block {
  return body ? lowerBlock(source, body) : make.block(owner, []);
}

export function lowerStatement(source: Source, node: Syntax): Node[] {
  const { children } = node;
  const first = children[0]!;
  switch (node.type) {
    case "expression_statement":
    case "yield_statement":
      return [lower(source, first)];
    case "block":
      return [lowerBlock(source, node)];
    case "return_statement":
    case "throw_statement":
      return [make.jump(node, node.type === "return_statement" ? "return" : "throw", first && lower(source, first))];
    case "break_statement":
    case "continue_statement":
      return [loopJump(node, node.type, first && source.text(first))];
    case "if_statement":
      return [
        make.branch(
          node,
          lower(source, first),
          lowerBody(source, node, children[1]),
          children[2] && lowerBlock(source, children[2]),
        ),
      ];
    case "while_statement":
      return [make.loop(node, lower(source, first), lowerBody(source, node, children[1]))];
    case "do_statement":
      return [doWhile(node, lowerBody(source, node, children.at(-2)), lower(source, children.at(-1)!))];
    case "for_statement": {
      const [start, [test], step] = ["init", "condition", "update"].map((name) =>
        lowerEach(source, fields(node, name)),
      ) as [Node[], Node[], Node[]];
      return [countingLoop(node, start, test, step, lowerBody(source, node, field(node, "body")))];
    }
    case "enhanced_for_statement":
      return [
        make.each(
          node,
          lowerLocal(source, node),
          lower(source, field(node, "value")!),
          lowerBody(source, node, field(node, "body")),
        ),
      ];
    case "try_statement":
    case "try_with_resources_statement":
      return [lowerTry(source, node)];
    case "assert_statement":
      return [make.operation(node, "assert", lowerAll(source, children))];
    case "synchronized_statement":
      return [make.within(node, lower(source, first), undefined, lowerBlock(source, children[1]!))];
    case "labeled_statement":
      return lowerEach(source, children.slice(1));
    case "explicit_constructor_invocation":
      return [make.call(node, lower(source, children.at(-2)!), lowerAll(source, children.at(-1)!.children))];
    default:
      return [lower(source, node)];
  }
}

function lowerLocal(source: Source, node: Syntax, value?: Node): Node {
  const name = field(node, "name")!;
  return make.variable(
    value ? node : name,
    lower(source, name),
    lowerDeclaredType(source, field(node, "type")!),
    value,
  );
}

/** Resources are the first variables of the body. */
function lowerTry(source: Source, node: Syntax): Node {
  const resources = (childOfType(node, "resource_specification")?.children ?? []).map((resource) => {
    const value = field(resource, "value");
    return value ? lowerLocal(source, resource, lower(source, value)) : lower(source, resource.children[0]!);
  });
  const handlers = node.children
    .filter(({ type }) => type === "catch_clause")
    .map((clause): Handler => {
      const [parameter, block] = clause.children as [Syntax, Syntax];
      const types = childOfType(parameter, "catch_type")!.children.map((type) => lowerType(source, type));
      return make.handler(clause, types, lower(source, parameter.children.at(-1)!), lowerBlock(source, block));
    });
  const body = lowerBlock(source, childOfType(node, "block")!);
  const cleanup = childOfType(node, "finally_clause")?.children[0];
  const whole = make.block({ start: node.start, end: body.end }, [...resources, ...body.body]);
  return make.attempt(node, whole, handlers, cleanup && lowerBlock(source, cleanup));
}

/** A label that is a bare name is a constant in scope, or a variant of the subject's enum. */
export function lowerSwitch(source: Source, node: Syntax): Node {
  const [subject, block] = node.children as [Syntax, Syntax];
  const arms = block.children.map((group) => {
    const labels = group.children.filter(({ type }) => type === "switch_label").flatMap(({ children }) => children);
    const tests = labels.map((label) =>
      label.type === "identifier" ? make.operation(label, "label", [lower(source, label)]) : lower(source, label),
    );
    return arm(
      group,
      tests,
      make.block(
        group,
        lowerEach(
          source,
          group.children.filter(({ type }) => type !== "switch_label"),
        ),
      ),
    );
  });
  return make.operation(node, "switch", [lower(source, subject), ...arms]);
}
