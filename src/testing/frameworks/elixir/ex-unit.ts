/** ExUnit: tests, groups, set-up, tags and assertions. */
import { remember } from "../../../report/collections.ts";
import type { Disabled, Site } from "../../model.ts";
import { invoke } from "../../run/calls.ts";
import { callbackMethod } from "../../run/loops.ts";
import { match } from "../../run/matching.ts";
import { disableIf, type Group, openGroup } from "../../run/plan.ts";
import { Findings, type Run } from "../../run/run.ts";
import { itemsOf } from "../../terms/built-ins.ts";
import { asWritten, memberOf, not, operate } from "../../terms/operate.ts";
import {
  external,
  FALSE,
  isOperation,
  literal,
  NOTHING,
  opaque,
  pair,
  record,
  type Term,
  textOf,
  TRUE,
} from "../../terms/term.ts";
import type { Framework } from "../framework.ts";
import { errorOf, type Meaning, MEANINGS as M, named, throwing, withoutClosures } from "../matchers.ts";
import { tagsOf } from "../planning.ts";

const CONTEXT = memberOf(external("self"), "context");
const ofType =
  (name: string): Meaning =>
  (value) =>
    M.type(value, [literal(name)]);

const ASSERTIONS = named<Meaning>([
  [M.truthy, "assert"],
  [M.falsy, "refute"],
  [M.nearDelta, "assert_in_delta"],
  [() => FALSE, "flunk"],
]);

const FUNCTIONS = named<Meaning>([
  [(value) => value, "unquote Macro.escape match?"],
  [(value) => memberOf(value, "length"), "length Enum.count map_size"],
  [(error) => memberOf(error, "message"), "Exception.message"],
  [(value, [index]) => memberOf(value, `${index?.value}`.replace(/^:/, "")), "elem Enum.at Map.get Map.fetch!"],
  [M.null, "is_nil"],
  [M.empty, "Enum.empty?"],
  [M.contains, "String.contains? Enum.member?"],
  ...["binary", "integer", "float", "number", "list", "map", "atom", "tuple", "boolean"].map(
    (name): [Meaning, string] => [ofType(name), `is_${name}`],
  ),
]);

type Marks = Pick<Group, "disabled" | "tags">;
/** The tags that wait for the next test, by the group in which they stand. */
const waiting = new WeakMap<Group, Marks>();

function addTags({ disabled, tags }: Marks, given: Term, site: Site): void {
  for (const {
    name,
    parts: [value = TRUE],
  } of given.kind === "record" ? given.parts : [pair(`${given.value}`.slice(1), TRUE)]) {
    if (name === "skip") disableIf(disabled, "skipped", site, value);
    tags.push(...tagsOf(name, [value]));
  }
}

/** Set-up adds to the context what it returns, with or without `:ok` around it. */
function runSetup(run: Run, hook: Term): void {
  const context = run.fields.get(CONTEXT.key) ?? record([]);
  const returned = invoke(run, hook, [context]);
  const result = asWritten(returned === NOTHING ? (run.found.lastValue ?? NOTHING) : returned);
  const added = result.kind === "list" ? result.parts.at(-1) : result;
  if (added?.kind === "record") run.store(run.fields, CONTEXT.key, record([...context.parts, ...added.parts]));
}

function declare(run: Run, name: string, args: readonly Term[]): void {
  const { group, site } = run;
  const body = args.findLast(({ closure }) => closure);
  const title = isOperation(args[0], "template") ? "…" : (textOf(args[0]) ?? "");
  if (name.startsWith("setup")) {
    const hooks = (itemsOf(args[0] ?? NOTHING) ?? args).flatMap(
      (atom) => run.caller.get(`${atom.value}`.slice(1)) ?? [],
    );
    for (const hook of body ? [body] : hooks) group.before.push(() => runSetup(run, hook));
  } else if (name === "describe" && body) {
    const { found } = run;
    const inner = openGroup(group, title, site.line, new Findings());
    Object.assign(run, { group: inner, found: inner.found });
    invoke(run, body, []);
    Object.assign(run, { group, found });
  } else {
    const { disabled = [], tags = [] }: Partial<Marks> = waiting.get(group) ?? {};
    const off: Disabled[] = body && !run.context.inert ? [] : [{ how: "skipped", site }];
    waiting.delete(group);
    const read = (): void => void (body && invoke(run, body, [run.fields.get(CONTEXT.key) ?? CONTEXT]));
    run.plans.push({
      group,
      title,
      site,
      endLine: run.endLine(),
      row: run.context.row,
      dynamic: run.context.row !== undefined,
      focused: false,
      disabled: [...disabled, ...off],
      tags,
      read,
    });
  }
}

export const exUnit: Framework = {
  link(run, { package: owner, links, last: { name, args = [] } }) {
    if (owner === undefined || links.length > 1) return undefined;
    const [first = NOTHING, ...rest] = args;
    if (run.phase === "collecting" && /^(test|property|describe|setup(_all)?)$/.test(name)) declare(run, name, args);
    else if (ASSERTIONS.has(name)) run.assert(ASSERTIONS.get(name)!(withoutClosures(run, first), rest), name);
    else if (name === "assert_raise") {
      const error = errorOf(run, args.at(-1)!);
      const exact = args.length === 3 && textOf(rest[0]) !== undefined;
      run.assert(
        operate("&&", [
          throwing(error, exact ? [first] : args.slice(0, -1)),
          exact ? M.equals(memberOf(error, "message"), rest) : TRUE,
        ]),
        name,
      );
      return error;
    } else if (name.startsWith("refute_"))
      run.assert(not(opaque("custom", withoutClosures(run, first), literal(name))), name);
    else if (owner === "Enum" && /^(each|map|all\?)$/.test(name))
      return callbackMethod(run, memberOf(first, { each: "forEach", map: "map" }[name] ?? "every"), rest);
    else return FUNCTIONS.get(owner && owner !== "Kernel" ? `${owner}.${name}` : name)?.(first, rest);
    return NOTHING;
  },
  statement(run, value, node, scope) {
    const site = scope.siteOf(node);
    if (isOperation(value, "@tag"))
      addTags(
        remember(waiting as Map<Group, Marks>, run.group, () => ({ disabled: [], tags: [] })),
        value.parts[0]!,
        site,
      );
    else if (isOperation(value, "@moduletag") || isOperation(value, "@describetag"))
      addTags(run.group, value.parts[0]!, site);
    else if (node.kind === "variable" && node.target.kind !== "name" && run.phase === "test") {
      // A match that can fail raises, and so asserts.
      run.site = site;
      const condition = match(run, node.target, value, scope);
      if (condition.kind !== "literal") run.assert(condition, "=");
    }
  },
};
