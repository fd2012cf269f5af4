/** The test's own functions and classes as values. */
import type { Func, Node, TypeDeclaration } from "../../languages/code.ts";
import { partsOf } from "../../languages/walk.ts";
import { stepsBefore } from "../model.ts";
import { asWritten, rewrite } from "../terms/operate.ts";
import { Has, literal, make, opaque, pair, type Term } from "../terms/term.ts";
import { invoke } from "./calls.ts";
import { evaluate, evaluateAll } from "./expressions.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import { execute } from "./statements.ts";

export function closureOf(run: Run, node: Func | TypeDeclaration, scope: Scope): Term {
  const term = make("closure", `${scope.file.path} ${node.start}`, [], Has.Closure);
  term.closure = {
    node,
    scope: scope.visibleToMethods ?? scope,
    decorators: node.decorators.map((decorator) => evaluate(run, decorator, scope)),
  };
  if (node.kind === "function") return term;
  const members = new Scope(scope.file, scope, run.context.doubt);
  if (node.role !== "namespace") members.visibleToMethods = scope.file.rules.seesMembers ? members : scope;
  Object.assign(term.closure, { members, bases: evaluateAll(run, node.bases, scope) });
  // Its members may name it, and one another.
  run.declared.set(node, term);
  execute(run, node.members, members);
  return term;
}

/** A value as other code receives it. Each function in it is read once, as a callback, and stands as what it does. */
export function settle(run: Run, value: Term): Term {
  return rewrite(asWritten(value), Has.Closure, (part) => (part.closure ? behaviourOf(run, part) : undefined));
}

/** Reads a callback with symbolic arguments. Its steps are part of its term, and not of the test's history. */
export function behaviourOf(run: Run, callback: Term, args?: readonly Term[]): Term {
  const closure = callback.closure!;
  const { node, members, bases } = closure;
  const { made, step, calls } = run.found;
  if (made.has(closure) && !args) return made.get(closure)!;
  // A factory may give a function that calls the factory again.
  if (run.settling.has(node)) return opaque("function");
  run.settling.add(node);
  const callCount = calls.length;
  run.found.step = undefined;
  const parts = run.under({ deferred: true, attempt: undefined, doubt: run.context.doubt + 1 }, (): Term[] => {
    if (node.kind === "type")
      return [...bases!, ...[...members!.values].map(([name, member]) => pair(name, member))].map((part) =>
        settle(run, part),
      );
    const waiting = run.pending.length;
    const result = settle(
      run,
      invoke(run, callback, args ?? node.params.map((_, index) => opaque("parameter", literal(index)))),
    );
    run.pending.length = waiting;
    return [...stepsBefore(run.found).map(({ term }) => term), result];
  });
  run.settling.delete(node);
  run.found.step = step;
  run.found.callbackCalls.push(...calls.splice(callCount));
  made.set(closure, opaque(node.kind, ...parts));
  return made.get(closure)!;
}

/** A type, as a term. Values that it mentions through `typeof` are followed. */
export function typeTerm(run: Run, node: Node | undefined, scope: Scope): Term {
  if (!node || node.kind === "literal") return literal(node?.value);
  if (node.kind === "operation" && node.operator === "typeof")
    return opaque("type of", settle(run, evaluate(run, node.operands[0], scope)));
  const edge = node.kind === "name" ? run.around.graph.edgeOf(scope.file.path, node.reference) : undefined;
  const alias = node.kind === "name" ? scope.get(`type ${node.name}`) : undefined;
  if (alias) return alias;
  if (edge?.resolution === "resolved" && !run.around.isSupport(edge.to!)) return evaluate(run, node, scope);
  const word = node.kind === "operation" ? node.operator : "name" in node && node.kind !== "type" ? node.name : "";
  return opaque(`type ${node.kind} ${word}`, ...partsOf(node).map((part) => typeTerm(run, part, scope)));
}
