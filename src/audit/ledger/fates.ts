/** Says what became of the claims that the head no longer makes. */
import { pairBest, similarity } from "../../change/similarity.ts";
import { remember } from "../../report/collections.ts";
import { claim as makeClaim, claimsOf } from "../../testing/claims.ts";
import { stepsBefore, type TestCase } from "../../testing/model.ts";
import { memberOf } from "../../testing/terms/operate.ts";
import {
  Has,
  isConstant,
  isNothing,
  isOperation,
  mentions,
  spineOf,
  subterms,
  type Term,
} from "../../testing/terms/term.ts";
import { type Entry, historyOf, isInForce, type Pool, sharesHistory } from "./entries.ts";
import { aspectOf, literalsIn, wordsIn } from "./likeness.ts";
import { compare, type Comparison, isSelfFulfilling, type Knowledge, rankOf } from "./strength.ts";

export type Fate =
  | "removed"
  /** Still written, but it does not run, cannot fail, or checks a mock. */
  | "out of force"
  | "weakened"
  | "looser"
  | "changed"
  /** The same kind of check, on other inputs. */
  | "other input"
  /** The same check, on something that production code no longer gives. */
  | "detached"
  /** Replaced by something whose strength cannot be told. */
  | "unknown";

export interface Loss {
  fate: Fate;
  before: Entry;
  /** What took its place, and the test that its test became. */
  after?: Entry;
  successor: TestCase | undefined;
  /** For `other input`, the inputs that are no longer tried. */
  inputs?: Term[];
}

/** Operations that throw information away. A check made through one is weaker than the check without it. */
const LOSSY =
  /^(:(sorted|round|abs|int|set|frozenset|Set|Math\.\w+|parseInt|any|min|max|sum|Object\.keys)|length|size|sort|toSorted|to(Lower|Upper)Case|lower|upper|casefold|trim|strip|toFixed|slice|substring|replace(All)?|keys|truthy|typeof|class of|\|\||\?\?|some|item)$/;
/** Matchers, each with one that ignores types, identity or undefined fields. */
const LOOSER_MATCHERS: Record<string, RegExp> = {
  toStrictEqual: /^toEqual$/,
  strictEqual: /^==$/,
  deepStrictEqual: /^==$/,
};

const MAX_CANDIDATES = 300;
const SHORTEST_TELLING_LINE = 16;

type Outcome = Pick<Loss, "after" | "inputs"> & { fate: Fate | "kept" };

export class Fates {
  private readonly words = new Map<Term, string[]>();

  constructor(
    private readonly fresh: Pool,
    private readonly taken: Set<Entry>,
    private readonly knowledge: Knowledge,
  ) {}

  /** `entries` are the open claims of one test, and `own` the claims of its successor. */
  of(entries: readonly Entry[], successor: TestCase | undefined, own: Pool): Loss[] {
    const outcomes = new Map<Entry, Outcome>();
    const settle = (find: (entry: Entry) => Outcome | undefined): void => {
      for (const entry of entries) {
        const outcome = outcomes.has(entry) ? undefined : find(entry);
        if (outcome) outcomes.set(entry, outcome);
        if (outcome?.after && outcome.fate !== "weakened" && outcome.fate !== "out of force")
          this.taken.add(outcome.after);
      }
    };
    settle((entry) =>
      this.outOfForce(entry, [
        ...own.making(entry.claim),
        ...this.fresh.making(entry.claim).filter((other) => sharesHistory(entry, other)),
      ]),
    );
    settle((entry) => this.sameSubject(entry, own));
    settle((entry) => this.outOfForce(entry, own.about(entry.claim.subject)));
    const pairs = new Map(
      pairBest(
        entries.filter((entry) => !outcomes.has(entry)),
        this.free(own.entries),
        (a, b) => this.likeness(a, b) * (isInForce(a.assertion, b.assertion) ? 1 : 0.9),
      ),
    );
    const edits = new Map([...pairs].map(([entry, after]) => [entry, this.edited(entry, after)]));
    settle((entry) => (edits.get(entry)?.fate === "other input" ? undefined : edits.get(entry)));
    settle((entry) => this.elsewhere(entry, own) ?? edits.get(entry));
    settle((entry) => this.blurred(entry, own) ?? this.unfollowed(entry, successor));
    return entries.flatMap((before): Loss[] => {
      const { fate, after, inputs } = outcomes.get(before) ?? { fate: "removed" };
      const siblingsKept = fate === "removed" && before.claim.relation === "shape";
      return fate === "kept" || siblingsKept ? [] : [{ fate, before, after, inputs, successor }];
    });
  }

