/** Loops, and methods that take a callback. A loop over a known table is read once for each row. */
import type { Loop } from "../../languages/code.ts";
import { entriesOf, itemsOf } from "../terms/built-ins.ts";
import { asWritten, operate, truthOf } from "../terms/operate.ts";
import { isOperation, list, literal, NOTHING, opaque, type Term } from "../terms/term.ts";
import { call, invoke } from "./calls.ts";
import { behaviourOf, settle } from "./closures.ts";
import { evaluate } from "./expressions.ts";
import { bind } from "./patterns.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import { execute, type Exit, swallow } from "./statements.ts";

/** A `while` or counting loop is unrolled this often at most. */
const MAX_TURNS = 100;

/** Reads `turn` for each item. It returns true to leave the loop. */
function forEachItem(run: Run, over: Term, turn: (item: Term, index: number) => boolean | void): void {
  const items = itemsOf(asWritten(over));
  if (!items || (items.length === 0 && isOperation(over, "touched"))) {
    return void run.under({ doubt: run.context.doubt + 1 }, () => turn(opaque("each", settle(run, over)), 0));
  }
  if (items.length === 0) return run.dead("empty loop", () => turn(opaque("each", NOTHING), 0));
  let left = false;
  items.forEach((item, index) => {
    const read = (): void =>
      void (run.under({ row: item.site ?? run.context.row }, () => turn(item, index)) && (left = true));
    if (left) run.dead("unreachable", read);
    else read();
  });
}

export function executeLoop(run: Run, node: Loop, scope: Scope): Exit {
  let exit: Exit;
  // A generator expression that stands alone is never run.
  if (scope.file.source.text[node.start] === "(" && node.body.kind !== "block")
    return void run.dead("empty loop", () => comprehension(run, node, scope));
  const turn = (item?: Term): boolean => {
    const inner = scope.file.rules.blockScopes ? new Scope(scope.file, scope, run.context.doubt) : scope;
    if (item) bind(run, node.target!, item, inner, !scope.file.rules.blockScopes);
    const ending = execute(run, [node.body], inner);
    if (ending === "return" && !run.context.inert) exit = ending;
    return ending === "return" || ending === "break";
  };
  if (node.over) {
    const over = evaluate(run, node.over, scope);
    forEachItem(run, over, turn);
    return itemsOf(asWritten(over)) ? exit : undefined;
  }
  for (let turns = 0; ; turns++) {
    const truth = node.test && turns < MAX_TURNS ? truthOf(evaluate(run, node.test, scope)) : undefined;
    if (truth === false) return turns === 0 ? void run.dead("empty loop", turn) : undefined;
    if (!truth || node.test?.kind === "literal") return void run.under({ doubt: run.context.doubt + 1 }, turn);
    if (run.under({}, turn)) return exit;
  }
}

export function comprehension(run: Run, node: Loop, scope: Scope): Term {
  const over = evaluate(run, node.over, scope);
  const results: Term[] = [];
  forEachItem(run, over, (item) => {
    const inner = new Scope(scope.file, scope, run.context.doubt);
    bind(run, node.target!, item, inner, true);
    const value = evaluate(run, node.body, inner);
    const filteredOut = node.body.kind === "if" && !node.body.whenFalse && value.key === NOTHING.key;
    if (!run.context.inert && !filteredOut)
      results.push(
        ...(node.body.kind === "loop" && value.kind === "list" ? value.parts : [{ ...value, site: item.site }]),
      );
  });
  return itemsOf(asWritten(over)) ? list(results) : opaque("for each", settle(run, over), ...results);
}

/** `items.forEach(f)`, `promise.then(f)` and their like; nothing for any other call. */
export function callbackMethod(run: Run, callee: Term, [callback, second]: readonly Term[]): Term | undefined {
  if (callee.kind !== "member" || callee.symbol || callback?.closure?.node.kind !== "function") return undefined;
  const receiver = callee.parts[0]!;
  switch (callee.name) {
    case "forEach":
    case "map":
    case "flatMap":
    case "filter":
    case "every":
      return overItems(run, callee.name, receiver, callback);
    case "then":
    case "finally": {
      const made = run.found.assertions.length;
      const result = second?.closure
        ? run.under({ attempt: { fails: [] } }, () => invoke(run, callback, [receiver]))
        : invoke(run, callback, [receiver]);
      if (second?.closure) invoke(run, second, [opaque("thrown", receiver)]);
      run.pending.push(...run.found.assertions.slice(made));
      return callee.name === "then" ? result : receiver;
    }
    case "catch":
      return caught(run, receiver, callback);
    default:
      return undefined;
  }
}

function overItems(run: Run, method: string, receiver: Term, callback: Term): Term {
  const entries = entriesOf(asWritten(receiver));
  const over = entries ? list(entries) : receiver;
  const results: [item: Term, result: Term][] = [];
  forEachItem(run, over, (item, index) => {
    const result = call(run, callback, entries ? item.parts.toReversed() : [item, literal(index)]);
    if (!run.context.inert) results.push([item, { ...result, site: item.site }]);
  });
  if (method === "forEach") return NOTHING;
  const values = results.map(([, result]) => result);
  if (method === "every") return operate("&&", [literal(true), ...values]);
  if (!itemsOf(asWritten(over)))
    return opaque(
      method === "map" ? "for each" : method,
      settle(run, receiver),
      ...values.map((value) => settle(run, value)),
    );
  if (method === "filter") return list(results.filter(([, result]) => truthOf(result) !== false).map(([item]) => item));
  return list(method === "map" ? values : values.flatMap((value) => (value.kind === "list" ? value.parts : value)));
}

/** A handler that neither throws nor asserts swallows the assertions that the promise held. */
function caught(run: Run, promise: Term, handler: Term): Term {
  const [held, made] = [[...run.pending], run.found.assertions.length];
  const error = opaque("thrown", settle(run, promise));
  const result = run.under(
    { guards: run.found.counted || held.length > 0 ? run.context.guards : run.guardsWith(error) },
    () => invoke(run, handler, [error]),
  );
  const own = run.found.assertions.slice(made);
  if (
    own.length === 0 &&
    !behaviourOf(run, handler, [error]).parts.some((part) => part.kind === "call" && part.parts[0]!.name === "context")
  )
    swallow(held);
  run.pending.push(...own);
  return result.key === error.key ? error : promise;
}
