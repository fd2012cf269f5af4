/** Changed code that tagged tests run. One changed function is one finding, however many subjects watch it. */
import type { Change, SymbolChange } from "../../change/change.ts";
import { shapeOf, wordOf } from "../../change/shape.ts";
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import { Trait } from "../../languages/facts.ts";
import { append } from "../../report/collections.ts";
import { digestOf } from "../../report/report.ts";
import { LEVELS, type SpecCode } from "../codes.ts";
import type { Comparison } from "../comparison.ts";
import { editsBetween } from "../edits.ts";
import type { Levels } from "../levels.ts";
import { listed, type Notice, type Stake } from "../model.ts";
import { type Path, stepsOf, Users } from "../reach.ts";
import type { Witness } from "../side.ts";

/** One requirement, or one subject, whose test runs the changed code. */
export interface Risk extends Stake {
  subject: string;
  witness: Witness;
  path: Path;
}

export interface Drift {
  before: CodeSymbol;
  after: CodeSymbol;
  risks: Risk[];
}

export interface Drifts {
  drifts: Drift[];
  /** By changed file, the subjects whose tests reach it. */
  reached: Map<string, Set<string>>;
}

const CODES: readonly SpecCode[] = ["derived/drift", "derived/drift_transitive", "derived/drift_indirect"];
const MAX_CHAINS = 3;
const MAX_LINES = 4;

export async function findDrift(comparison: Comparison): Promise<Drifts> {
  const { change, head } = comparison;
  const result: Drifts = { drifts: [], reached: new Map() };
  const sources = change.sources.filter((path) => head.layout.isProduction(path));
  if (sources.length === 0) return result;
  const [kept, watched] = [new Map<CodeSymbol, Witness[]>(), new Map<CodeSymbol, string[]>()];
  for (const [id, set] of comparison.sets()) {
    for (const [symbol, witnesses] of set.kept) for (const witness of witnesses) append(kept, symbol, witness);
    for (const symbol of [...set.kept.keys(), ...set.gained]) append(watched, symbol, id);
  }
  const edits = change.symbols().filter((edit) => isEdit(edit, watched) && head.layout.isProduction(edit.after!.file));
  const unowned = sources.filter((path) => !head.owners().has(path)).flatMap((path) => change.head.symbolsIn(path));
  const users = await Users.of(
    change.head,
    [...edits.map(({ after }) => after!), ...unowned.filter(({ index }) => index > 0)],
    (path) => head.layout.isProduction(path),
    (symbol) => watched.has(symbol),
  );
  const note = (file: string, paths: readonly Path[]): void => {
    const subjects = paths.flatMap(({ symbol }) => watched.get(symbol) ?? []);
    if (subjects.length > 0) result.reached.set(file, new Set([...(result.reached.get(file) ?? []), ...subjects]));
  };
  for (const { before, after } of edits as Required<SymbolChange>[]) {
    const paths = users.pathsTo(after);
    const risks = paths.flatMap((path) =>
      (kept.get(path.symbol) ?? []).flatMap((witness) => risksOf(comparison, [before, after], path, witness)),
    );
    if (risks.length > 0) result.drifts.push({ before, after, risks });
    note(after.file, paths);
  }
  for (const symbol of unowned) if (!result.reached.has(symbol.file)) note(symbol.file, users.pathsTo(symbol));
  return result;
}

/** Whether the edit can change what runs. A field that is part of another declaration is reported with that. */
function isEdit(
  { before, after, bodyChanged, signatureChanged }: SymbolChange,
  watched: Map<CodeSymbol, unknown>,
): boolean {
  if (!before || !after || after.traits & Trait.Test) return false;
  if (["module", "namespace", "interface", "type_alias"].includes(after.kind)) return false;
  if (after.traits & (Trait.Field | Trait.Implicit) && after.kind !== "class" && !watched.has(after)) return false;
  return bodyChanged || (signatureChanged && after.kind !== "property" && after.kind !== "variable");
}

function risksOf(comparison: Comparison, changed: CodeSymbol[], path: Path, witness: Witness): Risk[] {
  const { subject, requirements } = witness;
  const watchedIn = [path.symbol, comparison.change.predecessorOf(path.symbol) ?? []].flat();
  const files = [...changed, ...watchedIn].map(({ file }) => file);
  const code = CODES[!path.near ? 2 : comparison.isPrimary(subject, files) ? 0 : 1]!;
  const risk = { code, subject, acknowledged: comparison.isAcknowledged(subject), witness, path };
  return requirements.length > 0 ? requirements.map((requirement) => ({ ...risk, requirement })) : [risk];
}

/** From the test to the changed code. */
export function chainOf({ witness: { test, call }, path }: Risk): string[] {
  return [
    `"${test.name}"`,
    ...(call.via ? [call.via] : []),
    ...stepsOf(path).map(({ qualifiedName }) => qualifiedName),
  ];
}

/** The finding speaks for the risks with the strongest level and code. */
export function noticeOf(change: Change, levels: Levels, { before, after, risks }: Drift): Notice {
  const ranks = risks.map((risk) => LEVELS.indexOf(levels.of(risk).level) * CODES.length + CODES.indexOf(risk.code));
  const top = ranks.reduce((least, rank) => Math.min(least, rank));
  const gravest = risks.filter((_, index) => ranks[index] === top);
  const { code, subject, requirement, acknowledged, path } = gravest[0]!;
  const subjects = [...new Set(gravest.map((risk) => risk.subject))].sort();
  const requirements = [...new Set(gravest.flatMap((risk) => risk.requirement ?? []))].sort();
  const atRisk = [...new Set(gravest.map((risk) => risk.requirement ?? risk.subject))].sort();
  const cited = [...new Map(gravest.map((risk) => [risk.witness.test, risk])).values()].slice(0, MAX_CHAINS);
  const chains = cited.map(chainOf);
  const where = path.next ? `, ${path.near ? "behind" : "reached from"} ${path.symbol.qualifiedName}` : "";
  const calls = cited.map(({ witness: { call } }, index) =>
    change.evidence("related", call.file, call.line, chains[index]!.join(" → ")),
  );
  return {
    code,
    subject,
    requirement,
    acknowledged,
    subjects,
    requirements,
    chains,
    file: after.file,
    line: after.line,
    symbol: after.qualifiedName,
    basis: gravest.every(({ witness }) => witness.call.uncertain) ? "inferred" : "observed",
    message: `${after.qualifiedName} changed${where}. At risk: ${listed(atRisk)}. Chain: ${chains[0]!.join(" → ")}.`,
    evidence: [...editsBetween(change, before, after, MAX_LINES), ...calls],
    identity: [change.project.relative(before.id), contentOf(change.base, before), contentOf(change.head, after)],
  };
}

function contentOf(graph: Graph, symbol: CodeSymbol): string {
  const { signature, body } = shapeOf(graph, symbol);
  return digestOf([signature.map(wordOf), body.map(wordOf)]);
}
