/** Counts the distinct users of every symbol, or what each uses, in one pass that makes no objects. */
import { Trait } from "../languages/facts.ts";
import { isImportCode, resolutionNumber, type Rows } from "./rows.ts";
import { resolutionOf, Row, Sym } from "./tables.ts";

export type Direction = "in" | "out";
/** Told of each reference that is counted. */
type Witness = (subject: number, file: string, line: number) => void;

const RESOLVED = resolutionNumber("resolved");

/** What is declared in a function or an object counts as part of it. */
export function holderOf(rows: Rows, symbol: number): number {
  const start = rows.starts[rows.files[symbol]!]!;
  let holder = symbol;
  while (holder > start && rows.cell(holder, Sym.Traits) & (Trait.Local | Trait.Field))
    holder = start + rows.cell(holder, Sym.Parent);
  return holder;
}

/** A count for each symbol, among the `counted` files. A file counts the other files at the far end. */
export function countUses(
  rows: Rows,
  counted: (path: string) => boolean,
  direction: Direction,
  witness?: Witness,
): Int32Array {
  const counter = new Counter(
    rows,
    Uint8Array.from(rows.tables, ({ path }) => +counted(path)),
    direction === "in",
    witness,
  );
  for (let file = 0; file < rows.tables.length; file++) counter.countIn(file);
  return counter.counts;
}

class Counter {
  readonly counts: Int32Array;
  /** For each symbol, the last one that was seen to use it. So each user's references must come together. */
  private readonly lastUser: Int32Array;
  /** Lists of a file's rows, one for each user: the first row, and each row's next. 0 ends a list, so they count from 1. */
  private readonly first: Int32Array;
  private readonly next: Int32Array;

  constructor(
    private readonly rows: Rows,
    private readonly counted: Uint8Array,
    private readonly inward: boolean,
    private readonly witness: Witness | undefined,
  ) {
    this.counts = new Int32Array(rows.files.length);
    this.lastUser = new Int32Array(rows.files.length).fill(-1);
    this.first = new Int32Array(rows.files.length + 1);
    this.next = new Int32Array(rows.tables.reduce((most, { edges }) => Math.max(most, edges.length), 0) + 1);
  }

  countIn(file: number): void {
    if (!this.counted[file]) return;
    const { rows, first, next, lastUser } = this;
    const { edges } = rows.tables[file]!;
    const [start, end] = [rows.starts[file]!, rows.starts[file + 1]!];
    const imports = this.sortRows(file);
    for (let user = this.inward ? start : start + 1; user < end; user++) {
      if (first[user] === 0 || rows.cell(user, Sym.Traits) & Trait.Test) continue;
      for (let at = first[user]!; at > 0; at = next[at]!) {
        const target = edges[at - 1 + Row.To]!;
        if (lastUser[target] === user || (target >= start && target < end && holderOf(rows, target) === user)) continue;
        this.add(user, target, file, at - 1);
      }
    }
    // An import stands for a use only where the file has no other.
    for (let at = this.inward ? imports : 0; at > 0; at = next[at]!) {
      const target = edges[at - 1 + Row.To]!;
      if (lastUser[target]! < start) this.add(start, target, file, at - 1);
    }
  }

  /** Counts the files that a file uses, and lists its other rows by user. Gives the list of imported names. */
  private sortRows(file: number): number {
    const { rows, first, next, lastUser, counted } = this;
    const { files, starts } = rows;
    const { edges } = rows.tables[file]!;
    const start = starts[file]!;
    let imports = 0;
    let from = -1;
    let user = start;
    for (let row = edges.length - Row.Width; row >= 0; row -= Row.Width) {
      const code = edges[row + Row.Code]!;
      const target = edges[row + Row.To]!;
      if (resolutionOf(code) !== RESOLVED || counted[files[target]!] === 0) continue;
      const home = starts[files[target]!]!;
      if (home !== start && lastUser[home] !== start) this.add(start, home, file, row);
      if (target === home) continue;
      if (isImportCode(code)) {
        next[row + 1] = imports;
        imports = row + 1;
        continue;
      }
      if (edges[row + Row.From] !== from) user = holderOf(rows, start + (from = edges[row + Row.From]!));
      next[row + 1] = first[user]!;
      first[user] = row + 1;
    }
    return imports;
  }

  private add(user: number, target: number, file: number, row: number): void {
    const subject = this.inward ? target : user;
    this.lastUser[target] = user;
    this.counts[subject]!++;
    this.witness?.(subject, this.rows.tables[file]!.path, this.rows.tables[file]!.edges[row + Row.Line]!);
  }
}
