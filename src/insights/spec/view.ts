import type { View } from "../../report/blocks.ts";
import type { Report } from "../../report/report.ts";

/** A view that has the spec format's own lines as its text. */
export interface LinedView<R extends Report = Report> extends View<R> {
  lines: string[];
}

export function lined<R extends Report>(report: R, lines: string[]): LinedView<R> {
  const gaps = report.unchecked.map(({ what, why }) => `not checked: ${what}: ${why}`);
  const all = [...lines, ...gaps];
  return { report, lines: all, blocks: [{ is: "list", items: all.map((line) => line.trim()).filter(Boolean) }] };
}
