/** Records of test files. One is read again only if a file that its reading looked at has changed, or links otherwise. */
import type { Graph } from "../../graph/graph.ts";
import type { Cache } from "../../repo/cache.ts";
import { remember } from "../../report/collections.ts";
import type { FileRecord } from "./record.ts";
import { signaturesOf } from "./signature.ts";

interface Reading {
  /** The signature of each file looked at, absent ones included. */
  reads: [path: string, signature: string][];
  record: FileRecord;
}

/** A test file can stay the same while its helpers differ between the base and the head. */
const READINGS_KEPT = 3;

export class TestStore {
  private readonly readings = new Map<string, Reading[]>();

  constructor(private readonly cache: Cache) {}

  /** With `untagged`, the records hold every test. */
  async records(graph: Graph, paths: readonly string[], untagged: boolean = false): Promise<Map<string, FileRecord>> {
    const signatureOf = signaturesOf(graph);
    const keyOf = (path: string): string => `${untagged ? "all" : "tagged"} tests ${signatureOf(path)} ${path}`;
    const find = (path: string): FileRecord | undefined =>
      this.stored(keyOf(path)).find(({ reads }) => reads.every(([file, sign]) => signatureOf(file) === sign))?.record;
    const missing = paths.filter((path) => !find(path));
    if (missing.length > 0) {
      const { prepareTests, readTestFile } = await import("./read.ts");
      await prepareTests(graph, missing);
      const [observed, looked] = observe(graph);
      const entries = missing.map((path): [string, Uint8Array] => {
        looked.clear();
        const record = readTestFile(observed, path, untagged);
        const reading: Reading = { reads: [...looked].map((file) => [file, signatureOf(file)]), record };
        const kept = [reading, ...this.stored(keyOf(path))].slice(0, READINGS_KEPT);
        this.readings.set(keyOf(path), kept);
        return [keyOf(path), Buffer.from(JSON.stringify(kept))];
      });
      this.cache.write(entries);
    }
    return new Map(paths.map((path) => [path, find(path)!]));
  }

  private stored(key: string): Reading[] {
    return remember(this.readings, key, () => JSON.parse(this.cache.get(key)?.toString() ?? "[]"));
  }
}

/** The same graph, noting each file that it is asked about. Every question by path goes through one of these. */
function observe(graph: Graph): [Graph, Set<string>] {
  const looked = new Set<string>();
  const observed: Graph = Object.create(graph);
  observed.has = (path) => {
    looked.add(path);
    return graph.has(path);
  };
  observed.source = (path) => {
    looked.add(path);
    return graph.source(path);
  };
  return [observed, looked];
}
