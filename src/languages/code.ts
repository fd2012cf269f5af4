/**
 * The simplified tree that every language is lowered to. Types and patterns use the same nodes as values.
 * Whatever has no node of its own is an `operation`, so that two trees are equal only if the code is.
 */
import type { Binding, Scope } from "./binder/scope.ts";
import type { SymbolKind } from "./facts.ts";

/** Offsets into the file's text. */
export interface Span {
  start: number;
  end: number;
}

/** A node that may name a declaration. The binder fills in `reference`, its index among the file's references. */
interface Referring extends Span {
  reference: number;
}

export interface Name extends Referring {
  kind: "name";
  name: string;
  scope: Scope | undefined;
  binding: Binding | undefined;
  /** Set on a full name, which no scope of the file can shadow. */
  absolute?: true;
  /** Set on a name that can only be a variable. If the file does not declare it, a macro has, and it is no reference. */
  local?: true;
  /** Set in code that a macro places elsewhere, where the name may mean something that is not in scope here. */
  tentative?: boolean;
}

export interface Member extends Referring {
  kind: "member";
  object: Node;
  name: string;
  /** Set when `object` is a module's path, which is looked up among types and is no reference of its own. */
  path?: true;
}

export type Constant = string | number | boolean | null | undefined;

export interface Literal extends Span {
  kind: "literal";
  value: Constant;
  /** Its built-in type, where overloads tell apart more than the value does. */
  primitive?: string;
}

export interface Index extends Span {
  kind: "index";
  object: Node;
  key: Node;
}

export interface Call extends Span {
  kind: "call";
  callee: Node;
  /** Keyword arguments are pairs. */
  args: Node[];
  typeArgs: Node[];
  construct: boolean;
}

/** A keyword argument, or an entry of an object or dictionary. `key` is set when the name is computed. */
export interface Pair extends Span {
  kind: "pair";
  name: string;
  key: Node | undefined;
  value: Node;
}

export interface Collection extends Span {
  /** An `object` has named fields; a `map` has keys. Both hold pairs and spreads. */
  kind: "list" | "tuple" | "set" | "object" | "map";
  items: Node[];
  /** The type that a literal or a pattern names, as in `Point{x: 1}`. */
  type?: Node;
}

/**
 * Operators keep their JavaScript spelling (`!`, `&&`, `===`) where they have one. Those that the binder knows:
 * `await`, `yield`, `...`, `template`, `regex`, `&&`, `||`, `??`, `,`, `instanceof`, `as` (value, type),
 * `satisfies`, `assert`, `class of` and `outer` (names that belong to an outer scope); in types also `|`, `&`, `typeof`, `result of`,
 * `is`, `pointer`, `map of`, `stream of` and `primitive`. `ref` and `deref` are transparent, `?` unwraps, and `entries` and `indexes` are what a
 * loop with keys runs over. In a pattern, `^` holds a value to compare with, and `@` patterns that all match.
 *
 * A `switch` holds its subject, then one branch an arm, whose test is the operation `case`. That holds the values or
 * patterns, then any guard. A pattern that declares names is wrapped in a `variable`, and a name that may be a
 * member of the subject in a `label`.
 */
export interface Operation extends Span {
  kind: "operation";
  operator: string;
  operands: Node[];
}

/** A type with arguments. */
export interface Generic extends Span {
  kind: "generic";
  base: Node;
  args: Node[];
}

export interface Receiver extends Span {
  kind: "self" | "super";
}

/** A module loaded by an expression. */
export interface Load extends Referring {
  kind: "load";
  specifier: string;
  how: "require" | "dynamic" | "type";
}

export interface Parameter extends Span {
  kind: "parameter";
  target: Node;
  type: Node | undefined;
  fallback: Node | undefined;
  /** `Trait` bits: Optional, Rest, Keywords, Receiver, Injected, Property. */
  traits: number;
}

export interface TypeParameter extends Span {
  kind: "type-parameter";
  name: string;
  bound: Node | undefined;
  fallback: Node | undefined;
}

interface Declaration extends Span {
  /** Empty when anonymous. */
  name: string;
  /** Where the name stands. */
  at: number;
  typeParams: TypeParameter[];
  decorators: Node[];
  traits: number;
  /** The name under which its file exports it, however deeply it is nested. */
  exportedAs?: string;
}

