/** `describe`, `it` and their hooks, as Vitest, Jest, Mocha, node:test, AVA and Playwright spell them. */
import type { Func } from "../../../languages/code.ts";
import type { Disabled } from "../../model.ts";
import { call, invoke } from "../../run/calls.ts";
import { settle } from "../../run/closures.ts";
import { disableIf, type Group, openGroup } from "../../run/plan.ts";
import { Findings, type Run } from "../../run/run.ts";
import { itemsOf } from "../../terms/built-ins.ts";
import { asWritten, memberOf, not, operate } from "../../terms/operate.ts";
import { external, fieldIn, isOperation, NOTHING, opaque, pair, record, type Term, textOf } from "../../terms/term.ts";
import type { Link } from "../chain.ts";
import type { Framework } from "../framework.ts";
import { testLinks } from "./packages.ts";

const GROUP = /^[xf]?(describe|context|suite|layer)$/;
const TEST = /^[xf]?(it|test|specify)$/;
const HOOK = /^(before|after)(Each|All)?$/;
/** Links that give a function which is still to be called. */
const CURRIED = new Set(["each", "for", "skipIf", "runIf", "if", "extend", "layer"]);
const CONTEXT = external("context");

interface Marks extends Pick<Group, "focused" | "disabled" | "tags"> {
  table?: Link;
}

function marksOf(run: Run, links: readonly Link[], options: Term | undefined): Marks {
  const { site, context } = run;
  const marks: Marks = { focused: false, disabled: [...context.disabled], tags: [] };
  const disable = (how: Disabled["how"], condition?: Term): void => disableIf(marks.disabled, how, site, condition);
  if (context.inert) disable("skipped");
  if (context.guards.length > 0) disable("skipped", not(operate("&&", context.guards)));
  const flags = (options?.parts ?? []).map(({ name, parts }): Link => ({ name, args: parts }));
  for (const [index, link] of [...links, ...flags].entries()) {
    const { name } = link;
    const condition = index >= links.length || name.endsWith("If") || name === "if" ? link.args?.[0] : undefined;
    if (/^(skip|skipIf|todo|fixme|ignore|x(it|test|describe|context|specify))$/.test(name))
      disable("skipped", condition);
    else if (name === "runIf" || name === "if") disable("skipped", not(condition ?? NOTHING));
    else if (/^(fails|failing|fail)$/.test(name)) disable("expected to fail", condition);
    else if (/^(only|fit|fdescribe)$/.test(name)) marks.focused = condition?.value !== false;
    else if (name === "each" || name === "for") marks.table = link;
    else if (/^tags?$/.test(name))
      marks.tags = (link.args ?? []).flatMap((tags) => itemsOf(tags) ?? tags).flatMap((tag) => textOf(tag) ?? []);
  }
  return marks;
}

/** The rows of a table: an array, or a tagged template whose first line names the columns. */
function rowsOf(run: Run, { args: [table = NOTHING] = [] }: Link): readonly Term[] {
  if (!isOperation(table, "template")) return itemsOf(asWritten(table)) ?? [opaque("each", settle(run, table))];
  const columns = (textOf(table.parts[0]) ?? "").split("|").map((name) => name.trim());
  const cells = table.parts.filter((_, index) => index % 2 === 1);
  return Array.from({ length: Math.floor(cells.length / columns.length) }, (_, row) =>
    record(columns.map((name, column) => pair(name, cells[row * columns.length + column]!))),
  );
}

function argumentsFor(table: Link, row: Term): Term[] {
  return table.name === "each" && row.kind === "list" ? [...row.parts] : [row, CONTEXT];
}

function titleOf(term: Term | undefined): string {
  if (!term || term.closure) return term?.closure?.node.name ?? "";
  if (isOperation(term, "template"))
    return term.parts.map((part) => (part.kind === "literal" ? part.value : "…")).join("");
  return term.kind === "literal" ? `${term.value}` : (term.symbol?.name ?? "…");
}

/** Runs a test's or hook's function, and waits for it as the runner does. */
function runBody(run: Run, body: Term, args: readonly Term[]): void {
  const { params } = body.closure!.node as Func;
  const callback = params[args.indexOf(CONTEXT)]?.target;
  run.found.waitsForCallback ||= callback?.kind === "name" && /^(done|cb|callback|next)$/.test(callback.name);
  const waiting = run.pending.length;
  const result = invoke(run, { ...body, closure: { ...body.closure!, self: external("self") } }, args);
  if (result.closure && run.phase === "test") settle(run, result);
  run.pending.length = waiting;
}

