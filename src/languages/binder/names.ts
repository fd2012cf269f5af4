import type { Name } from "../code.ts";
import { type ExprId, type Space, UNKNOWN } from "../facts.ts";
import type { LookupRules } from "../language.ts";
import type { ExprTable } from "./exprs.ts";
import { type Binding, isLocal, Scope } from "./scope.ts";

/** A variable hides no type or package, and neither does what `use log::log` takes from a package of the same name. */
function hidesNoType(binding: Binding): boolean {
  const { imported, node, name } = binding;
  return imported
    ? imported.name === name && imported.specifier === name
    : isLocal(binding) && node.kind !== "type-parameter" && node.kind !== "type";
}

/** Finds what a bare name stands for, as far as one file can tell. */
export class Names {
  /** The package whose names the file sees without an import. */
  home: ExprId | undefined = undefined;
  private readonly described = new Map<string, ExprId>();

  constructor(
    private readonly rules: LookupRules,
    private readonly table: ExprTable,
  ) {}

  bindingOf(node: Name, space: Space): Binding | undefined {
    if (node.binding || !node.scope || node.absolute) return node.binding;
    const { oneNamespace, seesMembers, staticsApart } = this.rules;
    const among = space === "call" && seesMembers ? "call" : oneNamespace || space === "call" ? "value" : space;
    node.binding = Scope.find(node.scope, node.name, among, node.start);
    if (space === "type" && this.rules.declaresInOrder) {
      while (node.binding && hidesNoType(node.binding))
        node.binding = node.binding.scope.parent && Scope.find(node.binding.scope.parent, node.name, among);
      return node.binding;
    }
    // A type without a value of its own still has functions: `Default::default()`.
    if (!oneNamespace && !staticsApart) node.binding ??= Scope.find(node.scope, node.name, "type");
    return node.binding;
  }

  /** What a binding stands for, if it is a symbol or an import. */
  declaration(binding: Binding, space: Space, at: number, suffix: string = ""): ExprId | undefined {
    const { imported, symbol, redeclared } = binding;
    if (imported?.source && !imported.name) return imported.source.get();
    if (imported?.source) return this.table.member(imported.source.get(), imported.name + suffix, space);
    if (imported) return this.table.imported(imported.specifier, imported.name, space);
    if (symbol >= 0) return this.table.symbol(redeclared?.findLast((later) => later.at <= at)?.symbol ?? symbol);
    return undefined;
  }

  /** A name that is not a local: a member of something around it, or what the file declares or imports, or a global. */
  describe(node: Name, binding: Binding | undefined, space: Space): ExprId {
    const { home, table } = this;
    const own = binding ? this.declaration(binding, space, node.start) : this.importedMacro(node);
    const otherwise = own ?? table.global(node.name, space);
    if (home === undefined || (own && (!binding || node.local))) return otherwise;
    const holders = node.absolute ? [home] : this.holdersOf(node, binding, home);
    if (node.tentative) holders.push(UNKNOWN);
    if (holders.length === 0) return otherwise;
    const key = `${node.name} ${space} ${otherwise} ${holders}`;
    let id = this.described.get(key);
    if (id === undefined) this.described.set(key, (id = table.add(["scoped", node.name, space, holders, otherwise])));
    return id;
  }

  private importedMacro({ name, scope, start }: Name): ExprId | undefined {
    const suffix = this.rules.macroSuffix;
    const binding =
      suffix && scope && name.endsWith(suffix) && Scope.find(scope, name.slice(0, -suffix.length), "type");
    return binding && binding.imported?.source ? this.declaration(binding, "value", start, suffix) : undefined;
  }

  /** What could have the name as a member, between its use and its binding, nearest first. */
  private holdersOf(node: Name, binding: Binding | undefined, home: ExprId): ExprId[] {
    const holders: ExprId[] = [];
    let inNamespace = false;
    for (let scope = node.scope; scope; scope = scope.parent) {
      // A nested namespace sees what the outer one imports, but not its members.
      if (scope.holder && !inNamespace && (scope !== binding?.scope || binding.imported))
        holders.push(scope.holder.get());
      inNamespace ||= scope.kind === "namespace";
      if (scope === binding?.scope) break;
      if (!scope.parent) holders.push(home);
      for (const star of scope.stars ?? []) holders.push(star.get());
    }
    // While a star's own path is being described, it is unknown, and cannot hold a part of that path.
    return holders.filter((holder) => holder !== UNKNOWN);
  }
}
