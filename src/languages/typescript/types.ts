/** Lowers TypeScript's types. */
import type * as Js from "oxc-parser";
import type { Node, TypeParameter } from "../code.ts";
import { Trait } from "../facts.ts";
import * as make from "../nodes.ts";
import { lowerMembers, lowerSignature } from "./declarations.ts";
import { lower } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";

/** The built-in types that compute with their argument, as the binder's operators. */
const TYPE_FUNCTIONS = new Map([
  ["ReturnType", "result of"],
  ["InstanceType", "instance of"],
  ["Awaited", "await"],
]);
const KEYWORDS: Partial<Record<Js.Node["type"], string>> = {
  TSStringKeyword: "string",
  TSTemplateLiteralType: "string",
  TSNumberKeyword: "number",
  TSBooleanKeyword: "boolean",
  TSBigIntKeyword: "bigint",
  TSSymbolKeyword: "symbol",
  TSNullKeyword: "none",
  TSUndefinedKeyword: "none",
  TSVoidKeyword: "none",
  TSNeverKeyword: "none",
};

export function lowerType(lowering: Lowering, node: Js.Node): Node {
  lowering.descend();
  return lowering.ascend(lowerTypeNode(lowering, node));
}

export function lowerAnnotation(lowering: Lowering, node: Js.TSTypeAnnotation | null | undefined): Node | undefined {
  return node ? lowerType(lowering, node.typeAnnotation) : undefined;
}

export function lowerTypeArguments(
  lowering: Lowering,
  node: Js.TSTypeParameterInstantiation | null | undefined,
): Node[] {
  return node ? node.params.map((type) => lowerType(lowering, type)) : [];
}

export function lowerTypeParameters(
  lowering: Lowering,
  node: Js.TSTypeParameterDeclaration | null | undefined,
): TypeParameter[] {
  return node ? node.params.map((param) => lowerTypeParameter(lowering, param)) : [];
}

function lowerTypeParameter(lowering: Lowering, node: Js.TSTypeParameter): TypeParameter {
  const [bound, fallback] = [node.constraint, node.default].map((type) =>
    type ? lowerType(lowering, type) : undefined,
  );
  return make.typeParameter(node, node.name.name, bound, fallback);
}

/** A named type with its arguments, if it has any. */
export function applied(
  lowering: Lowering,
  at: Js.Span,
  base: Node,
  args: Js.TSTypeParameterInstantiation | null | undefined,
): Node {
  return args ? make.generic(at, base, lowerTypeArguments(lowering, args)) : base;
}

function lowerTypeNode(lowering: Lowering, node: Js.Node): Node {
  const all = (types: readonly Js.Node[]): Node[] => types.map((type) => lowerType(lowering, type));
  switch (node.type) {
    case "TSTypeReference": {
      const operator = node.typeName.type === "Identifier" ? TYPE_FUNCTIONS.get(node.typeName.name) : undefined;
      if (operator && node.typeArguments?.params.length === 1)
        return make.operation(node, operator, all(node.typeArguments.params));
      return applied(lowering, node, lowerType(lowering, node.typeName), node.typeArguments);
    }
    case "Identifier":
      return node.name === "this" ? make.receiver(node, "self") : make.name(node, node.name);
    case "TSQualifiedName":
      return make.member(node, lowerType(lowering, node.left), node.right.name);
    case "TSUnionType":
    case "TSIntersectionType":
      return make.operation(node, node.type === "TSUnionType" ? "|" : "&", all(node.types));
    case "TSArrayType":
      return make.collection(node, "list", all([node.elementType]));
    case "TSTupleType":
      return make.collection(node, "tuple", all(node.elementTypes));
    case "TSNamedTupleMember":
      return lowerType(lowering, node.elementType);
    case "TSOptionalType":
    case "TSParenthesizedType":
      return lowerType(lowering, node.typeAnnotation);
    case "TSRestType":
      return make.operation(node, "...", all([node.typeAnnotation]));
    case "TSTypeOperator":
      return make.operation(node, node.operator, all([node.typeAnnotation]));
    case "TSLiteralType":
      return lower(lowering, node.literal);
    case "TSFunctionType":
      return lowerSignature(lowering, node);
    case "TSConstructorType":
      return make.type(node, "interface", [make.named(lowerSignature(lowering, node), node, "(new)")]);
    case "TSTypeLiteral":
      return make.type(node, "interface", lowerMembers(lowering, node.members));
    case "TSIndexedAccessType":
      return make.index(node, lowerType(lowering, node.objectType), lowerType(lowering, node.indexType));
    case "TSConditionalType": {
      const test = make.operation(node, "extends", all([node.checkType, node.extendsType]));
      return make.branch(node, test, lowerType(lowering, node.trueType), lowerType(lowering, node.falseType));
    }
    case "TSInferType":
      return lowerTypeParameter(lowering, node.typeParameter);
    case "TSMappedType":
      return lowerMappedType(lowering, node);
    case "TSTypeQuery":
      return make.operation(node, "typeof", [
        lowerType(lowering, node.exprName),
        ...lowerTypeArguments(lowering, node.typeArguments),
      ]);
    case "TSImportType":
      return applied(
        lowering,
        node,
        qualify(make.load(node, node.source.value, "type"), node.qualifier),
        node.typeArguments,
      );
    case "TSTypePredicate":
      return node.typeAnnotation
        ? make.operation(node, "is", all([node.typeAnnotation.typeAnnotation]))
        : make.primitive(node, "none");
    case "TSThisType":
    case "ThisExpression":
      return make.receiver(node, "self");
    default: {
      const keyword = KEYWORDS[node.type];
      if (!keyword) return make.operation(node, node.type, []);
      const type = make.primitive(node, keyword);
      type.operands.push(
        make.literal(node, node.type),
        ...(node.type === "TSTemplateLiteralType" ? all(node.types) : []),
      );
      return type;
    }
  }
}

function qualify(object: Node, qualifier: Js.TSImportType["qualifier"]): Node {
  if (!qualifier) return object;
  if (qualifier.type === "Identifier") return make.member(qualifier, object, qualifier.name);
  return make.member(qualifier, qualify(object, qualifier.left), qualifier.right.name);
}

/** `{ [K in keyof T]: V }` has the members of `T`; any other mapped type is a dictionary. */
function lowerMappedType(lowering: Lowering, node: Js.TSMappedType): Node {
  const { constraint, typeAnnotation } = node;
  const lookUp = make.func(node, [], typeAnnotation ? lowerType(lowering, typeAnnotation) : undefined);
  lookUp.traits = node.optional ? Trait.Optional : 0;
  const shape = make.type(node, "interface", [make.named(lookUp, node, "(index)")]);
  const copies = constraint.type === "TSTypeOperator" && constraint.operator === "keyof";
  shape.typeParams = [
    make.typeParameter(node.key, node.key.name, copies ? undefined : lowerType(lowering, constraint)),
  ];
  return copies ? make.operation(node, "&", [lowerType(lowering, constraint.typeAnnotation), shape]) : shape;
}
