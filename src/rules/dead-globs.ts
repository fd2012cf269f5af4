/** A glob that matches nothing would let its rule pass without checking anything. */
import { isBuiltin } from "node:module";
import { foldersAbove } from "../languages/paths.ts";
import { didYouMean } from "../report/words.ts";
import { globsOf, type Rule, type RuleGlob } from "./definition.ts";
import { mayNamePackage } from "./matchers.ts";
import type { Scene } from "./scene.ts";

export interface DeadGlob extends RuleGlob {
  why: string;
  /** It exempts nothing, or forbids a package that nothing imports, so the rule's verdict stands. */
  harmless: boolean;
}

const EXEMPTS = new Set(["except", "roots", "importers"]);

export function deadGlobs(rule: Rule, scene: Scene): DeadGlob[] {
  return globsOf(rule)
    .filter((entry) => !rule.settings.planned.includes(entry.glob) && !isAlive(entry, scene))
    .map((entry) => {
      const { field, glob, matches } = entry;
      const hint = matches === "names" ? "" : hintFor(glob, scene);
      const isPackage = field === "to" && looksLikePackage(glob) && !hint;
      const what =
        matches === "names" ? "no symbol" : isPackage ? "no file, and no package that is imported" : "no file";
      const harmless = EXEMPTS.has(field) || isPackage;
      return { ...entry, harmless, why: `"${glob}" in ${field} matches ${what}.${hint}` };
    });
}

function isAlive({ glob, matches }: RuleGlob, scene: Scene): boolean {
  const { graph, links, matchers, history } = scene;
  if (matches !== "names") {
    const isMatch = matchers.files([glob]);
    if (glob === "**" || scene.files().some(isMatch) || [...graph.snapshot.files.keys()].some(isMatch)) return true;
  }
  if (matches === "files") return false;
  if (matches === "targets") {
    const isTarget = matchers.targets([glob], links);
    return scene.files().some((path) => links.imports(path).some(isTarget));
  }
  const isNamed = matchers.names([glob]);
  const plain = glob.split(/[^\w$]+/).reduce((longest, part) => (part.length > longest.length ? part : longest));
  const mayDeclare = (names: string): boolean => /[{[(]/.test(glob) || names.includes(plain);
  return [graph, ...(history ? [history.base.graph] : [])].some((revision) =>
    revision.tables.some(
      ({ path, names }) =>
        mayDeclare(names) &&
        revision.symbolsIn(path).some(({ name, qualifiedName }) => isNamed(name) || isNamed(qualifiedName)),
    ),
  );
}

function looksLikePackage(glob: string): boolean {
  const name = glob.replace(/\/\*\*$/, "");
  if (!mayNamePackage(glob) || /^[^@]*\.([cm]?[jt]sx?|py|go|rs|java|exs?)$/.test(glob)) return false;
  return !glob.includes("/") || /^(@|node:|[\w-]+(\.[\w-]+)+\/)/.test(glob) || isBuiltin(name);
}

/** The folder that the glob may have meant: one of that name elsewhere, or one that is spelt almost alike. */
function hintFor(glob: string, { project, graph }: Scene): string {
  const [, stem = "", tail = ""] = /^([^*?{[]*?)(\/\*.*)?$/.exec(glob) ?? [];
  if (stem === "") return "";
  const files = graph
    .files()
    .filter((path) => project.contains(path))
    .map((path) => project.relative(path));
  const places = [...new Set([...files.flatMap(foldersAbove), ...files])].filter(Boolean);
  const deeper = places.find((place) => place.endsWith(`/${stem}`));
  if (!glob.includes("/") && !deeper) return "";
  return deeper ? ` Did you mean "${deeper}${tail}"?` : didYouMean(stem, places).replace(/"\?$/, () => `${tail}"?`);
}
