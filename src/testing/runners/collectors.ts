/** Which files each runner loads, by its settings or its defaults. */
import picomatch from "picomatch";
import { fileNameOf, folderOf, joinPath } from "../../languages/paths.ts";
import { COMPUTED, isTable, textsOf, valueAt } from "./settings.ts";
import { selectionOf, TOOLS } from "./tools.ts";

export interface Collector {
  runner: string;
  /** The file that sets it up, and the folder to which its paths are relative. */
  file: string;
  folder: string;
  includes(path: string): boolean;
  /** The setting that leaves a file out, if one does. */
  excludes(path: string): string | undefined;
  /** Settings that pick tests by name or mark. */
  filters: string[];
}

type Test = (path: string) => boolean;

const SCRIPT = "?([cm])[jt]s?(x)";
const DEFAULTS: Record<string, string[]> = {
  vitest: [`**/*.{test,spec}.${SCRIPT}`, `**/*.{test,spec}-d.${SCRIPT}`],
  jest: [`**/__tests__/**/*.${SCRIPT}`, `**/?(*.)+(spec|test).${SCRIPT}`],
  playwright: [`**/*.{test,spec}.${SCRIPT}`],
  node: [`**/test/**/*.${SCRIPT}`, `**/{*.test,*-test,*_test,test-*,test}.${SCRIPT}`],
  bun: [`**/*{.,_}{test,spec}.${SCRIPT}`],
  pytest: ["test_*.py", "*_test.py"],
  unittest: ["**/test*.py"],
};

/** A path within a folder, relative to it. */
export function pathFrom(folder: string, path: string): string {
  return folder === "" ? path : path.slice(folder.length + 1);
}

