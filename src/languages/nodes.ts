/** Constructors for the nodes of `code.ts`. Each takes its place from `at`. */
import type * as Code from "./code.ts";
import type { Node, Span } from "./code.ts";

export function name(at: Span, text: string): Code.Name {
  return {
    kind: "name",
    start: at.start,
    end: at.end,
    name: text,
    reference: -1,
    scope: undefined,
    binding: undefined,
  };
}

export function member(at: Span, object: Node, text: string): Code.Member {
  return { kind: "member", start: at.start, end: at.end, name: text, reference: -1, object };
}

export function literal(at: Span, value: Code.Constant): Code.Literal {
  return { kind: "literal", start: at.start, end: at.end, value };
}

export function index(at: Span, object: Node, key: Node): Code.Index {
  return { kind: "index", start: at.start, end: at.end, object, key };
}

export function call(
  at: Span,
  callee: Node,
  args: Node[],
  typeArgs: Node[] = [],
  construct: boolean = false,
): Code.Call {
  return { kind: "call", start: at.start, end: at.end, callee, args, typeArgs, construct };
}

export function pair(at: Span, key: string | Node, value: Node): Code.Pair {
  const named = typeof key === "string";
  return { kind: "pair", start: at.start, end: at.end, name: named ? key : "", key: named ? undefined : key, value };
}

export function collection(at: Span, kind: Code.Collection["kind"], items: Node[]): Code.Collection {
  return { kind, start: at.start, end: at.end, items };
}

export function operation(at: Span, operator: string, operands: Node[]): Code.Operation {
  return { kind: "operation", start: at.start, end: at.end, operator, operands };
}

/** A built-in type, such as `string`, that names no declaration. */
export function primitive(at: Span, text: string): Code.Operation {
  return operation(at, "primitive", [literal(at, text)]);
}

export function generic(at: Span, base: Node, args: Node[]): Code.Generic {
  return { kind: "generic", start: at.start, end: at.end, base, args };
}

export function receiver(at: Span, kind: Code.Receiver["kind"]): Code.Receiver {
  return { kind, start: at.start, end: at.end };
}

export function load(at: Span, specifier: string, how: Code.Load["how"]): Code.Load {
  return { kind: "load", start: at.start, end: at.end, specifier, how, reference: -1 };
}

export function parameter(at: Span, target: Node, type?: Node, fallback?: Node, traits: number = 0): Code.Parameter {
  return { kind: "parameter", start: at.start, end: at.end, target, type, fallback, traits };
}

export function typeParameter(at: Span, text: string, bound?: Node, fallback?: Node): Code.TypeParameter {
  return { kind: "type-parameter", start: at.start, end: at.end, name: text, bound, fallback };
}

export function func(at: Span, params: Code.Parameter[], returns?: Node, body?: Code.Block): Code.Func {
  const { start, end } = at;
  return {
    kind: "function",
    start,
    end,
    name: "",
    at: start,
    typeParams: [],
    decorators: [],
    traits: 0,
    params,
    returns,
    body,
  };
}

export function type(
  at: Span,
  role: Code.TypeDeclaration["role"],
  members: Node[],
  bases: Node[] = [],
): Code.TypeDeclaration {
  const { start, end } = at;
  return {
    kind: "type",
    start,
    end,
    name: "",
    at: start,
    typeParams: [],
    decorators: [],
    traits: 0,
    role,
    bases,
    implemented: [],
    members,
  };
}

/** Gives a function or type its name, which stands at `at`. */
export function named<T extends Code.Func | Code.TypeDeclaration>(declaration: T, at: Span, text: string): T {
  declaration.name = text;
  declaration.at = at.start;
  return declaration;
}

export function variable(at: Span, target: Node, declared?: Node, value?: Node, traits: number = 0): Code.Variable {
  return { kind: "variable", start: at.start, end: at.end, target, type: declared, value, decorators: [], traits };
}

export function assign(at: Span, target: Node, value: Node, operator: string = "="): Code.Assign {
  return { kind: "assign", start: at.start, end: at.end, operator, target, value };
}

export function block(at: Span, body: Node[]): Code.Block {
  return { kind: "block", start: at.start, end: at.end, body };
}

export function branch(at: Span, test: Node, whenTrue: Node, whenFalse?: Node): Code.Branch {
  return { kind: "if", start: at.start, end: at.end, test, whenTrue, whenFalse };
}

export function each(at: Span, target: Node, over: Node, body: Node): Code.Loop {
  return { kind: "loop", start: at.start, end: at.end, target, over, test: undefined, body };
}

export function loop(at: Span, test: Node | undefined, body: Node): Code.Loop {
  return { kind: "loop", start: at.start, end: at.end, target: undefined, over: undefined, test, body };
}

export function attempt(at: Span, body: Code.Block, handlers: Code.Handler[], cleanup?: Code.Block): Code.Try {
  return { kind: "try", start: at.start, end: at.end, body, handlers, cleanup };
}

export function handler(at: Span, types: Node[], target: Node | undefined, body: Code.Block): Code.Handler {
  return { kind: "catch", start: at.start, end: at.end, types, target, body };
}

export function within(at: Span, value: Node, target: Node | undefined, body: Code.Block): Code.With {
  return { kind: "with", start: at.start, end: at.end, value, target, body };
}

export function jump(at: Span, kind: Code.Jump["kind"], value?: Node): Code.Jump {
  return { kind, start: at.start, end: at.end, value };
}

/** The body of a lambda whose whole text is one expression. */
export function returning(value: Node): Code.Block {
  return block(value, [jump(value, "return", value)]);
}

export function importedName(at: Span, text: string, as: string, typeOnly: boolean = false): Code.ImportedName {
  return { start: at.start, end: at.end, name: text, as, typeOnly };
}

export function imports(
  at: Span,
  kind: Code.Import["kind"],
  specifier: string,
  names: Code.ImportedName[],
  typeOnly: boolean,
): Code.Import {
  return { kind, start: at.start, end: at.end, specifier, names, typeOnly };
}

export function exports(at: Span, text: string, value: Node): Code.Export {
  return { kind: "export", start: at.start, end: at.end, name: text, value };
}
