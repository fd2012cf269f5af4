/** Whether other claims, taken together, make a claim that is no longer written. */
import { claim as makeClaim } from "../../testing/claims.ts";
import { isLive, type TestCase } from "../../testing/model.ts";
import { memberOf } from "../../testing/terms/operate.ts";
import { isConstant, isOperation, list, numberOf, type Term, textOf } from "../../testing/terms/term.ts";
import type { Entry, Pool } from "./entries.ts";
import { literalsIn } from "./likeness.ts";
import { compare, isPresence, type Knowledge } from "./strength.ts";

const MAX_ITEMS = 1000;

/** `covers` says which entries count. `runners` are the tests in which a mere call shows that nothing is thrown. */
export function isImplied(
  entry: Entry,
  pools: readonly Pool[],
  covers: (other: Entry) => boolean,
  knowledge: Knowledge,
  runners: readonly TestCase[],
): boolean {
  const { claim } = entry;
  const { subject, relation, negated, expected } = claim;
  const about = (term: Term): Entry[] => pools.flatMap((pool) => pool.about(term)).filter(covers);
  const below = (term: Term): Entry[] => pools.flatMap((pool) => pool.below(term)).filter(covers);
  if (about(subject).some((other) => compare(claim, other.claim, knowledge) === "kept")) return true;
  if (relation === "completes")
    return runners.some(
      (test) => test.calls.has(subject.key) && test.assertions.some(isLive) && !expectsThrow(test, subject),
    );
  if (
    relation === "equals" &&
    !negated &&
    about(expected).some((other) => other.claim.key === makeClaim(expected, "equals", subject).key)
  )
    return true;
  const value = pinnedValue(subject, about);
  const outcome = value && compare(claim, makeClaim(subject, "equals", value), knowledge);
  // Nothing is known of a part of an opaque value, except that it is compared.
  if (outcome === "kept" || (value?.kind === "member" && literalsIn([value]).some(({ key }) => key === expected.key)))
    return true;
  // Whatever is said of a value's parts needs the value, and an exact structure says what kind of value it is.
  if (isPresence(claim))
    return below(subject).some((other) => !other.claim.negated && other.claim.relation !== "completes");
  if (relation === "type" && !negated && textOf(expected))
    return [...about(subject), ...below(subject)].some((other) => other.claim.relation === "shape");
  if (relation === "has" && !negated)
    return (
      about(memberOf(subject, `${expected.value}`)).length + below(memberOf(subject, `${expected.value}`)).length > 0
    );
  if (relation === "contains" && textOf(expected) !== undefined) {
    const keys = about(subject).find((other) => other.claim.relation === "shape")?.claim.expected.parts;
    return keys
      ? keys.some(({ key }) => key === expected.key) !== negated
      : !negated && about(memberOf(subject, textOf(expected)!)).length > 0;
  }
  return false;
}

function expectsThrow({ assertions }: TestCase, call: Term): boolean {
  return assertions.some(({ predicate }) =>
    [predicate, ...predicate.parts].some((part) => isOperation(part, "thrown") && part.parts[0]!.key === call.key),
  );
}

/** The value that equalities give a term: through the value that it is a part of, or through its items. */
function pinnedValue(subject: Term, about: (term: Term) => Entry[]): Term | undefined {
  const exactly = (term: Term): Term | undefined =>
    about(term).find(({ claim }) => (claim.relation === "equals" || claim.relation === "shape") && !claim.negated)
      ?.claim.expected;
  const whole = subject.kind === "member" ? exactly(subject.parts[0]!) : undefined;
  if (whole?.kind === "call") {
    // An object built from arguments, which hold its fields.
    const named = whole.parts.find(({ kind, name }) => kind === "pair" && name === subject.name);
    return (
      named?.parts[0] ??
      whole.parts.find(({ kind }) => kind === "record")?.parts.find(({ name }) => name === subject.name)?.parts[0] ??
      memberOf(whole, subject.name)
    );
  }
  if (whole && (textOf(whole) !== undefined || !isConstant(whole))) return memberOf(whole, subject.name);
  const length = numberOf(exactly(memberOf(subject, "length")));
  if (length === undefined || length > MAX_ITEMS) return undefined;
  return list(
    Array.from({ length }, (_, index) => exactly(memberOf(subject, `${index}`)) ?? memberOf(subject, `${index}`)),
  );
}
