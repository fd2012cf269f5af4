/** Joins the tests of one file to the network, each by the code that runs for it. */
import { isInside } from "../../graph/family.ts";
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import { Trait } from "../../languages/facts.ts";
import { walk } from "../../languages/walk.ts";
import { remember } from "../../report/collections.ts";
import type { TestCase } from "../../testing/model.ts";
import { isTestSymbol } from "../../testing/test-code.ts";
import { type Computed, computedIn } from "./dynamic.ts";
import { link, point, type Point } from "./flow.ts";
import { holderOf, type Network } from "./network.ts";

/** Without a test, it stands for code in the file that belongs to none, and may be a test of an unknown kind. */
export interface Entry {
  file: string;
  test: TestCase | undefined;
  point: Point;
}

interface Stretch {
  line: number;
  endLine: number;
  point: Point;
}

const holds = ({ line, endLine }: Omit<Stretch, "point">, at: number): boolean => line <= at && at <= endLine;

export class Cases {
  private readonly computed = new Map<string, Computed[]>();
  private readonly spans = new Map<string, Point>();

  constructor(private readonly network: Network) {}

  /** `shared` is what runs for every test of the file. */
  join(path: string, tests: readonly TestCase[], shared: Point): Entry[] {
    const { network } = this;
    const entries = tests.map((test) => ({ file: path, test, point: point() }));
    const groups = groupsIn(network.graph, path, tests);
    const top = point();
    link(top, shared);
    for (const { test, point: own } of entries) {
      link(own, top);
      for (const group of groups) if (test.groupLines.includes(group.line)) link(own, group.point);
      for (const symbol of [...(test.symbol ? [test.symbol] : []), ...test.support, ...test.uses]) {
        if (holderOf(symbol).index > 0) link(own, network.use(symbol));
      }
      for (const span of [test, ...test.spans]) link(own, this.span(span));
    }
    const ownerAt = (line: number): Point | undefined =>
      tests.some((test) => test.file === path && holds(test, line))
        ? undefined
        : (groups.findLast((group) => holds(group, line))?.point ?? top);
    this.addLooseCode(path, tests, ownerAt, top);
    return [{ file: path, test: undefined, point: this.unclaimed(path, tests) }, ...entries];
  }

  /** Code outside the tests runs for all those of its group, unless it is a declaration that runs only when named. */
  private addLooseCode(
    path: string,
    tests: readonly TestCase[],
    ownerAt: (line: number) => Point | undefined,
    top: Point,
  ): void {
    const { network } = this;
    const own = new Set(tests.map(({ symbol }) => symbol));
    for (const edge of network.graph.edgesIn(path)) {
      const holder = holderOf(edge.from);
      const owner = ownerAt(edge.line);
      const isShared = holder.index === 0 || holder.kind === "namespace" || (owner !== top && !own.has(holder));
      if (owner && isShared) network.follow(owner, edge);
    }
    for (const computed of computedIn(network.graph, path)) {
      const owner = ownerAt(computed.line);
      if (owner && holderOf(computed.owner).index === 0) network.followComputed(owner, computed);
    }
  }

  private span({ file, line, endLine }: { file: string; line: number; endLine: number }): Point {
    return remember(this.spans, `${line} ${endLine} ${file}`, () => {
      const span = point();
      for (const edge of this.network.graph.edgesIn(file)) {
        if (line <= edge.line && edge.line <= endLine) this.network.follow(span, edge);
      }
      for (const computed of remember(this.computed, file, () => computedIn(this.network.graph, file))) {
        if (line <= computed.line && computed.line <= endLine) this.network.followComputed(span, computed);
      }
      return span;
    });
  }

  private unclaimed(path: string, tests: readonly TestCase[]): Point {
    const { network } = this;
    const rest = point();
    const claimed = new Set<CodeSymbol | undefined>(tests.flatMap(({ symbol, support }) => [symbol, ...support]));
    const declared = tests.flatMap(({ symbol }) => symbol ?? []);
    for (const symbol of network.graph.symbolsIn(path)) {
      const runs = symbol.kind === "function" || symbol.kind === "class" || symbol.kind === "method";
      if (!runs || holderOf(symbol) !== symbol || !isTestSymbol(symbol) || symbol.traits & Trait.Provider) continue;
      if (
        claimed.has(symbol) ||
        network.isReferenced(symbol) ||
        (symbol.kind === "method" && !/^test/i.test(symbol.name))
      )
        continue;
      if (!declared.some((test) => isInside(test, symbol))) link(rest, network.use(symbol));
    }
    return rest;
  }
}

/** The groups around these tests, outer ones first. Each ends with the longest piece of code that starts on its line. */
function groupsIn(graph: Graph, path: string, tests: readonly TestCase[]): Stretch[] {
  const ends = new Map(tests.flatMap(({ groupLines }) => groupLines.map((line) => [line, line])));
  if (ends.size === 0) return [];
  const { program, lines } = graph.source(path);
  for (const statement of program.body) {
    walk(statement, (node) => {
      if (node.kind !== "call" && node.kind !== "type") return;
      const line = lines.at(node.kind === "type" ? node.at : node.start);
      if (ends.has(line)) ends.set(line, Math.max(ends.get(line)!, lines.at(node.end)));
    });
  }
  return [...ends].sort(([a], [b]) => a - b).map(([line, endLine]) => ({ line, endLine, point: point() }));
}
