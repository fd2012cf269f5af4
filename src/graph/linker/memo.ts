/**
 * Remembers results, and what each one read, so that a file is relinked exactly when something it read has changed.
 *
 * No result may depend on the order in which files are linked. One that met a cycle or the depth limit does, so it is
 * kept only while the current file is linked.
 */

const MAX_DEPTH = 150;

export class Entry<T> {
  value: T | undefined = undefined;
  done = false;
  /** The file for which a provisional result holds; 0 if it holds for all. */
  only = 0;
  height = 1;
  visited = 0;
  readonly reads: (number | Entry<unknown>)[] = [];
}

/** A 32-bit FNV-1a hash that names one thing a file can read. A collision only relinks a file needlessly. */
export function keyOf(text: string, seed: number = 0x811c9dc5): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

export class Memo {
  private current = new Entry<unknown>();
  private depth = 0;
  private file = 0;

  read(key: number): void {
    const { reads } = this.current;
    if (reads[reads.length - 1] !== key) reads.push(key);
  }

  /** The result in `entry`, if it can be used here. A computation still running gives `onCycle`. */
  recall<T>(entry: Entry<T> | undefined, onCycle: T): T | undefined {
    if (entry ? !entry.done : this.depth >= MAX_DEPTH) return this.cut(onCycle);
    if (entry && (entry.only === 0 ? this.depth + entry.height <= MAX_DEPTH : entry.only === this.file))
      return this.use(entry);
    return this.depth >= MAX_DEPTH ? this.cut(onCycle) : undefined;
  }

  /** Starts computing `entry`. Returns what `finish` needs. */
  start(entry: Entry<unknown>): Entry<unknown> {
    const outer = this.current;
    this.current = entry;
    this.depth++;
    return outer;
  }

  finish<T>(entry: Entry<T>, outer: Entry<unknown>, value: T): T {
    this.current = outer;
    this.depth--;
    entry.value = value;
    entry.done = true;
    return this.use(entry);
  }

  keep<K, T extends object>(table: Map<K, Entry<T>>, key: K, onCycle: T, compute: () => T): T {
    const known = this.recall(table.get(key), onCycle);
    if (known) return known;
    const entry = new Entry<T>();
    table.set(key, entry);
    const outer = this.start(entry);
    return this.finish(entry, outer, compute());
  }

  /** Links one file, and returns the keys of all that it read. */
  readsOf(link: () => void): Int32Array {
    this.file++;
    this.current = new Entry();
    link();
    const keys = new Set<number>();
    const pending = [this.current];
    for (let entry = pending.pop(); entry; entry = pending.pop()) {
      for (const read of entry.reads) {
        if (typeof read === "number") keys.add(read);
        else if (read.visited !== this.file) {
          read.visited = this.file;
          pending.push(read);
        }
      }
    }
    return Int32Array.from(keys);
  }

  private cut<T>(value: T): T {
    this.current.only = this.file;
    return value;
  }

  private use<T>(entry: Entry<T>): T {
    const { current } = this;
    if (entry.reads.length > 0) current.reads.push(entry);
    if (entry.only !== 0) current.only = this.file;
    if (entry.height >= current.height) current.height = entry.height + 1;
    return entry.value as T;
  }
}
