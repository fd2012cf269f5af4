/** Works out which symbol of the head each symbol of the base became. */
import { nameable } from "../graph/family.ts";
import type { CodeSymbol, Graph } from "../graph/graph.ts";
import { fileNameOf } from "../languages/paths.ts";
import { groupBy, remember } from "../report/collections.ts";
import { shapeOf, wordOf } from "./shape.ts";
import { pairBest, similarity } from "./similarity.ts";

/** Code shorter than this many tokens is alike by chance. */
const DISTINCTIVE_TOKENS = 8;
const RENAMED_FROM = 0.8;
const FILE_MOVED_FROM = 0.6;

export class Succession {
  readonly successors = new Map<CodeSymbol, CodeSymbol>();
  readonly predecessors = new Map<CodeSymbol, CodeSymbol>();
  readonly before: CodeSymbol[];
  readonly after: CodeSymbol[];
  private readonly words = new Map<CodeSymbol, string[]>();
  private readonly children: Map<CodeSymbol | undefined, CodeSymbol[]>;

  /** `paths` are the changed files, all prepared. */
  constructor(
    private readonly base: Graph,
    private readonly head: Graph,
    paths: readonly string[],
  ) {
    const symbolsOf = (graph: Graph): CodeSymbol[] =>
      paths.flatMap((path) => graph.symbolsIn(path)).filter((symbol) => nameable(symbol) === symbol);
    [this.before, this.after] = [symbolsOf(base), symbolsOf(head)];
    this.children = groupBy([...this.before, ...this.after], ({ parent }) => parent);
    const files = (symbol: CodeSymbol): boolean => symbol.index === 0;
    const settled = (symbol: CodeSymbol): boolean =>
      symbol.parent !== undefined && (symbol.parent.index === 0 || this.isPaired(symbol.parent));
    this.pairByKey(files, ({ file }) => file);
    this.pairByKey(files, ({ file }, graph) => `${graph.snapshot.files.get(file)} ${fileNameOf(file)}`);
    this.pairByKey(files, ({ file }, graph) => graph.snapshot.files.get(file)!);
    this.pairByScore(files, (a, b) => this.fileLikeness(a, b));
    this.pairByKey(
      settled,
      (symbol, graph) => `${symbol.kind} ${symbol.name} ${this.wordsOf(symbol, graph).join(" ")}`,
    );
    this.pairByKey(settled, (symbol) => (symbol.parent!.index === 0 ? `${symbol.kind} ${symbol.name}` : symbol.id));
    this.pairByScore(settled, (a, b) => this.symbolLikeness(a, b));
    // Renamed members of the types that have just been paired.
    this.pairByScore(settled, (a, b) => this.symbolLikeness(a, b));
  }

  private isPaired(symbol: CodeSymbol): boolean {
    return this.successors.has(symbol) || this.predecessors.has(symbol);
  }

  /** Members keep their place in a pair. */
  private pair(before: CodeSymbol, after: CodeSymbol): void {
    if (this.isPaired(before) || this.isPaired(after)) return;
    this.successors.set(before, after);
    this.predecessors.set(after, before);
    const members = groupBy(this.children.get(after) ?? [], ({ name }) => name);
    for (const member of this.children.get(before) ?? []) {
      const namesakes = members.get(member.name)?.filter((other) => !this.isPaired(other)) ?? [];
      const namesake = namesakes.find(({ kind }) => kind === member.kind) ?? namesakes[0];
      if (namesake) this.pair(member, namesake);
    }
  }

  private unpaired(eligible: (symbol: CodeSymbol) => boolean): [CodeSymbol[], CodeSymbol[]] {
    const open = (symbol: CodeSymbol): boolean => !this.isPaired(symbol) && eligible(symbol);
    const [before, after] = [this.before.filter(open), this.after.filter(open)];
    return before.length > 0 && after.length > 0 ? [before, after] : [[], []];
  }

  private pairByKey(
    eligible: (symbol: CodeSymbol) => boolean,
    keyOf: (symbol: CodeSymbol, graph: Graph) => string,
  ): void {
    const [before, after] = this.unpaired(eligible);
    const candidates = groupBy(after, (symbol) => keyOf(symbol, this.head));
    for (const [key, symbols] of groupBy(before, (symbol) => keyOf(symbol, this.base))) {
      const matches = candidates.get(key);
      if (symbols.length === 1 && matches?.length === 1) this.pair(symbols[0]!, matches[0]!);
    }
  }

  private pairByScore(
    eligible: (symbol: CodeSymbol) => boolean,
    score: (a: CodeSymbol, b: CodeSymbol) => number,
  ): void {
    for (const [before, after] of pairBest(...this.unpaired(eligible), score)) this.pair(before, after);
  }

  private wordsOf(symbol: CodeSymbol, graph: Graph): string[] {
    return remember(this.words, symbol, () => {
      const { signature, body } = shapeOf(graph, symbol, true);
      return [...signature, ...body]
        .filter((token) => token !== ")" && token !== "-")
        .map((token) => (token === symbol ? "itself" : wordOf(token)));
    });
  }

  private fileLikeness(before: CodeSymbol, after: CodeSymbol): number {
    const linesOf = (symbol: CodeSymbol, graph: Graph): string[] =>
      remember(this.words, symbol, () => graph.source(symbol.file).text.split(/\s*\n\s*/));
    const likeness = similarity(linesOf(before, this.base), linesOf(after, this.head));
    return likeness >= FILE_MOVED_FROM ? likeness : 0;
  }

  private symbolLikeness(before: CodeSymbol, after: CodeSymbol): number {
    if (before.kind !== after.kind) return 0;
    const inPlace = this.successors.get(before.parent!) === after.parent;
    const [old, current] = [this.wordsOf(before, this.base), this.wordsOf(after, this.head)];
    const distinctive = old.length >= DISTINCTIVE_TOKENS;
    if (old.length === current.length && old.every((word, index) => word === current[index])) {
      return inPlace ? 3 - Math.abs(before.line - after.line) / 1e6 : distinctive ? 2 : 0;
    }
    if (!inPlace || !distinctive) return 0;
    const likeness = similarity(old, current);
    return likeness >= RENAMED_FROM ? likeness : 0;
  }
}
