/** Go's `testing` package. An `if` that fails the test asserts the opposite of its condition. */
import type { Func } from "../../../languages/code.ts";
import { Trait } from "../../../languages/facts.ts";
import { contains, spelling } from "../../../languages/walk.ts";
import type { Disabled } from "../../model.ts";
import { call, invoke } from "../../run/calls.ts";
import { closureOf } from "../../run/closures.ts";
import { openGroup } from "../../run/plan.ts";
import { Findings, type Run } from "../../run/run.ts";
import type { Scope } from "../../run/scope.ts";
import { lastCallSince } from "../../run/statements.ts";
import { itemsOf } from "../../terms/built-ins.ts";
import { asWritten, memberOf, operate } from "../../terms/operate.ts";
import { application, external, isNothing, list, literal, NOTHING, opaque, type Term } from "../../terms/term.ts";
import type { Framework } from "../framework.ts";
import { type Meaning, MEANINGS as M, named, withoutClosures } from "../matchers.ts";
import { isUncalled, planFunction, uncollected } from "../planning.ts";

export const T = external("context");
const SUITE = external("self");
const COLLECTED = /^(Test|Fuzz|Example)(?![a-z])/;

const binary =
  (operator: string): Meaning =>
  (first, [second = NOTHING]) =>
    operate(operator, [first, second]);

/** The standard library's ways to compare, by the last part of the package's path and the function's name. */
const COMPARISONS = named<Meaning>([
  [M.equals, "reflect.DeepEqual bytes.Equal slices.Equal maps.Equal cmp.Equal errors.Is"],
  [(first, [second = NOTHING]) => opaque("difference", first, second), "cmp.Diff"],
  [M.contains, "strings.Contains bytes.Contains slices.Contains"],
  [binary("starts"), "strings.HasPrefix"],
  [binary("ends"), "strings.HasSuffix"],
  [(first) => application(external(":abs"), [first]), "math.Abs"],
]);

/** A skip inside a subtest holds for that subtest alone. */
function subtest(run: Run, body: Term): void {
  const { assertions, skips } = run.found;
  const [made, skipped] = [assertions.length, skips.length];
  call(run, body, [T]);
  for (const { disabled, from } of skips.splice(skipped)) {
    for (const assertion of assertions.slice(Math.max(made, from)))
      assertion.disabled = [...assertion.disabled, disabled];
  }
}

function methodOfT(run: Run, name: string, args: readonly Term[]): Term | undefined {
  const body = args.findLast(({ closure }) => closure);
  if (/^((Error|Fatal)f?|Fail(Now)?)$/.test(name)) run.fail(name);
  else if (/^Skip(f|Now)?$/.test(name)) run.disable("skipped");
  else if (name === "Run" && body) subtest(run, body);
  else if (name === "T") return T;
  else if (!/^(Helper|Parallel|Logf?)$/.test(name)) return undefined;
  return NOTHING;
}

/** A build constraint leaves a file out unless its tags are set. */
function constraintOf({ file: { path, source } }: Scope): Disabled[] {
  return source.program.comments.flatMap(({ start, end }): Disabled[] => {
    const tags = /^\/\/go:build (.+)/.exec(source.text.slice(start, end))?.[1];
    return tags
      ? [
          {
            how: "skipped",
            condition: tags === "ignore" ? undefined : opaque("target", literal(tags)),
            site: { file: path, line: source.lines.at(start) },
          },
        ]
      : [];
  });
}

function planTests(run: Run, module: Scope): void {
  const { body } = module.file.source.program;
  const takesT = ({ params }: Func): boolean =>
    params.length === 1 && contains(params[0]!.type, (node) => spelling(node) === "testing.T");
  for (const test of module.values.values()) {
    const { closure } = test;
    if (closure?.node.kind !== "function" || closure.node.name === "TestMain") continue;
    const isCollected = COLLECTED.test(closure.node.name);
    if (!isCollected && !(takesT(closure.node) && isUncalled(run, closure))) continue;
    planFunction(run, run.group, closure, {
      disabled: isCollected ? [] : [uncollected(closure)],
      read: () => void invoke(run, test, [T]),
    });
  }
  // The methods of a testify suite.
  const methods = body.flatMap((block) =>
    block.kind === "type" && block.traits & Trait.Extension
      ? block.members.flatMap((member) => (member.kind === "function" ? { suite: block.name, member } : []))
      : [],
  );
  const read = (member: Func) => (): void => {
    const method = closureOf(run, member, module);
    invoke(run, { ...method, closure: { ...method.closure!, self: SUITE } }, []);
  };
  for (const { suite, member } of methods.filter((method) => /^Test(?![a-z])/.test(method.member.name))) {
    const group = openGroup(run.group, suite, module.siteOf(member).line, new Findings());
    group.before = methods
      .filter((other) => other.suite === suite && /^Setup(Suite|Test)$/.test(other.member.name))
      .map((other) => read(other.member));
    planFunction(run, group, closureOf(run, member, module).closure!, { read: read(member) });
  }
}

export const testing: Framework = {
  link(run, { package: owner, links, last: { name, args = [] } }) {
    const [first = NOTHING, ...rest] = args;
    if (owner === "context" || (owner === "self" && /^(Run|T)$/.test(name))) return methodOfT(run, name, args);
    if (owner === "" && name === "recover") return opaque("thrown", lastCallSince(run, 0) ?? NOTHING);
    if (owner === "" && name === "append") {
      const items = isNothing(first) ? [] : itemsOf(asWritten(first));
      return items && list([...items, ...rest.map((item) => ({ ...item, site: run.site }))]);
    }
    if (name === "Error" && args.length === 0 && links.at(-1)!.receiver)
      return memberOf(links.at(-1)!.receiver!, "message");
    return links.length === 1
      ? COMPARISONS.get(`${owner?.split("/").at(-1)}.${name}`)?.(withoutClosures(run, first), rest)
      : undefined;
  },
  collect(run, module) {
    run.group.disabled.push(...constraintOf(module));
    if (module.file.path.endsWith("_test.go")) planTests(run, module);
  },
};
