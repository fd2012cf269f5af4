import type { Project } from "../config/project.ts";
import { nameable } from "../graph/family.ts";
import type { CodeSymbol, Graph } from "../graph/graph.ts";
import type { Revision } from "../graph/workspace.ts";
import { languageOf } from "../languages/registry.ts";
import { changedPaths } from "../repo/snapshot.ts";
import { once, remember } from "../report/collections.ts";
import type { Evidence } from "../report/finding.ts";
import type { Unchecked } from "../report/report.ts";
import { clip } from "../report/words.ts";
import { declarationsOf, shapeOf, type Token } from "./shape.ts";
import { Succession } from "./succession.ts";

/** What happened to one symbol. An added one has no `before`, and a removed one no `after`. */
export interface SymbolChange {
  before?: CodeSymbol;
  after?: CodeSymbol;
  renamed: boolean;
  /** To another file or owner. The members of what moved have not moved. */
  moved: boolean;
  signatureChanged: boolean;
  bodyChanged: boolean;
}

const UNEDITED = { renamed: false, moved: false, signatureChanged: false, bodyChanged: false };

/** What differs between two revisions. Formatting, comments and the names of locals are not differences. */
export class Change {
  readonly project: Project;
  readonly base: Graph;
  readonly head: Graph;
  /** Every file whose content differs, source or not, in order. */
  readonly paths: readonly string[];
  /** The changed source files that both revisions could read. */
  readonly sources: readonly string[];
  private readonly changes = new Map<CodeSymbol, SymbolChange | undefined>();
  private readonly importsKept = new Map<string, boolean>();
  private readonly succession = once(() => new Succession(this.base, this.head, this.sources));

  constructor(
    readonly before: Revision,
    readonly after: Revision,
    /** The base as the user, or the default, named it. */
    readonly baseName: string,
  ) {
    [this.project, this.base, this.head] = [after.project, before.graph, after.graph];
    this.paths = changedPaths(this.base.snapshot.files, this.head.snapshot.files);
    const isSource = (path: string): boolean => this.base.has(path) || this.head.has(path);
    this.sources = this.paths.filter(
      (path) => isSource(path) && !this.base.problemOf(path) && !this.head.problemOf(path),
    );
  }

  /** The head's symbol that a base symbol is or became; nothing if it was removed. */
  successorOf(symbol: CodeSymbol): CodeSymbol | undefined {
    return this.counterpart(symbol, this.head, (of) => this.succession().successors.get(of));
  }

  predecessorOf(symbol: CodeSymbol): CodeSymbol | undefined {
    return this.counterpart(symbol, this.base, (of) => this.succession().predecessors.get(of));
  }

  /** Where a file of the base is in the head. */
  pathAfter(path: string): string | undefined {
    if (this.head.snapshot.files.has(path)) return path;
    const file = this.base.symbolsIn(path)[0];
    return file && this.successorOf(file)?.file;
  }

  /** Each symbol that was added, removed, renamed, moved or edited. A file's own body is its top-level code. */
  symbols(wanted: (symbol: CodeSymbol) => boolean = () => true): SymbolChange[] {
    const { before, after, successors, predecessors } = this.succession();
    const survivors = before
      .filter((symbol) => wanted(successors.get(symbol) ?? symbol))
      .flatMap((symbol) => {
        const successor = successors.get(symbol);
        return (
          remember(this.changes, symbol, () =>
            successor ? this.compare(symbol, successor) : { ...UNEDITED, before: symbol },
          ) ?? []
        );
      });
    const added = after.filter((symbol) => !predecessors.has(symbol) && wanted(symbol));
    return [...survivors, ...added.map((symbol) => ({ ...UNEDITED, after: symbol }))];
  }

