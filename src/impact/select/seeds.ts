/** Turns a change into the points that it touches, and says where it cannot. */
import type { Change, SymbolChange } from "../../change/change.ts";
import { withMembers } from "../../graph/family.ts";
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import { Trait } from "../../languages/facts.ts";
import { fileNameOf, folderOf } from "../../languages/paths.ts";
import { isTestFile, manifestLanguageOf } from "../../languages/registry.ts";
import type { Unchecked } from "../../report/report.ts";
import { SETTINGS, steersChecks } from "../../testing/runners/files.ts";
import { BUILD_FILE, LOCK_FILE, PROSE, SNAPSHOT, TEST_PRELUDES } from "./conventions.ts";
import { symbolAt } from "./dynamic.ts";
import type { Point } from "./flow.ts";
import { holderOf, type Network } from "./network.ts";
import type { Selector } from "./selector.ts";

export interface Seeds {
  /** Each point, with what happened there. */
  points: Map<Point, string>;
  /** What could not be traced. `what` is a path in the repository. */
  gaps: Unchecked[];
}

/** For an edit to these symbols, or to anything in them. */
export function seedsOfSymbols({ network, graph }: Selector, symbols: readonly CodeSymbol[]): Seeds {
  const points = new Map(
    symbols.flatMap((symbol) => withMembers(graph, symbol)).map((symbol) => [network.use(symbol), ""]),
  );
  for (const { index, file } of symbols) if (index === 0) points.set(network.start(file), "");
  return { points: points.set(network.anything, ""), gaps: [] };
}

export function seedsOfChange(selector: Selector, change: Change): Seeds {
  const { network } = selector;
  const seeds: Seeds = { points: new Map(), gaps: [] };
  const symbols = change.symbols();
  for (const edit of symbols) for (const point of pointsOf(network, change, edit)) seeds.points.set(point, "");
  addLostUses(seeds, network, change);
  const edited = new Set(symbols.flatMap(({ before, after }) => [before?.file, after?.file]));
  if ([...edited].some((path) => path && !isTestFile(path))) seeds.points.set(network.anything, "");
  const [sources, testFiles] = [new Set(change.sources), new Set(selector.testFiles())];
  for (const path of change.paths) {
    const isSource = sources.has(path);
    const why =
      isSource && !edited.has(path) && !gapIn(change, path) ? undefined : reasonToWiden(selector, change, path);
    if (why) seeds.gaps.push({ what: path, why });
    else if (!isSource || isSampleCode(selector, change, path, testFiles)) addData(seeds, network, path, isSource);
  }
  const [old, current] = [change.base.snapshot.links, change.head.snapshot.links];
  for (const [path, { is }] of new Map([...old, ...current])) {
    if (old.get(path)?.id !== current.get(path)?.id)
      seeds.gaps.push({ what: path, why: `it is a ${is}, which is not followed` });
  }
  return seeds;
}

function pointsOf(network: Network, { base }: Change, edit: SymbolChange): Point[] {
  const { before, after, signatureChanged, renamed, moved } = edit;
  if (!after) return [];
  if (after.index === 0) return [network.use(after), network.start(after.file)];
  const isFunction = after.kind === "function" || after.kind === "method";
  const hadCalls =
    before && !isFunction && base.edgesFrom(before).some(({ kind }) => kind === "calls" || kind === "instantiates");
  // Decorators, bases and (where arguments have names) defaults are evaluated when the file is loaded.
  const declares =
    after.kind === "class" ||
    ((after.traits | (before?.traits ?? 0)) & Trait.Decorated) !== 0 ||
    network.graph.languageOf(after.file)!.rules.namedArguments;
  const isTest = isTestFile(after.file) && !(after.traits & Trait.Provider);
  const loads =
    hadCalls ||
    (declares && signatureChanged && !isTest) ||
    (!isFunction && !isTest && readsOnLoad(network.graph, after));
  const owner = (renamed || moved) && after.parent!.index > 0 ? [network.use(after.parent!)] : [];
  const parts = withMembers(network.graph, after).map((part) => network.use(part));
  return [...parts, ...owner, ...(loads ? [network.start(after.file)] : [])];
}

/** A value that names others can fail while its file is being loaded. */
function readsOnLoad(graph: Graph, symbol: CodeSymbol): boolean {
  return symbol.kind === "variable" && graph.edgesFrom(symbol).some(({ kind }) => kind !== "uses-type");
}

