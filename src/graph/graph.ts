import type { SourceFile } from "../languages/extract.ts";
import { REFERENCE_KINDS, type ReferenceKind, SYMBOL_KINDS, type SymbolKind } from "../languages/facts.ts";
import type { Language } from "../languages/language.ts";
import { fileNameOf } from "../languages/paths.ts";
import { languageOf } from "../languages/registry.ts";
import type { Snapshot } from "../repo/snapshot.ts";
import { groupBy, lastAtMost, once, remember } from "../report/collections.ts";
import { mayGainMember } from "./dangling.ts";
import type { FactStore } from "./fact-store.ts";
import {
  type FileTable,
  kindOf,
  LOCAL,
  mannerOf,
  qualifiedNames,
  type Resolution,
  resolutionOf,
  RESOLUTIONS,
  Row,
  Sym,
  symbolStarts,
} from "./tables.ts";

/** A declaration, or a file. Within one graph there is one object for each. */
export interface CodeSymbol {
  /** `path` for a file, else `path#Parent.name`. It survives line shifts. */
  id: string;
  /** Its number in the graph, and within its file. */
  number: number;
  index: number;
  name: string;
  qualifiedName: string;
  kind: SymbolKind;
  file: string;
  line: number;
  endLine: number;
  /** `Trait` bits. */
  traits: number;
  parent: CodeSymbol | undefined;
}

/** One reference. */
export interface Edge {
  kind: ReferenceKind;
  resolution: Resolution;
  /** `Manner` bits. */
  manner: number;
  from: CodeSymbol;
  /** The declaration. An ambiguous edge has its first candidate; a dangling one, what lacks the name. */
  to: CodeSymbol | undefined;
  line: number;
  /** The name referred to. An external edge has `package:member.path`, with no package for a built-in. */
  name: string;
}

const DANGLING = RESOLUTIONS.indexOf("dangling");

/** Whether the edge leads to its declaration. */
export function isBound(edge: Edge): edge is Edge & { to: CodeSymbol } {
  return edge.resolution === "resolved" || edge.resolution === "inferred" || edge.resolution === "ambiguous";
}

/** The linked graph of one snapshot. Symbols and edges become objects only when asked for. Paths are the repository's. */
export class Graph {
  private readonly starts: Int32Array;
  private readonly indexes = once(() => new Map(this.tables.map(({ path }, file) => [path, file])));
  private readonly names = new Map<number, string[]>();
  private readonly symbols = new Map<number, CodeSymbol[]>();
  private readonly edges = new Map<number, Edge[]>();
  private readonly linkedEdges = new Map<number, Edge[]>();
  private readonly edgesByOwner = new Map<string, Map<CodeSymbol, Edge[]>>();
  private readonly gains = new Map<string, boolean>();
  private readonly relatives = new Map<CodeSymbol, Set<CodeSymbol> | undefined>();
  /** Every source file, in order. */
  readonly files = once(() => this.tables.map(({ path }) => path).filter(languageOf));

  constructor(
    readonly snapshot: Snapshot,
    readonly tables: readonly FileTable[],
    private readonly store: FactStore,
    /** For a graph derived from another: the files whose edges can differ from that one's. */
    readonly relinked: readonly string[] | undefined,
  ) {
    this.starts = symbolStarts(tables.map((table) => table.symbols.length / Sym.Width));
  }

  has(path: string): boolean {
    return this.indexes().has(path) && languageOf(path) !== undefined;
  }

  languageOf(path: string): Language | undefined {
    return this.has(path) ? languageOf(path) : undefined;
  }

  /** Why a file could not be read, if it could not. */
  problemOf(path: string): string | undefined {
    return this.tables[this.indexes().get(path) ?? -1]?.problem;
  }

  /** A file's symbols; the first is the file itself. */
  symbolsIn(path: string): readonly CodeSymbol[] {
    return this.has(path) ? this.symbolsAt(this.indexes().get(path)!) : [];
  }

