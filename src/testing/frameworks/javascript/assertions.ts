/** Reads `expect(…)`, `assert…`, `should`, supertest, waits and type tests into assertions. */
import type { Node } from "../../../languages/code.ts";
import { remember } from "../../../report/collections.ts";
import { call, invoke } from "../../run/calls.ts";
import { settle } from "../../run/closures.ts";
import type { Run } from "../../run/run.ts";
import type { Scope, TestFile } from "../../run/scope.ts";
import { memberOf, not, operate } from "../../terms/operate.ts";
import { Has, isOperation, literal, NOTHING, opaque, type Term } from "../../terms/term.ts";
import { type Chain, chainOf, type Link } from "../chain.ts";
import type { Framework } from "../framework.ts";
import { custom, errorOf, type Meaning, MEANINGS, throwing, withoutClosures } from "../matchers.ts";
import { ASSERT, ASYMMETRIC, EXPECT, EXPECT_PROPERTIES, responseChecks } from "./matchers.ts";
import { testLinks } from "./packages.ts";

const THROWS = /^(toThrow(Error)?(Matching\w+)?|throws?|Throw|rejectedWith|rejected)$/;
const ASSERT_THROWS =
  /^(throws(Async)?|rejects|isRejected|assertThrows|assertRejects|doesNotThrow|doesNotReject|notThrows(Async)?)$/;
const WAITS =
  /^(waitFor|waitUntil|waitForElementToBeRemoved|waitForSelector|waitForFunction|waitForURL|(find|get)(All)?By[A-Z]\w+)$/;
/** The matchers of assertions that only the type checker makes. */
export const TYPE_CHECK = "(type)";
export const TYPE_ERROR = "@ts-expect-error";

/** The links from the subject on, for a chain that starts with `expect(subject)` or `subject.should`. */
function expectationIn(chain: Chain): { subject: Term; links: Link[]; polls: boolean } | undefined {
  const should = chain.links.findIndex(({ name, receiver }) => name === "should" && receiver);
  if (should >= 0)
    return { subject: chain.links[should]!.receiver!, links: chain.links.slice(should + 1), polls: false };
  const links = testLinks(chain);
  const start = links?.findIndex(({ args }) => args) ?? -1;
  if (!links || !/^expect(TypeOf)?$/.test(links[0]?.name ?? "") || start < 0 || start > 1) return undefined;
  if (start === 1 && !/^(soft|poll|element)$/.test(links[1]!.name)) return undefined;
  return {
    subject: links[start]!.args![0] ?? NOTHING,
    links: links.slice(start + 1),
    polls: start === 1 && links[1]!.name !== "soft",
  };
}

function expectation(run: Run, chain: Chain): Term | undefined {
  const found = expectationIn(chain);
  if (!found || /^(then|catch|finally)$/.test(chain.last.name)) return undefined;
  const { links, polls } = found;
  const last = links.at(-1);
  if (!last)
    return chain.links[0]!.name === "expectTypeOf" && chain.last.args!.length === 0
      ? call(run, chain.term.parts[0]!, [run.typeArgs()[0] ?? NOTHING])
      : chain.term;
  const has = (pattern: RegExp): boolean => links.some(({ name }) => pattern.test(name));
  const rejects = has(/^(rejects|rejected|rejectedWith)$/);
  const waits =
    polls ||
    rejects ||
    has(/^(resolves|eventually|toPass)$/) ||
    (chain.package?.includes("playwright") === true &&
      /^to(Have[A-Z]|Be(Visible|Hidden|Checked|Enabled|Disabled)|ContainText)/.test(last.name) &&
      !/Length|Property/.test(last.name));
  let subject = polls || last.name === "toPass" ? call(run, found.subject, []) : found.subject;
  if (rejects || THROWS.test(last.name)) subject = errorOf(run, subject, [], rejects || has(/^resolves$/));
  for (const { name, args } of links.slice(0, -1)) {
    if (name === "property" && args) subject = memberOf(subject, `${args[0]?.value}`);
    else if (/^length(Of)?$/.test(name) && !args) subject = memberOf(subject, "length");
  }
  const args = [
    ...(last.args ?? []).map((argument) => withoutClosures(run, argument)),
    ...(chain.links[0]!.name === "expectTypeOf" ? run.typeArgs() : []),
  ];
  const meaning = THROWS.test(last.name)
    ? throwing
    : ((last.args ? EXPECT : EXPECT_PROPERTIES).get(last.name) ?? ownMatcher(run, last.name) ?? custom(last.name));
  const never = has(/^not$/) && meaning === MEANINGS.called;
  const predicate = (never ? MEANINGS.notCalled : meaning)(withoutClosures(run, subject), args);
  const held = has(/^not$/) && !never ? not(predicate) : predicate;
  run.assert(
    rejects && meaning !== throwing ? operate("&&", [subject, held]) : held,
    chain.links[0]!.name === "expectTypeOf" ? TYPE_CHECK : last.name,
    waits,
  );
  return chain.term;
}

/** A matcher given to `expect.extend` means whatever its `pass` does. */
function ownMatcher(run: Run, name: string): Meaning | undefined {
  const implementation = run.matchers.get(name);
  return implementation && ((subject, args) => memberOf(call(run, implementation, [subject, ...args]), "pass"));
}

/** `expect.assertions(2)`, `expect.fail()` and asymmetric matchers. */
function expectStatic(run: Run, links: readonly Link[]): Term | undefined {
  const { name, args = [] } = links.at(-1)!;
  if (name === "assertions" || name === "hasAssertions") run.found.counted = true;
  else if (name === "extend")
    for (const part of args[0]?.parts ?? []) run.matchers.set(part.name, part.parts[0] ?? NOTHING);
  else if (name === "fail" || name === "unreachable") run.fail(name);
  else if (links[1]?.name === "not") return opaque("matcher", literal("custom"), literal(`not ${name}`), ...args);
  else return ASYMMETRIC.get(name)?.(args.map((argument) => withoutClosures(run, argument)));
  return NOTHING;
}

