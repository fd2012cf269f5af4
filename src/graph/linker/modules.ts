/** Looks names up in modules: exports, stars, submodules, globals and injected parameters. */
import { providerKey, type Space, Trait } from "../../languages/facts.ts";
import type { Language, ModuleTarget } from "../../languages/language.ts";
import { call, NO_ARGUMENTS, throughProtocol } from "./calls.ts";
import type { Linker } from "./linker.ts";
import { memberOf } from "./members.ts";
import { keyOf } from "./memo.ts";
import type { Declaration, Module } from "./module.ts";
import { combine, external, externalMember, symbolValue, UNKNOWN_VALUE, type Value } from "./values.ts";

function targetValue(linker: Linker, target: ModuleTarget, from: Module, space: Space = "value"): Value {
  switch (target.is) {
    case "file":
      return symbolValue((target.path === from.path ? from : linker.moduleAt(target.path)).declaration(0));
    case "folder":
      return {
        is: "folder",
        path: target.path,
        module: from,
        entry: target.entry ? linker.moduleAt(target.entry) : undefined,
      };
    case "export":
      return combine(
        "union",
        target.paths.map((path) => ownExport(linker, linker.moduleAt(path), target.name, space) ?? UNKNOWN_VALUE),
      );
    case "external":
      return external(target.name.replace(/^node:/, "").replaceAll(":", "/"));
    case "missing":
      return { is: "missing", owner: undefined };
    case "ambient":
    case "unknown":
      return UNKNOWN_VALUE;
  }
}

/** The empty specifier is the module itself. */
export function moduleValue(linker: Linker, from: Module, specifier: string): Value {
  if (specifier === "") return symbolValue(from.declaration(0));
  return targetValue(linker, linker.resolver(from.language).resolve(specifier, from.path), from);
}

export function submoduleOf(
  linker: Linker,
  parent: string,
  name: string,
  from: Module,
  space: Space = "value",
): Value | undefined {
  const target = linker.resolver(from.language).submodule?.(parent, name, from.path, space);
  if (target?.is === "ambient") return external(`:${name}`);
  return target && targetValue(linker, target, from, space);
}

function moduleOf(value: Value): Module | undefined {
  return value.is === "symbol" && value.declaration.index === 0 ? value.declaration.module : undefined;
}

export function importedValue(linker: Linker, source: Value, name: string, space: Space, from: Module): Value {
  if (source.is === "missing") return source;
  const module = moduleOf(source);
  // `from . import x` in a package's own file means the submodule.
  if (module === from) return submoduleOf(linker, from.path, name, from) ?? exportOf(linker, from, name, space);
  if (module) return exportOf(linker, module, name, space);
  return name === "default" && source.is === "external" ? source : memberOf(linker, source, name, space, from);
}

/** What a module exports under exactly this name, by its own declaration. */
export function ownExport(linker: Linker, module: Module, name: string, space: Space): Value | undefined {
  linker.memo.read(keyOf(name, module.seed));
  const fact = module.export(name);
  return fact && linker.evaluate(module, fact[space === "type" ? 2 : 1]);
}

export function exportOf(linker: Linker, module: Module, name: string, space: Space): Value {
  const self = module.declaration(0);
  return linker.memo.keep((self.lookUps ??= new Map()), space + name, UNKNOWN_VALUE, () => {
    const own = ownExport(linker, module, name, space);
    if (own) return own;
    const whole = ownExport(linker, module, "=", space);
    if (whole) return name === "default" ? whole : memberOf(linker, whole, name, space, module);
    // A CommonJS module with named exports is its own default.
    if (name === "default" && linker.read(self).fact.traits & Trait.Default) return symbolValue(self);
    const starred = name === "default" ? undefined : fromStars(linker, module, name, space, new Set());
    if (starred?.is === "symbol") return starred;
    return submoduleOf(linker, module.path, name, module) ?? starred ?? lacking(linker, module, name);
  });
}

