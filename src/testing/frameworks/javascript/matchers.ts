/** What the matchers of JavaScript's assertion libraries mean. */
import { memberOf, operate } from "../../terms/operate.ts";
import { external, literal, NOTHING, opaque, type Term } from "../../terms/term.ts";
import { lastPlace, matcher, type Meaning, MEANINGS as M, named, near, negated } from "../matchers.ts";

/** Chai's `include` takes a subset of an object. */
const includes: Meaning = (subject, args) => (args[0]?.kind === "record" ? M.subset : M.contains)(subject, args);
const ofType =
  (name: string): Meaning =>
  (subject) =>
    M.type(subject, [literal(name)]);
const field =
  (name: string, meaning: Meaning): Meaning =>
  (subject, args) =>
    meaning(memberOf(subject, name), args);

/** Methods of `expect(subject)`, in Jest, Vitest, Playwright and Chai. */
export const EXPECT = named<Meaning>([
  [M.equals, "toBe toEqual toStrictEqual equal equals eq eql eqls"],
  [M.subset, "toMatchObject containSubset"],
  [M.members, "members"],
  [M.contains, "toContain toContainEqual string"],
  [includes, "include includes contain contains"],
  [M.in, "toBeOneOf oneOf"],
  [M.matches, "toMatch match matches"],
  [M.above, "toBeGreaterThan above gt greaterThan"],
  [M.atLeast, "toBeGreaterThanOrEqual least gte greaterThanOrEqual"],
  [M.below, "toBeLessThan below lt lessThan"],
  [M.atMost, "toBeLessThanOrEqual most lte lessThanOrEqual"],
  [M.within, "within"],
  [M.type, "toBeInstanceOf toBeTypeOf instanceof instanceOf a an"],
  [M.truthy, "toBeTruthy"],
  [M.falsy, "toBeFalsy"],
  [M.true, "toBeTrue"],
  [M.false, "toBeFalse"],
  [M.null, "toBeNull"],
  [M.undefined, "toBeUndefined"],
  [M.defined, "toBeDefined"],
  [(subject) => M.equals(subject, [external(":NaN")]), "toBeNaN"],
  [M.length, "toHaveLength lengthOf length toHaveCount"],
  [M.property, "toHaveProperty property ownProperty"],
  [M.nearDigits, "toBeCloseTo"],
  [M.nearDelta, "closeTo approximately"],
  [M.snapshot, "toMatchSnapshot toMatchInlineSnapshot toMatchFileSnapshot toHaveScreenshot"],
  [M.called, "toHaveBeenCalled toBeCalled"],
  [M.calledOnce, "toHaveBeenCalledOnce"],
  [M.calledTimes, "toHaveBeenCalledTimes toBeCalledTimes callCount"],
  [M.calledWith, "toHaveBeenCalledWith toBeCalledWith calledWith"],
  [M.lastCalledWith, "toHaveBeenLastCalledWith lastCalledWith"],
  [M.nthCalledWith, "toHaveBeenNthCalledWith nthCalledWith"],
  [M.calledOnceWith, "toHaveBeenCalledExactlyOnceWith calledOnceWith"],
  [field("text", (subject, args) => (args[0]?.name === "regex" ? M.matches : M.equals)(subject, args)), "toHaveText"],
  [field("text", M.matches), "toContainText toHaveTextContent"],
  [field("value", M.equals), "toHaveValue"],
  [field("url", (subject, args) => (args[0]?.name === "regex" ? M.matches : M.equals)(subject, args)), "toHaveURL"],
  [M.truthy, "toBeVisible toBeAttached toBeInTheDocument"],
]);

/** Chai's assertions that are properties. */
export const EXPECT_PROPERTIES = named<Meaning>([
  [M.truthy, "ok"],
  [M.true, "true"],
  [M.false, "false"],
  [M.null, "null"],
  [M.undefined, "undefined"],
  [M.defined, "exist"],
  [M.empty, "empty"],
  [M.called, "called"],
  [M.calledOnce, "calledOnce"],
]);

