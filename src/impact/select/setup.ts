/** The code that a runner loads for tests that never name it. */
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import { Trait } from "../../languages/facts.ts";
import { folderOf, joinPath } from "../../languages/paths.ts";
import { isTestFile } from "../../languages/registry.ts";
import { SETTINGS } from "../../testing/runners/files.ts";
import { leavesOf } from "../../testing/runners/settings.ts";
import { RunnerSetup } from "../../testing/runners/setup.ts";

/** A source file that runs for every test in a folder. */
export interface SetupFile {
  folder: string;
  path: string;
  /** If not, a test script runs it as a program of its own. */
  isLoaded: boolean;
}

const SETUP_KEY = /setup|teardown|require|preload|environment|serializer|transform|resolver|moduleNameMapper|plugins/i;
const COMMAND_KEY = /^scripts\.(pre)?test|addopts/;
const LOADING_FLAG = /^(-r|-p|--(require|import|file|preload|loader|setup\w+))$/;
const ENDINGS = ["", ".ts", ".js", ".mjs", ".cjs", ".tsx", "/index.ts", "/index.js"];

export async function setupFilesOf(graph: Graph): Promise<SetupFile[]> {
  const setup = await RunnerSetup.of(graph);
  return setup.files
    .filter((path) => SETTINGS.test(path))
    .flatMap((config) => {
      const folder = folderOf(config);
      const named = leavesOf(setup.settings(config)).flatMap(([key, value]) => filesNamedBy(graph, folder, key, value));
      return graph.has(config) && !config.endsWith(".py")
        ? [{ folder, path: config, isLoaded: true }, ...named]
        : named;
    });
}

function filesNamedBy(graph: Graph, folder: string, key: string, value: unknown): SetupFile[] {
  const isCommand = COMMAND_KEY.test(key);
  if (typeof value !== "string" || !(isCommand || SETUP_KEY.test(key))) return [];
  return value.split(/[\s="']+/).flatMap((word, index, words) => {
    const path = sourceNamed(graph, folder, word);
    const isLoaded = !isCommand || LOADING_FLAG.test(words[index - 1] ?? "") || /addopts\.\d/.test(key);
    return path && (isLoaded || !isTestFile(path)) ? { folder, path, isLoaded } : [];
  });
}

function sourceNamed(graph: Graph, folder: string, word: string): string | undefined {
  const path = joinPath(folder, word.replace(/^<rootDir>\//, ""));
  const module = word.replaceAll(".", "/");
  const candidates = [
    ...ENDINGS.map((ending) => path + ending),
    ...["", "src/"].map((root) => joinPath(folder, `${root}${module}.py`)),
  ];
  return candidates.find((candidate) => graph.has(candidate));
}

/** The fixtures in a file that tests get without asking. */
export function automaticFixturesIn(graph: Graph, path: string): CodeSymbol[] {
  const providers = graph.symbolsIn(path).filter(({ traits }) => traits & Trait.Provider);
  return providers.filter(({ index }) => {
    const { declarations, text } = graph.source(path);
    return declarations[index]!.some(
      (node) =>
        node.kind === "function" &&
        node.decorators.some(({ start, end }) => text.slice(start, end).includes("autouse")),
    );
  });
}
