import type { Node } from "./code.ts";

type Slot = Node | undefined;

/** A node's parts in source order. An absent part keeps its place. */
export function partsOf(node: Node): readonly Slot[] {
  switch (node.kind) {
    case "name":
    case "literal":
    case "self":
    case "super":
    case "load":
    case "import":
    case "re-export":
      return [];
    case "member":
      return [node.object];
    case "index":
      return [node.object, node.key];
    case "call":
      return [node.callee, ...node.typeArgs, ...node.args];
    case "pair":
      return [node.key, node.value];
    case "list":
    case "tuple":
    case "set":
    case "object":
    case "map":
      return node.type ? [node.type, ...node.items] : node.items;
    case "operation":
      return node.operands;
    case "generic":
      return [node.base, ...node.args];
    case "parameter":
      return [node.target, node.type, node.fallback];
    case "type-parameter":
      return [node.bound, node.fallback];
    case "function":
      return [...node.decorators, ...node.typeParams, ...node.params, node.returns, node.body];
    case "type":
      return [...node.decorators, ...node.typeParams, ...node.bases, ...node.implemented, ...node.members];
    case "variable":
      return [...node.decorators, node.target, node.type, node.value];
    case "assign":
      return [node.target, node.value];
    case "block":
      return node.body;
    case "if":
      return [node.test, node.whenTrue, node.whenFalse];
    case "loop":
      return [node.target, node.over, node.test, node.body];
    case "try":
      return [node.body, ...node.handlers, node.cleanup];
    case "catch":
      return [...node.types, node.target, node.body];
    case "with":
      return [node.value, node.target, node.body];
    case "return":
    case "throw":
    case "break":
    case "continue":
    case "export":
      return [node.value];
  }
}

/** Visits a node and all below it, except below those for which `visit` returns false. */
export function walk(node: Slot, visit: (node: Node) => boolean | void): void {
  if (node && visit(node) !== false) for (const part of partsOf(node)) walk(part, visit);
}

/** Whether a node, or any below it, passes `test`. */
export function contains(node: Slot, test: (node: Node) => boolean): boolean {
  return node !== undefined && (test(node) || partsOf(node).some((part) => contains(part, test)));
}

/** `a.b.c` for a chain of names, looking through calls; empty for anything else. */
export function spelling(node: Slot): string {
  if (node?.kind === "name") return node.name;
  if (node?.kind === "call") return spelling(node.callee);
  if (node?.kind === "self") return "this";
  return node?.kind === "member" ? `${spelling(node.object)}.${node.name}` : "";
}

/** The operands of a node, if it is an operation with this operator. */
export function operandsOf(node: Slot, operator: string): Node[] | undefined {
  return node?.kind === "operation" && node.operator === operator ? node.operands : undefined;
}
