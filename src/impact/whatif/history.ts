/** What history says about the files that change together. */
import type { Graph } from "../../graph/graph.ts";
import { languageOf } from "../../languages/registry.ts";
import type { CommitChanges } from "../../repo/changes.ts";
import { remember } from "../../report/collections.ts";

export const HISTORY_COMMITS = 3000;
/** A commit with more source files than this is a reformatting, a move or a release. */
const BULK_FILES = 30;
/** The weight of a commit halves after this many commits, or after this many edits to the file asked about. */
const HALF_LIFE = { long: 600, short: 60, burst: 6, edits: 6 };

export interface FileRecord {
  /** The commits that it shares with the file asked about, and their weights. */
  shared: number;
  sharedLong: number;
  sharedLately: number;
  /** The weights of all its commits. */
  long: number;
  short: number;
  burst: number;
}

export interface CoChanges {
  /** The commits in which the file asked about changed with any other, and their weights. */
  commits: number;
  long: number;
  lately: number;
  files: Map<string, FileRecord>;
}

export const NO_RECORD: Readonly<FileRecord> = {
  shared: 0,
  sharedLong: 0,
  sharedLately: 0,
  long: 0,
  short: 0,
  burst: 0,
};

/** The source files of each commit, newest first, under the names that they have in `graph`. */
export function changeSets(graph: Graph, history: readonly CommitChanges[]): string[][] {
  const names = new Map<string, string>();
  return history.slice(0, HISTORY_COMMITS).flatMap(({ touches }) => {
    const sources = touches.filter(({ path }) => languageOf(path));
    const today = sources.map(({ path }) => names.get(path) ?? path);
    sources.forEach(({ from }, index) => from !== undefined && names.set(from, today[index]!));
    return sources.length > 0 && sources.length <= BULK_FILES ? [today.filter((path) => graph.has(path))] : [];
  });
}

export function coChangesOf(sets: readonly string[][], isSeed: (path: string) => boolean): CoChanges {
  const result: CoChanges = { commits: 0, long: 0, lately: 0, files: new Map() };
  sets.forEach((paths, age) => {
    // The more files a commit has, the less it says about any two of them.
    const focus = 1 / Math.sqrt(Math.max(1, paths.length - 1));
    const [long, short, burst] = [HALF_LIFE.long, HALF_LIFE.short, HALF_LIFE.burst].map(
      (life) => focus * 0.5 ** (age / life),
    );
    const isShared = paths.length > 1 && paths.some(isSeed);
    const lately = focus * 0.5 ** (result.commits / HALF_LIFE.edits);
    if (isShared)
      Object.assign(result, { commits: result.commits + 1, long: result.long + long!, lately: result.lately + lately });
    for (const path of paths) {
      const record = remember(result.files, path, () => ({ ...NO_RECORD }));
      record.long += long!;
      record.short += short!;
      record.burst += burst!;
      if (!isShared) continue;
      record.shared++;
      record.sharedLong += long!;
      record.sharedLately += lately;
    }
  });
  return result;
}
