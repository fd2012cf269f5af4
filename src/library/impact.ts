/** The impact questions as a library. Each function returns the report that its command prints with `--json`. */
import { withWorkspace } from "../graph/workspace.ts";
import type { ContextOptions, ContextReport } from "../insights/context/context.ts";
import type { ObserveOptions, ObserveReport } from "../insights/context/observe.ts";
import type { BacktestOptions, BacktestReport } from "../insights/whatif/backtest.ts";
import type { WhatIfOptions, WhatIfReport } from "../insights/whatif/whatif.ts";
import type { SelectOptions, SelectReport } from "../insights/select/select.ts";

export type { SelectedTest } from "../impact/select/select.ts";
export type { BacktestOptions, BacktestReport, ContextOptions, ContextReport, ObserveOptions, ObserveReport };
export type { SelectOptions, SelectReport, WhatIfOptions, WhatIfReport };

/** The tests that the change, or an edit to `options.symbol`, can affect. */
export async function testSelect(options: SelectOptions = {}): Promise<SelectReport> {
  const { selectTests } = await import("../insights/select/select.ts");
  return (await withWorkspace(options, (workspace) => selectTests(workspace, options))).report;
}

/** What a change to some files or symbols would reach. */
export async function graphWhatIf(options: WhatIfOptions): Promise<WhatIfReport> {
  const { whatIf } = await import("../insights/whatif/whatif.ts");
  return (await withWorkspace(options, (workspace) => whatIf(workspace, options))).report;
}

/** How well `graphWhatIf` would have predicted the repository's own commits. */
export async function graphBacktest(options: BacktestOptions): Promise<BacktestReport> {
  const { backtest } = await import("../insights/whatif/backtest.ts");
  return (await withWorkspace(options, (workspace) => backtest(workspace, options))).report;
}

/** The source that answers a question, within a budget of tokens. */
export async function context(question: string, options: ContextOptions = {}): Promise<ContextReport> {
  const { contextFor } = await import("../insights/context/context.ts");
  return withWorkspace(options, (workspace) => contextFor(workspace, question, options));
}

/** Recall and cost of `context` on a file of questions. */
export async function contextObserve(file: string, options: ObserveOptions = {}): Promise<ObserveReport> {
  const { observe } = await import("../insights/context/observe.ts");
  return (await withWorkspace(options, (workspace) => observe(workspace, file, options))).report;
}
