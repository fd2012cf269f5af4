/** Declares classes, interfaces, enums, aliases and namespaces, with their members. */
import type { Func, Node, TypeDeclaration, Variable } from "../code.ts";
import { Trait } from "../facts.ts";
import { spelling } from "../walk.ts";
import { declare, methodKind, selfOf, visitFunction, visitInitialiser } from "./declarations.ts";
import { visit, visitDecorators, visitReferring } from "./expressions.ts";
import { Lazy, Scope } from "./scope.ts";
import type { State } from "./state.ts";
import { type Container, containerOf, type Draft } from "./symbols.ts";
import { declareTypeParameters, visitType } from "./types.ts";

export function declareType(state: State, node: TypeDeclaration, name: string, traits: number = 0): void {
  const isValue = node.role !== "interface" && node.role !== "type_alias";
  const binding = state.bind(name || "(anonymous)", node, "type");
  const symbol = declare(state, binding, node.role, node.at, node.traits | traits);
  if (isValue && !state.rules.oneNamespace) {
    const value = state.bind(binding.name, node, "value");
    if (value.symbol < 0 && (node.role !== "namespace" || state.rules.staticsApart)) value.symbol = symbol.index;
  }
  visitTypeDeclaration(state, node, symbol);
}

function visitTypeDeclaration(state: State, node: TypeDeclaration, symbol: Draft): void {
  const { describer, rules, frame: outer } = state;
  const itself = new Lazy(() => describer.table.symbol(symbol.index));
  const visitMembers = (kind: Scope["kind"], walk: () => void): void => {
    const scope = new Scope(kind, state.scope);
    if (rules.seesMembers) scope.holder = itself;
    state.enter(scope, symbol, walk);
  };
  const visitEach = (): void => node.members.forEach((member) => visit(state, member));
  state.symbols.attach(symbol, node).traits |= node.traits;
  describer.supplied.set(node, itself);
  if (node.exportedAs) state.exports.push({ name: node.exportedAs, describe: () => itself.get() });
  if (node.role === "namespace") {
    return visitMembers("namespace", () => {
      visitDecorators(state, node.decorators);
      for (const type of node.implemented) visitType(state, type, "implements");
      visitEach();
    });
  }
  state.enter(new Scope("block", state.scope), symbol, () => {
    visitDecorators(state, node.decorators);
    const typeParams = declareTypeParameters(state, node.typeParams);
    if (typeParams.length > 0) symbol.typeParams ??= typeParams;
    for (const base of node.bases) declareBase(state, node, base, symbol);
    declareImplemented(state, node, symbol);
    state.frame = { ...outer, self: selfOf(state, symbol, 0), type: symbol };
    if (rules.blockScopes) visitMembers("block", () => declareMembers(state, node.members, containerOf(symbol)));
    else visitMembers("class", visitEach);
  });
  state.frame = outer;
}

export function declareImplemented(state: State, node: TypeDeclaration, symbol: Draft): void {
  for (const type of node.implemented) {
    visitType(state, type, "implements");
    if (state.rules.inheritsInterfaces) (symbol.bases ??= []).push(state.describer.lazyType(type));
  }
}

function declareBase(state: State, { role }: TypeDeclaration, base: Node, symbol: Draft): void {
  const { describer } = state;
  if (role === "type_alias") {
    visitType(state, base);
    symbol.declared = describer.lazyType(base);
  } else if (base.kind === "pair") {
    visit(state, base);
  } else if (role === "class" && !state.rules.inheritsInterfaces) {
    const [parent, args] = base.kind === "generic" ? [base.base, base.args] : [base, []];
    visitReferring(state, parent, "extends");
    for (const argument of args) visitType(state, argument);
    const typeArgs = (): number[] => args.map((argument) => describer.type(argument));
    (symbol.bases ??= []).push(new Lazy(() => describer.table.instance(describer.value(parent), typeArgs())));
  } else {
    visitType(state, base, "extends");
    (symbol.bases ??= []).push(describer.lazyType(base));
  }
}

/** `self` is what the members' receiver is, if not an instance of the container. */
export function declareMembers(state: State, members: readonly Node[], container: Container, self?: Lazy): void {
  for (const node of members) {
    if (node.kind === "function" && node.name) declareMethod(state, node, container, self);
    else if (node.kind === "variable" && node.target.kind === "name")
      declareField(state, node, node.target.name, container);
    else if (node.kind === "type" && node.name) {
      visitTypeDeclaration(
        state,
        node,
        state.symbols.add(node.name, node.role, container.owner.index, node.at, node.traits),
      );
    } else {
      // A key such as `[Hook.MOUNTED]` gives a member whose name is not written.
      if (node.kind === "member" && spelling(node.object) !== "Symbol") container.owner.traits |= Trait.Open;
      visit(state, node);
    }
  }
}

function typeOf({ owner, traits }: Container): Draft | undefined {
  return traits & Trait.Field ? undefined : owner;
}

function declareMethod(state: State, node: Func, container: Container, self: Lazy | undefined): void {
  const { symbols } = state;
  const symbol = state.rules.overloads
    ? symbols.add(node.name, "method", container.owner.index, node.at, node.traits)
    : symbols.member(container, node.name, methodKind(node), node.at, node.traits);
  visitFunction(state, node, { symbol: symbols.attach(symbol, node), type: typeOf(container), self });
}

function declareField(state: State, node: Variable, name: string, container: Container): void {
  const { symbols, describer } = state;
  const { target, value, traits } = node;
  const isVariant = traits & Trait.Variant || (container.owner.kind === "enum" && state.rules.plainEnums);
  const isMethod = value?.kind === "function" && !state.rules.overloads;
  const kind = isMethod ? "method" : isVariant ? "enum_variant" : "property";
  const symbol = symbols.attach(symbols.member(container, name, kind, target.start, traits), node);
  symbol.declared = node.type && describer.lazyType(node.type);
  state.enter(state.scope, symbol, () => {
    visitDecorators(state, node.decorators);
    visitType(state, node.type);
    if (isMethod) return visitFunction(state, value, { symbol, type: typeOf(container), expected: symbol.declared });
    if (value) symbol.values.push(describer.lazyValue(value));
    visitInitialiser(state, node, symbol, symbol.declared);
  });
}
