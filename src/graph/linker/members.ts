/** Looks a name up on a value. */
import { type Space, Trait } from "../../languages/facts.ts";
import { throughProtocol } from "./calls.ts";
import { addedMethods, extensionsOf } from "./extensions.ts";
import type { Linker } from "./linker.ts";
import type { Declaration, Module } from "./module.ts";
import { callablesIn, isCallable, overloadSet } from "./overloads.ts";
import { exportOf, preludeValue, submoduleOf } from "./modules.ts";
import { basesOf, classOf, holdsValue, ownInstance, unfold, unfoldOnce } from "./types.ts";
import {
  type Bindings,
  combine,
  external,
  externalMember,
  type Instance,
  type RecordValue,
  SELF,
  substitute,
  symbolValue,
  type SymbolValue,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

const MAX_DEPTH = 16;

interface Query {
  linker: Linker;
  name: string;
  space: Space;
  from: Module;
  /** Look-ups left. Unions of aliases of unions could otherwise cost exponential time. */
  budget: number;
}

export function memberOf(linker: Linker, value: Value, name: string, space: Space, from: Module): Value {
  const found = lookUp({ linker, name, space, from, budget: 400 }, value, undefined, 0);
  const { macroSuffix, isUniversalMember, functionMembers } = from.language.rules;
  if (
    space === "call" &&
    macroSuffix &&
    !isFound(found) &&
    hasType(unfold(linker, value)) &&
    !isUniversalMember(name)
  ) {
    const added = addedMethods(linker, name, from);
    if (added.length > 0) return combine("union", [...added, UNKNOWN_VALUE]);
  }
  if (found.is !== "missing" || found.owner?.index === 0 || !isUniversalMember(name)) return found;
  return functionMembers?.has(name) && isPlainObject(linker, value, from) ? found : external(`:object.${name}`);
}

/** Whether a value is an instance of a declared type that surely cannot be called. */
function isPlainObject(linker: Linker, value: Value, from: Module): boolean {
  const { call = [], new: construct = [] } = from.language.rules.protocols;
  // A name that no type declares is missing only if all of the type can be seen.
  return (
    unfold(linker, value).is === "instance" &&
    [...call, ...construct].every(
      (name) => lookUp({ linker, name, space: "value", from, budget: 400 }, value, undefined, 0).is === "missing",
    )
  );
}

/** Whether a value has a type that is known, and is not a package or a type itself. */
function hasType(value: Value): boolean {
  return value.is === "external" ? value.path.includes("(") : ["instance", "primitive", "tuple"].includes(value.is);
}

/** `receiver` is what `self` stands for in the member found, once that is known. */
function lookUp(query: Query, value: Value, receiver: Value | undefined, depth: number): Value {
  const { linker, name } = query;
  if (depth > MAX_DEPTH || query.budget-- <= 0) return UNKNOWN_VALUE;
  if (value.is === "symbol") {
    const found = staticMember(query, value);
    if (found) return found;
  }
  const inner = unfoldOnce(linker, value);
  if (inner) {
    const found = lookUp(query, inner, receiver ?? (value.is === "variable" ? value : undefined), depth + 1);
    const mayHaveMore = value.is === "guess" || (value.is === "variable" && value.key !== SELF);
    return found.is === "missing" && mayHaveMore && !query.from.language.rules.isUniversalMember(name)
      ? UNKNOWN_VALUE
      : found;
  }
  switch (value.is) {
    case "instance":
      return instanceMember(query, value, receiver, depth);
    case "record":
      return fieldOf(query, value, depth);
    case "union":
      return anyOf(value.parts.map((part) => lookUp(query, part, receiver, depth + 1)));
    case "all":
      return firstOf(value.parts, (part) => lookUp(query, part, receiver ?? value, depth + 1));
    case "class":
      return lookUp(query, classOf(linker, unfold(linker, value.of)), receiver, depth + 1);
    case "external": {
      const { language } = query.from;
      return (
        (language.rules.isPreludeModule(value.path) && preludeValue(linker, language, name, query.space)) ||
        externalMember(value.path, name)
      );
    }
    case "folder":
      return submoduleOf(linker, value.path, name, value.module, query.space) ?? UNKNOWN_VALUE;
    case "primitive":
      return value.name === "none" ? UNKNOWN_VALUE : external(`:${value.name}.${name}`);
    case "tuple":
      return external(`:tuple.${name}`);
    case "function":
    case "overloads":
      return query.from.language.rules.isUniversalMember(name) ? external(`:function.${name}`) : UNKNOWN_VALUE;
    default:
      return UNKNOWN_VALUE;
  }
}

function instanceMember(query: Query, value: Instance, receiver: Value | undefined, depth: number): Value {
  const { fact, module } = value.declaration;
  const { plainEnums, protocols } = module.language.rules;
  if (fact.kind === "enum" && plainEnums) return external(`:enum.${query.name}`);
  const found = substitute(inherited(query, value.declaration, false), [[SELF, receiver ?? value], ...value.bindings]);
  if (!protocols.deref || isFound(found) || protocols.deref.includes(query.name)) return found;
  const target = throughProtocol(query.linker, value, "deref", module);
  const wraps =
    inherited({ ...query, name: protocols.deref[0]!, space: "value" }, value.declaration, false).is === "symbol";
  const behind = wraps ? lookUp(query, target, undefined, depth + 1) : found;
  return behind.is === "missing" ? found : behind;
}

export const isFound = (value: Value): boolean =>
  value.is === "symbol" || value.is === "union" || value.is === "folder" || value.is === "overloads";
const isOwn = (value: Value): boolean =>
  isFound(value) && !(value.is === "symbol" && value.declaration.module.file < 0);

/** Of results that are all doubtful, the one that claims least. */
function weakest(results: readonly Value[]): Value {
  const of = (is: Value["is"]): Value | undefined => results.find((result) => result.is === is);
  return of("symbol") ?? of("unknown") ?? of("held") ?? of("external") ?? results[0] ?? UNKNOWN_VALUE;
}

/** A member of a union. Code that names it has ruled out the parts that lack it. */
function anyOf(results: readonly Value[]): Value {
  const found = results.filter(isOwn);
  if (found.length === 0) return weakest(results);
  // A built-in part may have the name too.
  return combine("union", [...found, ...results.filter((result) => result.is === "symbol" || result.is === "unknown")]);
}

function firstOf<T>(parts: readonly T[], find: (part: T) => Value): Value {
  const results: Value[] = [];
  for (const part of parts) {
    const result = find(part);
    if (isFound(result)) return result;
    results.push(result);
  }
  return weakest(results);
}

/** Declarations of one name merge: a namespace adds to a class, an interface or a function. */
function declaredIn(
  { linker, name, space }: Query,
  declaration: Declaration,
  isStatic: boolean,
): Declaration | undefined {
  const { module, fact, index } = linker.read(declaration);
  const { staticsApart } = module.language.rules;
  const merged = staticsApart ? module.membersOf(fact.parent, fact.name) : [];
  let best: Declaration | undefined;
  for (const holder of merged.length > 1 && merged.includes(index) ? merged : [index]) {
    const inNamespace = module.facts.symbols[holder]!.kind === "namespace";
    for (const child of module.membersOf(holder, name)) {
      const { kind, traits } = module.facts.symbols[child]!;
      if (staticsApart && fact.kind !== "variable" && (inNamespace || (traits & Trait.Static) !== 0) !== isStatic)
        continue;
      const isType = kind === "interface" || kind === "type_alias";
      const suits =
        space === "type"
          ? isType || (!staticsApart && !holdsValue(module.declaration(child)))
          : !isType && kind !== "namespace";
      // A field hides a method of its name, except from a call.
      if (!best || (suits && !(kind === "method" && best.fact.kind === "property"))) best = module.declaration(child);
    }
  }
  return best;
}

/** A member of a module, namespace, class or enum itself; nothing for a variable that has none of its own. */
function staticMember(query: Query, value: SymbolValue): Value | undefined {
  const { declaration } = value;
  if (declaration.index === 0) return exportOf(query.linker, declaration.module, query.name, query.space);
  if (holdsValue(declaration)) {
    const own = declaredIn(query, declaration, true);
    return own && symbolValue(own);
  }
  if (declaration.fact.kind === "type_alias" && !declaration.module.language.rules.staticsApart)
    return lookUp(query, ownInstance(query.linker, declaration), undefined, 1);
  const self: Bindings = [[SELF, ownInstance(query.linker, declaration)]];
  return substitute(inherited(query, declaration, true), self);
}

/** A member of a type or of its bases, in terms of the type's own parameters. */
function inherited(query: Query, declaration: Declaration, isStatic: boolean): Value {
  const { linker, name, space } = query;
  const key = isStatic || space !== "value" ? `${space}${isStatic ? " " : "."}${name}` : name;
  return linker.memo.keep((declaration.lookUps ??= new Map()), key, UNKNOWN_VALUE, () => {
    const holders = [declaration, ...extensionsOf(linker, declaration)];
    const inBases = (): Value => fromBases({ ...query, from: declaration.module, budget: 400 }, holders, isStatic);
    const own = holders.reduce<Declaration | undefined>(
      (found, holder) => found ?? declaredIn(query, holder, isStatic),
      undefined,
    );
    const { overloads, seesMembers } = declaration.module.language.rules;
    if (own && overloads && (space === "call" || isCallable(own))) {
      const methods = holders.flatMap((holder) => callablesIn(holder, name));
      // Only a call's arguments can tell an inherited overload from one that is overridden.
      const above = space === "call" && (seesMembers || methods.length === 0) ? inBases() : undefined;
      const others = above?.is === "missing" ? lacking(query, declaration) : above;
      if (methods.length > 0 || (others && (seesMembers || isOwn(others))))
        return overloadSet([...methods, ...(others ? [others] : [])]);
    }
    const alias = declaration.fact.aliases?.find(([local]) => local === name);
    const imported = alias && linker.evaluate(declaration.module, alias[space === "type" ? 2 : 1]);
    // With both, each build has one of two modules of this name.
    if (imported) return own ? combine("union", [symbolValue(own), imported]) : imported;
    if (own && !(own.fact.traits & Trait.Implicit && own.fact.kind === "property")) return symbolValue(own);
    const above = inBases();
    if (own)
      return above.is === "symbol" && isOwn(above) && !(above.declaration.fact.traits & Trait.Implicit)
        ? above
        : symbolValue(own);
    // A macro is as likely to have added the name as a base from outside.
    const { macroSuffix, isUniversalMember } = declaration.module.language.rules;
    const isOwnType = declaration.module.file >= 0 && declaration.fact.kind !== "namespace";
    if (macroSuffix && isOwnType && above.is === "external" && !isUniversalMember(name)) return UNKNOWN_VALUE;
    return above.is === "missing" ? lacking(query, declaration) : above;
  });
}

/** `holders` are a type and its extensions. */
function fromBases(query: Query, holders: readonly Declaration[], isStatic: boolean): Value {
  const { linker } = query;
  const declaration = holders[0]!;
  const { staticsApart, blockScopes, seesMembers } = declaration.module.language.rules;
  const self: Value = {
    is: "variable",
    key: SELF,
    bound: () => ownInstance(linker, declaration),
    fallback: () => UNKNOWN_VALUE,
  };
  const bases = holders.flatMap((holder) => basesOf(linker, ownInstance(linker, holder)));
  const asClass = isStatic && (staticsApart || !blockScopes) && declaration.fact.kind !== "namespace";
  const results = bases.map((base) => lookUp(query, asClass ? classOf(linker, base) : base, self, 0));
  const found = results.filter(isFound);
  if (seesMembers && query.space === "call" && found.length > 0) return overloadSet(results);
  // Where two bases share an ancestor, the one that overrides the member wins.
  const overriding = found.reduce<Value | undefined>(
    (best, next) => (!best || overrides(linker, next, best) ? next : best),
    undefined,
  );
  return overriding ?? (results.length > 0 ? weakest(results) : { is: "missing", owner: declaration });
}

function overrides(linker: Linker, member: Value, other: Value): boolean {
  if (member.is !== "symbol" || other.is !== "symbol" || member.declaration === other.declaration) return false;
  const holderOf = ({ module, fact }: Declaration): Declaration => module.declaration(fact.parent);
  const [ancestor, seen] = [holderOf(other.declaration), new Set([holderOf(member.declaration)])];
  if (ancestor.module.file < 0) return true;
  for (const type of seen) {
    for (const base of basesOf(linker, ownInstance(linker, type)))
      if (base.is === "instance") seen.add(base.declaration);
  }
  return seen.has(ancestor);
}

function lacking(query: Query, declaration: Declaration): Value {
  const { module, fact } = declaration;
  const { protocols, staticsApart } = module.language.rules;
  const index =
    !staticsApart || query.name.startsWith("(")
      ? undefined
      : module.membersOf(declaration.index, protocols.index![0]!)[0];
  const isDictionary = index !== undefined && (module.file >= 0 || fact.name === "Record");
  if (isDictionary)
    return {
      is: "held",
      value: throughProtocol(query.linker, ownInstance(query.linker, declaration), "index", module),
    };
  const isMarker = module.file < 0 && !module.allMembersOf(declaration.index);
  if (module.file < 0 && !isMarker) return external(`:${fact.name.replace(/Constructor$/, "")}.${query.name}`);
  return fact.traits & Trait.Open ? UNKNOWN_VALUE : { is: "missing", owner: declaration };
}

function fieldOf(query: Query, record: RecordValue, depth: number): Value {
  const { linker, name } = query;
  const { module, fields, bindings, owner } = record;
  const field = fields.findLast(([key]) => key === name);
  if (field) {
    const value = substitute(linker.evaluate(module, field[1]), bindings);
    const declared =
      module.facts.exprs[field[1]]![0] === "symbol" ||
      (value.is === "symbol" && value.declaration.fact.kind === "function");
    return declared ? value : { is: "held", value };
  }
  if (record.spreads.length > 0) {
    const found = firstOf(record.spreads.toReversed(), (spread) =>
      lookUp(query, substitute(linker.evaluate(module, spread), bindings), undefined, depth + 1),
    );
    return found.is === "missing" ? UNKNOWN_VALUE : found;
  }
  if (!name.startsWith("(") && fields.some(([key]) => key === "(index)"))
    return { is: "held", value: throughProtocol(linker, record, "index", module) };
  // An empty literal is there to be filled.
  return owner > 0 && fields.length > 0 ? { is: "missing", owner: module.declaration(owner) } : UNKNOWN_VALUE;
}

/** `value[key]` with a fixed key: a tuple's part, a field, or an element. */
export function itemOf(linker: Linker, value: Value, key: string | number, from: Module, depth: number = 0): Value {
  const type = unfold(linker, value);
  if (type.is === "union" && depth < 2)
    return combine(
      "union",
      type.parts.map((part) => itemOf(linker, part, key, from, depth + 1)),
    );
  if (type.is === "tuple" && typeof key === "number") return type.parts.at(key) ?? UNKNOWN_VALUE;
  if (type.is === "external" && from.language.rules.opaqueExternals) return type;
  const { staticsApart, inheritsInterfaces } = from.language.rules;
  const mayBeField = inheritsInterfaces || (staticsApart && typeof key === "string");
  const field = mayBeField ? memberOf(linker, value, `${key}`, "value", from) : undefined;
  if (field && (isFound(field) || field.is === "held")) return field;
  const indexed = throughProtocol(linker, type, "index", from);
  return indexed.is === "unknown" && typeof key === "number" ? throughProtocol(linker, type, "element", from) : indexed;
}
