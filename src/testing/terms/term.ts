/**
 * Symbolic values. A term says where a value came from, such as "member `tax` of the result of `invoice(…)`", and nothing
 * of how the test spelt it. Terms with equal keys are the same, in any revision.
 */
import type { CodeSymbol } from "../../graph/graph.ts";
import type { Constant } from "../../languages/code.ts";
import type { Site } from "../model.ts";
import type { Closure } from "../run/scope.ts";

export type TermKind =
  | "literal"
  | "symbol"
  | "external"
  | "member"
  | "call"
  | "pair"
  | "list"
  | "record"
  | "operation"
  | "closure";

/** What a term, or any of its parts, is. */
export const Has = {
  /** Production code. */
  Product: 1,
  /** Something that is not known until the test runs. */
  Unknown: 2,
  /** A function of the test's own that has not been read yet. */
  Closure: 4,
  /** A collection that other code may have changed. */
  Touched: 8,
} as const;

export interface Term {
  readonly kind: TermKind;
  /** A member's or pair's name, an operator, a symbol's id or an external path. */
  readonly name: string;
  readonly value: Constant;
  /** A call's parts are its callee and then its arguments. A record's are pairs, in order of name. */
  readonly parts: readonly Term[];
  readonly key: number;
  readonly has: number;
  /** The production symbol that it names. This and the fields below are no part of its key. */
  symbol: CodeSymbol | undefined;
  closure: Closure | undefined;
  /** Where an item of a collection is written. */
  site: Site | undefined;
  /** For a list or record that the test made: its identity, with the level of doubt at which it was made. */
  object: { doubt: number } | undefined;
}

const NO_PARTS: readonly Term[] = [];

/** A 53-bit hash of a text and of other hashes. */
export function hashOf(text: string, parts: readonly { key: number }[]): number {
  let [low, high] = [0xdeadbeef, 0x41c6ce57];
  const mix = (value: number): void => {
    low = Math.imul(low ^ value, 2654435761);
    high = Math.imul(high ^ value, 1597334677) ^ (low >>> 15);
    low ^= high >>> 13;
  };
  for (let index = 0; index < text.length; index++) mix(text.charCodeAt(index));
  for (const { key } of parts) {
    mix(key >>> 0);
    mix(Math.floor(key / 2 ** 32));
  }
  mix(parts.length);
  return (high & 0x1fffff) * 2 ** 32 + (low >>> 0);
}

export function make(
  kind: TermKind,
  name: string,
  parts: readonly Term[] = NO_PARTS,
  has: number = 0,
  value?: Constant,
): Term {
  let all = has;
  for (const part of parts) all |= part.has;
  return {
    kind,
    name,
    value,
    parts,
    key: hashOf(kind + name, parts),
    has: all,
    symbol: undefined,
    closure: undefined,
    site: undefined,
    object: undefined,
  };
}

export function literal(value: Constant): Term {
  return make("literal", `${typeof value} ${value}`, NO_PARTS, 0, value);
}

export const NOTHING = literal(undefined);
export const NULL = literal(null);
export const TRUE = literal(true);
export const FALSE = literal(false);

export function symbolTerm(id: string, symbol: CodeSymbol): Term {
  return { ...make("symbol", id, NO_PARTS, Has.Product | Has.Unknown), symbol };
}

/** `package:member.path`; a global has no package. */
export function external(path: string): Term {
  return make("external", path, NO_PARTS, Has.Unknown);
}

export function list(items: readonly Term[]): Term {
  return make("list", "", items);
}

export function pair(name: string, value: Term): Term {
  return make("pair", name, [value]);
}

/** Later pairs win. Entries that are not pairs, such as spreads of unknown values, come first. */
export function record(entries: readonly Term[]): Term {
  const pairs = new Map(entries.flatMap((entry) => (entry.kind === "pair" ? [[entry.name, entry] as const] : [])));
  const named = [...pairs.keys()].sort().map((name) => pairs.get(name)!);
  return make("record", "", [...entries.filter(({ kind }) => kind !== "pair"), ...named]);
}

/** An operation as it stands. `operate` also works out its result. */
export function opaque(operator: string, ...parts: Term[]): Term {
  return make("operation", operator, parts, Has.Unknown);
}

export function application(callee: Term, args: readonly Term[]): Term {
  return make("call", "", [callee, ...args], Has.Unknown);
}

export function isOperation(term: Term | undefined, operator: string): boolean {
  return term?.kind === "operation" && term.name === operator;
}

export function isConstant(term: Term): boolean {
  return (term.has & (Has.Unknown | Has.Closure | Has.Touched)) === 0;
}

export function isNothing(term: Term): boolean {
  return term.kind === "literal" && (term.value === undefined || term.value === null);
}

export function textOf(term: Term | undefined): string | undefined {
  return typeof term?.value === "string" ? term.value : undefined;
}

export function numberOf(term: Term | undefined): number | undefined {
  return typeof term?.value === "number" ? term.value : undefined;
}

/** The value of a record's field, or of a keyword argument. */
export function fieldIn(parts: readonly Term[] | undefined, name: string): Term | undefined {
  return parts?.find((part) => part.kind === "pair" && part.name === name)?.parts[0];
}

export function positional(args: readonly Term[]): Term[] {
  return args.filter(({ kind }) => kind !== "pair");
}

/** Each distinct term within these, outermost first. */
export function subterms(terms: Iterable<Term>): Term[] {
  const found = new Map<number, Term>();
  const pending = [...terms];
  for (const term of pending) {
    if (found.has(term.key)) continue;
    found.set(term.key, term);
    for (const part of term.parts) pending.push(part);
  }
  return [...found.values()];
}

export function mentions(term: Term, part: Term): boolean {
  return subterms([term]).some(({ key }) => key === part.key);
}

/** A term and what it is taken from, down through receivers and callees: `a.b(x).c`, `a.b(x)`, `a.b`, `a`. */
export function spineOf(term: Term): Term[] {
  const spine = [term];
  for (let current = term; current.kind !== "list" && current.kind !== "record" && current.parts[0];)
    spine.push((current = current.parts[0]));
  return spine;
}
