/** What an expression evaluates to. Types and values share these forms. */
import type { ExprId, Field, Signature } from "../../languages/facts.ts";
import type { Declaration, Module } from "./module.ts";

/** Values for type variables, by the variable's key. Earlier entries win. */
export type Bindings = readonly (readonly [key: number, value: Value])[];

/** The key of the variable that stands for a method's receiver. */
export const SELF = -1;

export interface SymbolValue {
  is: "symbol";
  declaration: Declaration;
  bindings: Bindings;
}

export interface Instance {
  is: "instance";
  /** A class, interface or alias. */
  declaration: Declaration;
  bindings: Bindings;
}

export interface FunctionValue {
  is: "function";
  module: Module;
  signature: Signature;
  bindings: Bindings;
}

export interface RecordValue {
  is: "record";
  module: Module;
  fields: readonly Field[];
  spreads: readonly ExprId[];
  owner: number;
  bindings: Bindings;
}

export interface Variable {
  is: "variable";
  key: number;
  bound: () => Value;
  fallback: () => Value;
}

export type Value =
  | SymbolValue
  | Instance
  | FunctionValue
  | RecordValue
  | Variable
  | { is: "unknown" }
  | { is: "primitive"; name: string }
  /** `path` is the package, then `:` and the members, with `()` for each call: `vitest:expect().toBe`. */
  | { is: "external"; path: string }
  /** A name that its module or type provably lacks; with no owner, a module that is not there. */
  | { is: "missing"; owner: Declaration | undefined }
  /** The class of a type variable. */
  | { is: "class"; of: Value }
  | { is: "folder"; path: string; module: Module; entry?: Module }
  /** A value reached through something that is not a declaration, such as a dictionary's key. */
  | { is: "held"; value: Value }
  /** A type that was worked out by rules of thumb. The real one may have more members. */
  | { is: "guess"; value: Value }
  | { is: "union" | "all" | "tuple" | "overloads"; parts: readonly Value[] };

export const UNKNOWN_VALUE: Value = { is: "unknown" };
export const NO_BINDINGS: Bindings = [];

const MAX_PARTS = 24;
const MAX_TYPE_DEPTH = 5;
const MAX_BINDINGS = 16;
const MAX_PATH = 160;

export function external(path: string): Value {
  return path.length > MAX_PATH ? UNKNOWN_VALUE : { is: "external", path };
}

export function externalMember(path: string, name: string): Value {
  return external(`${path}${path.includes(":") ? "." : ":"}${name}`);
}

export function symbolValue(declaration: Declaration, bindings: Bindings = NO_BINDINGS): SymbolValue {
  return { is: "symbol", declaration, bindings };
}

export function guess(value: Value): Value {
  const hasMembers = value.is === "instance" || value.is === "record" || value.is === "union" || value.is === "all";
  return hasMembers ? { is: "guess", value } : value;
}

export function isNothing(value: Value): boolean {
  return value.is === "primitive" && value.name === "none";
}

function same(a: Value, b: Value, depth: number = 0): boolean {
  if (a === b) return true;
  if (a.is === "primitive") return b.is === "primitive" && a.name === b.name;
  if (a.is === "external") return b.is === "external" && a.path === b.path;
  if (a.is === "guess") return b.is === "guess" && same(a.value, b.value, depth);
  if (a.is === "variable") return b.is === "variable" && a.key === b.key;
  if ((a.is !== "symbol" && a.is !== "instance") || b.is !== a.is || a.declaration !== b.declaration) return false;
  // `Box<A> | Box<B>` keeps both parts.
  return (
    depth > 1 ||
    a.bindings.every(([key, bound]) => key === SELF || same(bound, bindingOf(b.bindings, key) ?? bound, depth + 1))
  );
}

/** A union or intersection, flat and without repeats. `null` and its like add nothing. */
export function combine(is: "union" | "all", values: readonly Value[]): Value {
  const parts: Value[] = [];
  for (const value of values) {
    for (const part of value.is === is ? value.parts : [value]) {
      if (!isNothing(part) && !parts.some((earlier) => same(earlier, part))) parts.push(part);
    }
  }
  if (parts.length > MAX_PARTS) return UNKNOWN_VALUE;
  return parts.length > 1 ? { is, parts } : (parts[0] ?? values[0] ?? UNKNOWN_VALUE);
}

export function bindingOf(bindings: Bindings, key: number): Value | undefined {
  for (const entry of bindings) if (entry[0] === key) return entry[1];
  return undefined;
}

/** Replaces type variables. What is evaluated later, such as a function's result, carries the bindings along. */
export function substitute(value: Value, bindings: Bindings, depth: number = 0): Value {
  if (bindings.length === 0) return value;
  const inner = (own: Bindings): Bindings =>
    depth >= MAX_TYPE_DEPTH ? NO_BINDINGS : own.map(([key, bound]) => [key, substitute(bound, bindings, depth + 1)]);
  switch (value.is) {
    case "variable":
      return bindingOf(bindings, value.key) ?? value;
    case "instance":
      return value.bindings.length === 0
        ? value
        : { is: "instance", declaration: value.declaration, bindings: inner(value.bindings) };
    case "symbol":
    case "function":
    case "record":
      return depth > 1 ? value : { ...value, bindings: [...inner(value.bindings), ...bindings].slice(0, MAX_BINDINGS) };
    case "class": {
      const bound = substitute(value.of, bindings, depth);
      const of = bound.is === "guess" ? bound.value : bound;
      return of.is === "instance"
        ? symbolValue(of.declaration)
        : of.is === "variable"
          ? { is: "class", of }
          : UNKNOWN_VALUE;
    }
    case "held":
    case "guess":
      return { is: value.is, value: substitute(value.value, bindings, depth) };
    case "union":
    case "all":
      return combine(
        value.is,
        value.parts.map((part) => substitute(part, bindings, depth + 1)),
      );
    case "tuple":
    case "overloads":
      return {
        is: value.is,
        parts: value.parts.map((part) => substitute(part, bindings, value.is === "tuple" ? depth + 1 : depth)),
      };
    default:
      return value;
  }
}