export function globbed(globs: readonly string[]): Test {
  if (globs.includes(COMPUTED)) return () => true;
  const clean = globs
    .map((glob) => glob.replace(/^(!?)(<rootDir>|\.)\//, "$1").replace(/\/$/, ""))
    .filter((glob) => glob !== "" && glob !== "!");
  const [wanted, unwanted] = [
    clean.filter((glob) => !glob.startsWith("!")),
    clean.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
  ];
  return picomatch(
    wanted.flatMap((glob) => (glob === "." || glob === "<rootDir>" ? "**" : [glob, `${glob}/**`])),
    { dot: true, ignore: unwanted },
  );
}

/** A user's pattern as Jest reads it. One that this engine cannot read matches nothing. */
export function searched(pattern: string): Test {
  try {
    const expression = new RegExp(pattern.replace("<rootDir>", ""));
    return (path) => expression.test(`/${path}`);
  } catch {
    return () => false;
  }
}

function firstMatch(
  patterns: readonly string[] | undefined,
  test: (pattern: string) => Test = (glob) => globbed([glob]),
): Collector["excludes"] {
  const tests = (patterns ?? [])
    .filter((pattern) => pattern !== COMPUTED)
    .map((pattern) => [pattern, test(pattern)] as const);
  return (path) => tests.find(([, matches]) => matches(path))?.[0];
}

function within(folders: readonly string[] | undefined, includes: Test): Test {
  const isInside = folders?.length ? globbed(folders) : () => true;
  return (path) => isInside(path) && includes(path);
}

type Rules = Pick<Collector, "includes" | "excludes" | "filters"> & { root?: unknown };

const named = (key: string, value: unknown): string[] =>
  typeof value === "string" && value !== COMPUTED && value !== "" ? [`${key} ${value}`] : [];

function vitest(config: unknown, inherited?: unknown): Rules[] {
  const setting = (key: string): unknown => valueAt(config, "test", key);
  const listed = (key: string): string[] | undefined => {
    const lists = [textsOf(setting(key)), textsOf(valueAt(inherited, "test", key))].filter(
      (items) => items !== undefined,
    );
    return lists.length > 0 ? lists.flat() : undefined;
  };
  const projects = Array.isArray(config) ? config : (setting("projects") ?? setting("workspace"));
  if (Array.isArray(projects)) {
    // A project given as a folder has its own config, or else the defaults.
    const elsewhere = (textsOf(projects) ?? []).map((glob): Rules => ({
      includes: within([glob.replace(/\/[^/]*config[^/]*$/, "")], globbed(DEFAULTS.vitest!)),
      excludes: () => undefined,
      filters: [],
    }));
    return [
      ...projects.filter(isTable).flatMap((project) => vitest(project, project.extends ? config : undefined)),
      ...elsewhere.map((rules) => ({ ...rules, root: COMPUTED })),
    ];
  }
  const includes = globbed([
    ...(listed("include") ?? DEFAULTS.vitest!),
    ...(textsOf(valueAt(setting("typecheck"), "include")) ?? [DEFAULTS.vitest![1]!]),
  ]);
  return [
    {
      includes,
      excludes: firstMatch(listed("exclude")),
      filters: named("testNamePattern", setting("testNamePattern")),
      root: setting("dir") ?? setting("root") ?? valueAt(config, "root"),
    },
  ];
}

function jest(config: unknown): Rules[] {
  const texts = (key: string): string[] | undefined => textsOf(valueAt(config, key));
  const projects = valueAt(config, "projects");
  if (Array.isArray(projects) && projects.every(isTable)) return projects.flatMap(jest);
  const patterns = texts("testRegex")?.map(searched);
  const includes = patterns
    ? (path: string): boolean => patterns.some((matches) => matches(path))
    : globbed(texts("testMatch") ?? DEFAULTS.jest!);
  const excludes = firstMatch(
    [...(texts("testPathIgnorePatterns") ?? []), ...(texts("modulePathIgnorePatterns") ?? [])],
    searched,
  );
  return [
    {
      includes: within(texts("roots"), includes),
      excludes,
      filters: named("testNamePattern", valueAt(config, "testNamePattern")),
      root: valueAt(config, "rootDir"),
    },
  ];
}

function playwright(config: unknown): Rules[] {
  const either = (pattern: string): Test =>
    pattern.includes("*") && !/\.\*/.test(pattern) ? globbed([`**/${pattern}`]) : searched(pattern);
  const patterns = textsOf(valueAt(config, "testMatch"))?.map(either) ?? [globbed(DEFAULTS.playwright!)];
  const filters = ["grep", "grepInvert"].flatMap((key) => named(key, valueAt(config, key)));
  return [
    {
      includes: (path) => patterns.some((matches) => matches(path)),
      excludes: firstMatch(textsOf(valueAt(config, "testIgnore")), either),
      filters,
      root: valueAt(config, "testDir"),
    },
  ];
}

/** Mocha and AVA are usually told their files on the command line, so without a list anything may be loaded. */
function listing(config: unknown): Rules[] {
  const excludes = firstMatch(textsOf(valueAt(config, "ignore") ?? valueAt(config, "exclude")));
  const files = textsOf(valueAt(config, "spec") ?? valueAt(config, "files"));
  return [
    {
      includes: files ? globbed(files) : () => true,
      excludes,
      filters: ["grep", "fgrep", "match"].flatMap((key) => named(key, valueAt(config, key))),
    },
  ];
}

function pytest(options: unknown): Rules[] {
  const texts = (key: string): string[] | undefined => textsOf(valueAt(options, key), /\s+/);
  const addopts = valueAt(options, "addopts");
  const words =
    typeof addopts === "string"
      ? (addopts.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/["']/g, ""))
      : (textsOf(addopts) ?? []);
  const { ignored, filters, disarmedBy } = selectionOf(
    TOOLS.pytest!,
    words.flatMap((word) => /^(-[km]) (.*)/.exec(word)?.slice(1) ?? word),
  );
  const isNamed = globbed(texts("python_files") ?? DEFAULTS.pytest!);
  const skipped = firstMatch(texts("norecursedirs"), (glob) => globbed([`**/${glob}`]));
  const renamed = ["python_functions", "python_classes"].flatMap((key) =>
    texts(key)?.some((prefix) => /^(test_?|Test)?\*?$/.test(prefix)) === false ? named(key, texts(key)!.join(" ")) : [],
  );
  return [
    {
      includes: within(texts("testpaths"), (path) => isNamed(fileNameOf(path)) || isNamed(path)),
      excludes: (path) =>
        disarmedBy ??
        firstMatch(ignored, (glob) => globbed([glob, glob.replace(/^\*/, "**/*")]))(path) ??
        skipped(folderOf(path)),
      filters: [...filters, ...renamed],
    },
  ];
}

/** The runners that a settings file sets up. */
export function collectorsIn(file: string, data: unknown): Collector[] {
  const name = fileNameOf(file);
  const pytestOptions =
    valueAt(data, "tool", "pytest", "ini_options") ??
    valueAt(data, "tool", "pytest") ??
    valueAt(data, "pytest") ??
    valueAt(data, "tool:pytest");
  const inManifest = (key: string): unknown => (name === "package.json" ? valueAt(data, key) : undefined);
  const setups: [runner: string, config: unknown, read: (config: unknown) => Rules[]][] = [
    [
      "vitest",
      name.startsWith("vitest") || (name.startsWith("vite.") && valueAt(data, "test")) ? data : undefined,
      vitest,
    ],
    ["jest", name.startsWith("jest") ? data : inManifest("jest"), jest],
    ["playwright", name.startsWith("playwright") ? data : undefined, playwright],
    ["mocha", name.startsWith(".mocharc") ? data : inManifest("mocha"), listing],
    ["ava", name.startsWith("ava") ? data : inManifest("ava"), listing],
    ["pytest", name.endsWith(".json") ? undefined : pytestOptions, pytest],
  ];
  return setups.flatMap(([runner, config, read]) =>
    (config === undefined ? [] : read(config)).map(({ root, ...rules }) => ({
      ...rules,
      runner: root === COMPUTED ? `${runner} project` : runner,
      file,
      folder: typeof root === "string" && root !== COMPUTED ? joinPath(folderOf(file), root) : folderOf(file),
    })),
  );
}

export function defaultCollector(runner: string, file: string): Collector {
  const includes =
    runner === "pytest" ? pytest({})[0]!.includes : DEFAULTS[runner] ? globbed(DEFAULTS[runner]) : () => true;
  return { runner, file, folder: folderOf(file), includes, excludes: () => undefined, filters: [] };
}
