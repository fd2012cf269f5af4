/** Declares the symbols of functions, types and variables, and walks inside them. */
import type { Assign, Collection, Export, Func, Node, Parameter, Variable } from "../code.ts";
import { type ExprId, type ParameterFact, providerKey, type SymbolKind, Trait, UNKNOWN } from "../facts.ts";
import { expectedOf, visit, visitBody, visitDecorators } from "./expressions.ts";
import { bindName, bindPattern } from "./patterns.ts";
import { type Binding, Lazy, Scope } from "./scope.ts";
import type { Frame, State } from "./state.ts";
import { type Container, containerOf, type Draft } from "./symbols.ts";
import { declareType } from "./type-declarations.ts";
import { declareTypeParameters, visitType } from "./types.ts";

/** Objects with more fields than this are data, and get no symbols. */
const MAX_NAMED_FIELDS = 100;

interface FunctionContext {
  symbol?: Draft;
  expected?: Lazy;
  /** The type of which it is a method, and what `self` is if not that type. */
  type?: Draft;
  self?: Lazy;
}

/** The symbol for a declaration in the current scope. Overloads and repeated declarations share one. */
export function declare(state: State, binding: Binding, kind: SymbolKind, at: number, traits: number): Draft {
  const { symbols, owner, scope } = state;
  const earlier = symbols.drafts[binding.symbol];
  const local = !state.atTopLevel;
  if (earlier?.kind === kind && (!local || earlier.overloads || kind === "interface")) return earlier;
  const draft =
    scope.kind === "class"
      ? symbols.member(containerOf(owner), binding.name, kind, at, traits)
      : symbols.add(binding.name, kind, owner.index, at, traits | (local ? Trait.Local : 0));
  if (earlier && local) (binding.redeclared ??= []).push({ at, symbol: draft.index });
  else if (!earlier || earlier.kind === "namespace" || earlier.kind === "variable") binding.symbol = draft.index;
  return draft;
}

/** `declaration` is the function itself, or the variable that holds it. */
export function declareFunction(
  state: State,
  node: Func,
  name: string,
  declaration: Func | Variable,
  expected?: Lazy,
): void {
  if (node.traits & Trait.Hoisted) {
    const { symbols } = state;
    let holder = state.owner;
    while (holder.parent >= 0 && holder.kind !== "namespace") holder = symbols.drafts[holder.parent]!;
    return visitFunction(state, node, {
      symbol: symbols.attach(symbols.add(name, "function", holder.index, node.at, node.traits), node),
    });
  }
  const inClass = state.scope.kind === "class";
  const binding = state.bind(name, declaration, "value");
  const at = declaration.kind === "function" ? node.at : declaration.target.start;
  const symbol = declare(state, binding, inClass ? methodKind(node) : "function", at, node.traits | declaration.traits);
  state.symbols.attach(symbol, declaration).declared ??= expected;
  if (declaration.kind === "variable" && declaration.target.kind === "name") declaration.target.binding = binding;
  const exported = node.provides ? providerKey(node.provides) : node.exportedAs;
  if (exported) state.exports.push({ name: exported, describe: () => state.describer.table.symbol(symbol.index) });
  visitFunction(state, node, { symbol, expected, type: inClass ? state.owner : undefined });
}

export function methodKind(node: Func): SymbolKind {
  return node.traits & (Trait.Getter | Trait.Setter) ? "property" : "method";
}

export function visitFunction(state: State, node: Func, context: FunctionContext): void {
  const { describer, rules, frame: outer } = state;
  const { symbol, expected } = context;
  const inherits = !context.type && !context.self && (node.traits & Trait.Arrow || !rules.blockScopes);
  const returns = node.returns && describer.lazyType(node.returns);
  const frame: Frame = {
    returned: [],
    yielded: [],
    expected: returns ?? (expected && resultOf(state, expected)),
    self: inherits ? outer.self : (context.self ?? selfOf(state, context.type, node.traits)),
    type: inherits ? outer.type : context.type,
    namesFields: symbol !== undefined && !(symbol.traits & Trait.Local),
  };
  // Where blocks have no scope, a signature's names are those around the function.
  const header = new Scope(rules.blockScopes ? "function" : "block", state.scope);
  const inside = rules.blockScopes ? header : new Scope("function", header);
  const owner = symbol ?? state.owner;
  let signature!: Lazy;
  state.enter(state.scope, owner, () => visitDecorators(state, node.decorators));
  state.frame = frame;
  state.enter(header, owner, () => {
    const typeParams = declareTypeParameters(state, node.typeParams);
    const params = node.params.filter((param) => !(param.traits & Trait.Receiver));
    for (const param of node.params) declareParameter(state, param, params.indexOf(param), node, inside, context);
    visitType(state, node.returns);
    signature = new Lazy(() => {
      const result = returns?.get() ?? inferredResult(state, node, frame);
      const variables = typeParams.map((variable) => variable.get());
      return describer.table.add([
        "function",
        params.map((param) => parameterFact(state, param)),
        result,
        variables,
        describer.guarded(node),
      ]);
    });
  });
  if (node.body) state.enter(inside, owner, () => visitBody(state, node.body!));
  state.frame = outer;
  describer.supplied.set(node, symbol ? new Lazy(() => describer.table.symbol(symbol.index)) : signature);
  if (symbol) addSignature(state, symbol, node, signature);
}

