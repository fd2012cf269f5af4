/** Counts the distinct symbols at the other end of each symbol's references. A file counts the files at the other end. */
import type { CodeSymbol } from "../graph/graph.ts";
import { isImportCode, resolutionNumber, type Rows } from "../graph/rows.ts";
import { resolutionOf, Row, Sym } from "../graph/tables.ts";
import { SYMBOL_KINDS, type SymbolKind, Trait } from "../languages/facts.ts";
import { isTestFile } from "../languages/registry.ts";
import { remember } from "../report/collections.ts";
import { count } from "../report/words.ts";
import { candidateFinder, unboundIn } from "./doubts.ts";
import { only, scope, threshold } from "./fields.ts";
import { defineKind, type Doubt, type Kind, type Place, type Settings, type Violation, violationAt } from "./kind.ts";
import type { Scene } from "./scene.ts";

const fields = { threshold, scope, only };
type Rule = Settings<typeof fields>;
type Direction = "in" | "out";

const RESOLVED = resolutionNumber("resolved");
const USUAL_KINDS = SYMBOL_KINDS.filter((kind) => kind !== "property" && kind !== "enum_variant");
const MAX_SHOWN = 5;

export function fanKind(direction: Direction, fix: string): Kind<typeof fields> {
  return defineKind({
    fields,
    check(rule, scene) {
      const fan = new Fan(rule, scene, direction);
      const over = fan.over();
      const exact = new Set(over.flatMap(({ index, file }) => (index > 0 ? file : [])));
      const violations = over.map((symbol): Violation => {
        const amount = fan.counts[symbol.number]!;
        const others = count(amount, symbol.index === 0 ? "file" : "symbol");
        const message = `${scene.nameOf(symbol)} ${direction === "in" ? "is used by" : "uses"} ${others}, and the limit is ${rule.threshold}.`;
        const violation = violationAt(symbol, () => ({ message, fix, places: fan.placesOf(symbol) }));
        return { ...violation, amount, implied: symbol.index === 0 && exact.has(symbol.file) };
      });
      return { violations, doubts: fan.doubts() };
    },
  });
}

class Fan {
  readonly counts: Int32Array;
  private readonly rows: Rows;
  private readonly kinds: readonly SymbolKind[];
  private readonly counted: (path: string) => boolean;
  private readonly inScope: (path: string) => boolean;
  /** The references that were counted, three numbers each: subject, file and line. */
  private readonly log: number[] = [];
  private logs: Map<number, number[]> | undefined;

  constructor(
    private readonly rule: Rule,
    private readonly scene: Scene,
    private readonly direction: Direction,
  ) {
    this.rows = scene.links.rows;
    this.kinds = rule.only ?? USUAL_KINDS;
    this.counts = new Int32Array(this.rows.files.length);
    const excepts = scene.matchers.files(rule.except);
    this.counted = (path) => !isTestFile(path) && !excepts(path);
    const inScope = scene.matchers.files(rule.scope);
    this.inScope = (path) => scene.project.contains(path) && inScope(path) && this.counted(path);
    const counted = Uint8Array.from(this.rows.tables, ({ path }) => +this.counted(path));
    const lastUser = new Int32Array(this.counts.length).fill(-1);
    counted.forEach((counts, file) => counts && this.countIn(file, counted, lastUser));
  }

  over(): CodeSymbol[] {
    const over: CodeSymbol[] = [];
    this.counts.forEach((amount, symbol) => {
      if (amount > this.rule.threshold && this.isSubject(symbol)) over.push(this.rows.symbol(symbol));
    });
    return over;
  }

  /** A few of the references, those in changed files first. */
  placesOf({ number }: CodeSymbol): Place[] {
    if (!this.logs) {
      this.logs = new Map();
      for (let at = 0; at < this.log.length; at += 3) {
        if (this.counts[this.log[at]!]! > this.rule.threshold) remember(this.logs, this.log[at]!, () => []).push(at);
      }
    }
    const changed = new Set(this.scene.history?.change.paths);
    return this.logs
      .get(number)!
      .map((at): Place => ({
        role: "related",
        file: this.rows.tables[this.log[at + 1]!]!.path,
        line: this.log[at + 2]!,
      }))
      .sort((a, b) => +changed.has(b.file) - +changed.has(a.file))
      .slice(0, MAX_SHOWN);
  }

