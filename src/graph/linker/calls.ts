/** What calls return, and what types a call gives its arguments. */
import { type ExprId, type Field, type ParameterFact, type Protocol, Trait } from "../../languages/facts.ts";
import { fits, infer } from "./inference.ts";
import type { Linker } from "./linker.ts";
import { memberOf } from "./members.ts";
import type { Module } from "./module.ts";
import { ownExport } from "./modules.ts";
import { contentOf, instanceOf, ownInstance, typeParametersOf, unfold } from "./types.ts";
import {
  type Bindings,
  bindingOf,
  combine,
  external,
  type FunctionValue,
  guess,
  type Instance,
  substitute,
  type SymbolValue,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

export interface CallSite {
  module: Module;
  /** An argument is described in the calling module, or already evaluated. */
  args: readonly (Field | readonly [name: string, value: Value])[];
  typeArgs: readonly ExprId[];
  construct: boolean;
}

/** A call that any signature accepts. */
export const NO_ARGUMENTS = { args: [["...", 0]], typeArgs: [], construct: false } as const;
const MAX_DEPTH = 6;

function argumentAt(linker: Linker, { module, args }: CallSite, position: number): Value {
  const argument = args[position]![1];
  return typeof argument === "number" ? linker.evaluate(module, argument) : argument;
}

function isConstructor({ declaration: { fact } }: SymbolValue, site: CallSite): boolean {
  return fact.kind === "class" || (site.construct && fact.kind === "function");
}

/** Every signature with which a value can be called. A class has its constructor's. */
export function signaturesOf(
  linker: Linker,
  value: Value,
  from: Module,
  construct: boolean = false,
  depth: number = 0,
): FunctionValue[] {
  if (depth > MAX_DEPTH) return [];
  const callee = unfold(linker, value);
  const inner = (next: Value | undefined, constructs: boolean = false): FunctionValue[] =>
    next ? signaturesOf(linker, next, from, constructs, depth + 1) : [];
  const { rules } = from.language;
  switch (callee.is) {
    case "function":
      return [callee];
    case "overloads":
    case "union":
    case "all":
      return depth > 3 && callee.is !== "overloads" ? [] : callee.parts.flatMap((part) => inner(part, construct));
    case "symbol":
      if (callee.declaration.index === 0)
        return inner(ownExport(linker, callee.declaration.module, "=", "value"), construct);
      return inner(memberOf(linker, ownInstance(linker, callee.declaration), rules.constructorName, "value", from));
    case "instance":
    case "record":
      if (callee.is === "instance" && rules.seesMembers) return inner(soleAbstractMethod(linker, callee, from));
      return (rules.protocols[construct ? "new" : "call"] ?? []).flatMap((name) =>
        inner(memberOf(linker, callee, name, "value", from)),
      );
    default:
      return [];
  }
}

/** The method that a lambda implements when it is passed as an interface. */
function soleAbstractMethod(linker: Linker, type: Instance, from: Module): Value | undefined {
  const { module, index } = linker.read(type.declaration);
  const members = [...(module.allMembersOf(index)?.values() ?? [])].flat();
  const abstract = members
    .map((member) => module.facts.symbols[member]!)
    .filter(({ traits }) => traits & Trait.Abstract);
  return abstract.length === 1 ? memberOf(linker, type, abstract[0]!.name, "value", from) : undefined;
}

/** The parameter that takes each argument, or nothing where none does. */
function matchArguments({ signature: [, params] }: FunctionValue, { args }: CallSite): (ParameterFact | undefined)[] {
  const positional = params.filter(([, , traits]) => !(traits & Trait.Keywords));
  return args.map(([name], position) => {
    if (name === "") return positional[position] ?? positional.find(([, , traits]) => traits & Trait.Rest);
    return (
      params.find(([own]) => own === name) ??
      params.find(([, , traits]) => traits & Trait.Rest && traits & Trait.Keywords)
    );
  });
}

/** The declared type of the argument at `position`, which `param` takes. */
function declaredType(linker: Linker, func: FunctionValue, param: ParameterFact, position: number): Value {
  const type = substitute(linker.evaluate(func.module, param[1]), func.bindings);
  if (!(param[2] & Trait.Rest) || !func.module.language.rules.blockScopes) return type;
  const rest = unfold(linker, type);
  const part = rest.is === "tuple" ? rest.parts[position - func.signature[1].indexOf(param)] : undefined;
  return part ?? throughProtocol(linker, rest, "element", func.module);
}

function accepts(linker: Linker, func: FunctionValue, site: CallSite): boolean {
  if (site.args.some(([name]) => name === "...")) return true;
  const taken = matchArguments(func, site);
  const lacksRequired = func.signature[1].some(
    (param) => !(param[2] & (Trait.Optional | Trait.Rest)) && !taken.includes(param),
  );
  if (lacksRequired || taken.includes(undefined)) return false;
  return taken.every((param, position) =>
    fits(linker, argumentAt(linker, site, position), declaredType(linker, func, param!, position)),
  );
}

function chooseOverload(
  linker: Linker,
  signatures: readonly FunctionValue[],
  site: CallSite,
): FunctionValue | undefined {
  return signatures.length === 1 ? signatures[0] : signatures.find((signature) => accepts(linker, signature, site));
}

/** Values for type variables: those written at the call, then those that its arguments imply. */
function bindVariables(linker: Linker, func: FunctionValue, site: CallSite, variables: readonly Value[]): Bindings {
  const bindings: [number, Value][] = [];
  site.typeArgs.forEach((type, index) => {
    const variable = variables[index];
    if (variable?.is === "variable") bindings.push([variable.key, linker.evaluate(site.module, type)]);
  });
  if (variables.length === 0 && !func.module.language.rules.oneNamespace) return bindings;
  matchArguments(func, site).forEach((param, position) => {
    if (param?.[1])
      infer(
        linker,
        declaredType(linker, func, param, position),
        () => argumentAt(linker, site, position),
        bindings,
        site.module,
      );
  });
  for (const variable of variables) {
    if (variable.is !== "variable" || bindingOf(bindings, variable.key)) continue;
    const fallback = variable.fallback();
    if (fallback.is !== "unknown") bindings.push([variable.key, guess(substitute(fallback, func.bindings))]);
  }
  return bindings;
}

export function resultOf(linker: Linker, func: FunctionValue): Value {
  return substitute(linker.evaluate(func.module, func.signature[2]), func.bindings);
}

function apply(linker: Linker, func: FunctionValue, site: CallSite): Value {
  const result = resultOf(linker, func);
  if (result.is === "unknown" || result.is === "primitive" || result.is === "external") return result;
  if (result.is === "instance" && result.bindings.length === 0) return result;
  return substitute(result, bindVariables(linker, func, site, linker.evaluateAll(func.module, func.signature[3])));
}

function construct(linker: Linker, type: SymbolValue, site: CallSite): Value {
  const { declaration } = type;
  const variables = typeParametersOf(linker, declaration);
  if (variables.length === 0) return { is: "instance", declaration, bindings: [] };
  const constructor = chooseOverload(linker, signaturesOf(linker, type, site.module), site);
  if (!constructor) return instanceOf(linker, type, linker.evaluateAll(site.module, site.typeArgs));
  const inferred = bindVariables(linker, constructor, site, variables);
  return {
    is: "instance",
    declaration,
    bindings: variables.map(({ key }) => [key, bindingOf(inferred, key) ?? UNKNOWN_VALUE]),
  };
}

export function call(linker: Linker, value: Value, site: CallSite, depth: number = 0): Value {
  if (value.is === "symbol" && isConstructor(value, site)) return construct(linker, value, site);
  const callee = unfold(linker, value);
  if (depth > MAX_DEPTH) return UNKNOWN_VALUE;
  if (callee.is === "external") return external(`${callee.path}${callee.path.includes(":") ? "" : ":"}()`);
  if (callee.is === "class") return callee.of;
  if (callee.is === "union" && depth < 2)
    return combine(
      "union",
      callee.parts.map((part) => call(linker, part, site, depth + 1)),
    );
  if (callee.is === "symbol") {
    if (isConstructor(callee, site)) return construct(linker, callee, site);
    const whole =
      callee.declaration.index === 0 ? ownExport(linker, callee.declaration.module, "=", "value") : undefined;
    return whole ? call(linker, whole, site, depth + 1) : UNKNOWN_VALUE;
  }
  const signatures = signaturesOf(linker, callee, site.module, site.construct);
  const func = chooseOverload(linker, signatures, site);
  const result = func ? apply(linker, func, site) : UNKNOWN_VALUE;
  return signatures.length > 1 ? guess(result) : result;
}

/** The type that the callee declares for one argument of a call. */
export function argumentType(linker: Linker, module: Module, callId: ExprId, position: number): Value {
  const expr = module.facts.exprs[callId]!;
  if ((expr[0] !== "call" && expr[0] !== "new") || position >= expr[2].length) return UNKNOWN_VALUE;
  const site: CallSite = { module, args: expr[2], typeArgs: expr[3], construct: expr[0] === "new" };
  const callee = linker.evaluate(module, expr[1]);
  const signatures = signaturesOf(linker, callee, module, site.construct);
  const func = chooseOverload(linker, signatures, site);
  const param = func && matchArguments(func, site)[position];
  if (!param) return UNKNOWN_VALUE;
  const type = declaredType(linker, func, param, position);
  const ofClass = callee.is === "symbol" && callee.declaration.fact.kind === "class";
  const variables = ofClass
    ? typeParametersOf(linker, callee.declaration)
    : linker.evaluateAll(func.module, func.signature[3]);
  return substitute(type, bindVariables(linker, func, site, variables));
}

/** The type of a callback's parameter, given the type that the callback should have. */
export function parameterType(linker: Linker, callback: Value, position: number, from: Module): Value {
  const site: CallSite = {
    ...NO_ARGUMENTS,
    module: from,
    args: Array.from({ length: position + 1 }, () => ["", 0] as const),
  };
  for (const func of signaturesOf(linker, callback, from)) {
    const param = matchArguments(func, site)[position];
    if (param) return declaredType(linker, func, param, position);
  }
  return UNKNOWN_VALUE;
}

export function guardedType(linker: Linker, guard: Value, from: Module): Value {
  const [func] = signaturesOf(linker, guard, from);
  return func ? substitute(linker.evaluate(func.module, func.signature[4]), func.bindings) : UNKNOWN_VALUE;
}

/** A decorator that cannot be followed is taken to return its function. */
export function decorate(linker: Linker, target: Value, decorators: readonly Value[], module: Module): Value {
  return decorators.reduceRight((decorated: Value, decorator) => {
    const result = contentOf(linker, call(linker, decorator, { ...NO_ARGUMENTS, module, args: [["", decorated]] }));
    return result.is === "instance" && result.declaration.fact.kind === "class" ? result : decorated;
  }, target);
}

/** An element, an indexed or awaited value, or what a context manager gives. */
export function throughProtocol(
  linker: Linker,
  value: Value,
  protocol: Protocol | "deref",
  from: Module,
  depth: number = 0,
): Value {
  const type = unfold(linker, value);
  if (type.is === "union" && depth < 2)
    return combine(
      "union",
      type.parts.map((part) => throughProtocol(linker, part, protocol, from, depth + 1)),
    );
  if (type.is === "tuple" && protocol !== "await") return combine("union", type.parts);
  // `Box[int]` in an expression is still the class.
  if (type.is === "symbol" && protocol === "index")
    return type.declaration.fact.kind === "class" ? type : UNKNOWN_VALUE;
  const { rules } = from.language;
  if (type.is === "external" && rules.opaqueExternals) return type;
  if (type.is === "external" || type.is === "unknown")
    return protocol === "await" || protocol === "enter" ? type : UNKNOWN_VALUE;
  const methods = rules.protocols[protocol];
  if (!methods) return protocol === "await" ? value : UNKNOWN_VALUE;
  let result: Value = type;
  for (const name of methods) {
    const method = memberOf(linker, result, name, "value", from);
    if (method.is !== "symbol") return protocol === "await" ? value : UNKNOWN_VALUE;
    result = call(linker, method, { ...NO_ARGUMENTS, module: from });
  }
  return result;
}
