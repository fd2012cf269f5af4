/** Calls: the test's own functions are followed, frameworks get their say, and all else becomes a term. */
import type { Call, Func, TypeDeclaration } from "../../languages/code.ts";
import { Trait } from "../../languages/facts.ts";
import { spelling } from "../../languages/walk.ts";
import { chainOf } from "../frameworks/chain.ts";
import { builtInResult } from "../terms/built-ins.ts";
import { asWritten, memberOf } from "../terms/operate.ts";
import {
  application,
  fieldIn,
  isOperation,
  list,
  literal,
  NOTHING,
  opaque,
  pair,
  positional,
  record,
  type Term,
} from "../terms/term.ts";
import { behaviourOf, settle, typeTerm } from "./closures.ts";
import { evaluate, evaluateAll } from "./expressions.ts";
import { changeByMethod, handOver } from "./heap.ts";
import { callbackMethod } from "./loops.ts";
import { fieldOf, lineageOf } from "./names.ts";
import { bind } from "./patterns.ts";
import type { Frame, Run } from "./run.ts";
import { type Closure, Scope, SELF } from "./scope.ts";
import { execute } from "./statements.ts";

const MAX_DEPTH = 24;
const LEAVES_ARGUMENTS = /^(:(JSON\.|console\.|print$|repr$|sorted$)|json:|pytest:)/;
const TIMERS = /^:(setTimeout|setImmediate|setInterval|queueMicrotask|process\.nextTick)$/;

export function evaluateCall(run: Run, node: Call, scope: Scope): Term {
  const { continuation } = run;
  run.continuation = undefined;
  const callee = evaluate(run, node.callee, scope);
  const [first] = node.args;
  const isTagged = first?.kind === "operation" && first.operator === "template" && first.start === node.callee.end;
  const args = isTagged
    ? [opaque("template", ...evaluateAll(run, first.operands, scope))]
    : evaluateAll(run, node.args, scope);
  run.site = scope.siteOf(node);
  run.caller = scope;
  run.typeArgs = () => node.typeArgs.map((type) => typeTerm(run, type, scope));
  run.endLine = () => scope.file.source.lines.at(node.end);
  if (callee.closure) {
    run.continuation = continuation;
    return run.phase === "test" && !run.context.via
      ? withVia(run, () => call(run, callee, args))
      : call(run, callee, args);
  }
  return changeByMethod(run, callee, args) ? opaque(callee.name, asWritten(callee.parts[0]!)) : call(run, callee, args);
}

function withVia(run: Run, read: () => Term): Term {
  run.context = { ...run.context, via: run.site };
  const result = read();
  run.context = { ...run.context, via: undefined };
  return result;
}

/** Calls a value. */
export function call(run: Run, callee: Term, args: readonly Term[]): Term {
  if (callee.closure)
    return callee.closure.node.kind === "type" ? construct(run, callee, args) : invoke(run, callee, args);
  if (isOperation(callee, "if") && callee.parts.every(({ kind }, index) => index === 0 || kind === "external"))
    return callEither(run, callee, args);
  if (isOperation(callee, "record type"))
    return record(
      withNames(
        callee.parts.map(({ value }) => `${value}`),
        args,
      ),
    );
  const chain = chainOf(application(callee, args));
  for (const framework of run.frameworks) {
    const result = framework.link?.(run, chain);
    if (result) return result;
  }
  const known =
    callbackMethod(run, callee, args) ??
    builtInResult(
      callee,
      args.map((argument, index) =>
        index === 0 && /^:(len|bool)$/.test(callee.name) ? argument : asWritten(argument),
      ),
    );
  if (known) return known;
  if (callee.kind === "external" && TIMERS.test(callee.name) && args[0]?.closure) return later(run, args[0]);
  const result = application(
    settle(run, callee),
    byField(run, callee, args).map((argument) => settle(run, argument)),
  );
  if (!run.context.inert) run.found.calls.push(result);
  if (!LEAVES_ARGUMENTS.test(callee.name)) handOver(run, args);
  return result;
}

/** A class without a constructor, such as a data class, takes its fields in order. Naming them gives the call one spelling. */
function byField({ around: { graph } }: Run, { symbol }: Term, args: readonly Term[]): readonly Term[] {
  const rules = symbol?.kind === "class" ? graph.languageOf(symbol.file)!.rules : undefined;
  if (!rules?.namedArguments || graph.edgesFrom(symbol!).some(({ kind, to }) => kind === "extends" && to)) return args;
  const members = graph.symbolsIn(symbol!.file).filter(({ parent }) => parent === symbol);
  const fields = members
    .filter(({ kind, traits }) => kind === "property" && !(traits & Trait.Getter))
    .map(({ name }) => name);
  return members.some(({ name }) => name === rules.constructorName) ? args : withNames(fields, args);
}

