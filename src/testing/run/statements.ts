/** Follows a test's control flow, to learn under which conditions each assertion runs and whether it can fail. */
import type {
  Branch,
  Func,
  Handler,
  Import,
  Node,
  Operation,
  Try,
  TypeDeclaration,
  With,
} from "../../languages/code.ts";
import { Trait } from "../../languages/facts.ts";
import { contains, spelling } from "../../languages/walk.ts";
import { chainOf } from "../frameworks/chain.ts";
import type { Assertion } from "../model.ts";
import { not, operate, truthOf } from "../terms/operate.ts";
import { FALSE, Has, literal, NOTHING, opaque, type Term, TRUE } from "../terms/term.ts";
import { call } from "./calls.ts";
import { closureOf, settle, typeTerm } from "./closures.ts";
import { evaluate, when } from "./expressions.ts";
import { zeroOf } from "./literals.ts";
import { executeLoop } from "./loops.ts";
import { armCondition } from "./matching.ts";
import { bind } from "./patterns.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";

/** How a stretch of code certainly ends, if not by running on. */
export type Exit = "return" | "throw" | "break" | "continue" | undefined;

const CATCHES_ASSERTIONS = /(^|\.)(BaseException|Exception|AssertionError|Throwable|Error|failureException)$/;

export function execute(run: Run, statements: readonly Node[], scope: Scope): Exit {
  const hoisted = scope.file.rules.blockScopes;
  if (hoisted) for (const node of statements) if (node.kind === "function") declare(run, node, scope);
  for (const [index, node] of statements.entries()) {
    const exit = hoisted && node.kind === "function" ? undefined : executeOne(run, node, scope);
    if (!exit) continue;
    if (index + 1 < statements.length) run.dead("unreachable", () => execute(run, statements.slice(index + 1), scope));
    return exit;
  }
  return undefined;
}

function executeOne(run: Run, node: Node, scope: Scope): Exit {
  const waiting = run.pending.length;
  switch (node.kind) {
    case "import":
    case "re-export":
      return undefined;
    case "block":
      return execute(
        run,
        node.body,
        scope.file.rules.blockScopes ? new Scope(scope.file, scope, run.context.doubt) : scope,
      );
    case "function":
    case "type":
      return void declare(run, node, scope);
    case "export":
      return void run.store(scope.values, `export ${node.name}`, evaluate(run, node.value, scope));
    case "variable":
    case "assign": {
      const isZeroed = node.kind === "variable" && !node.value && scope.file.rules.impliesInterfaces;
      const value = isZeroed ? zeroOf(node.type) : evaluate(run, node.kind === "assign" ? node : node.value, scope);
      if (node.kind === "variable") bind(run, node.target, value, scope, true);
      for (const framework of run.frameworks) framework.statement?.(run, value, node, scope);
      // A promise that a name holds may be waited for later.
      run.pending.length = waiting;
      return undefined;
    }
    case "if":
      return executeBranch(run, node, scope);
    case "loop":
      return executeLoop(run, node, scope);
    case "try":
      return executeTry(run, node, scope);
    case "with":
      return executeWith(run, node, scope);
    case "return": {
      const value = evaluate(run, node.value, scope);
      if (!run.context.inert) run.frame.returned.push(value, ...run.reasons());
      if (run.stack.length === 1 && value.kind === "call" && value.has & Has.Product) run.addStep(value);
      return "return";
    }
    case "throw":
      return raise(run, evaluate(run, node.value, scope), node, scope);
    case "break":
    case "continue":
      return node.kind;
    case "operation":
      if (node.operator === "switch") return executeSwitch(run, node, scope);
      if (node.operator === "outer")
        return void (scope.outer = new Set([
          ...(scope.outer ?? []),
          ...node.operands.map((name) => `${evaluate(run, name, scope).value}`),
        ]));
      if (node.operator === "assert") {
        const predicate = (run.found.lastValue = evaluate(run, node.operands[0], scope));
        run.site = scope.siteOf(node);
        return void run.assert(predicate.has & Has.Closure ? settle(run, predicate) : predicate, "assert");
      }
  }
  return executeExpression(run, node, scope);
}

function executeExpression(run: Run, node: Node, scope: Scope): undefined {
  const [waiting, made] = [run.pending.length, run.found.assertions.length];
  const value = evaluate(run, node, scope);
  if (!run.found.waitsForCallback)
    for (const assertion of run.pending.slice(waiting)) assertion.inert ??= "not awaited";
  run.pending.length = waiting;
  run.site = scope.siteOf(node);
  run.found.lastValue = value;
  if (run.found.assertions.length === made)
    for (const framework of run.frameworks) framework.statement?.(run, value, node, scope);
  if (value.kind === "call" && value === run.found.calls.at(-1)) run.addStep(value);
  return undefined;
}

