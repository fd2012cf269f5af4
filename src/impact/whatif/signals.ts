/** The evidence that one file will be edited with another: from the graph, from history and from their names. */
import type { Graph } from "../../graph/graph.ts";
import { isImportCode, Rows } from "../../graph/rows.ts";
import { Row } from "../../graph/tables.ts";
import { fileNameOf, folderOf } from "../../languages/paths.ts";
import { isTestFile } from "../../languages/registry.ts";
import { coChangesOf, NO_RECORD } from "./history.ts";

export const SIGNALS = [
  "together",
  "togetherLately",
  "everTogether",
  "followsSeed",
  "active",
  "justEdited",
  "namedAlike",
  "bestNamed",
  "sharesWords",
  "usesSeed",
  "shareOfUses",
  "usedBySeed",
  "testsSeed",
  "sameFolder",
  "nearness",
  "isTest",
  "size",
  "linkedIfNew",

  "folderLately",
  "sharesCalls",
  "testLately",
  "testTogether",
  "testFollows",
  "testSize",
  "justEditedTogether",
] as const;
export type Signals = Record<(typeof SIGNALS)[number], number>;

export interface Candidate {
  file: string;
  signals: Signals;
  /** The commits that it shares with the seed, of those in which the seed changed with any file. */
  commits: [shared: number, of: number];
}

const GENERIC_NAMES = new Set(["index", "__init__", "mod", "main", "lib"]);
const TEST_AFFIX = /^test[_-]?|[._-]?(tests?|spec|test-d|IT)$/gi;

/** The name by which a file and its tests are known: its own, or its folder's. */
function stemOf(path: string): string {
  const name = fileNameOf(path).replace(/(\.d)?\.\w+$/, "");
  const stem = isTestFile(path) ? name.replace(TEST_AFFIX, "") : name;
  return GENERIC_NAMES.has(stem) || stem === "" ? fileNameOf(folderOf(path).replace(/\/_*(tests?|src)_*$/, "")) : stem;
}

const plain = (stem: string): string => stem.toLowerCase().replace(/[\W_]|s$/g, "");
const wordsOf = (stem: string): string[] =>
  stem
    .split(/[\W_]+|(?<=[a-z])(?=[A-Z])/)
    .map(plain)
    .filter(Boolean);
const foldersOf = (path: string): string[] =>
  folderOf(path)
    .split("/")
    .filter((part) => !/^_*(tests?|src|lib|main|)_*$/.test(part));

function overlap(a: readonly string[], b: readonly string[]): number {
  const shared = a.filter((word) => b.includes(word)).length;
  return shared / Math.max(1, a.length + b.length - shared);
}

interface Around {
  /** By file: its references to the seed, and the seed's to it. An import alone counts one. */
  into: Int32Array;
  from: Int32Array;
  /** By file: how far it uses the same declarations as the seed, from 0 to 1. */
  alike: Float64Array;
}

function referencesAround(graph: Graph, seed: string): Around {
  const rows = new Rows(graph);
  const own = rows.fileAt(seed)!;
  const [into, from] = [new Int32Array(rows.tables.length), new Int32Array(rows.tables.length)];
  const used = rows.tables.map(({ edges }, file) => {
    const targets = new Set<number>();
    for (let row = 0; row < edges.length; row += Row.Width) {
      const target = rows.files[edges[row + Row.To]!] ?? file;
      if (target === file) continue;
      targets.add(edges[row + Row.To]!);
      if (file !== own && target !== own) continue;
      const [counts, other] = file === own ? [from, target] : [into, file];
      if (counts[other] === 0 || !isImportCode(edges[row + Row.Code]!)) counts[other]!++;
    }
    return targets;
  });
  const alike = Float64Array.from(used, (targets) => {
    const shared = [...targets].filter((target) => used[own]!.has(target)).length;
    return shared / (targets.size + used[own]!.size - shared + 1);
  });
  return { into, from, alike };
}

/** Every other source file, with its signals. `sets` is the history, from `changeSets`. */
export function candidatesFor(graph: Graph, sets: readonly string[][], seed: string): Candidate[] {
  const history = coChangesOf(sets, (path) => path === seed);
  const nearby = coChangesOf(sets, (path) => path !== seed && folderOf(path) === folderOf(seed));
  // The less history a file has, the more the graph and the names must say.
  const newness = 1 / Math.sqrt(1 + history.commits);
  const { into, from, alike } = referencesAround(graph, seed);
  const uses = into.reduce((sum, count) => sum + count, 0);
  const [stem, folders] = [stemOf(seed), foldersOf(seed)];
  const [name, words] = [plain(stem), wordsOf(stem)];
  const siblings = graph.files().filter((path) => folderOf(path) === folderOf(seed)).length;
  const candidates = graph.tables.flatMap(({ path, edges }, index): Candidate | [] => {
    if (path === seed || !graph.has(path)) return [];
    const record = history.files.get(path) ?? NO_RECORD;
    const [isTest, other] = [isTestFile(path), stemOf(path)];
    const simple = {
      together: Math.sqrt(record.sharedLong / (history.long + 0.5)),
      togetherLately: Math.sqrt(record.sharedLately / (history.lately + 0.5)),
      everTogether: +(record.shared > 0),
      followsSeed: record.sharedLong / (record.long + 0.5),
      active: Math.log1p(record.short),
      justEdited: Math.sqrt(record.burst),
      namedAlike: +(plain(other) === name),
      bestNamed: 0,
      sharesWords: overlap(words, wordsOf(other)),
      usesSeed: +(into[index]! > 0),
      shareOfUses: Math.sqrt(into[index]! / (uses + 1)),
      usedBySeed: Math.log1p(from[index]!),
      testsSeed: isTest ? Math.sqrt(into[index]! / (edges.length / Row.Width + 10)) : 0,
      sameFolder: folderOf(path) === folderOf(seed) ? 1 / Math.sqrt(siblings) : 0,
      nearness: overlap(folders, foldersOf(path)),
      isTest: +isTest,
      size: Math.log1p(edges.length / Row.Width),
      linkedIfNew: into[index]! + from[index]! > 0 ? newness : 0,

      folderLately: Math.sqrt((nearby.files.get(path)?.sharedLong ?? 0) / (nearby.long + 0.5)),
      sharesCalls: Math.sqrt(alike[index]!),
    };
    const signals: Signals = {
      ...simple,
      testLately: simple.isTest * simple.togetherLately,
      testTogether: simple.isTest * simple.together,
      testFollows: simple.isTest * simple.followsSeed,
      testSize: simple.isTest * simple.size,
      justEditedTogether: simple.justEdited * simple.togetherLately,
    };
    return { file: path, signals, commits: [record.shared, history.commits] };
  });
  const partners = candidates.filter(({ signals }) => signals.namedAlike && signals.isTest !== +isTestFile(seed));
  const nearest = Math.max(...partners.map(({ signals }) => signals.nearness));
  const best = partners.filter(({ signals }) => signals.nearness === nearest);
  for (const { signals } of best) signals.bestNamed = 1 / best.length;
  return candidates;
}
