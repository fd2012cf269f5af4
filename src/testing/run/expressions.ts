/** Gives each expression of a test its term. */
import type { Assign, Branch, Collection, Node, Operation } from "../../languages/code.ts";
import { chainOf } from "../frameworks/chain.ts";
import { entriesOf, itemsOf } from "../terms/built-ins.ts";
import { asWritten, itemOf, not, operate, truthOf } from "../terms/operate.ts";
import { external, isOperation, list, literal, make, NOTHING, opaque, pair, record, type Term } from "../terms/term.ts";
import { closureOf } from "./closures.ts";
import { evaluateCall } from "./calls.ts";
import { current, newObject } from "./heap.ts";
import { comprehension } from "./loops.ts";
import { fieldOf, valueOfMember, valueOfName, valueOfSymbol } from "./names.ts";
import { bind } from "./patterns.ts";
import type { Run } from "./run.ts";
import { type Scope, SELF } from "./scope.ts";

export function evaluate(run: Run, node: Node | undefined, scope: Scope): Term {
  run.burn();
  switch (node?.kind) {
    case undefined:
      return NOTHING;
    case "literal":
      return literal(node.value);
    case "name":
      return current(run, valueOfName(run, node, scope));
    case "member":
      return afterProperty(run, current(run, valueOfMember(run, node, scope)), node, scope);
    case "index": {
      const [object, key] = [evaluate(run, node.object, scope), evaluate(run, node.key, scope)];
      return key.kind === "literal"
        ? fieldOf(run, object, `${key.value}`)
        : (sliceOf(object, key) ?? itemOf(object, key));
    }
    case "call":
      return evaluateCall(run, node, scope);
    case "pair": {
      const [key, value] = [node.key && evaluate(run, node.key, scope), evaluate(run, node.value, scope)];
      return !key || key.kind === "literal"
        ? pair(key ? `${key.value}` : node.name, value)
        : make("operation", "entry", [key, value]);
    }
    case "list":
    case "tuple":
    case "set":
    case "object":
    case "map":
      return newObject(run, collection(run, node, scope));
    case "operation":
      return operation(run, node, scope);
    case "generic":
      return evaluate(run, node.base, scope);
    case "self":
      return scope.get(SELF) ?? external("self");
    case "super":
      return opaque("super", scope.get(SELF) ?? NOTHING);
    case "load": {
      const edge = run.around.graph.edgeOf(scope.file.path, node.reference);
      return edge?.resolution === "resolved" ? valueOfSymbol(run, edge.to!) : external(edge?.name || node.specifier);
    }
    case "function":
    case "type":
      return closureOf(run, node, scope);
    case "assign":
      return assignment(run, node, scope);
    case "if":
      return choice(run, node, scope);
    case "loop":
      return comprehension(run, node, scope);
    default:
      return opaque(node!.kind);
  }
}

/** Some frameworks assert by reading a property. */
function afterProperty(run: Run, value: Term, node: Node, scope: Scope): Term {
  for (const framework of run.frameworks) {
    if (value.kind !== "member" || !framework.properties?.has(value.name)) continue;
    run.site = scope.siteOf(node);
    return framework.link?.(run, chainOf(value)) ?? value;
  }
  return value;
}

function sliceOf(object: Term, key: Term): Term | undefined {
  const [shape, ...bounds] = isOperation(key, "slice") && object.kind === "list" ? key.parts : [];
  if (!bounds.every(({ value }) => typeof value === "number")) return undefined;
  const range = { ":x": [0, bounds[0]?.value], "x:": [bounds[0]?.value], "x:x": bounds.map(({ value }) => value) }[
    `${shape?.value}`
  ];
  return range && list(object.parts.slice(...(range as number[])));
}

/** Evaluates items or arguments, and spreads those that are known. */
export function evaluateAll(run: Run, nodes: readonly Node[], scope: Scope): Term[] {
  return nodes.flatMap((node) => {
    const value = evaluate(run, node, scope);
    const spread = isOperation(value, "...") ? asWritten(value.parts[0]!) : undefined;
    if (!spread) return value;
    return entriesOf(spread) ? spread.parts : (itemsOf(spread) ?? value);
  });
}

function collection(run: Run, node: Collection, scope: Scope): Term {
  const items = node.items.flatMap((item) => {
    const site = scope.siteOf(item);
    return evaluateAll(run, [item], scope).map((value) =>
      value.site && item.kind === "operation" ? value : { ...value, site },
    );
  });
  if (node.kind === "object" || node.kind === "map") return record(items);
  return list(node.kind === "set" ? items.sort((a, b) => a.key - b.key) : items);
}

function operation(run: Run, node: Operation, scope: Scope): Term {
  const { operator, operands } = node;
  switch (operator) {
    case "await": {
      const waiting = run.pending.length;
      const value = evaluate(run, operands[0], scope);
      run.pending.length = waiting;
      return value;
    }
    case "as":
    case "satisfies":
      return evaluate(run, operands[0], scope);
    case "yield": {
      const value = evaluate(run, operands[0], scope);
      run.frame.yielded.push(value);
      run.frame.continuation?.(value);
      return NOTHING;
    }
    case "yield*":
      return evaluate(run, operands[0], scope);
    case ",":
      return operands.map((operand) => evaluate(run, operand, scope)).at(-1)!;
    case "&&":
    case "||":
      return shortCircuit(run, operator, operands, scope);
    case "keys": {
      const of = asWritten(evaluate(run, operands[0], scope));
      return of.kind === "record" ? of : opaque(operator, of);
    }
    default:
      return operate(
        operator,
        operands.map((operand) => evaluate(run, operand, scope)),
      );
  }
}

function shortCircuit(run: Run, operator: "&&" | "||", [first, ...rest]: readonly Node[], scope: Scope): Term {
  const values = [evaluate(run, first, scope)];
  for (const operand of rest) {
    const earlier = operate(operator, values);
    values.push(when(run, operator === "&&" ? earlier : not(earlier), () => evaluate(run, operand, scope)) ?? NOTHING);
  }
  return operate(operator, values);
}

/** Reads code that runs if a condition holds. Nothing comes of it where the condition is plainly false. */
export function when<T>(run: Run, condition: Term, read: () => T): T | undefined {
  const truth = truthOf(condition);
  if (truth === false) return void run.dead("unreachable", read);
  return truth ? read() : run.given(condition, read);
}

function choice(run: Run, node: Branch, scope: Scope): Term {
  const test = evaluate(run, node.test, scope);
  const whenTrue = when(run, test, () => evaluate(run, node.whenTrue, scope));
  const whenFalse = when(run, not(test), () => evaluate(run, node.whenFalse, scope));
  return whenTrue && whenFalse ? opaque("if", test, whenTrue, whenFalse) : (whenTrue ?? whenFalse)!;
}

function assignment(run: Run, node: Assign, scope: Scope): Term {
  const { operator, target } = node;
  const given = evaluate(run, node.value, scope);
  const value =
    operator === "="
      ? given
      : operate(operator === "++" || operator === "--" ? operator[0]! : operator.slice(0, -1), [
          evaluate(run, target, scope),
          given,
        ]);
  bind(run, target, value, scope, !scope.file.rules.blockScopes);
  return value;
}
