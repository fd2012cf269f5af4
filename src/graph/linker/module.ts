import { type ExportFact, type FileFacts, type SymbolFact, Trait } from "../../languages/facts.ts";
import type { Language } from "../../languages/language.ts";
import { append } from "../../report/collections.ts";
import { type Entry, keyOf } from "./memo.ts";

const NONE: readonly number[] = [];

/** The key for one top-level name of a file, with all that is declared under it. The empty name is the file itself. */
export function nameKey(path: string, name: string): number {
  return keyOf(name, keyOf(`${path}#`));
}

/** A symbol, as the linker sees it. */
export class Declaration {
  readonly key: number;
  /** Results of member look-ups. */
  lookUps: Map<string, Entry> | undefined = undefined;

  constructor(
    readonly module: Module,
    readonly index: number,
    readonly fact: SymbolFact,
  ) {
    this.key = fact.parent > 0 ? module.declaration(fact.parent).key : keyOf(fact.name, module.seed);
  }
}

/** A file's facts, with the indexes that linking builds on demand. */
export class Module {
  readonly seed: number;
  /** The memo's entry for each expression. */
  readonly entries: Int32Array;
  private readonly declarations: (Declaration | undefined)[];
  private members: Map<string, number[]>[] | undefined;
  private exported: Map<string, ExportFact> | undefined;

  /** `file` is the file's index in the graph, or negative for a prelude. */
  constructor(
    readonly file: number,
    readonly path: string,
    readonly language: Language,
    readonly facts: FileFacts,
  ) {
    this.seed = keyOf(`${path}#`);
    this.entries = new Int32Array(facts.exprs.length);
    this.declarations = Array<undefined>(facts.symbols.length).fill(undefined);
  }

  declaration(index: number): Declaration {
    return (this.declarations[index] ??= new Declaration(this, index, this.facts.symbols[index]!));
  }

  /** The symbols that `parent` declares under a name, and that can be reached through it. */
  membersOf(parent: number, name: string): readonly number[] {
    return this.allMembersOf(parent)?.get(name) ?? NONE;
  }

  allMembersOf(parent: number): ReadonlyMap<string, readonly number[]> | undefined {
    if (!this.members) {
      const members: Map<string, number[]>[] = (this.members = []);
      this.facts.symbols.forEach((symbol, index) => {
        const standsIn = symbol.traits & Trait.Extension && symbol.kind === "class";
        if (index > 0 && !standsIn && !(symbol.traits & (Trait.Local | Trait.Field)))
          append((members[symbol.parent] ??= new Map()), symbol.name, index);
      });
    }
    return this.members[parent];
  }

  export(name: string): ExportFact | undefined {
    this.exported ??= new Map(this.facts.exports.map((fact) => [fact[0], fact]));
    return this.exported.get(name);
  }
}
