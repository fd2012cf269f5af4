/** testify's `assert` and `require`, as functions, as objects and as a suite's methods. */
import { memberOf, not, operate } from "../../terms/operate.ts";
import { FALSE, literal, NOTHING } from "../../terms/term.ts";
import type { Framework } from "../framework.ts";
import {
  custom,
  errorOf,
  type Meaning,
  MEANINGS as M,
  named,
  near,
  negated,
  swapped,
  withoutClosures,
} from "../matchers.ts";

const message =
  (meaning: Meaning): Meaning =>
  (error, args) =>
    meaning(memberOf(error, "message"), args);

/** Each with the number of operands after the first. What follows those is the message to fail with. */
const ASSERTIONS = named<[Meaning, number]>([
  [[swapped(M.equals), 1], "Equal EqualValues Exactly Same JSONEq YAMLEq"],
  [[negated(swapped(M.equals)), 1], "NotEqual NotEqualValues NotSame"],
  [[M.equals, 1], "ErrorIs"],
  [[M.truthy, 0], "True"],
  [[M.falsy, 0], "False"],
  [[M.null, 0], "Nil NoError"],
  [[negated(M.null), 0], "NotNil Error"],
  [[message(M.equals), 1], "EqualError"],
  [[message(M.contains), 1], "ErrorContains"],
  [[M.contains, 1], "Contains"],
  [[negated(M.contains), 1], "NotContains"],
  [[swapped(M.members), 1], "ElementsMatch"],
  [[M.length, 1], "Len"],
  [[M.empty, 0], "Empty"],
  [[negated(M.empty), 0], "NotEmpty"],
  [[(subject) => M.equals(subject, [literal(0)]), 0], "Zero"],
  [[(subject) => not(M.equals(subject, [literal(0)])), 0], "NotZero"],
  [[M.above, 1], "Greater"],
  [[M.atLeast, 1], "GreaterOrEqual"],
  [[M.below, 1], "Less"],
  [[M.atMost, 1], "LessOrEqual"],
  [[swapped(M.nearDelta), 2], "InDelta"],
  [
    [(expected, [actual = NOTHING, share]) => operate("==", [actual, near(expected, literal(0), share)]), 2],
    "InEpsilon",
  ],
  [[swapped(M.searches), 1], "Regexp"],
  [[swapped(M.type), 1], "IsType"],
  [[() => FALSE, 0], "Fail FailNow"],
]);

export const testify: Framework = {
  link(run, { package: owner = "", links, last, term }) {
    const isPackage = /testify\/(assert|require)$/.test(owner);
    if (!isPackage && owner !== "self") return undefined;
    if (/^(New|Require|Assert)$/.test(last.name)) return term;
    const name = ASSERTIONS.has(last.name) ? last.name : last.name.replace(/f$/, "");
    const [first = NOTHING, ...rest] = last.args!.slice(isPackage && links.length === 1 ? 1 : 0);
    if (/^(Not)?Panics/.test(name)) {
      const error = errorOf(run, rest.findLast(({ closure }) => closure) ?? first);
      run.assert(
        name.startsWith("Not")
          ? not(error)
          : name === "Panics"
            ? error
            : operate("&&", [error, M.equals(error, [first])]),
        name,
      );
      return NOTHING;
    }
    const [meaning, arity] = ASSERTIONS.get(name) ?? (isPackage ? [custom(name), undefined] : []);
    if (!meaning) return undefined;
    const predicate = meaning(
      withoutClosures(run, first),
      rest.slice(0, arity).map((operand) => withoutClosures(run, operand)),
    );
    run.assert(predicate, name);
    return predicate;
  },
};
