import type { Cache } from "../repo/cache.ts";
import type { Snapshot } from "../repo/snapshot.ts";
import { HoldfastError } from "../report/error.ts";
import type { Project } from "./project.ts";

/** Parses users' files once for each content. A parser is loaded only if the cache lacks some result. */
export class ParsedFiles {
  private readonly known = new Map<string, unknown>();

  constructor(
    private readonly project: Project,
    private readonly cache: Cache,
  ) {}

  /** The parser's results must be plain JSON, and depend only on the text. */
  async read<T>(
    snapshot: Snapshot,
    paths: readonly string[],
    kind: string,
    load: () => Promise<(text: string) => T>,
  ): Promise<T[]> {
    const keyOf = (path: string): string => `${kind} ${snapshot.files.get(path)}`;
    const missing = paths.filter((path) => !this.recall(keyOf(path)));
    if (missing.length > 0) {
      const parse = await load();
      snapshot.prefetch(missing);
      const entries = missing.map((path) => [keyOf(path), JSON.stringify(parse(this.textOf(snapshot, path)))] as const);
      for (const [key, json] of entries) this.known.set(key, JSON.parse(json));
      this.cache.write(entries.map(([key, json]) => [key, Buffer.from(json)]));
    }
    return paths.map((path) => this.known.get(keyOf(path)) as T);
  }

  private recall(key: string): boolean {
    const bytes = this.known.has(key) ? undefined : this.cache.get(key);
    if (bytes) this.known.set(key, JSON.parse(bytes.toString()));
    return this.known.has(key);
  }

  private textOf(snapshot: Snapshot, path: string): string {
    const [text, name] = [snapshot.text(path), this.project.relative(path)];
    if (text === undefined) throw new HoldfastError(`${name} cannot be read. It must be a plain file under 8 MB.`);
    if (text.includes("\0")) throw new HoldfastError(`${name} is not UTF-8 text. Save it as UTF-8.`);
    return text;
  }
}
