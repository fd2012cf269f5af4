/** The specs of a change's two revisions, and how each subject differs between them. */
import type { Change } from "../change/change.ts";
import type { CodeSymbol } from "../graph/graph.ts";
import { once, remember } from "../report/collections.ts";
import type { Subject } from "./corpus.ts";
import { collapsed } from "./model.ts";
import type { Side, Witness } from "./side.ts";

/** How a subject's watched functions differ. Moves and renames are followed. */
export interface SetChange {
  /** The head's symbols that both revisions watch. */
  kept: Map<CodeSymbol, readonly Witness[]>;
  gained: CodeSymbol[];
  /** The base's symbols that are no longer called. */
  lost: CodeSymbol[];
  /** The head's symbols that an unresolved call may still run. They stay in `kept`. */
  obscured: CodeSymbol[];
}

export class Comparison {
  private readonly acknowledged = new Map<string, boolean>();

  constructor(
    readonly change: Change,
    readonly base: Side,
    readonly head: Side,
  ) {}

  /** Whether the subject is new, or its requirements or scenarios differ beyond whitespace. */
  isAcknowledged(id: string): boolean {
    return remember(this.acknowledged, id, () => {
      const [old, current] = [this.base.corpus.subjects.get(id), this.head.corpus.subjects.get(id)!];
      return !old || (old.requirements !== current.requirements && contractOf(old) !== contractOf(current));
    });
  }

  /** Whether a change in any of these files is the subject's own. Either revision's surface can say so. */
  isPrimary(id: string, files: readonly string[]): boolean {
    const [old, current] = [this.base, this.head].map(({ corpus }) => corpus.subjects.get(id)?.meta.surface);
    const surface = [...(old ?? []), ...(current ?? [])].map((path) => path.normalize());
    return !current || files.some((file) => surface.includes(this.change.project.relative(file).normalize()));
  }

  readonly sets = once(
    (): Map<string, SetChange> => new Map([...this.head.corpus.subjects.keys()].map((id) => [id, this.setOf(id)])),
  );

  private setOf(id: string): SetChange {
    const current = this.head.bindingsOf(id);
    const set: SetChange = { kept: new Map(), gained: [], lost: [], obscured: [] };
    for (const [symbol, witnesses] of this.base.bindingsOf(id)) {
      const successor = this.change.successorOf(symbol);
      const still = successor && (current.get(successor) ?? this.obscuring(id, successor, witnesses));
      if (still) set.kept.set(successor, still);
      else if (!this.isUnreadable([symbol.file, ...witnesses.map(({ suite }) => suite)])) set.lost.push(symbol);
      if (still && !current.has(successor)) set.obscured.push(successor);
    }
    const isKnown = ({ file }: CodeSymbol): boolean => !this.change.base.problemOf(file);
    set.gained = [...current.keys()].filter((symbol) => !set.kept.has(symbol) && isKnown(symbol));
    return set;
  }

  private isUnreadable(files: readonly string[]): boolean {
    return files.some((file) => this.change.head.problemOf(file) ?? this.head.records.get(file)?.problem);
  }

  /** The tests that called a function, and may still: through a call that is new, has its name, or could be anything. */
  private obscuring(id: string, symbol: CodeSymbol, witnesses: readonly Witness[]): Witness[] | undefined {
    const found = witnesses.flatMap(({ suite, test: old }) => {
      const path = this.change.pathAfter(suite);
      const inFile = (this.head.proofs.get(id) ?? []).filter((proof) => proof.suite === path);
      const earlier = this.base.records.get(suite)!.tests;
      const same = inFile.filter(({ test }) => test.key === old.key);
      const retitled = (): typeof same => inFile.filter(({ test }) => !earlier.some(({ key }) => key === test.key));
      return (same.length > 0 ? same : retitled()).flatMap((proof): Witness[] => {
        const call = proof.test.unresolved.find(
          ({ name, open }) => open || name === symbol.name || !old.unresolved.some((known) => known.name === name),
        );
        return call ? [{ ...proof, call: { id: symbol.id, file: call.file, line: call.line, uncertain: true } }] : [];
      });
    });
    return found.length > 0 ? found : undefined;
  }
}

function contractOf({ requirements, scenarios }: Subject): string {
  return JSON.stringify([requirements, scenarios], (key, value: unknown) =>
    key === "line" ? undefined : typeof value === "string" ? collapsed(value) : value,
  );
}
