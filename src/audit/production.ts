/** What the change really did to production code, as far as it bears on tests. */
import type { Change, SymbolChange } from "../change/change.ts";
import { declarationsOf, Speller } from "../change/shape.ts";
import { nameable, supertypesOf } from "../graph/family.ts";
import type { CodeSymbol, Graph } from "../graph/graph.ts";
import { dependantsOf, dependenciesOf } from "../graph/traverse.ts";
import type { Node } from "../languages/code.ts";
import { once, remember } from "../report/collections.ts";
import type { TestCase } from "../testing/model.ts";
import { literal, type Term } from "../testing/terms/term.ts";
import { isTestCode, isTestSymbol, walkProduction } from "../testing/test-code.ts";
import type { Knowledge } from "./ledger/strength.ts";
import { withoutNoOps } from "./no-ops.ts";

export const SNAPSHOT_FILE = /\.(snap|ambr|snapshot)$/;
/** Files that no test's outcome depends on. */
const INERT_FILE =
  /\.(md|mdx|rst|adoc|snap|ambr|png|svg)$|(^|\/)(docs?|\.changeset)\/|(^|\/)(LICENSE|CHANGE|AUTHORS|CODEOWNERS|\.gitignore|holdfast\.toml)[^/]*$/;

const CALLS_FOLLOWED = 3;

export class Production implements Knowledge {
  private readonly reaches = new Map<CodeSymbol, Set<CodeSymbol>>();

  constructor(private readonly change: Change) {}

  /** The changes to production symbols, without those that only add no-ops. */
  readonly edits = once((): SymbolChange[] =>
    this.change
      .symbols((symbol) => !isTestSymbol(symbol))
      .filter(
        (edit) => !edit.before || !edit.after || edit.signatureChanged || (edit.bodyChanged && !this.isNoOp(edit)),
      ),
  );

  /** The head's symbols whose behaviour may differ. A changed member may change anything that its class does. */
  private readonly affected = once((): Set<CodeSymbol> => {
    const { change } = this;
    const { head } = change;
    const edited = this.edits().flatMap(({ before, after }) => {
      const symbol = after ?? (before!.parent && change.successorOf(before!.parent));
      if (!symbol || (!after && symbol.index === 0)) return [];
      return symbol.index === 0
        ? head.symbolsIn(symbol.file)
        : symbol.parent!.index > 0
          ? [symbol, symbol.parent!]
          : [symbol];
    });
    const guessed = edited
      .filter(({ kind }) => kind === "method")
      .flatMap(({ name }) => head.unboundNamed(name).map(({ from }) => from));
    const reached = new Set([...edited, ...guessed.filter((symbol) => !isTestSymbol(symbol))]);
    for (let size = 0; size < reached.size;) {
      size = reached.size;
      for (const { symbol } of dependantsOf(head, reached, { follow: ({ from }) => !isTestSymbol(from) })) {
        reached.add(symbol).add(nameable(symbol));
        if (symbol.parent?.kind === "class") reached.add(symbol.parent);
      }
    }
    return reached;
  });

  /** Whether production code that a test of the head names, or can reach, really changed. */
  changedFor(test: TestCase): boolean {
    if (this.edits().length === 0) return false;
    const named = [...test.uses].filter(({ index }) => index > 0);
    // A test that names no production code reaches it some other way, such as through a process or a browser.
    return named.length === 0 || named.some((symbol) => this.affected().has(symbol));
  }

  /** Whether data, configuration or dependencies changed, which any test could depend on. */
  readonly surroundingsChanged = once((): boolean => {
    const { paths, sources, head } = this.change;
    const isSource = new Set(sources);
    return paths.some((path) =>
      isSource.has(path)
        ? /(^|[/.])(config|setup)\.\w+$/.test(path)
        : !INERT_FILE.test(path) && !(head.has(path) && isTestCode(path)),
    );
  });

  /** The names and texts that the changed production files had, and have no longer. */
  readonly lostWords = once((): Set<string> => {
    const { base, head, sources } = this.change;
    const lost = vocabularyOf(base, sources);
    for (const word of vocabularyOf(head, sources)) lost.delete(word);
    return lost;
  });

  valueOf(term: Term): Term {
    const { symbol } = term;
    if (symbol?.kind !== "variable" && symbol?.kind !== "enum_variant") return term;
    const [declaration, ...others] = declarationsOf(this.graphOf(symbol), symbol);
    const value = declaration?.kind === "variable" || declaration?.kind === "assign" ? declaration.value : undefined;
    return value?.kind === "literal" && others.length === 0 ? literal(value.value) : term;
  }

  isSubtype({ symbol }: Term, of: Term): boolean {
    if (!symbol) return false;
    const graph = this.graphOf(symbol);
    const lineage = [symbol, ...supertypesOf(graph, symbol)];
    const idOf = (type: CodeSymbol): string | undefined =>
      (graph === this.change.base ? this.change.successorOf(type) : type)?.id;
    return lineage.some(
      (type) =>
        idOf(type) === of.name ||
        graph.edgesFrom(type).some(({ kind, name }) => kind === "extends" && name === of.name),
    );
  }

  areConnected(old: CodeSymbol, current: readonly CodeSymbol[]): boolean {
    const successor = this.change.successorOf(old);
    const reachOf = (symbol: CodeSymbol): Set<CodeSymbol> =>
      remember(
        this.reaches,
        symbol,
        () =>
          new Set(dependenciesOf(this.change.head, [symbol], { depth: CALLS_FOLLOWED }).map((reach) => reach.symbol)),
      );
    // A function that the change adds may be the old one's replacement.
    const isNew = (symbol: CodeSymbol): boolean => !this.change.predecessorOf(symbol);
    return (
      !successor ||
      current.some(
        (symbol) =>
          isNew(symbol) ||
          reachOf(symbol).has(successor) ||
          (symbol.kind !== "class" && symbol === current[0] && reachOf(successor).has(symbol)),
      )
    );
  }

  isInSnapshot({ value }: Term): boolean {
    const { paths, head } = this.change;
    return paths.some((path) => SNAPSHOT_FILE.test(path) && head.snapshot.text(path)?.includes(`${value ?? ""}`));
  }

  private graphOf(symbol: CodeSymbol): Graph {
    const { base, head } = this.change;
    return head.symbolsIn(symbol.file)[symbol.index] === symbol ? head : base;
  }

  private isNoOp({ before, after }: SymbolChange): boolean {
    const { base, head } = this.change;
    const spell = (graph: Graph, symbol: CodeSymbol): ReturnType<Speller["spell"]> => {
      const nodes = declarationsOf(graph, symbol);
      return new Speller(graph, symbol.file, withoutNoOps(nodes)).spell(nodes);
    };
    return before!.index > 0 && this.change.saysTheSame(spell(base, before!), spell(head, after!));
  }
}

function vocabularyOf(graph: Graph, paths: readonly string[]): Set<string> {
  const words = new Set<string>();
  const note = (node: Node): void => {
    if (node.kind === "literal" && typeof node.value === "string") words.add(node.value);
    else if ("name" in node) words.add(node.name);
  };
  walkProduction(graph, paths, note);
  return words;
}
