import { diffArrays } from "diff";
import type { Change } from "../change/change.ts";
import { declarationsOf } from "../change/shape.ts";
import type { CodeSymbol, Graph } from "../graph/graph.ts";
import type { Evidence } from "../report/finding.ts";

const MAX_EDITS = 2000;

/** The lines of a declaration that differ beyond indentation: at most `most` from each revision. */
export function editsBetween(change: Change, before: CodeSymbol, after: CodeSymbol, most: number): Evidence[] {
  const [old, current] = [linesOf(change.base, before), linesOf(change.head, after)];
  const parts = diffArrays(old, current, { comparator: (a, b) => a.text === b.text, maxEditLength: MAX_EDITS });
  const side = (role: "before" | "after", { file }: CodeSymbol, lines: Line[]): Evidence[] =>
    lines.slice(0, most).map(({ line }) => change.evidence(role, file, line));
  const edits = [
    ...side("before", before, parts?.flatMap(({ removed, value }) => (removed ? value : [])) ?? old),
    ...side("after", after, parts?.flatMap(({ added, value }) => (added ? value : [])) ?? current),
  ];
  // The same words can name something else after an import has changed.
  return edits.length > 0 ? edits : [change.evidence("after", after.file, after.line)];
}

interface Line {
  line: number;
  text: string;
}

function linesOf(graph: Graph, symbol: CodeSymbol): Line[] {
  const { lines } = graph.source(symbol.file);
  return declarationsOf(graph, symbol).flatMap(({ start, end }) => {
    const first = lines.at(start);
    const numbers = Array.from({ length: lines.at(end - 1) - first + 1 }, (_, offset) => first + offset);
    return numbers.map((line) => ({ line, text: lines.text(line).trim() })).filter(({ text }) => text !== "");
  });
}