/** Makes the fixtures of `test.extend` that a function takes out of its context. */
function provideFixtures(run: Run, links: readonly Link[], user: Term, made: Set<string>): void {
  const fixtures = links.flatMap(({ name, args }) => (name === "extend" ? (args?.[0]?.parts ?? []) : [])).reverse();
  const patterns = fixtures.length > 0 ? (user.closure!.node as Func).params.map(({ target }) => target) : [];
  for (const item of patterns.flatMap((target) => (target.kind === "object" ? target.items : []))) {
    const given = item.kind === "pair" && !made.has(item.name) ? fieldIn(fixtures, item.name) : undefined;
    if (!given || item.kind !== "pair") continue;
    made.add(item.name);
    const [fixture, field] = [
      given.kind === "list" && given.parts[0]?.closure ? given.parts[0] : given,
      memberOf(CONTEXT, item.name),
    ];
    if (!fixture.closure) run.store(run.fields, field.key, fixture);
    else {
      provideFixtures(run, links, fixture, made);
      runBody(run, fixture, [CONTEXT, opaque("use", field)]);
    }
  }
}

function register(run: Run, links: readonly Link[], isGroup: boolean): void {
  const { args = [] } = links.at(-1)!;
  const options = args.find(({ kind }) => kind === "record");
  const body = args.findLast(({ closure }) => closure?.node.kind === "function") ?? fieldIn(options?.parts, "fn");
  const name = args[0] === options ? fieldIn(options?.parts, "name") : args[0];
  const { table, ...marks } = marksOf(run, links, options);
  const [{ site, group }, { row }] = [run, run.context];
  const [title, dynamic] = [titleOf(name), table !== undefined || name?.kind !== "literal"];
  const rows = table && rowsOf(run, table);
  if (run.phase !== "collecting") {
    if (body?.closure) run.under({ disabled: marks.disabled }, () => runBody(run, body, [CONTEXT]));
  } else if (isGroup) {
    for (const item of rows?.length === 0 ? [] : (rows ?? [undefined])) {
      const opened = Object.assign(openGroup(group, title, site.line, new Findings([], undefined)), marks, { dynamic });
      if (body?.closure)
        readGroup(
          run,
          opened,
          () =>
            runBody(
              run,
              body,
              item ? argumentsFor(table!, item) : [links[0]!.name === "layer" ? external(":it") : CONTEXT],
            ),
          item,
        );
    }
  } else {
    const read = (): void => {
      if (body?.closure) provideFixtures(run, links, body, new Set());
      if (body?.closure)
        runBody(
          run,
          body,
          rows ? argumentsFor(table, run.choose(table, rows)) : [CONTEXT, ...args.slice(args.indexOf(body) + 1)],
        );
      else
        for (const action of args.slice(1).filter(({ kind }) => kind === "call" || kind === "symbol"))
          run.found.calls.push(call(run, action, []));
    };
    run.plans.push({ ...marks, group, title, dynamic, site, endLine: run.endLine(), row, read });
  }
}

function readGroup(run: Run, group: Group, read: () => void, row: Term | undefined): void {
  const { group: outer, found } = run;
  Object.assign(run, { group, found: group.found });
  run.under({ guards: [], disabled: [], inert: undefined, row: row?.site ?? run.context.row }, read);
  Object.assign(run, { group: outer, found });
}

/** `this.skip()`, `t.skip()`, `ctx.skip(condition)` and Playwright's `test.skip(condition)`. */
function skipFromInside(run: Run, { name, args = [] }: Link): boolean {
  const condition = args[0] && textOf(args[0]) === undefined ? args[0] : undefined;
  if (args.some(({ closure }) => closure) || !/^(skip|todo|fixme|fail)$/.test(name)) return false;
  run.disable(name === "fail" ? "expected to fail" : "skipped", condition);
  return true;
}

export const registration: Framework = {
  wrappers: new Set(["it", "test", "describe", "expect", "assert", "expectTypeOf", "vi"]),
  link(run, chain) {
    const [callee, given = NOTHING] = chain.term.parts;
    if (isOperation(callee, "use")) {
      run.store(run.fields, callee!.parts[0]!.key, given);
      return NOTHING;
    }
    const links = testLinks(chain);
    const [first, last] = [links?.[0], chain.last];
    if (!links || !first) return undefined;
    const inside = chain.package === "context" || chain.package === "self";
    if (
      inside
        ? last.name !== "fail" && links.length === 1
        : first.name === "test" && links.length === 2 && textOf(last.args?.[0]) === undefined
    ) {
      if (skipFromInside(run, last)) return NOTHING;
    }
    const isGroup = links.some(({ name }) => GROUP.test(name));
    if (!isGroup && !TEST.test(first.name) && !HOOK.test(first.name)) return undefined;
    if (CURRIED.has(last.name) && !last.args?.some(({ closure }) => closure)) return chain.term;
    if (last.name === "macro") return fieldIn(given.parts, "exec") ?? given;
    const hook = links.find(({ name }) => HOOK.test(name));
    const body = last.args?.find(({ closure }) => closure);
    if (!hook) {
      if (!body && textOf(last.args?.[0]) === undefined && last.args?.[0]?.kind !== "record") return undefined;
      if (!/^(use|configure|setTimeout|slow|info)$/.test(last.name)) register(run, links, isGroup);
    } else if (body && run.phase === "collecting") {
      run.group[hook.name.startsWith("before") ? "before" : "after"].push(() => runBody(run, body, [CONTEXT]));
    }
    return NOTHING;
  },
};
