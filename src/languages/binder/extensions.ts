/** Binds blocks that add members to a type declared apart from them, such as Go's methods and Rust's `impl`. */
import { append, groupBy, remember } from "../../report/collections.ts";
import type { Node, TypeDeclaration } from "../code.ts";
import { type ExportFact, extensionKey, requirementKey, Trait } from "../facts.ts";
import { spelling } from "../walk.ts";
import { visitDecorators } from "./expressions.ts";
import { Lazy, Scope } from "./scope.ts";
import type { State } from "./state.ts";
import { containerOf, type Draft, type SymbolTable } from "./symbols.ts";
import { declareImplemented, declareMembers } from "./type-declarations.ts";
import { declareTypeParameters, visitType } from "./types.ts";

export function declareExtension(state: State, node: TypeDeclaration): void {
  const { scope, owner } = state;
  state.extensions.push(() => state.enter(new Scope("block", scope), owner, () => visitExtension(state, node)));
}

function visitExtension(state: State, node: TypeDeclaration): void {
  const { describer, frame: outer } = state;
  const target = node.bases[0]!;
  const [base, args] = target.kind === "generic" ? [target.base, target.args] : [target, []];
  const symbol = state.symbols.attach(holderOf(state, node, base), node);
  symbol.traits |= node.traits & Trait.Open;
  state.enter(state.scope, symbol, () => {
    visitDecorators(state, node.decorators);
    declareTypeParameters(state, node.typeParams).forEach((variable, index) => {
      const { name } = node.typeParams[index]!;
      const position = args.findIndex((argument) => spelling(argument) === name);
      if (position < 0) return;
      const standIn = new Lazy(() =>
        describer.table.add(["stands-for", variable.get(), describer.entity(base), position]),
      );
      state.bind(name, node, "type").declared = standIn;
    });
    visitType(state, target, symbol.traits & Trait.Extension && symbol.kind === "class" ? "extends" : "uses-type");
    declareImplemented(state, node, symbol);
    const self = describer.lazyType(target);
    state.frame = { ...outer, self, type: symbol };
    declareMembers(state, node.members, containerOf(symbol), self);
  });
  state.frame = outer;
}

/** The type itself if this file declares it, else a symbol that stands for it here. */
function holderOf(state: State, node: TypeDeclaration, base: Node): Draft {
  const { symbols, describer, rules } = state;
  const binding =
    base.kind === "name" ? Scope.find(state.scope, base.name, rules.oneNamespace ? "value" : "type") : undefined;
  const own = symbols.drafts[binding?.symbol ?? -1];
  if (own && own.kind !== "type_alias") return own;
  return remember(state.extended, `${state.owner.index} ${spelling(base) || node.name}`, () => {
    const draft = symbols.add(node.name, "class", state.owner.index, node.at, Trait.Extension);
    draft.declared = describer.lazyType(base);
    return draft;
  });
}

/**
 * The methods under which an interface is filed. One that is implemented in silence needs only its longest, which
 * fewest types have. One that can add its methods to any type is filed under each.
 */
function filedUnder({ drafts }: SymbolTable, impliesInterfaces: boolean): [method: string, holder: Draft][] {
  const methods = drafts.filter(({ kind, parent }) => kind === "method" && drafts[parent]!.kind === "interface");
  return [...groupBy(methods, ({ parent }) => drafts[parent]!)].flatMap(([holder, own]): [string, Draft][] => {
    if (holder.traits & Trait.Extension) return own.map(({ name }) => [name, holder]);
    const longest = own.reduce((best, next) => (next.name.length > best.name.length ? next : best));
    return impliesInterfaces && holder.parent === 0 ? [[longest.name, holder]] : [];
  });
}

/** Lets the linker find a file's extensions from a type's name and, where it must, its interfaces from a method's. */
export function exportExtensions({ extended, describer: { table }, rules, symbols }: State): ExportFact[] {
  const groups = groupBy(extended.values(), ({ name }) => extensionKey(name));
  if (rules.inheritsInterfaces)
    for (const [method, holder] of filedUnder(symbols, !!rules.impliesInterfaces))
      append(groups, requirementKey(method), holder);
  return [...groups].map(([key, drafts]) => {
    const all = table.add(["tuple", drafts.map(({ index }) => table.symbol(index))]);
    return [key, all, all];
  });
}
