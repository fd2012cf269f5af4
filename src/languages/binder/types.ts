/** The binder's walk over types. */
import type { Node, TypeDeclaration, TypeParameter } from "../code.ts";
import { type Field, Manner, type ReferenceKind, Trait, UNKNOWN } from "../facts.ts";
import { partsOf } from "../walk.ts";
import { visitFunction } from "./declarations.ts";
import { visit, visitReferring } from "./expressions.ts";
import { Lazy, Scope } from "./scope.ts";
import type { State } from "./state.ts";
import type { Container } from "./symbols.ts";
import { declareMembers } from "./type-declarations.ts";

export function visitType(state: State, node: Node | undefined, kind: ReferenceKind = "uses-type"): void {
  if (!node) return;
  switch (node.kind) {
    case "name":
    case "member":
      visitQualifier(state, node);
      return state.refer(kind, node, node.end - 1, kind === "instantiates" ? 0 : Manner.TypeOnly, "type");
    case "generic":
      visitType(state, node.base, kind);
      return node.args.forEach((argument) => visitType(state, argument));
    case "function":
      return visitFunction(state, node, {});
    case "type":
      return visitShape(state, node);
    case "type-parameter":
      return state.enter(state.condition ?? state.scope, state.owner, () => declareTypeParameters(state, [node]));
    case "if": {
      const outer = state.condition;
      state.condition = new Scope("block", state.scope);
      state.enter(state.condition, state.owner, () => visitParts(state, node));
      state.condition = outer;
      return;
    }
    case "operation":
      if (node.operator === "typeof") return visitReferring(state, node.operands[0]!, "uses-type", Manner.TypeOnly);
      return visitParts(state, node);
    case "self":
    case "load":
    case "call":
      return visit(state, node);
    default:
      return visitParts(state, node);
  }
}

function visitParts(state: State, node: Node): void {
  for (const part of partsOf(node)) visitType(state, part);
}

export function visitQualifier(state: State, node: Node): void {
  if (node.kind === "name") node.scope = state.scope;
  else if (node.kind === "member") visitQualifier(state, node.object);
  else visit(state, node);
}

/** An anonymous object type: a record whose fields are symbols. */
function visitShape(state: State, node: TypeDeclaration): void {
  const { table, supplied } = state.describer;
  const container: Container = { owner: state.owner, members: new Map(), traits: Trait.Field };
  state.inBlockScope(() => {
    declareTypeParameters(state, node.typeParams);
    declareMembers(state, node.members, container);
  });
  const record = new Lazy(() => {
    const fields = [...container.members].map(([name, draft]): Field => [name, table.symbol(draft.index)]);
    return table.add(["record", fields, [], container.owner.index]);
  });
  supplied.set(node, record);
}

export function declareTypeParameters(state: State, nodes: readonly TypeParameter[]): Lazy[] {
  const { describer } = state;
  return nodes.map((node) => {
    const [bound, fallback] = [node.bound, node.fallback].map((type) => type && describer.lazyType(type));
    const variable = new Lazy(() =>
      describer.table.add(["variable", node.name, bound?.get() ?? UNKNOWN, fallback?.get() ?? UNKNOWN]),
    );
    describer.supplied.set(node, variable);
    if (node.name) state.bind(node.name, node, "type").declared = variable;
    visitType(state, node.bound);
    visitType(state, node.fallback);
    return variable;
  });
}
