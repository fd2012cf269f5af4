/** Reads a graph's stored rows as numbers, for questions about every edge that need an object for almost none. */
import { REFERENCE_KINDS, type ReferenceKind, SYMBOL_KINDS, type SymbolKind } from "../languages/facts.ts";
import type { CodeSymbol, Graph } from "./graph.ts";
import { type FileTable, kindOf, type Resolution, RESOLUTIONS, Row, Sym, symbolStarts } from "./tables.ts";

export const resolutionNumber = (resolution: Resolution): number => RESOLUTIONS.indexOf(resolution);
export const kindNumber = (kind: ReferenceKind): number => REFERENCE_KINDS.indexOf(kind);

const CALLS = kindNumber("calls");
const IMPORTS = kindNumber("imports");
const RE_EXPORTS = kindNumber("re-exports");

export function isImportCode(code: number): boolean {
  return kindOf(code) === IMPORTS || kindOf(code) === RE_EXPORTS;
}

/** A file is its index in `tables`, and a symbol is its `number`. */
export class Rows {
  readonly tables: readonly FileTable[];
  /** The first symbol of each file, and then the total. */
  readonly starts: Int32Array;
  /** The file of each symbol. */
  readonly files: Int32Array;
  private readonly indexes: Map<string, number>;
  /** For each file, where its names start, as far as they have been read. */
  private readonly nameStarts: number[][];

  constructor(readonly graph: Graph) {
    this.tables = graph.tables;
    this.starts = symbolStarts(this.tables.map(({ symbols }) => symbols.length / Sym.Width));
    this.nameStarts = Array.from({ length: this.tables.length });
    this.files = new Int32Array(this.starts.at(-1)!);
    this.tables.forEach((_, file) => this.files.fill(file, this.starts[file], this.starts[file + 1]));
    this.indexes = new Map(this.tables.map(({ path }, file) => [path, file]));
  }

  fileAt(path: string): number | undefined {
    return this.indexes.get(path);
  }

  pathOf(symbol: number): string {
    return this.tables[this.files[symbol]!]!.path;
  }

  /** The text that a `Name` column of this file points to. */
  text(file: number, name: number): string {
    const { names } = this.tables[file]!;
    const starts = (this.nameStarts[file] ??= [0]);
    while (starts.length <= name + 1) starts.push(names.indexOf("\0", starts[starts.length - 1]) + 1);
    return names.slice(starts[name], starts[name + 1]! - 1);
  }

  cell(symbol: number, column: number): number {
    const file = this.files[symbol]!;
    return this.tables[file]!.symbols[(symbol - this.starts[file]!) * Sym.Width + column]!;
  }

  kindOf(symbol: number): SymbolKind {
    return SYMBOL_KINDS[this.cell(symbol, Sym.Kind)]!;
  }

  isFile(symbol: number): boolean {
    return this.starts[this.files[symbol]!] === symbol;
  }

  /** The calls that stand above the name of the symbol that makes them. */
  decoratorsIn(file: number): { symbol: number; name: string }[] {
    const { edges } = this.tables[file]!;
    const found: { symbol: number; name: string }[] = [];
    for (let row = 0; row < edges.length; row += Row.Width) {
      const symbol = this.starts[file]! + edges[row + Row.From]!;
      if (kindOf(edges[row + Row.Code]!) === CALLS && edges[row + Row.Line]! < this.cell(symbol, Sym.Line))
        found.push({ symbol, name: this.text(file, edges[row + Row.Name]!) });
    }
    return found;
  }

  symbol(number: number): CodeSymbol {
    return this.graph.symbolsIn(this.pathOf(number))[number - this.starts[this.files[number]!]!]!;
  }
}
