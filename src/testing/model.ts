/** What tests claim, and whether they run. Audit, spec drift, selection and the harness all read this one model. */
import type { CodeSymbol } from "../graph/graph.ts";
import type { Term } from "./terms/term.ts";

export interface Site {
  file: string;
  line: number;
}

/** Something done for its effect before an assertion: a call whose result is dropped, or an assignment to an object. */
export interface Step {
  term: Term;
  previous: Step | undefined;
  /** The same for the same series of steps. */
  key: number;
  inSetup: boolean;
}

/** Why a test, or one row of it, does not decide the suite's result. */
export interface Disabled {
  how: "skipped" | "expected to fail" | "shut out by a focused test" | "not collected";
  /** Absent when it always applies. */
  condition?: Term;
  site: Site;
}

/** Why an assertion that is written cannot fail. */
export type Inert = "swallowed" | "unreachable" | "empty loop" | "not called" | "not awaited" | "always true";

/** The matcher of the claim that a test without assertions makes: that its last call does not throw. */
export const IMPLICIT = "(no error)";

export interface Assertion {
  /** What must be true. */
  predicate: Term;
  /** The matcher, and the first line of the assertion, as they are written. */
  matcher: string;
  text: string;
  site: Site;
  /** For one in a helper: the line of the test that leads to it. */
  via: Site | undefined;
  /** The table row or loop item that it was made for. */
  row: Site | undefined;
  step: Step | undefined;
  /** The conditions under which it runs. */
  guards: readonly Term[];
  inert: Inert | undefined;
  disabled: readonly Disabled[];
  /** The mock that stands in for the function whose result it checks. */
  mock: Mock | undefined;
}

export interface Mock {
  /** The replaced function or method; absent for a whole module. */
  name?: string;
  /** What holds it: an object, a class or a module. A module may also be known only by its dotted name. */
  owner?: Term;
  moduleName?: string;
  site: Site;
}

export interface TestCase {
  /** The file that the runner loads. It is `file`, unless the test is declared by a shared function or base class. */
  suite: string;
  file: string;
  line: number;
  endLine: number;
  /** The titles of its groups, then its own. A table test keeps its title's placeholders. */
  titles: string[];
  /** Whether the runner's names for it differ from `titles`, because they are computed or come from a table. */
  dynamic: boolean;
  /** The function, where the runner finds the test by its declaration. */
  symbol: CodeSymbol | undefined;
  /** Its marks and those of its groups, such as `slow` or `spec:ID`. */
  tags: string[];
  /** The first line of each group around it, outermost first. */
  groupLines: number[];
  disabled: Disabled[];
  /** The assertions of all its rows, its setup and its helpers. */
  assertions: Assertion[];
  /** Its calls to code that is not the test's own, by key. One whose errors are swallowed is left out. */
  calls: Map<number, Term>;
  /** What it does for the effect alone. */
  effects: Term[];
  /** The production symbols that it, its setup and its helpers name. */
  uses: Set<CodeSymbol>;
  /** Its fixtures, helpers and tables. */
  support: Set<CodeSymbol>;
  /** The stretches of test code that run for it: its body, hooks and helpers. */
  spans: (Site & { endLine: number })[];
  mocks: Mock[];
}

export function nameOf({ titles }: TestCase): string {
  return titles.join(" > ");
}

export function stepsBefore({ step }: Pick<Assertion, "step">): Step[] {
  const steps: Step[] = [];
  for (let current = step; current; current = current.previous) steps.push(current);
  return steps.reverse();
}

/** Whether it runs and can fail, at least on some platform. */
export function isLive({ inert, disabled, mock }: Assertion): boolean {
  return !inert && !mock && disabled.every(({ condition }) => condition);
}
