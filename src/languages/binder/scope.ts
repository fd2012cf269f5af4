import type { Node, Span } from "../code.ts";
import { type ExprId, type Space, UNKNOWN } from "../facts.ts";

/** A description made on first use, once every name in the file is declared. One that needs itself is unknown. */
export class Lazy {
  private id: ExprId = -1;

  constructor(private readonly compute: () => ExprId) {}

  get(): ExprId {
    if (this.id < 0) {
      this.id = UNKNOWN;
      this.id = this.compute();
    }
    return this.id;
  }
}

/** A value that a name takes, and the stretch of code in which it certainly has taken it. */
export interface Source extends Span {
  value: Lazy;
}

/** What a name stands for in a scope: a symbol, an import or a local. */
export class Binding {
  symbol = -1;
  /** Later declarations under the same local name. */
  redeclared: { at: number; symbol: number }[] | undefined = undefined;
  /** `source` describes what the name is a member of, where the specifier alone does not. */
  imported: { specifier: string; name: string; source?: Lazy } | undefined = undefined;
  /** The offset from which a local is visible, and the one that it shadows from there on. */
  visibleFrom = 0;
  shadows: Binding | undefined = undefined;
  declared: Lazy | undefined = undefined;
  readonly sources: Source[] = [];
  /** Types that a check of the name suggests. */
  hints: Source[] | undefined = undefined;
  /** The local's value, for the last run of sources asked about. */
  described: { from: number; to: number; value: Lazy } | undefined = undefined;

  constructor(
    readonly name: string,
    readonly scope: Scope,
    /** The node that first declared it. */
    readonly node: Node,
  ) {}
}

/** Whether a name is neither a symbol nor an import. */
export function isLocal({ imported, symbol }: Binding): boolean {
  return !imported && symbol < 0;
}

export type ScopeKind = "module" | "namespace" | "class" | "function" | "block";

export class Scope {
  values: Map<string, Binding> | undefined = undefined;
  types: Map<string, Binding> | undefined = undefined;
  /** Names that a function declares as belonging to an outer scope. */
  outer: Set<string> | undefined = undefined;
  /** The type or namespace whose members are visible here. */
  holder: Lazy | undefined = undefined;
  /** The modules and types all of whose names are imported here. */
  stars: Lazy[] | undefined = undefined;
  /** The nearest scope that is not a block. */
  readonly home: Scope;

  constructor(
    readonly kind: ScopeKind,
    readonly parent: Scope | undefined,
  ) {
    this.home = kind === "block" ? parent!.home : this;
  }

  table(space: Space): Map<string, Binding> {
    return space === "type" ? (this.types ??= new Map()) : (this.values ??= new Map());
  }

  /** A class body's names are not visible inside its methods. Of a scope's names, a `call` sees only the imported. */
  static find(from: Scope, name: string, space: Space, at: number = Infinity): Binding | undefined {
    for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
      if (scope.kind === "class" && from.home !== scope) continue;
      let binding = (space === "type" ? scope.types : scope.values)?.get(name);
      while (binding && binding.visibleFrom > at) binding = binding.shadows;
      if (binding && (space !== "call" || binding.imported)) return binding;
    }
    return undefined;
  }
}
