/** Facts by content: from memory, from the cache, or extracted. */
import { dialectOf, Extractor, type SourceFile } from "../languages/extract.ts";
import type { FileFacts } from "../languages/facts.ts";
import type { Language } from "../languages/language.ts";
import { languageOf } from "../languages/registry.ts";
import type { Cache } from "../repo/cache.ts";
import { decode, type Snapshot } from "../repo/snapshot.ts";
import { remember } from "../report/collections.ts";
import { packFacts, unpackFacts } from "./packed-facts.ts";
import type { Job } from "./pool.ts";

export type Progress = (done: number, total: number) => void;

/** The cache no longer holds facts that a cached graph was built from. */
export class FactsLost extends Error {}

interface KeyedJob extends Job {
  key: string;
}

/** Below this many files, starting workers costs more than it saves. */
export const WORKERS_FROM_FILES = 100;
const FILES_PER_READ = 400;
const BATCH_BYTES = 300_000;

const keyOf = (path: string, blob: string): string => `facts ${blob} ${dialectOf(path)}`;

export class FactStore {
  private readonly extractor = new Extractor();
  private readonly loaded = new Map<string, FileFacts>();
  private readonly sources = new Map<string, SourceFile>();
  private unsaved: [string, Uint8Array][] = [];

  constructor(
    private readonly cache: Cache,
    private readonly progress?: Progress,
  ) {}

  /** Facts that `ensure` has made available, now or in an earlier run. */
  get(path: string, blob: string): FileFacts {
    const facts = this.find(keyOf(path, blob));
    if (!facts) throw new FactsLost();
    return facts;
  }

  prelude({ prelude }: Language): FileFacts {
    return this.get(prelude.path, "prelude");
  }

  async ensure(snapshot: Snapshot, paths: readonly string[]): Promise<void> {
    const preludes = [...new Set(paths.map(languageOf))].flatMap((language): KeyedJob[] => {
      if (!language) return [];
      const { path, text } = language.prelude;
      const key = keyOf(path, "prelude");
      return this.find(key) ? [] : [{ key, path, content: Buffer.from(text) }];
    });
    const byKey = new Map(paths.map((path) => [keyOf(path, snapshot.files.get(path)!), path]));
    const missing = [...byKey].filter(([key]) => !this.find(key));
    if (missing.length >= WORKERS_FROM_FILES)
      return this.inWorkers(batchesOf(snapshot, missing, preludes), Infinity, missing.length);
    snapshot.prefetch(missing.map(([, path]) => path));
    const jobs = [...batchesOf(snapshot, missing, preludes)].flat();
    const deep = jobs.filter(
      ({ path, content }) => content instanceof Uint8Array && languageOf(path)?.needsDeepStack?.(decode(content)),
    );
    if (deep.length > 0) await this.inWorkers([deep].values(), 1, deep.length);
    await this.extractor.prepare(jobs.map(({ path }) => path));
    for (const { key, path, content } of jobs.filter((job) => !deep.includes(job))) {
      const facts = languageOf(path)
        ? remember(this.sources, key, () => this.extractor.source(path, content)).facts
        : this.extractor.facts(path, content);
      this.keep(key, packFacts(facts));
    }
  }

  /** Loads the parsers that `source` needs for these files. */
  prepare(paths: Iterable<string>): Promise<void> {
    return this.extractor.prepare(paths);
  }

  /** A file with its tree. `problem` is what extraction found, so that an unreadable file is not parsed again. */
  source(snapshot: Snapshot, path: string, problem: string | undefined): SourceFile {
    return remember(this.sources, keyOf(path, snapshot.files.get(path)!), () =>
      this.extractor.source(path, problem ? { problem } : snapshot.read([path])[0]!),
    );
  }

  save(): void {
    this.cache.write(this.unsaved);
    this.unsaved = [];
  }

  private find(key: string): FileFacts | undefined {
    const bytes = this.loaded.has(key) ? undefined : this.cache.get(key);
    if (bytes) this.loaded.set(key, unpackFacts(bytes));
    return this.loaded.get(key);
  }

  private keep(key: string, bytes: Uint8Array): void {
    this.loaded.set(key, unpackFacts(bytes));
    if (this.cache.enabled) this.unsaved.push([key, bytes]);
  }

  private async inWorkers(batches: Iterator<KeyedJob[]>, most: number, total: number): Promise<void> {
    const { extractInWorkers } = await import("./pool.ts");
    let done = 0;
    await extractInWorkers(batches, most, (batch, results) => {
      batch.forEach(({ key }, index) => this.keep(key, results[index]!));
      this.progress?.(Math.min((done += batch.length), total), total);
      if (this.unsaved.length >= FILES_PER_READ) this.save();
    });
  }
}

function* batchesOf(
  snapshot: Snapshot,
  files: readonly [key: string, path: string][],
  first: KeyedJob[],
): Generator<KeyedJob[]> {
  let [batch, bytes] = [[...first], 0];
  for (let start = 0; start < files.length; start += FILES_PER_READ) {
    const part = files.slice(start, start + FILES_PER_READ);
    for (const [index, content] of snapshot.read(part.map(([, path]) => path)).entries()) {
      batch.push({ key: part[index]![0], path: part[index]![1], content });
      bytes += content instanceof Uint8Array ? content.length : 0;
      if (bytes < BATCH_BYTES) continue;
      yield batch;
      [batch, bytes] = [[], 0];
    }
  }
  if (batch.length > 0) yield batch;
}
