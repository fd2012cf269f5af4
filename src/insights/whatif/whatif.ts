/** `graph whatif`: what a change would reach, which tests to run, and what else will probably be edited. */
import type { Project } from "../../config/project.ts";
import { withMembers } from "../../graph/family.ts";
import type { CodeSymbol } from "../../graph/graph.ts";
import { findSymbols, refOf, type SymbolRef } from "../../graph/lookup.ts";
import { chainOf } from "../../graph/traverse.ts";
import type { ProjectOptions, Revision, Workspace } from "../../graph/workspace.ts";
import { rounded } from "../../impact/figures.ts";
import { type Served, servedBy } from "../../impact/overlays.ts";
import { type SelectedTest, selectForSymbols } from "../../impact/select/select.ts";
import { changeSets, HISTORY_COMMITS } from "../../impact/whatif/history.ts";
import { type Likely, likelyWith } from "../../impact/whatif/likely.ts";
import { type Direction, type Reached, reachOf } from "../../impact/whatif/reach.ts";
import { Trait } from "../../languages/facts.ts";
import { changesUpTo } from "../../repo/changes.ts";
import { findCommits } from "../../repo/revisions.ts";
import { type Block, uncheckedBlocks, type View } from "../../report/blocks.ts";
import { compareText, groupBy } from "../../report/collections.ts";
import { HoldfastError } from "../../report/error.ts";
import { type Basis, type Report, seal, type Unchecked } from "../../report/report.ts";
import { count } from "../../report/words.ts";

export interface WhatIfOptions extends ProjectOptions {
  /** Files or symbols. */
  change: string[];
  /** Also follow dependencies, and rank the files that will probably be edited too. */
  both?: boolean;
  /** How many references away to look. By default 3. */
  depth?: number;
}

export interface ReachedSymbol extends SymbolRef {
  direction: Direction;
  depth: number;
  through: string;
  confidence: number;
  /** The ids from the change to this symbol. */
  chain: string[];
  basis: Basis;
}

export interface WhatIfReport extends Report, Served {
  basis: Basis;
  head: string;
  depth: number;
  changed: SymbolRef[];
  reached: ReachedSymbol[];
  /** As `test select` gives them, whatever the depth. */
  tests: SelectedTest[];
  likely?: Likely[];
}

const MAX_SHOWN = 100;

export async function whatIf(workspace: Workspace, options: WhatIfOptions): Promise<View<WhatIfReport>> {
  const { change, both, depth = 3 } = options;
  if (change.length === 0)
    throw new HoldfastError("Give --change a file or a symbol, or --backtest a number of commits.");
  const revision = await workspace.revision(options.head);
  const { graph, project } = revision;
  const changed = [...new Set(change.flatMap((name) => findSymbols(graph, project, name)))];
  const seeds = changed.flatMap((symbol) => withMembers(graph, symbol));
  const directions: Direction[] = both ? ["dependant", "dependency"] : ["dependant"];
  const walks = directions.map((direction) => reachOf(graph, seeds, direction, depth));
  const reached = walks
    .flatMap((walk, index) =>
      walk
        .filter((step) => isReported(revision, step.symbol))
        .map((step) => described(project, step, directions[index]!)),
    )
    .sort((a, b) => b.confidence - a.confidence || a.depth - b.depth || compareText(a.file, b.file) || a.line - b.line);
  const { tests, widened } = await selectForSymbols(revision, changed);
  const report: WhatIfReport = seal({
    schema: "holdfast/whatif@1",
    basis: "simulated" as const,
    head: graph.snapshot.label,
    depth,
    changed: changed.map((symbol) => refOf(project, symbol)),
    likely: both ? await likelyFor(workspace, revision, changed) : undefined,
    reached,
    tests,
    ...servedBy(graph, [...seeds, ...walks.flat().map(({ symbol }) => symbol)]),
    unchecked: [...widened, ...revision.unreadable(), ...(both ? shallowGap(project) : [])],
  });
  return { report, blocks: describe(report) };
}

/** A local or a field is reported as the symbol that holds it. */
function isReported(revision: Revision, { file, traits }: CodeSymbol): boolean {
  return revision.reportsOn(file) && !(traits & (Trait.Local | Trait.Field));
}

function described(project: Project, reached: Reached, direction: Direction): ReachedSymbol {
  return {
    ...refOf(project, reached.symbol),
    direction,
    depth: reached.depth,
    through: reached.through!,
    confidence: rounded(reached.confidence),
    chain: chainOf(reached).map(({ symbol }) => refOf(project, symbol).id),
    basis: "simulated",
  };
}

/** The commit whose history a head has. */
export function commitOf(head: string = "worktree"): string {
  return head === "worktree" || head === "staged" ? "HEAD" : head;
}

export function shallowGap({ repository }: Project): Unchecked[] {
  return repository?.shallow
    ? [{ what: "earlier commits", why: "the history is shallow; `git fetch --unshallow` brings them" }]
    : [];
}

async function likelyFor({ cache }: Workspace, revision: Revision, changed: readonly CodeSymbol[]): Promise<Likely[]> {
  const { graph, project } = revision;
  const { repository } = project;
  const [tip] = repository ? await findCommits(repository, [commitOf(graph.snapshot.label)]) : [];
  const sets = changeSets(graph, tip ? await changesUpTo(repository!, cache, tip, HISTORY_COMMITS) : []);
  const likely = likelyWith(graph, sets, [...new Set(changed.map(({ file }) => file))], (path) =>
    revision.reportsOn(path),
  );
  return likely.map((guess) => ({ ...guess, file: project.relative(guess.file) }));
}

function describe(report: WhatIfReport): Block[] {
  const { changed, likely = [], reached, tests, routes, tables } = report;
  const section = (text: string, size: number, ...blocks: Block[]): Block[] =>
    size > 0 ? [{ is: "heading", text }, ...blocks] : [];
  const chains = reached
    .slice(0, MAX_SHOWN)
    .map(({ file, line, name, direction, through, confidence, chain }): Block => ({
      is: "chain",
      title: `${file}:${line}  ${name} (${direction}, ${through}, confidence ${confidence})`,
      steps: chain.map((id) => id.slice(id.indexOf("#") + 1)),
    }));
  const testFiles = [...groupBy(tests, ({ file }) => file)].map(([file, own]) =>
    own[0]!.name === undefined ? file : `${file} (${count(own.length, "test")})`,
  );
  const files = new Set(reached.map(({ file }) => file)).size;
  const rest = reached.length > MAX_SHOWN ? ` The first ${MAX_SHOWN} are shown; --json has all.` : "";
  return [
    {
      is: "text",
      text: `Simulated: a change to ${changed.map(({ id }) => id).join(", ")} reaches ${count(reached.length, "symbol")} in ${count(files, "file")} at depth ${report.depth}.${rest}`,
    },
    ...section("Likely to be edited too", likely.length, {
      is: "table",
      columns: ["File", "Score", "Why"],
      rows: likely.map(({ file, score, why }) => [file, score.toFixed(2), why]),
    }),
    ...section("Tests to run", tests.length, { is: "list", items: testFiles }),
    ...section("Routes", routes.length, { is: "list", items: routes.map(({ method, path }) => `${method} ${path}`) }),
    ...section("Tables", tables.length, { is: "list", items: tables.map(({ name }) => name) }),
    ...section("Reached", reached.length, ...chains),
    ...uncheckedBlocks(report),
  ];
}
