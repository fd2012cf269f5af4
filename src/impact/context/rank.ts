/** Ranks chunks for a question: BM25 over names, paths and text, then spread along the graph's edges. */
import { type CodeSymbol, type Edge, type Graph, isBound } from "../../graph/graph.ts";
import { append, groupBy, remember } from "../../report/collections.ts";
import { isTestCode } from "../../testing/test-code.ts";
import type { Chunk } from "./chunks.ts";
import { bagOf, countIn, identifiersIn, termsOf, wholeName } from "./terms.ts";

export interface Ranked {
  chunk: Chunk;
  score: number;
  why: string;
}

export interface Ranking {
  ranked: Ranked[];
  /** How rare, and so how telling, each of the question's terms is. */
  rarity: Map<string, number>;
}

const BM25 = { saturation: 1.2, lengthShare: 0.25 };
/** What a match counts outside the text, in units of the term's rarity. */
const FIELD = { title: 0.45, owner: 0.6, path: 0.5, exactName: 0.5 };
const KIND: Partial<Record<Chunk["kind"], number>> = { function: 1, test: 1, class: 0.5 };
const OTHER_KIND = 0.4;
/** The least that a kind counts when the question spells out the name. */
const NAMED_KIND = 0.8;
const ASIDE = { pattern: /(^|\/)(examples?|benchmarks?|docs?|scripts|vendor)\/|\.d\.ts$/, share: 0.6 };
const TEST_SHARE = 0.18;
/** How many of the best chunks pass on score, and what share of it. */
const SPREAD = { from: 8, neighbour: 0.25, test: 0.25, file: 0.2, size: 0.1 };
const MAX_RANKED = 400;

export function rank(graph: Graph, chunks: readonly Chunk[], question: string): Ranking {
  const { scores, rarity } = match(chunks, question);
  const spelt = new Set(identifiersIn(question).filter((word) => word !== word.toLowerCase() || word.includes("_")));
  const asksForTests = /\b(tests?|specs?|tested)\b/i.test(question);
  const best = (among: (chunk: Chunk) => boolean): [Chunk, number][] =>
    [...scores]
      .filter(([chunk]) => among(chunk))
      .sort((a, b) => b[1] - a[1])
      .slice(0, SPREAD.from);
  const isTest = (chunk: Chunk): boolean => isTestCode(chunk.file);
  const code = best((chunk) => !isTest(chunk));
  const lent = spread(graph, chunks, code, best(isTest));
  const inFile = new Map(code.toReversed().map(([{ file }, score]) => [file, score]));
  const ranked = [...new Set([...scores.keys(), ...lent.keys()])].map((chunk): Ranked => {
    const [own, gift] = [scores.get(chunk) ?? 0, lent.get(chunk)];
    const sum = own + (gift?.score ?? 0) + SPREAD.file * (inFile.get(chunk.file) ?? 0);
    const place = isTest(chunk) ? (asksForTests ? 0.8 : TEST_SHARE) : ASIDE.pattern.test(chunk.file) ? ASIDE.share : 1;
    const kind = Math.max(KIND[chunk.kind] ?? OTHER_KIND, spelt.has(chunk.name) ? NAMED_KIND : 0);
    const score = sum * place * kind * (chunk.length + 5) ** SPREAD.size;
    return { chunk, score, why: gift && gift.score > own ? gift.why : "matches the question" };
  });
  return { ranked: ranked.sort((a, b) => b.score - a.score).slice(0, MAX_RANKED), rarity };
}

