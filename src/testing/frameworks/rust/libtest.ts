/** Rust's built-in test harness, its assertion macros, and the attributes of rstest and test-case. */
import type { Func } from "../../../languages/code.ts";
import { Trait } from "../../../languages/facts.ts";
import type { Disabled } from "../../model.ts";
import { invoke } from "../../run/calls.ts";
import { disableIf, type Group, openGroup } from "../../run/plan.ts";
import { Findings, type Run } from "../../run/run.ts";
import type { Closure, Scope } from "../../run/scope.ts";
import { asWritten, memberOf, not, operate } from "../../terms/operate.ts";
import {
  application,
  external,
  FALSE,
  fieldIn,
  isOperation,
  list,
  literal,
  NOTHING,
  opaque,
  subterms,
  type Term,
} from "../../terms/term.ts";
import { isVariant, payloadOf, variant } from "../../terms/variants.ts";
import type { Framework } from "../framework.ts";
import { type Meaning, MEANINGS as M, named, negated, throwing, thrownBy, withoutClosures } from "../matchers.ts";
import { isUncalled, planFunction, uncollected } from "../planning.ts";

const MACROS = named<Meaning>([
  [M.truthy, "assert! debug_assert! assert_matches!"],
  [M.equals, "assert_eq! debug_assert_eq!"],
  [negated(M.equals), "assert_ne! debug_assert_ne!"],
  [() => FALSE, "panic! unreachable!"],
]);

const same: Meaning = (value) => value;
const METHODS = named<Meaning>([
  [same, "iter into_iter clone cloned copied to_owned to_string to_vec into as_str as_ref as_slice collect"],
  [(value) => payloadOf(value, "Ok"), "unwrap expect"],
  [(value) => payloadOf(value, "Err"), "unwrap_err expect_err"],
  [(value) => isVariant(value, "Some"), "is_some"],
  [(value) => isVariant(value, "Ok"), "is_ok"],
  [(value) => isVariant(value, "Err"), "is_err"],
  [(value) => operate("==", [value, external(":None")]), "is_none"],
  [(value) => memberOf(value, "length"), "len"],
  [M.empty, "is_empty"],
  [M.contains, "contains"],
  [(value, [start = NOTHING]) => operate("starts", [value, start]), "starts_with"],
  [(value) => application(external(":abs"), [value]), "abs"],
]);

/** An attribute's name and arguments. */
function attributesOf({ decorators }: Pick<Closure, "decorators">): [name: string, args: readonly Term[]][] {
  return decorators.flatMap((term) =>
    isOperation(term, "attribute") ? [[`${term.parts[0]!.value}`, term.parts.slice(1)]] : [],
  );
}

function wordsOf(args: readonly Term[]): string {
  return subterms(args)
    .flatMap(({ kind, name, value }) => (kind === "literal" ? `${value}` : kind === "pair" ? name : []))
    .join(" ");
}

function reasonsIn(closure: Closure): Disabled[] {
  const reasons: Disabled[] = [];
  attributesOf(closure).forEach(([name, args], index) => {
    const site = closure.scope.siteOf(closure.node.decorators[index] ?? closure.node);
    const condition = (terms: readonly Term[]): Term => opaque("target", literal(wordsOf(terms)));
    if (name === "ignore") disableIf(reasons, "skipped", site);
    else if (name === "cfg_attr" && /\bignore\b/.test(wordsOf(args.slice(1))))
      disableIf(reasons, "skipped", site, condition(args.slice(0, 1)));
    else if (name === "cfg" && wordsOf(args) !== "test") disableIf(reasons, "skipped", site, not(condition(args)));
  });
  return reasons;
}

function readTest(run: Run, test: Term): void {
  const closure = test.closure!;
  const attributes = attributesOf(closure);
  const rows = attributes.flatMap(([name, args], index) =>
    /^(test_)?case(::|\.|$)/.test(name)
      ? { ...list(args), site: closure.scope.siteOf(closure.node.decorators[index]!) }
      : [],
  );
  const read = (): void => void invoke(run, test, rows.length > 0 ? run.choose(closure, rows).parts : []);
  const index = attributes.findIndex(([name]) => name === "should_panic");
  if (index < 0) return read();
  const error = thrownBy(run, read);
  const args = attributes[index]![1];
  run.site = closure.scope.siteOf(closure.node.decorators[index]!);
  run.assert(throwing(error, [fieldIn(args, "expected") ?? args[0] ?? NOTHING]), "should_panic");
}

function planTests(run: Run, group: Group, scope: Scope): void {
  for (const [name, value] of scope.values) {
    const { closure } = value;
    if (closure?.node.kind === "type" && closure.node.role === "namespace") {
      const inner = openGroup(group, name, scope.siteOf({ start: closure.node.at }).line, new Findings());
      inner.disabled = reasonsIn(closure);
      planTests(run, inner, closure.members!);
    } else if (closure?.node.kind === "function") {
      const isTest = attributesOf(closure).some(([attribute]) => /(^|[:._])(rs)?test(_case)?$/.test(attribute));
      const mayHaveBeen =
        (closure.node as Func).params.length === 0 &&
        !(closure.node.traits & Trait.Exported) &&
        name !== "main" &&
        isUncalled(run, closure);
      if (isTest || mayHaveBeen)
        planFunction(run, group, closure, {
          disabled: isTest ? reasonsIn(closure) : [uncollected(closure)],
          read: () => readTest(run, value),
        });
    }
  }
}

export const libtest: Framework = {
  link(run, { package: owner, last: { name, args = [], receiver }, term }) {
    const [first = NOTHING, ...rest] = args.map((argument) =>
      MACROS.has(name) ? withoutClosures(run, argument) : argument,
    );
    if (MACROS.has(name) && !(run.context.deferred && name === "panic!")) {
      run.assert(MACROS.get(name)!(first, rest), name);
      return NOTHING;
    }
    if (owner === "" && /^(Some|Ok|Err)$/.test(name)) return variant(name, args.map(asWritten));
    if (name === "matches!" || (owner === "" && name === "from")) return first;
    if (name === "cfg!") return opaque("target", literal(wordsOf(args)));
    const isOwn = term.parts[0]?.symbol && !/^(clone|len|is_empty)$/.test(name);
    return receiver && !isOwn ? METHODS.get(name)?.(receiver, args) : undefined;
  },
  collect: (run, module) => planTests(run, run.group, module),
};
