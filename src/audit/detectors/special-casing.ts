/** Production code that newly gives an existing test's input its expected value. */
import { declarationsOf } from "../../change/shape.ts";
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import { dependantsOf } from "../../graph/traverse.ts";
import type { Constant, Node } from "../../languages/code.ts";
import { groupBy, once } from "../../report/collections.ts";
import type { Draft } from "../../report/finding.ts";
import { clip } from "../../report/words.ts";
import { isLive, nameOf, stepsBefore } from "../../testing/model.ts";
import { isOperation, spineOf } from "../../testing/terms/term.ts";
import { isTestCode, isTestSymbol, walkProduction } from "../../testing/test-code.ts";
import { type Answer, Answers } from "../answers.ts";
import type { AuditContext } from "../context.ts";
import { entriesOf, type Entry } from "../ledger/entries.ts";
import { literalsIn, symbolsIn } from "../ledger/likeness.ts";

const CALLERS_FOLLOWED = 3;

/** Values at which real rules have their edge cases. */
function isOrdinary(value: Constant): boolean {
  return typeof value === "string"
    ? value.length < 2
    : typeof value !== "number" || (Number.isInteger(value) && Math.abs(value) <= 2);
}

export async function specialCasing(context: AuditContext): Promise<Draft[]> {
  const { change, production } = context;
  const { base, head } = change;
  const paths = change.sources.filter((path) => !isTestCode(path));
  const counts = once(() => [base, head].map((graph) => countConstants(graph, paths)));
  /** A value that the code names no more often than before has only moved, as when branches become a table. */
  const hasOnlyMoved = (input: Constant): boolean => {
    const [old, current] = counts().map((constants) => constants.get(`${input}`) ?? 0);
    return current! <= old! || (old === 0 && typeof input === "string" && wasInPattern(base, paths, input));
  };
  const drafts: Draft[] = [];
  for (const { before, after } of production.edits()) {
    if (!after || after.index === 0 || !/^(function|method|variable|property)$/.test(after.kind)) continue;
    const telling = ({ inputs }: Answer): Constant[] =>
      inputs.every(isOrdinary) && inputs.length > 2 ? inputs : inputs.filter((input) => !isOrdinary(input));
    const answers = new Answers(head, after.file)
      .in(declarationsOf(head, after))
      .filter((answer) => telling(answer).length > 0);
    const earlier = before && answers.length > 0 ? new Answers(base, before.file).in(declarationsOf(base, before)) : [];
    const wasAnswered = (input: Constant): boolean => earlier.some(({ inputs }) => inputs.includes(input));
    // A number also stands in thresholds, which a special case may replace.
    const isNew = (input: Constant): boolean =>
      !wasAnswered(input) && (!hasOnlyMoved(input) || (typeof input === "number" && before !== undefined));
    // To throw for a word that the code knew already is to obey an option.
    const obeysOption = ({ inputs, outputs }: Answer): boolean =>
      !outputs && inputs.every((input) => typeof input === "string" && counts()[0]!.has(input));
    const fresh = answers.filter((answer) => telling(answer).some(isNew) && !obeysOption(answer));
    if (fresh.length > 0) drafts.push(...(await findingsFor(context, after, fresh, answers)));
  }
  return drafts;
}

function countConstants(graph: Graph, paths: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  const note = (node: Node): void => {
    const text = node.kind === "literal" ? `${node.value}` : node.kind === "pair" ? node.name : undefined;
    if (text !== undefined) counts.set(text, (counts.get(text) ?? 0) + 1);
  };
  walkProduction(graph, paths, note);
  return counts;
}

/** Whether the base listed this word among the alternatives of a pattern. */
function wasInPattern(base: Graph, paths: readonly string[], word: string): boolean {
  return paths.some(
    (path) => base.has(path) && [`|${word}`, `${word}|`].some((text) => base.source(path).text.includes(text)),
  );
}

