/**
 * Remembers results, and what each one read, so that a file is relinked exactly when something it read has changed.
 *
 * No result may depend on the order in which files are linked. One that met a cycle or the depth limit does, so it is
 * kept only while the current file is linked.
 *
 * There is an entry for nearly every expression, so entries are rows of integers and cost the garbage collector nothing.
 */

const MAX_DEPTH = 150;

/** An entry's number. 0 is none. */
export type Entry = number;

/** `Only` is the file for which a provisional result holds, or 0 for all. `Height` is 0 while it is being computed. */
const Column = { Only: 0, Height: 1, Visited: 2, FirstRead: 3, EndOfReads: 4, Width: 5 } as const;

/** An FNV-1a hash, made odd, that names one thing a file can read. A collision only relinks a file needlessly. */
export function keyOf(text: string, seed: number = 0x811c9dc5): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash << 1) | 1;
}

function withRoomFor(length: number, numbers: Int32Array<ArrayBuffer>): Int32Array<ArrayBuffer> {
  if (length <= numbers.length) return numbers;
  const larger = new Int32Array(length * 2);
  larger.set(numbers);
  return larger;
}

export class Memo {
  private readonly values: unknown[] = [undefined];
  private rows = new Int32Array(1024);
  /** What the finished entries read: keys, which are odd, and other entries, doubled. */
  private reads = new Int32Array(1024);
  private readCount = 0;
  /** What the running computations have read so far, the innermost last. */
  private pending = new Int32Array(1024);
  private pendingCount = 0;
  /** For each running computation: where its reads start, and its `Only` and `Height` so far. */
  private readonly firsts = new Int32Array(MAX_DEPTH + 1);
  private readonly onlys = new Int32Array(MAX_DEPTH + 1);
  private readonly heights = new Int32Array(MAX_DEPTH + 1);
  private depth = 0;
  private file = 0;

  read(key: number): void {
    const count = this.pendingCount;
    if (count > this.firsts[this.depth]! && this.pending[count - 1] === key) return;
    this.pending = withRoomFor(count + 1, this.pending);
    this.pending[this.pendingCount++] = key;
  }

  /** The result in `entry`, if it can be used here. A computation still running gives `onCycle`. */
  recall<T>(entry: Entry, onCycle: T): T | undefined {
    if (entry !== 0) {
      const only = this.rows[entry * Column.Width + Column.Only]!;
      const height = this.rows[entry * Column.Width + Column.Height]!;
      if (height === 0) return this.cut(onCycle);
      if (only === 0 ? this.depth + height <= MAX_DEPTH : only === this.file) return this.use(entry);
    }
    return this.depth >= MAX_DEPTH ? this.cut(onCycle) : undefined;
  }

  /** Starts a computation, which `finish` ends. */
  start(): Entry {
    const depth = ++this.depth;
    this.firsts[depth] = this.pendingCount;
    this.onlys[depth] = 0;
    this.heights[depth] = 1;
    const count = this.values.push(undefined);
    this.rows = withRoomFor(count * Column.Width, this.rows);
    return count - 1;
  }

  finish<T>(entry: Entry, value: T): T {
    const { rows, pending, pendingCount } = this;
    const depth = this.depth--;
    const row = entry * Column.Width;
    const first = (this.pendingCount = this.firsts[depth]!);
    const reads = (this.reads = withRoomFor(this.readCount + pendingCount - first, this.reads));
    rows[row + Column.FirstRead] = this.readCount;
    for (let at = first; at < pendingCount; at++) reads[this.readCount++] = pending[at]!;
    rows[row + Column.EndOfReads] = this.readCount;
    rows[row + Column.Only] = this.onlys[depth]!;
    rows[row + Column.Height] = this.heights[depth]!;
    this.values[entry] = value;
    return this.use(entry);
  }

  /** A table's entries must all hold results of one type. */
  keep<K, T extends object>(table: Map<K, Entry>, key: K, onCycle: T, compute: () => T): T {
    const known = this.recall(table.get(key) ?? 0, onCycle);
    if (known) return known;
    const entry = this.start();
    table.set(key, entry);
    return this.finish(entry, compute());
  }

  /** Links one file, and returns the keys of all that it read. */
  readsOf(link: () => void): Int32Array {
    this.file++;
    link();
    const { rows, reads, file } = this;
    const keys = new Set<number>();
    while (this.pendingCount > 0) {
      const read = this.pending[--this.pendingCount]!;
      const row = (read >> 1) * Column.Width;
      if (read & 1) keys.add(read);
      else if (rows[row + Column.Visited] !== file) {
        rows[row + Column.Visited] = file;
        for (let at = rows[row + Column.FirstRead]!; at < rows[row + Column.EndOfReads]!; at++) this.read(reads[at]!);
      }
    }
    return new Int32Array(keys);
  }

  private cut<T>(value: T): T {
    this.onlys[this.depth] = this.file;
    return value;
  }

  private use<T>(entry: Entry): T {
    const { rows, depth, heights } = this;
    const row = entry * Column.Width;
    if (rows[row + Column.EndOfReads]! > rows[row + Column.FirstRead]!) this.read(entry * 2);
    if (rows[row + Column.Only] !== 0) this.onlys[depth] = this.file;
    if (rows[row + Column.Height]! >= heights[depth]!) heights[depth] = rows[row + Column.Height]! + 1;
    return this.values[entry] as T;
  }
}
