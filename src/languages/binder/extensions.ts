/** Binds blocks that add members to a type declared apart from them, such as Go's methods and Rust's `impl`. */
import { groupBy, remember } from "../../report/collections.ts";
import type { Node, TypeDeclaration } from "../code.ts";
import { type ExportFact, extensionKey, requirementKey, Trait } from "../facts.ts";
import { spelling } from "../walk.ts";
import { visitDecorators } from "./expressions.ts";
import { Lazy, Scope } from "./scope.ts";
import type { State } from "./state.ts";
import { containerOf, type Draft } from "./symbols.ts";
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

/** The longest method's name, as the one that fewest other types have. */
function filingKey({ members }: Draft): string {
  return requirementKey([...members!.keys()].reduce((best, name) => (name.length > best.length ? name : best)));
}

/** Lets the linker find a file's extensions from a type's name and, where it must, its interfaces from a method's. */
export function exportExtensions({ extended, describer: { table }, rules, symbols }: State): ExportFact[] {
  const isFiled = ({ kind, parent, members }: Draft): boolean =>
    kind === "interface" && parent === 0 && !!members?.size;
  const interfaces = rules.impliesInterfaces ? symbols.drafts.filter(isFiled) : [];
  const groups = [...groupBy(extended.values(), ({ name }) => extensionKey(name)), ...groupBy(interfaces, filingKey)];
  return groups.map(([key, drafts]) => {
    const all = table.add(["tuple", drafts.map(({ index }) => table.symbol(index))]);
    return [key, all, all];
  });
}
