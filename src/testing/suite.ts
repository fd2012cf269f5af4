/** The tests of one revision, read on demand. */
import type { CodeSymbol, Graph } from "../graph/graph.ts";
import { remember } from "../report/collections.ts";
import { TYPE_CHECK, TYPE_ERROR } from "./frameworks/javascript/assertions.ts";
import { FRAMEWORKS } from "./frameworks/index.ts";
import type { TestCase } from "./model.ts";
import { openModule } from "./run/names.ts";
import { openGroup, readTests } from "./run/plan.ts";
import { OutOfFuel, Run, type Surroundings } from "./run/run.ts";
import { execute } from "./run/statements.ts";
import { hasInlineTests, isTestSymbol, testNodes } from "./test-code.ts";

export class Suite {
  /** The files whose tests could not be read, and why. */
  readonly problems = new Map<string, string>();
  private readonly tests = new Map<string, TestCase[]>();

  constructor(
    readonly graph: Graph,
    private readonly identify: Surroundings["identify"] = (symbol) => symbol,
  ) {}

  /** Loads these test files and the test code that they use. Call it before `testsIn`. */
  async prepare(paths: Iterable<string>): Promise<void> {
    const needed = new Set([...paths].filter((path) => !this.tests.has(path)));
    for (const path of needed) {
      for (const { to } of this.graph.edgesIn(path))
        if (to && !needed.has(to.file) && isTestSymbol(to)) needed.add(to.file);
    }
    await this.graph.prepare([...needed]);
  }

  /** A file's tests, in the order in which it declares them. */
  testsIn(path: string): readonly TestCase[] {
    return remember(this.tests, path, () => {
      try {
        return this.read(path);
      } catch (error) {
        if (!(error instanceof OutOfFuel || error instanceof RangeError)) throw error;
        this.problems.set(path, "its tables, loops or helpers are too large to follow");
        return [];
      }
    });
  }

  private read(path: string): TestCase[] {
    const { graph, identify } = this;
    const frameworks = FRAMEWORKS[graph.languageOf(path)?.name ?? ""];
    if (!frameworks) return [];
    const isWhole = !hasInlineTests(graph, path);
    const isSupport = (symbol: CodeSymbol): boolean => (symbol.file === path && isWhole) || isTestSymbol(symbol);
    const run = new Run({ graph, identify, isSupport }, frameworks);
    const module = openModule(run, path);
    run.group = openGroup(undefined, undefined, 1, run.found);
    run.site = { file: path, line: 1 };
    execute(run, testNodes(graph, path), module);
    for (const framework of frameworks) framework.collect?.(run, module);
    return readTests(run, path).map(withoutIncidentalTypeErrors);
  }
}

/** In a test that checks values, an expected type error is only a way to pass a bad argument. */
function withoutIncidentalTypeErrors(test: TestCase): TestCase {
  const checksValues = test.assertions.some(({ matcher }) => matcher !== TYPE_ERROR && matcher !== TYPE_CHECK);
  return checksValues ? { ...test, assertions: test.assertions.filter(({ matcher }) => matcher !== TYPE_ERROR) } : test;
}
