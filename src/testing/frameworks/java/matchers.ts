/** What the assertions of JUnit, AssertJ, Truth and Hamcrest mean. */
import { memberOf, operate } from "../../terms/operate.ts";
import { FALSE, list, literal, NOTHING, NULL, opaque, type Term, TRUE } from "../../terms/term.ts";
import { matcher, type Meaning, MEANINGS as M, named, near, negated, swapped } from "../matchers.ts";

const relation =
  (operator: string): Meaning =>
  (subject, [other = NOTHING]) =>
    operate(operator, [subject, other]);
const withValue =
  (meaning: Meaning, value: Term): Meaning =>
  (subject) =>
    meaning(subject, [value]);
const ofList =
  (meaning: Meaning): Meaning =>
  (subject, args) =>
    meaning(subject, [list(args)]);
const each =
  (meaning: Meaning): Meaning =>
  (subject, args) =>
    operate("&&", [TRUE, ...args.map((item) => meaning(subject, [item]))]);
const message =
  (meaning: Meaning): Meaning =>
  (error, args) =>
    meaning(memberOf(error, "message"), args);

/** JUnit's static methods, each with the number of operands after the first. */
export const STATIC = named<[Meaning, number]>([
  [[swapped(M.equals), 1], "assertEquals assertSame assertArrayEquals assertIterableEquals"],
  [[negated(swapped(M.equals)), 1], "assertNotEquals assertNotSame"],
  [[M.truthy, 0], "assertTrue"],
  [[M.falsy, 0], "assertFalse"],
  [[M.null, 0], "assertNull"],
  [[negated(M.null), 0], "assertNotNull"],
  [[swapped(M.type), 1], "assertInstanceOf"],
  [[() => FALSE, -1], "fail"],
]);

/** Methods of `assertThat(subject)`. */
export const FLUENT = named<Meaning>([
  [M.equals, "isEqualTo isSameAs isSameInstanceAs isEqualByComparingTo containsExactlyElementsOf"],
  [negated(M.equals), "isNotEqualTo isNotSameAs isNotSameInstanceAs"],
  [M.truthy, "isTrue isPresent"],
  [M.falsy, "isFalse"],
  [M.null, "isNull"],
  [negated(M.null), "isNotNull"],
  [withValue(M.equals, literal(0)), "isZero"],
  [withValue(M.above, literal(0)), "isPositive"],
  [M.empty, "isEmpty"],
  [negated(M.empty), "isNotEmpty"],
  [M.length, "hasSize hasLength"],
  [ofList(M.equals), "containsExactly"],
  [ofList(M.members), "containsExactlyInAnyOrder containsOnly"],
  [each(M.contains), "contains containsAtLeast containsKey"],
  [each(negated(M.contains)), "doesNotContain doesNotContainKey"],
  [
    (subject, [key = NOTHING, value = NOTHING]) => M.equals(memberOf(subject, `${key.value}`), [value]),
    "containsEntry",
  ],
  [ofList(M.in), "isIn isAnyOf"],
  [relation("starts"), "startsWith"],
  [relation("ends"), "endsWith"],
  [M.searches, "matches containsMatch containsPattern"],
  [M.above, "isGreaterThan"],
  [M.atLeast, "isGreaterThanOrEqualTo isAtLeast"],
  [M.below, "isLessThan"],
  [M.atMost, "isLessThanOrEqualTo isAtMost"],
  [M.within, "isBetween"],
  [
    (subject, [expected = NOTHING, offset]) => M.nearDelta(subject, [expected, offset?.parts[1] ?? NOTHING]),
    "isCloseTo",
  ],
  [M.type, "isInstanceOf isExactlyInstanceOf"],
  [message(M.equals), "hasMessage withMessage"],
  [message(M.contains), "hasMessageContaining withMessageContaining"],
  [message(relation("starts")), "hasMessageStartingWith"],
]);

const itself = ([value = NOTHING]: readonly Term[]): Term => value;
const standsFor =
  (name: string) =>
  ([operand = NOTHING]: readonly Term[]): Term =>
    matcher(name, operand);

/** Hamcrest's matchers, as values to compare with. */
export const HAMCREST = named<(args: readonly Term[]) => Term>([
  [itself, "is equalTo sameInstance"],
  [() => NULL, "nullValue"],
  [() => matcher("anything"), "notNullValue"],
  [() => list([]), "empty"],
  [(args) => list(args), "contains arrayContaining"],
  [(args) => matcher("members", list(args)), "containsInAnyOrder"],
  [(args) => matcher("contains each", list(args)), "hasItem hasItems"],
  [standsFor("contains"), "containsString hasKey"],
  [standsFor("starts"), "startsWith"],
  [standsFor("ends"), "endsWith"],
  [standsFor("instanceof"), "instanceOf isA"],
  [standsFor(">"), "greaterThan"],
  [standsFor(">="), "greaterThanOrEqualTo"],
  [standsFor("<"), "lessThan"],
  [standsFor("<="), "lessThanOrEqualTo"],
  [([expected = NOTHING, delta = NOTHING]) => near(expected, delta), "closeTo"],
  [([inner = NOTHING]) => opaque("not", inner), "not"],
  [([size = NOTHING]) => opaque("sized", size), "hasSize"],
]);

/** The standard library's methods that tests assert through. */
export const STANDARD = named<Meaning>([
  [M.equals, "equals"],
  [(value) => memberOf(value, "length"), "size length"],
  [(error) => memberOf(error, "message"), "getMessage"],
  [M.empty, "isEmpty"],
  [M.contains, "contains"],
  [
    (value, [key]) =>
      key?.kind === "literal" ? memberOf(value, `${key.value}`) : opaque("item", value, key ?? NOTHING),
    "get",
  ],
]);
