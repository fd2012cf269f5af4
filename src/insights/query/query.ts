/** What uses a symbol, what it uses, and how far a change to it reaches. */
import type { Project } from "../../config/project.ts";
import { isInside, withMembers } from "../../graph/family.ts";
import type { CodeSymbol, Edge, Graph } from "../../graph/graph.ts";
import { findSymbols, refOf, type SymbolRef } from "../../graph/lookup.ts";
import { chainOf, dependantsOf, dependenciesOf, type Reach } from "../../graph/traverse.ts";
import type { ProjectOptions, Workspace } from "../../graph/workspace.ts";
import { type Block, uncheckedBlocks, type View } from "../../report/blocks.ts";
import { compareText } from "../../report/collections.ts";
import { type Basis, type Report, seal, type Unchecked } from "../../report/report.ts";
import { count } from "../../report/words.ts";

export type Question = "blast-radius" | "usages" | "deps";

export interface QueryOptions extends ProjectOptions {
  /** How many references away to look. By default 1 for `deps`, and any number for `blast-radius`. */
  depth?: number;
}

export interface QueryResult extends SymbolRef {
  depth: number;
  basis: Basis;
  /** The last reference on the way here. */
  reference: { kind: Edge["kind"]; file: string; line: number };
  /** The ids from the symbol asked about to this one. */
  chain: string[];
}

export interface QueryReport extends Report {
  question: Question;
  head: string;
  symbols: SymbolRef[];
  results: QueryResult[];
  /** For `deps`: the packages used. */
  packages?: string[];
}

const TITLES: Record<Question, string> = {
  "blast-radius": "Blast radius of",
  usages: "Usages of",
  deps: "Dependencies of",
};
const MAX_PLACES_NAMED = 5;

export async function query(
  workspace: Workspace,
  question: Question,
  name: string,
  options: QueryOptions,
): Promise<View<QueryReport>> {
  const revision = await workspace.revision(options.head);
  const { graph, project } = revision;
  const symbols = findSymbols(graph, project, name);
  const reached = walk(graph, question, symbols, options.depth);
  const outside = reached.filter(
    ({ symbol, edge }) => edge && (question === "usages" || !symbols.some((seed) => isInside(symbol, seed))),
  );
  const results = outside.map((reach) => resultOf(project, reach));
  results.sort((a, b) => a.depth - b.depth || compareText(a.file, b.file) || a.line - b.line);
  const own =
    question === "deps"
      ? symbols.flatMap((symbol) => withMembers(graph, symbol)).flatMap((symbol) => graph.edgesFrom(symbol))
      : [];
  const doubts =
    question === "deps"
      ? own.filter(({ resolution }) => resolution === "unknown")
      : [...new Set(symbols.map((symbol) => symbol.name))].flatMap((text) =>
          graph.unboundNamed(text).filter(({ resolution }) => resolution === "unknown"),
        );
  const report: QueryReport = seal({
    schema: "holdfast/query@1",
    question,
    head: graph.snapshot.label,
    symbols: symbols.map((symbol) => refOf(project, symbol)),
    results,
    packages: question === "deps" ? packagesOf(own) : undefined,
    unchecked: [...doubtOf(project, doubts), ...revision.unreadable()],
  });
  return { report, blocks: describe(report) };
}

function walk(graph: Graph, question: Question, symbols: readonly CodeSymbol[], depth: number | undefined): Reach[] {
  const seeds = symbols.flatMap((symbol) =>
    question === "usages" && symbol.index > 0 ? symbol : withMembers(graph, symbol),
  );
  if (question === "deps") return dependenciesOf(graph, seeds, { depth: depth ?? 1 });
  if (question === "blast-radius") return dependantsOf(graph, seeds, { depth });
  const uses = graph
    .edgesTo(seeds)
    .filter(({ from }) => !symbols.some((symbol) => symbol.index === 0 && symbol.file === from.file));
  return uses.map((edge) => ({ symbol: edge.from, depth: 1, edge, via: { symbol: edge.to, depth: 0 } }));
}

function resultOf(project: Project, reach: Reach): QueryResult {
  const chain = chainOf(reach);
  const { kind, from, line } = reach.edge!;
  return {
    ...refOf(project, reach.symbol),
    depth: reach.depth,
    basis: chain.every(({ edge }) => !edge || edge.resolution === "resolved") ? "observed" : "inferred",
    reference: { kind, file: project.relative(from.file), line },
    chain: chain.map(({ symbol }) => refOf(project, symbol).id),
  };
}

function packagesOf(edges: readonly Edge[]): string[] {
  const names = edges.flatMap(({ resolution, name }) => (resolution === "external" && name.split(":")[0]) || []);
  return [...new Set(names)].sort();
}

function doubtOf(project: Project, edges: readonly Edge[]): Unchecked[] {
  if (edges.length === 0) return [];
  const places = [...new Set(edges.map(({ from, line }) => `${project.relative(from.file)}:${line}`))];
  const shown = places.slice(0, MAX_PLACES_NAMED).join(", ") + (places.length > MAX_PLACES_NAMED ? ", …" : "");
  return [{ what: count(edges.length, "unbound reference"), why: `the type of the receiver is unknown at ${shown}` }];
}

function describe(report: QueryReport): Block[] {
  const { question, symbols, results, packages } = report;
  const nameIn = (id: string): string => id.slice(id.indexOf("#") + 1);
  const rows = results.map(({ id, basis, reference, chain, file, line }): Block => {
    const place = question === "deps" ? `${file}:${line}` : `${reference.file}:${reference.line}`;
    const title = `${place}  ${nameIn(id)} (${reference.kind}${basis === "inferred" ? ", inferred" : ""})`;
    return { is: "chain", title, steps: (question === "deps" ? chain : chain.toReversed()).map(nameIn) };
  });
  const files = new Set(results.map(({ file }) => file)).size;
  return [
    { is: "heading", text: `${TITLES[question]} ${symbols.map(({ id }) => id).join(", ")}` },
    ...rows,
    ...(packages?.length ? [{ is: "text", text: `Packages: ${packages.join(", ")}` } as const] : []),
    ...uncheckedBlocks(report),
    {
      is: "text",
      text: `${count(results.length, question === "usages" ? "reference" : "symbol")} in ${count(files, "file")}.`,
    },
  ];
}
