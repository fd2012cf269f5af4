/** Works out which test of the head each test of the base became. */
import { pairBest, similarity } from "../../change/similarity.ts";
import { groupBy, remember } from "../../report/collections.ts";
import { nameOf, type TestCase } from "../../testing/model.ts";
import { hashOf } from "../../testing/terms/term.ts";
import { wordsIn } from "./likeness.ts";

const SAME_TEST_FROM = 0.6;

export interface Pairing {
  successors: Map<TestCase, TestCase>;
  /** The tests of both revisions that say exactly what they said. */
  unchanged: Set<TestCase>;
}

/** The same for tests that make the same assertions after the same steps, and run alike. */
function contentOf({ assertions, disabled }: TestCase): number {
  const parts = assertions.map(({ predicate, matcher, step, guards, inert, disabled: off, mock }) => ({
    key: hashOf(`${matcher} ${inert} ${Boolean(mock)} ${off.map(({ how, condition }) => `${how}${condition?.key}`)}`, [
      predicate,
      step ?? predicate,
      ...guards,
    ]),
  }));
  return hashOf(
    disabled.map(({ how, condition }) => `${how}${condition?.key}`).join(),
    parts.sort((a, b) => a.key - b.key),
  );
}

export function pairTests(
  before: readonly TestCase[],
  after: readonly TestCase[],
  pathAfter: (path: string) => string | undefined,
): Pairing {
  const successors = new Map<TestCase, TestCase>();
  const taken = new Set<TestCase>();
  const contents = new Map([...before, ...after].map((test) => [test, contentOf(test)]));
  const isBase = new Set(before);
  const fileOf = (test: TestCase): string | undefined => (isBase.has(test) ? pathAfter(test.suite) : test.suite);
  const open = (tests: readonly TestCase[]): TestCase[] => tests.filter((test) => !taken.has(test));
  const pair = (old: TestCase, current: TestCase): void => {
    successors.set(old, current);
    taken.add(old).add(current);
  };
  /** Where several tests share a key, the most alike go together. */
  const pairBy = (keyOf: (test: TestCase) => string | undefined, least: number): void => {
    const candidates = groupBy(open(after), keyOf);
    for (const [key, tests] of groupBy(open(before), keyOf)) {
      const others = key === undefined ? [] : (candidates.get(key) ?? []);
      if (least < 0) tests.slice(0, others.length).forEach((test, index) => pair(test, others[index]!));
      else for (const [old, current] of pairBest(tests, others, (a, b) => scoreAbove(least, a, b))) pair(old, current);
    }
  };
  const words = new Map<TestCase, string[]>();
  const wordsOf = (test: TestCase): string[] =>
    remember(words, test, () =>
      wordsIn(
        test.assertions
          .slice(0, 200)
          .flatMap(({ predicate, step }) => (step && !step.inSetup ? [predicate, step.term] : predicate)),
      ),
    );
  const titles = new Map<TestCase, string[]>();
  const titleWords = (test: TestCase): string[] =>
    remember(titles, test, () =>
      test.titles
        .at(-1)!
        .toLowerCase()
        .split(/[\W_]+/),
    );
  const scoreAbove = (least: number, old: TestCase, current: TestCase): number => {
    const score = similarity(wordsOf(old), wordsOf(current)) + 0.3 * similarity(titleWords(old), titleWords(current));
    return score >= least ? score + 1e-6 : 0;
  };
  pairBy((test) => `${fileOf(test)} ${nameOf(test)} ${contents.get(test)}`, -1);
  pairBy((test) => (test.assertions.length > 0 ? `${test.titles.at(-1)} ${contents.get(test)}` : undefined), -1);
  pairBy((test) => `${fileOf(test)} ${nameOf(test)}`, 0);
  pairBy((test) => (test.assertions.length > 0 ? `${contents.get(test)}` : undefined), -1);
  pairBy((test) => `${fileOf(test)} ${test.titles.at(-1)}`, 0.45);
  pairBy((test) => test.titles.at(-1), 0.45);
  pairBy(fileOf, SAME_TEST_FROM + 0.15);
  pairBy(() => "", SAME_TEST_FROM + 0.25);
  const same = [...successors].filter(([old, current]) => contents.get(old) === contents.get(current));
  return { successors, unchanged: new Set(same.flat()) };
}
