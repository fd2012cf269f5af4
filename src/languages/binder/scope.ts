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
  imported: { specifier: string; name: string } | undefined = undefined;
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

export type ScopeKind = "module" | "namespace" | "class" | "function" | "block";

export class Scope {
  values: Map<string, Binding> | undefined = undefined;
  types: Map<string, Binding> | undefined = undefined;
  /** Names that a function declares as belonging to an outer scope. */
  outer: Set<string> | undefined = undefined;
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

  /** A class body's names are not visible inside its methods. */
  static find(from: Scope, name: string, space: Space): Binding | undefined {
    for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
      if (scope.kind === "class" && from.home !== scope) continue;
      const binding = (space === "type" ? scope.types : scope.values)?.get(name);
      if (binding) return binding;
    }
    return undefined;
  }
}