  /** Unbound references that would tip a symbol over, if each meant a namesake in a file that its own imports. */
  doubts(): Doubt[] {
    const { scene, rows, direction, rule } = this;
    const candidatesOf = candidateFinder(scene);
    const extra = new Map<number, Set<number | string>>();
    const doubts = scene.gaps(direction === "in" ? this.counted : this.inScope);
    for (const file of scene.watched().filter(this.counted)) {
      const near = new Set([file, ...scene.links.dependencies(file).map(({ to }) => to)]);
      const declared = (name: string): boolean =>
        [...near].some((path) => rows.tables[rows.fileAt(path) ?? -1]?.names.includes(`\0${name}\0`));
      for (const reference of unboundIn(scene, file)) {
        const [user, { line, name }] = [this.holderOf(reference.from), reference];
        const candidates = reference.guess >= 0 || declared(name) ? candidatesOf(reference) : [];
        for (const { number } of candidates.filter((symbol) => reference.guess >= 0 || near.has(symbol.file))) {
          const subject = direction === "in" ? number : user;
          const others = remember(extra, subject, () => new Set());
          const before = this.counts[subject]! + others.size;
          others.add(direction === "in" ? user : name);
          if (before !== rule.threshold || this.counts[subject]! + others.size === before || !this.isSubject(subject))
            continue;
          doubts.push({
            file,
            line,
            why: `${name} is unbound, and could put ${scene.nameOf(rows.symbol(subject))} over the limit`,
          });
        }
      }
    }
    return doubts;
  }

  private isSubject(symbol: number): boolean {
    return this.kinds.includes(this.rows.kindOf(symbol)) && this.inScope(this.rows.pathOf(symbol));
  }

  /** What is declared in a function counts as part of it. */
  private holderOf(symbol: number): number {
    const start = this.rows.starts[this.rows.files[symbol]!]!;
    let holder = symbol;
    while (this.rows.cell(holder, Sym.Traits) & (Trait.Local | Trait.Field) && holder > start)
      holder = start + this.rows.cell(holder, Sym.Parent);
    return holder;
  }

  /** `lastUser` holds, for each symbol, the last one seen to use it. */
  private countIn(file: number, counted: Uint8Array, lastUser: Int32Array): void {
    const { starts, files, tables } = this.rows;
    const { edges, symbols } = tables[file]!;
    const start = starts[file]!;
    const holders = new Int32Array(symbols.length / Sym.Width);
    for (let index = 1; index < holders.length; index++) {
      const inner = symbols[index * Sym.Width + Sym.Traits]! & (Trait.Local | Trait.Field);
      holders[index] = inner ? holders[symbols[index * Sym.Width + Sym.Parent]!]! : index;
    }
    const byUser: number[][] = [];
    const imported: number[] = [];
    for (let row = 0; row < edges.length; row += Row.Width) {
      const [code, target] = [edges[row + Row.Code]!, edges[row + Row.To]!];
      if (resolutionOf(code) !== RESOLVED || !counted[files[target]!]) continue;
      const home = starts[files[target]!]!;
      if (home !== start && lastUser[home] !== start) this.add(start, home, file, row, lastUser);
      if (target === home) continue;
      if (isImportCode(code)) imported.push(row);
      else (byUser[holders[edges[row + Row.From]!]!] ??= []).push(row);
    }
    byUser.forEach((used, index) => {
      if (index === 0 && this.direction === "out") return;
      if (symbols[index * Sym.Width + Sym.Traits]! & Trait.Test) return;
      for (const row of used) {
        const target = edges[row + Row.To]!;
        const isOwn = files[target] === file && holders[target - start] === index;
        if (!isOwn && lastUser[target] !== start + index) this.add(start + index, target, file, row, lastUser);
      }
    });
    // An import stands for a use only where the file has no other.
    for (const row of this.direction === "in" ? imported : []) {
      if (lastUser[edges[row + Row.To]!]! < start) this.add(start, edges[row + Row.To]!, file, row, lastUser);
    }
  }

  private add(user: number, target: number, file: number, row: number, lastUser: Int32Array): void {
    const subject = this.direction === "in" ? target : user;
    lastUser[target] = user;
    this.counts[subject]!++;
    this.log.push(subject, file, this.rows.tables[file]!.edges[row + Row.Line]!);
  }
}
