/** The meanings that matchers can have. A framework's table gives each its names. */
import { call } from "../run/calls.ts";
import { behaviourOf, settle } from "../run/closures.ts";
import type { Run } from "../run/run.ts";
import { lastCallSince, swallow } from "../run/statements.ts";
import { memberOf, not, operate, rewrite } from "../terms/operate.ts";
import {
  FALSE,
  Has,
  isOperation,
  list,
  literal,
  NOTHING,
  NULL,
  opaque,
  type Term,
  textOf,
  TRUE,
} from "../terms/term.ts";

/** Builds the predicate from the subject and the matcher's arguments. */
export type Meaning = (subject: Term, args: readonly Term[]) => Term;

const binary =
  (operator: string): Meaning =>
  (subject, [expected = NOTHING]) =>
    operate(operator, [subject, expected]);
const is =
  (expected: Term): Meaning =>
  (subject) =>
    operate("==", [subject, expected]);
export const callsOf = (mock: Term): Term => memberOf(memberOf(mock, "mock"), "calls");
export const callCount = (mock: Term): Term => memberOf(callsOf(mock), "length");

export const negated =
  (meaning: Meaning): Meaning =>
  (subject, args) =>
    not(meaning(subject, args));
/** For a matcher that takes the expected value first. */
export const swapped =
  (meaning: Meaning): Meaning =>
  (first, [second = NOTHING, ...rest]) =>
    meaning(second, [first, ...rest]);

/** A value that stands for a check inside an expected value. */
export function matcher(relation: string, ...operands: Term[]): Term {
  return opaque("matcher", literal(relation), ...operands);
}

export function near(expected: Term, absolute: Term, relative: Term = literal(0)): Term {
  return matcher("near", expected, list([absolute, relative]));
}

/** Half a unit in the last of so many decimal places. */
export function lastPlace(digits: Term): Term {
  return operate("*", [literal(0.5), operate("**", [literal(10), operate("-", [literal(0), digits])])]);
}

function property(subject: Term, [path = NOTHING, value]: readonly Term[]): Term {
  const names = path.kind === "list" ? path.parts.map((part) => `${part.value}`) : textOf(path)?.split(".");
  if (!value || !names) return opaque("has", subject, path, ...(value ? [value] : []));
  return operate("==", [names.reduce(memberOf, subject), value]);
}

export const MEANINGS = {
  equals: binary("=="),
  subset: binary("subset"),
  members: binary("members"),
  contains: binary("contains"),
  in: binary("in"),
  matches: (subject, [pattern = NOTHING]) =>
    opaque(isOperation(pattern, "regex") || textOf(pattern) === undefined ? "matches" : "contains", subject, pattern),
  searches: binary("matches"),
  above: binary(">"),
  atLeast: binary(">="),
  below: binary("<"),
  atMost: binary("<="),
  within: (subject, [low = NOTHING, high = NOTHING]) =>
    operate("&&", [operate(">=", [subject, low]), operate("<=", [subject, high])]),
  type: binary("instanceof"),
  truthy: (subject) => subject,
  falsy: (subject) => not(subject),
  true: is(TRUE),
  false: is(FALSE),
  null: is(NULL),
  undefined: is(NOTHING),
  defined: negated(is(NOTHING)),
  empty: (subject) => operate("==", [memberOf(subject, "length"), literal(0)]),
  length: (subject, args) => binary("==")(memberOf(subject, "length"), args),
  property,
  nearDigits: (subject, [expected = NOTHING, digits = literal(2)]) =>
    operate("==", [subject, near(expected, lastPlace(digits))]),
  nearDelta: (subject, [expected = NOTHING, delta = NOTHING]) => operate("==", [subject, near(expected, delta)]),
  snapshot: (subject, args) =>
    operate("==", [
      subject,
      opaque(
        "snapshot",
        ...args.map((text) => (textOf(text) ? literal(textOf(text)!.replace(/\s+/g, " ").trim()) : text)),
      ),
    ]),
  called: (mock) => operate(">", [callCount(mock), literal(0)]),
  notCalled: (mock) => operate("==", [callCount(mock), literal(0)]),
  calledOnce: (mock) => operate("==", [callCount(mock), literal(1)]),
  calledTimes: (mock, args) => binary("==")(callCount(mock), args),
  calledWith: (mock, args) => opaque("contains", callsOf(mock), list(args)),
  lastCalledWith: (mock, args) => operate("==", [memberOf(callsOf(mock), "-1"), list(args)]),
  nthCalledWith: (mock, [nth, ...args]) =>
    operate("==", [memberOf(callsOf(mock), `${Number(nth?.value) - 1}`), list(args)]),
  calledOnceWith: (mock, args) => operate("==", [callsOf(mock), list([list(args)])]),
} satisfies Record<string, Meaning>;

