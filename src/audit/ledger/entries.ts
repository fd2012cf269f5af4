/** The claims of a test, as entries to be accounted for. */
import { similarity } from "../../change/similarity.ts";
import { append, groupBy, once } from "../../report/collections.ts";
import { type Claim, claimsOf } from "../../testing/claims.ts";
import { type Assertion, isLive, stepsBefore, type TestCase } from "../../testing/model.ts";
import { asWritten } from "../../testing/terms/operate.ts";
import { Has, isConstant, isOperation, spineOf, subterms, type Term } from "../../testing/terms/term.ts";
import { aspectOf } from "./likeness.ts";

export interface Entry {
  test: TestCase;
  assertion: Assertion;
  claim: Claim;
}

export function entriesOf(test: TestCase): Entry[] {
  return test.assertions.flatMap((assertion) =>
    claimsOf(assertion.predicate).map((claim) => ({ test, assertion, claim })),
  );
}

/** Entries of the head, found by their subject or by what it is taken from. */
export class Pool {
  private readonly indexes = once(() => {
    const index = (): Map<number, Entry[]> => new Map();
    const [byKey, byCheck, bySubject, byOrigin] = [index(), index(), index(), index()];
    for (const entry of this.entries) {
      append(byKey, entry.claim.key, entry);
      append(byCheck, entry.claim.check, entry);
      const [subject, ...origins] = spineOf(entry.claim.subject);
      append(bySubject, subject!.key, entry);
      for (const origin of origins.slice(0, 6)) append(byOrigin, origin.key, entry);
    }
    return { byKey, byCheck, bySubject, byOrigin };
  });

  constructor(readonly entries: readonly Entry[]) {}

  making({ key }: Claim): readonly Entry[] {
    return this.indexes().byKey.get(key) ?? [];
  }

  checking(check: number): readonly Entry[] {
    return this.indexes().byCheck.get(check) ?? [];
  }

  private readonly byAspect = once(() => groupBy(this.entries, ({ claim }) => aspectOf(claim.subject)));

  private readonly byPart = once(() => {
    const index = new Map<number, Entry[]>();
    for (const entry of this.entries) for (const { key } of subterms([entry.claim.subject])) append(index, key, entry);
    return index;
  });

  /** Those whose subject has this term anywhere in it. */
  mentioning({ key }: Term): readonly Entry[] {
    return this.byPart().get(key) ?? [];
  }

  /** Those that look at the same thing, on any input. */
  like(subject: Term): readonly Entry[] {
    return this.byAspect().get(aspectOf(subject)) ?? [];
  }

  about({ key }: Term): readonly Entry[] {
    return this.indexes().bySubject.get(key) ?? [];
  }

  /** Those about a member of this term, or about what a call to it gives. */
  below({ key }: Term): readonly Entry[] {
    return this.indexes().byOrigin.get(key) ?? [];
  }
}

/** Whether `after` runs and can fail wherever `before` did. */
export function isInForce(before: Assertion, after: Assertion): boolean {
  const isOld = ({ condition }: Assertion["disabled"][number]): boolean =>
    before.disabled.some((other) => other.condition?.key === condition?.key);
  const fewerConditions = after.disabled.length < before.disabled.length || after.disabled.every(isOld);
  return isLive(after) && fewerConditions && after.guards.length <= before.guards.length;
}

/** What was done to production code and to mocks before an assertion, other than to get its subject. */
export function historyOf({ assertion, claim }: Entry): Term[] {
  const own = new Set(spineOf(claim.subject).map(({ key }) => key));
  return stepsBefore(assertion).flatMap(({ term }) =>
    (term.has & Has.Product || isOperation(term, "answers")) && !own.has(term.key) ? asWritten(term) : [],
  );
}

/** The keys of the steps that fill in an object which the subject then takes as its input, such as a request's headers. */
function preparationOf({ assertion, claim }: Entry): number[] {
  const parts = subterms([claim.subject]);
  const own = new Set(parts.map(({ key }) => key));
  const inputs = new Set(parts.flatMap(({ kind, has, key }) => (kind === "call" && !(has & Has.Product) ? key : [])));
  const fillsInput = (term: Term): boolean =>
    !own.has(term.key) && spineOf(isOperation(term, "=") ? term.parts[0]! : term).some(({ key }) => inputs.has(key));
  return stepsBefore(assertion).flatMap(({ term }) => (fillsInput(term) ? term.key : []));
}

/** Whether all that led up to `before` also leads up to `after`. */
export function repeatsHistory(before: Entry, after: Entry): boolean {
  if (before.assertion.step?.key === after.assertion.step?.key) return true;
  const prepared = new Set(preparationOf(after));
  if (!preparationOf(before).every((key) => prepared.has(key))) return false;
  const [old, current] = [historyOf(before), historyOf(after)];
  const aspects = new Set(old.map(aspectOf));
  const relevant = current.filter((term) => aspects.has(aspectOf(term)));
  return (
    old.length === relevant.length &&
    old.every((term, index) => term.key === relevant[index]!.key) &&
    (old.length > 0 ||
      before.test.suite !== after.test.suite ||
      current.length === 0 ||
      before.assertion.step === undefined)
  );
}

/** Whether a test makes the same claim twice with a step between, so that each says something of its own. */
export function isAtAnotherMoment(before: Entry, after: Entry): boolean {
  return before.claim.key === after.claim.key && before.assertion.step?.key !== after.assertion.step?.key;
}

/** Whether much the same led up to both. */
export function sharesHistory(before: Entry, after: Entry): boolean {
  const [old, current] = [historyOf(before), historyOf(after)];
  const made = new Set(current.map(({ key }) => key));
  return old.every(({ key }) => made.has(key)) || similarity(old.map(aspectOf), current.map(aspectOf)) >= 0.5;
}

/** Whether the test now assigns the very thing that it then checks. */
export function isForced(before: Entry, after: Entry): boolean {
  const checked = new Set(spineOf(after.claim.subject).map(({ key }) => key));
  const assigns = ({ assertion }: Entry): boolean =>
    stepsBefore(assertion).some(({ term }) => isOperation(term, "=") && checked.has(term.parts[0]!.key));
  return before.assertion.step?.key !== after.assertion.step?.key && assigns(after) && !assigns(before);
}

/** Whether a subject is a function's answer to constant inputs, with nothing set up before. */
export function isPlainCase({ claim, assertion }: Entry): boolean {
  const calls = spineOf(claim.subject).filter(({ kind }) => kind === "call");
  return (
    calls.length > 0 && calls.every(({ parts }) => parts.slice(1).every(isConstant)) && assertion.step === undefined
  );
}
