/** What extraction learns from one file's text. It is the same for every language. */

export const SYMBOL_KINDS = [
  "module",
  "namespace",
  "class",
  "interface",
  "type_alias",
  "enum",
  "enum_variant",
  "function",
  "method",
  "property",
  "variable",
] as const;
export type SymbolKind = (typeof SYMBOL_KINDS)[number];

export const REFERENCE_KINDS = [
  "imports",
  "re-exports",
  "calls",
  "instantiates",
  "extends",
  "implements",
  "uses-type",
  "accesses-property",
  "references",
  "uses-fixture",
] as const;
export type ReferenceKind = (typeof REFERENCE_KINDS)[number];

/** Bits that qualify a declaration or a parameter. */
export const Trait = {
  Exported: 1,
  /** Also the module's default export; on a module, that it is its own default, as in CommonJS. */
  Default: 1 << 1,
  Static: 1 << 2,
  Private: 1 << 3,
  /** Declared inside a function. */
  Local: 1 << 4,
  Getter: 1 << 5,
  Setter: 1 << 6,
  /** A field that only an assignment declares, or a class that may have such fields. */
  Implicit: 1 << 7,
  /** A type or module that may have members it does not declare. */
  Open: 1 << 8,
  Async: 1 << 9,
  Generator: 1 << 10,
  /** A function that supplies injected parameters. */
  Provider: 1 << 11,
  /** A signature that stands before the implementation. */
  Overload: 1 << 12,
  Optional: 1 << 13,
  Rest: 1 << 14,
  /** With Rest, takes the remaining keyword arguments; alone, is passed only by keyword. */
  Keywords: 1 << 15,
  /** The explicit `self` parameter. */
  Receiver: 1 << 16,
  /** A parameter that a provider fills by name. */
  Injected: 1 << 17,
  /** A constructor parameter that also declares a field. */
  Property: 1 << 18,
  /** Visible in the whole function or, for a function, the whole namespace, not only in its block. */
  Hoisted: 1 << 19,
  /** A function that keeps the `this` of its surroundings. */
  Arrow: 1 << 20,
  Decorated: 1 << 21,
  Abstract: 1 << 22,
  /** A member of an object literal or an anonymous type, listed under the symbol around it. */
  Field: 1 << 23,
  /** Test code, whatever its file: it is compiled only for tests. What is declared inside it has the trait too. */
  Test: 1 << 24,
  /** A block that adds members to a type declared elsewhere, or an interface that can add them to any type. */
  Extension: 1 << 25,
  /** A variant of an enum that can have other members too. */
  Variant: 1 << 26,
} as const;

/** Bits that qualify a reference. */
export const Manner = {
  /** Erased before the program runs. */
  TypeOnly: 1,
  /** An import that happens only when a function runs. */
  Deferred: 2,
  /** The reference to the module itself in an import, beside those to each name. */
  WholeModule: 4,
  /** The target of an assignment. */
  Write: 8,
  /** A bare name that the file neither declares nor imports. */
  Undeclared: 16,
} as const;

/** An index into `FileFacts.exprs`; `UNKNOWN` for what extraction cannot describe. */
export type ExprId = number;
export const UNKNOWN: ExprId = 0;

/** Types and values may share a name. Where there are overloads, so may a field and the methods that a `call` names. */
export type Space = "value" | "type" | "call";
export type ParameterFact = readonly [name: string, type: ExprId, traits: number];
/** A positional argument has no name. */
export type Field = readonly [name: string, value: ExprId];
/** Ways to get one value out of another. Each language names the methods behind them. */
export type Protocol = "element" | "index" | "key" | "await" | "enter";

