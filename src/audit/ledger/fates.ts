/** Says what became of the claims of one test that the head no longer makes. */
import { pairBest, similarity } from "../../change/similarity.ts";
import { groupBy, once } from "../../report/collections.ts";
import type { TestCase } from "../../testing/model.ts";
import { memberOf } from "../../testing/terms/operate.ts";
import { Has, isConstant, isOperation, spineOf, subterms, type Term } from "../../testing/terms/term.ts";
import { type Entry, isInForce, Pool, sharesHistory } from "./entries.ts";
import { aspectOf, literalsIn, wordsOf } from "./likeness.ts";
import type { Loss, Outcome } from "./loss.ts";
import { isBlurred, likeness, rewritten } from "./rewrites.ts";
import { compare, isSelfFulfilling, type Knowledge, rankOf } from "./strength.ts";

/** How many look-alikes are tried for one claim. */
const MAX_CANDIDATES = 25;
const ONLY_LOGS = /^:(console\.|print$|JSON\.|str$|repr$)|^logging:/;

/** What the tests of one change share. */
export interface Books {
  /** The claims of the head's new and edited tests. */
  fresh: Pool;
  /** Those that a claim of the base has matched, and so are no replacement for another. */
  taken: Set<Entry>;
  knowledge: Knowledge;
}

const errorIn = ({ claim }: Entry): Term | undefined =>
  spineOf(claim.subject).find((part) => isOperation(part, "thrown"));
const callsIn = ({ claim }: Entry): string[] =>
  spineOf(claim.subject).flatMap((part) => (part.kind === "call" && part.has & Has.Product ? aspectOf(part) : []));

export class Fates {
  /** The successor's claims that the base's test did not make. */
  private readonly novel: Pool;
  private readonly novelByCall = once(() =>
    groupBy(this.novel.entries, (entry) => `${Boolean(errorIn(entry))} ${callsIn(entry).at(-1)}`),
  );
  private readonly novelConstant = once(() => this.novel.entries.find(({ claim }) => isConstant(claim.subject)));

  /** `own` holds the claims of the successor. */
  constructor(
    private readonly test: TestCase,
    private readonly successor: TestCase | undefined,
    private readonly own: Pool,
    private readonly books: Books,
  ) {
    const made = new Set(test.assertions.map(({ predicate }) => predicate.key));
    this.novel = new Pool(own.entries.filter(({ assertion }) => !made.has(assertion.predicate.key)));
  }

  /** The surest explanations are tried first, for all the claims, so that a guess never takes what is another's. */
  of(entries: readonly Entry[]): Loss[] {
    const { own, books } = this;
    const outcomes = new Map<Entry, Outcome>();
    const settle = (find: (entry: Entry) => Outcome | undefined): void => {
      for (const entry of entries) {
        const outcome = outcomes.has(entry) ? undefined : find(entry);
        if (outcome) outcomes.set(entry, outcome);
        if (outcome?.after && outcome.fate !== "weakened" && outcome.fate !== "out of force")
          books.taken.add(outcome.after);
      }
    };
    settle(
      (entry) =>
        this.outOfForce(entry, own.making(entry.claim)) ??
        this.outOfForce(entry, books.fresh.making(entry.claim), sharesHistory),
    );
    settle((entry) => this.sameSubject(entry) ?? this.exactWhole(entry) ?? this.reversed(entry));
    settle((entry) => this.outOfForce(entry, own.about(entry.claim.subject)));
    const score = (a: Entry, b: Entry): number => likeness(a, b) * (isInForce(a.assertion, b.assertion) ? 1 : 0.9);
    const pairs = pairBest(
      entries.filter((entry) => !outcomes.has(entry)),
      this.free(own.entries),
      score,
    );
    const edits = new Map(pairs.map(([before, after]) => [before, rewritten(before, after, books.knowledge)]));
    settle((entry) => (/^(other input|removed)$/.test(edits.get(entry)?.fate ?? "") ? undefined : edits.get(entry)));
    settle((entry) => this.elsewhere(entry) ?? edits.get(entry));
    settle((entry) => this.blurred(entry) ?? this.unfollowed(entry));
    return entries.flatMap((before): Loss[] => {
      const { fate, after, inputs } = outcomes.get(before) ?? { fate: "removed" };
      // Where a structure's parts are still checked one by one, its exact shape is not missed.
      const isForgiven = fate === "kept" || (fate === "removed" && before.claim.relation === "shape");
      return isForgiven ? [] : [{ fate, before, after, inputs, successor: this.successor }];
    });
  }

  private free(entries: readonly Entry[], limit: number = Infinity): Entry[] {
    const found: Entry[] = [];
    for (let index = 0; index < entries.length && found.length < limit; index++) {
      if (!this.books.taken.has(entries[index]!)) found.push(entries[index]!);
    }
    return found;
  }

  private outOfForce(
    entry: Entry,
    candidates: readonly Entry[],
    fits: typeof sharesHistory = () => true,
  ): Outcome | undefined {
    const after = this.free(candidates).find(
      (other) => !isInForce(entry.assertion, other.assertion) && fits(entry, other),
    );
    return after && { fate: "out of force", after };
  }

  private sameSubject({ claim, assertion }: Entry): Outcome | undefined {
    const inForce = (entries: readonly Entry[]): Entry[] =>
      this.free(entries).filter((other) => isInForce(assertion, other.assertion));
    const closeness = (other: Entry): number =>
      (assertion.step?.key === other.assertion.step?.key ? 4 : 0) +
      (claim.relation === other.claim.relation ? 2 : 0) +
      rankOf(other.claim) / 10;
    const [after] = inForce(this.own.about(claim.subject)).sort((a, b) => closeness(b) - closeness(a));
    if (after) return { fate: compare(claim, after.claim, this.books.knowledge), after };
    // A structure where there was a single value.
    const structure =
      claim.relation === "equals"
        ? inForce(this.own.below(claim.subject)).find((other) => other.claim.relation === "shape")
        : undefined;
    return structure && { fate: "changed", after: structure };
  }

