/** What can run what, as a network of points. Many starting points are followed at once, one bit for each. */
import type { CodeSymbol } from "../../graph/graph.ts";

/** Something that can happen in a test: a symbol is used, a file is loaded, a name is looked up. */
export interface Point {
  /** What a chain shows for it. Without a symbol or a note, it is left out. */
  symbol?: CodeSymbol;
  note?: string;
  out: Link[];
  into: Link[];
  /** The links that it is the condition of. */
  opens: Link[];
}

/** `to` happens wherever `from` does, and `given` too. */
export interface Link {
  from: Point;
  to: Point;
  given: Point | undefined;
}

export function point(symbol?: CodeSymbol, note?: string): Point {
  return { symbol, note, out: [], into: [], opens: [] };
}

export function link(from: Point, to: Point, given?: Point): void {
  if (from === to) return;
  const made: Link = { from, to, given };
  from.out.push(made);
  to.into.push(made);
  given?.opens.push(made);
}

/** For each point, which of `starts` lead to it. */
export class Spread {
  private readonly bits = new Map<Point, bigint>();

  constructor(private readonly starts: readonly Point[]) {
    const queue = new Set(starts);
    starts.forEach((start, index) => this.bits.set(start, 1n << BigInt(index)));
    for (const current of queue) {
      queue.delete(current);
      for (const links of [current.out, current.opens]) {
        for (const step of links) {
          const known = this.at(step.to);
          const joined = known | this.through(step);
          if (joined === known) continue;
          this.bits.set(step.to, joined);
          queue.add(step.to);
        }
      }
    }
  }

  /** The indexes of the starts that lead to any target. */
  reaching(targets: Iterable<Point>): number[] {
    const digits = [...targets].reduce((all, target) => all | this.at(target), 0n).toString(2);
    return [...digits].reverse().flatMap((digit, index) => (digit === "1" ? index : []));
  }

  /** A short way from a start to a target, by links that are open to that start. */
  route(index: number, distances: ReadonlyMap<Point, number>): Point[] {
    const bit = 1n << BigInt(index);
    const path = [this.starts[index]!];
    const seen = new Set(path);
    while (distances.get(path.at(-1)!) !== 0) {
      let best: Point | undefined;
      for (const { to, given } of path.at(-1)!.out) {
        const isNearer = (distances.get(to) ?? Infinity) < (best ? distances.get(best)! : Infinity);
        if (isNearer && !seen.has(to) && (!given || this.at(given) & bit)) best = to;
      }
      if (!best) path.pop();
      else seen.add(path[path.push(best) - 1]!);
    }
    return path;
  }

  private at(where: Point): bigint {
    return this.bits.get(where) ?? 0n;
  }

  private through({ from, given }: Link): bigint {
    return given ? this.at(from) & this.at(given) : this.at(from);
  }
}

/** The number of links from each point to the nearest target, whatever their conditions. */
export function distancesTo(targets: Iterable<Point>): Map<Point, number> {
  const distances = new Map([...targets].map((target) => [target, 0]));
  for (const [current, distance] of distances) {
    for (const { from } of current.into) if (!distances.has(from)) distances.set(from, distance + 1);
  }
  return distances;
}