/** A function, method or lambda; without a body, an overload or a function type. */
export interface Func extends Declaration {
  kind: "function";
  params: Parameter[];
  returns: Node | undefined;
  body: Block | undefined;
  /** The name under which the function supplies injected parameters, as a pytest fixture does. */
  provides?: string;
}

export interface TypeDeclaration extends Declaration {
  kind: "type";
  /**
   * A `type_alias` has its target as its one base, and so has a block with `Trait.Extension`.
   * An anonymous `interface` is an object type.
   */
  role: Extract<SymbolKind, "class" | "interface" | "enum" | "namespace" | "type_alias">;
  bases: Node[];
  implemented: Node[];
  members: Node[];
}

/** Declares the names in `target`; inside a type, a field. */
export interface Variable extends Span {
  kind: "variable";
  target: Node;
  type: Node | undefined;
  value: Node | undefined;
  decorators: Node[];
  traits: number;
}

/** In a pattern, a target with its default. */
export interface Assign extends Span {
  kind: "assign";
  operator: string;
  target: Node;
  value: Node;
}

export interface Block extends Span {
  kind: "block";
  body: Node[];
}

/** A statement, or an expression when its arms are not blocks. */
export interface Branch extends Span {
  kind: "if";
  test: Node;
  whenTrue: Node;
  whenFalse: Node | undefined;
}

/** Over a collection, or while a test holds. A comprehension has an expression as its body. */
export interface Loop extends Span {
  kind: "loop";
  target: Node | undefined;
  over: Node | undefined;
  test: Node | undefined;
  body: Node;
}

export interface Try extends Span {
  kind: "try";
  body: Block;
  handlers: Handler[];
  cleanup: Block | undefined;
}

export interface Handler extends Span {
  kind: "catch";
  /** Empty when it catches everything. */
  types: Node[];
  target: Node | undefined;
  body: Block;
}

/** Runs a block inside a context manager. */
export interface With extends Span {
  kind: "with";
  value: Node;
  target: Node | undefined;
  body: Block;
}

export interface Jump extends Span {
  kind: "return" | "throw" | "break" | "continue";
  value: Node | undefined;
}

export interface ImportedName extends Span {
  /** Empty for the module itself, `*` for all that it exports. */
  name: string;
  /** The local name or, in a re-export, the exported one. */
  as: string;
  typeOnly: boolean;
  /** The module that the local name stands for, when it is not the imported one (`import a.b` binds `a`). */
  binds?: string;
}

export interface Import extends Span {
  kind: "import" | "re-export";
  specifier: string;
  names: ImportedName[];
  typeOnly: boolean;
  /** What the names are members of, where that is a path through types or modules and not the specifier alone. */
  source?: Node;
  /** The member of the source that a star takes its names from. */
  through?: string;
}

/** Exports a value under a name; the name `=` replaces the module itself. */
export interface Export extends Span {
  kind: "export";
  name: string;
  value: Node;
}

export type Node =
  | Name
  | Member
  | Literal
  | Index
  | Call
  | Pair
  | Collection
  | Operation
  | Generic
  | Receiver
  | Load
  | Parameter
  | TypeParameter
  | Func
  | TypeDeclaration
  | Variable
  | Assign
  | Block
  | Branch
  | Loop
  | Try
  | Handler
  | With
  | Jump
  | Import
  | Export;

export interface Program {
  body: Node[];
  comments: Span[];
  /** Whether the module may have names that it does not declare. */
  open: boolean;
  /** Whether a default import gives the module itself. */
  ownDefault?: boolean;
  /** The names that a star import takes, where the module lists them. */
  listed?: string[];
  /** The specifier of the package whose names the file sees without an import. */
  home?: string;
  /** Keys under which a resolver can find the file. One that starts with `./` holds within the file's folder. */
  declares?: string[];
}

/** Why a file has no tree. `at` is an offset. */
export class UnreadableSource extends Error {
  constructor(
    message: string,
    readonly at?: number,
  ) {
    super(message);
  }
}

export const MAX_NESTING = 500;

export function tooDeep(): UnreadableSource {
  return new UnreadableSource(`it nests deeper than ${MAX_NESTING} levels`);
}
