import type { Rewrite } from "../change/shape.ts";
import type { Binding } from "../languages/binder/scope.ts";
import type { Node } from "../languages/code.ts";
import { contains, spelling, walk } from "../languages/walk.ts";

/** The operand that leaves the other unchanged. */
const NEUTRAL: Record<string, readonly unknown[]> = {
  "+": [0, ""],
  "-": [0],
  "*": [1],
  "/": [1],
  "**": [1],
  "|": [0],
  "&&": [true],
  "||": [false],
};

/** Reads code without what cannot change its results: `+ 0`, dead branches, unused constants and logging. */
export function withoutNoOps(nodes: readonly Node[]): Rewrite {
  const mentions = new Map<Binding | undefined, number>();
  for (const root of nodes)
    walk(
      root,
      (node) => void (node.kind === "name" && mentions.set(node.binding, (mentions.get(node.binding) ?? 0) + 1)),
    );
  const isPure = (node: Node | undefined): boolean =>
    !contains(node, ({ kind }) => kind === "call" || kind === "assign");
  const simplify: Rewrite = (node) => {
    switch (node.kind) {
      case "operation": {
        const isNeutral = (operand: Node, index: number): boolean =>
          operand.kind === "literal" &&
          NEUTRAL[node.operator]?.includes(operand.value) === true &&
          (index > 0 || "+*".includes(node.operator));
        const operands = node.operands.filter((operand, index) => !isNeutral(operand, index));
        if (node.operator === "void" && isPure(node)) return undefined;
        if (node.operator === "as" || node.operator === "satisfies") return simplify(operands[0]!);
        return operands.length === node.operands.length
          ? node
          : operands.length === 1
            ? simplify(operands[0]!)
            : { ...node, operands };
      }
      case "if":
        return node.test.kind === "literal" && !node.test.value ? node.whenFalse : node;
      case "variable":
      case "assign": {
        const { target, value } = node;
        const isLocal =
          target.kind === "name" && target.reference < 0 && target.binding?.scope.home.kind === "function";
        const isUnused = isLocal && mentions.get(target.binding) === 1 && isPure(value);
        return isUnused ||
          (value?.kind === "name" && spelling(target) === value.name && node.kind === "assign" && node.operator === "=")
          ? undefined
          : node;
      }
      case "call":
        return /^(console|log(ger|ging)?)\.(debug|log|info|trace)$/.test(spelling(node)) ? undefined : node;
      default:
        return node;
    }
  };
  return simplify;
}