export function withNames(names: readonly string[], args: readonly Term[]): readonly Term[] {
  if (positional(args).length > names.length) return args;
  return record(args.map((argument, index) => (argument.kind === "pair" ? argument : pair(names[index]!, argument))))
    .parts;
}

/** `(onWindows ? it.skip : it)(…)`: the arm that is not a plain test says when the test is skipped. */
function callEither(run: Run, { parts: [condition, whenTrue, whenFalse] }: Term, args: readonly Term[]): Term {
  const [plain, when] =
    whenTrue!.name.length <= whenFalse!.name.length ? [whenTrue!, opaque("!", condition!)] : [whenFalse!, condition!];
  return run.under({ disabled: [...run.context.disabled, { how: "skipped", condition: when, site: run.site }] }, () =>
    call(run, plain, args),
  );
}

/** A timer's callback runs after the test has ended, unless the test waits. */
function later(run: Run, callback: Term): Term {
  const made = run.found.assertions.length;
  const result = opaque("timer", behaviourOf(run, callback));
  if (!run.context.deferred) run.pending.push(...run.found.assertions.slice(made));
  return result;
}

function construct(run: Run, type: Term, args: readonly Term[]): Term {
  const { node, scope } = type.closure!;
  const bases = lineageOf(type).flatMap(({ closure }) => closure!.bases!.filter((base) => !base.closure));
  const instance = application(
    opaque("class", literal(node.name), ...bases.map((base) => settle(run, base))),
    args.map((argument) => settle(run, argument)),
  );
  run.instances.set(instance.key, type);
  const initialise = fieldOf(run, instance, scope.file.rules.constructorName);
  if (initialise.closure) invoke(run, initialise, args);
  else {
    const names = (node as TypeDeclaration).members.flatMap((member) =>
      member.kind === "variable" ? spelling(member.target) : [],
    );
    for (const { kind, name, parts } of withNames(names, args))
      if (kind === "pair") run.store(run.fields, memberOf(instance, name).key, parts[0]!);
  }
  return instance;
}

/** Reads one of the test's own functions with these arguments. */
export function invoke(run: Run, callee: Term, args: readonly Term[]): Term {
  const closure = callee.closure!;
  const node = closure.node as Func;
  const { continuation, frame: outer, context, stack, site } = run;
  run.continuation = undefined;
  if (!node.body || stack.length > MAX_DEPTH || stack.includes(node))
    return opaque("recursion", ...args.map(asWritten).filter(({ closure: inner }) => !inner));
  const scope = new Scope(closure.scope.file, closure.scope, context.doubt);
  if (!run.found.spans.has(node))
    run.found.spans.set(node, { ...scope.siteOf(node), endLine: scope.file.source.lines.at(node.end) });
  const frame: Frame = (run.frame = { returned: [], yielded: [], continuation });
  const made = run.found.assertions.length;
  stack.push(node);
  bindParameters(run, closure, args, scope);
  execute(run, node.body.body, scope);
  for (const deferred of frame.deferred?.reverse() ?? []) deferred();
  stack.pop();
  // A table row chosen inside lasts; conditions met inside do not.
  Object.assign(run, { frame: outer, site, context: { ...run.context, guards: context.guards, doubt: context.doubt } });
  if (node.traits & Trait.Async) run.pending.push(...run.found.assertions.slice(made));
  if (node.traits & Trait.Generator && !continuation) return list(frame.yielded);
  return frame.returned.length > 1 ? opaque("either", ...frame.returned) : (frame.returned[0] ?? NOTHING);
}

function bindParameters(run: Run, { node, self }: Closure, args: readonly Term[], scope: Scope): void {
  const { params } = node as Func;
  const rest = positional(args);
  if (self) scope.values.set(SELF, self);
  for (const { target, traits, fallback } of params) {
    const name = target.kind === "name" ? target.name : "";
    let value: Term | undefined;
    if (traits & Trait.Receiver && (self || target.kind === "self")) value = self;
    else if (traits & Trait.Rest && traits & Trait.Keywords) {
      value = record(
        args.filter(
          ({ kind, name: key }) =>
            kind === "pair" && !params.some((other) => other.target.kind === "name" && other.target.name === key),
        ),
      );
    } else if (traits & Trait.Rest) value = list(rest.splice(0));
    else value = fieldIn(args, name) ?? (traits & Trait.Keywords ? undefined : rest.shift());
    bind(
      run,
      target,
      !value || (value.key === NOTHING.key && fallback) ? evaluate(run, fallback, scope) : value,
      scope,
      true,
    );
  }
}