function resultOf(state: State, func: Lazy): Lazy {
  return new Lazy(() => state.describer.table.about(func.get(), ["call", func.get(), [["...", UNKNOWN]], []]));
}

export function selfOf(state: State, type: Draft | undefined, traits: number): Lazy | undefined {
  const { table } = state.describer;
  return type && new Lazy(() => (traits & Trait.Static ? table.symbol(type.index) : table.add(["self", type.index])));
}

function addSignature(state: State, symbol: Draft, node: Func, signature: Lazy): void {
  const { describer } = state;
  if (node.traits & Trait.Setter) return;
  if (node.traits & Trait.Getter) symbol.values.push(resultOf(state, signature));
  else if (node.traits & Trait.Overload) (symbol.overloads ??= []).push(signature);
  else if (node.decorators.length === 0 || symbol.kind === "method" || state.rules.blockScopes)
    symbol.values.push(signature);
  else {
    const decorators = (): ExprId[] => node.decorators.map((decorator) => describer.value(decorator));
    symbol.values.push(new Lazy(() => describer.table.add(["decorated", signature.get(), decorators()])));
  }
}

function inferredResult(state: State, node: Func, frame: Frame): ExprId {
  const { describer } = state;
  const union = (nodes: Node[]): ExprId => describer.union(nodes.map((value) => describer.value(value)));
  if (node.traits & Trait.Generator) return describer.builtin("generator", [union(frame.yielded)]);
  const returned = union(frame.returned);
  if (!(node.traits & Trait.Async)) return returned;
  return describer.builtin("promise", [describer.table.about(returned, ["await", returned])]);
}

function parameterFact(state: State, { target, type, fallback, traits }: Parameter): ParameterFact {
  const name = target.kind === "name" ? target.name : "";
  return [name, type ? state.describer.type(type) : UNKNOWN, traits | (fallback ? Trait.Optional : 0)];
}

function declareParameter(
  state: State,
  param: Parameter,
  position: number,
  func: Func,
  inside: Scope,
  context: FunctionContext,
): void {
  const { describer, frame, symbols } = state;
  const { target, traits } = param;
  visitType(state, param.type);
  const declared = param.type && declaredTypeOf(state, param, param.type);
  visit(state, param.fallback, declared);
  let value = param.fallback && state.rules.blockScopes ? describer.lazyValue(param.fallback) : undefined;
  if (traits & Trait.Receiver) {
    value = frame.self;
    if (target.kind === "self") return void (frame.self = declared ?? value);
  } else if (traits & Trait.Injected && target.kind === "name") {
    const { index } = state.owner;
    const provider = new Lazy(() => describer.table.add(["injected", target.name, index]));
    state.refer("uses-fixture", provider, target.start);
    state.references.at(-1)!.node = target;
    value = new Lazy(() => describer.table.add(["provided", provider.get()]));
  } else if (context.expected) {
    const { expected } = context;
    value = new Lazy(() => describer.table.about(expected.get(), ["parameter", expected.get(), position]));
  }
  if (traits & Trait.Property && context.type && target.kind === "name") {
    const field = symbols.member(
      containerOf(context.type),
      target.name,
      "property",
      target.start,
      traits & Trait.Private,
    );
    field.nodes.push(param);
    field.declared = declared ?? value;
  }
  const placement = { declares: param, declared, reach: func };
  state.enter(inside, state.owner, () => bindPattern(state, target, value ?? new Lazy(() => UNKNOWN), placement));
}

/** Where a rest parameter is annotated with the type of one argument, the name holds a collection of them. */
function declaredTypeOf(state: State, { traits }: Parameter, type: Node): Lazy {
  const { describer } = state;
  if (!(traits & Trait.Rest) || state.rules.blockScopes) return describer.lazyType(type);
  return new Lazy(() =>
    traits & Trait.Keywords
      ? describer.builtin("map", [UNKNOWN, describer.type(type)])
      : describer.builtin("list", [describer.type(type)]),
  );
}

