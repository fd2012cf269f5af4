/** Turns a lowered file into its facts. One binder serves every language. */
import type { Node, Program } from "../code.ts";
import {
  type ExportFact,
  type ExprId,
  type FileFacts,
  Manner,
  Ref,
  REFERENCE_KINDS,
  type Space,
  type SymbolFact,
  Trait,
  UNKNOWN,
} from "../facts.ts";
import type { LookupRules } from "../language.ts";
import type { Lines } from "../lines.ts";
import { visit } from "./expressions.ts";
import { exportExtensions } from "./extensions.ts";
import { type Binding, isLocal, Lazy } from "./scope.ts";
import { type PendingReference, State } from "./state.ts";
import type { Draft } from "./symbols.ts";

export interface Bound {
  facts: FileFacts;
  /** The nodes that declare each symbol. */
  declarations: Node[][];
}

const KIND_NUMBERS = new Map(REFERENCE_KINDS.map((kind, index) => [kind, index]));

export function bind(program: Program, lines: Lines, rules: LookupRules): Bound {
  const state = new State(rules);
  const { home } = program;
  if (home !== undefined) state.describer.names.home = state.describer.table.named("module", home);
  for (const node of program.body) visit(state, node);
  for (const work of state.extensions) work();
  for (const work of state.deferred) work();
  const { table } = state.describer;
  const { drafts } = state.symbols;
  const references = describeReferences(state, lines);
  const exports = describeExports(state);
  const symbols = drafts.map((draft) => symbolFact(state, draft, lines));
  Object.assign(symbols[0]!, {
    endLine: lines.at(Infinity),
    traits: (program.open ? Trait.Open : 0) | (program.ownDefault ? Trait.Default : 0),
  });
  const stars = state.stars.map((star) => star.get());
  const extended = exportExtensions(state);
  exports.push(...extended);
  const declares = program.declares && [
    ...new Set([...program.declares, ...extended.map(([key]) => `./${key}`), ...extended.map(([key]) => key)]),
  ];
  const facts = { symbols, exprs: table.exprs, references, exports, stars, listed: program.listed, declares };
  return { facts, declarations: drafts.map((draft) => draft.nodes) };
}

/** A reference for every use of a name that is not a local. */
function describeReferences(state: State, lines: Lines): Int32Array {
  const rows = new Int32Array(state.references.length * Ref.Width);
  let count = 0;
  for (const reference of state.references) {
    const expr = describeReference(state, reference);
    if (expr === undefined) continue;
    const node = reference.subject instanceof Lazy ? reference.node : reference.subject;
    const row = count * Ref.Width;
    if (node) node.reference = count;
    rows[row + Ref.Kind] = KIND_NUMBERS.get(reference.kind)!;
    rows[row + Ref.Manner] = reference.manner;
    rows[row + Ref.Line] = lines.at(reference.at);
    rows[row + Ref.Owner] = reference.owner;
    rows[row + Ref.Expr] = expr;
    count++;
  }
  return rows.subarray(0, count * Ref.Width);
}

function describeReference({ describer }: State, reference: PendingReference): ExprId | undefined {
  const { subject, space } = reference;
  if (subject instanceof Lazy) return subject.get();
  if (subject.kind === "load") return describer.table.named("module", subject.specifier);
  if (subject.kind === "name") {
    const binding = describer.names.bindingOf(subject, space);
    if (binding ? isLocal(binding) : subject.local) return undefined;
    if (!binding) reference.manner |= Manner.Undeclared;
  }
  if (reference.call) return describer.callee(reference.call);
  return space === "type" ? describer.entity(subject) : describer.value(subject);
}

function describeExports(state: State): ExportFact[] {
  const { describer, moduleScope, rules, symbols } = state;
  const exports = state.exports.map(({ name, describe }): ExportFact => [name, describe("value"), describe("type")]);
  for (const name of new Set([...moduleScope.table("value").keys(), ...moduleScope.table("type").keys()])) {
    const [value, type] = [moduleScope.values!.get(name), moduleScope.types!.get(name)];
    const drafts = [value, type].flatMap((binding) => symbols.drafts[binding?.symbol ?? -1] ?? []);
    // `export { name }` has set the trait too, but under the name that it chose.
    const traits = drafts
      .flatMap((draft) => draft.nodes)
      .reduce((all, node) => all | ("traits" in node ? node.traits : 0), 0);
    const destructured = drafts.some((draft) => draft.nodes.length === 0 && draft.traits & Trait.Exported);
    if (!rules.exportsEverything && !destructured && !(traits & Trait.Exported)) continue;
    if (rules.hidesUnderscored && !name.startsWith("_")) for (const draft of drafts) draft.traits |= Trait.Exported;
    const asValue = describer.names.declaration((value ?? type)!, "value", Infinity) ?? UNKNOWN;
    const asType = type ? (describer.names.declaration(type, "type", Infinity) ?? UNKNOWN) : asValue;
    exports.push([traits & Trait.Default ? "default" : name, asValue, asType]);
  }
  return exports;
}

function symbolFact({ describer }: State, draft: Draft, lines: Lines): SymbolFact {
  const { name, kind, parent, traits, declared, overloads, values, nodes } = draft;
  const all = (parts: Lazy[]): ExprId[] => parts.map((part) => part.get());
  const type =
    declared?.get() ??
    (overloads ? describer.table.combine("overloads", all(overloads)) : describer.union(all(values)));
  const last = kind === "function" || kind === "method" || kind === "property" ? nodes.at(-1) : nodes[0];
  const fact: SymbolFact = {
    name,
    kind,
    parent,
    line: lines.at(draft.at),
    endLine: lines.at(Math.max(draft.at, (last?.end ?? 0) - 1)),
    traits,
    type,
  };
  if (draft.bases) fact.bases = all(draft.bases);
  if (draft.aliases) {
    const as = (binding: Binding, space: Space): ExprId => describer.names.declaration(binding, space, 0) ?? UNKNOWN;
    fact.aliases = draft.aliases.map((binding) => [binding.name, as(binding, "value"), as(binding, "type")]);
  }
  if (draft.typeParams) fact.typeParams = all(draft.typeParams);
  return fact;
}