function declare(run: Run, node: Func | TypeDeclaration, scope: Scope): void {
  if (node.traits & Trait.Extension && node.kind === "type") return;
  if (node.kind === "type" && node.role !== "class" && node.role !== "namespace") {
    if (node.role !== "type_alias") return;
    const type = typeTerm(run, node.bases[0], scope);
    run.store(scope.values, `type ${node.name}`, type);
    run.site = scope.siteOf(node);
    return run.frameworks.forEach((framework) => framework.statement?.(run, type, node, scope));
  }
  if (node.kind === "function" && (!node.body || node.traits & Trait.Setter)) return;
  let value = closureOf(run, node, scope);
  // A production decorator, such as a route or a command, takes the function over. Others are the frameworks' to read.
  const takers = value.closure!.decorators.filter(({ has }) => has & Has.Product);
  const isLocal = run.stack.length > 0 && !scope.visibleToMethods;
  if (
    takers.length > 0 &&
    (isLocal || !run.frameworks.some((framework) => framework.isTest?.(value.closure!))) &&
    !scope.visibleToMethods
  ) {
    value = takers.reduceRight((decorated, decorator) => call(run, decorator, [decorated]), value);
    run.addStep(value);
  }
  run.store(scope.values, node.name, value);
}

function raise(run: Run, error: Term, node: Node, scope: Scope): Exit {
  run.site = scope.siteOf(node);
  if (run.context.deferred) run.addStep(opaque("throw", settle(run, error)));
  else if (/Skip(Test|ped)/.test(spelling(node.kind === "throw" ? node.value : undefined))) run.disable("skipped");
  else {
    // Making the error was no call of the test's.
    if (run.found.calls.at(-1) === error) run.found.calls.pop();
    run.fail("throw");
  }
  return "throw";
}

function executeBranch(run: Run, node: Branch, scope: Scope): Exit {
  const completes = node.test.kind === "operation" && node.test.operator === "completed";
  if (completes)
    return run.under(
      { attempt: { fails: [] }, doubt: run.context.doubt + 1 },
      () => void executeOne(run, node.whenTrue, scope),
    );
  const test = evaluate(run, node.test, scope);
  const empty = (test.kind === "list" || test.kind === "record") && test.parts.length === 0;
  return branch(
    run,
    empty ? (scope.file.rules.blockScopes ? TRUE : FALSE) : test,
    () => executeOne(run, node.whenTrue, scope),
    () => node.whenFalse && executeOne(run, node.whenFalse, scope),
  );
}

/** When one arm leaves, what follows runs under the other's condition. An arm that fails the test is no way out. */
function branch(run: Run, test: Term, whenTrue: () => Exit, whenFalse: () => Exit): Exit {
  const made = run.found.assertions.length;
  const [first, second] = [when(run, test, whenTrue), when(run, not(test), whenFalse)];
  // If one arm fails the test, the other's condition is asserted, and is no guard.
  for (const assertion of run.found.assertions.slice(made))
    assertion.guards = assertion.guards.filter(({ key }) => !run.found.known.has(key));
  const truth = truthOf(test);
  if (truth !== undefined) return truth ? first : second;
  if (first && second) return first === "throw" ? second : first;
  const exit = first ?? second;
  if (exit && exit !== "throw") run.context = { ...run.context, guards: run.guardsWith(first ? not(test) : test) };
  return undefined;
}

function executeSwitch(run: Run, { operands: [subject, ...cases] }: Operation, scope: Scope): Exit {
  const value = evaluate(run, subject, scope);
  const from = (index: number, earlier: readonly Term[]): Exit => {
    const item = cases[index] as Branch | undefined;
    if (!item) return undefined;
    const condition = armCondition(run, item, value, scope);
    // Where a match must cover every case, its last arm takes all that is left.
    const tests = [
      ...earlier,
      index === cases.length - 1 && index > 0 && scope.file.path.endsWith(".rs") ? TRUE : condition,
    ];
    // An empty arm falls through to the next, except where arms are written with patterns or lists.
    if (
      item.whenTrue.kind === "block" &&
      item.whenTrue.body.length === 0 &&
      /\.([cm]?[jt]sx?|java)$/.test(scope.file.path)
    )
      return from(index + 1, tests);
    const arm = (): Exit => {
      const exit = executeOne(run, item.whenTrue, scope);
      return exit === "break" ? undefined : exit;
    };
    return branch(run, operate("||", tests), arm, () => from(index + 1, []));
  };
  return from(0, []);
}

