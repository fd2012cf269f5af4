/** Chooses among methods that share a name and are separate symbols, by the number and the types of the arguments. */
import { type ExprId, type ParameterFact, Trait } from "../../languages/facts.ts";
import { throughProtocol } from "./calls.ts";
import type { Linker } from "./linker.ts";
import type { Declaration, Module } from "./module.ts";
import { scopedValue } from "./scopes.ts";
import { basesOf, contentOf, unfold } from "./types.ts";
import {
  combine,
  external,
  type FunctionValue,
  type Instance,
  isNothing,
  substitute,
  symbolValue,
  type SymbolValue,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

/** The cost of passing a value where anything is accepted, and where it cannot be told whether it is. */
const TO_ANYTHING = 50;
const UNSURE = 1000;
const MAX_ANCESTORS = 40;

interface Candidate {
  method: SymbolValue;
  /** The type that each argument would be passed as. */
  types: Value[];
  cost: number;
}

export function isCallable({ fact }: Declaration): boolean {
  return fact.kind === "method" || fact.kind === "function";
}

export function callablesIn({ module, index }: Declaration, name: string): Value[] {
  const members = module.membersOf(index, name).map((member) => module.declaration(member));
  return members.filter(isCallable).map((member) => symbolValue(member));
}

/** Methods, nearest first, with what else could have the name: an external or unknown base. */
export function overloadSet(values: readonly Value[]): Value {
  const parts = values.flatMap((value) =>
    value.is === "overloads" ? value.parts : value.is === "missing" ? [] : value,
  );
  return parts.length > 1 ? { is: "overloads", parts } : (parts[0] ?? values[0]!);
}

export function chosenOverload(linker: Linker, module: Module, callee: ExprId, args: readonly ExprId[]): Value {
  const expr = module.facts.exprs[callee]!;
  const choose = (found: Value): Value => chooseAmong(linker, module, found, args);
  return expr[0] === "scoped" ? scopedValue(linker, module, expr, choose) : choose(linker.evaluate(module, callee));
}

function chooseAmong(linker: Linker, from: Module, found: Value, args: readonly ExprId[]): Value {
  const { rules } = from.language;
  if (found.is !== "overloads" && !(found.is === "symbol" && rules.seesMembers && isCallable(found.declaration)))
    return found;
  const parts = found.is === "overloads" ? found.parts : [found];
  const methods = parts.filter((part) => part.is === "symbol");
  const elsewhere = parts.find((part) => part.is !== "symbol");
  const fitting = methods.filter((method) => takes(signatureOf(linker, method)?.signature[1], args.length));
  if (fitting.length === 0) {
    const { module, fact } = methods[0]!.declaration;
    if (module.file < 0 || !rules.seesMembers) return methods[0]!;
    if (rules.isUniversalMember(fact.name)) return external(`:object.${fact.name}`);
    return elsewhere ?? { is: "missing", owner: module.declaration(fact.parent) };
  }
  if (fitting.length === 1 && !elsewhere) return fitting[0]!;
  const given = linker.evaluateAll(from, args).map((argument): Value => {
    const type = unfold(linker, argument);
    const name = type.is === "external" && rules.typeOfExternal?.(type.path);
    return name ? { is: "primitive", name } : type;
  });
  const candidates = fitting.map((method) => candidateOf(linker, from, method, given));
  const viable = candidates.filter(({ cost }) => cost < Infinity).sort((a, b) => a.cost - b.cost);
  const [best] = viable;
  // A macro may have written the implementation that is meant.
  const differ = candidates.some(({ types }) => `${types.map(nameOf)}` !== `${candidates[0]!.types.map(nameOf)}`);
  if (rules.macroSuffix && (!best || (differ && best.cost >= TO_ANYTHING))) return UNKNOWN_VALUE;
  if (!best) return elsewhere ?? combine("union", fitting);
  // A rival with the same parameters is overridden, and one that differs only where the types are known has lost.
  const isRival = ({ types }: Candidate): boolean =>
    types.some((type, index) => {
      const own = best.types[index]!;
      return (
        nameOf(type) !== nameOf(own) && [type, own].some((to) => costOf(linker, from, given[index]!, to) === UNSURE)
      );
    });
  return combine(
    "union",
    [best, ...viable.filter(isRival)].map(({ method }) => method),
  );
}

function signatureOf(linker: Linker, method: SymbolValue): FunctionValue | undefined {
  const type = unfold(linker, method);
  return type.is === "function" ? type : undefined;
}

function takes(params: readonly ParameterFact[] | undefined, count: number): boolean {
  if (!params) return true;
  const required = params.filter(([, , traits]) => !(traits & (Trait.Optional | Trait.Rest))).length;
  return count >= required && (count <= params.length || params.some(([, , traits]) => traits & Trait.Rest));
}

function candidateOf(linker: Linker, from: Module, method: SymbolValue, given: readonly Value[]): Candidate {
  const func = signatureOf(linker, method);
  if (!func) return { method, types: [], cost: UNSURE * given.length };
  const params = func.signature[1];
  const types = given.map((argument, index) => {
    const [, id, traits] = params[index] ?? params.at(-1)!;
    const type = contentOf(linker, substitute(linker.evaluate(func.module, id), func.bindings));
    return traits & Trait.Rest && nameOf(argument) !== nameOf(type)
      ? throughProtocol(linker, type, "element", from)
      : type;
  });
  // A method with a fixed number of parameters wins over one that gathers them.
  const gathering = params.some(([, , traits]) => traits & Trait.Rest) ? 2 * TO_ANYTHING : 0;
  return {
    method,
    types,
    cost: types.reduce((total, type, index) => total + costOf(linker, from, given[index]!, type), gathering),
  };
}

/** A type's simple name; empty if it has none that is known. The result of an external call has none. */
function nameOf(type: Value): string {
  if (type.is === "primitive") return type.name;
  if (type.is === "instance") return type.declaration.fact.name;
  return (type.is === "external" && /[:.](\p{Lu}\w*)\(\)$/u.exec(type.path)?.[1]) || "";
}

function isOwnType(type: Value): type is Instance {
  return type.is === "instance" && type.declaration.module.file >= 0;
}

function costOf(linker: Linker, from: Module, argument: Value, declared: Value): number {
  if (declared.is === "variable") return TO_ANYTHING;
  const type = unfold(linker, declared);
  const [given, wanted] = [nameOf(argument), nameOf(type)];
  const convert = (name: string): number | undefined => from.language.rules.conversionCost?.(name, wanted);
  if (!wanted) return UNSURE;
  if (isOwnType(argument)) return costUpwards(linker, argument, type, convert);
  if (isOwnType(type)) {
    if (isNothing(argument)) return 1;
    return !given || (given === "function" && type.declaration.fact.kind === "interface") ? UNSURE : Infinity;
  }
  return given === wanted ? 0 : (convert(given) ?? UNSURE);
}

/** The distance from a type of the project to the ancestor that is wanted. */
function costUpwards(
  linker: Linker,
  start: Instance,
  wanted: Value,
  convert: (name: string) => number | undefined,
): number {
  const ancestors: [type: Value, distance: number][] = [[start, 0]];
  let otherwise = isOwnType(wanted) ? Infinity : (convert("object") ?? Infinity);
  for (const [type, distance] of ancestors) {
    if (ancestors.length > MAX_ANCESTORS) return UNSURE;
    if (isOwnType(type)) {
      if (isOwnType(wanted) && type.declaration === wanted.declaration) return distance;
      for (const base of basesOf(linker, type)) ancestors.push([unfold(linker, base), distance + 1]);
    } else if (!isOwnType(wanted)) {
      if (nameOf(type) === nameOf(wanted)) return distance;
      otherwise = Math.min(otherwise, convert(nameOf(type)) ?? UNSURE);
    }
  }
  return otherwise;
}
