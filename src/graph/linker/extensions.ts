/** Members that other files add to a type, and the interfaces that a type implements by having their methods. */
import { extensionKey, requirementKey } from "../../languages/facts.ts";
import type { Linker } from "./linker.ts";
import { memberOf } from "./members.ts";
import type { Declaration, Module } from "./module.ts";
import { exportOf, ownExport } from "./modules.ts";
import { callablesIn } from "./overloads.ts";
import { basesOf, ownInstance, typeOf, unfold } from "./types.ts";
import { NO_BINDINGS, symbolValue, type Value } from "./values.ts";

const NONE: Value = { is: "tuple", parts: [] };

function declarationsIn(value: Value | undefined): Declaration[] {
  return value?.is === "tuple" ? value.parts.flatMap((part) => (part.is === "symbol" ? part.declaration : [])) : [];
}

/** The symbols that stand for a type in the files that add to it. */
export function extensionsOf(linker: Linker, type: Declaration): Declaration[] {
  const { module, fact } = type;
  const resolver = linker.resolver(module.language);
  if (!resolver.extenders || module.file < 0 || fact.kind === "namespace") return [];
  const found = linker.memo.keep((type.lookUps ??= new Map()), "(extensions)", NONE, (): Value => {
    const namesakes = resolver.extenders!(module.path, fact.name).flatMap((path) =>
      declarationsIn(ownExport(linker, linker.moduleAt(path), extensionKey(fact.name), "value")),
    );
    const own = namesakes.filter((extension) => {
      const target = unfold(linker, typeOf(linker, extension, NO_BINDINGS));
      return target.is === "instance" && target.declaration === type;
    });
    return { is: "tuple", parts: own.map((extension) => symbolValue(extension)) };
  });
  return declarationsIn(found);
}

function interfacesUnder(linker: Linker, method: string, { language }: Module): Declaration[] {
  const key = requirementKey(method);
  const modules = linker.files.declaring(key).map((path) => linker.moduleAt(path));
  return modules.flatMap((module) =>
    module.language === language ? declarationsIn(ownExport(linker, module, key, "value")) : [],
  );
}

/** The methods of this name that the interfaces in a file's scope may have added to any type. */
export function addedMethods(linker: Linker, name: string, from: Module): Value[] {
  return interfacesUnder(linker, name, from).flatMap((holder) => {
    const visible = holder.module === from ? symbolValue(holder) : exportOf(linker, from, holder.fact.name, "type");
    return visible.is === "symbol" && visible.declaration === holder ? callablesIn(holder, name) : [];
  });
}

/** The names of a type's methods, with those that it inherits. Nothing if `whole` and a base cannot be seen. */
function methodNames(linker: Linker, type: Declaration, whole: boolean): Set<string> | undefined {
  const [names, types] = [new Set<string>(), new Set([type])];
  for (const current of types) {
    for (const { module, index } of [linker.read(current), ...extensionsOf(linker, current)]) {
      for (const [name, [member]] of module.allMembersOf(index) ?? [])
        if (module.facts.symbols[member!]!.kind === "method") names.add(name);
    }
    for (const base of basesOf(linker, ownInstance(linker, current))) {
      if (base.is === "instance" && base.declaration.module.file >= 0) types.add(base.declaration);
      else if (whole && base.is !== "external") return undefined;
    }
  }
  return names;
}

function parameterCount(linker: Linker, type: Declaration, name: string): number | undefined {
  const method = unfold(linker, memberOf(linker, ownInstance(linker, type), name, "value", type.module));
  return method.is === "function" ? method.signature[1].length : undefined;
}

/** Each of a file's types, with each interface whose methods it has by name and by number of parameters. */
export function impliedInterfaces(linker: Linker, module: Module): [type: Declaration, implemented: Declaration][] {
  if (!module.language.rules.impliesInterfaces) return [];
  return [...(module.allMembersOf(0)?.values() ?? [])].flat().flatMap((index) => {
    const type = module.declaration(index);
    const methods = type.fact.kind === "class" ? [...methodNames(linker, type, false)!] : [];
    const candidates = methods.flatMap((method) => interfacesUnder(linker, method, module));
    const isImplemented = (candidate: Declaration): boolean =>
      [...(methodNames(linker, candidate, true) ?? [""])].every(
        (name) =>
          methods.includes(name) && parameterCount(linker, type, name) === parameterCount(linker, candidate, name),
      );
    return candidates.filter(isImplemented).map((candidate): [Declaration, Declaration] => [type, candidate]);
  });
}