export function swallow(assertions: readonly Assertion[]): void {
  for (const assertion of assertions) assertion.inert ??= "swallowed";
}

/** The call that a block is about: its last to production code, or else its last. */
export function lastCallSince(run: Run, count: number): Term | undefined {
  const calls = run.found.calls.slice(count);
  return calls.findLast(({ has }) => has & Has.Product) ?? calls.at(-1);
}

function executeTry(run: Run, node: Try, scope: Scope): Exit {
  const { assertions, calls } = run.found;
  const [made, called, outer] = [assertions.length, calls.length, run.context.attempt];
  const attempt = node.handlers.length > 0 ? { fails: [] } : outer;
  run.context = { ...run.context, attempt };
  const exit = executeOne(run, node.body, scope);
  run.context = { ...run.context, attempt: outer };
  const inside = assertions.slice(made);
  const imports = node.body.body.find((statement): statement is Import => statement.kind === "import");
  const error = imports
    ? opaque("lacks module", literal(imports.specifier))
    : opaque("thrown", lastCallSince(run, called) ?? NOTHING);
  for (const handler of node.handlers) {
    const expected = attempt!.fails.length > 0 || run.found.counted;
    const before = assertions.length;
    executeHandler(run, handler, error, expected, scope);
    if (!swallows(handler)) continue;
    const checks = assertions.slice(before).some(({ inert }) => !inert);
    if (
      checks &&
      assertions
        .slice(before)
        .some(({ predicate }) => predicate.name === "completes" || predicate.name === "not reached")
    )
      continue;
    swallow(inside.filter((assertion) => !(checks && attempt!.fails.includes(assertion))));
    if (!checks) calls.length = called;
  }
  const last = node.cleanup && executeOne(run, node.cleanup, scope);
  if (last === "return") swallow(inside);
  return last ?? (node.handlers.length > 0 ? undefined : exit);
}

function executeHandler(run: Run, handler: Handler, error: Term, expected: boolean, scope: Scope): void {
  const read = (): void => {
    const inner = scope.file.rules.blockScopes ? new Scope(scope.file, scope, run.context.doubt) : scope;
    if (handler.target) bind(run, handler.target, error, inner, true);
    executeOne(run, handler.body, inner);
  };
  if (expected) run.under({ doubt: run.context.doubt + 1 }, read);
  else run.given(error, read);
}

/** Whether a failed assertion ends in this handler: it neither throws, nor hands the error on, nor keeps it. */
function swallows({ types, target, body }: Handler): boolean {
  if (types.length > 0 && !types.some((type) => CATCHES_ASSERTIONS.test(spelling(type)))) return false;
  const isError = (node: Node): boolean => node.kind === "name" && node.name === spelling(target);
  const handsOn = (node: Node): boolean =>
    node.kind === "call"
      ? /(^|\.)(done|reject|cb|callback|next|push|append)$/.test(spelling(node)) &&
        node.args.some((argument) => contains(argument, isError))
      : node.kind === "assign" && isError(node.value);
  return !contains(body, (node) => node.kind === "throw" || handsOn(node));
}

function executeWith(run: Run, node: With, scope: Scope): Exit {
  let [exit, ran]: [Exit, boolean] = [undefined, false];
  const { frame, stack, context } = run;
  const depth = stack.length;
  const body = (value: Term): void => {
    if (ran) return;
    ran = true;
    // Under a manager of the test's own, the body still belongs to the function that it is written in.
    const [inner, above, { via }] = [run.frame, stack.splice(depth), run.context];
    Object.assign(run, { frame, context: { ...run.context, via: context.via } });
    if (node.target) bind(run, node.target, value, scope, true);
    exit = execute(run, node.body.body, scope);
    stack.push(...above);
    Object.assign(run, { frame: inner, context: { ...run.context, via } });
  };
  run.continuation = body;
  const manager = evaluate(run, node.value, scope);
  run.continuation = undefined;
  if (ran) return exit;
  run.site = scope.siteOf(node.value);
  const rebind = (value: Term): void => node.target && bind(run, node.target, value, scope, true);
  if (run.frameworks.some((framework) => framework.within?.(run, chainOf(manager), () => body(manager), rebind)))
    return exit === "throw" ? undefined : exit;
  if (manager.has & Has.Product) run.addStep(settle(run, manager));
  body(manager);
  return exit;
}
