/** Which of a revision's files are tests, and which are production code. Paths are the repository's. */
import { Sym } from "../graph/tables.ts";
import type { Revision } from "../graph/workspace.ts";
import { Trait } from "../languages/facts.ts";
import { isTestFile } from "../languages/registry.ts";
import { walk } from "../languages/walk.ts";
import { remember } from "../report/collections.ts";
import { isTestCode } from "../testing/test-code.ts";
import type { Settings } from "./model.ts";

const ELIXIR = /\.exs?$/;
const ONLY_FOR_TESTS = /(test|spec|check|e2e|acceptance|\bqa\b)[^/]*$/i;
const UMBRELLA_APP = /^apps\/[^/]+\//;

export function isUnder(path: string, folders: readonly string[]): boolean {
  const name = path.normalize();
  return folders.some((folder) => folder === "." || name === folder || name.startsWith(`${folder}/`));
}

export class Layout {
  private readonly production = new Map<string, boolean>();

  private constructor(
    private readonly revision: Revision,
    private readonly settings: Settings,
    private readonly elixirPaths: readonly string[],
  ) {}

  static async of(revision: Revision, settings: Settings): Promise<Layout> {
    return new Layout(revision, settings, settings.libPaths ?? (await compiledPaths(revision)) ?? ["lib"]);
  }

  isProduction(path: string): boolean {
    return remember(this.production, path, () => this.decide(path));
  }

  isInTestPaths(path: string): boolean {
    return isUnder(this.revision.project.relative(path), this.settings.testPaths ?? []);
  }

  private decide(path: string): boolean {
    const { project, graph } = this.revision;
    if (!project.contains(path)) return false;
    const name = project.relative(path);
    const { libPaths, testPaths = [] } = this.settings;
    if (libPaths) return isUnder(name, libPaths) && !isTestCode(name);
    if (isTestCode(name) || graph.languageOf(path)?.tier !== 1) return false;
    if (ELIXIR.test(name)) return isUnder(name.replace(UMBRELLA_APP, ""), this.elixirPaths);
    // Where tests lie beside the code, their folders say nothing about the other files.
    return !testPaths.some((folder) => isUnder(name, [folder]) && ONLY_FOR_TESTS.test(folder));
  }

  /** The files that may declare tests, in order. */
  testFiles(): string[] {
    const { project, graph } = this.revision;
    const { testPaths } = this.settings;
    return graph.tables.flatMap(({ path, symbols }) => {
      if (!project.contains(path) || graph.languageOf(path)?.tier !== 1) return [];
      const name = project.relative(path);
      const isChosen = testPaths ? isUnder(name, testPaths) && !this.isProduction(path) : isTestFile(name);
      return isChosen || (holdsTestCode(symbols) && this.isProduction(path)) ? path : [];
    });
  }
}

function holdsTestCode(symbols: Int32Array): boolean {
  for (let at: number = Sym.Traits; at < symbols.length; at += Sym.Width) if (symbols[at]! & Trait.Test) return true;
  return false;
}

/** The `elixirc_paths` of a Mix project, where they are written as a plain list. */
async function compiledPaths({ project, graph }: Revision): Promise<string[] | undefined> {
  const manifest = project.inRepository("mix.exs");
  if (!graph.has(manifest) || !/elixirc_paths:\s*\[/.test(graph.snapshot.text(manifest) ?? "")) return undefined;
  await graph.prepare([manifest]);
  let paths: string[] | undefined;
  for (const statement of graph.source(manifest).program.body) {
    walk(statement, (node) => {
      if (node.kind !== "pair" || node.value.kind !== "list") return;
      if (node.key?.kind !== "literal" || node.key.value !== ":elixirc_paths") return;
      const items = node.value.items.map((item) => item.kind === "literal" && item.value);
      if (items.every((item) => typeof item === "string")) paths ??= items.map((item) => item.replace(/\/+$/, ""));
    });
  }
  return paths;
}
