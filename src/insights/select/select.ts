/** `test select`: which tests to run for a change, or for an edit to a symbol. */
import { type ChangeOptions, loadChange } from "../../change/load.ts";
import { findSymbols, refOf, type SymbolRef } from "../../graph/lookup.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { type SelectedTest, selectForChange, selectForSymbols, type Selection } from "../../impact/select/select.ts";
import type { Block, View } from "../../report/blocks.ts";
import { groupBy } from "../../report/collections.ts";
import { HoldfastError } from "../../report/error.ts";
import { type Basis, type Report, seal } from "../../report/report.ts";
import { count } from "../../report/words.ts";

export interface SelectOptions extends ChangeOptions {
  /** Select for an edit to this symbol or file, instead of for the change. */
  symbol?: string;
}

export interface SelectReport extends Report {
  basis: Basis;
  base?: string;
  head: string;
  symbols?: SymbolRef[];
  /** If not, `unchecked` says what could not be traced, and every test file is selected. */
  complete: boolean;
  files: string[];
  tests: SelectedTest[];
}

export async function selectTests(workspace: Workspace, options: SelectOptions): Promise<View<SelectReport>> {
  if (options.symbol === undefined) {
    const change = await loadChange(workspace, options);
    return viewOf(
      { base: change.base.snapshot.label, head: change.head.snapshot.label },
      await selectForChange(change),
    );
  }
  if (options.base !== undefined) throw new HoldfastError("Give a symbol or --base, not both.");
  const revision = await workspace.revision(options.head);
  const { graph, project } = revision;
  const symbols = findSymbols(graph, project, options.symbol);
  const subject = { head: graph.snapshot.label, symbols: symbols.map((symbol) => refOf(project, symbol)) };
  return viewOf(subject, await selectForSymbols(revision, symbols));
}

function viewOf(subject: Pick<SelectReport, "base" | "head" | "symbols">, selection: Selection): View<SelectReport> {
  const { complete, tests, widened } = selection;
  const files = [...new Set(tests.map(({ file }) => file))];
  const basis: Basis = "simulated";
  const report = seal({
    schema: "holdfast/test-select@1",
    basis,
    ...subject,
    complete,
    files,
    tests,
    unchecked: widened,
  });
  return { report, blocks: complete ? describeTests(tests) : describeWidened(report) };
}

export function describeTests(tests: readonly SelectedTest[]): Block[] {
  if (tests.length === 0) return [{ is: "text", text: "No test can reach this." }];
  const files = groupBy(tests, ({ file }) => file);
  const whole = tests.filter(({ name }) => name === undefined).length;
  const parts = [
    whole > 0 && count(whole, "whole test file"),
    whole < tests.length && `${count(tests.length - whole, "test")} in ${count(files.size - whole, "file")}`,
  ];
  return [
    { is: "text", text: `Run ${parts.filter(Boolean).join(", and ")}.` },
    ...[...files].flatMap(([file, own]): Block[] => [
      { is: "heading", text: file },
      ...own.map(({ name, why }): Block => ({
        is: "chain",
        title: name ?? "(the whole file)",
        steps: why.split(" → "),
      })),
    ]),
  ];
}

function describeWidened({ files, unchecked }: SelectReport): Block[] {
  return [
    { is: "heading", text: "Could not be traced" },
    { is: "list", items: unchecked.map(({ what, why }) => `${what}: ${why}`) },
    { is: "text", text: `Run the whole suite (${count(files.length, "test file")}).` },
  ];
}
