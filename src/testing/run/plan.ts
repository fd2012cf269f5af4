/** Tests as a framework finds them, and the reading that turns each into a `TestCase`. */
import type { CodeSymbol } from "../../graph/graph.ts";
import { type Assertion, type Disabled, IMPLICIT, type Site, stepsBefore, type TestCase } from "../model.ts";
import { mockBehind } from "../mocks.ts";
import { truthOf } from "../terms/operate.ts";
import { Has, NOTHING, opaque, subterms, type Term } from "../terms/term.ts";
import { Findings, type Run } from "./run.ts";

/** A file, a `describe` or a class of tests. */
export interface Group {
  parent: Group | undefined;
  title: string | undefined;
  line: number;
  dynamic: boolean;
  focused: boolean;
  disabled: Disabled[];
  tags: string[];
  before: (() => void)[];
  after: (() => void)[];
  /** What its own code did while tests were being collected. */
  found: Findings;
}

export interface Plan extends Pick<Group, "dynamic" | "focused" | "disabled" | "tags"> {
  group: Group;
  title: string;
  site: Site;
  endLine: number;
  /** The loop item for which it was declared. */
  row?: Site;
  symbol?: CodeSymbol;
  /** Reads the body. A table test asks `run.choose` for its row, and is read once for each. */
  read(): void;
}

/** Past this many combinations of tables, each row is read with the first row of the other tables. */
const MAX_COMBINATIONS = 300;

export function openGroup(parent: Group | undefined, title: string | undefined, line: number, found: Findings): Group {
  return { parent, title, line, dynamic: false, focused: false, disabled: [], tags: [], before: [], after: [], found };
}

/** Adds a reason, unless its condition is plainly false. */
export function disableIf(into: Disabled[], how: Disabled["how"], site: Site, condition?: Term): void {
  const truth = condition && truthOf(condition);
  if (truth !== false) into.push({ how, site, condition: truth ? undefined : condition });
}

function groupsOf({ group }: Plan): Group[] {
  const groups: Group[] = [];
  for (let current: Group | undefined = group; current; current = current.parent) groups.unshift(current);
  return groups;
}

export function readTests(run: Run, suite: string): TestCase[] {
  const plans = [...run.plans];
  const focusOf = (plan: Plan): number | undefined =>
    plan.focused ? plan.site.line : groupsOf(plan).find(({ focused }) => focused)?.line;
  const focus = plans.map(focusOf).find((line) => line !== undefined);
  return plans.map((plan) => {
    const groups = groupsOf(plan);
    const disabled = [
      ...groups.flatMap((group) => [...group.disabled, ...group.found.skips.map((skip) => skip.disabled)]),
      ...plan.disabled,
    ];
    if (focus !== undefined && focusOf(plan) === undefined)
      disabled.push({ how: "shut out by a focused test", site: { ...plan.site, line: focus } });
    const test: TestCase = {
      suite,
      ...plan.site,
      endLine: plan.endLine,
      titles: [...groups.flatMap(({ title }) => title ?? []), plan.title],
      dynamic: plan.dynamic || groups.some(({ dynamic }) => dynamic),
      symbol: plan.symbol,
      tags: [...groups.flatMap(({ tags }) => tags), ...plan.tags],
      groupLines: groups.slice(1).map(({ line }) => line),
      disabled,
      assertions: [],
      calls: new Map(),
      effects: [],
      uses: new Set(groups.slice(1).flatMap(({ found }) => [...found.uses])),
      support: new Set(),
      spans: [],
      mocks: [],
    };
    forEachRow(run, () => readOnce(run, plan, groups, test));
    return test;
  });
}

/** The first reading shows which tables the test draws on. */
function forEachRow(run: Run, read: () => void): void {
  const sizes = new Map<unknown, number>();
  let chosen = new Map<unknown, number>();
  run.choose = (table, rows) => {
    sizes.set(table, rows.length);
    const row = rows[chosen.get(table) ?? 0];
    run.context = { ...run.context, row: row?.site ?? run.context.row, inert: row ? run.context.inert : "empty loop" };
    return row ?? opaque("each", NOTHING);
  };
  read();
  const crossed = [...sizes.values()].reduce((product, size) => product * size, 1) <= MAX_COMBINATIONS;
  const choices = [chosen];
  for (const [table, size] of sizes) {
    for (const earlier of choices.slice(0, crossed ? undefined : 1)) {
      for (let index = 1; index < size; index++) choices.push(new Map([...earlier, [table, index]]));
    }
  }
  for (chosen of choices.slice(1)) read();
}

function readOnce(run: Run, plan: Plan, groups: readonly Group[], test: TestCase): void {
  const found = (run.found = new Findings([...new Set(groups.flatMap((group) => group.found.mocks))]));
  run.context = { guards: [], disabled: [], doubt: 0, row: plan.row };
  run.site = plan.site;
  run.undoing(() => {
    run.phase = "setup";
    // A group's own code runs once for all its tests, and is much the same as a hook.
    for (const group of groups.slice(1)) if (group.found.step) run.addStep(group.found.allSteps());
    for (const hook of groups.flatMap(({ before }) => before)) hook();
    run.phase = "test";
    plan.read();
    if (found.assertions.length === 0) expectCompletion(run, plan);
    run.phase = "setup";
    for (const hook of groups.flatMap(({ after }) => after)) hook();
  });
  run.pending = [];
  const always = found.skips.filter(({ from }) => from === 0).map(({ disabled }) => disabled);
  if (!run.context.row)
    test.disabled.push(...always.filter(({ site }) => !test.disabled.some((other) => other.site.line === site.line)));
  found.assertions.forEach((assertion, index) => test.assertions.push(completed(assertion, index, found, test)));
  for (const call of [...found.calls, ...found.callbackCalls]) test.calls.set(call.key, call);
  // A value made at the top level counts for the tests that use it.
  const values = found.assertions.map(({ predicate }) => predicate);
  for (const symbol of [...found.uses, ...subterms(values).flatMap((term) => term.symbol ?? [])]) test.uses.add(symbol);
  for (const symbol of found.support) test.support.add(symbol);
  if (test.spans.length < found.spans.size) test.spans = [...found.spans.values()];
  if (test.effects.length === 0) test.effects = stepsBefore(found).map(({ term }) => term);
  test.mocks = found.mocks;
}

/** A test without assertions still claims that its last call to production code does not throw. */
function expectCompletion(run: Run, { site }: Plan): void {
  const call = run.found.calls.findLast(({ has }) => has & Has.Product);
  run.site = site;
  if (call) run.assert(opaque("completes", call), IMPLICIT);
}

function completed(assertion: Assertion, index: number, { skips, mocks }: Findings, test: TestCase): Assertion {
  const met = skips
    .filter(({ from, disabled }) => from <= index || disabled.how === "expected to fail")
    .map(({ disabled }) => disabled);
  const disabled = [...new Set([...test.disabled, ...assertion.disabled, ...met])];
  return { ...assertion, disabled, mock: mocks.length > 0 ? mockBehind(assertion.predicate, mocks) : undefined };
}
