/** `context`: the source that answers a question, within a budget of tokens. */
import type { ProjectOptions, Revision, Workspace } from "../../graph/workspace.ts";
import { type Chunk, chunksOf } from "../../impact/context/chunks.ts";
import { pack, type Packed, TOKENIZER } from "../../impact/context/pack.ts";
import { rank } from "../../impact/context/rank.ts";
import { termsOf } from "../../impact/context/terms.ts";
import { HoldfastError } from "../../report/error.ts";
import { type Basis, type Report, seal } from "../../report/report.ts";

export interface ContextOptions extends ProjectOptions {
  /** The most tokens that `text` may have. By default 4,000. */
  budget?: number;
}

export interface ContextReport extends Report, Packed {
  basis: Basis;
  head: string;
  question: string;
  budget: number;
  tokenizer: string;
}

const MAX_BUDGET = 1_000_000;
const MAX_QUESTION = 10_000;

export function checkBudget(budget: number): void {
  if (!Number.isInteger(budget) || budget < 1 || budget > MAX_BUDGET)
    throw new HoldfastError(`A budget must be a whole number of tokens from 1 to ${MAX_BUDGET}, not ${budget}.`);
}

export async function searchable({ cache }: Workspace, revision: Revision): Promise<Chunk[]> {
  return (await chunksOf(revision.graph, cache)).filter(({ file }) => revision.reportsOn(file));
}

export async function contextFor(
  workspace: Workspace,
  question: string,
  options: ContextOptions,
): Promise<ContextReport> {
  const { budget = 4000 } = options;
  checkBudget(budget);
  if (question.length > MAX_QUESTION)
    throw new HoldfastError(`The question is longer than ${MAX_QUESTION} characters. Shorten it.`);
  if (termsOf(question).length === 0)
    throw new HoldfastError("The question has no word to search for. Name a symbol or a behaviour.");
  const revision = await workspace.revision(options.head);
  const ranking = rank(revision.graph, await searchable(workspace, revision), question);
  return seal({
    schema: "holdfast/context@1",
    basis: "inferred" as const,
    head: revision.graph.snapshot.label,
    question,
    budget,
    tokenizer: TOKENIZER,
    ...pack(revision, ranking, budget),
    unchecked: revision.unreadable(),
  });
}

export const NOTHING_FOUND = "No source that matches the question fits in the budget.";
