/** Lowers JavaScript's expressions and patterns. */
import type * as Js from "oxc-parser";
import type { Node, Pair } from "../code.ts";
import { Trait } from "../facts.ts";
import * as make from "../nodes.ts";
import { isExportsObject } from "./commonjs.ts";
import { lowerClass, lowerFunction } from "./declarations.ts";
import type { Lowering } from "./lowering.ts";
import { lowerType, lowerTypeArguments } from "./types.ts";

export function lower(lowering: Lowering, node: Js.Node): Node {
  lowering.descend();
  return lowering.ascend(lowerExpression(lowering, node));
}

export function lowerOptional(lowering: Lowering, node: Js.Node | null | undefined): Node | undefined {
  return node ? lower(lowering, node) : undefined;
}

function lowerAll(lowering: Lowering, nodes: readonly (Js.Node | null)[], at: Js.Span): Node[] {
  return nodes.map((node) => (node ? lower(lowering, node) : make.literal(at, undefined)));
}

function lowerExpression(lowering: Lowering, node: Js.Node): Node {
  switch (node.type) {
    case "Identifier":
      if (node.name === "exports") lowering.open = true;
      return node.name === "undefined" ? make.literal(node, undefined) : make.name(node, node.name);
    case "Literal":
      if ("regex" in node)
        return make.operation(node, "regex", [
          make.literal(node, node.regex.pattern),
          make.literal(node, node.regex.flags),
        ]);
      return "bigint" in node
        ? make.operation(node, "bigint", [make.literal(node, node.bigint)])
        : make.literal(node, node.value);
    case "MemberExpression": {
      if (isExportsObject(node)) lowering.open = true;
      const object = isExportsObject(node.object)
        ? make.load(node.object, "", "require")
        : lower(lowering, node.object);
      if (node.computed) return make.index(node, object, lower(lowering, node.property));
      return make.member(node, object, keyName(node.property)!);
    }
    case "CallExpression":
    case "NewExpression": {
      const specifier = requiredBy(node);
      if (specifier !== undefined) return make.load(node, specifier, "require");
      const args = lowerAll(lowering, node.arguments, node);
      return make.call(
        node,
        lower(lowering, node.callee),
        args,
        lowerTypeArguments(lowering, node.typeArguments),
        node.type === "NewExpression",
      );
    }
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return lowerFunction(lowering, node);
    case "ClassExpression":
      return lowerClass(lowering, node);
    case "ObjectExpression":
    case "ObjectPattern":
      return make.collection(node, "object", lowerAll(lowering, node.properties, node));
    case "Property":
      return lowerProperty(lowering, node);
    case "ArrayExpression":
    case "ArrayPattern":
      return make.collection(node, "list", lowerAll(lowering, node.elements, node));
    case "BinaryExpression":
    case "LogicalExpression":
      return lowerBinary(lowering, node);
    case "UnaryExpression": {
      const operand = lower(lowering, node.argument);
      if (node.operator === "-" && operand.kind === "literal" && typeof operand.value === "number")
        return make.literal(node, -operand.value);
      return make.operation(node, node.operator, [operand]);
    }
    case "UpdateExpression":
      return make.assign(
        node,
        lower(lowering, node.argument),
        make.literal(node, 1),
        node.prefix ? `${node.operator[0]}=` : node.operator,
      );
    case "AssignmentExpression":
      return make.assign(node, lower(lowering, node.left), lower(lowering, node.right), node.operator);
    case "AssignmentPattern":
      return make.assign(node, lower(lowering, node.left), lower(lowering, node.right));
    case "ConditionalExpression":
      return make.branch(
        node,
        lower(lowering, node.test),
        lower(lowering, node.consequent),
        lower(lowering, node.alternate),
      );
    case "AwaitExpression":
      return make.operation(node, "await", [lower(lowering, node.argument)]);
    case "YieldExpression":
      return make.operation(
        node,
        node.delegate ? "yield*" : "yield",
        node.argument ? [lower(lowering, node.argument)] : [],
      );
    case "SpreadElement":
    case "RestElement":
    case "JSXSpreadAttribute":
      return make.operation(node, "...", [lower(lowering, node.argument)]);
    case "SequenceExpression":
      return make.operation(node, ",", lowerAll(lowering, node.expressions, node));
    case "TemplateLiteral":
      return lowerTemplate(lowering, node);
    case "TaggedTemplateExpression":
      return make.call(node, lower(lowering, node.tag), [lowerTemplate(lowering, node.quasi)]);
    case "ThisExpression":
      return make.receiver(node, "self");
    case "Super":
      return make.receiver(node, "super");
    case "ImportExpression": {
      const source = lower(lowering, node.source);
      const fixed = source.kind === "literal" && typeof source.value === "string" && source.value !== "";
      return fixed ? make.load(node, source.value as string, "dynamic") : make.operation(node, "import", [source]);
    }
    case "MetaProperty":
      return make.name(node, `${node.meta.name}.${node.property.name}`);
    case "PrivateIdentifier":
      return make.literal(node, `#${node.name}`);
    case "ChainExpression":
    case "ParenthesizedExpression":
    case "TSNonNullExpression":
    case "JSXExpressionContainer":
    case "JSXSpreadChild":
    case "Decorator":
      return lower(lowering, node.expression);
    case "TSAsExpression":
    case "TSTypeAssertion":
    case "TSSatisfiesExpression": {
      const [value, type] = [lower(lowering, node.expression), lowerType(lowering, node.typeAnnotation)];
      if (type.kind === "name" && type.name === "const") return value;
      return make.operation(node, node.type === "TSSatisfiesExpression" ? "satisfies" : "as", [value, type]);
    }
    case "TSInstantiationExpression":
      return make.generic(node, lower(lowering, node.expression), lowerTypeArguments(lowering, node.typeArguments));
    default:
      return lowerJsx(lowering, node);
  }
}

