/** Which files a runner would be given, judged without reading their tests. */
import type { Graph } from "../graph/graph.ts";
import { Sym } from "../graph/tables.ts";
import { Trait } from "../languages/facts.ts";
import { fileNameOf } from "../languages/paths.ts";
import { isTestFile, languageOf } from "../languages/registry.ts";
import { FOLDER_PRELUDES, SUPPORT_FOLDER, TEST_NAME, TEST_PRELUDES } from "./select/conventions.ts";

/** The source files that may hold tests: test files, and those with tests among their production code. */
export function filesWithTestCode(graph: Graph, among?: ReadonlyMap<string, unknown>): string[] {
  const hasInlineTests = (symbols: Int32Array): boolean => {
    for (let at = Sym.Traits; at < symbols.length; at += Sym.Width) if (symbols[at]! & Trait.Test) return true;
    return false;
  };
  return graph.tables.flatMap(({ path, symbols }) =>
    (among?.has(path) ?? true) && languageOf(path) && !isPrelude(path) && (isTestFile(path) || hasInlineTests(symbols))
      ? path
      : [],
  );
}

function isPrelude(path: string): boolean {
  return [...FOLDER_PRELUDES, ...TEST_PRELUDES].includes(fileNameOf(path)) || /\.(d\.[cm]?ts|pyi)$/.test(path);
}

/** Whether a file with test code is one to run, rather than a helper or a fixture. */
export function looksRunnable(path: string, isImported: boolean): boolean {
  if (TEST_NAME.test(path) || !isTestFile(path)) return true;
  return !isImported && !SUPPORT_FOLDER.test(path) && !/(^|[/._-])(setup|config)[^/]*$/i.test(path);
}
