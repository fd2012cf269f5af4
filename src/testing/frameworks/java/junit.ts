/** Finds tests as JUnit 3, 4 and 5 do, with their set-up, tables and conditions. */
import type { Func, TypeDeclaration } from "../../../languages/code.ts";
import { Trait } from "../../../languages/facts.ts";
import { operandsOf } from "../../../languages/walk.ts";
import type { Disabled } from "../../model.ts";
import { invoke } from "../../run/calls.ts";
import { closureOf, settle } from "../../run/closures.ts";
import { lineageOf, TEST_OBJECT } from "../../run/names.ts";
import { disableIf, type Group, openGroup } from "../../run/plan.ts";
import { Findings, type Run } from "../../run/run.ts";
import type { Closure } from "../../run/scope.ts";
import { itemsOf } from "../../terms/built-ins.ts";
import { asWritten, not } from "../../terms/operate.ts";
import { fieldIn, list, literal, NOTHING, NULL, opaque, positional, type Term, textOf } from "../../terms/term.ts";
import { chainOf, type Link } from "../chain.ts";
import type { Framework } from "../framework.ts";
import { throwing, thrownBy } from "../matchers.ts";
import { isUncalled, planFunction, uncollected } from "../planning.ts";

const TEST = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)$/;
const PLATFORM = /^(Dis|En)abled(On(Os|Jre)|ForJreRange|InNativeImage)$/;

const annotationsOf = ({ decorators }: Closure): Link[] => decorators.map((term) => chainOf(term).last);
const valuesOf = ({ args = [] }: Link): readonly Term[] => {
  const value = fieldIn(args, "value") ?? positional(args)[0] ?? args[0]?.parts[0];
  return value ? (itemsOf(asWritten(value)) ?? [value]) : [];
};

function marksOn(closure: Closure): Pick<Group, "disabled" | "tags"> {
  const [disabled, tags]: [Disabled[], string[]] = [[], []];
  annotationsOf(closure).forEach((annotation, index) => {
    const { name, args = [] } = annotation;
    const site = closure.scope.siteOf(closure.node.decorators[index]!);
    if (name === "Disabled" || name === "Ignore" || fieldIn(args, "enabled")?.value === false)
      disableIf(disabled, "skipped", site);
    else if (/^(Dis|En)abled/.test(name))
      disableIf(disabled, "skipped", site, opaque(PLATFORM.test(name) ? "lacks module" : name, literal(name), ...args));
    else if (name === "Tag") tags.push(...valuesOf(annotation).flatMap((tag) => textOf(tag) ?? []));
  });
  return { disabled, tags };
}

/** A cell of `@CsvSource`, as the parameter's type converts it. */
function cell(text: string, { params }: Func, index: number): Term {
  const isText =
    !operandsOf(params[index]?.type, "primitive") &&
    !/^(Integer|Long|Double|Boolean)$/.test(params[index]?.type?.kind === "name" ? params[index].type.name : "");
  if (text === "") return NULL;
  return literal(
    isText ? text.replace(/^'(.*)'$/, "$1") : /^(true|false)$/.test(text) ? text === "true" : Number(text),
  );
}

function rowsOf(run: Run, closure: Closure, methods: ReadonlyMap<string, Term>): Term[] {
  const node = closure.node as Func;
  return annotationsOf(closure).flatMap((annotation): Term[] => {
    const values = valuesOf(annotation);
    const row = (items: Term[], { site }: Term): Term => ({ ...list(items), site: site ?? closure.scope.siteOf(node) });
    switch (annotation.name) {
      case "ValueSource":
        return values.map((value) => row([value], value));
      case "NullSource":
        return [row([NULL], NULL)];
      case "CsvSource": {
        const cells = new RegExp(
          `(?:'[^']*'|[^${(textOf(fieldIn(annotation.args, "delimiter")) ?? ",").replace(/\W/g, "\\$&")}])+|(?<=,|^)(?=,|$)`,
          "g",
        );
        const lines = (value: Term): string[] => (textOf(value) ?? "").split("\n").filter((line) => line.trim());
        const given = fieldIn(annotation.args, "textBlock");
        return (given ? [given] : values).flatMap((value) =>
          lines(value).map((line) =>
            row(
              (line.match(cells) ?? []).map((text, index) => cell(text.trim(), node, index)),
              value,
            ),
          ),
        );
      }
      case "MethodSource":
        return (values.length > 0 ? values.map(textOf) : [node.name]).flatMap((name) => {
          const factory = methods.get(`static ${name}`);
          const rows = factory ? invoke(run, factory, []) : opaque("source", literal(name));
          return (itemsOf(asWritten(rows)) ?? [opaque("each", settle(run, rows))]).map((item) =>
            item.kind === "list" && node.params.length > 1 ? item : row([item], item),
          );
        });
      default:
        return [];
    }
  });
}

