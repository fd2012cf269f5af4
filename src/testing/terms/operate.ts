/** Builds terms, works out those that are constant, and gives each meaning one spelling. */
import type { Constant } from "../../languages/code.ts";
import {
  application,
  external,
  FALSE,
  fieldIn,
  Has,
  isConstant,
  isNothing,
  isOperation,
  list,
  literal,
  make,
  NOTHING,
  numberOf,
  opaque,
  record,
  type Term,
  textOf,
  TRUE,
} from "./term.ts";

const MAX_TEXT = 100_000;
const SYNONYMS: Record<string, string> = { "===": "==", is: "==" };
const NEGATIONS: Record<string, string> = { "!==": "==", "!=": "==", "is not": "==", "not in": "in" };

/** The sort of constant that each built-in type holds. */
const BUILT_IN_TYPES = new Map(
  Object.entries({
    string: ":str :bytes",
    number: ":int :float",
    boolean: ":bool",
    list: ":list :tuple :set :Array",
    record: ":dict :Object",
    regex: ":RegExp re:Pattern",
  }).flatMap(([sort, paths]) => paths.split(" ").map((path) => [path, sort] as const)),
);

/** By convention these are never nil. */
const GO_ERROR = /\.go#[eE]rr[A-Z]\w*$|^(errors:New|fmt:Errorf|[a-z/]+:(Err[A-Z]\w*|EOF))$/;

const ARITHMETIC: Record<string, (a: number, b: number) => Constant> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "**": (a, b) => a ** b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** Whether a condition holds, where that is certain. An empty collection is true in one language and false in another. */
export function truthOf(term: Term): boolean | undefined {
  if (term.kind === "literal") return Boolean(term.value);
  if (term.kind === "list" || term.kind === "record") return term.parts.length > 0 || undefined;
  return term.kind === "closure" || undefined;
}

export function not(term: Term): Term {
  const truth = truthOf(term);
  if (truth !== undefined) return literal(!truth);
  return isOperation(term, "!")
    ? opaque("truthy", term.parts[0]!)
    : opaque("!", isOperation(term, "truthy") ? term.parts[0]! : term);
}

export function memberOf(object: Term, name: string): Term {
  if (object.kind === "external") return external(`${object.name}${object.name.includes(":") ? "." : ":"}${name}`);
  if (object.kind === "record") {
    const field = fieldIn(object.parts, name);
    if (field) return field;
  } else if (object.kind === "list" && !object.parts.some((part) => isOperation(part, "..."))) {
    if (name === "length") return literal(object.parts.length);
    if (/^-?\d+$/.test(name)) return object.parts.at(Number(name)) ?? NOTHING;
  } else if (name === "length" && textOf(object) !== undefined) {
    return literal(textOf(object)!.length);
  }
  return make("member", name, [object], Has.Unknown);
}

export function itemOf(object: Term, key: Term): Term {
  return key.kind === "literal" ? memberOf(object, `${key.value}`) : opaque("item", object, key);
}

export function operate(written: string, operands: readonly Term[]): Term {
  const operator = SYNONYMS[written] ?? written;
  const [left = NOTHING, right = NOTHING] = operands;
  if (NEGATIONS[operator]) return not(operate(NEGATIONS[operator], operands));
  switch (operator) {
    case "!":
      return not(left);
    case "&&":
    case "||":
      return logical(operator, operands);
    case "??":
      return isNothing(left)
        ? operands.length > 2
          ? operate("??", operands.slice(1))
          : right
        : isConstant(left)
          ? left
          : opaque(operator, ...operands);
    case "==":
      return equality(left, right);
    case "instanceof":
      return instanceTest(left, right) ?? opaque(operator, left, right);
    case "in":
      return operate("contains", [right, left]);
    case "contains":
      return containment(left, right) ?? opaque(operator, left, right);
    case "template":
      return joined(operands) ?? opaque(operator, ...operands.filter((part) => part.value !== ""));
    case "regex":
    case "bigint":
    case "number":
      return make("operation", operator, operands);
    case "typeof":
      return left.kind === "literal" ? literal(typeof left.value) : opaque(operator, left);
    default:
      return (operands.length > 1 && arithmetic(operator, operands)) || opaque(operator, ...operands);
  }
}

function logical(operator: "&&" | "||", operands: readonly Term[]): Term {
  const decisive = operator === "||";
  const open = operands.filter((operand, index) => truthOf(operand) !== !decisive || index === operands.length - 1);
  if (open.length === 1 || truthOf(open[0]!) === decisive) return open[0]!;
  return opaque(operator, ...open.flatMap((operand) => (isOperation(operand, operator) ? operand.parts : operand)));
}

