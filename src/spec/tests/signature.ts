import { createHash } from "node:crypto";
import { crc32 } from "node:zlib";
import type { Graph } from "../../graph/graph.ts";
import { type FileTable, Row, Sym, symbolStarts } from "../../graph/tables.ts";
import { lastAtMost, remember } from "../../report/collections.ts";

/** Two graphs share a table only if its references lead to the same declarations. */
const byTable = new WeakMap<FileTable, string>();

/** Gives each file a digest of its content and of where its references lead, which outlasts edits elsewhere. */
export function signaturesOf(graph: Graph): (path: string) => string {
  const { tables } = graph;
  const byPath = new Map(tables.map((table) => [table.path, table]));
  const starts = symbolStarts(tables.map(({ symbols }) => symbols.length / Sym.Width));
  const prints = new Map<number, number>();
  const printOf = (target: number): number =>
    remember(prints, target, () => {
      const file = lastAtMost(starts, target);
      const symbol = graph.symbolsIn(tables[file]!.path)[target - starts[file]!];
      return crc32(`${symbol?.id} ${symbol?.kind} ${symbol?.traits}`);
    });
  const sign = ({ blob, names, edges }: FileTable): string => {
    const rows = edges.slice();
    for (let at: number = Row.To; at < rows.length; at += Row.Width) if (rows[at]! >= 0) rows[at] = printOf(rows[at]!);
    return createHash("sha1").update(blob).update(names).update(rows).digest("base64");
  };
  return (path) => {
    const table = byPath.get(path);
    if (table && !byTable.has(table)) byTable.set(table, sign(table));
    return table ? byTable.get(table)! : "";
  };
}
