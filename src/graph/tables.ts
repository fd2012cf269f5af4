/** The graph's stored form: for each file, rows of integers and the text that they point to. */
import { deserialize, serialize } from "node:v8";

export const RESOLUTIONS = ["resolved", "inferred", "ambiguous", "external", "dangling", "unknown"] as const;
export type Resolution = (typeof RESOLUTIONS)[number];
/** The resolution of a reference that turned out to name a local value or a dictionary's key. It is no edge. */
export const LOCAL = RESOLUTIONS.length;

export const Sym = { Name: 0, Kind: 1, Parent: 2, Line: 3, EndLine: 4, Traits: 5, Width: 6 } as const;
/** `Code` packs kind, manner and resolution. `From` counts within the file and `To` over the whole graph. */
export const Row = { Code: 0, Line: 1, From: 2, To: 3, Name: 4, Width: 5 } as const;

export function packCode(kind: number, manner: number, resolution: number): number {
  return kind | (resolution << 5) | (manner << 8);
}
export const kindOf = (code: number): number => code & 31;
export const resolutionOf = (code: number): number => (code >> 5) & 7;
export const mannerOf = (code: number): number => code >> 8;

export interface FileTable {
  path: string;
  blob: string;
  problem: string | undefined;
  /** The names of its symbols and references, each ended by NUL. */
  names: string;
  /** The keys under which resolvers find it, joined by NUL. */
  declares: string;
  symbols: Int32Array;
  /** One row for each reference in the file's facts, in their order, then one for each interface implemented in silence. */
  edges: Int32Array;
  /** The keys of all that linking it read. */
  reads: Int32Array;
}

const COLUMNS = ["symbols", "edges", "reads"] as const;

/** All rows go into one array, which loads far faster than one array a file. */
export function packTables(tables: readonly FileTable[]): Uint8Array {
  const arrays = tables.flatMap((table) => COLUMNS.map((column) => table[column]));
  const numbers = new Int32Array(arrays.reduce((total, array) => total + array.length, 0));
  const ends = new Int32Array(arrays.length + 1);
  arrays.forEach((array, index) => {
    numbers.set(array, ends[index]);
    ends[index + 1] = ends[index]! + array.length;
  });
  return serialize([
    numbers,
    ends,
    tables.flatMap(({ path, blob, problem, names, declares }) => [path, blob, problem, names, declares]),
  ]);
}

export function unpackTables(bytes: Uint8Array): FileTable[] {
  const [numbers, ends, texts] = deserialize(bytes) as [Int32Array, Int32Array, string[]];
  const array = (index: number): Int32Array => numbers.subarray(ends[index], ends[index + 1]);
  return Array.from({ length: texts.length / 5 }, (_, file) => ({
    path: texts[file * 5]!,
    blob: texts[file * 5 + 1]!,
    problem: texts[file * 5 + 2],
    names: texts[file * 5 + 3]!,
    declares: texts[file * 5 + 4]!,
    symbols: array(file * 3),
    edges: array(file * 3 + 1),
    reads: array(file * 3 + 2),
  }));
}

/** The first symbol of each file, and then the total. */
export function symbolStarts(counts: readonly number[]): Int32Array {
  const starts = new Int32Array(counts.length + 1);
  counts.forEach((count, file) => (starts[file + 1] = starts[file]! + count));
  return starts;
}

/** Each symbol's name under its parents' names. A repeat gets a number, so that all differ. */
export function qualifiedNames(symbols: readonly { name: string; parent: number }[]): string[] {
  const seen = new Map<string, number>();
  const names: string[] = [];
  for (const { name, parent } of symbols) {
    const qualified = parent > 0 ? `${names[parent]}.${name}` : name;
    const occurrence = (seen.get(qualified) ?? 0) + 1;
    seen.set(qualified, occurrence);
    names.push(occurrence > 1 ? `${qualified}~${occurrence}` : qualified);
  }
  return names;
}
