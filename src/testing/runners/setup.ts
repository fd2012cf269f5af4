/** How one revision runs its checks: its scripts, the files that its runners load, and its thresholds. */
import { loadShell } from "../../formats/shell.ts";
import type { Graph } from "../../graph/graph.ts";
import { folderOf, foldersAbove, isWithin, joinPath } from "../../languages/paths.ts";
import { groupBy, once, remember } from "../../report/collections.ts";
import { messageOf } from "../../report/error.ts";
import { Checks } from "./checks.ts";
import { type Collector, collectorsIn, defaultCollector, globbed, pathFrom } from "./collectors.ts";
import { BUILD_FILE, MAKEFILE, SETTINGS, SHELL_SCRIPT, steersChecks } from "./files.ts";
import { scriptsIn } from "./scripts.ts";
import { COMPUTED, readSettings, textsOf, valueAt } from "./settings.ts";

const SCRIPT_RUNNERS: Record<string, RegExp> = {
  vitest: /\bvitest\b/,
  jest: /\b(jest|react-scripts)\b/,
  mocha: /\bmocha\b/,
  ava: /"ava"/,
  playwright: /@playwright\/test/,
  node: /--test\b/,
  bun: /\b(bun|deno) test\b/,
};

/** The names that test files must have, in languages whose runners are seldom told otherwise. */
const CONVENTIONS: [language: RegExp, name: RegExp][] = [
  [/\.go$/, /(^|\/)[^_./][^/]*_test\.go$/],
  [/\.exs?$/, /_test\.exs$/],
  [/\.java$/, /\/(Test\w*|\w*(Tests?|TestCase|IT|Spec))\.java$/],
];

/** Why no runner loads a file. */
export interface Omission {
  file: string;
  /** The pattern that leaves it out; absent when it matches none that takes files in. */
  pattern: string | undefined;
}

export class RunnerSetup {
  readonly problems = new Map<string, string>();
  readonly files: readonly string[];
  private readonly data = new Map<string, unknown>();
  private readonly collectorsByFolder = new Map<string, Collector[]>();
  private readonly byFolder = once(() => groupBy(this.files, folderOf));

  private constructor(readonly graph: Graph) {
    this.files = [...graph.snapshot.files.keys()].filter(steersChecks).sort();
  }

  static async of(graph: Graph): Promise<RunnerSetup> {
    const setup = new RunnerSetup(graph);
    graph.snapshot.prefetch(setup.files);
    await graph.prepare(setup.files);
    return setup;
  }

  /** A file's settings; nothing if it has none or cannot be read. */
  settings(path: string): unknown {
    return remember(this.data, path, () => {
      try {
        return [MAKEFILE, SHELL_SCRIPT, BUILD_FILE].some((pattern) => pattern.test(path)) ||
          !this.graph.snapshot.files.has(path)
          ? undefined
          : readSettings(this.graph, path);
      } catch (error) {
        this.problems.set(path, messageOf(error).split("\n")[0]!);
        return undefined;
      }
    });
  }

  readonly checks = once(async (): Promise<Checks> => {
    const holders = this.files.filter((path) => !this.graph.has(path));
    return new Checks(
      holders.flatMap((path) => scriptsIn(path, this.graph.snapshot.text(path) ?? "", this.settings(path))),
      await loadShell(),
    );
  });

  collectorsAt(folder: string): Collector[] {
    return remember(this.collectorsByFolder, folder, () =>
      (this.byFolder().get(folder) ?? [])
        .filter((path) => SETTINGS.test(path) && !path.endsWith("conftest.py"))
        .flatMap((path) => collectorsIn(path, this.settings(path))),
    );
  }

  /** Nothing if some runner loads the file, or if that cannot be told. */
  omissionOf(path: string): Omission | undefined {
    const convention = CONVENTIONS.find(([language]) => language.test(path));
    if (convention) return convention[1].test(path) ? undefined : { file: path, pattern: undefined };
    const collectors = this.collectorsFor(path);
    const verdicts = collectors.map((collector): Omission | undefined => {
      const relative = pathFrom(collector.folder, path);
      const isIncluded = isWithin(path, collector.folder) && collector.includes(relative);
      const pattern = isIncluded ? collector.excludes(relative) : undefined;
      return isIncluded && pattern === undefined ? undefined : { file: collector.file, pattern };
    });
    if (verdicts.length > 0 && verdicts.every(Boolean))
      return verdicts.find((omission) => omission!.pattern) ?? verdicts[0];
    return path.endsWith(".py") ? this.ignoredByConftest(path) : undefined;
  }

  private collectorsFor(path: string): Collector[] {
    const folders = foldersAbove(path);
    const isPython = path.endsWith(".py");
    if (!isPython && !/\.[cm]?[jt]sx?$/.test(path)) return [];
    const all = folders
      .flatMap((folder) => this.collectorsAt(folder))
      .filter(({ runner }) => (runner === "pytest") === isPython);
    if (isPython)
      return all.length > 0 ? all.slice(0, 1) : [defaultCollector("pytest", ""), defaultCollector("unittest", "")];
    // The nearest config of each runner speaks for it.
    const nearest = all.filter(
      ({ runner, file }) =>
        folderOf(file) === folderOf(all.find((other) => other.runner.split(" ")[0] === runner.split(" ")[0])!.file),
    );
    const manifests = folders
      .map((folder) => joinPath(folder, "package.json"))
      .filter((file) => this.graph.snapshot.files.has(file));
    const unconfigured = Object.entries(SCRIPT_RUNNERS).flatMap(([runner, pattern]) => {
      const manifest = manifests.find((file) =>
        pattern.test(JSON.stringify(["scripts", "devDependencies"].map((key) => valueAt(this.settings(file), key)))),
      );
      return manifest && !all.some((collector) => collector.runner.startsWith(runner))
        ? defaultCollector(runner, manifest)
        : [];
    });
    return [...nearest, ...unconfigured];
  }

  private ignoredByConftest(path: string): Omission | undefined {
    for (const folder of foldersAbove(path)) {
      const file = joinPath(folder, "conftest.py");
      if (!this.graph.snapshot.text(file)?.includes("collect_ignore")) continue;
      const patterns = ["collect_ignore", "collect_ignore_glob"].flatMap(
        (key) => textsOf(valueAt(this.settings(file), key)) ?? [],
      );
      const pattern = patterns.find(
        (glob) => glob !== COMPUTED && globbed([glob, glob.replace(/^\*/, "**/*")])(pathFrom(folder, path)),
      );
      if (pattern) return { file, pattern };
    }
    return undefined;
  }
}
