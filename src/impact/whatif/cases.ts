/** The commits that a backtest replays, each with only what was known before it. */
import type { Graph } from "../../graph/graph.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { isIndexed } from "../../graph/indexer.ts";
import { isTestFile, languageOf } from "../../languages/registry.ts";
import { ancestryOf, changesUpTo } from "../../repo/changes.ts";
import { changeSets, HISTORY_COMMITS } from "./history.ts";

export interface Case {
  commit: string;
  /** The parent's graph, and the history up to the parent. */
  graph: Graph;
  sets: string[][];
  seed: string;
  others: string[];
}

const COMMITS_READ_PER_CASE = 4;
const FILES = { least: 2, most: 40 };

/** At most `wanted` cases, newest first, from the last four times as many commits that are not merges. */
export async function* casesUpTo(workspace: Workspace, tip: string, wanted: number): AsyncGenerator<Case> {
  const { project, indexer, cache } = workspace;
  const window = COMMITS_READ_PER_CASE * wanted;
  // Merges lie among the commits of the window.
  const history = await changesUpTo(project.requireRepository(), cache, tip, HISTORY_COMMITS + 2 * window);
  let graph: Graph | undefined;
  let left = wanted;
  for (const { id, parents, touches } of history.filter((commit) => commit.parents.length === 1).slice(0, window)) {
    const files = touches
      .flatMap(({ path, from, added }) => (added ? [] : (from ?? path)))
      .filter((path) => languageOf(path) && isIndexed(path) && project.contains(path))
      .sort();
    if (files.length < FILES.least || files.length > FILES.most) continue;
    graph = await indexer.graph(await workspace.snapshot(parents[0]), graph);
    const [seed = files[0]!] = files.filter((path) => !isTestFile(path));
    // A symbolic link is in no graph.
    if (!graph.has(seed)) continue;
    const sets = changeSets(graph, ancestryOf(history, parents[0]!));
    yield { commit: id, graph, sets, seed, others: files.filter((path) => path !== seed) };
    if (--left === 0) return;
  }
}