function lacking(linker: Linker, module: Module, name: string): Value {
  const self = linker.read(module.declaration(0));
  const { rules } = module.language;
  if (rules.oneNamespace && rules.isUniversalMember(name)) return external(`:${name}`);
  return self.fact.traits & Trait.Open ? UNKNOWN_VALUE : { is: "missing", owner: self };
}

/** A name from the modules that this one takes everything from. A doubtful answer gives way to a certain one. */
function fromStars(linker: Linker, module: Module, name: string, space: Space, seen: Set<Module>): Value | undefined {
  seen.add(module);
  linker.read(module.declaration(0));
  let doubt: Value | undefined;
  for (const star of linker.evaluateAll(module, module.facts.stars)) {
    const source = moduleOf(star);
    if (!source && star.is === "symbol") {
      const member = memberOf(linker, star, name, space, module);
      if (member.is === "symbol") return member;
      if (member.is === "unknown") doubt = member;
      continue;
    }
    if (!source) {
      if (star.is !== "missing")
        doubt = star.is === "external" && !doubt ? externalMember(star.path, name) : UNKNOWN_VALUE;
      continue;
    }
    if (seen.has(source)) continue;
    const { traits } = linker.read(source.declaration(0)).fact;
    const { listed } = source.facts;
    if (listed ? !listed.includes(name) : source.language.rules.hidesUnderscored && name.startsWith("_")) continue;
    const own = ownExport(linker, source, name, space) ?? (listed && submoduleOf(linker, source.path, name, source));
    const found = own ?? fromStars(linker, source, name, space, seen);
    if (own || found?.is === "symbol") return found;
    doubt = found ?? (traits & Trait.Open || ownExport(linker, source, "=", space) ? UNKNOWN_VALUE : doubt);
  }
  return doubt;
}

export function preludeValue(linker: Linker, language: Language, name: string, space: Space): Value | undefined {
  const prelude = linker.prelude(language);
  const fact = prelude.export(name);
  return fact && linker.evaluate(prelude, fact[space === "type" ? 2 : 1]);
}

/** A name that the file neither declares nor imports by name. */
export function globalValue(linker: Linker, module: Module, name: string, space: Space): Value {
  const { rules } = module.language;
  const starred =
    rules.exportsEverything && !rules.declaresInOrder ? fromStars(linker, module, name, space, new Set()) : undefined;
  if (starred?.is === "symbol") return starred;
  if (rules.isAmbient(name)) return preludeValue(linker, module.language, name, space) ?? external(`:${name}`);
  return starred ?? lacking(linker, module, name);
}

/** The provider of an injected parameter: in the function's class, its file, then the files that the language names. */
export function providerOf(linker: Linker, into: Declaration, name: string): Value {
  const { module } = into;
  const provides = (value: Value | undefined): boolean =>
    value?.is === "symbol" && (value.declaration.fact.traits & Trait.Provider) !== 0 && value.declaration !== into;
  const holder =
    into.fact.parent > 0
      ? memberOf(linker, symbolValue(module.declaration(into.fact.parent)), name, "value", module)
      : undefined;
  if (provides(holder)) return holder!;
  const others = linker.resolver(module.language).providers?.(module.path) ?? [];
  for (const candidate of [module, ...others.map((path) => linker.moduleAt(path))]) {
    const found =
      ownExport(linker, candidate, providerKey(name), "value") ?? exportOf(linker, candidate, name, "value");
    if (provides(found)) return found;
  }
  // The runner and its plugins provide the rest.
  return external(`fixture:${name}`);
}

export function providedBy(linker: Linker, provider: Value, from: Module): Value {
  if (provider.is !== "symbol") return provider.is === "external" ? provider : UNKNOWN_VALUE;
  const { traits } = linker.read(provider.declaration).fact;
  const result = call(linker, provider, { ...NO_ARGUMENTS, module: from });
  if (traits & Trait.Generator) return throughProtocol(linker, result, "element", from);
  return traits & Trait.Async ? throughProtocol(linker, result, "await", from) : result;
}
