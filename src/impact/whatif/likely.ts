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
  bias: -5.1,
  crowd: -0.55,
  together: 1.64,
  togetherLately: 2.85,
  everTogether: 0.5,
  followsSeed: 1.08,
  active: -0.17,
  justEdited: 0.7,
  namedAlike: -1.07,
  bestNamed: 0.38,
  sharesWords: 1.97,
  usesSeed: 0.24,
  shareOfUses: 0.53,
  usedBySeed: 0.02,
  testsSeed: -0.09,
  sameFolder: 1.2,
  nearness: 0.54,
  isTest: 0.95,
  size: 0.27,
  linkedIfNew: 0,
  namedIfNew: 0,
  folderLately: 0,
  sharesCalls: 0,
};
/** The first few guesses are worth reading at a lower score than the rest. */
const CUT = { first: 3, firstScore: 0.06, score: 0.16, most: 15 };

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
    .filter(({ score }, rank) => rank === 0 || score >= (rank < CUT.first ? CUT.firstScore : CUT.score))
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