  symbolWithId(id: string): CodeSymbol | undefined {
    for (let hash = id.indexOf("#"); hash >= 0; hash = id.indexOf("#", hash + 1)) {
      if (this.has(id.slice(0, hash))) return this.symbolsIn(id.slice(0, hash)).find((symbol) => symbol.id === id);
    }
    return this.symbolsIn(id)[0];
  }

  symbolsNamed(name: string): CodeSymbol[] {
    // A namespace such as `Shop.Cart` also goes by the last part of its name.
    const ending = `.${name}`;
    const isNamed = (symbol: CodeSymbol): boolean =>
      symbol.name === name || (symbol.kind === "namespace" && symbol.name.endsWith(ending));
    const mentions = ({ names, declares }: FileTable): boolean =>
      names.includes(`\0${name}\0`) || declares.includes(ending);
    return this.tables.flatMap((table, file) => (mentions(table) ? this.symbolsAt(file).filter(isNamed) : []));
  }

  /** The references in a file, in the order in which it makes them. */
  edgesIn(path: string): readonly Edge[] {
    return this.has(path) ? this.edgesAt(this.indexes().get(path)!) : [];
  }

  /** The references that a symbol's own code makes. Those of its members are theirs. */
  edgesFrom(symbol: CodeSymbol): readonly Edge[] {
    const byOwner = remember(this.edgesByOwner, symbol.file, () =>
      groupBy(this.edgesIn(symbol.file), ({ from }) => from),
    );
    return byOwner.get(symbol) ?? [];
  }

  /** The edge for a node's `reference`; nothing where the name is a local. */
  edgeOf(path: string, reference: number): Edge | undefined {
    const edge = reference < 0 ? undefined : this.edgeAt(this.indexes().get(path)!, reference * Row.Width);
    return edge && this.settle(edge);
  }

  /** The bound edges that lead to any of these symbols. It costs one pass over the graph, so ask for many at once. */
  edgesTo(targets: Iterable<CodeSymbol>): (Edge & { to: CodeSymbol })[] {
    const wanted = new Uint8Array(this.starts.at(-1)! + 1);
    for (const { number } of targets) wanted[number + 1] = 1;
    const found: Edge[] = [];
    this.tables.forEach(({ edges }, file) => {
      for (let row = 0; row < edges.length; row += Row.Width) {
        if (wanted[edges[row + Row.To]! + 1]) found.push(this.edgeAt(file, row)!);
      }
    });
    return found.filter(isBound);
  }

  /** The references to `name` that are not bound for certain. Any claim of absence must look at these first. */
  unboundNamed(name: string): Edge[] {
    const couldBe = ({ resolution, name: written }: Edge): boolean =>
      resolution === "external" ? written.endsWith(`().${name}`) : resolution !== "resolved" && written === name;
    return this.filesMentioning(name).flatMap((file) => this.edgesAt(file).filter(couldBe));
  }

  /** The references in a file that name something provably absent. Cheaper than filtering `edgesIn`. */
  danglingIn(path: string): Edge[] {
    const file = this.indexes().get(path);
    const found: Edge[] = [];
    const rows = this.tables[file ?? -1]?.edges ?? [];
    for (let row = 0; row < rows.length; row += Row.Width) {
      if (resolutionOf(rows[row + Row.Code]!) === DANGLING) found.push(this.settle(this.edgeAt(file!, row)!));
    }
    return found.filter((edge) => edge.resolution === "dangling");
  }

  /** How the references in these files ended, as the linker left them. */
  countResolutions(paths: readonly string[]): Record<Resolution, number> {
    const counts = new Int32Array(LOCAL + 1);
    for (const path of paths) {
      const { edges } = this.tables[this.indexes().get(path)!]!;
      for (let row = 0; row < edges.length; row += Row.Width) counts[resolutionOf(edges[row + Row.Code]!)]!++;
    }
    return Object.fromEntries(RESOLUTIONS.map((name, index) => [name, counts[index]!])) as Record<Resolution, number>;
  }

  /** Loads the parsers for these files, and reads their content in one go. Call it before `source`. */
  async prepare(paths: readonly string[]): Promise<void> {
    const present = paths.filter((path) => this.has(path));
    this.snapshot.prefetch(present);
    await this.store.prepare(present);
  }

