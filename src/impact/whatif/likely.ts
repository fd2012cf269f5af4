/** "What else will I touch?": a logistic model over the signals. `bench/impact/fit.js` prints its weights. */
import type { Graph } from "../../graph/graph.ts";
import { compareText, groupBy } from "../../report/collections.ts";
import { count } from "../../report/words.ts";
import { rounded } from "../figures.ts";
import { type Candidate, candidatesFor, type Signals, SIGNALS } from "./signals.ts";

export interface Likely {
  file: string;
  /** The estimated chance that a commit which edits the seed and anything else edits this file. */
  score: number;
  why: string;
}

const WEIGHTS: Signals & { bias: number; crowd: number } = {
  bias: -4.66,
  crowd: -0.55,
  together: 1.38,
  togetherLately: 2.83,
  everTogether: 0.32,
  followsSeed: 0.66,
  active: -0.17,
  justEdited: 1.28,
  namedAlike: -0.97,
  bestNamed: 0.06,
  sharesWords: 1.83,
  usesSeed: 0.09,
  shareOfUses: 0.34,
  usedBySeed: 0.07,
  testsSeed: -0.71,
  sameFolder: 0.73,
  nearness: 0.67,
  isTest: -0.34,
  size: 0.11,
  linkedIfNew: 1.55,
  folderLately: 0.55,
  sharesCalls: 0.79,
  testLately: 0.99,
  testTogether: 0.76,
  testFollows: 0.89,
  testSize: 0.2,
  justEditedTogether: -1.62,
};
/** A guess needs a share of the best one's score and, after the first few, a score of its own. */
const CUT = { shareOfBest: 0.1, first: 3, score: 0.12, most: 15 };

/** The same evidence says less about one file among many. */
export function crowdOf(candidates: readonly Candidate[]): number {
  return Math.log(candidates.length + 1);
}

function scoreOf({ signals }: Candidate, crowd: number): number {
  const odds = SIGNALS.reduce((sum, name) => sum + WEIGHTS[name] * signals[name], WEIGHTS.bias + WEIGHTS.crowd * crowd);
  return 1 / (1 + Math.exp(-odds));
}

/** Best first, and cut where the guesses stop being worth reading. */
export function likelyWith(
  graph: Graph,
  sets: readonly string[][],
  seeds: readonly string[],
  isShown: (path: string) => boolean,
): Likely[] {
  const scored = seeds.flatMap((seed) => {
    const candidates = candidatesFor(graph, sets, seed);
    const crowd = crowdOf(candidates);
    return candidates.map((candidate) => ({ ...candidate, score: rounded(scoreOf(candidate, crowd)) }));
  });
  const ranked = scored
    .filter(({ file }) => isShown(file) && !seeds.includes(file))
    .sort((a, b) => b.score - a.score || compareText(a.file, b.file));
  return [
    ...groupBy(
      ranked.filter((candidate) => reasonsFor(candidate).length > 0),
      ({ file }) => file,
    ).values(),
  ]
    .map(([best]) => best!)
    .filter(
      ({ score }, rank, [best]) => score >= CUT.shareOfBest * best!.score && (rank < CUT.first || score >= CUT.score),
    )
    .slice(0, CUT.most)
    .map((candidate) => ({ file: candidate.file, score: candidate.score, why: reasonsFor(candidate).join("; ") }));
}

function reasonsFor({ signals, commits: [shared, total] }: Candidate): string[] {
  return [
    shared > 0 && `changed with it in ${shared} of ${count(total, "commit")}`,
    signals.bestNamed > 0
      ? signals.isTest
        ? "its test, by name"
        : "what it tests, by name"
      : signals.sharesWords > 0 && "has a like name",
    signals.usesSeed > 0 && "uses it",
    signals.usedBySeed > 0 && "is used by it",
    signals.sameFolder > 0 && "in the same folder",
    signals.justEdited > 0.5 && "edited lately",
  ].filter((reason) => reason !== false);
}
