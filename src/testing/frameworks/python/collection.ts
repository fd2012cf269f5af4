/** Finds tests as pytest and unittest do, with their marks, tables, fixtures and setup. */
import type { Func } from "../../../languages/code.ts";
import { Trait } from "../../../languages/facts.ts";
import { foldersAbove, joinPath } from "../../../languages/paths.ts";
import type { Disabled, Site } from "../../model.ts";
import { invoke } from "../../run/calls.ts";
import { settle } from "../../run/closures.ts";
import { fieldOf, lineageOf, moduleScope, TEST_OBJECT, valueOfSymbol } from "../../run/names.ts";
import { disableIf, type Group, openGroup } from "../../run/plan.ts";
import { Findings, type Run } from "../../run/run.ts";
import type { Closure, Scope } from "../../run/scope.ts";
import { itemsOf } from "../../terms/built-ins.ts";
import { asWritten, memberOf, not } from "../../terms/operate.ts";
import { external, fieldIn, list, opaque, pair, positional, record, type Term, textOf } from "../../terms/term.ts";
import { chainOf, pathOf } from "../chain.ts";
import type { Framework } from "../framework.ts";
import { isUncalled, planFunction, tagsOf, uncollected } from "../planning.ts";
import { applyPatch, isPatch } from "./mocks.ts";

interface Mark {
  term: Term;
  site: Site;
}

const SETUP = ["setUpClass", "setUpTestData", "setup_class", "setUp", "asyncSetUp", "setup_method", "setup"];
const TEARDOWN = ["tearDown", "asyncTearDown", "teardown_method"];

function marksOn({ decorators, node, scope }: Closure): Mark[] {
  return decorators.map((term, index) => ({ term, site: scope.siteOf(node.decorators[index]!) }));
}

/** The marks that `pytestmark` gives a module or class. */
function listedMarks(scope: Scope): Mark[] {
  const marks = scope.values.get("pytestmark");
  const line = scope.file.source.facts.symbols.find(({ name }) => name === "pytestmark")?.line ?? 1;
  return (marks ? (itemsOf(marks) ?? [marks]) : []).map((term) => ({ term, site: { file: scope.file.path, line } }));
}

function readMarks(marks: readonly Mark[]): Pick<Group, "disabled" | "tags"> {
  const [disabled, tags]: [Disabled[], string[]] = [[], []];
  for (const { term, site } of marks) {
    const chain = chainOf(term);
    const { name, args = [] } = chain.last;
    const condition = positional(args)[0] ?? fieldIn(args, "condition");
    if (!/^(pytest|unittest|django\.test)/.test(chain.package ?? "")) continue;
    if (name === "skip") disableIf(disabled, "skipped", site);
    else if (/^skip(if|If)/.test(name))
      disableIf(disabled, "skipped", site, textOf(condition) ? opaque("text", condition!) : condition);
    else if (name.startsWith("skipUnless")) disableIf(disabled, "skipped", site, condition && not(condition));
    else if (name === "xfail" || name === "expectedFailure") disableIf(disabled, "expected to fail", site, condition);
    else if (name !== "parametrize" && chain.links[0]?.name === "mark") tags.push(...tagsOf(name, positional(args)));
  }
  return { disabled, tags };
}

/** The values of one row of a table, after the row's own marks. */
function chooseRow(run: Run, table: unknown, rows: Term, width: number): Term {
  const row = run.choose(table, itemsOf(asWritten(rows)) ?? [opaque("each", settle(run, rows))]);
  const chain = chainOf(row);
  if (chain.package !== "pytest" || chain.last.name !== "param") return width === 1 ? list([row]) : row;
  const marks = fieldIn(chain.last.args, "marks");
  const { disabled } = readMarks(
    (marks ? (itemsOf(marks) ?? [marks]) : []).map((term) => ({ term, site: row.site ?? run.site })),
  );
  run.context = { ...run.context, disabled: [...run.context.disabled, ...disabled] };
  return list(positional(chain.last.args!));
}