/** The module that `require("x")` loads. */
export function requiredBy(node: Js.Node): string | undefined {
  if (node.type !== "CallExpression" || node.callee.type !== "Identifier" || node.callee.name !== "require")
    return undefined;
  const [argument] = node.arguments;
  return argument?.type === "Literal" && typeof argument.value === "string" ? argument.value || undefined : undefined;
}

/** The name of a key that is not computed. */
export function keyName(key: Js.Node): string | undefined {
  if (key.type === "Identifier") return key.name;
  if (key.type === "PrivateIdentifier") return `#${key.name}`;
  return key.type === "Literal" ? `${key.value}` : undefined;
}

function lowerProperty(lowering: Lowering, node: Extract<Js.Node, { type: "Property" }>): Pair {
  const value = lower(lowering, node.value);
  if (value.kind === "function" && node.kind !== "init")
    value.traits |= node.kind === "get" ? Trait.Getter : Trait.Setter;
  const name = node.computed && node.key.type !== "Literal" ? undefined : keyName(node.key);
  return make.pair(node, name ?? lower(lowering, node.key), value);
}

/** A chain of one operator becomes one operation, so that a long concatenation does not nest. */
function lowerBinary(
  lowering: Lowering,
  node: Extract<Js.Node, { type: "BinaryExpression" | "LogicalExpression" }>,
): Node {
  const { operator } = node;
  const chains = operator === "+" || node.type === "LogicalExpression";
  const operands: Js.Node[] = [node.right];
  let left: Js.Node = node.left;
  while (
    chains &&
    (left.type === "BinaryExpression" || left.type === "LogicalExpression") &&
    left.operator === operator
  ) {
    operands.push(left.right);
    left = left.left;
  }
  operands.push(left);
  return make.operation(node, operator, lowerAll(lowering, operands.reverse(), node));
}

function lowerTemplate(lowering: Lowering, node: Js.TemplateLiteral): Node {
  const texts = node.quasis.map((quasi) => quasi.value.cooked ?? quasi.value.raw);
  if (node.expressions.length === 0) return make.literal(node, texts[0]);
  const parts = node.quasis.flatMap((quasi, index) => {
    const expression = node.expressions[index];
    const text = make.literal(quasi, texts[index]);
    return expression ? [text, lower(lowering, expression)] : [text];
  });
  return make.operation(node, "template", parts);
}

/** A component is called with its attributes; a plain tag is an operation. */
function lowerJsx(lowering: Lowering, node: Js.Node): Node {
  switch (node.type) {
    case "JSXElement": {
      const { name, attributes } = node.openingElement;
      const tag = lower(lowering, name);
      const parts = [
        make.collection(node.openingElement, "object", lowerAll(lowering, attributes, node)),
        ...lowerChildren(lowering, node.children),
      ];
      return tag.kind === "literal" ? make.operation(node, "element", [tag, ...parts]) : make.call(node, tag, parts);
    }
    case "JSXFragment":
      return make.operation(node, "element", lowerChildren(lowering, node.children));
    case "JSXIdentifier":
      return /^[a-z]/.test(node.name) ? make.literal(node, node.name) : make.name(node, node.name);
    case "JSXNamespacedName":
      return make.literal(node, `${node.namespace.name}:${node.name.name}`);
    case "JSXMemberExpression": {
      const { object } = node;
      return make.member(
        node,
        object.type === "JSXIdentifier" ? make.name(object, object.name) : lower(lowering, object),
        node.property.name,
      );
    }
    case "JSXAttribute": {
      const name =
        node.name.type === "JSXIdentifier" ? node.name.name : `${node.name.namespace.name}:${node.name.name.name}`;
      return make.pair(node, name, lowerOptional(lowering, node.value) ?? make.literal(node, true));
    }
    case "JSXText":
      return make.literal(node, node.value.replace(/\s+/g, " ").trim());
    default:
      return make.operation(node, node.type, []);
  }
}

function lowerChildren(lowering: Lowering, children: readonly Js.JSXChild[]): Node[] {
  const isBlank = (child: Js.JSXChild): boolean =>
    child.type === "JSXText"
      ? child.value.trim() === ""
      : child.type === "JSXExpressionContainer" && child.expression.type === "JSXEmptyExpression";
  return children.filter((child) => !isBlank(child)).map((child) => lower(lowering, child));
}
