/** Lowers functions, classes, interfaces and their members. */
import type * as Js from "oxc-parser";
import type { Func, Node, Parameter, TypeDeclaration } from "../code.ts";
import { Trait } from "../facts.ts";
import * as make from "../nodes.ts";
import { spelling } from "../walk.ts";
import { keyName, lower, lowerOptional } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";
import { lowerBlock } from "./statements.ts";
import { applied, lowerAnnotation, lowerTypeParameters } from "./types.ts";

interface Callable extends Js.Span {
  params: Js.ParamPattern[];
  typeParameters?: Js.TSTypeParameterDeclaration | null;
  returnType?: Js.TSTypeAnnotation | null;
}

interface Modified {
  static?: boolean;
  optional?: boolean;
  accessibility?: string | null;
  key?: Js.Node;
}

export function lowerSignature(lowering: Lowering, node: Callable): Func {
  const func = make.func(
    node,
    node.params.map((param) => lowerParameter(lowering, param)),
    lowerAnnotation(lowering, node.returnType),
  );
  func.typeParams = lowerTypeParameters(lowering, node.typeParameters);
  return func;
}

/** The function is anonymous: only a declaration's caller gives it its name. */
export function lowerFunction(lowering: Lowering, node: Js.Function | Js.ArrowFunctionExpression): Func {
  const func = lowerSignature(lowering, node);
  const { body } = node;
  if (body)
    func.body = body.type === "BlockStatement" ? lowerBlock(lowering, body) : make.returning(lower(lowering, body));
  func.traits =
    (node.async ? Trait.Async : 0) |
    (node.generator ? Trait.Generator : 0) |
    (node.type === "ArrowFunctionExpression" ? Trait.Arrow : 0) |
    (body ? 0 : Trait.Overload);
  return func;
}

function lowerParameter(lowering: Lowering, node: Js.ParamPattern): Parameter {
  if (node.type === "TSParameterProperty") {
    const parameter = lowerParameter(lowering, node.parameter);
    parameter.traits |= Trait.Property | traitsOf(node);
    return parameter;
  }
  const pattern = node.type === "AssignmentPattern" ? node.left : node.type === "RestElement" ? node.argument : node;
  const type = lowerAnnotation(lowering, node.typeAnnotation ?? pattern.typeAnnotation);
  if (pattern.type === "Identifier" && pattern.name === "this")
    return make.parameter(node, make.receiver(node, "self"), type, undefined, Trait.Receiver);
  const fallback = node.type === "AssignmentPattern" ? lower(lowering, node.right) : undefined;
  const traits = (node.type === "RestElement" ? Trait.Rest : 0) | (node.optional ? Trait.Optional : 0);
  return make.parameter(node, lower(lowering, pattern), type, fallback, traits);
}

export function lowerClass(lowering: Lowering, node: Js.Class): TypeDeclaration {
  const bases = node.superClass
    ? [applied(lowering, node.superClass, lower(lowering, node.superClass), node.superTypeArguments)]
    : [];
  const type = make.type(node, "class", lowerMembers(lowering, node.body.body), bases);
  type.typeParams = lowerTypeParameters(lowering, node.typeParameters);
  type.implemented = (node.implements ?? []).map((item) =>
    applied(lowering, item, lower(lowering, item.expression), item.typeArguments),
  );
  type.decorators = lowerDecorators(lowering, node.decorators);
  type.traits = (lowering.typed ? 0 : Trait.Implicit) | (node.abstract ? Trait.Abstract : 0);
  return node.id ? make.named(type, node.id, node.id.name) : type;
}

function lowerDecorators(lowering: Lowering, decorators: readonly Js.Decorator[] | undefined): Node[] {
  return (decorators ?? []).map((decorator) => lower(lowering, decorator));
}

function traitsOf(node: Modified): number {
  const hidden = node.accessibility === "private" || node.key?.type === "PrivateIdentifier";
  return (node.static ? Trait.Static : 0) | (node.optional ? Trait.Optional : 0) | (hidden ? Trait.Private : 0);
}

export function lowerMembers(lowering: Lowering, members: readonly (Js.ClassElement | Js.TSSignature)[]): Node[] {
  return members.flatMap((member) => lowerMember(lowering, member));
}

function lowerMember(lowering: Lowering, node: Js.ClassElement | Js.TSSignature): Node | Node[] {
  switch (node.type) {
    case "StaticBlock":
      return lowerBlock(lowering, node);
    case "TSCallSignatureDeclaration":
    case "TSConstructSignatureDeclaration": {
      const func = lowerSignature(lowering, node);
      func.traits = Trait.Overload;
      return make.named(func, node, node.type === "TSCallSignatureDeclaration" ? "(call)" : "(new)");
    }
    case "TSIndexSignature":
      return make.named(make.func(node, [], lowerAnnotation(lowering, node.typeAnnotation)), node, "(index)");
    default: {
      const key = node.computed && node.key.type !== "Literal" ? lower(lowering, node.key) : undefined;
      const member = lowerKeyedMember(lowering, node, key ? `[${spelling(key)}]` : keyName(node.key) || '""');
      return key ? [key, member] : member;
    }
  }
}

type KeyedMember = Extract<Js.ClassElement | Js.TSSignature, { key: unknown }>;

function lowerKeyedMember(lowering: Lowering, node: KeyedMember, name: string): Node {
  const decorators = "decorators" in node ? lowerDecorators(lowering, node.decorators) : [];
  if (!("kind" in node)) {
    const value = "value" in node ? lowerOptional(lowering, node.value) : undefined;
    const field = make.variable(
      node,
      make.name(node.key, name),
      lowerAnnotation(lowering, node.typeAnnotation),
      value,
      traitsOf(node),
    );
    field.decorators = decorators;
    return field;
  }
  const func = node.type === "TSMethodSignature" ? lowerSignature(lowering, node) : lowerFunction(lowering, node.value);
  const accessor = node.kind === "get" ? Trait.Getter : node.kind === "set" ? Trait.Setter : 0;
  const onParameters =
    "value" in node ? node.value.params.flatMap((param) => lowerDecorators(lowering, param.decorators)) : [];
  func.start = node.start;
  func.decorators = [...decorators, ...onParameters];
  func.traits |= traitsOf(node) | accessor | (func.body ? 0 : Trait.Overload);
  return make.named(func, node.key, name);
}