/** A description of a value or type, for the linker to evaluate. */
export type Expr =
  | readonly [op: "unknown"]
  | readonly [op: "primitive", name: string]
  | readonly [op: "symbol", symbol: number]
  | readonly [op: "global", name: string, space: Space]
  | readonly [op: "builtin", name: string]
  | readonly [op: "module", specifier: string]
  | readonly [op: "import", module: ExprId, name: string, space: Space]
  | readonly [op: "member", of: ExprId, name: string, space: Space]
  | readonly [op: "call" | "new", callee: ExprId, args: Field[], typeArgs: ExprId[]]
  | readonly [op: "instance", of: ExprId, typeArgs: ExprId[]]
  | readonly [op: Protocol | "class" | "guard" | "guess" | "provided", of: ExprId]
  | readonly [op: "item", of: ExprId, key: string | number]
  | readonly [op: "union" | "all" | "tuple" | "overloads", parts: ExprId[]]
  | readonly [op: "function", params: ParameterFact[], returns: ExprId, typeParams: ExprId[], guards: ExprId]
  | readonly [op: "decorated", target: ExprId, decorators: ExprId[]]
  /** `owner` is the symbol that holds the record, if its fields are all that it can have; else -1. */
  | readonly [op: "record", fields: Field[], spreads: ExprId[], owner: number]
  | readonly [op: "variable", name: string, bound: ExprId, fallback: ExprId]
  | readonly [op: "self" | "super", type: number]
  /** The declared type of a call's argument, and of a function's parameter. */
  | readonly [op: "argument", call: ExprId, position: number]
  | readonly [op: "parameter", of: ExprId, position: number]
  /** A bare name: a member of the first holder that has it, else `otherwise`. */
  | readonly [op: "scoped", name: string, space: Space, holders: ExprId[], otherwise: ExprId]
  /** The member that a module offers to those that use it. An external module stands for its own. */
  | readonly [op: "offered", module: ExprId, name: string]
  /** The overload that takes these arguments. */
  | readonly [op: "chosen", callee: ExprId, args: ExprId[]]
  /** An extension's type variable that stands for a parameter of the extended type. */
  | readonly [op: "stands-for", variable: ExprId, type: ExprId, position: number]
  | readonly [op: "injected", name: string, into: number];

export type Signature = Extract<Expr, readonly ["function", ...unknown[]]>;

/** Symbol 0 is the file itself. A parent comes before its children. */
export interface SymbolFact {
  name: string;
  kind: SymbolKind;
  parent: number;
  line: number;
  endLine: number;
  traits: number;
  /** A variable's type, a function's signature, or an alias's target. */
  type: ExprId;
  /** For a namespace, the modules all of whose names it takes. */
  bases?: ExprId[];
  /** The names that a namespace imports and offers as its own. */
  aliases?: ExportFact[];
  typeParams?: ExprId[];
}

export type ExportFact = readonly [name: string, value: ExprId, type: ExprId];

/** The columns of one reference in `FileFacts.references`. */
export const Ref = { Kind: 0, Manner: 1, Line: 2, Owner: 3, Expr: 4, Width: 5 } as const;

export interface FileFacts {
  symbols: SymbolFact[];
  exprs: Expr[];
  references: Int32Array;
  exports: ExportFact[];
  /** Modules all of whose names this one takes. */
  stars: ExprId[];
  /** The names that a star import takes, where the module lists them. */
  listed?: string[];
  /** Keys under which a resolver can find the file. */
  declares?: string[];
  /** Why the file could not be read. It then has only its own symbol. */
  problem?: string;
  /** For a manifest, the fields that module resolution reads. */
  manifest?: unknown;
}

/** The export under which a module offers a provider of injected parameters. */
export function providerKey(name: string): string {
  return `provides ${name}`;
}

/** The export, and the key in `declares`, for a file's extensions of types with this name. */
export function extensionKey(name: string): string {
  return `extends ${name}`;
}

/** The same for the interfaces that are filed under one of their methods. */
export function requirementKey(method: string): string {
  return `requires ${method}`;
}

/** The key in `declares` of every file that could not be read. */
export const UNREADABLE_KEY = "./(unreadable)";

export function emptyFacts(): FileFacts {
  const file: SymbolFact = {
    name: "",
    kind: "module",
    parent: -1,
    line: 1,
    endLine: 1,
    traits: Trait.Open,
    type: UNKNOWN,
  };
  return { symbols: [file], exprs: [["unknown"]], references: new Int32Array(), exports: [], stars: [] };
}
