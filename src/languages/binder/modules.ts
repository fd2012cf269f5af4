/** Binds imports and exports. */
import type { Export, Import, Load } from "../code.ts";
import { type ExprId, Manner, type Space, Trait, UNKNOWN } from "../facts.ts";
import { declareType, visitFunction, visitInitialiser } from "./declarations.ts";
import { Lazy, Scope } from "./scope.ts";
import type { State } from "./state.ts";

function deferral(state: State): number {
  return state.scope.home.kind === "function" ? Manner.Deferred : 0;
}

export function visitImport(state: State, node: Import): void {
  const { table } = state.describer;
  const { specifier, names } = node;
  const kind = node.kind === "import" ? "imports" : "re-exports";
  const manner = (typeOnly: boolean): number => deferral(state) | (node.typeOnly || typeOnly ? Manner.TypeOnly : 0);
  const erased = names.length > 0 && names.every((name) => name.typeOnly);
  state.refer(kind, new Lazy(() => table.named("module", specifier)), node.start, manner(erased) | Manner.WholeModule);
  for (const { name, as, typeOnly, binds, start } of names) {
    if (name === "*") {
      state.stars.push(specifier);
      continue;
    }
    if (name)
      state.refer(
        kind,
        new Lazy(() => table.imported(specifier, name, typeOnly || node.typeOnly ? "type" : "value")),
        start,
        manner(typeOnly),
      );
    if (node.kind === "re-export" && !state.rules.exportsEverything) {
      state.exports.push({ name: as, describe: (space) => table.imported(specifier, name, space) });
      continue;
    }
    for (const space of ["value", "type"] as const) {
      const binding = state.bind(as, node, space);
      if (binding.symbol < 0) binding.imported ??= { specifier: binds ?? specifier, name };
    }
  }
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
    return describer.declaration(binding, space, at) ?? UNKNOWN;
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