function assertion(run: Run, chain: Chain, { name, args = [] }: Link, isAssert: boolean): Term | undefined {
  const [subject = NOTHING, ...rest] = args;
  const waits = /Async|[Rr]eject/.test(name);
  if (ASSERT_THROWS.test(name)) {
    const error = errorOf(run, subject, [], waits);
    // In Node, a text in this place is the message to fail with.
    const descriptions = rest.filter(
      ({ value }) => typeof value !== "string" || !/^assert(\/strict)?$/.test(chain.package!),
    );
    run.assert(
      /^(doesNot|not)/.test(name)
        ? not(error)
        : throwing(
            error,
            descriptions.map((part) => withoutClosures(run, part)),
          ),
      name,
      waits,
    );
    return error;
  }
  const [meaning, arity] = ASSERT.get(name) ?? (isAssert ? [custom(name), undefined] : []);
  if (!meaning) return undefined;
  const coerces =
    /^(equal|deepEqual)$/.test(name) &&
    chain.package === "assert" &&
    !chain.links.some((link) => link.name === "strict");
  run.assert(
    meaning(
      withoutClosures(run, subject),
      rest.slice(0, arity).map((part) => withoutClosures(run, part)),
    ),
    coerces ? "==" : name,
  );
  return NOTHING;
}

function response(run: Run, { last }: Chain): Term {
  const [receiver, callbacks] = [settle(run, last.receiver!), last.args!.filter(({ closure }) => closure)];
  const values = last.args!.filter(({ closure, name }) => !closure && name !== "context");
  const made = run.found.assertions.length;
  if (values.length > 0) run.assert(responseChecks(receiver, values), "expect");
  for (const callback of callbacks)
    invoke(run, callback, last.name === "end" || values.length > 0 ? [NOTHING, receiver] : [receiver]);
  run.pending.push(...run.found.assertions.slice(made));
  return receiver;
}

/** A wait fails the test when it times out, so it asserts its condition. */
function wait(run: Run, { last: { name, args = [] }, term }: Chain): Term {
  const made = run.found.assertions.length;
  const result = args[0]?.closure ? call(run, args[0], []) : settle(run, term);
  if (run.found.assertions.length === made)
    run.assert(
      isOperation(result, "function") || result.kind === "literal" ? opaque("completes", result) : result,
      name,
    );
  if (!name.startsWith("get")) run.pending.push(...run.found.assertions.slice(made));
  return result;
}

const typeErrorLines = new WeakMap<TestFile, Set<number>>();

function expectsTypeError({ file }: Scope, node: Node): boolean {
  const { text, lines, program } = file.source;
  const marked = remember(typeErrorLines as Map<TestFile, Set<number>>, file, () => {
    const comments = program.comments.filter(({ start, end }) => text.slice(start, end).includes(TYPE_ERROR));
    return new Set(comments.map(({ end }) => lines.at(end - 1) + 1));
  });
  return marked.size > 0 && marked.has(lines.at(node.start));
}

/** `type _ = Expect<Equal<A, B>>`. */
function typeAssertion(run: Run, { name, parts: [base, check] }: Term): void {
  if (!name.startsWith("type generic") || !check || !/(^|[ #])(Expect|Assert)\w*$/.test(base!.name)) return;
  const [relation, ...types] = check.name.startsWith("type generic") ? check.parts : [NOTHING, check];
  const [subject = NOTHING, ...rest] = types.sort((a, b) => (b.has & Has.Product) - (a.has & Has.Product));
  run.assert(custom(`type ${relation!.name.split(/[ #]/).at(-1)}`)(subject, rest), TYPE_CHECK);
}

export const assertions: Framework = {
  properties: new Set([...EXPECT_PROPERTIES.keys(), "rejected"]),
  link(run, chain) {
    const expected = expectation(run, chain);
    if (expected || !chain.last.args) return expected;
    const { last, package: owner } = chain;
    if (owner === "supertest" && last.receiver && /^(expect|end)$/.test(last.name)) return response(run, chain);
    const links = testLinks(chain);
    const waits = owner?.startsWith("@testing-library/") || (links && !/^(get|find)/.test(last.name));
    if (waits && WAITS.test(last.name)) return wait(run, chain);
    const first = links?.[0]?.name;
    if (first === "expect") return expectStatic(run, links!);
    if (first === "assert") return assertion(run, chain, links!.at(-1)!, true);
    if (owner === "context" && first === "()" && last.args![0]) return assertion(run, chain, { name: "fail" }, true);
    if (owner === "context" && first === "plan") run.found.counted = true;
    const isGlobalFail = owner === "" && first === "fail";
    return links?.length === 1 && (owner === "context" || isGlobalFail)
      ? assertion(run, chain, last, false)
      : undefined;
  },
  statement(run, value, node, scope) {
    if (node.kind === "type") return typeAssertion(run, value);
    if (expectsTypeError(scope, node)) {
      run.site = scope.siteOf(node);
      return run.assert(custom("type error")(settle(run, value), []), TYPE_ERROR);
    }
    const unfinished = node.kind !== "variable" && node.kind !== "assign" && expectationIn(chainOf(value));
    if (!unfinished) return;
    const subject = unfinished.subject.closure ? errorOf(run, unfinished.subject) : unfinished.subject;
    run.under({ inert: "not called" }, () =>
      run.assert(subject.kind === "literal" ? literal(true) : subject, "expect"),
    );
  },
};