/** The arguments that `parametrize` and `patch` give a test. */
function argumentsFrom(run: Run, marks: readonly Mark[]): Term[] {
  return marks.toReversed().flatMap((mark) => {
    const chain = chainOf(mark.term);
    const { name, args = [] } = chain.last;
    run.site = mark.site;
    if (isPatch(chain)) {
      const mock = applyPatch(run, args);
      return positional(args).length < (name === "object" ? 3 : 2) && !fieldIn(args, "new") ? [mock] : [];
    }
    const [columns = fieldIn(args, "argnames"), rows = fieldIn(args, "argvalues")] = positional(args);
    if (chain.package === "parameterized" && columns) return [...chooseRow(run, mark.term, columns, 0).parts];
    if (chain.package?.startsWith("hypothesis") && name === "given")
      return args.map((strategy) =>
        strategy.kind === "pair"
          ? pair(strategy.name, opaque("each", settle(run, strategy.parts[0]!)))
          : opaque("each", settle(run, strategy)),
      );
    if (name !== "parametrize" || !columns || !rows) return [];
    const names = (itemsOf(columns)?.map(textOf).join(",") ?? textOf(columns) ?? "")
      .split(",")
      .map((column) => column.trim())
      .filter(Boolean);
    const row = chooseRow(run, mark.term, rows, columns.kind === "list" ? 0 : names.length);
    return names.map((column, index) => pair(column, memberOf(row, `${index}`)));
  });
}

function fixtureMark({ decorators }: Closure): readonly Term[] | undefined {
  const chain = decorators.map(chainOf).find((decorator) => pathOf(decorator) === "fixture");
  return chain && (chain.last.args ?? []);
}

/** Calls a test or fixture with `given`, and with a fixture for each other parameter. */
function callWithFixtures(run: Run, func: Term, given: readonly Term[]): Term {
  const { node, scope } = func.closure!;
  const injected = (node as Func).params.flatMap(({ target, traits }) => {
    if (!(traits & Trait.Injected) || target.kind !== "name" || fieldIn(given, target.name)) return [];
    const params = target.name === "request" ? fieldIn(fixtureMark(func.closure!), "params") : undefined;
    if (params) return pair("request", record([pair("param", memberOf(chooseRow(run, node, params, 1), "0"))]));
    const edge = run.around.graph.edgeOf(scope.file.path, target.reference);
    const provider =
      edge?.resolution !== "resolved"
        ? undefined
        : edge.to!.parent?.kind === "class"
          ? fieldOf(run, TEST_OBJECT, edge.to!.name)
          : valueOfSymbol(run, edge.to!);
    return pair(
      target.name,
      provider?.closure ? useFixture(run, provider) : provider?.symbol ? provider : external(`fixture:${target.name}`),
    );
  });
  const waiting = run.pending.length;
  const wrap = (inner: Term, decorator: Term): Term => {
    const wrapper = decorator.closure?.node.kind === "function" ? invoke(run, decorator, [inner]) : undefined;
    return wrapper?.closure ? wrapper : inner;
  };
  const result = invoke(run, func.closure!.decorators.reduceRight(wrap, func), [...given, ...injected]);
  run.pending.length = waiting;
  return result;
}

function useFixture(run: Run, provider: Term): Term {
  const { node } = provider.closure!;
  const { phase, found } = run;
  if (!found.made.has(node)) {
    found.made.set(node, opaque("fixture"));
    run.phase = "setup";
    const result = callWithFixtures(run, provider, []);
    run.phase = phase;
    found.made.set(node, node.traits & Trait.Generator ? memberOf(result, "0") : result);
  }
  return found.made.get(node)!;
}

function addAutomaticFixtures(run: Run, group: Group, values: Iterable<[string, Term]>, inClass: boolean): void {
  for (const [name, value] of values) {
    if (!value.closure || fieldIn(fixtureMark(value.closure), "autouse")?.value !== true) continue;
    group.before.push(() => useFixture(run, inClass ? fieldOf(run, TEST_OBJECT, name) : value));
  }
}

