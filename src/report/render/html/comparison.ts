/** Pairs the lines of the base and the head around a finding's evidence. */
import { diffArrays } from "diff";
import { groupBy, remember } from "../../collections.ts";
import type { Evidence, Finding } from "../../finding.ts";
import { clip } from "../../words.ts";
import type { RenderOptions } from "../options.ts";

export interface Cell {
  line: number;
  text: string;
  changed: boolean;
  evidence?: Evidence;
}

export interface Row {
  before?: Cell;
  after?: Cell;
}

/** Runs of neighbouring rows of one file. */
export interface Comparison {
  file: string;
  runs: Row[][];
}

const CONTEXT_ROWS = 3;
const MAX_EDITS = 2000;
const MAX_LINE = 400;

const sideOf = ({ role }: Evidence): keyof Row => (role === "before" ? "before" : "after");

export class Comparer {
  private readonly rowsByFile = new Map<string, Row[]>();

  constructor(private readonly linesOf: RenderOptions["linesOf"]) {}

  compare({ evidence }: Finding): Comparison[] {
    return [...groupBy(evidence, ({ file }) => file)].map(([file, items]) => {
      const quoted = items.filter((item) => this.isQuote(item));
      const rest = items.filter((item) => !quoted.includes(item));
      const runs = [...(quoted.length > 0 ? this.around(file, quoted) : []), withoutContext(rest)];
      return { file, runs: runs.filter((run) => run.length > 0) };
    });
  }

  /** Some evidence describes its line rather than quoting it. */
  private isQuote(item: Evidence): boolean {
    const line = this.linesOf?.(sideOf(item), item.file)[item.line - 1];
    return line !== undefined && clip(line) === item.text && this.rowsOf(item.file).length > 0;
  }

  private rowsOf(file: string): Row[] {
    return remember(this.rowsByFile, file, () => align(this.linesOf!("before", file), this.linesOf!("after", file)));
  }

  private around(file: string, items: readonly Evidence[]): Row[][] {
    const rows = this.rowsOf(file);
    const shown = new Map<number, Row>();
    for (const item of items) {
      const side = sideOf(item);
      const at = rows.findIndex((row) => row[side]?.line === item.line);
      if (at < 0) continue;
      const end = Math.min(at + CONTEXT_ROWS, rows.length - 1);
      for (let index = Math.max(at - CONTEXT_ROWS, 0); index <= end; index++)
        remember(shown, index, () => rows[index]!);
      shown.set(at, { ...shown.get(at), [side]: { ...rows[at]![side], evidence: item } });
    }
    const runs: Row[][] = [];
    for (const index of [...shown.keys()].sort((a, b) => a - b)) {
      if (!shown.has(index - 1)) runs.push([]);
      runs.at(-1)!.push(shown.get(index)!);
    }
    return runs;
  }
}

/** No rows if the two differ too much to align. */
function align(before: readonly string[], after: readonly string[]): Row[] {
  const complete = (lines: readonly string[]): string[] => (lines.at(-1) === "" ? lines.slice(0, -1) : [...lines]);
  const rows: Row[] = [];
  const next = { before: 1, after: 1 };
  const cell = (side: keyof Row, text: string, changed: boolean): Cell => ({
    line: next[side]++,
    text: text.slice(0, MAX_LINE).replaceAll("\t", "  "),
    changed,
  });
  // Added lines go beside the removed ones that they follow.
  let beside = 0;
  for (const { added, removed, value } of diffArrays(complete(before), complete(after), { maxEditLength: MAX_EDITS }) ??
    []) {
    for (const text of value) {
      if (removed) rows.push({ before: cell("before", text, true) });
      else if (added) (rows[beside++] ??= {}).after = cell("after", text, true);
      else beside = rows.push({ before: cell("before", text, false), after: cell("after", text, false) });
    }
  }
  return rows;
}

function withoutContext(items: readonly Evidence[]): Row[] {
  const rows: Row[] = [];
  const next = { before: 0, after: 0 };
  for (const item of items) {
    const side = sideOf(item);
    (rows[next[side]++] ??= {})[side] = {
      line: item.line,
      text: item.text,
      changed: item.role !== "related",
      evidence: item,
    };
  }
  return rows;
}