  /** A new exact value for something that the subject is a part of. It says that the part is gone or different. */
  private exactWhole({ claim, assertion }: Entry): Outcome | undefined {
    const isExact = (other: Entry): boolean =>
      /^(shape|equals)$/.test(other.claim.relation) && !other.claim.negated && isInForce(assertion, other.assertion);
    const isWholeList = ({ claim: { relation, expected } }: Entry): boolean =>
      relation === "shape" || expected.value === 0;
    for (let part = claim.subject; part.kind === "member"; part = part.parts[0]!) {
      const whole = part.parts[0]!;
      const lengths = /^\d+$/.test(part.name) ? this.novel.about(memberOf(whole, "length")).filter(isWholeList) : [];
      const after = [...this.novel.about(whole), ...lengths].find(isExact);
      if (after) return { fate: isSelfFulfilling(claim, after.claim) ? "weakened" : "changed", after };
    }
    return undefined;
  }

  /** A call that was to throw is now only to give something, or the reverse. */
  private reversed(entry: Entry): Outcome | undefined {
    const [thrown, call] = [errorIn(entry), callsIn(entry).at(-1)];
    const [alike, opposite = []] = [thrown, !thrown].map((throws) =>
      this.novelByCall().get(`${Boolean(throws)} ${call}`),
    );
    if (call === undefined || alike || (thrown && this.own.about(thrown).length > 0)) return undefined;
    const candidates = opposite.slice(0, MAX_CANDIDATES).filter((other) => isInForce(entry.assertion, other.assertion));
    const [after] = candidates.sort((a, b) => rankOf(b.claim) - rankOf(a.claim));
    return (
      after && { fate: (thrown ? rankOf(after.claim) >= 3 : candidates.length > 1) ? "changed" : "weakened", after }
    );
  }

  /** The same inputs, tried in another way by a test that is new or was edited. */
  private elsewhere(entry: Entry): Outcome | undefined {
    const { check, subject } = entry.claim;
    const { fresh, knowledge } = this.books;
    const isAlike = (other: Entry): boolean => similarity(wordsOf(subject), wordsOf(other.claim.subject)) >= 0.6;
    const rarest = literalsIn([subject])
      .map((input) => fresh.mentioning(input))
      .sort((a, b) => a.length - b.length)[0];
    const sameAspect = this.free(rarest ?? fresh.like(subject), MAX_CANDIDATES).filter(
      (other) => aspectOf(other.claim.subject) === aspectOf(subject),
    );
    const candidates = [...this.free(fresh.checking(check), MAX_CANDIDATES).filter(isAlike), ...sameAspect];
    const outcomes = candidates
      .filter((other) => sharesHistory(entry, other))
      .map((other) => rewritten(entry, other, knowledge));
    return (
      outcomes.find(({ fate }) => fate === "kept") ??
      outcomes.find(({ fate, after }) => fate === "changed" && rarest && isAlike(after!))
    );
  }

  /** A new, vaguer claim about the same subject, or about what it is a part of. */
  private blurred({ claim: { subject, relation } }: Entry): Outcome | undefined {
    const { novel } = this;
    const origins = spineOf(subject).filter(({ kind }) => kind === "member" || kind === "call" || kind === "operation");
    const nearby = origins.slice(0, 2).flatMap((origin) => novel.mentioning(origin).slice(0, MAX_CANDIDATES));
    if (relation === "shape") {
      const isPartial = (part: Term): boolean =>
        isOperation(part, "subset") || (isOperation(part, "matcher") && /subset|each/.test(`${part.parts[0]!.value}`));
      const whole = this.own.entries.filter(({ claim }) =>
        spineOf(claim.subject).some(({ key }) => key === (subject.name === "length" ? subject.parts[0]! : subject).key),
      );
      const after = whole.find(({ assertion }) => subterms([assertion.predicate]).some(isPartial));
      return after && { fate: "weakened", after };
    }
    const after =
      novel.mentioning(subject)[0] ??
      origins.flatMap((origin) => novel.about(origin))[0] ??
      nearby.find(({ claim }) => isBlurred(subject, claim.subject)) ??
      this.novelConstant();
    if (!after) return undefined;
    const { relation: now, subject: asked } = after.claim;
    const asksPredicate =
      now === "truthy" &&
      asked.kind === "call" &&
      asked.parts[0]!.kind === "symbol" &&
      !origins.some(({ key }) => key === asked.key);
    return { fate: now === "custom" || asksPredicate ? "unknown" : "weakened", after };
  }

  /** The subject now goes to a call that cannot be followed, which may or may not check it. */
  private unfollowed({ claim }: Entry): Outcome | undefined {
    const origins = spineOf(claim.subject).filter(({ kind }) => kind === "call" || kind === "member");
    return origins.some(({ key }) => this.handedOut().has(key)) ? { fate: "unknown" } : undefined;
  }

  /** The keys of all that the successor newly hands to a function outside the project, for its effect alone. */
  private readonly handedOut = once((): Set<number> => {
    const isOpaque = ({ kind, key, parts: [callee] }: Term): boolean =>
      kind === "call" &&
      !this.test.calls.has(key) &&
      !callee!.symbol &&
      callee!.kind !== "member" &&
      !ONLY_LOGS.test(callee!.name);
    const calls = this.successor?.effects.filter(isOpaque) ?? [];
    return new Set(subterms(calls.flatMap(({ parts }) => parts.slice(1))).map(({ key }) => key));
  });
}
