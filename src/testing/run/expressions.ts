/** Gives each expression of a test its term. */
import type { Assign, Branch, Node, Operation } from "../../languages/code.ts";
import { chainOf } from "../frameworks/chain.ts";
import { entriesOf, itemsOf } from "../terms/built-ins.ts";
import { asWritten, itemOf, not, operate, truthOf } from "../terms/operate.ts";
import { external, isOperation, list, literal, make, NOTHING, opaque, pair, type Term } from "../terms/term.ts";
import { payloadOf } from "../terms/variants.ts";
import { closureOf } from "./closures.ts";
import { evaluateCall } from "./calls.ts";
import { current } from "./heap.ts";
import { collection } from "./literals.ts";
import { comprehension } from "./loops.ts";
import { armCondition, match } from "./matching.ts";
import { fieldOf, valueOfMember, valueOfName, valueOfSymbol } from "./names.ts";
import { bind } from "./patterns.ts";
import type { Run } from "./run.ts";
import { type Scope, SELF } from "./scope.ts";
import { execute } from "./statements.ts";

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
        ? fieldOf(run, object, keyName(key))
        : (sliceOf(object, key) ?? itemOf(object, key));
    }
    case "call":
      return evaluateCall(run, node, scope);
    case "pair": {
      const [key, value] = [node.key && evaluate(run, node.key, scope), evaluate(run, node.value, scope)];
      return !key || key.kind === "literal"
        ? pair(key ? keyName(key) : node.name, value)
        : make("operation", "entry", [key, value]);
    }
    case "list":
    case "tuple":
    case "set":
    case "object":
    case "map":
      return collection(run, node, scope);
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
    case "variable":
      return match(run, node.target, evaluate(run, node.value, scope), scope);
    case "block": {
      const last = node.body.at(-1);
      const exit = execute(run, node.body.slice(0, -1), scope);
      if (last && /^(return|throw|try|with|break|continue)$/.test(last.kind)) execute(run, [last], scope);
      return exit ? NOTHING : evaluate(run, last, scope);
    }
    default:
      return opaque(node!.kind);
  }
}

/** A key as the name of a field. Elixir's atoms name the same fields as its structs do. */
export function keyName({ value }: Term): string {
  return `${value}`.replace(/^:(?=\w+[?!]?$)/, "");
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
      // `Type.class`.
      if (operands[0]?.kind === "literal" && operands[0].value === "class" && operands[1]?.kind === "generic")
        return evaluate(run, operands[1].args[0], scope);
      return evaluate(run, operands[0], scope);
    case "satisfies":
    case "ref":
    case "deref":
    case "^":
      return operands.length === 1 || operator === "satisfies"
        ? evaluate(run, operands[0], scope)
        : operate(operator, evaluateAll(run, operands, scope));
    case "?":
      return payloadOf(evaluate(run, operands[0], scope), "Ok");
    case "entries":
    case "indexes": {
      const of = evaluate(run, operands[0], scope);
      const rows =
        entriesOf(asWritten(of)) ??
        itemsOf(asWritten(of))?.map((item, index) => ({ ...list([literal(index), item]), site: item.site }));
      return rows
        ? list(operator === "entries" ? rows : rows.map(({ parts, site }) => ({ ...parts[0]!, site })))
        : opaque(operator, of);
    }
    case "defer":
      (run.frame.deferred ??= []).push(() => evaluate(run, operands[0], scope));
      return NOTHING;
    case "switch":
      return armChosen(run, evaluate(run, operands[0], scope), operands.slice(1) as Branch[], scope);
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
  return either(
    run,
    evaluate(run, node.test, scope),
    () => evaluate(run, node.whenTrue, scope),
    () => evaluate(run, node.whenFalse, scope),
  );
}

function armChosen(run: Run, value: Term, [arm, ...rest]: readonly Branch[], scope: Scope): Term {
  if (!arm) return NOTHING;
  return either(
    run,
    armCondition(run, arm, value, scope),
    () => evaluate(run, arm.whenTrue, scope),
    () => armChosen(run, value, rest, scope),
  );
}

function either(run: Run, test: Term, first: () => Term, second: () => Term): Term {
  const [whenTrue, whenFalse] = [when(run, test, first), when(run, not(test), second)];
  if (whenTrue?.value === true && whenFalse?.value === false) return test;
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