function planTest(run: Run, group: Group, name: string, func: Term, marks: readonly Mark[], inClass: boolean): void {
  const own = marksOn(func.closure!);
  const { disabled, tags } = readMarks(own);
  if (!name.startsWith("test")) disabled.push(uncollected(func.closure!));
  const read = (): void =>
    void callWithFixtures(
      run,
      inClass ? fieldOf(run, TEST_OBJECT, name) : func,
      argumentsFrom(run, [...marks, ...own]),
    );
  const dynamic = [...marks, ...own].some(({ term }) => chainOf(term).last.name === "parametrize");
  planFunction(run, group, func.closure!, { title: name, dynamic, disabled, tags, read });
}

function planClass(run: Run, outer: Group, name: string, type: Term, outerMarks: readonly Mark[]): void {
  const lineage = lineageOf(type).map(({ closure }) => closure!);
  const members = new Map(lineage.toReversed().flatMap((closure) => [...closure.members!.values]));
  if (![...members.keys()].some((member) => member.startsWith("test"))) return;
  const own = lineage.flatMap((closure) => [...marksOn(closure), ...listedMarks(closure.members!)]);
  const site = lineage[0]!.scope.siteOf({ start: lineage[0]!.node.at });
  const group = Object.assign(openGroup(outer, name, site.line, new Findings()), readMarks(own));
  const hasRunnerBase = lineage.some(({ bases }) =>
    bases!.some((base) => !base.closure && base.kind !== "pair" && !/^(:object|abc:ABC)$/.test(base.name)),
  );
  const isFound = hasRunnerBase || (name.startsWith("Test") && !members.has("__init__"));
  if (!isFound || members.get("__test__")?.value === false) group.disabled.push({ how: "not collected", site });
  const hook = (method: string) => (): void => void invoke(run, fieldOf(run, TEST_OBJECT, method), []);
  group.before.push(
    () => run.instances.set(TEST_OBJECT.key, type),
    ...SETUP.filter((method) => members.get(method)?.closure).map(hook),
  );
  group.after.push(...TEARDOWN.filter((method) => members.get(method)?.closure).map(hook));
  addAutomaticFixtures(run, group, members, true);
  planMembers(run, group, members, [...outerMarks, ...own], true);
}

function planMembers(
  run: Run,
  group: Group,
  members: ReadonlyMap<string, Term>,
  marks: readonly Mark[],
  inClass: boolean,
): void {
  for (const [name, value] of members) {
    const { closure } = value;
    if (closure?.node.kind === "type") planClass(run, group, name, value, marks);
    else if (closure && !fixtureMark(closure) && (name.startsWith("test") || couldHaveBeenTest(run, name, closure)))
      planTest(run, group, name, value, marks, inClass);
  }
}

function couldHaveBeenTest(run: Run, name: string, closure: Closure): boolean {
  const isHook = SETUP.includes(name) || TEARDOWN.includes(name) || /^(__|pytest_)/.test(name);
  return (
    !isHook &&
    !(closure.node.traits & Trait.Getter) &&
    !closure.scope.file.path.endsWith("conftest.py") &&
    isUncalled(run, closure)
  );
}

export const collection: Framework = {
  isTest: (closure) =>
    closure.node.name.startsWith("test") || closure.node.name.startsWith("Test") || fixtureMark(closure) !== undefined,
  link: (_, chain) =>
    chain.package === "pytest" && (chain.links[0]?.name === "mark" || chain.last.name === "fixture")
      ? chain.term
      : undefined,
  collect(run, module) {
    const { group } = run;
    const { path } = module.file;
    const marks = listedMarks(module);
    Object.assign(group, readMarks(marks));
    if (module.values.get("__test__")?.value === false)
      group.disabled.push({ how: "not collected", site: { file: path, line: 1 } });
    const conftests = foldersAbove(path)
      .map((folder) => joinPath(folder, "conftest.py"))
      .filter((file) => file !== path && run.around.graph.has(file));
    for (const scope of [...conftests.reverse().map((file) => moduleScope(run, file)), module])
      addAutomaticFixtures(run, group, scope.values, false);
    for (const name of ["setup_module", "setUpModule", "setup_function"]) {
      const setup = module.values.get(name);
      if (setup?.closure) group.before.push(() => invoke(run, setup, []));
    }
    planMembers(run, group, module.values, marks, false);
  },
};