function readTest(run: Run, test: Term, methods: ReadonlyMap<string, Term>): void {
  const closure = test.closure!;
  const rows = rowsOf(run, closure, methods);
  const unknown = (closure.node as Func).params.map((_, index) => opaque("parameter", literal(index)));
  const read = (): void => void invoke(run, test, rows.length > 0 ? run.choose(closure, rows).parts : unknown);
  const expected = annotationsOf(closure)
    .map(({ args }) => fieldIn(args, "expected") ?? fieldIn(args, "expectedExceptions"))
    .find(Boolean);
  if (!expected) return read();
  const error = thrownBy(run, read);
  run.site = closure.scope.siteOf(closure.node);
  run.assert(throwing(error, [expected]), "expected");
}

function planClass(run: Run, outer: Group, type: Term): void {
  const lineage = lineageOf(type).map(({ closure }) => closure!);
  const [own] = lineage as [Closure];
  const methods = new Map<string, Term>();
  for (const { node, members } of lineage.toReversed()) {
    for (const member of (node as TypeDeclaration).members) {
      if (member.kind !== "function" || !member.body) continue;
      const method = closureOf(run, member, members!);
      methods.set(member.traits & Trait.Static ? `static ${member.name}` : `${member.name}/${member.params.length}`, {
        ...method,
        closure: { ...method.closure!, self: TEST_OBJECT },
      });
    }
  }
  const group = Object.assign(
    openGroup(outer, own.node.name, own.scope.siteOf({ start: own.node.at }).line, new Findings()),
    marksOn(own),
  );
  const isJUnit3 = lineage.some(({ bases }) => bases!.some(({ name }) => name.endsWith("TestCase")));
  const marked = (pattern: RegExp, name: string): Term[] =>
    [...methods.values()].filter(
      ({ closure }) =>
        annotationsOf(closure!).some((annotation) => pattern.test(annotation.name)) ||
        (isJUnit3 && closure!.node.name.startsWith(name)),
    );
  const [before, after, tests] = [marked(/^Before/, "setUp"), marked(/^After/, "tearDown"), marked(TEST, "test")];
  group.before.push(
    () => run.instances.set(TEST_OBJECT.key, type),
    ...before.map((hook) => () => invoke(run, hook, [])),
  );
  group.after.push(...after.map((hook) => () => invoke(run, hook, [])));
  for (const method of own.node.traits & Trait.Abstract ? [] : methods.values()) {
    const closure = method.closure!;
    const isTest = tests.includes(method) && !(closure.node.traits & (Trait.Private | Trait.Static));
    const mayHaveBeen =
      (closure.node as Func).params.length === 0 &&
      !before.includes(method) &&
      !after.includes(method) &&
      !annotationsOf(closure).some(({ name }) => name === "Override");
    if (!isTest && !(mayHaveBeen && /Test/.test(own.scope.file.path) && isUncalled(run, closure))) continue;
    const { disabled, tags } = marksOn(closure);
    const dynamic = (closure.node as Func).params.length > 0;
    planFunction(run, group, closure, {
      tags,
      dynamic,
      disabled: isTest ? disabled : [uncollected(closure)],
      read: () => readTest(run, method, methods),
    });
  }
  for (const nested of own.members!.values.values()) {
    if (nested.closure?.node.kind === "type" && annotationsOf(nested.closure).some(({ name }) => name === "Nested"))
      planClass(run, group, nested);
  }
}

export const junit: Framework = {
  isTest: () => true,
  link(run, { package: owner, last: { name, args = [] }, term }) {
    if (owner === undefined) return undefined;
    if (run.phase === "collecting" && /^[A-Z]/.test(name) && /^(\*|org\.(junit|testng))/.test(owner)) return term;
    if (!/^assume(True|False|NotNull)$/.test(name)) return undefined;
    const condition = args.find((argument) => textOf(argument) === undefined) ?? NOTHING;
    run.disable("skipped", name === "assumeFalse" ? condition : not(condition));
    return NOTHING;
  },
  collect(run, module) {
    for (const value of module.values.values())
      if (value.closure?.node.kind === "type") planClass(run, run.group, value);
  },
};
