import { type Expr, type ExprId, type Space, UNKNOWN } from "../facts.ts";

const MAX_UNION = 24;

/** A file's expressions. The common small ones are stored once. */
export class ExprTable {
  readonly exprs: Expr[] = [["unknown"]];
  private readonly byName = new Map<string, ExprId>();
  private readonly members: (Map<string, ExprId> | undefined)[] = [];
  private readonly instances = new Map<ExprId, ExprId>();
  private readonly symbols = new Map<number, ExprId>();

  add(expr: Expr): ExprId {
    return this.exprs.push(expr) - 1;
  }

  private shared<K>(table: Map<K, ExprId>, key: K, expr: Expr): ExprId {
    let id = table.get(key);
    if (id === undefined) table.set(key, (id = this.add(expr)));
    return id;
  }

  symbol(index: number): ExprId {
    return this.shared(this.symbols, index, ["symbol", index]);
  }

  named(op: "primitive" | "builtin" | "module", name: string): ExprId {
    return this.shared(this.byName, op + name, [op, name]);
  }

  global(name: string, space: Space): ExprId {
    return this.shared(this.byName, space + name, ["global", name, space]);
  }

  imported(specifier: string, name: string, space: Space): ExprId {
    const module = this.named("module", specifier);
    return name === "" ? module : this.shared(this.byName, `${module}${space}${name}`, ["import", module, name, space]);
  }

  member(of: ExprId, name: string, space: Space = "value"): ExprId {
    const table = (this.members[of] ??= new Map<string, ExprId>());
    return this.shared(table, space === "value" ? name : `${space} ${name}`, ["member", of, name, space]);
  }

  instance(of: ExprId, typeArgs: ExprId[]): ExprId {
    const expr: Expr = ["instance", of, typeArgs];
    return typeArgs.length > 0 ? this.add(expr) : this.shared(this.instances, of, expr);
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
