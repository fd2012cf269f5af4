/** A reference that was bound in the base survives in the head, and what it named does not. */
import type { Change } from "../../change/change.ts";
import type { CodeSymbol, Edge } from "../../graph/graph.ts";
import { Manner } from "../../languages/facts.ts";
import { append } from "../../report/collections.ts";
import type { Draft } from "../../report/finding.ts";
import { count } from "../../report/words.ts";
import type { AuditContext } from "../context.ts";

const MAX_SHOWN = 10;

export async function contractErosion({ change }: AuditContext): Promise<Draft[]> {
  const broken = new Map<CodeSymbol, Edge[]>();
  const changed = new Set(change.sources);
  for (const path of change.head.relinked ?? change.head.files()) {
    const suspects = [...change.head.danglingIn(path), ...(changed.has(path) ? await undeclaredIn(change, path) : [])];
    for (const edge of suspects) {
      const lost = formerTarget(change, edge);
      if (lost) append(broken, lost, edge);
    }
  }
  // A file that is gone explains the names that were imported from it.
  const causes = [...broken].filter(([lost]) => !(lost.parent?.index === 0 && broken.has(lost.parent)));
  return causes.map(([lost, edges]) => findingFor(change, lost, edges));
}

/** Where a language takes any unknown name for a global, one that this file used to declare is not. */
async function undeclaredIn({ base, head }: Change, path: string): Promise<Edge[]> {
  const declared = new Set(base.symbolsIn(path).flatMap(({ name, parent }) => (parent?.index === 0 ? name : [])));
  for (const { name } of head.symbolsIn(path)) declared.delete(name);
  if (declared.size === 0) return [];
  const edges = head
    .edgesIn(path)
    .filter(
      ({ manner, resolution, name }) =>
        manner & Manner.Undeclared && resolution === "external" && declared.has(name.slice(1)),
    );
  const isGlobal = edges.length > 0 ? await head.languageOf(path)!.loadGlobals?.() : undefined;
  return edges
    .map((edge) => ({ ...edge, name: edge.name.slice(1) }))
    .filter(
      ({ name }) => isGlobal && !isGlobal(name) && head.symbolsNamed(name).every(({ file }) => !file.endsWith(".d.ts")),
    );
}

/** What the same reference named in the base or, for a new reference, what its owner used to declare. */
function formerTarget(change: Change, edge: Edge): CodeSymbol | undefined {
  const { base, head } = change;
  const file = change.predecessorOf(head.symbolsIn(edge.from.file)[0]!);
  const owner = edge.to && change.predecessorOf(edge.to);
  const declared =
    owner && base.symbolsIn(owner.file).find(({ parent, name }) => parent === owner && name === edge.name);
  const earlier = (file ? base.edgesIn(file.file) : []).filter(
    ({ name, kind }) => name === edge.name && kind === edge.kind,
  );
  const from = change.predecessorOf(edge.from);
  if (
    earlier.some((other) => other.from === from && other.resolution !== "resolved" && other.resolution !== "external")
  )
    return undefined;
  const targets = earlier.flatMap((other) => (other.resolution === "resolved" ? other.to! : []));
  const isGone = (target: CodeSymbol): boolean => change.successorOf(target)?.id !== target.id;
  // A member that survives elsewhere says only that the receiver's type is now read differently.
  const isTopLevel = (target: CodeSymbol): boolean => (target.parent?.index ?? 0) === 0 && (edge.to?.index ?? 0) === 0;
  const lost =
    targets.find(isGone) ?? targets.find(isTopLevel) ?? (declared && isGone(declared) ? declared : undefined);
  return lost && !head.problemOf(lost.file) ? lost : undefined;
}

function findingFor(change: Change, lost: CodeSymbol, edges: readonly Edge[]): Draft {
  const { project } = change;
  const places = [...new Map(edges.map((edge) => [`${edge.from.file}:${edge.line}`, edge])).values()];
  const first = places.find(({ from }) => project.contains(from.file));
  const successor = change.successorOf(lost);
  const name = lost.index === 0 ? project.relative(lost.file) : lost.qualifiedName;
  return {
    code: "audit/contract-erosion",
    severity: "error",
    file: first?.from.file ?? lost.file,
    line: first?.line ?? lost.line,
    symbol: name,
    message: `${name} ${fateOf(change, lost, successor)}, and ${count(places.length, "line still refers", "lines still refer")} to it.`,
    evidence: [
      change.evidence("before", lost.file, lost.line),
      ...places.slice(0, MAX_SHOWN).map(({ from, line }) => change.evidence("related", from.file, line)),
    ],
    fix: `Update these references, or restore ${name}.`,
    identity: [lost.id, ...new Set(places.map(({ from }) => from.id))],
  };
}

function fateOf({ project }: Change, lost: CodeSymbol, successor: CodeSymbol | undefined): string {
  if (!successor) return "was removed";
  if (successor.file !== lost.file) return `moved to ${project.relative(successor.file)}`;
  return successor.id === lost.id ? "can no longer be reached this way" : `became ${successor.qualifiedName}`;
}
