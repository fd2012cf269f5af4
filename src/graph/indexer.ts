/** Turns snapshots into graphs, starting from the nearest graph in memory or in the cache. */
import { languageOf, manifestLanguageOf } from "../languages/registry.ts";
import type { Cache } from "../repo/cache.ts";
import type { Snapshot } from "../repo/snapshot.ts";
import { INSTALL_FOLDERS } from "../repo/worktree.ts";
import { digestOf } from "../report/report.ts";
import { FactsLost, FactStore, type Progress, WORKERS_FROM_FILES } from "./fact-store.ts";
import { Graph } from "./graph.ts";
import { keyOf } from "./linker/memo.ts";
import { relink, type Relinked } from "./relink.ts";
import { type FileTable, packTables, unpackTables } from "./tables.ts";
import { tunedForIndexing } from "./tuning.ts";

const GRAPHS_KEPT = 6;
/** A graph that cost less than this to derive is cheaper to derive again than to store. */
const WORTH_STORING_FILES = 12;
const INSTALLED = new RegExp(`(^|/)(${INSTALL_FOLDERS.join("|")})/`);

export function isIndexed(path: string): boolean {
  return (languageOf(path) ?? manifestLanguageOf(path)) !== undefined && !INSTALLED.test(path);
}

export class Indexer {
  private readonly store: FactStore;
  private latest: readonly FileTable[] | undefined;

  constructor(
    private readonly cache: Cache,
    progress?: Progress,
  ) {
    this.store = new FactStore(cache, progress);
  }

  /** With `from`, the graph also knows which files can have other edges than in that one. */
  async graph(snapshot: Snapshot, from?: Graph): Promise<Graph> {
    const paths = [...snapshot.files.keys()].filter(isIndexed).sort();
    const files = new Map(paths.map((path) => [path, snapshot.files.get(path)!]));
    const previous = from?.tables ?? this.latest ?? this.nearest(files);
    const { tables, relinked } = await this.link(previous, files, snapshot).catch((error: unknown) => {
      if (error instanceof FactsLost) return this.link([], files, snapshot);
      throw error;
    });
    this.store.save();
    if (!from && (relinked.length >= WORTH_STORING_FILES || previous.length === 0)) this.save(tables, files);
    this.latest = tables;
    return new Graph(snapshot, tables, this.store, from && relinked);
  }

  private async link(
    previous: readonly FileTable[],
    files: ReadonlyMap<string, string>,
    snapshot: Snapshot,
  ): Promise<Relinked> {
    const blobs = new Map(previous.map(({ path, blob }) => [path, blob]));
    const fresh = [...files.keys()].filter((path) => blobs.get(path) !== files.get(path));
    if (fresh.length === 0 && previous.length === files.size) return { tables: [...previous], relinked: [] };
    const index = async (): Promise<Relinked> => {
      await this.store.ensure(snapshot, fresh);
      return relink(previous, files, this.store);
    };
    return fresh.length < WORKERS_FROM_FILES ? index() : tunedForIndexing(index);
  }

  /** The cached graph that shares most files with these. */
  private nearest(files: ReadonlyMap<string, string>): FileTable[] {
    const keys = this.cache.keys("listing ");
    let best = keys[0];
    if (keys.length > 1) {
      const wanted = new Set(fingerprints(files));
      const distances = keys.map((key) => {
        const listing = new Int32Array(new Uint8Array(this.cache.get(key) ?? []).buffer);
        return listing.reduce((total, print) => total + (wanted.has(print) ? -1 : 1), wanted.size);
      });
      best = keys[distances.indexOf(Math.min(...distances))];
    }
    const bytes = best && this.cache.get(graphKey(best));
    return bytes ? unpackTables(bytes) : [];
  }

  private save(tables: readonly FileTable[], files: ReadonlyMap<string, string>): void {
    if (!this.cache.enabled) return;
    const listing = fingerprints(files);
    const key = `listing ${digestOf([...listing])}`;
    const oldest = this.cache.keys("listing ").slice(GRAPHS_KEPT - 1);
    const entries = [
      [key, new Uint8Array(listing.buffer)],
      [graphKey(key), packTables(tables)],
    ] as const;
    this.cache.write(entries, [...oldest, ...oldest.map(graphKey)]);
    this.cache.trim();
  }
}

function graphKey(listingKey: string): string {
  return `graph of ${listingKey}`;
}

/** Only a guide to which graph is nearest: what differs is then found from the paths and blobs themselves. */
function fingerprints(files: ReadonlyMap<string, string>): Int32Array {
  return Int32Array.from(files, ([path, blob]) => keyOf(path, parseInt(blob.slice(0, 7), 16) || 0));
}
