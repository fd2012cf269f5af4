/** Finds the tests of one revision that can reach given points. Keep one to answer many questions. */
import type { Graph } from "../../graph/graph.ts";
import { isTestFile } from "../../languages/registry.ts";
import { isWithin } from "../../languages/paths.ts";
import { groupBy, remember } from "../../report/collections.ts";
import { nameOf, type TestCase } from "../../testing/model.ts";
import { Suite } from "../../testing/suite.ts";
import { isTestSymbol } from "../../testing/test-code.ts";
import { filesWithTestCode, looksRunnable } from "../test-files.ts";
import { Cases, type Entry } from "./cases.ts";
import { TEST_PRELUDES } from "./conventions.ts";
import { distancesTo, link, point, type Point, Spread } from "./flow.ts";
import { filesAbove, Network } from "./network.ts";
import { automaticFixturesIn, type SetupFile, setupFilesOf } from "./setup.ts";

/** A test or, without one, a whole file. */
export interface Hit {
  file: string;
  test: TestCase | undefined;
  /** The way from it to a target. */
  route(): Point[];
}

export class Selector {
  readonly network: Network;
  readonly suite: Suite;
  private readonly candidates: string[];
  private readonly cases: Cases;
  private readonly shared = new Map<string, Point>();
  private readonly byFile: Spread;
  private readonly byShared: Spread;
  private readonly entries = new Map<string, Entry[]>();
  private byCase: { entries: Entry[]; spread: Spread } = { entries: [], spread: new Spread([]) };

  private constructor(
    readonly graph: Graph,
    readonly setupFiles: readonly SetupFile[],
  ) {
    this.candidates = filesWithTestCode(graph);
    this.network = new Network(graph, new Set(this.candidates.filter(isTestFile)));
    this.suite = new Suite(graph);
    this.cases = new Cases(this.network);
    this.byFile = new Spread(this.candidates.map((path) => this.wholeFile(path)));
    this.byShared = new Spread(this.candidates.map((path) => this.sharedBy(path)));
  }

  static async of(graph: Graph): Promise<Selector> {
    await graph.prepare(graph.files());
    return new Selector(graph, await setupFilesOf(graph));
  }

  /** Every file that a runner would be given. */
  testFiles(): string[] {
    return this.candidates.filter((path) => this.isRunnable(path));
  }

  /** Whether the runner loads this file by itself, for the tests around it. */
  isSetup(path: string): boolean {
    return this.setupFiles.some((file) => file.path === path);
  }

  /** Tests are read only in the files where some reach a target, and others may not. */
  testsReaching(targets: readonly Point[]): Hit[] {
    if (targets.length === 0) return [];
    const files = this.byFile.reaching(targets).filter((index) => this.isRunnable(this.candidates[index]!));
    const onLoad = new Set(this.byShared.reaching(targets));
    this.read(files.flatMap((index) => (onLoad.has(index) ? [] : this.candidates[index]!)));
    const { entries, spread } = this.byCase;
    const reached = groupBy(spread.reaching(targets), (index) => entries[index]!.file);
    let known: Map<Point, number> | undefined;
    const distances = (): Map<Point, number> => (known ??= distancesTo(targets));
    return files.flatMap((fileIndex): Hit[] => {
      const file = this.candidates[fileIndex]!;
      if (onLoad.has(fileIndex))
        return [{ file, test: undefined, route: () => this.byShared.route(fileIndex, distances()) }];
      const total = this.suite.testsIn(file).length;
      const hits = (reached.get(file) ?? []).map((index) => ({
        file,
        test: entries[index]!.test,
        route: () => spread.route(index, distances()),
      }));
      const isWhole = hits.length >= total || hits.some(({ test }) => !test);
      return isWhole ? [{ file, test: undefined, route: () => this.byFile.route(fileIndex, distances()) }] : hits;
    });
  }

  /** Reads the tests of these files ahead of the questions that need them. */
  read(paths: readonly string[]): void {
    const fresh = paths.filter((path) => !this.entries.has(path));
    if (fresh.length === 0) return;
    for (const path of fresh) {
      const tests = this.suite.testsIn(path);
      this.entries.set(
        path,
        tests.length > 0 ? this.cases.join(path, tests.map(markedIfRepeated(tests)), this.sharedBy(path)) : [],
      );
    }
    const entries = [...this.entries.values()].flat();
    this.byCase = { entries, spread: new Spread(entries.map((entry) => entry.point)) };
  }

  private isRunnable(path: string): boolean {
    return (
      looksRunnable(path, this.network.imported.has(path) || this.isSetup(path)) || this.suite.testsIn(path).length > 0
    );
  }

  private wholeFile(path: string): Point {
    const { network, graph } = this;
    const whole = point();
    link(whole, this.sharedBy(path));
    for (const symbol of graph.symbolsIn(path)) {
      if (!isTestSymbol(symbol)) continue;
      link(whole, network.use(symbol));
      // A class of tests runs those that it inherits.
      if (symbol.kind === "class") link(whole, network.whole(symbol));
    }
    return whole;
  }

  /** What runs for every test of a file. */
  private sharedBy(path: string): Point {
    return remember(this.shared, path, () => {
      const { network, graph } = this;
      const shared = point();
      link(shared, network.start(path));
      for (const file of [path, ...filesAbove(graph, path, TEST_PRELUDES)]) {
        link(shared, network.start(file));
        const fixtures = automaticFixturesIn(graph, file).filter(({ parent }) => parent!.index === 0);
        for (const fixture of fixtures) link(shared, network.use(fixture));
      }
      for (const setup of this.setupFiles) {
        if (setup.isLoaded && isWithin(path, setup.folder) && graph.languageOf(path) === graph.languageOf(setup.path))
          link(shared, network.whole(graph.symbolsIn(setup.path)[0]!));
      }
      return shared;
    });
  }
}

/** One declaration that gives the same name twice has a title that could not be worked out. */
function markedIfRepeated(tests: readonly TestCase[]): (test: TestCase) => TestCase {
  const keyOf = (test: TestCase): string => `${test.line} ${nameOf(test)}`;
  const repeats = groupBy(tests, keyOf);
  return (test) => (repeats.get(keyOf(test))!.length > 1 ? { ...test, dynamic: true } : test);
}
