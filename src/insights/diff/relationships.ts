/** The relationships between symbols that a change added and removed. */
import type { Change } from "../../change/change.ts";
import type { CodeSymbol, Edge, Graph } from "../../graph/graph.ts";
import { Manner, Trait } from "../../languages/facts.ts";

export interface Relationship {
  kind: Exclude<Edge["kind"], "accesses-property"> | "reads" | "writes";
  from: CodeSymbol;
  /** A declaration, or the name of a package. */
  to: CodeSymbol | string;
  line: number;
  certain: boolean;
}

/** What only moved or was renamed keeps its relationships. */
export function changedRelationships(
  change: Change,
  moves: ReadonlyMap<string, string>,
): Record<"added" | "removed", Relationship[]> {
  const { base, head } = change;
  const paths = [...new Set([...change.paths, ...(head.relinked ?? head.files())])]
    .filter((path) => !base.problemOf(path) && !head.problemOf(path))
    .sort();
  const idInHead = (symbol: CodeSymbol): string =>
    (symbol.index === 0 ? moves.get(symbol.file) : change.successorOf(symbol)?.id) ?? symbol.id;
  const [old, current] = [relationshipsIn(base, paths, idInHead), relationshipsIn(head, paths, ({ id }) => id)];
  // A reference into a file that cannot be read is lost to view, not to the code.
  const isReadable = ({ to }: Relationship): boolean =>
    typeof to === "string" || !(base.problemOf(to.file) || head.problemOf(to.file));
  const lacking = (these: Map<string, Relationship>, those: Map<string, Relationship>): Relationship[] =>
    [...these].flatMap(([key, relationship]) => (those.has(key) || !isReadable(relationship) ? [] : relationship));
  return { added: lacking(current, old), removed: lacking(old, current) };
}

function relationshipsIn(
  graph: Graph,
  paths: readonly string[],
  idOf: (symbol: CodeSymbol) => string,
): Map<string, Relationship> {
  const found = new Map<string, Relationship>();
  for (const edge of paths.flatMap((path) => graph.edgesIn(path))) {
    const relationship = relationshipOf(edge);
    if (!relationship) continue;
    const { kind, from, to } = relationship;
    const key = `${kind}\0${idOf(from)}\0${typeof to === "string" ? `package ${to}` : idOf(to)}`;
    if (!found.has(key)) found.set(key, relationship);
  }
  return found;
}

function relationshipOf({ kind, resolution, manner, from, to, line, name }: Edge): Relationship | undefined {
  let user = from;
  while (!isNode(user)) user = user.parent!;
  if (kind === "imports" || kind === "re-exports") {
    const file = fileOf(from);
    if (resolution === "external" && manner & Manner.WholeModule)
      return { kind, from: file, to: name.split(":")[0]!, line, certain: true };
    // An import relates two files. The names that it takes show in the references to them.
    return resolution === "resolved" && to!.index === 0 && to !== file
      ? { kind, from: file, to: to!, line, certain: true }
      : undefined;
  }
  if (resolution === "external" && (kind === "extends" || kind === "implements"))
    return { kind, from: user, to: name.replace(/^:/, ""), line, certain: true };
  if ((resolution !== "resolved" && resolution !== "inferred") || to!.index === 0 || !isNode(to!)) return undefined;
  const isData =
    kind === "accesses-property" || (kind === "references" && (to!.kind === "variable" || to!.kind === "property"));
  const shown = isData ? (manner & Manner.Write ? "writes" : "reads") : kind;
  return { kind: shown, from: user, to: to!, line, certain: resolution === "resolved" };
}

/** Locals are not part of the architecture, and nor are the fields of an object that nothing names. */
export function isNode(symbol: CodeSymbol): boolean {
  const { parent, traits } = symbol;
  return !parent || (!(traits & Trait.Local) && !(traits & Trait.Field && parent.index === 0) && isNode(parent));
}

function fileOf(symbol: CodeSymbol): CodeSymbol {
  return symbol.parent ? fileOf(symbol.parent) : symbol;
}
