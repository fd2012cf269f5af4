import type { Change } from "../change/change.ts";
import { fileNameOf } from "../languages/paths.ts";
import { groupBy } from "../report/collections.ts";

/** Where each source file that left its path is now. A small file may keep few of its lines once its imports are mended. */
export function fileMoves(change: Change): Map<string, string> {
  const { base, head, paths } = change;
  const gone = paths.filter((path) => base.has(path) && !head.has(path));
  const free = new Set(paths.filter((path) => head.has(path) && !base.has(path)));
  const moves = new Map<string, string>();
  const byDeclarations = (path: string): string | undefined => {
    const declared = base.symbolsIn(path).filter(({ parent }) => parent?.index === 0);
    const homes = groupBy(declared, (symbol) => change.successorOf(symbol)?.file);
    return [...homes].find(([home, symbols]) => home && symbols.length * 2 > declared.length)?.[0];
  };
  const byName = (path: string): string | undefined => {
    const isNamesake = (other: string): boolean => !moves.has(other) && fileNameOf(other) === fileNameOf(path);
    const arrivals = [...free].filter(isNamesake);
    return arrivals.length === 1 && gone.filter(isNamesake).length === 1 ? arrivals[0] : undefined;
  };
  for (const find of [(path: string) => change.pathAfter(path), byDeclarations, byName]) {
    for (const path of gone) {
      const now = free.size === 0 || moves.has(path) ? undefined : find(path);
      if (now !== undefined && free.delete(now)) moves.set(path, now);
    }
  }
  return moves;
}
