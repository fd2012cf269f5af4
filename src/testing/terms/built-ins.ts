/** The standard functions and methods whose results tests build tables from, or assert on. */
import { memberOf, operate, truthOf } from "./operate.ts";
import {
  isOperation,
  list,
  literal,
  NOTHING,
  numberOf,
  opaque,
  pair,
  positional,
  record,
  type Term,
  textOf,
} from "./term.ts";

type BuiltIn = (first: Term, rest: readonly Term[]) => Term | undefined;

const MAX_RANGE = 100;

/** The items of a collection whose content is known. */
export function itemsOf(term: Term): readonly Term[] | undefined {
  if (term.kind === "list") return term.parts.some((part) => isOperation(part, "...")) ? undefined : term.parts;
  return entriesOf(term)?.map(({ parts }) => parts[0]!);
}

/** The `[key, value]` rows of a known record. */
export function entriesOf(term: Term): Term[] | undefined {
  if (term.kind !== "record" || term.parts.some(({ kind }) => kind !== "pair")) return undefined;
  return term.parts.map(({ name, parts, site }) => ({ ...list([literal(name), parts[0]!]), site }));
}

const listOf = (items: readonly Term[] | undefined): Term | undefined => items && list(items);
const keys: BuiltIn = (of) => (of.kind === "record" ? listOf(itemsOf(of)) : undefined);
const values: BuiltIn = (of) => listOf(entriesOf(of)?.map(({ parts }) => parts[1]!));
const numbered: BuiltIn = (of) =>
  listOf(itemsOf(of)?.map((item, index) => ({ ...list([literal(index), item]), site: item.site })));
const entries: BuiltIn = (of) => listOf(entriesOf(of)) ?? numbered(of, []);
const copy: BuiltIn = (of) =>
  of.kind === "list" || of.kind === "record" ? { ...of, object: { doubt: 0 } } : undefined;
const relation =
  (operator: string): BuiltIn =>
  (of, [other]) =>
    other && operate(operator, [of, other]);
const fromPairs: BuiltIn = (of) => {
  const rows = itemsOf(of);
  const known = rows?.every((row) => row.kind === "list" && row.parts[0]?.kind === "literal" && row.parts[1]);
  return known
    ? record(rows!.map(({ parts: [key, value] }) => ({ ...pair(`${key!.value}`, value!), site: key!.site })))
    : undefined;
};
const matches: BuiltIn = (pattern, [text]) => text && opaque("matches", text, pattern);
const message: BuiltIn = (of) =>
  isOperation(of, "thrown") ? memberOf(of, "message") : textOf(of) === undefined ? undefined : of;

function all(of: Term): Term | undefined {
  if (isOperation(of, "for each")) return of.parts[1];
  const items = itemsOf(of);
  return items && operate("&&", [literal(true), ...items]);
}

function range(first: Term, rest: readonly Term[]): Term | undefined {
  const [from, to] = rest.length === 0 ? [0, numberOf(first)] : [numberOf(first), numberOf(rest[0])];
  if (from === undefined || to === undefined || rest.length > 1 || to - from > MAX_RANGE) return undefined;
  return list(Array.from({ length: Math.max(0, to - from) }, (_, index) => literal(from + index)));
}

function zip(first: Term, rest: readonly Term[]): Term | undefined {
  const columns = [first, ...positional(rest)].map(itemsOf);
  if (columns.includes(undefined)) return undefined;
  const length = Math.min(...columns.map((column) => column!.length));
  return list(
    columns[0]!
      .slice(0, length)
      .map(({ site }, index) => ({ ...list(columns.map((column) => column![index]!)), site })),
  );
}

/** By external path. */
const FUNCTIONS = new Map<string, BuiltIn>(
  Object.entries({
    ":len": (of) => memberOf(of, "length"),
    ":bool :Boolean": (of) => (truthOf(of) === undefined ? opaque("truthy", of) : literal(truthOf(of))),
    ":str :String": message,
    ":list :tuple :set :frozenset :Set :Array.from :Object.freeze :structuredClone": copy,
    ":dict :Map :Object.fromEntries": (of, rest) =>
      of.kind === "pair" ? record([of, ...rest]) : of.kind === "record" && rest.length === 0 ? of : fromPairs(of, rest),
    ":Object.keys": keys,
    ":Object.values": values,
    ":Object.entries": entries,
    ":enumerate": numbered,
    ":range": range,
    ":Number :int :float": (of, rest) =>
      of.kind === "literal" && rest.length === 0 && /^-?\d+$/.test(`${of.value}`)
        ? literal(Number(of.value))
        : undefined,
    "contextlib:nullcontext": (of) => of,
    "collections:namedtuple": (_, [names = NOTHING]) =>
      opaque("record type", ...(itemsOf(names) ?? (textOf(names) ?? "").split(/[\s,]+/).map(literal))),
    ":zip": zip,
    ":all": all,
    ":Array.isArray": (of) => opaque("instanceof", of, literal("array")),
    ":RegExp re:compile": (of, rest) => (rest.length === 0 ? operate("regex", [of, literal("")]) : undefined),
    "re:search": matches,
    "re:escape": (of) => opaque("verbatim", of),
    ":getattr": (of, [name, fallback]) => (textOf(name) && !fallback ? memberOf(of, textOf(name)!) : undefined),
    ":hasattr :Object.hasOwn": relation("has"),

    ":Promise.resolve :Promise.all asyncio:run": (of) => of,
  } satisfies Record<string, BuiltIn>).flatMap(([paths, builtIn]) =>
    paths.split(" ").map((path): [string, BuiltIn] => [path, builtIn]),
  ),
);

/** By the method's name, where the project does not declare it. */
const METHODS = new Map<string, BuiltIn>(
  Object.entries({
    keys,
    values,
    items: entries,
    entries,
    copy,
    includes: relation("contains"),
    startsWith: relation("starts"),
    startswith: relation("starts"),
    endsWith: relation("ends"),
    endswith: relation("ends"),
    test: (of, rest) => (isOperation(of, "regex") ? matches(of, rest) : undefined),
    at: (of, [index]) => (numberOf(index) === undefined ? undefined : memberOf(of, `${index!.value}`)),
    concat: (of, rest) => (of.kind === "list" ? operate("+", [of, ...rest]) : undefined),
    slice: (of, bounds) =>
      bounds.every((bound) => numberOf(bound) !== undefined)
        ? listOf(itemsOf(of)?.slice(...bounds.map(numberOf)))
        : undefined,
    split: (of, [separator]) =>
      textOf(of) === undefined || !textOf(separator)
        ? undefined
        : list(textOf(of)!.split(textOf(separator)!).map(literal)),
  } satisfies Record<string, BuiltIn>),
);

/** The result of a standard function, if it is one that is understood here. */
export function builtInResult(callee: Term, args: readonly Term[]): Term | undefined {
  if (callee.kind === "external")
    return FUNCTIONS.get(callee.name)?.(
      args[0] ?? (/:(list|dict|set|Set|Map)$/.test(callee.name) ? list([]) : NOTHING),
      args.slice(1),
    );
  return callee.kind === "member" && !callee.symbol ? METHODS.get(callee.name)?.(callee.parts[0]!, args) : undefined;
}