  /** A file with its tree, parsed on demand. */
  source(path: string): SourceFile {
    return this.store.source(this.snapshot, path, this.problemOf(path));
  }

  private filesMentioning(name: string): number[] {
    const delimited = `\0${name}\0`;
    const member = `().${name}\0`;
    return this.tables.flatMap(({ names }, file) => (names.includes(delimited) || names.includes(member) ? file : []));
  }

  private namesAt(file: number): string[] {
    return remember(this.names, file, () => this.tables[file]!.names.split("\0"));
  }

  private symbolsAt(file: number): CodeSymbol[] {
    return remember(this.symbols, file, () => {
      const { path, symbols: rows } = this.tables[file]!;
      const names = this.namesAt(file);
      const cell = (index: number, column: number): number => rows[index * Sym.Width + column]!;
      const plain = Array.from({ length: rows.length / Sym.Width }, (_, index) => ({
        name: names[cell(index, Sym.Name)]!,
        parent: cell(index, Sym.Parent),
      }));
      const symbols: CodeSymbol[] = [];
      qualifiedNames(plain).forEach((qualified, index) =>
        symbols.push({
          id: index === 0 ? path : `${path}#${qualified}`,
          number: this.starts[file]! + index,
          index,
          name: index === 0 ? fileNameOf(path) : plain[index]!.name,
          qualifiedName: index === 0 ? path : qualified.includes("~") ? qualified.replace(/~\d+/g, "") : qualified,
          kind: SYMBOL_KINDS[cell(index, Sym.Kind)]!,
          file: path,
          line: cell(index, Sym.Line),
          endLine: cell(index, Sym.EndLine),
          traits: cell(index, Sym.Traits),
          parent: symbols[plain[index]!.parent],
        }),
      );
      return symbols;
    });
  }

  private edgesAt(file: number): Edge[] {
    return remember(this.edges, file, () => this.linkedEdgesAt(file).map((edge) => this.settle(edge)));
  }

  private linkedEdgesAt(file: number): Edge[] {
    return remember(this.linkedEdges, file, () => {
      const edges: Edge[] = [];
      for (let row = 0; row < this.tables[file]!.edges.length; row += Row.Width) {
        const edge = this.edgeAt(file, row);
        if (edge) edges.push(edge);
      }
      return edges;
    });
  }

  private edgeAt(file: number, row: number): Edge | undefined {
    const rows = this.tables[file]!.edges;
    const [code, target] = [rows[row + Row.Code]!, rows[row + Row.To]!];
    if (resolutionOf(code) === LOCAL) return undefined;
    const targetFile = target < 0 ? -1 : lastAtMost(this.starts, target);
    return {
      kind: REFERENCE_KINDS[kindOf(code)]!,
      resolution: RESOLUTIONS[resolutionOf(code)]!,
      manner: mannerOf(code),
      from: this.symbolsAt(file)[rows[row + Row.From]!]!,
      to: target < 0 ? undefined : this.symbolsAt(targetFile)[target - this.starts[targetFile]!],
      line: rows[row + Row.Line]!,
      name: this.namesAt(file)[rows[row + Row.Name]!]!,
    };
  }

  /** The linker sees one declaration at a time. Whether a name is really absent takes the whole graph. */
  private settle(edge: Edge): Edge {
    const { resolution, to: owner, name } = edge;
    if (resolution !== "dangling" || !owner) return edge;
    const mayGain = remember(this.gains, `${owner.number} ${name}`, () =>
      mayGainMember(owner, name, {
        symbolsNamed: (text) => this.symbolsNamed(text),
        mentions: (text) => this.filesMentioning(text).flatMap((file) => this.linkedEdgesAt(file)),
        edgesIn: (path) => this.linkedEdgesAt(this.indexes().get(path)!),
        relatives: this.relatives,
      }),
    );
    return mayGain ? { ...edge, resolution: "unknown", to: undefined } : edge;
  }
}
