/** Algorithms on any directed graph whose nodes are named. */

export interface Arc {
  from: string;
  to: string;
}

/** Each node that `start` reaches, nearest first, with the last arc of a shortest path to it. */
export function shortestPaths<A extends Arc>(
  start: string,
  arcsFrom: (node: string) => readonly A[],
): Map<string, A | undefined> {
  const reached = new Map<string, A | undefined>([[start, undefined]]);
  for (const node of reached.keys()) {
    for (const arc of arcsFrom(node)) if (!reached.has(arc.to)) reached.set(arc.to, arc);
  }
  return reached;
}

/** The arcs from the start of `paths` to a node; none if it was not reached. */
export function stepsTo<A extends Arc>(paths: ReadonlyMap<string, A | undefined>, node: string): A[] {
  const steps: A[] = [];
  for (let arc = paths.get(node); arc; arc = paths.get(arc.from)) steps.push(arc);
  return steps.reverse();
}

/** The nodes of these arcs as numbers, and each arc's two ends. */
export function numbered(arcs: readonly Arc[]): { size: number; tails: number[]; heads: number[] } {
  const numbers = new Map<string, number>();
  const numberOf = (node: string): number => numbers.get(node) ?? numbers.set(node, numbers.size).size - 1;
  const [tails, heads] = [arcs.map(({ from }) => numberOf(from)), arcs.map(({ to }) => numberOf(to))];
  return { size: numbers.size, tails, heads };
}

/** For each node, the numbers of the arcs that have it at this end. */
export function arcsAt(size: number, ends: readonly number[]): number[][] {
  const lists = Array.from({ length: size }, (): number[] => []);
  ends.forEach((node, arc) => lists[node]!.push(arc));
  return lists;
}

/** The arcs that lie on a cycle, grouped by strongly connected component. Kosaraju's method, without recursion. */
export function tanglesOf<A extends Arc>(arcs: readonly A[]): A[][] {
  const { size, tails, heads } = numbered(arcs);
  const entering = arcsAt(size, heads);
  const components = new Int32Array(size).fill(-1);
  for (const root of finishingOrder(arcsAt(size, tails), heads).reverse()) {
    const stack = components[root]! < 0 ? [root] : [];
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      components[node] = root;
      for (const arc of entering[node]!) if (components[tails[arc]!]! < 0) stack.push(tails[arc]!);
    }
  }
  const tangles = new Map<number, A[]>();
  arcs.forEach((arc, index) => {
    const component = components[tails[index]!]!;
    if (component !== components[heads[index]!]) return;
    if (!tangles.get(component)?.push(arc)) tangles.set(component, [arc]);
  });
  return [...tangles.values()];
}

/** The nodes in the order in which a depth-first walk leaves them. */
export function finishingOrder(leaving: readonly number[][], heads: readonly number[]): number[] {
  const followed = new Int32Array(leaving.length).fill(-1);
  const order: number[] = [];
  for (let root = 0; root < leaving.length; root++) {
    if (followed[root]! >= 0) continue;
    followed[root] = 0;
    for (const stack = [root]; stack.length > 0;) {
      const node = stack.at(-1)!;
      const arc = leaving[node]![followed[node]!++];
      if (arc === undefined) order.push(stack.pop()!);
      else if (followed[heads[arc]!]! < 0) {
        followed[heads[arc]!] = 0;
        stack.push(heads[arc]!);
      }
    }
  }
  return order;
}