/** Functions of `assert` in Node and Chai, and methods of AVA's and tape's `t`, with the number of operands after the subject. */
export const ASSERT = named<[Meaning, number]>([
  [[M.equals, 1], "equal equals strictEqual deepEqual deepStrictEqual is same assertEquals assertStrictEquals"],
  [[negated(M.equals), 1], "notEqual notStrictEqual notDeepEqual notDeepStrictEqual not assertNotEquals"],
  [[M.subset, 1], "partialDeepStrictEqual like containsSubset assertObjectMatch"],
  [[M.members, 1], "sameMembers sameDeepMembers"],
  [[includes, 1], "include deepInclude assertStringIncludes"],
  [[negated(includes), 1], "notInclude"],
  [[M.in, 1], "oneOf"],
  [[M.matches, 1], "match regex assertMatch"],
  [[negated(M.matches), 1], "doesNotMatch notMatch notRegex"],
  [[M.above, 1], "isAbove"],
  [[M.atLeast, 1], "isAtLeast"],
  [[M.below, 1], "isBelow"],
  [[M.atMost, 1], "isAtMost"],
  [[M.type, 1], "instanceOf typeOf assertInstanceOf"],
  [[ofType("array"), 0], "isArray"],
  [[ofType("string"), 0], "isString"],
  [[ofType("number"), 0], "isNumber"],
  [[ofType("function"), 0], "isFunction"],
  [[M.truthy, 0], "assert ok isOk truthy strict"],
  [[M.falsy, 0], "notOk isNotOk falsy ifError assertFalse"],
  [[M.true, 0], "isTrue true"],
  [[M.false, 0], "isFalse false"],
  [[M.null, 0], "isNull"],
  [[negated(M.null), 0], "isNotNull"],
  [[M.undefined, 0], "isUndefined notExists"],
  [[M.defined, 0], "isDefined exists assertExists"],
  [[M.empty, 0], "isEmpty"],
  [[M.length, 1], "lengthOf"],
  [[M.property, 1], "property"],
  [[M.property, 2], "propertyVal deepPropertyVal"],
  [[M.nearDelta, 2], "closeTo approximately"],
  [[M.snapshot, 0], "snapshot"],
  [[() => literal(true), 0], "pass"],
  [[() => literal(false), 0], "fail"],
]);

/** `expect.any(Number)` and its like. */
export const ASYMMETRIC = named<(args: readonly Term[]) => Term>([
  [([type = NOTHING]) => matcher("instanceof", type), "any"],
  [() => matcher("anything"), "anything"],
  [([part = NOTHING]) => matcher("subset", part), "objectContaining"],
  [([items = NOTHING]) => matcher("contains each", items), "arrayContaining"],
  [([text = NOTHING]) => matcher("contains", text), "stringContaining"],
  [([pattern = NOTHING]) => matcher("matches", pattern), "stringMatching"],
  [([expected = NOTHING, digits = literal(2)]) => near(expected, lastPlace(digits)), "closeTo"],
]);

/** supertest's `.expect(status)`, `.expect(header, value)` and `.expect(status?, body)`. */
export function responseChecks(response: Term, args: readonly Term[]): Term {
  const fits = (subject: Term, expected: Term): Term =>
    expected.name === "regex" ? opaque("matches", subject, expected) : operate("==", [subject, expected]);
  const [first = NOTHING, second] = args;
  if (typeof first.value === "string" && second)
    return fits(memberOf(memberOf(response, "headers"), first.value.toLowerCase()), second);
  const partFor = (expected: Term): string =>
    typeof expected.value === "number"
      ? "status"
      : expected.kind === "literal" || expected.name === "regex" || expected.name === "template"
        ? "text"
        : "body";
  return operate(
    "&&",
    args.map((expected) => fits(memberOf(response, partFor(expected)), expected)),
  );
}
