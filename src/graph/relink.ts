/** Builds a graph's tables from an earlier graph's, linking again only the files whose result can differ. */
import { emptyFacts } from "../languages/facts.ts";
import { languageOf } from "../languages/registry.ts";
import type { FactStore } from "./fact-store.ts";
import { changedKeys } from "./interface.ts";
import { linkFile } from "./link-file.ts";
import { Linker } from "./linker/linker.ts";
import { declaresOf, keysOfDeclaresChange, keysOfListingChange } from "./linker/project-files.ts";
import { type FileTable, qualifiedNames, Row, Sym, symbolStarts } from "./tables.ts";

export interface Relinked {
  tables: FileTable[];
  /** The paths that were linked again. Every other file has the edges that it had. */
  relinked: string[];
}

/** `files` maps path to blob, in order. The store holds the facts of each file that is not in `previous`. */
export function relink(previous: readonly FileTable[], files: ReadonlyMap<string, string>, store: FactStore): Relinked {
  const paths = [...files.keys()];
  const indexes = new Map(paths.map((path, file) => [path, file]));
  const earlier = new Map(previous.map((table) => [table.path, table]));
  const facts = (file: number): ReturnType<FactStore["get"]> => store.get(paths[file]!, files.get(paths[file]!)!);
  const kept = paths.map((path) => (earlier.get(path)?.blob === files.get(path) ? earlier.get(path) : undefined));
  const starts = symbolStarts(
    kept.map((table, file) => (table ? table.symbols.length / Sym.Width : facts(file).symbols.length)),
  );

  const changed = previous.length > 0 ? keysThatChanged(earlier, files, store) : new Set<number>();
  const renumber = renumbering(previous, files, indexes, starts, store);
  const declares = (file: number): readonly string[] =>
    kept[file] ? kept[file].declares.split("\0").filter(Boolean) : declaresOf(facts(file));
  const linker = new Linker({ paths, indexes, facts, declares, prelude: (language) => store.prelude(language) });
  const relinked: string[] = [];
  const tables = paths.map((path, file) => {
    const table = kept[file];
    if (table && !readsAny(table.reads, changed))
      return renumber ? { ...table, edges: renumbered(table.edges, renumber) } : table;
    relinked.push(path);
    return linkFile(linker, path, files.get(path)!, facts(file), languageOf(path) && linker.module(file), starts);
  });
  return { tables, relinked };
}

function readsAny(reads: Int32Array, keys: ReadonlySet<number>): boolean {
  if (keys.size > 8) return reads.some((key) => keys.has(key));
  for (const key of keys) if (reads.includes(key)) return true;
  return false;
}

function keysThatChanged(
  earlier: ReadonlyMap<string, FileTable>,
  files: ReadonlyMap<string, string>,
  store: FactStore,
): Set<number> {
  const toggled = [...files.keys()].filter((path) => !earlier.has(path));
  const keys = toggled.map((path) => keysOfDeclaresChange(path, [], declaresOf(store.get(path, files.get(path)!))));
  for (const { path, blob } of earlier.values()) {
    const current = files.get(path);
    if (current === blob) continue;
    if (current === undefined) toggled.push(path);
    keys.push(changedKeys(path, store.get(path, blob), current ? store.get(path, current) : emptyFacts()));
  }
  return new Set([...keys.flat(), ...keysOfListingChange(toggled, earlier.keys(), files.keys())]);
}

/** Each earlier symbol's number in the new graph; nothing if no number moved. */
function renumbering(
  previous: readonly FileTable[],
  files: ReadonlyMap<string, string>,
  indexes: ReadonlyMap<string, number>,
  starts: Int32Array,
  store: FactStore,
): Int32Array | undefined {
  const oldStarts = symbolStarts(previous.map((table) => table.symbols.length / Sym.Width));
  const numbers = new Int32Array(oldStarts.at(-1)!).fill(-1);
  let moved = false;
  previous.forEach(({ path, blob }, file) => {
    const [from, to, current] = [oldStarts[file]!, starts[indexes.get(path) ?? -1], files.get(path)];
    if (to === undefined || current === undefined) return;
    const places =
      current === blob
        ? undefined
        : new Map(qualifiedNames(store.get(path, current).symbols).map((name, index) => [name, index]));
    const names = places && qualifiedNames(store.get(path, blob).symbols);
    for (let index = 0; index < oldStarts[file + 1]! - from; index++) {
      const place = places ? places.get(names![index]!) : index;
      if (place === undefined) continue;
      numbers[from + index] = to + place;
      moved ||= to + place !== from + index;
    }
  });
  return moved ? numbers : undefined;
}

function renumbered(edges: Int32Array, numbers: Int32Array): Int32Array {
  let result = edges;
  for (let at: number = Row.To; at < edges.length; at += Row.Width) {
    const target = edges[at]!;
    if (target < 0 || numbers[target] === target) continue;
    if (result === edges) result = edges.slice();
    result[at] = numbers[target]!;
  }
  return result;
}
