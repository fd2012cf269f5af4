/** Gives names their values: declarations, assignments and destructuring. */
import type { Assign, Call, Member, Name, Node, Span } from "../code.ts";
import { type Expr, type ExprId, Manner, Trait, UNKNOWN } from "../facts.ts";
import { declareAssignedMethod, visitInitialiser } from "./declarations.ts";
import { visit, visitReferring } from "./expressions.ts";
import { Binding, Lazy, Scope } from "./scope.ts";
import type { State } from "./state.ts";
import { containerOf, type Draft } from "./symbols.ts";
import { visitType } from "./types.ts";

export interface Placement {
  /** The declaration, when the pattern declares its names rather than assigns to them. */
  declares?: Node;
  traits?: number;
  /** The written type of a single name. */
  declared?: Lazy;
  /** Where the value certainly holds: within `reach`, or from an offset to the end of the block. */
  reach?: Span;
  from?: number;
}

export function bindPattern(state: State, target: Node, value: Lazy | undefined, placement: Placement): void {
  const { table } = state.describer;
  const source = placement.declared ?? value;
  const part = (describe: (of: ExprId) => Expr): Lazy | undefined =>
    source && new Lazy(() => table.about(source.get(), describe(source.get())));
  const inner = target.kind === "name" ? placement : { ...placement, declared: undefined };
  switch (target.kind) {
    case "name":
      return void bindName(state, target, value, placement);
    case "list":
    case "tuple":
      return target.items.forEach((item, position) =>
        bindPattern(state, item, item.kind === "operation" ? source : part((of) => ["item", of, position]), inner),
      );
    case "call":
      return bindVariant(state, target, source, inner);
    case "map":
      for (const item of target.items) {
        if (item.kind === "pair") visit(state, item.key);
        bindPattern(state, item.kind === "pair" ? item.value : item, undefined, inner);
      }
      return;
    case "object":
      visitType(state, target.type);
      for (const item of target.items) {
        if (item.kind !== "pair") bindPattern(state, item, source, inner);
        else if (item.key) {
          visit(state, item.key);
          bindPattern(
            state,
            item.value,
            part((of) => ["index", of]),
            inner,
          );
        } else {
          const holder = (): ExprId =>
            target.type ? state.describer.fieldsOf(target.type) : (source?.get() ?? UNKNOWN);
          const field = new Lazy(() => table.member(holder(), item.name));
          state.refer("accesses-property", field, item.start);
          bindPattern(state, item.value, field, inner);
        }
      }
      return;
    case "assign":
      visit(state, target.value);
      return bindPattern(state, target.target, value, placement);
    case "operation": {
      const { operator, operands } = target;
      if (operator === "^" || operator === "deref") return visit(state, target);
      const whole = operator === "..." || operator === "|" || operator === "@";
      return operands.forEach((operand) => bindPattern(state, operand, whole ? source : undefined, inner));
    }
    case "member":
      noteField(state, target, value, placement.declared);
      return visitReferring(state, target, "accesses-property", Manner.Write);
    default:
      return visit(state, target);
  }
}

/** `Some(x)`: the names take the types of the variant's parameters, as the matched value has them if it is known. */
function bindVariant(state: State, { callee, args }: Call, source: Lazy | undefined, placement: Placement): void {
  const { describer } = state;
  const { table } = describer;
  visitReferring(state, callee, "references");
  const variant = new Lazy(() => {
    const own = source && "name" in callee ? [table.member(source.get(), callee.name)] : [];
    return table.combine("all", [...own, describer.value(callee)]);
  });
  args.forEach((argument, position) =>
    bindPattern(state, argument, new Lazy(() => table.add(["parameter", variant.get(), position])), placement),
  );
}

