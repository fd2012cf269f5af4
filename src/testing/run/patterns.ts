/** Declarations, assignments and destructuring. */
import type { Node } from "../../languages/code.ts";
import { itemOf, memberOf } from "../terms/operate.ts";
import { isOperation, list, literal, NOTHING, opaque, type Term } from "../terms/term.ts";
import { settle } from "./closures.ts";
import { evaluate } from "./expressions.ts";
import { setField } from "./heap.ts";
import { match } from "./matching.ts";
import { fieldOf, valueOfSymbol } from "./names.ts";
import type { Run } from "./run.ts";
import type { Scope } from "./scope.ts";

/** Gives the names in a pattern their values. */
export function bind(run: Run, target: Node, value: Term, scope: Scope, declares: boolean): void {
  switch (target.kind) {
    case "name": {
      const holder = (declares && !scope.outer?.has(target.name) ? undefined : scope.holderOf(target.name)) ?? scope;
      return run.assign(holder.values, target.name, value, holder.doubt);
    }
    case "variable":
      return bind(run, target.target, value, scope, true);
    case "assign":
      return bind(
        run,
        target.target,
        value.key === NOTHING.key ? evaluate(run, target.value, scope) : value,
        scope,
        declares,
      );
    case "list":
    case "tuple":
      return target.items.forEach((item, index) => {
        const rest = item.kind === "operation" && item.operator === "..." && value.kind === "list";
        bind(run, item, rest ? list(value.parts.slice(index)) : memberOf(value, `${index}`), scope, declares);
      });
    case "object":
      for (const item of target.items)
        bind(
          run,
          item.kind === "pair" ? item.value : item,
          item.kind === "pair" ? destructured(run, value, item.name) : value,
          scope,
          declares,
        );
      return;
    case "call":
    case "map":
      return void match(run, target, value, scope);
    case "operation":
      if (target.operator === "@") return void match(run, target, value, scope);
      return target.operands.slice(0, 1).forEach((operand) => bind(run, operand, value, scope, declares));
    case "member":
    case "index":
      return assignField(run, target, value, scope);
  }
}

function destructured(run: Run, object: Term, name: string): Term {
  const exported =
    object.symbol?.index === 0
      ? run.around.graph
          .symbolsIn(object.symbol.file)
          .find((symbol) => symbol.name === name && symbol.parent === object.symbol)
      : undefined;
  return exported ? valueOfSymbol(run, exported) : fieldOf(run, object, name);
}

function assignField(run: Run, target: Extract<Node, { kind: "member" | "index" }>, value: Term, scope: Scope): void {
  const object = evaluate(run, target.object, scope);
  const key = target.kind === "member" ? literal(target.name) : evaluate(run, target.key, scope);
  const field = itemOf(object, key);
  // Where a field is also a bare name, both spellings are one variable.
  const holder =
    target.object.kind === "self" && scope.file.rules.seesMembers ? scope.memberHolder(`${key.value}`) : undefined;
  if (holder) return run.assign(holder.values, `${key.value}`, value, holder.doubt);
  if (run.instances.has(object.key) || object.name === "self" || object.name === "context")
    return run.assign(run.fields, field.key, value, 0);
  if (object.object) return setField(run, object, key, value);
  const replaces = key.kind === "literal" && (value.kind === "closure" || isOperation(value, "mock"));
  if (replaces && !run.context.deferred)
    run.found.mocks.push({ name: `${key.value}`, owner: object, site: scope.siteOf(target) });
  run.addStep(opaque("=", settle(run, field), settle(run, value)));
}
