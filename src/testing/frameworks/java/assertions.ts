/** Reads JUnit's, AssertJ's, Truth's and Hamcrest's assertions. */
import { call } from "../../run/calls.ts";
import type { Run } from "../../run/run.ts";
import { itemsOf } from "../../terms/built-ins.ts";
import { memberOf, not, operate } from "../../terms/operate.ts";
import { isOperation, list, NOTHING, pair, record, type Term, textOf } from "../../terms/term.ts";
import { type Chain, chainOf, type Link } from "../chain.ts";
import type { Framework } from "../framework.ts";
import { custom, errorOf, MEANINGS, throwing, withoutClosures } from "../matchers.ts";
import { FLUENT, HAMCREST, STANDARD, STATIC } from "./matchers.ts";

const STARTS = /^(assertThat|then|that|assertThatThrownBy|assertThatCode|assertThat\w*Exception(OfType)?)$/;
/** Links that describe an assertion, or lead to a part of its subject. */
const PASSES_ON =
  /^(as|describedAs|with(FailMessage)?|usingRecursiveComparison|inOrder|isWithin|hasMessageThat|hasCauseThat|extracting)$/;

const isText = (term: Term | undefined): boolean => textOf(term) !== undefined || isOperation(term, "template");

function staticAssertion(run: Run, { name, args = [] }: Link): Term | undefined {
  if (/^assert(Throws(Exactly)?|DoesNotThrow)$/.test(name)) {
    const [type, action] = args.filter((argument) => !isText(argument));
    const error = errorOf(run, action ?? type!);
    run.assert(action ? throwing(error, [type!]) : not(error), name);
    return action ? error : error.parts[0];
  }
  if (/^assert(All|Timeout\w*)$/.test(name)) {
    for (const check of args.flatMap((argument) => itemsOf(argument) ?? argument))
      if (check.closure) call(run, check, []);
    return NOTHING;
  }
  const [meaning, arity] = STATIC.get(name) ?? [];
  if (!meaning) return undefined;
  // JUnit 4 takes the message first, and JUnit 5 last.
  const leads =
    args.length > arity! + 1 &&
    isText(args[0]) &&
    !run.around.graph.source(run.site.file).text.includes("org.junit.jupiter");
  const [first = NOTHING, second = NOTHING, delta] = args
    .slice(leads ? 1 : 0)
    .map((argument) => withoutClosures(run, argument));
  const isNear =
    name === "assertEquals" && delta && !isText(delta) && !isOperation(delta, "function") && delta.value !== 0;
  run.assert(isNear ? MEANINGS.nearDelta(second, [first, delta]) : meaning(first, [second]), name);
  return name === "assertInstanceOf" ? second : NOTHING;
}

function fitsMatcher(subject: Term, expected: Term): Term {
  if (isOperation(expected, "not")) return not(fitsMatcher(subject, expected.parts[0]!));
  if (isOperation(expected, "sized")) return fitsMatcher(memberOf(subject, "length"), expected.parts[0]!);
  return expected.kind === "call" &&
    expected.parts[0]!.kind === "external" &&
    /^[*:]|hamcrest/.test(expected.parts[0]!.name) &&
    /[.:][a-z]\w*$/.test(expected.parts[0]!.name)
    ? custom("matcher")(subject, [expected])
    : operate("==", [subject, expected]);
}

function fluent(run: Run, { links, last, term }: Chain, start: number): Term {
  const { name: opening, args: [given = NOTHING, ...matchers] = [] } = links[start]!;
  const args = (last.args ?? []).map((argument) => withoutClosures(run, argument));
  if (last === links[start]) {
    if (matchers.length > 0) run.assert(fitsMatcher(matchers.at(-2) ?? given, matchers.at(-1)!), "assertThat");
    else if (opening === "assertThatThrownBy") run.assert(errorOf(run, given), opening);
    return term;
  }
  if (PASSES_ON.test(last.name)) return term;
  const action =
    links.find(({ name }) => name === "isThrownBy")?.args?.[0] ?? (/Thrown|Code/.test(opening) ? given : undefined);
  let subject = action ? errorOf(run, action) : withoutClosures(run, given);
  for (const { name, args: [field] = [] } of links.slice(start + 1, -1)) {
    if (name === "hasMessageThat") subject = memberOf(subject, "message");
    else if (name === "hasCauseThat" || name === "extracting")
      subject = memberOf(subject, textOf(field) ?? field?.name ?? name);
  }
  const tolerance = links.find(({ name }) => name === "isWithin")?.args?.[0];
  if (last.name === "isThrownBy") run.assert(throwing(subject, [given]), last.name);
  else if (last.name === "doesNotThrowAnyException") run.assert(not(subject), last.name);
  else
    run.assert(
      tolerance
        ? MEANINGS.nearDelta(subject, [args[0] ?? NOTHING, tolerance])
        : (FLUENT.get(last.name) ?? custom(last.name))(subject, args),
      last.name,
    );
  return term;
}

const startOf = ({ package: owner, links }: Chain): number =>
  owner === undefined ? -1 : links.findIndex(({ name, args }) => args && STARTS.test(name));

/** `List.of(…)`, `Arguments.of(…)` and their like. */
function collectionOf({ links, last: { name, args = [] } }: Chain): Term | undefined {
  const holder = links.at(-2)?.name ?? "";
  if (
    name === "of" &&
    holder.endsWith("Map") &&
    args.every((key, index) => index % 2 === 1 || key.kind === "literal")
  ) {
    return record(
      args.flatMap((key, index) => (index % 2 === 0 ? pair(`${key.value}`, args[index + 1] ?? NOTHING) : [])),
    );
  }
  const isList =
    /^(asList|singletonList|emptyList|arguments)$/.test(name) ||
    (name === "of" && /(List|Set|Stream|Arguments)$/.test(holder));
  return isList ? list(args) : undefined;
}

export const assertions: Framework = {
  link(run, chain) {
    const { package: owner, links, last, term } = chain;
    const start = startOf(chain);
    if (start >= 0) return fluent(run, chain, start);
    if (owner !== undefined && !links.slice(0, -1).some(({ args }) => args)) {
      const isMatcher =
        /^(\*|org\.hamcrest|)$/.test(owner) && (links.length === 1 || links[0]!.name.endsWith("Matchers"));
      const known =
        staticAssertion(run, last) ??
        collectionOf(chain) ??
        (isMatcher ? HAMCREST.get(last.name)?.(last.args ?? []) : undefined);
      if (known) return known;
    }
    const isOwn = term.parts[0]?.symbol && !/^(equals|size|isEmpty)$/.test(last.name);
    const fits = last.receiver && !isOwn && last.args!.length === (/^(equals|contains|get)$/.test(last.name) ? 1 : 0);
    return fits ? STANDARD.get(last.name)?.(last.receiver!, last.args!) : undefined;
  },
  statement(run, value, node) {
    const chain = chainOf(value);
    const subject = chain.links[startOf(chain)]?.args?.[0];
    if (subject && node.kind === "call")
      run.under({ inert: "not called" }, () => run.assert(withoutClosures(run, subject), "assertThat"));
  },
};