  private free(entries: readonly Entry[]): Entry[] {
    return entries.filter((entry) => !this.taken.has(entry));
  }

  private outOfForce(entry: Entry, candidates: readonly Entry[]): Outcome | undefined {
    const after = this.free(candidates).find(({ assertion }) => !isInForce(entry.assertion, assertion));
    return after && { fate: "out of force", after };
  }

  private sameSubject(entry: Entry, own: Pool): Outcome | undefined {
    const { claim, assertion } = entry;
    const inForce = (entries: readonly Entry[]): Entry[] =>
      this.free(entries).filter((other) => isInForce(assertion, other.assertion));
    const candidates = inForce(own.about(claim.subject)).sort(
      (a, b) => this.closeness(entry, b) - this.closeness(entry, a),
    );
    if (candidates[0])
      return { fate: compare(claim, candidates[0].claim, this.knowledge) as Outcome["fate"], after: candidates[0] };
    const whole = this.exactWhole(entry, own);
    if (whole) return { fate: isSelfFulfilling(claim, whole.claim) ? "weakened" : "changed", after: whole };
    const parts =
      claim.relation === "equals"
        ? inForce(own.below(claim.subject)).find((other) => other.claim.relation === "shape")
        : undefined;
    return parts ? { fate: "changed", after: parts } : this.reversed(entry, own);
  }

  /** A new exact value for something that the subject is a part of. It says that the part is gone or different. */
  private exactWhole(entry: Entry, own: Pool): Entry | undefined {
    const isExact = (other: Entry): boolean =>
      /^(shape|equals)$/.test(other.claim.relation) &&
      !other.claim.negated &&
      this.isNew(entry, other) &&
      isInForce(entry.assertion, other.assertion);
    for (let part = entry.claim.subject; part.kind === "member"; part = part.parts[0]!) {
      const whole = part.parts[0]!;
      const lengths = /^\d+$/.test(part.name)
        ? own
            .about(memberOf(whole, "length"))
            .filter(({ claim }) => claim.relation === "shape" || claim.expected.value === 0)
        : [];
      const found = [...own.about(whole), ...lengths].find(isExact);
      if (found) return found;
    }
    return undefined;
  }

  /** Whether a head entry says something that the base's test did not. */
  private isNew({ test }: Entry, { assertion }: Entry): boolean {
    return !test.assertions.some(({ predicate }) => predicate.key === assertion.predicate.key);
  }

  private closeness(before: Entry, after: Entry): number {
    const sameMoment = before.assertion.step?.key === after.assertion.step?.key;
    return (sameMoment ? 4 : 0) + (before.claim.relation === after.claim.relation ? 2 : 0) + rankOf(after.claim) / 10;
  }

  /** A call that was to throw is now to give something, or the reverse. */
  private reversed(entry: Entry, own: Pool): Outcome | undefined {
    const errorIn = ({ claim }: Entry): Term | undefined =>
      spineOf(claim.subject).find((part) => isOperation(part, "thrown"));
    const callsIn = ({ claim }: Entry): string[] =>
      spineOf(claim.subject).flatMap((part) => (part.kind === "call" && part.has & Has.Product ? aspectOf(part) : []));
    const [thrown, [call]] = [errorIn(entry), callsIn(entry)];
    const isSameCall = (other: Entry): boolean =>
      call !== undefined && (thrown ? callsIn(other).includes(call) : callsIn(entry).includes(callsIn(other)[0]!));
    const fresh = own.entries.filter(
      (other) => isSameCall(other) && this.isNew(entry, other) && isInForce(entry.assertion, other.assertion),
    );
    const opposite = fresh
      .filter((other) => !errorIn(other) !== !thrown)
      .sort((a, b) => rankOf(b.claim) - rankOf(a.claim));
    const [after] = opposite;
    if (!after || opposite.length < fresh.length || (thrown && own.about(thrown).length > 0)) return undefined;
    return { fate: (thrown ? rankOf(after.claim) >= 3 : opposite.length > 1) ? "changed" : "weakened", after };
  }

