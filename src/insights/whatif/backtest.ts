/** `graph whatif --backtest`: how well each kind of answer would have predicted this repository's own commits. */
import type { ProjectOptions, Workspace } from "../../graph/workspace.ts";
import { rounded } from "../../impact/figures.ts";
import { type Case, casesUpTo } from "../../impact/whatif/cases.ts";
import { likelyWith } from "../../impact/whatif/likely.ts";
import { type Direction, reachOf } from "../../impact/whatif/reach.ts";
import { folderOf } from "../../languages/paths.ts";
import { requireCommit } from "../../repo/revisions.ts";
import { type Block, uncheckedBlocks, type View } from "../../report/blocks.ts";
import { HoldfastError } from "../../report/error.ts";
import { type Basis, type Report, seal } from "../../report/report.ts";
import { count } from "../../report/words.ts";
import { commitOf, shallowGap } from "./whatif.ts";

export interface BacktestOptions extends ProjectOptions {
  /** How many commits to replay. */
  backtest: number;
  /** For the two answers that only walk the graph. By default 1. */
  depth?: number;
}

const METHODS = {
  likely: "Ranked answer",
  dependants: "Dependants only",
  both: "Both directions",
  folder: "Same folder",
};
type Method = keyof typeof METHODS;

/** Micro-averaged. `top3` is the share of commits with a right file among the first three. */
export type Accuracy = Record<"recall" | "precision" | "f1" | "top3", number>;

export interface BacktestReport extends Report {
  basis: Basis;
  head: string;
  depth: number;
  commits: number;
  methods: Record<Method, Accuracy>;
  cases: { commit: string; seed: string; changed: string[]; likely: string[] }[];
}

const MAX_COMMITS = 500;

export async function backtest(workspace: Workspace, options: BacktestOptions): Promise<View<BacktestReport>> {
  const { backtest: wanted, depth = 1 } = options;
  if (!Number.isInteger(wanted) || wanted < 1 || wanted > MAX_COMMITS)
    throw new HoldfastError(`Give --backtest a number from 1 to ${MAX_COMMITS}.`);
  const { project } = workspace;
  const head = await requireCommit(project.requireRepository(), commitOf(options.head));
  const trials: (Omit<Case, "graph" | "sets"> & Record<Method, string[]>)[] = [];
  for await (const trial of casesUpTo(workspace, head, wanted)) {
    const { commit, seed, others } = trial;
    trials.push({ commit, seed, others, ...predict(trial, depth, (path) => project.contains(path)) });
  }
  if (trials.length === 0)
    throw new HoldfastError(
      "No recent commit edits from 2 to 40 source files, so there is nothing to replay. Fetch more history, or give --backtest a larger number.",
    );
  const relative = (paths: readonly string[]): string[] => paths.map((path) => project.relative(path));
  const methods = Object.keys(METHODS) as Method[];
  const report: BacktestReport = seal({
    schema: "holdfast/backtest@1",
    basis: "observed" as const,
    head,
    depth,
    commits: trials.length,
    methods: Object.fromEntries(
      methods.map((method) => [method, accuracyOf(trials.map((trial) => [trial[method], trial.others]))]),
    ) as Record<Method, Accuracy>,
    cases: trials.map(({ commit, seed, others, likely }) => ({
      commit,
      seed: project.relative(seed),
      changed: relative(others),
      likely: relative(likely),
    })),
    unchecked: shallowGap(project),
  });
  return { report, blocks: describe(report) };
}

function predict(
  { graph, sets, seed }: Case,
  depth: number,
  isShown: (path: string) => boolean,
): Record<Method, string[]> {
  const others = (paths: readonly string[]): string[] =>
    [...new Set(paths)].filter((path) => path !== seed && isShown(path));
  const [dependants, dependencies] = (["dependant", "dependency"] as Direction[]).map((direction) =>
    reachOf(graph, graph.symbolsIn(seed), direction, depth)
      .sort((a, b) => b.confidence - a.confidence || a.depth - b.depth)
      .map(({ symbol }) => symbol.file),
  );
  return {
    likely: likelyWith(graph, sets, [seed], isShown).map(({ file }) => file),
    dependants: others(dependants!),
    both: others([...dependants!, ...dependencies!]),
    folder: others(graph.files().filter((path) => folderOf(path) === folderOf(seed))),
  };
}

function accuracyOf(trials: readonly [predicted: string[], changed: string[]][]): Accuracy {
  const total = (of: (predicted: string[], changed: string[]) => number): number =>
    trials.reduce((sum, trial) => sum + of(...trial), 0);
  const hits = total((predicted, changed) => predicted.filter((path) => changed.includes(path)).length);
  const [named, edited] = [total((predicted) => predicted.length), total((_, changed) => changed.length)];
  return {
    recall: rounded(hits / edited),
    precision: rounded(hits / Math.max(1, named)),
    f1: rounded((2 * hits) / (named + edited)),
    top3: rounded(
      total((predicted, changed) => +predicted.slice(0, 3).some((path) => changed.includes(path))) / trials.length,
    ),
  };
}

function describe(report: BacktestReport): Block[] {
  const rows = Object.entries(report.methods).map(([method, { recall, precision, f1, top3 }]) => [
    METHODS[method as Method],
    ...[recall, precision, f1].map((value) => value.toFixed(3)),
    `${Math.round(100 * top3)}%`,
  ]);
  return [
    {
      is: "heading",
      text: `Backtest on ${count(report.commits, "commit")}, with graph walks at depth ${report.depth}`,
    },
    { is: "table", columns: ["Answer", "Recall", "Precision", "F1", "Top-3 hit"], rows },
    ...uncheckedBlocks(report),
  ];
}
