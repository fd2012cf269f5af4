/** The unbound references that could be what a rule looks for. */
import type { CodeSymbol } from "../graph/graph.ts";
import { isUnwritten } from "../graph/links.ts";
import { isImportCode, resolutionNumber } from "../graph/rows.ts";
import { mannerOf, resolutionOf, Row } from "../graph/tables.ts";
import { Manner, Trait } from "../languages/facts.ts";
import { languageOf } from "../languages/registry.ts";
import { append, groupBy, once, remember } from "../report/collections.ts";
import type { Doubt } from "./kind.ts";
import type { PathTest } from "./matchers.ts";
import type { Scene } from "./scene.ts";

/** A reference that is not bound for certain. `from` and `guess` are symbols' numbers. */
export interface Unbound {
  file: string;
  line: number;
  name: string;
  from: number;
  /** The likeliest declaration, or -1. */
  guess: number;
  isModule: boolean;
}

const UNSURE = new Set((["inferred", "ambiguous", "unknown"] as const).map(resolutionNumber));
const LOADERS = ["importlib:import_module", ":__import__"];

export function unboundIn({ links: { rows } }: Scene, path: string): Unbound[] {
  const file = rows.fileAt(path) ?? -1;
  const edges = rows.tables[file]?.edges ?? [];
  const found: Unbound[] = [];
  for (let row = 0; row < edges.length; row += Row.Width) {
    const code = edges[row + Row.Code]!;
    if (!UNSURE.has(resolutionOf(code)) || isUnwritten(path, code)) continue;
    found.push({
      file: path,
      line: edges[row + Row.Line]!,
      name: rows.text(file, edges[row + Row.Name]!),
      from: rows.starts[file]! + edges[row + Row.From]!,
      guess: edges[row + Row.To]!,
      isModule: isImportCode(code) && (mannerOf(code) & Manner.WholeModule) !== 0,
    });
  }
  return found;
}

/** The unread files among these, and their imports that lead nowhere known. */
export function importDoubts(scene: Scene, among: PathTest): Doubt[] {
  const unresolved = scene
    .watched()
    .filter(among)
    .flatMap((path) => unboundIn(scene, path).filter(({ isModule }) => isModule))
    .map(({ file, line, name }) => ({
      file,
      line,
      why: name ? `the import of "${name}" could not be resolved` : "it loads a module by a computed name",
    }));
  return [...scene.gaps(among), ...unresolved];
}

/** The calls among these files that load a module by a name that only the running program knows. */
export function computedImports(scene: Scene, among: PathTest): Doubt[] {
  const { rows } = scene.links;
  const mayLoad = (path: string): boolean => {
    const names = rows.tables[rows.fileAt(path) ?? -1]?.names;
    return LOADERS.some((loader) => names?.includes(`\0${loader}\0`)) && among(path);
  };
  return scene
    .watched()
    .filter(mayLoad)
    .flatMap((path) => {
      const edges = scene.graph.edgesIn(path);
      const known = new Set(edges.flatMap(({ manner, line }) => (manner & Manner.WholeModule ? line : [])));
      return edges.filter(({ kind, name, line }) => kind === "calls" && LOADERS.includes(name) && !known.has(line));
    })
    .map(({ from, line }) => ({ file: from.file, line, why: "it loads a module by a computed name" }));
}

/** Finds the declarations that an unbound reference could mean. A name that libraries use too suggests none. */
export function candidateFinder(scene: Scene): (reference: Unbound) => CodeSymbol[] {
  const { graph, links } = scene;
  const found = new Map<string, CodeSymbol[]>();
  const foreign = once(() => foreignMembers(scene));
  const isMember = ({ parent, traits }: CodeSymbol): boolean =>
    parent?.index !== 0 && !(traits & (Trait.Local | Trait.Field));
  return ({ file, name, guess, isModule }) => {
    if (guess >= 0) return [links.rows.symbol(guess)];
    const language = languageOf(file)!;
    if (isModule || name === "" || language.rules.isUniversalMember(name) || foreign().has(name)) return [];
    const namesakes = remember(found, name, () => graph.symbolsNamed(name).filter(isMember));
    return namesakes.filter((symbol) => languageOf(symbol.file) === language);
  };
}

/** The members of built-in and third-party types that the code is known to use, or that a prelude declares. */
function foreignMembers({ graph }: Scene): Set<string> {
  const members = new Set<string>();
  for (const { names } of graph.tables) for (const [name] of names.matchAll(/(?<=\.)\w+(?=\0)/g)) members.add(name);
  for (const language of new Set(graph.files().map(languageOf))) {
    for (const [word] of (language!.prelude?.text ?? "").matchAll(/\w+(?=[(<[])/g)) members.add(word);
  }
  return members;
}

/** Why nothing can be said to lack a reference from these files, if that is so: one may be unbound, or unread. */
export function absenceDoubter(scene: Scene, among: PathTest): (symbol: CodeSymbol) => string | undefined {
  const { graph, project } = scene;
  const unbound = once(() => {
    const byName = new Map<string, Unbound[]>();
    for (const path of graph.files().filter(among))
      for (const use of unboundIn(scene, path)) append(byName, use.name, use);
    return byName;
  });
  const unread = once(() =>
    groupBy(
      graph.files().filter((path) => graph.problemOf(path) && among(path)),
      languageOf,
    ),
  );
  return (symbol) => {
    const language = languageOf(symbol.file);
    const use = unbound()
      .get(symbol.name)
      ?.find(({ file }) => languageOf(file) === language);
    if (use) return `${project.relative(use.file)}:${use.line} may refer to ${symbol.qualifiedName}`;
    const mentions = (path: string): boolean => graph.snapshot.lines(path).some((line) => line.includes(symbol.name));
    const file = unread().get(language)?.find(mentions);
    return file && `${project.relative(file)} could not be read, and may refer to ${symbol.qualifiedName}`;
  };
}