  private wordsOf({ claim: { subject } }: Entry): string[] {
    return remember(this.words, subject, () => wordsIn([subject]));
  }

  /** How likely `after` is to be `before` with its subject edited. */
  private likeness(before: Entry, after: Entry): number {
    const [old, current] = [before.claim, after.claim];
    const shared = similarity(this.wordsOf(before), this.wordsOf(after));
    const sameCheck = old.check === current.check;
    if (aspectOf(old.subject) === aspectOf(current.subject)) return 2 + shared + (sameCheck ? 2 : 0);
    // The same line, whose helpers or set-up now get the value another way.
    const { text, row } = before.assertion;
    if (
      text === after.assertion.text &&
      text.length > SHORTEST_TELLING_LINE &&
      !row &&
      isOnlyClaim(before) &&
      isOnlyClaim(after)
    )
      return 1.5 + shared;
    const [oldSpine, spine] = [spineOf(old.subject), spineOf(current.subject)];
    const [oldEnd, end] = [oldSpine, spine].map((parts) => parts.find(({ kind }) => kind !== "call")!);
    // Another field of the same result is another claim.
    const isSibling =
      oldEnd!.kind === "member" &&
      end!.kind === "member" &&
      oldEnd!.name !== end!.name &&
      oldEnd!.parts[0]!.key === end!.parts[0]!.key;
    if (isSibling) return sameCheck && isDistinctive(old.expected) ? 0.5 : 0;
    if (sameCheck)
      return isDistinctive(old.expected) || shared >= 0.4 || oldEnd!.name === end!.name ? 2 + shared : 0.1 + shared;
    return oldEnd!.name === end!.name && shared >= 0.4 && old.relation === current.relation ? 1 + shared : 0;
  }

  private edited(before: Entry, after: Entry): Outcome {
    const [old, current] = [before.claim, after.claim];
    if (!isInForce(before.assertion, after.assertion)) return { fate: "out of force", after };
    const isFromOutside =
      (current.subject.has & Has.Product) !== 0 ||
      spineOf(current.subject).some((part) => isOperation(part, "parameter"));
    const wasProduct = subterms([old.subject]).some(({ kind }) => kind === "symbol");
    if (wasProduct && !isFromOutside && !historyOf(after).some(({ has }) => has & Has.Product))
      return { fate: "detached", after };
    if (isBlurred(old.subject, current.subject)) return { fate: "weakened", after };
    const comparison: Comparison = compare(
      old,
      makeClaim(old.subject, current.relation, current.expected, current.negated, current.slack),
      this.knowledge,
    );
    const tried = new Set(
      literalsIn([current.subject, ...stepsBefore(after.assertion).map(({ term }) => term)]).map(({ key }) => key),
    );
    const inputs = literalsIn([old.subject]).filter(({ key }) => !tried.has(key));
    if (comparison === "weakened" || current.subject.key === current.expected.key) return { fate: "weakened", after };
    return inputs.length > 0 ? { fate: "other input", after, inputs } : { fate: comparison, after };
  }