/** A table from matcher names, given as one string for each meaning. */
export function named<T>(rows: readonly (readonly [T, string])[]): ReadonlyMap<string, T> {
  return new Map(rows.flatMap(([meaning, names]) => names.split(" ").map((name) => [name, meaning] as const)));
}

export function custom(name: string): Meaning {
  return (subject, args) => opaque("custom", subject, literal(name), ...args);
}

/** Reads the functions in a value, and keeps what is known of its collections. */
export function withoutClosures(run: Run, value: Term): Term {
  return rewrite(value, Has.Closure, (part) => (part.closure ? behaviourOf(run, part) : undefined));
}

/** Reads code that is expected to throw, and returns what it throws. An assertion inside can be what throws. */
export function thrownBy(run: Run, read: () => Term | void): Term {
  const { assertions, calls, step } = run.found;
  const [made, called, waiting] = [assertions.length, calls.length, run.pending.length];
  run.found.lastValue = undefined;
  const given = run.under({ deferred: true }, read);
  // Reading a property can throw too.
  const result = [given, run.found.lastValue as Term | undefined].find(
    (value) => value && value.has & Has.Product && (value === given || value.kind === "member"),
  );
  swallow(assertions.slice(made));
  run.pending.length = waiting;
  const cause = result ? settle(run, result) : (lastCallSince(run, called) ?? run.found.step?.term ?? NOTHING);
  if (run.found.step?.term.key === cause.key && run.found.step !== step) run.found.step = run.found.step.previous;
  return opaque("thrown", cause);
}

/** What calling a function, or waiting for a promise, throws. */
export function errorOf(run: Run, action: Term, args: readonly Term[] = [], isPromise: boolean = false): Term {
  return isPromise && !action.closure ? opaque("thrown", action) : thrownBy(run, () => call(run, action, args));
}

/** That an error is thrown, and fits each description: a class, a message, a pattern, or an object of its fields. */
export function throwing(error: Term, descriptions: readonly Term[]): Term {
  const message = memberOf(error, "message");
  const fits = (description: Term): Term[] => {
    if (textOf(description) !== undefined || isOperation(description, "template"))
      return [opaque("contains", message, description)];
    if (isOperation(description, "regex")) return [opaque("matches", message, description)];
    if (description.kind === "record") {
      return description.parts.map(({ name, parts: [value = NOTHING] }) =>
        name === "instanceOf"
          ? opaque("instanceof", error, value)
          : opaque(isOperation(value, "regex") ? "matches" : "==", memberOf(error, name), value),
      );
    }
    if (description.kind === "call")
      return [
        opaque("instanceof", error, description.parts[0]!),
        opaque("==", message, description.parts[1] ?? NOTHING),
      ];
    if (isOperation(description, "function") || isOperation(description, "matcher"))
      return [opaque(description.name === "matcher" ? "==" : "custom", error, description)];
    return description.key === NOTHING.key ? [] : [opaque("instanceof", error, description)];
  };
  return operate("&&", [error, ...descriptions.flatMap(fits)]);
}

/** Every mock function would otherwise be the same term. */
export function newMock(run: Run, behaviour: readonly Term[]): Term {
  return opaque("mock", literal(run.found.mockCount++), ...behaviour.map((part) => settle(run, part)));
}
