import { Manner, Trait } from "../languages/facts.ts";
import type { CodeSymbol, Edge } from "./graph.ts";

/** What the graph knows about one name, with edges as the linker left them. */
interface Surroundings {
  namesakes: readonly CodeSymbol[];
  mentions(): readonly Edge[];
  edgesIn(path: string): readonly Edge[];
}

/** A value may have a member that its type does not declare, if a subtype declares it or some code assigns it. */
export function mayGainMember(owner: CodeSymbol, name: string, around: Surroundings): boolean {
  if (
    owner.kind !== "module" &&
    around.namesakes.some(({ parent }) => parent && sharesInstances(parent, owner, around))
  ) {
    return true;
  }
  if (!(owner.traits & Trait.Implicit) && owner.kind !== "module" && owner.kind !== "variable") return false;
  return around
    .mentions()
    .some((edge) => edge.name === name && edge.manner & Manner.Write && edge.resolution === "unknown");
}

function sharesInstances(type: CodeSymbol, ancestor: CodeSymbol, { edgesIn }: Surroundings): boolean {
  if (type === ancestor || (type.kind !== "class" && type.kind !== "interface")) return false;
  const lineage = new Set([type]);
  for (const current of lineage) {
    for (const { kind, from, to } of edgesIn(current.file)) {
      if (from === current && to && kind === "extends") lineage.add(to);
    }
  }
  return lineage.has(ancestor);
}
