/** Functions that a subject's tests have started or stopped calling, and changed files that none reaches. */
import type { CodeSymbol } from "../../graph/graph.ts";
import { groupBy } from "../../report/collections.ts";
import type { Unchecked } from "../../report/report.ts";
import { count } from "../../report/words.ts";
import type { Comparison } from "../comparison.ts";
import { listed, type Notice } from "../model.ts";
import type { Drifts } from "./drift.ts";
import { lineIn, syntaxProblem } from "./tags.ts";

const MAX_SITES = 3;

export function checkSets(comparison: Comparison): Notice[] {
  return [...comparison.sets()].flatMap(([id, { gained, lost }]) => [
    ...noticesFor(comparison, id, "growth", gained),
    ...noticesFor(comparison, id, "shrink", lost),
  ]);
}

function noticesFor(comparison: Comparison, id: string, kind: "growth" | "shrink", all: CodeSymbol[]): Notice[] {
  const { change, base, head } = comparison;
  const { file, meta } = head.corpus.subjects.get(id)!;
  const [side, role, verb] =
    kind === "growth" ? ([head, "after", "now call"] as const) : ([base, "before", "no longer call"] as const);
  return [...groupBy(all, (symbol) => comparison.isPrimary(id, [symbol.file]))].map(([isPrimary, symbols]) => {
    const names = symbols.map(({ qualifiedName }) => qualifiedName).sort();
    const witnesses = symbols.map((symbol) => side.bindingsOf(id).get(symbol)!);
    const requirements = [...new Set(witnesses.flat().flatMap((witness) => witness.requirements))].sort();
    const sites = witnesses.slice(0, MAX_SITES).map(([first]) => first!.call);
    return {
      code: `derived/${kind}${isPrimary ? "" : "_transitive"}` as const,
      file,
      line: meta.line,
      subject: id,
      requirement: requirements.length === 1 ? requirements[0] : undefined,
      requirements,
      acknowledged: comparison.isAcknowledged(id),
      message: `The tests of ${id} ${verb} ${count(names.length, "function")}: ${listed(names)}.`,
      evidence: sites.map((site) => change.evidence(role, site.file, site.line)),
      identity: [id, ...names],
    };
  });
}

export function obscuredCalls(comparison: Comparison): Unchecked[] {
  return [...comparison.sets()].flatMap(([id, { obscured }]) => {
    const names = listed(obscured.map(({ qualifiedName }) => qualifiedName).sort());
    return obscured.length > 0
      ? { what: id, why: `an unresolved call hides whether its tests still call ${names}` }
      : [];
  });
}

export function unparseableSources({ change, base, head }: Comparison): Notice[] {
  const paths = new Set(
    [base, head].flatMap(({ graph }) => graph.tables.flatMap(({ path, problem }) => (problem ? path : []))),
  );
  return [...paths].flatMap((file): Notice[] => {
    const [old, current] = [base, head].map((side) => side.layout.isProduction(file) && syntaxProblem(side, file));
    const problem = current || old;
    if (!problem || !(change.head.has(file) || change.base.has(file))) return [];
    const message = `This file does not parse${current ? "" : " in the base"}, so its functions cannot be compared: ${problem}.`;
    return [{ code: "derived/unparseable_source", file, line: current ? lineIn(problem) : 1, message }];
  });
}

/** The changed production files that no tagged test reaches, before or after. */
export function uncoveredFiles({ change, base, head }: Comparison, { reached }: Drifts): string[] {
  const isCovered = (path: string): boolean => head.owners().has(path) || base.owners().has(path) || reached.has(path);
  const passesOn = (path: string): boolean =>
    change.head.symbolsIn(path).length === 1 &&
    change.head.edgesIn(path).some(({ kind, to }) => kind === "re-exports" && to && isCovered(to.file));
  return change.paths.filter((path) => {
    const side = change.head.snapshot.files.has(path) ? head : base;
    if (!side.layout.isProduction(path) || path.startsWith(head.corpus.folder || "\0")) return false;
    const successor = side === base ? change.pathAfter(path) : undefined;
    return !isCovered(path) && !passesOn(path) && !(successor && isCovered(successor)) && !change.head.problemOf(path);
  });
}
