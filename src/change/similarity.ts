import { keyOf } from "../graph/linker/memo.ts";

const sorted = new WeakMap<readonly string[], Int32Array>();

/** A list of words as ordered hashes, made once, since each list is compared with many. */
function bagOf(words: readonly string[]): Int32Array {
  let bag = sorted.get(words);
  if (!bag) sorted.set(words, (bag = Int32Array.from(words, (word) => keyOf(word)).sort()));
  return bag;
}

/** How alike two bags of words are, from 0 to 1. */
export function similarity(a: readonly string[], b: readonly string[]): number {
  const [left, right] = [bagOf(a), bagOf(b)];
  let shared = 0;
  for (let i = 0, j = 0; i < left.length && j < right.length;) {
    const order = left[i]! - right[j]!;
    if (order === 0) shared++;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return shared === 0 ? 0 : (2 * shared) / (a.length + b.length);
}

/** In long lists, each item is compared only with this many that stand at about the same place in the other. */
const NEIGHBOURS = 40;
const COMPARISONS = 30_000;

/** Pairs each of `before` with at most one of `after`, best scores first. A score of 0 is no match. */
export function pairBest<A, B>(before: readonly A[], after: readonly B[], score: (a: A, b: B) => number): [A, B][] {
  const width = Math.max(NEIGHBOURS, COMPARISONS / before.length);
  const scored = before.flatMap((a, index) => {
    const start = Math.max(0, Math.min(after.length - width, (index * after.length) / before.length - width / 2));
    const likely = after.slice(start, start + width).map((b) => ({ a, b, score: score(a, b) }));
    return likely.filter((pair) => pair.score > 0);
  });
  const taken = new Set<A | B>();
  return scored
    .sort((x, y) => y.score - x.score)
    .flatMap(({ a, b }): [A, B][] => {
      if (taken.has(a) || taken.has(b)) return [];
      taken.add(a).add(b);
      return [[a, b]];
    });
}