/** Returns the symbol that the name declares or is, if it has one. */
export function bindName(state: State, node: Name, value: Lazy | undefined, placement: Placement): Draft | undefined {
  const { declares, traits = 0, declared } = placement;
  const { scope, block } = state;
  const span = placement.reach ?? { start: placement.from ?? node.end, end: block.end };
  const give = (binding: Binding | undefined): void => {
    if (!binding || binding.imported) return;
    const holder = state.symbols.drafts[binding.symbol] ?? binding;
    holder.declared ??= declared;
    if (!value) return;
    if ("sources" in holder)
      holder.sources.push({ start: span.start, end: binding.scope.home === scope.home ? span.end : Infinity, value });
    else if (holder.kind === "variable" || holder.kind === "property") holder.values.push(value);
  };
  node.scope = scope;
  if (!declares && (state.rules.blockScopes || scope.outer?.has(node.name))) {
    state.refer("references", node, node.start, Manner.Write);
    const known = Scope.find(scope, node.name, "value");
    if (known) give(known);
    else state.deferred.push(() => give(Scope.find(scope, node.name, "value")));
    return undefined;
  }
  const home = declares && !(traits & Trait.Hoisted) ? scope : scope.home;
  const shadows = state.rules.declaresInOrder && !state.atTopLevel && placement.from !== undefined;
  const binding = shadows
    ? shadow(home, node, declares!, span.start)
    : state.bind(node.name, declares ?? node, "value", home);
  node.binding = binding;
  const isNew = binding.symbol < 0 || state.symbols.drafts[binding.symbol]!.kind === "namespace";
  if (isNew && !binding.imported && home.kind !== "function" && home.kind !== "block") {
    const { symbols, owner } = state;
    const draft =
      home.kind === "class"
        ? symbols.member(containerOf(owner), node.name, "property", node.start, traits)
        : symbols.add(node.name, "variable", home.kind === "module" ? 0 : owner.index, node.start, traits);
    binding.symbol = draft.index;
  }
  give(binding);
  return state.symbols.drafts[binding.symbol];
}

function shadow(scope: Scope, { name }: Name, declaration: Node, from: number): Binding {
  const binding = new Binding(name, scope, declaration);
  const table = scope.table("value");
  binding.shadows = table.get(name);
  binding.visibleFrom = from;
  table.set(name, binding);
  return binding;
}

export function visitAssignment(state: State, node: Assign): void {
  const { target, value, operator } = node;
  const { describer } = state;
  if (!["=", "||=", "??="].includes(operator)) {
    if (target.kind === "name" && !state.rules.blockScopes && !state.scope.outer?.has(target.name)) {
      state.bind(target.name, target, "value", state.scope.home);
    }
    visitReferring(state, target, target.kind === "name" ? "references" : "accesses-property", Manner.Write);
    return visit(state, value);
  }
  if (declareAssignedMethod(state, node)) return;
  const placement = { from: node.end };
  if (target.kind === "name") {
    return visitInitialiser(state, node, bindName(state, target, describer.lazyValue(value), placement), undefined);
  }
  bindPattern(state, target, describer.lazyValue(value), placement);
  visit(state, value, value.kind === "function" ? describer.lazyValue(target) : undefined);
}

/** An assignment through `self` declares a field, where the class may have fields that it does not list. */
function noteField(state: State, target: Member, value: Lazy | undefined, declared: Lazy | undefined): void {
  const { type } = state.frame;
  if (!type || !(type.traits & Trait.Implicit) || !isReceiver(state, target.object)) return;
  state.deferred.push(() => {
    const field = state.symbols.member(containerOf(type), target.name, "property", target.end - 1, Trait.Implicit);
    if (field.kind !== "property" || field.traits & (Trait.Getter | Trait.Setter)) return;
    if (field.nodes.length === 0) field.nodes.push(target);
    if (declared) field.traits &= ~Trait.Implicit;
    field.declared ??= declared;
    if (value) field.values.push(value);
  });
}

function isReceiver(state: State, node: Node): boolean {
  if (node.kind !== "name") return node.kind === "self";
  const declaration = Scope.find(state.scope, node.name, "value")?.node;
  return declaration?.kind === "parameter" && (declaration.traits & Trait.Receiver) !== 0;
}
