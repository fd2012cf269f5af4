/** How alike two bags of words are, from 0 to 1. */
export function similarity(a: readonly string[], b: readonly string[]): number {
  const counts = new Map<string, number>();
  for (const word of a) counts.set(word, (counts.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of b) {
    const left = counts.get(word) ?? 0;
    if (left > 0) shared++;
    counts.set(word, left - 1);
  }
  return shared === 0 ? 0 : (2 * shared) / (a.length + b.length);
}

/** Past this many comparisons, only exact matches are looked for. */
const MAX_COMPARISONS = 40_000;

/** Pairs each of `before` with at most one of `after`, best scores first. A score of 0 is no match. */
export function pairBest<A, B>(before: readonly A[], after: readonly B[], score: (a: A, b: B) => number): [A, B][] {
  if (before.length * after.length > MAX_COMPARISONS) return [];
  const scored = before
    .flatMap((a) => after.map((b) => ({ a, b, score: score(a, b) })))
    .filter((pair) => pair.score > 0);
  const taken = new Set<A | B>();
  return scored
    .sort((x, y) => y.score - x.score)
    .flatMap(({ a, b }): [A, B][] => {
      if (taken.has(a) || taken.has(b)) return [];
      taken.add(a).add(b);
      return [[a, b]];
    });
}
