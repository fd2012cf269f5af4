import { remember } from "../../report/collections.ts";
import { type Expr, type ExprId, type Space, UNKNOWN } from "../facts.ts";

const MAX_UNION = 24;

const newTable = (): Map<ExprId, ExprId> => new Map();

function bySpace<T>(): Record<Space, Map<string, T>> {
  return { value: new Map(), type: new Map(), call: new Map() };
}

/** A file's expressions. The common small ones are stored once. */
export class ExprTable {
  readonly exprs: Expr[] = [["unknown"]];
  private readonly byName = {
    ...bySpace<ExprId>(),
    primitive: new Map<string, ExprId>(),
    builtin: new Map<string, ExprId>(),
    module: new Map<string, ExprId>(),
  };
  private readonly instances = new Map<ExprId, ExprId>();
  private readonly symbols: ExprId[] = [];
  /** By space and name, then by what has the name. */
  private readonly imports = bySpace<Map<ExprId, ExprId>>();
  private readonly members = bySpace<Map<ExprId, ExprId>>();

  add(expr: Expr): ExprId {
    return this.exprs.push(expr) - 1;
  }

  private shared<K>(table: Map<K, ExprId>, key: K, expr: Expr): ExprId {
    const id = this.add(expr);
    table.set(key, id);
    return id;
  }

  symbol(index: number): ExprId {
    while (this.symbols.length <= index) this.symbols.push(UNKNOWN);
    return (this.symbols[index] ||= this.add(["symbol", index]));
  }

  named(op: "primitive" | "builtin" | "module", name: string): ExprId {
    return this.byName[op].get(name) ?? this.shared(this.byName[op], name, [op, name]);
  }

  global(name: string, space: Space): ExprId {
    return this.byName[space].get(name) ?? this.shared(this.byName[space], name, ["global", name, space]);
  }

  imported(specifier: string, name: string, space: Space): ExprId {
    const module = this.named("module", specifier);
    if (name === "") return module;
    const table = remember(this.imports[space], name, newTable);
    return table.get(module) ?? this.shared(table, module, ["import", module, name, space]);
  }

  member(of: ExprId, name: string, space: Space = "value"): ExprId {
    const table = remember(this.members[space], name, newTable);
    return table.get(of) ?? this.shared(table, of, ["member", of, name, space]);
  }

  instance(of: ExprId, typeArgs: ExprId[]): ExprId {
    if (typeArgs.length > 0) return this.add(["instance", of, typeArgs]);
    return this.instances.get(of) ?? this.shared(this.instances, of, ["instance", of, typeArgs]);
  }

  /** An expression about another, which is unknown if that one is. */
  about(of: ExprId, expr: Expr): ExprId {
    return of === UNKNOWN ? UNKNOWN : this.add(expr);
  }

  combine(op: "union" | "all" | "overloads", parts: ExprId[]): ExprId {
    const distinct = parts.length > 1 ? [...new Set(parts)] : parts;
    if (distinct.length === 1) return distinct[0]!;
    return distinct.length === 0 || (op !== "overloads" && distinct.length > MAX_UNION)
      ? UNKNOWN
      : this.add([op, distinct]);
  }
}
