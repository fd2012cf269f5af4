/** The fewest arcs whose removal leaves no cycle. The problem is NP-hard, so the search has a fixed budget. */
import { type Arc, arcsAt, finishingOrder, numbered } from "./digraph.ts";

/** Counted in arcs visited, not in time, so that the answer is the same on every machine. */
const BUDGET = 3_000_000;
const MAX_SIFTS = 20;

export interface Cut<A> {
  arcs: A[];
  /** Whether no smaller cut exists. */
  fewest: boolean;
}

/** An arc may stand for several, which `weightOf` counts. */
export function cutOf<A extends Arc>(arcs: readonly A[], weightOf: (arc: A) => number = () => 1): Cut<A> {
  const search = new Search(arcs, arcs.map(weightOf));
  search.improve([]);
  return { arcs: search.best.toSorted((a, b) => a - b).map((arc) => arcs[arc]!), fewest: search.spent <= BUDGET };
}

class Search {
  best: number[];
  spent = 0;
  private readonly tails: number[];
  private readonly heads: number[];
  private readonly leaving: number[][];
  private readonly entering: number[][];
  /** The arcs that this branch has decided to keep. */
  private readonly kept = new Set<number>();

  constructor(
    arcs: readonly Arc[],
    private readonly weights: readonly number[],
  ) {
    const { size, tails, heads } = numbered(arcs);
    [this.tails, this.heads, this.leaving, this.entering] = [tails, heads, arcsAt(size, tails), arcsAt(size, heads)];
    this.best = this.backwardArcs();
  }

  /** Branch and bound: every cycle loses an arc, and cycles that share none lose one each. */
  improve(cut: number[]): void {
    const cycles = this.disjointCycles(cut);
    const lightest = cycles.map((cycle) => Math.min(...cycle.map((arc) => this.weights[arc]!)));
    const least = lightest.reduce((sum, weight) => sum + weight, this.weightOf(cut));
    if (this.spent > BUDGET || least >= this.weightOf(this.best)) return;
    if (cycles.length === 0) return void (this.best = cut);
    const choices = cycles.reduce((a, b) => (b.length < a.length ? b : a));
    for (const arc of choices) {
      this.improve([...cut, arc]);
      this.kept.add(arc);
    }
    for (const arc of choices) this.kept.delete(arc);
  }

  private weightOf(cut: readonly number[]): number {
    return cut.reduce((sum, arc) => sum + this.weights[arc]!, 0);
  }

  /** A first answer: the arcs that point backward once each node has moved to its best place in a line. */
  private backwardArcs(): number[] {
    const order = finishingOrder(this.leaving, this.heads).reverse();
    for (let round = 0, moved = true; moved && round < MAX_SIFTS; round++) {
      moved = order.slice().filter((node) => this.sift(order, node)).length > 0;
    }
    const places = new Map(order.map((node, place) => [node, place]));
    return this.tails.flatMap((tail, arc) => (places.get(tail)! >= places.get(this.heads[arc]!)! ? arc : []));
  }

  private sift(order: number[], node: number): boolean {
    const costOfPassing = new Int32Array(order.length);
    for (const arc of this.leaving[node]!) costOfPassing[this.heads[arc]!]! += this.weights[arc]!;
    for (const arc of this.entering[node]!) costOfPassing[this.tails[arc]!]! -= this.weights[arc]!;
    const from = order.indexOf(node);
    order.splice(from, 1);
    let [cost, least, best] = [0, 0, 0];
    order.forEach((other, place) => {
      cost += costOfPassing[other]!;
      if (cost < least || (cost === least && place + 1 === from)) [least, best] = [cost, place + 1];
    });
    order.splice(best, 0, node);
    return best !== from;
  }

  /** Cycles, each as the arcs that may still be cut, of which no two share one. */
  private disjointCycles(cut: readonly number[]): number[][] {
    const gone = new Uint8Array(this.tails.length);
    for (const arc of cut) gone[arc] = 1;
    const cycles: number[][] = [];
    for (let node = 0; node < this.leaving.length && this.spent <= BUDGET;) {
      const cycle = this.cycleThrough(node, gone)?.filter((arc) => !this.kept.has(arc));
      if (cycle?.length === 0) return [cycle];
      if (!cycle) node++;
      else {
        cycles.push(cycle);
        for (const arc of cycle) gone[arc] = 1;
      }
    }
    return cycles;
  }

  private cycleThrough(start: number, gone: Uint8Array): number[] | undefined {
    const reachedBy = new Map([[start, -1]]);
    for (const node of reachedBy.keys()) {
      for (const arc of this.leaving[node]!) {
        this.spent++;
        const next = this.heads[arc]!;
        if (gone[arc] || (next !== start && reachedBy.has(next))) continue;
        if (next !== start) reachedBy.set(next, arc);
        else {
          const cycle: number[] = [];
          for (let step = arc; step >= 0; step = reachedBy.get(this.tails[step]!)!) cycle.push(step);
          return cycle;
        }
      }
    }
    return undefined;
  }
}
