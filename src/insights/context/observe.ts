/** `context observe`: what each budget buys, measured on the text that is delivered. */
import type { CodeSymbol } from "../../graph/graph.ts";
import { findSymbols } from "../../graph/lookup.ts";
import type { ProjectOptions, Revision, Workspace } from "../../graph/workspace.ts";
import type { Chunk } from "../../impact/context/chunks.ts";
import { pack, type Passage, TOKENIZER, tokensIn } from "../../impact/context/pack.ts";
import { rank } from "../../impact/context/rank.ts";
import { countIn, termsOf } from "../../impact/context/terms.ts";
import { rounded } from "../../impact/figures.ts";
import { type Block, uncheckedBlocks, type View } from "../../report/blocks.ts";
import { remember } from "../../report/collections.ts";
import { HoldfastError } from "../../report/error.ts";
import { type Basis, type Report, seal, type Unchecked } from "../../report/report.ts";
import { count } from "../../report/words.ts";
import { checkBudget, searchable } from "./context.ts";
import { type Answer, OBSERVATORY, record, type Regression } from "./observatory.ts";
import { readQuestions } from "./questions.ts";

export interface ObserveOptions extends ProjectOptions {
  budgets?: number[];
  /** Append the run to the observatory, and compare it with earlier ones. */
  record?: boolean;
}

export interface Observed extends Answer {
  /** The share of the expected symbols' lines that were delivered. */
  lineRecall: number;
  missing: string[];
}

export interface ObserveReport extends Report {
  basis: Basis;
  head: string;
  tokenizer: string;
  questions: number;
  /** The mean tokens of all the source files that hold a word of the question. */
  baselineTokens: number;
  budgets: { budget: number; recall: number; lineRecall: number; tokens: number; recallPerThousandTokens: number }[];
  /** The smallest budget with the best recall. */
  knee: number;
  answers: Observed[];
  regressions?: Regression[];
}

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export async function observe(
  workspace: Workspace,
  file: string,
  options: ObserveOptions,
): Promise<View<ObserveReport>> {
  const budgets = [...new Set(options.budgets?.length ? options.budgets : [500, 1000, 2000, 4000])].sort(
    (a, b) => a - b,
  );
  budgets.forEach(checkBudget);
  const questions = readQuestions(file);
  const revision = await workspace.revision(options.head);
  const chunks = await searchable(workspace, revision);
  const unchecked = revision.unreadable();
  const answers = questions.flatMap(({ question, expect }) => {
    const ranking = rank(revision.graph, chunks, question);
    const expected = new Map(expect.map((name) => [name, symbolsOrNone(revision, name, unchecked)]));
    return budgets.map((budget): Observed => {
      const { tokens, passages } = pack(revision, ranking, budget);
      return { question, budget, tokens, ...recallOf(revision, expected, passages) };
    });
  });
  const rows = budgets.map((budget) => {
    const own = answers.filter((answer) => answer.budget === budget);
    const [recall, lineRecall, tokens] = (["recall", "lineRecall", "tokens"] as const).map((key) =>
      mean(own.map((answer) => answer[key])),
    );
    const recallPerThousandTokens = rounded((1000 * recall!) / Math.max(1, tokens!));
    return {
      budget,
      recall: rounded(recall!),
      lineRecall: rounded(lineRecall!),
      tokens: Math.round(tokens!),
      recallPerThousandTokens,
    };
  });
  const head = revision.graph.snapshot.label;
  const report: ObserveReport = seal({
    schema: "holdfast/context-observe@1",
    basis: "observed" as const,
    head,
    tokenizer: TOKENIZER,
    questions: questions.length,
    baselineTokens: baselineOf(
      revision,
      chunks,
      questions.map(({ question }) => question),
    ),
    budgets: rows,
    knee: rows.reduce((best, row) => (row.recall > best.recall ? row : best)).budget,
    answers,
    regressions: options.record ? record(revision.project.root, head, answers) : undefined,
    unchecked,
  });
  return { report, blocks: describe(report) };
}

