/** Recognises a claim whose subject was rewritten, and says what the rewrite cost. */
import { similarity } from "../../change/similarity.ts";
import { claim as makeClaim, claimsOf } from "../../testing/claims.ts";
import { stepsBefore } from "../../testing/model.ts";
import { Has, isNothing, isOperation, mentions, spineOf, subterms, type Term } from "../../testing/terms/term.ts";
import { type Entry, historyOf, isInForce } from "./entries.ts";
import { aspectOf, calleeOf, literalsIn, symbolsIn, wordsOf } from "./likeness.ts";
import type { Outcome } from "./loss.ts";
import { compare, type Knowledge } from "./strength.ts";

/** Operations that throw information away. A check made through one is weaker than the check without it. */
const LOSSY =
  /^(:(sorted|round|abs|int|set|frozenset|Set|Math\.\w+|parseInt|any|min|max|sum|Object\.keys)|length|size|sort|toSorted|to(Lower|Upper)Case|lower|upper|casefold|trim|strip|toFixed|slice|substring|replace(All)?|keys|truthy|typeof|class of|\|\||\?\?|some|item)$/;
/** Matchers, each with one that ignores types, identity or undefined fields. */
const LOOSER_MATCHERS = new Map([
  ["toStrictEqual", "toEqual"],
  ["strictEqual", "=="],
  ["deepStrictEqual", "=="],
]);
const SHORTEST_TELLING_LINE = 16;

/** How likely `after` is to be `before` with its subject edited; 0 if it is another claim. */
export function likeness(before: Entry, after: Entry): number {
  const [old, current] = [before.claim, after.claim];
  const shared = similarity(wordsOf(old.subject), wordsOf(current.subject));
  const sameCheck = old.check === current.check;
  if (aspectOf(old.subject) === aspectOf(current.subject)) return 2 + shared + (sameCheck ? 2 : 0);
  if (isSameLine(before, after)) return 1.5 + shared;
  const [oldEnd, end] = [endOf(old.subject), endOf(current.subject)];
  const sameEnd = oldEnd.name === end.name;
  // Another field of the same result is another claim.
  if (oldEnd.kind === "member" && end.kind === "member" && !sameEnd && oldEnd.parts[0]!.key === end.parts[0]!.key)
    return 0;
  if (sameCheck) return (isDistinctive(old.expected) || shared >= 0.4 || sameEnd ? 2 : 0.1) + shared;
  return sameEnd && shared >= 0.4 && old.relation === current.relation ? 1 + shared : 0;
}

function endOf(subject: Term): Term {
  return subject.kind === "call" ? endOf(subject.parts[0]!) : subject;
}

/** The same line, whose helpers or set-up now get the value another way. */
function isSameLine({ assertion: old }: Entry, { assertion: current }: Entry): boolean {
  if (old.text !== current.text || old.text.length <= SHORTEST_TELLING_LINE || old.row) return false;
  return claimsOf(old.predicate).length === 1 && claimsOf(current.predicate).length === 1;
}

function isDistinctive(value: Term): boolean {
  return value.kind !== "literal" || (!isNothing(value) && ![true, false, 0, 1, ""].includes(value.value as never));
}

export function rewritten(before: Entry, after: Entry, knowledge: Knowledge): Outcome {
  const [old, current] = [before.claim, after.claim];
  if (!isInForce(before.assertion, after.assertion)) return { fate: "out of force", after };
  if (isDetached(before, after)) return { fate: "detached", after };
  const restated = makeClaim(old.subject, current.relation, current.expected, current.negated, current.slack);
  const comparison = compare(old, restated, knowledge);
  if (
    comparison === "weakened" ||
    (current.subject.key === current.expected.key && old.subject.key !== old.expected.key) ||
    isBlurred(old.subject, current.subject)
  ) {
    return { fate: "weakened", after };
  }
  if (asksOtherCode(before, after, knowledge)) return { fate: "removed", after };
  const steps = stepsBefore(after.assertion).map(({ term }) => term);
  const tried = new Set(literalsIn([current.subject, ...steps]).map(({ key }) => key));
  const inputs = literalsIn([old.subject]).filter(({ key }) => !tried.has(key));
  return inputs.length > 0 ? { fate: "other input", after, inputs } : { fate: comparison, after };
}

function isDetached({ claim: old }: Entry, after: Entry): boolean {
  const { subject } = after.claim;
  if (subject.has & Has.Product || spineOf(subject).some((part) => isOperation(part, "parameter"))) return false;
  return (
    subterms([old.subject]).some(({ kind }) => kind === "symbol") &&
    !historyOf(after).some(({ has }) => has & Has.Product)
  );
}

/** Whether the check now stands on a function that has nothing to do with the one that it was about. */
function asksOtherCode(before: Entry, after: Entry, knowledge: Knowledge): boolean {
  const [old, current] = [calleeOf(before.claim.subject), calleeOf(after.claim.subject)];
  if (
    !old ||
    !current ||
    old.name === current.name ||
    !/^(function|method)$/.test(old.kind) ||
    isSameLine(before, after)
  )
    return false;
  return !knowledge.areConnected(old, symbolsIn([after.claim.subject]));
}

/** Whether `current` is `old` seen through an operation that loses information. */
export function isBlurred(old: Term, current: Term): boolean {
  const known = new Set(wordsOf(old));
  const origin = spineOf(old).find(({ kind, name }) => kind !== "member" || !/^(\d+|length)$/.test(name))!;
  const isLossy = ({ kind, name }: Term): boolean => kind !== "literal" && !known.has(name) && LOSSY.test(name);
  return subterms([current]).some(isLossy) && mentions(current, origin);
}

/** Whether a claim that the head makes word for word now has a matcher that lets more through. */
export function isLooserMatcher({ assertion: old }: Entry, { assertion: current }: Entry): boolean {
  const structured = old.predicate.parts.some(({ kind }) => kind === "record" || kind === "list" || kind === "call");
  return LOOSER_MATCHERS.get(old.matcher) === current.matcher && (structured || current.matcher === "==");
}