  /** The same inputs, tried in another way by a test that is new or was edited. */
  private elsewhere(entry: Entry, own: Pool): Outcome | undefined {
    const { check, subject } = entry.claim;
    const isAlike = (other: Entry): boolean => similarity(this.wordsOf(entry), this.wordsOf(other)) >= 0.6;
    const sameCheck = this.free(this.fresh.checking(check)).slice(0, MAX_CANDIDATES).filter(isAlike);
    const sameAspect = this.free([...own.like(subject), ...this.fresh.like(subject)]).slice(0, MAX_CANDIDATES);
    const outcomes = [...sameCheck, ...sameAspect]
      .filter((other) => sharesHistory(entry, other))
      .map((other) => this.edited(entry, other));
    const hasInputs = literalsIn([subject]).length > 0;
    return (
      outcomes.find(({ fate }) => fate === "kept") ??
      outcomes.find(({ fate, after }) => fate === "changed" && hasInputs && isAlike(after!))
    );
  }

  /** A new, vaguer claim about the same subject, or about what it is a part of. */
  private blurred(entry: Entry, own: Pool): Outcome | undefined {
    const { subject, relation } = entry.claim;
    const origins = spineOf(subject).filter(({ kind }) => kind === "member" || kind === "call" || kind === "operation");
    const after = own.entries.find((other) => {
      if (!this.isNew(entry, other)) return false;
      const { claim } = other;
      if (relation === "shape")
        return (
          other.assertion.predicate.name === "subset" ||
          subterms([other.assertion.predicate]).some(
            (part) => isOperation(part, "matcher") && /subset|each/.test(`${part.parts[0]!.value}`),
          )
        );
      const isSameCheck =
        other.assertion.matcher === entry.assertion.matcher &&
        mentions(other.assertion.predicate, origins[1] ?? subject);
      return (
        mentions(claim.subject, subject) ||
        isBlurred(subject, claim.subject) ||
        origins.some(({ key }) => key === claim.subject.key) ||
        isConstant(claim.subject) ||
        (isSameCheck && isOperation(origins.at(1), "thrown"))
      );
    });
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
  private unfollowed({ claim, test }: Entry, successor: TestCase | undefined): Outcome | undefined {
    const origins = new Set(
      spineOf(claim.subject).flatMap(({ kind, key }) => (kind === "call" || kind === "member" ? key : [])),
    );
    const isOpaque = ({ key, parts: [callee, ...args] }: Term): boolean =>
      !test.calls.has(key) &&
      !callee!.symbol &&
      !/^:(console\.|print$|JSON\.|str$|repr$)/.test(callee!.name) &&
      !/^(log|debug|info|warn(ing)?)$/.test(callee!.name) &&
      callee!.kind !== "member" &&
      subterms(args).some((part) => origins.has(part.key));
    return successor?.effects.some((effect) => effect.kind === "call" && isOpaque(effect))
      ? { fate: "unknown" }
      : undefined;
  }
}

/** Claims that the head makes word for word, with a matcher that lets more through. */
export function isLooserMatcher(before: Entry, after: Entry): boolean {
  const structured = before.assertion.predicate.parts.some(
    ({ kind }) => kind === "record" || kind === "list" || kind === "call",
  );
  return (
    LOOSER_MATCHERS[before.assertion.matcher]?.test(after.assertion.matcher) === true &&
    (structured || after.assertion.matcher === "==")
  );
}

function isOnlyClaim({ assertion }: Entry): boolean {
  return claimsOf(assertion.predicate).length === 1;
}

function isDistinctive(value: Term): boolean {
  return value.kind === "literal" ? !isNothing(value) && ![true, false, 0, 1, ""].includes(value.value as never) : true;
}

/** Whether `current` is `old` seen through an operation that loses information. */
function isBlurred(old: Term, current: Term): boolean {
  const known = new Set(wordsIn([old]));
  const origin = spineOf(old).find(({ kind, name }) => kind !== "member" || !/^(\d+|length)$/.test(name))!;
  const isLossy = (part: Term): boolean => part.kind !== "literal" && !known.has(part.name) && LOSSY.test(part.name);
  // Only what stands between the old subject and the new one counts.
  const inner = new Set(subterms([origin]).map(({ key }) => key));
  return mentions(current, origin) && subterms([current]).some((part) => !inner.has(part.key) && isLossy(part));
}
