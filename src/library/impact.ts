/** The impact questions as a library. Each function returns the report that its command prints with `--json`. */
import { withWorkspace } from "../graph/workspace.ts";
import type { SelectOptions, SelectReport } from "../insights/select/select.ts";

export type { SelectedTest } from "../impact/select/select.ts";
export type { SelectOptions, SelectReport };

/** The tests that the change, or an edit to `options.symbol`, can affect. */
export async function testSelect(options: SelectOptions = {}): Promise<SelectReport> {
  const { selectTests } = await import("../insights/select/select.ts");
  return (await withWorkspace(options, (workspace) => selectTests(workspace, options))).report;
}
