/** A type's members, the inherited ones too. Of several with one name, the nearest. */
import { type CodeSymbol, type Edge, type Graph, isBound } from "../../graph/graph.ts";
import type { Node } from "../../languages/code.ts";
import { Trait } from "../../languages/facts.ts";

/** The members that it certainly has. An alias has those of the types that it names or intersects. */
export function membersOf(graph: Graph, type: CodeSymbol): Promise<CodeSymbol[]> {
  return collect(graph, type, async (alias) => {
    await graph.prepare([alias.file]);
    const parts = (node: Node | undefined): Edge[] => {
      if (node?.kind === "operation" && node.operator === "&") return node.operands.flatMap(parts);
      if (node?.kind === "generic") return parts(node.base);
      const edge =
        node?.kind === "name" || node?.kind === "member" ? graph.edgeOf(alias.file, node.reference) : undefined;
      return edge ? [edge] : [];
    };
    return graph
      .source(alias.file)
      .declarations[alias.index]!.flatMap((node) => (node.kind === "type" ? parts(node.bases[0]) : []));
  });
}

/** The members that it may have. An alias may have those of any type that it mentions, as `Readonly<User>` does. */
export function possibleMembersOf(graph: Graph, type: CodeSymbol): Promise<CodeSymbol[]> {
  return collect(graph, type, async (alias) => graph.edgesFrom(alias));
}

async function collect(
  graph: Graph,
  type: CodeSymbol,
  joinedBy: (alias: CodeSymbol) => Promise<readonly Edge[]>,
): Promise<CodeSymbol[]> {
  const owners = new Set([type]);
  const members = new Map<string, CodeSymbol>();
  for (const owner of owners) {
    for (const member of graph.symbolsIn(owner.file)) {
      if (member.parent === owner && !(member.traits & Trait.Local) && !members.has(member.name))
        members.set(member.name, member);
    }
    const edges =
      owner.kind === "type_alias"
        ? await joinedBy(owner)
        : graph.edgesFrom(owner).filter(({ kind }) => kind === "extends");
    for (const edge of edges) if (isBound(edge) && edge.to.index > 0) owners.add(edge.to);
  }
  return [...members.values()];
}
