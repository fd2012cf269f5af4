/** Finds the places where code gives a fixed answer to a fixed input. */
import { declarationsOf } from "../change/shape.ts";
import type { Graph } from "../graph/graph.ts";
import type { Constant, Node } from "../languages/code.ts";
import { operandsOf, partsOf, spelling, walk } from "../languages/walk.ts";

export interface Answer {
  inputs: Constant[];
  /** The constants given; `undefined` when the answer is to throw. */
  outputs: Constant[] | undefined;
  at: number;
  /** Whether the inputs alone decide it, and it is given at once. */
  direct: boolean;
  /** The table that it is an entry of. */
  table?: Node;
}

const EQUALITY = new Set(["==", "===", "is", "in", "case", "="]);
const SEARCH =
  /(^|\.)(includes|startsWith|endsWith|startswith|endswith|equals|equalsIgnoreCase|contains|has|test|match|isclose|HasPrefix|Contains|starts_with\??)$/;
const DATA = new Set<Node["kind"]>(["list", "tuple", "set", "object", "map", "pair"]);

export class Answers {
  constructor(
    private readonly graph: Graph,
    private readonly path: string,
  ) {}

  in(nodes: readonly Node[]): Answer[] {
    const found: Answer[] = [];
    for (const root of nodes) {
      walk(root, (node) => {
        if (node.kind === "if")
          found.push(...this.ofArm(node.test, node.whenTrue), ...this.ofArm(negation(node.test), node.whenFalse));
        else if (node.kind === "object" || node.kind === "map" || node.kind === "list")
          found.push(...node.items.flatMap((item) => this.ofEntry(item, node)));
      });
    }
    return found;
  }

  private ofArm(test: Node | undefined, arm: Node | undefined): Answer[] {
    const inputs = test && arm ? this.comparedIn(test) : [];
    if (inputs.length === 0) return [];
    const results =
      arm!.kind === "block"
        ? arm!.body.filter(({ kind }) => kind === "return" || kind === "throw" || kind === "assign")
        : [arm!];
    return results.flatMap((result): Answer[] => {
      const outputs =
        result.kind === "throw"
          ? undefined
          : this.constantsIn(result.kind === "return" || result.kind === "assign" ? result.value : result, true);
      const direct = result.kind !== "assign" && conjunctsOf(test!).every((part) => this.comparedIn(part).length > 0);
      return outputs || result.kind === "throw" ? [{ inputs, outputs, at: test!.start, direct }] : [];
    });
  }

  private ofEntry(item: Node, table: Node): Answer[] {
    const [key, value] =
      item.kind === "pair"
        ? [item.key, item.value]
        : (item.kind === "list" || item.kind === "tuple") && item.items.length === 2
          ? item.items
          : [];
    const inputs = key ? this.constantsIn(key) : item.kind === "pair" ? [item.name] : undefined;
    const outputs = inputs && this.constantsIn(value, true);
    return outputs ? [{ inputs, outputs, at: item.start, table, direct: true }] : [];
  }

  /** The constants that a condition compares something with. A threshold is a rule, and not a single case. */
  private comparedIn(test: Node): Constant[] {
    if (test.kind === "call") {
      const operands = [...test.args, ...(test.callee.kind === "member" ? [test.callee.object] : [])];
      if (/(^|\.)abs$/.test(spelling(test)))
        return test.args.flatMap(partsOf).flatMap((part) => this.constantsIn(part) ?? []);
      return SEARCH.test(spelling(test)) ? operands.flatMap((operand) => this.constantsIn(operand) ?? []) : [];
    }
    if (test.kind !== "operation" || test.operator === "!") return [];
    if (!EQUALITY.has(test.operator)) return test.operands.flatMap((operand) => this.comparedIn(operand));
    const isTypeCheck = test.operands.some((operand) => operand.kind === "operation" && operand.operator === "typeof");
    return isTypeCheck ? [] : test.operands.flatMap((operand) => this.constantsIn(operand) ?? []);
  }

  /** The constants that make up a value, through named constants; nothing if any part is computed. */
  private constantsIn(node: Node | undefined, built: boolean = false, depth: number = 0): Constant[] | undefined {
    if (!node || depth > 6) return undefined;
    if (node.kind === "literal") return [node.value];
    if (node.kind === "name") {
      const symbol = this.graph.edgeOf(this.path, node.reference)?.to;
      const declaration =
        symbol?.file === this.path
          ? declarationsOf(this.graph, symbol)[0]
          : node.binding?.sources.length === 1
            ? node.binding.node
            : undefined;
      return declaration?.kind === "variable" || declaration?.kind === "assign"
        ? this.constantsIn(declaration.value, built, depth + 1)
        : undefined;
    }
    const wraps =
      node.kind === "call" &&
      (built || node.construct || /stringify$|^(frozen)?set$/.test(spelling(node))) &&
      node.args.length > 0;
    const parts = wraps
      ? node.args
      : DATA.has(node.kind)
        ? partsOf(node).filter(Boolean)
        : node.kind === "operation" && node.operator === "regex"
          ? node.operands.slice(0, 1)
          : undefined;
    const constants = parts?.map((part) => this.constantsIn(part, built, depth + 1));
    return constants?.every(Boolean) ? constants.flatMap((values) => values!) : undefined;
  }
}

function negation(test: Node): Node | undefined {
  if (test.kind !== "operation") return undefined;
  return test.operator === "!"
    ? test.operands[0]
    : /^(!==?|not in)$/.test(test.operator)
      ? { ...test, operator: "==" }
      : undefined;
}

function conjunctsOf(test: Node): Node[] {
  return operandsOf(test, "&&")?.flatMap(conjunctsOf) ?? [test];
}