function match(
  chunks: readonly Chunk[],
  question: string,
): { scores: Map<Chunk, number>; rarity: Map<string, number> } {
  const scores = new Map<Chunk, number>();
  const rarity = new Map<string, number>();
  const add = (chunk: Chunk, score: number): unknown => scores.set(chunk, (scores.get(chunk) ?? 0) + score);
  const usual = chunks.reduce((sum, { length }) => sum + length, 0) / chunks.length;
  const bags = new Map<string, string>();
  const paths = chunks.map(({ file }) => remember(bags, file, () => bagOf(termsOf(file))));
  const rarityOf = (holders: number): number => Math.log(1 + (chunks.length - holders + 0.5) / (holders + 0.5));
  for (const term of new Set(termsOf(question))) {
    const counts = chunks.map(({ body }) => countIn(body, term));
    const inPath = paths.map((bag) => +(countIn(bag, term) > 0));
    const weight = rarityOf(counts.filter((count, index) => count > 0 || inPath[index]).length);
    rarity.set(term, weight);
    chunks.forEach((chunk, index) => {
      const count = counts[index]!;
      const damping = BM25.saturation * (1 - BM25.lengthShare + (BM25.lengthShare * chunk.length) / usual);
      const inTitle =
        count > 0 && countIn(chunk.title, term) > 0 ? FIELD.title / Math.sqrt(chunk.title.split(" ").length - 1) : 0;
      const around = Math.max(FIELD.path * inPath[index]!, countIn(chunk.owner, term) > 0 ? FIELD.owner : 0);
      const score = (count * (BM25.saturation + 1)) / (count + damping) / 2 + inTitle + around;
      if (score > 0) add(chunk, weight * score);
    });
  }
  const named = new Set(identifiersIn(question).map(wholeName));
  for (const chunk of scores.keys()) {
    if (named.has(wholeName(chunk.name)))
      add(chunk, FIELD.exactName * Math.max(0, ...termsOf(chunk.name).map((term) => rarity.get(term) ?? 0)));
  }
  return { scores, rarity };
}

/** What the best code passes to its callers and callees, and the best tests to the code that they call. */
function spread(
  graph: Graph,
  chunks: readonly Chunk[],
  code: readonly [Chunk, number][],
  tests: readonly [Chunk, number][],
): Map<Chunk, Omit<Ranked, "chunk">> {
  const byFile = groupBy(chunks, ({ file }) => file);
  const holds = ({ ranges }: Chunk, line: number): boolean =>
    ranges.some(([first, last]) => first <= line && line <= last);
  const chunkAt = (file: string, line: number): Chunk | undefined =>
    byFile.get(file)?.find((chunk) => holds(chunk, line));
  const isUse = ({ kind }: Edge): boolean => kind !== "imports" && kind !== "re-exports" && kind !== "uses-type";
  const usedBy = (chunk: Chunk): (Chunk | undefined)[] =>
    graph
      .edgesIn(chunk.file)
      .flatMap((edge) =>
        isBound(edge) && edge.to.index > 0 && isUse(edge) && holds(chunk, edge.line)
          ? chunkAt(edge.to.file, edge.to.line)
          : [],
      );
  const symbolOf = ({ file, symbol }: Chunk): CodeSymbol => graph.symbolsIn(file)[symbol]!;
  const users = new Map<CodeSymbol, (Chunk | undefined)[]>();
  for (const edge of graph.edgesTo(code.flatMap(([chunk]) => (chunk.symbol > 0 ? symbolOf(chunk) : [])))) {
    if (isUse(edge)) append(users, edge.to, chunkAt(edge.from.file, edge.line));
  }
  const lent = new Map<Chunk, Omit<Ranked, "chunk">>();
  const lend = (to: readonly (Chunk | undefined)[], from: Chunk, score: number, why: string): void => {
    const takers = new Set(to.filter((chunk) => chunk && chunk !== from && !isTestCode(chunk.file)) as Chunk[]);
    // What has many neighbours says little about each.
    const share = score / Math.sqrt(Math.max(1, takers.size / 4));
    for (const taker of takers) if (share > (lent.get(taker)?.score ?? 0)) lent.set(taker, { score: share, why });
  };
  for (const [chunk, score] of code) {
    lend(usedBy(chunk), chunk, SPREAD.neighbour * score, `used by ${chunk.name || chunk.file}`);
    lend(users.get(symbolOf(chunk)) ?? [], chunk, SPREAD.neighbour * score, `uses ${chunk.name}`);
  }
  for (const [chunk, score] of tests)
    lend(usedBy(chunk), chunk, SPREAD.test * score, `called by the test "${chunk.name || chunk.file}"`);
  return lent;
}