export function declareVariable(state: State, node: Variable): void {
  const { target, value, traits } = node;
  const { describer } = state;
  const declared = node.type && describer.lazyType(node.type);
  let symbol: Draft | undefined;
  const isClosure = state.rules.declaresInOrder && !state.atTopLevel;
  if (target.kind === "name" && value?.kind === "function" && state.rules.blockScopes && !isClosure) {
    declareFunction(state, value, target.name, node, declared);
    symbol = state.symbols.declaredBy.get(node);
  } else if (target.kind === "name" && value?.kind === "type") {
    declareType(state, value, target.name, traits);
  } else {
    const placement = { declares: node, traits, declared, from: node.end };
    const source = value && describer.lazyValue(value);
    if (target.kind === "name") symbol = bindName(state, target, source, placement);
    else bindPattern(state, target, source, placement);
    visitInitialiser(state, node, symbol, declared);
  }
  state.enter(state.scope, symbol ?? state.owner, () => {
    visitDecorators(state, node.decorators);
    visitType(state, node.type);
  });
}

/** Walks the value of a variable, under its symbol if it has one. */
export function visitInitialiser(
  state: State,
  node: Variable | Assign | Export,
  symbol: Draft | undefined,
  expected: Lazy | undefined,
): void {
  const { value } = node;
  if (!symbol) return visit(state, value, expected);
  if (!state.symbols.declaredBy.has(node)) state.symbols.attach(symbol, node);
  const held = value?.kind === "operation" && value.operator === "satisfies" ? value.operands[0] : value;
  state.enter(state.scope, symbol, () => {
    if (held?.kind !== "object" || held.type) return visit(state, value, expected);
    const checked = value?.kind === "operation" ? value.operands[1] : undefined;
    visitType(state, checked);
    visitHeldObject(state, held, checked ? state.describer.lazyType(checked) : expected);
  });
}

/** An object literal that a symbol holds or returns. Its methods become symbols and, if held, so do its other fields. */
export function visitHeldObject(state: State, node: Collection, expected: Lazy | undefined): void {
  if (node.items.length > MAX_NAMED_FIELDS) return visit(state, node, expected);
  const { symbols, describer, owner } = state;
  const container: Container = { owner, members: new Map(), traits: Trait.Field };
  const namesAll = state.scope.home.kind !== "function" && !(owner.traits & Trait.Field);
  const record = new Lazy(() => describer.record(node, namesAll ? owner.index : -1));
  describer.supplied.set(node, record);
  for (const item of node.items) {
    const fieldType = expectedOf(state, item, expected);
    if (item.kind !== "pair" || item.key) visit(state, item);
    else if (item.value.kind === "function") {
      const symbol = symbols.attach(
        symbols.member(container, item.name, methodKind(item.value), item.start, item.value.traits),
        item,
      );
      visitFunction(state, item.value, {
        symbol,
        expected: fieldType,
        self: item.value.traits & Trait.Arrow ? undefined : (expected ?? record),
      });
    } else if (namesAll) {
      const { value } = item;
      const symbol = symbols.attach(symbols.member(container, item.name, "property", item.start, 0), item);
      symbol.values.push(describer.lazyValue(value));
      state.enter(state.scope, symbol, () =>
        value.kind === "object" ? visitHeldObject(state, value, fieldType) : visit(state, value, fieldType),
      );
    } else visit(state, item.value, fieldType);
  }
}

/** `Type.prototype.name = function` and `holder.name = function` at the top level declare methods. */
export function declareAssignedMethod(state: State, node: Assign): boolean {
  const { target, value } = node;
  if (target.kind !== "member" || value.kind !== "function" || state.owner.index !== 0 || !state.atTopLevel)
    return false;
  const onPrototype = target.object.kind === "member" && target.object.name === "prototype";
  const holder = onPrototype && target.object.kind === "member" ? target.object.object : target.object;
  const type =
    holder.kind === "name"
      ? state.symbols.drafts[Scope.find(state.scope, holder.name, "value")?.symbol ?? -1]
      : undefined;
  if (!type) return false;
  const traits = value.traits | (onPrototype ? 0 : Trait.Static);
  const symbol = state.symbols.attach(
    state.symbols.member(containerOf(type), target.name, "method", target.end - 1, traits),
    node,
  );
  type.traits |= Trait.Open | Trait.Implicit;
  visitFunction(state, value, { symbol, type, self: selfOf(state, type, traits) });
  return true;
}
