/**
 * Accounts for every claim that the base's tests make. Each is still made at least as strongly, by a test that runs and
 * can fail, or it is a loss with a fate. Whether a loss is excused is not decided here.
 */
import { groupBy } from "../../report/collections.ts";
import { IMPLICIT, isLive, type TestCase } from "../../testing/model.ts";
import {
  entriesOf,
  type Entry,
  isAtAnotherMoment,
  isForced,
  isInForce,
  Pool,
  repeatsHistory,
  sharesHistory,
} from "./entries.ts";
import { Fates } from "./fates.ts";
import { isImplied } from "./implication.ts";
import type { Loss } from "./loss.ts";
import type { Pairing } from "./pairing.ts";
import { isLooserMatcher } from "./rewrites.ts";
import type { Knowledge } from "./strength.ts";

/** `after` holds every test of the head that could take a claim over. */
export function account(
  before: readonly TestCase[],
  after: readonly TestCase[],
  { successors, unchanged }: Pairing,
  knowledge: Knowledge,
): Loss[] {
  const edited = before.filter((test) => !unchanged.has(test));
  if (edited.length === 0) return [];
  const pools = new Map(after.filter((test) => !unchanged.has(test)).map((test) => [test, new Pool(entriesOf(test))]));
  const poolOf = (test: TestCase): Pool => pools.get(successors.get(test)!) ?? new Pool([]);
  const fresh = new Pool([...pools.values()].flatMap(({ entries }) => entries));
  const stable = new Pool(after.filter((test) => unchanged.has(test)).flatMap(entriesOf));
  /** Head entries that a base entry has claimed, and so are no replacement for another. */
  const taken = new Set<Entry>();
  const [loosened, borrowed]: [Loss[], Entry[]] = [[], []];
  const take = (entry: Entry, candidates: readonly Entry[], fits: (other: Entry) => boolean): boolean => {
    const match = candidates.find(
      (other) => !taken.has(other) && isInForce(entry.assertion, other.assertion) && fits(other),
    );
    if (match) taken.add(match);
    if (match && match.test !== successors.get(entry.test)) borrowed.push(match);
    const fate = match && (isForced(entry, match) ? "weakened" : isLooserMatcher(entry, match) ? "looser" : undefined);
    if (fate) loosened.push({ fate, before: entry, after: match, successor: match.test });
    return match !== undefined;
  };
  const all = edited.flatMap(entriesOf);
  for (const entry of all.filter(({ assertion }) => !isLive(assertion))) {
    const twin = poolOf(entry.test)
      .making(entry.claim)
      .find((other) => !taken.has(other) && !isLive(other.assertion));
    if (twin) taken.add(twin);
  }
  const passes: ((entry: Entry) => boolean)[] = [
    (entry) =>
      take(
        entry,
        poolOf(entry.test).making(entry.claim),
        (other) => other.assertion.step?.key === entry.assertion.step?.key,
      ),
    (entry) => take(entry, poolOf(entry.test).making(entry.claim), () => true),
    (entry) => take(entry, fresh.making(entry.claim), (other) => repeatsHistory(entry, other)),
    (entry) => take(entry, fresh.making(entry.claim), (other) => sharesHistory(entry, other)),
    (entry) => {
      const own = successors.get(entry.test);
      const covers = (other: Entry): boolean =>
        isInForce(entry.assertion, other.assertion) &&
        !(taken.has(other) && other.test === own && isAtAnotherMoment(entry, other)) &&
        (taken.has(other) || unchanged.has(other.test)
          ? repeatsHistory(entry, other)
          : other.test === own || sharesHistory(entry, other));
      return isImplied(entry, [fresh, stable], covers, knowledge, after);
    },
  ];
  const open = passes.reduce(
    (left, settles) => left.filter((entry) => !settles(entry)),
    all.filter(({ assertion }) => isLive(assertion)),
  );
  // That a bare call does not throw is no stand-in for anything else.
  const written = ({ entries }: Pool): Pool =>
    new Pool(entries.filter(({ assertion }) => assertion.matcher !== IMPLICIT));
  // An assertion that covers another test's claim may still be the edited form of one in its own test.
  for (const entry of borrowed) taken.delete(entry);
  const lost = [...groupBy(open, ({ test }) => test)].flatMap(([test, entries]) =>
    new Fates(
      test,
      successors.get(test),
      entries[0]!.assertion.matcher === IMPLICIT ? poolOf(test) : written(poolOf(test)),
      { fresh, taken, knowledge },
    ).of(entries),
  );
  return [...lost, ...loosened];
}
