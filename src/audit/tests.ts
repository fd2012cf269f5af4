/** The tests that a change can have touched, in both revisions, and what they lost. */
import type { Change } from "../change/change.ts";
import type { CodeSymbol, Graph } from "../graph/graph.ts";
import { once } from "../report/collections.ts";
import type { Unchecked } from "../report/report.ts";
import type { Disabled, TestCase } from "../testing/model.ts";
import { Suite } from "../testing/suite.ts";
import { isTestCode, isTestSymbol } from "../testing/test-code.ts";
import type { Loss } from "./ledger/loss.ts";
import { account } from "./ledger/ledger.ts";
import { producerOf } from "./ledger/likeness.ts";
import { type Pairing, pairTests } from "./ledger/pairing.ts";
import type { Production } from "./production.ts";
import type { Runners } from "./runners.ts";

/** How many untouched files are searched for a test that already makes a lost claim. */
const MAX_FILES_SEARCHED = 40;

export interface TestChange extends Pairing {
  before: TestCase[];
  after: TestCase[];
  losses: Loss[];
}

export class Tests {
  readonly base: Suite;
  readonly head: Suite;

  constructor(
    private readonly change: Change,
    private readonly production: Production,
    private readonly runners: Runners,
  ) {
    this.base = new Suite(change.base, (symbol) => change.successorOf(symbol) ?? symbol);
    this.head = new Suite(change.head);
  }

  readonly compared = once(async (): Promise<TestChange> => {
    const { change } = this;
    const touched = this.touchedFiles();
    const oldFiles = touched.filter((path) => change.base.has(path));
    const files = [...new Set([...touched, ...oldFiles.flatMap((path) => change.pathAfter(path) ?? [])])].filter(
      (path) => change.head.has(path),
    );
    await Promise.all([this.base.prepare(oldFiles), this.head.prepare(files)]);
    const after = await this.withCollection(files.flatMap((path) => this.head.testsIn(path)));
    const isReadable = (path: string): boolean => !this.head.problems.has(change.pathAfter(path) ?? path);
    const before = oldFiles.filter(isReadable).flatMap((path) => this.base.testsIn(path));
    const pairing = pairTests(before, after, (path) => change.pathAfter(path));
    let losses = account(before, after, pairing, this.production);
    const others = await this.testsUsing(
      change.head,
      losses.flatMap((loss) => this.survivingProducer(loss) ?? []),
      (path) => !files.includes(path),
    );
    if (others.length > 0)
      losses = account(
        before,
        [...after, ...others],
        { ...pairing, unchanged: new Set([...pairing.unchanged, ...others]) },
        this.production,
      );
    return { ...pairing, before, after, losses };
  });

  /** The tests of one revision in the files that name any of these symbols. */
  async testsUsing(
    graph: Graph,
    symbols: readonly CodeSymbol[],
    wanted: (path: string) => boolean,
  ): Promise<TestCase[]> {
    if (symbols.length === 0) return [];
    const suite = graph === this.change.base ? this.base : this.head;
    const files = new Set(graph.edgesTo(symbols).flatMap(({ from }) => (isTestSymbol(from) ? from.file : [])));
    graph.snapshot.prefetch(files);
    const nearest = [...files].filter(wanted).slice(0, MAX_FILES_SEARCHED);
    await suite.prepare(nearest);
    return nearest.flatMap((path) => suite.testsIn(path));
  }

  unchecked(): Unchecked[] {
    const { project, sources, after } = this.change;
    const problems = [...new Map([...this.base.problems, ...this.head.problems])];
    return problems
      .filter(([path]) => sources.includes(path) && after.reportsOn(path))
      .map(([path, why]) => ({ what: project.relative(path), why }));
  }

  private survivingProducer({ fate, before }: Loss): CodeSymbol | undefined {
    const producer = fate === "removed" || fate === "other input" ? producerOf(before.claim.subject) : undefined;
    return producer && this.change.successorOf(producer);
  }

  /** The changed test files, and those that use changed helpers, fixtures or tables. */
  private touchedFiles(): string[] {
    const { change } = this;
    const { base, head, sources } = change;
    const holdsTests = (path: string): boolean =>
      isTestCode(path) || [base, head].some((graph) => graph.symbolsIn(path).some(isTestSymbol));
    const files = new Set(sources.filter(holdsTests));
    if (files.size === 0) return [];
    const seen = new Set(
      change
        .symbols((symbol) => symbol.index > 0 && isTestSymbol(symbol))
        .flatMap(({ before }) => (before ? [before, ...(before.parent!.index > 0 ? [before.parent!] : [])] : [])),
    );
    for (let level = [...seen]; level.length > 0;) {
      level = base
        .edgesTo(level)
        .flatMap(({ from }) => (isTestSymbol(from) && !seen.has(from) && seen.add(from) ? from : []));
      for (const { file } of level) files.add(file);
      level = level.filter(({ index }) => index > 0);
    }
    // What a `conftest.py` does of its own accord reaches every test below it.
    for (const path of sources.filter(
      (file) =>
        file.endsWith("conftest.py") && [base, head].some((graph) => graph.snapshot.text(file)?.includes("autouse")),
    )) {
      for (const file of base.files())
        if (file.startsWith(path.slice(0, -"conftest.py".length)) && isTestCode(file) && file.endsWith(".py"))
          files.add(file);
    }
    return [...files].filter((path) => !base.problemOf(path) && !head.problemOf(path)).sort();
  }

  /** Marks the tests in new files that no runner would load. A change of config is reported where it is made. */
  private async withCollection(tests: TestCase[]): Promise<TestCase[]> {
    const { change } = this;
    const added = [...new Set(tests.map(({ suite }) => suite))].filter((path) => !change.base.has(path));
    const earlier = change.sources.filter(
      (path) => change.base.has(path) && isTestCode(path) && this.base.testsIn(path).length > 0,
    );
    const ignored = new Set(await this.runners.uncollected(added, earlier));
    return tests.map((test) => {
      if (!ignored.has(test.suite)) return test;
      const reason: Disabled = { how: "not collected", site: { file: test.suite, line: 1 } };
      return {
        ...test,
        disabled: [reason],
        assertions: test.assertions.map((assertion) => ({ ...assertion, disabled: [reason] })),
      };
    });
  }
}
