/** Looks a bare name up in what stands around it: its types, its package and its star imports. */
import type { Expr, Space } from "../../languages/facts.ts";
import type { Linker } from "./linker.ts";
import { isFound, memberOf } from "./members.ts";
import type { Module } from "./module.ts";
import { isCallable } from "./overloads.ts";
import { holdsValue } from "./types.ts";
import { external, UNKNOWN_VALUE, type Value } from "./values.ts";

type Scoped = Extract<Expr, readonly ["scoped", ...unknown[]]>;

/** Where members are in scope, a method is not what a bare value means, nor a field what a type's name does. */
function hasOtherUse(found: Value, space: Space, { language: { rules } }: Module): boolean {
  if (!rules.seesMembers || !rules.overloads || space === "call") return false;
  if (found.is !== "symbol") return found.is === "overloads";
  return space === "type" ? holdsValue(found.declaration) : isCallable(found.declaration);
}

/** `choose` narrows what a holder has to what the use can mean, so that the search goes on past other overloads. */
export function scopedValue(
  linker: Linker,
  module: Module,
  [, name, space, holders, otherwise]: Scoped,
  choose: (found: Value) => Value = (found) => found,
): Value {
  const doubts: Value[] = [];
  let fromPackage: Value | undefined;
  for (const id of holders) {
    const holder = linker.evaluate(module, id);
    const found = choose(memberOf(linker, holder, name, space, module));
    if (isFound(found) && hasOtherUse(found, space, module)) continue;
    if (isFound(found)) return found;
    if (holder.is === "folder" && found.is === "external") fromPackage = found;
    else doubts.push(found);
  }
  const last = choose(linker.evaluate(module, otherwise));
  const [op] = module.facts.exprs[otherwise]!;
  if (op === "scoped" ? last.is !== "missing" : op !== "global") return last;
  if (module.language.rules.isAmbient(name)) return last;
  if (fromPackage) return fromPackage;
  if (doubts.some(({ is }) => is === "unknown")) return UNKNOWN_VALUE;
  const paths = new Set(doubts.flatMap((doubt) => (doubt.is === "external" ? doubt.path : [])));
  // Any of several packages could be the one that has it.
  if (paths.size > 0) return external(paths.size > 1 ? `*:${name}` : [...paths][0]!);
  return last.is === "missing" ? (doubts.find((doubt) => doubt.is === "missing" && doubt.owner) ?? last) : last;
}
