import { Manner, Trait } from "../languages/facts.ts";
import { languageOf } from "../languages/registry.ts";
import { remember } from "../report/collections.ts";
import type { CodeSymbol, Edge } from "./graph.ts";

/** What the graph knows, with edges as the linker left them. */
export interface Surroundings {
  symbolsNamed(name: string): readonly CodeSymbol[];
  /** The edges of every file that mentions a name. */
  mentions(name: string): readonly Edge[];
  edgesIn(path: string): readonly Edge[];
  /** Kept between questions, as each missing member of a type asks for the same relatives. */
  relatives: Map<CodeSymbol, Set<CodeSymbol> | undefined>;
}

/** A value may have a member that its type does not declare, if a related type declares it or some code assigns it. */
export function mayGainMember(owner: CodeSymbol, name: string, around: Surroundings): boolean {
  if (owner.kind === "class" || owner.kind === "interface" || owner.kind === "enum") {
    if (owner.traits & Trait.Implicit && owner.traits & Trait.Local) return true;
    const relatives = remember(around.relatives, owner, () => relativesOf(owner, around));
    if (!relatives) return true;
    const holders = around.symbolsNamed(name).flatMap(({ parent }) => (parent && parent !== owner ? parent : []));
    if (
      holders.some(
        (holder) =>
          relatives.has(holder) ||
          (holder.kind === "interface" && holder.traits & Trait.Extension) ||
          [...relatives].some((type) => augments(holder, type)),
      )
    )
      return true;
  }
  const hasMacros = languageOf(owner.file)!.rules.macroSuffix !== undefined;
  if (!hasMacros && !(owner.traits & Trait.Implicit) && owner.kind !== "module" && owner.kind !== "variable")
    return false;
  return around
    .mentions(name)
    .some((edge) => edge.name === name && edge.manner & Manner.Write && edge.resolution === "unknown");
}

/** Whether an interface, as in `declare module "./app" { interface Config {} }`, may add to a type elsewhere. */
function augments({ kind, name, parent }: CodeSymbol, type: CodeSymbol): boolean {
  return (
    kind === "interface" && name === type.name && (parent?.kind === "namespace" || type.parent?.kind === "namespace")
  );
}

/**
 * The types that may share an instance with `type`: its subtypes, and all that they extend.
 * Nothing if `type` is mixed into a class with a base that cannot be seen.
 */
function relativesOf(type: CodeSymbol, around: Surroundings): Set<CodeSymbol> | undefined {
  const relatives = new Set([type]);
  for (const current of relatives) {
    for (const { kind, from, to } of around.mentions(current.name))
      if ((kind === "extends" || kind === "implements") && to === current) relatives.add(from);
  }
  for (const current of relatives) {
    const bases = around.edgesIn(current.file).filter(({ kind, from }) => kind === "extends" && from === current);
    if (type.traits & Trait.Implicit && bases.length > 1 && bases.some(isUnseen)) return undefined;
    for (const { to } of bases) if (to) relatives.add(to);
  }
  return relatives;
}

function isUnseen({ to, name }: Edge): boolean {
  return !to && !name.startsWith(":");
}