  /** The changed files that could not be compared. */
  unchecked(): Unchecked[] {
    const [old, current] = [this.base.snapshot.links, this.head.snapshot.links];
    const links = [...new Map([...old, ...current])].filter(([path]) => old.get(path)?.id !== current.get(path)?.id);
    const gaps = this.paths.flatMap((path) => {
      const inHead = this.head.snapshot.files.has(path) ? this.after.gapIn(path) : undefined;
      const inBase = this.base.snapshot.files.has(path) ? this.before.gapIn(path) : undefined;
      return inHead || inBase ? { path, why: inHead ?? `in the base, ${inBase}` } : [];
    });
    const unfollowed = links.flatMap(([path, { is }]) =>
      is === "submodule" || languageOf(path) ? { path, why: `it is a ${is}, which is not followed` } : [],
    );
    return [...gaps, ...unfollowed]
      .filter(({ path }) => this.after.reportsOn(path))
      .map(({ path, why }) => ({ what: this.project.relative(path), why }));
  }

  /** A line of the base (`before`) or of the head, to show with a finding. */
  evidence(role: Evidence["role"], file: string, line: number, note?: string): Evidence {
    const text = clip((role === "before" ? this.base : this.head).snapshot.lines(file)[line - 1] ?? "");
    return note ? { role, file, line, text, note } : { role, file, line, text };
  }

  private counterpart(
    symbol: CodeSymbol,
    other: Graph,
    paired: (symbol: CodeSymbol) => CodeSymbol | undefined,
  ): CodeSymbol | undefined {
    const { file } = symbol;
    if (this.base.snapshot.files.get(file) === this.head.snapshot.files.get(file))
      return other.symbolsIn(file)[symbol.index];
    const holder = nameable(symbol);
    if (this.base.problemOf(file) || this.head.problemOf(file)) return other.symbolWithId(symbol.id);
    if (holder === symbol) return paired(symbol);
    const counterpart = paired(holder);
    return counterpart && other.symbolWithId(counterpart.id + symbol.id.slice(holder.id.length));
  }

  private compare(before: CodeSymbol, after: CodeSymbol): SymbolChange | undefined {
    const renamed = before.index > 0 && before.name !== after.name;
    const moved = before.parent ? this.successorOf(before.parent) !== after.parent : before.file !== after.file;
    const edits = this.isUntouched(before, after) ? UNEDITED : this.editsBetween(before, after);
    const change = { ...edits, before, after, renamed, moved };
    return renamed || moved || change.signatureChanged || change.bodyChanged ? change : undefined;
  }

  /** The same text, whose names mean what they did. This spares spelling out most of a large file. */
  private isUntouched(before: CodeSymbol, after: CodeSymbol): boolean {
    const textOf = (graph: Graph, symbol: CodeSymbol): string[] =>
      declarationsOf(graph, symbol).map(({ start, end }) => graph.source(symbol.file).text.slice(start, end));
    if (before.index === 0 || !this.keepsImports(before.file, after.file)) return false;
    const [old, current] = [textOf(this.base, before), textOf(this.head, after)];
    return old.length === current.length && old.every((text, index) => text === current[index]);
  }

  private keepsImports(before: string, after: string): boolean {
    const importsOf = (graph: Graph, path: string): string => {
      const { program, text } = graph.source(path);
      return program.body
        .flatMap((node) => (node.kind === "import" ? text.slice(node.start, node.end) : []))
        .join("\n");
    };
    return (
      before === after &&
      remember(this.importsKept, before, () => importsOf(this.base, before) === importsOf(this.head, after))
    );
  }

  private editsBetween(before: CodeSymbol, after: CodeSymbol): Pick<SymbolChange, "signatureChanged" | "bodyChanged"> {
    const [old, current] = [shapeOf(this.base, before), shapeOf(this.head, after)];
    return {
      signatureChanged: !this.saysTheSame(old.signature, current.signature),
      bodyChanged: !this.saysTheSame(old.body, current.body),
    };
  }

  /** Whether code of the base and code of the head differ at most in renamed symbols. */
  saysTheSame(before: readonly Token[], after: readonly Token[]): boolean {
    const memberName = (token: Token): string => (typeof token === "string" ? token.slice(1) : token.name);
    const same = (old: Token, current: Token): boolean => {
      if (typeof old === "string" && typeof current === "string") return old === current;
      // A member that only one revision can bind is known by its name alone.
      if (typeof old === "string" || typeof current === "string") return memberName(old) === memberName(current);
      return (
        this.successorOf(old) === current || (old.name === current.name && old.parent?.index !== 0 && old.index !== 0)
      );
    };
    return before.length === after.length && before.every((token, index) => same(token, after[index]!));
  }
}
