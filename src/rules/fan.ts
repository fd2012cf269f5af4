/** The limits on how many others use a symbol, and on how many it uses. */
import type { CodeSymbol } from "../graph/graph.ts";
import type { Rows } from "../graph/rows.ts";
import { Sym } from "../graph/tables.ts";
import { countUses, type Direction, holderOf } from "../graph/uses.ts";
import { SYMBOL_KINDS, type SymbolKind } from "../languages/facts.ts";
import { append, groupBy, once, remember } from "../report/collections.ts";
import { count } from "../report/words.ts";
import { candidateFinder, type Unbound, unboundIn } from "./doubts.ts";
import { only, scope, threshold } from "./fields.ts";
import { defineKind, type Doubt, type Kind, type Place, type Settings, type Violation, violationAt } from "./kind.ts";
import type { Scene } from "./scene.ts";

const fields = { threshold, scope, only };
type Rule = Settings<typeof fields>;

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
  /** The references behind each count that is over the limit. Only a finding needs them. */
  private readonly places = once(() => {
    const places = new Map<number, Place[]>();
    const { rows, counts, rule } = this;
    countUses(rows, this.counted, this.direction, (subject, file, line) => {
      if (counts[subject]! > rule.threshold) append(places, subject, { role: "related", file, line });
    });
    return places;
  });

  constructor(
    private readonly rule: Rule,
    private readonly scene: Scene,
    private readonly direction: Direction,
  ) {
    this.rows = scene.links.rows;
    this.kinds = rule.only ?? USUAL_KINDS;
    const [excepts, inScope] = [scene.matchers.files(rule.except), scene.matchers.files(rule.scope)];
    this.counted = (path) => !scene.matchers.tests(path) && !excepts(path);
    this.inScope = (path) => scene.project.contains(path) && inScope(path) && this.counted(path);
    this.counts = countUses(this.rows, this.counted, direction);
  }

  over(): CodeSymbol[] {
    return this.above(this.rule.threshold)
      .filter((symbol) => this.isSubject(symbol))
      .map((symbol) => this.rows.symbol(symbol));
  }

  /** A few of the references, those in changed files first. */
  placesOf({ number }: CodeSymbol): Place[] {
    const changed = new Set(this.scene.history?.change.paths);
    const places = this.places().get(number)!;
    return places.toSorted((a, b) => +changed.has(b.file) - +changed.has(a.file)).slice(0, MAX_SHOWN);
  }

  /** Unbound references that would tip a symbol over, if each meant a namesake in a file that its own imports. */
  doubts(): Doubt[] {
    const { scene, direction, rule, counts } = this;
    const candidatesOf = candidateFinder(scene);
    const extra = new Map<number, Set<number | string>>();
    const doubts = scene.gaps(direction === "in" ? this.counted : this.inScope);
    for (const reference of this.suspects()) {
      const { file, line, name, guess } = reference;
      const user = holderOf(this.rows, reference.from);
      const isNear = ({ file: home }: CodeSymbol): boolean =>
        guess >= 0 || home === file || scene.links.dependencies(file).some(({ to }) => to === home);
      for (const { number } of candidatesOf(reference).filter(isNear)) {
        const [subject, other] = direction === "in" ? [number, user] : [user, name];
        const others = remember(extra, subject, () => new Set());
        if (
          others.has(other) ||
          counts[subject]! + others.add(other).size !== rule.threshold + 1 ||
          !this.isSubject(subject)
        )
          continue;
        doubts.push({
          file,
          line,
          why: `${name} is unbound, and could put ${scene.nameOf(this.rows.symbol(subject))} over the limit`,
        });
      }
    }
    return doubts;
  }

  /** The unbound references of which there are enough to matter to a symbol that is within the limit. */
  private suspects(): Unbound[] {
    const { scene, rows, counts } = this;
    const { threshold: limit } = this.rule;
    const unbound = scene.watched().flatMap((path) => (this.counted(path) ? unboundIn(scene, path) : []));
    const couldTip = (symbol: number, more: number): boolean =>
      counts[symbol]! <= limit && counts[symbol]! + more > limit;
    if (this.direction === "out") {
      return [...groupBy(unbound, ({ from }) => holderOf(rows, from))].flatMap(([user, own]) =>
        couldTip(user, own.length) ? own : [],
      );
    }
    const byName = groupBy(unbound, ({ name }) => name);
    const most = [...byName.values()].reduce((size, group) => Math.max(size, group.length), 0);
    const near = most > 0 ? this.above(limit - most) : [];
    const names = near.flatMap((symbol) => {
      const name = rows.text(rows.files[symbol]!, rows.cell(symbol, Sym.Name));
      return couldTip(symbol, byName.get(name)?.length ?? 0) ? name : [];
    });
    return [...new Set(names)].flatMap((name) => byName.get(name)!);
  }

  private above(amount: number): number[] {
    const found: number[] = [];
    for (let symbol = 0; symbol < this.counts.length; symbol++) if (this.counts[symbol]! > amount) found.push(symbol);
    return found;
  }

  private isSubject(symbol: number): boolean {
    return this.kinds.includes(this.rows.kindOf(symbol)) && this.inScope(this.rows.pathOf(symbol));
  }
}