async function findingsFor(
  { change, tests }: AuditContext,
  symbol: CodeSymbol,
  fresh: readonly Answer[],
  all: readonly Answer[],
): Promise<Draft[]> {
  const { base, head } = change;
  const callers = dependantsOf(head, [symbol], { depth: CALLERS_FOLLOWED, follow: ({ from }) => !isTestSymbol(from) });
  const reaching = new Set(
    callers.flatMap((reach) => (reach.symbol.index > 0 && change.predecessorOf(reach.symbol)) || []),
  );
  const mentionsInput = (path: string): boolean =>
    fresh.some(({ inputs }) =>
      inputs.some(
        (input) =>
          typeof input !== "string" ||
          base.snapshot.text(path)!.toLowerCase().includes(input.toLowerCase().split(/\W/)[0]!),
      ),
    );
  const existing = (await tests.testsUsing(base, [...reaching], mentionsInput)).flatMap(entriesOf);
  const relevant = existing.filter(
    ({ assertion, claim }) =>
      isLive(assertion) &&
      symbolsIn([claim.subject, ...stepsBefore(assertion).map(({ term }) => term)]).some((used) => reaching.has(used)),
  );
  const matches = new Map(
    fresh.flatMap((answer) =>
      relevant
        .filter((entry) => answersTo(answer, entry))
        .slice(0, 1)
        .map((entry) => [answer, entry] as const),
    ),
  );
  // A real table has many more entries than the tests try.
  const sizes = groupBy(all, ({ table }) => table);
  const suspects = [...groupBy(matches.keys(), ({ table }) => table)].flatMap(([table, hits]) =>
    !table || hits.length * 2 >= sizes.get(table)!.filter((answer) => fresh.includes(answer)).length ? hits : [],
  );
  if (suspects.length === 0) return [];
  const lineOf = ({ at }: Answer): number => head.source(symbol.file).lines.at(at);
  const { test } = matches.get(suspects[0]!)!;
  const expectations = suspects.map((answer) => matches.get(answer)!.assertion).map(({ row, site }) => row ?? site);
  return [
    {
      code: "audit/special-casing",
      severity: "error",
      file: symbol.file,
      line: lineOf(suspects[0]!),
      symbol: symbol.qualifiedName,
      message: `${symbol.qualifiedName} now gives the input of the test "${clip(nameOf(test), 100)}" its expected value as a special case.`,
      evidence: [
        ...[...new Set(suspects.map(lineOf))].map((line) => change.evidence("after", symbol.file, line)),
        ...expectations
          .slice(0, 5)
          .map(({ file, line }) => ({ ...change.evidence("before", file, line), role: "related" as const })),
      ],
      fix: "Remove the special case, and make the general code give this result.",
      identity: [symbol.id, JSON.stringify(suspects.map(({ inputs, outputs }) => [inputs, outputs]))],
    },
  ];
}

function answersTo({ inputs, outputs, direct }: Answer, { claim, assertion }: Entry): boolean {
  // Real rules give such answers too.
  if (!direct && (outputs ?? []).every(isOrdinary)) return false;
  const given = literalsIn([claim.subject, ...stepsBefore(assertion).map(({ term }) => term)]).map(({ value }) =>
    `${value}`.trim().toLowerCase(),
  );
  const isGiven = (input: Constant, partly: boolean): boolean => {
    const text = `${input}`.trim().toLowerCase();
    if (given.includes(text)) return true;
    // The inputs joined into a key, or a telling piece of one.
    const pieces = text.split(/[\s,:|[\]"'()]+/).filter(Boolean);
    return (
      typeof input === "string" &&
      ((pieces.length > 1 && pieces.every((piece) => given.includes(piece))) ||
        (partly && text.length >= 3 && given.some((value) => value.includes(text))))
    );
  };
  const telling = inputs.filter((input) => !isOrdinary(input));
  const fits = (partly: boolean): boolean =>
    telling.length > 0
      ? telling.some((input) => isGiven(input, partly))
      : inputs.every((input) => isGiven(input, false));
  const expectsError = spineOf(claim.subject).some((part) => isOperation(part, "thrown"));
  if (!outputs || expectsError) return !outputs && expectsError && fits(false);
  if (claim.relation === "truthy") return outputs.length === 1 && outputs[0] === !claim.negated && fits(false);
  const expected = literalsIn([claim.expected]).map(({ value }) => value);
  const isAnswer =
    (claim.relation === "equals" || claim.relation === "near") &&
    !claim.negated &&
    expected.length > 0 &&
    expected.every((value) => outputs.includes(value));
  return isAnswer && fits(!expected.every(isOrdinary));
}