/** What is gone has no point, so the code that used it in the base stands for it. */
function addLostUses({ points }: Seeds, network: Network, change: Change): void {
  const lost = change
    .symbols()
    .flatMap(({ before, after, renamed, moved }) => (before && (!after || renamed || moved) ? before : []));
  const add = (old: CodeSymbol, gone: CodeSymbol): void => {
    const user = change.successorOf(holderOf(old));
    if (!user) return;
    const note = `${gone.qualifiedName} is gone`;
    points.set(network.use(user), note);
    if (user.index === 0) points.set(network.start(user.file), note);
  };
  for (const { from, to } of change.base.edgesTo(lost)) add(from, to);
  for (const symbol of lost) {
    const { parent, traits, name, file } = symbol;
    const mayRunUnnamed =
      parent && (parent.index > 0 || symbol.kind !== "function" || traits & Trait.Decorated || isTestFile(file));
    if (mayRunUnnamed && !(isTestFile(file) && /^test/i.test(name))) add(parent, symbol);
    if (parent) points.set(network.name(name), `${symbol.qualifiedName} is gone`);
  }
}

function gapIn({ before, after, base, head }: Change, path: string): string | undefined {
  return (
    (head.snapshot.files.has(path) && after.gapIn(path)) ||
    (base.snapshot.files.has(path) && before.gapIn(path)) ||
    undefined
  );
}

function reasonToWiden({ setupFiles }: Selector, change: Change, path: string): string | undefined {
  const name = fileNameOf(path);
  if (LOCK_FILE.test(path)) return "a lock file decides what is installed";
  if (TEST_PRELUDES.includes(name) || name === "__init__.py") {
    const isRemoved = !change.head.has(path);
    return isRemoved ? "it was loaded for all the files beside it" : gapIn(change, path);
  }
  if (SETTINGS.test(path)) return "it configures how tests are run";
  if (BUILD_FILE.test(path) || manifestLanguageOf(path)) return "it configures how the code is built or resolved";
  if (setupFiles.some((file) => file.path === path && !file.isLoaded)) return "a test script runs it";
  if (steersChecks(path) && !change.head.has(path)) return "it may be the script that runs the tests";
  return gapIn(change, path);
}

/** Source among the tests that nothing imports or runs is read as data, if at all. */
function isSampleCode(selector: Selector, change: Change, path: string, testFiles: ReadonlySet<string>): boolean {
  const isLoaded = testFiles.has(path) || selector.network.imported.has(path) || selector.isSetup(path);
  const name = fileNameOf(path);
  return (
    isTestFile(path) &&
    !isLoaded &&
    !TEST_PRELUDES.includes(name) &&
    name !== "__init__.py" &&
    (change.head.has(path) || /fixture|data/.test(path))
  );
}

/** A snapshot belongs to its test file, and other data to the code that names it or its folder. */
function addData({ points, gaps }: Seeds, network: Network, path: string, isSource: boolean): void {
  const { graph } = network;
  const [, folder, stem] = SNAPSHOT.exec(path) ?? [];
  const owner = stem && [`${folder}${stem}`, `${folder}${stem}.py`].find((candidate) => graph.has(candidate));
  if (owner) return void points.set(network.start(owner), `${fileNameOf(path)} changed`);
  const isProse = PROSE.test(path) && !isTestFile(`${path}.js`);
  const readers = linesNaming(graph, fileNameOf(path), isProse);
  const listers = isProse ? [] : linesNaming(graph, fileNameOf(folderOf(path)), true);
  for (const symbol of [...readers, ...listers]) {
    points.set(network.use(symbol), `it names ${fileNameOf(path)} or its folder`);
    if (holderOf(symbol).index === 0 || symbol.kind === "variable")
      points.set(network.start(symbol.file), `it names ${fileNameOf(path)} or its folder`);
  }
  if (isProse) return;
  points.set(network.anything, "");
  if (readers.length === 0)
    gaps.push({ what: path, why: `no code ${isSource ? "imports or " : ""}names it, so any test may read it` });
}

/** The symbols in whose text a name stands; with `quoted`, only as a whole part of a path in quotes. */
function linesNaming(graph: Graph, name: string, quoted: boolean): CodeSymbol[] {
  if (name === "") return [];
  const endings = quoted ? ['"', "'", "`", '/"', "/'", "/$", "/{", "/*"] : [""];
  const names = (text: string): boolean => endings.some((ending) => text.includes(name + ending));
  return graph.files().flatMap((path) => {
    if (!graph.snapshot.text(path)?.includes(name)) return [];
    return graph.snapshot.lines(path).flatMap((text, index) => (names(text) ? symbolAt(graph, path, index + 1) : []));
  });
}
