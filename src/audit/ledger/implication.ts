/** Whether other claims, taken together, make a claim that is no longer written. */
import { claim as makeClaim } from "../../testing/claims.ts";
import { isLive, type TestCase } from "../../testing/model.ts";
import { memberOf } from "../../testing/terms/operate.ts";
import { isConstant, isOperation, list, numberOf, type Term, textOf } from "../../testing/terms/term.ts";
import { payloadOf } from "../../testing/terms/variants.ts";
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
  // Where an empty collection is false, its truth says whether it has a length.
  const emptiness =
    subject.name === "length" &&
    !negated &&
    expected.value === (relation === "equals" ? 0 : relation === "at least" ? 1 : NaN);
  if (
    emptiness &&
    entry.test.file.endsWith(".py") &&
    about(subject.parts[0]!).some(
      (other) => other.claim.relation === "truthy" && other.claim.negated === (relation === "equals"),
    )
  )
    return true;
  const value = pinnedValue(subject, about);
  if (value && value.kind !== "member" && compare(claim, makeClaim(subject, "equals", value), knowledge) === "kept")
    return true;
  // An object made from arguments whose fields are not known is taken to hold them.
  const made = subject.kind === "member" ? [...about(subject.parts[0]!), ...below(subject.parts[0]!)] : [];
  const holds = ({ claim: other }: Entry): boolean =>
    (other.expected.kind === "call" || other.subject.name.startsWith("#")) &&
    literalsIn([other.expected]).some(({ key }) => key === expected.key);
  if (made.some(holds)) return true;
  const holder = /^variant (\w+)$/.exec(textOf(expected) ?? "")?.[1];
  if (relation === "type" && holder && !negated)
    return about(payloadOf(subject, holder)).length + below(payloadOf(subject, holder)).length > 0;
  // Whatever is said of a value's parts needs the value, and an exact structure says what kind of value it is.
  if (isPresence(claim))
    return below(subject).some((other) => !other.claim.negated && other.claim.relation !== "completes");
  if (
    relation === "type" &&
    !negated &&
    about(subject).some((other) => other.claim.relation === "shape" && other.claim.expected.key === expected.key)
  )
    return true;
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
  if (whole && (textOf(whole) !== undefined || !isConstant(whole))) return memberOf(whole, subject.name);
  const length = numberOf(exactly(memberOf(subject, "length")));
  if (length === undefined || length > MAX_ITEMS) return undefined;
  return list(
    Array.from({ length }, (_, index) => exactly(memberOf(subject, `${index}`)) ?? memberOf(subject, `${index}`)),
  );
}