function symbolsOrNone({ graph, project }: Revision, name: string, unchecked: Unchecked[]): CodeSymbol[] {
  try {
    return findSymbols(graph, project, name);
  } catch (error) {
    if (!(error instanceof HoldfastError)) throw error;
    if (!unchecked.some(({ what }) => what === name))
      unchecked.push({ what: name, why: `it counts as missed. ${error.message}` });
    return [];
  }
}

/** A symbol is recalled if the line that declares it was delivered. */
function recallOf(
  { project }: Revision,
  expected: ReadonlyMap<string, CodeSymbol[]>,
  passages: readonly Passage[],
): Pick<Observed, "recall" | "lineRecall" | "missing"> {
  const delivered = ({ file }: CodeSymbol, from: number, to: number): number =>
    passages
      .flatMap((passage) => (passage.file === project.relative(file) ? passage.ranges : []))
      .reduce((sum, [first, last]) => sum + Math.max(0, Math.min(last, to) - Math.max(first, from) + 1), 0);
  const isDeclared = (symbol: CodeSymbol): boolean =>
    delivered(symbol, symbol.line, symbol.index === 0 ? symbol.endLine : symbol.line) > 0;
  const missing = [...expected].flatMap(([name, symbols]) => (symbols.some(isDeclared) ? [] : name));
  const shareOf = (symbol: CodeSymbol): number =>
    delivered(symbol, symbol.line, symbol.endLine) / (symbol.endLine - symbol.line + 1);
  const shares = [...expected.values()].map((symbols) => Math.max(0, ...symbols.map(shareOf)));
  return { recall: rounded(1 - missing.length / expected.size), lineRecall: rounded(mean(shares)), missing };
}

function baselineOf({ graph }: Revision, chunks: readonly Chunk[], questions: readonly string[]): number {
  const matching = questions.map((question) => {
    const terms = termsOf(question);
    return [
      ...new Set(chunks.flatMap(({ file, body }) => (terms.some((term) => countIn(body, term) > 0) ? file : []))),
    ];
  });
  graph.snapshot.prefetch(new Set(matching.flat()));
  const sizes = new Map<string, number>();
  const sizeOf = (path: string): number => remember(sizes, path, () => tokensIn(graph.snapshot.text(path) ?? ""));
  return Math.round(mean(matching.map((paths) => paths.reduce((sum, path) => sum + sizeOf(path), 0))));
}

function describe(report: ObserveReport): Block[] {
  const { budgets, knee, baselineTokens, regressions, answers } = report;
  const rows = budgets.map((row) => [
    row.budget,
    row.recall.toFixed(3),
    row.lineRecall.toFixed(3),
    row.tokens,
    row.recallPerThousandTokens.toFixed(3),
  ]);
  const blocks: Block[] = [
    { is: "heading", text: `Context for ${count(report.questions, "question")}` },
    { is: "table", columns: ["Budget", "Recall", "Line recall", "Tokens", "Recall per 1,000 tokens"], rows },
    {
      is: "text",
      text: `The knee is at ${knee} tokens. Reading every file that holds a word of the question takes ${baselineTokens}.`,
    },
  ];
  const missed = answers.filter(({ budget, missing }) => budget === knee && missing.length > 0);
  if (missed.length > 0)
    blocks.push(
      { is: "heading", text: "Missed at the knee" },
      { is: "list", items: missed.map(({ question, missing }) => `${question}: ${missing.join(", ")}`) },
    );
  if (regressions)
    blocks.push({ is: "text", text: `Recorded in ${OBSERVATORY}, with ${count(regressions.length, "regression")}.` });
  if (regressions?.length)
    blocks.push({
      is: "list",
      items: regressions.map(
        ({ question, budget, what, before, after }) =>
          `${question} (budget ${budget}): ${what} went from ${before} to ${after}`,
      ),
    });
  return [...blocks, ...uncheckedBlocks(report)];
}
