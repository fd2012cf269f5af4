/** Binds imports and exports. */
import type { Export, Import, Load, Node } from "../code.ts";
import { type ExprId, Manner, type Space, Trait, UNKNOWN } from "../facts.ts";
import { visitFunction, visitInitialiser } from "./declarations.ts";
import { Lazy, Scope } from "./scope.ts";
import type { State } from "./state.ts";
import { declareType } from "./type-declarations.ts";

function deferral(state: State): number {
  return state.scope.home.kind === "function" ? Manner.Deferred : 0;
}

export function visitImport(state: State, node: Import): void {
  const { table } = state.describer;
  const { specifier, names, through } = node;
  const kind = node.kind === "import" ? "imports" : "re-exports";
  const manner = (typeOnly: boolean): number => deferral(state) | (node.typeOnly || typeOnly ? Manner.TypeOnly : 0);
  const erased = names.length > 0 && names.every((name) => name.typeOnly);
  const source = node.source && describeSource(state, node, node.source);
  const module = source ?? new Lazy(() => table.named("module", specifier));
  state.refer(kind, module, node.start, manner(erased) | Manner.WholeModule);
  for (const { name, as, typeOnly, binds, start } of names) {
    if (name === "*") {
      importAll(state, node, through ? new Lazy(() => table.add(["offered", module.get(), through])) : module);
      continue;
    }
    const space = typeOnly || node.typeOnly ? "type" : "value";
    const member = (): ExprId => (source ? table.member(source.get(), name) : table.imported(specifier, name, space));
    if (name) state.refer(kind, new Lazy(member), start, manner(typeOnly));
    if (node.kind === "re-export" && !state.rules.exportsEverything) {
      state.exports.push({ name: as, describe: (space) => table.imported(specifier, name, space) });
      continue;
    }
    for (const space of ["value", "type"] as const) {
      const binding = state.bind(as, node, space);
      if (binding.symbol >= 0 || binding.imported) continue;
      binding.imported = { specifier: binds ?? specifier, name, source };
      if (space === "value" && state.scope.kind === "namespace" && state.rules.exportsEverything)
        (state.owner.aliases ??= []).push(binding);
    }
  }
}

/** The path that an import takes its names from. It cannot start with one of those names. */
function describeSource(state: State, node: Import, source: Node): Lazy {
  let root = source;
  while (root.kind === "member") root = root.object;
  if (root.kind === "name") {
    const { name } = root;
    root.scope = state.scope;
    if (node.names.some(({ as }) => as === name)) root.absolute = true;
  }
  return new Lazy(() => state.describer.entity(source));
}

/** A star's names are visible in its scope. A module or namespace offers them too, unless it only imports them. */
function importAll(state: State, node: Import, module: Lazy): void {
  const { scope, rules } = state;
  (scope.stars ??= []).push(module);
  if (rules.seesMembers && node.kind === "import" && !node.through) return;
  if (scope.kind === "namespace") (state.owner.bases ??= []).push(module);
  else if (scope.kind === "module" || !rules.blockScopes) state.stars.push(module);
}

export function visitLoad(state: State, node: Load): void {
  if (node.specifier === "") return;
  const manner = node.how === "type" ? Manner.TypeOnly : node.how === "dynamic" ? Manner.Deferred : deferral(state);
  state.refer("imports", node, node.start, manner | Manner.WholeModule);
}

export function visitExport(state: State, node: Export): void {
  const { symbols, describer, scope } = state;
  const { name, value } = node;
  if (value.kind === "name") return exportName(state, name, value.name, scope, value.start);
  const own = value.kind === "function" || value.kind === "type" ? value.name : "";
  const title = name === "=" || name === "default" ? own || "default" : name;
  if (value.kind === "type") {
    declareType(state, value, title, Trait.Exported);
    state.exports.push({ name, describe: () => describer.value(value) });
    return;
  }
  const symbol = symbols.add(title, value.kind === "function" ? "function" : "variable", 0, node.start, Trait.Exported);
  state.exports.push({ name, describe: () => describer.table.symbol(symbol.index) });
  if (value.kind === "function") return visitFunction(state, value, { symbol: symbols.attach(symbol, node) });
  symbol.values.push(describer.lazyValue(value));
  visitInitialiser(state, node, symbol, undefined);
}

/** Exports whatever `local` stands for, as a value and as a type. */
function exportName(state: State, name: string, local: string, scope: Scope, at: number): void {
  const { describer, symbols } = state;
  const describe = (space: Space): ExprId => {
    const binding = Scope.find(scope, local, space) ?? Scope.find(scope, local, space === "type" ? "value" : "type");
    if (!binding) return describer.table.global(local, space);
    return describer.names.declaration(binding, space, at) ?? UNKNOWN;
  };
  if (scope.home.kind !== "namespace") state.exports.push({ name, describe });
  state.deferred.push(() => {
    const bindings = [Scope.find(scope, local, "value"), Scope.find(scope, local, "type")];
    for (const binding of bindings)
      if (binding && binding.symbol >= 0) symbols.drafts[binding.symbol]!.traits |= Trait.Exported;
    if (bindings.some((binding) => binding && !binding.imported)) return;
    state.refer("re-exports", new Lazy(() => describe("value")), at, bindings.some(Boolean) ? 0 : Manner.Undeclared);
  });
}
