/** Which symbols a rule speaks of. */
import { nameable } from "../graph/family.ts";
import type { CodeSymbol } from "../graph/graph.ts";
import { type SymbolKind, Trait } from "../languages/facts.ts";
import { isTestFile } from "../languages/registry.ts";
import type { PathTest } from "./matchers.ts";
import type { Scene } from "./scene.ts";

/** The symbols in these files of the kinds that `only` lists, else those that are `usual`. Locals are never among them. */
export function subjectsIn(
  { graph }: Scene,
  files: readonly string[],
  only: readonly SymbolKind[] | undefined,
  usual: (symbol: CodeSymbol) => boolean,
): CodeSymbol[] {
  const isChosen = (symbol: CodeSymbol): boolean => (only ? only.includes(symbol.kind) : usual(symbol));
  return files.flatMap((path) =>
    graph
      .symbolsIn(path)
      .filter((symbol) => isChosen(symbol) && !(symbol.traits & Trait.Field) && nameable(symbol) === symbol),
  );
}

export function productionFiles(scene: Scene, among: PathTest): string[] {
  return scene.files().filter((path) => among(path) && !isTestFile(path));
}

export function isTopLevel({ parent, kind }: CodeSymbol): boolean {
  return kind !== "namespace" && (parent?.index === 0 || parent?.kind === "namespace");
}

export function isTestCode({ file, traits }: CodeSymbol): boolean {
  return (traits & Trait.Test) !== 0 || isTestFile(file);
}

/** An exported function or class. */
export function isEntryPoint(symbol: CodeSymbol): boolean {
  const { kind, traits } = symbol;
  return (
    (kind === "function" || kind === "class") &&
    (traits & Trait.Exported) !== 0 &&
    isTopLevel(symbol) &&
    !isTestCode(symbol)
  );
}