function equality(left: Term, right: Term): Term {
  const isFixed = (term: Term): boolean => isConstant(term) || BUILT_IN_TYPES.has(term.name);
  if (isFixed(left) && isFixed(right)) return literal(left.key === right.key);
  // A collection or an object that the test has just made is no plain value.
  const isMade = ({ kind, symbol, name, parts }: Term): boolean =>
    /^(list|record|closure)$/.test(kind) ||
    (kind === "symbol" && symbol!.kind !== "variable") ||
    GO_ERROR.test(kind === "call" ? parts[0]!.name : name);
  if ((isMade(left) && right.kind === "literal") || (isMade(right) && left.kind === "literal")) return FALSE;
  return isConstant(left) ? opaque("==", right, left) : opaque("==", left, right);
}

function instanceTest(value: Term, type: Term): Term | undefined {
  if (type.kind === "list") {
    const results = type.parts.map((part) => instanceTest(value, part));
    return results.every(Boolean) ? literal(results.some((result) => result!.value)) : undefined;
  }
  const sort = isOperation(value, "regex") ? "regex" : value.kind === "literal" ? typeof value.value : value.kind;
  if (!(isConstant(value) && type.kind === "external") || type.name.startsWith("collections")) return undefined;
  return literal(BUILT_IN_TYPES.get(type.name) === sort);
}

function containment(holder: Term, item: Term): Term | undefined {
  if (textOf(holder) !== undefined && textOf(item) !== undefined)
    return literal(textOf(holder)!.includes(textOf(item)!));
  if (holder.kind === "list" && holder.parts.some(({ key }) => key === item.key)) return TRUE;
  if (holder.kind === "record" && item.kind === "literal" && fieldIn(holder.parts, `${item.value}`)) return TRUE;
  return isConstant(holder) && isConstant(item) && holder.kind !== "operation" ? FALSE : undefined;
}

function joined(parts: readonly Term[]): Term | undefined {
  const text = parts.every(({ kind }) => kind === "literal")
    ? parts.map(({ value }) => `${value}`).join("")
    : undefined;
  return text === undefined || text.length > MAX_TEXT ? undefined : literal(text);
}

function arithmetic(operator: string, operands: readonly Term[]): Term | undefined {
  const [left, right] = operands as [Term, Term];
  const compute = ARITHMETIC[operator];
  if (compute && operands.every((operand) => numberOf(operand) !== undefined)) {
    return literal(operands.map(({ value }) => value).reduce((a, b) => compute(a as number, b as number)));
  }
  if (compute && /[<>]/.test(operator) && left.kind === "list" && right.kind === "list") {
    const differing = left.parts.findIndex((part, index) => part.key !== right.parts[index]?.key);
    const [a, b] = [left, right].map(({ parts }) =>
      differing < 0 || differing >= right.parts.length ? literal(parts.length) : parts[differing]!,
    );
    return arithmetic(operator, [a!, b!]);
  }
  if (operator !== "+") return undefined;
  if (operands.every(({ kind }) => kind === "list")) return list(operands.flatMap(({ parts }) => parts));
  return operands.some((operand) => textOf(operand) !== undefined) ? operate("template", operands) : undefined;
}

/** Rebuilds a term from the inside out. `replace` is asked first, and only parts with one of the `has` bits are entered. */
export function rewrite(
  term: Term,
  has: number,
  replace: (term: Term) => Term | undefined,
  seen: Map<Term, Term> = new Map(),
): Term {
  if (!(term.has & has)) return term;
  let result = seen.get(term) ?? replace(term);
  if (!result) {
    const parts = term.parts.map((part) => rewrite(part, has, replace, seen));
    result = parts.every((part, index) => part === term.parts[index]) ? term : rebuilt(term, parts);
  }
  seen.set(term, result);
  return result;
}

function rebuilt(term: Term, parts: readonly Term[]): Term {
  const { kind, name, symbol, site } = term;
  if (kind === "operation") return term.has & Has.Unknown ? operate(name, parts) : make(kind, name, parts);
  if (kind === "call") return application(parts[0]!, parts.slice(1));
  const result =
    kind === "member" ? memberOf(parts[0]!, name) : kind === "record" ? record(parts) : make(kind, name, parts);
  return symbol || site ? { ...result, symbol: result.symbol ?? symbol, site } : result;
}

/** Marks a collection that was handed to other code, so that what is read from it later is not taken as known. */
export function touched(collection: Term): Term {
  return make("operation", "touched", [collection], Has.Touched);
}

/** A value as the test wrote it, whatever other code may have done to it since. */
export function asWritten(term: Term): Term {
  return rewrite(term, Has.Touched, (part) => (isOperation(part, "touched") ? asWritten(part.parts[0]!) : undefined));
}
