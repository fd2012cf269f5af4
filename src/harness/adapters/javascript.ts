/** Which JavaScript engine a test file belongs to, and how to ask one for single tests. */
import { posix } from "node:path";
import { groupBy } from "../../report/collections.ts";
import type { ProjectFiles, RunContext, TestDefinition, Wanted } from "../model.ts";
import { type Event, runReported } from "./events.ts";
import { absoluteFiles, escapeRegExp, fileTest, foldersAbove, foldersWith } from "./tools.ts";

type Engine = "vitest" | "jest" | "node-test" | "playwright";
type Owner = [engine: Engine, folder: string];

const SCRIPT = /\.[cm]?[jt]sx?$/;
const TEST_NAME = /[.\-_](test|spec)\.\w+$|(^|\/)__tests__\//;
const MAYBE_TEST = /(^|\/)(tests?\/|test[.-][^/]*$)/;
const EXTENSIONS = ["ts", "js", "mts", "mjs", "cts", "cjs", "json"];
const MAX_PATTERN = 30_000;

export function configOf(project: ProjectFiles, folder: string, stem: string): string | undefined {
  return EXTENSIONS.map((extension) => posix.join(folder, `${stem}.${extension}`)).find((path) => project.has(path));
}

/** How strongly a folder claims an engine: 3 for all packages below it, 2 by config or script, 1 by dependency. */
function claimOf(project: ProjectFiles, folder: string, engine: "vitest" | "jest"): number {
  const config = configOf(project, folder, `${engine}.config`);
  if (
    configOf(project, folder, `${engine}.workspace`) ||
    (config && /\b(projects|workspace)\s*:/.test(project.read(config)))
  )
    return 3;
  const manifest = project.read(posix.join(folder, "package.json"));
  if (config || new RegExp(`"test[^"]*"\\s*:\\s*"[^"]*\\b${engine}\\b|"${engine}"\\s*:\\s*\\{`).test(manifest))
    return 2;
  return manifest.includes(`"${engine}"`) ? 1 : 0;
}

function ownerOf(project: ProjectFiles, file: string): Owner | undefined {
  const text = project.read(file);
  const names = (module: string): boolean => text.includes(`"${module}"`) || text.includes(`'${module}'`);
  const packages = [...new Set([...foldersWith(project, file, "package.json"), "."])];
  if (names("node:test") && (TEST_NAME.test(file) || !/(^|[/._-])(helpers?|utils?|support|setup)[/._-]/.test(file)))
    return ["node-test", packages[0]!];
  if (!TEST_NAME.test(file)) return undefined;
  const browser = foldersAbove(file).find((folder) => configOf(project, folder, "playwright.config"));
  if (names("@playwright/test") || (browser && !names("vitest") && /(^|\/)(e2e|playwright)\//.test(file)))
    return ["playwright", browser ?? packages[0]!];
  const engines = names("vitest")
    ? (["vitest"] as const)
    : names("@jest/globals")
      ? (["jest"] as const)
      : (["vitest", "jest"] as const);
  const claims = packages.flatMap((folder) =>
    engines.map((engine) => ({ owner: [engine, folder] as Owner, claim: claimOf(project, folder, engine) })),
  );
  const nearest = claims.find(({ claim }) => claim >= 2) ?? claims.find(({ claim }) => claim === 1);
  const shared = claims.findLast(({ claim, owner }) => claim === 3 && owner[0] === nearest?.owner[0]);
  return (shared ?? nearest)?.owner ?? (engines.length === 1 ? [engines[0], packages[0]!] : undefined);
}

const found = new WeakMap<ProjectFiles, Map<Engine, { file: string; owner: Owner }[]>>();

export function discoverScripts(project: ProjectFiles, engine: Engine): TestDefinition[] {
  if (!found.has(project)) {
    const candidates = project.files.filter(
      (file) => SCRIPT.test(file) && (TEST_NAME.test(file) || MAYBE_TEST.test(file)),
    );
    const owned = candidates.flatMap((file) =>
      [ownerOf(project, file)].flatMap((owner) => (owner ? { file, owner } : [])),
    );
    found.set(
      project,
      groupBy(owned, ({ owner }) => owner[0]),
    );
  }
  const usual = engine === "playwright" ? "acceptance" : "unit";
  const tests = (found.get(project)!.get(engine) ?? []).map(({ file, owner }) =>
    fileTest(project, file, owner[1], usual),
  );
  // A config may give its tests names that no convention knows.
  const isConfigured = (engine === "vitest" || engine === "jest") && configOf(project, ".", `${engine}.config`);
  return tests.length === 0 && isConfigured ? [{ testId: engine, kind: usual }] : tests;
}

const patternOf = (tests: readonly Wanted[]): string =>
  `^\\s*(?:${[...new Set(tests.map(({ titles }) => titles!.map(escapeRegExp).join(" (?:> )?")))].join("|")})$`;

/**
 * Runs Vitest or Jest. Their name filter holds for all files at once, so files with selected tests run apart.
 * A file in which a name finds nothing then runs whole, since the test may have another name when it runs.
 */
export async function runByName(
  tests: readonly TestDefinition[],
  context: RunContext,
  start: (args: string[]) => string[],
  after: () => Promise<void>,
): Promise<void> {
  const launch = async (
    own: readonly TestDefinition[],
    args: string[],
    keep: (event: Event) => boolean,
  ): Promise<void> => {
    const files = new Set(own.flatMap((test) => test.files ?? []));
    const isAsked = ({ file }: Event): boolean => !file || files.size === 0 || files.has(file);
    await runReported(context, start([...args, ...absoluteFiles(context, own)]), {
      keep: (event) => isAsked(event) && keep(event),
    });
    await after();
  };
  if (context.whole) return launch([], [], () => true);
  const candidates = tests.filter(({ only }) => only?.every(({ dynamic }) => !dynamic));
  const pattern = patternOf(candidates.flatMap(({ only }) => only!));
  const named = pattern.length > MAX_PATTERN ? [] : candidates;
  const keyOf = ({ file, titles }: Pick<Event, "file" | "titles">): string => `${file} ${titles?.join(" ")}`;
  const [asked, seen, loaded] = [
    new Set(named.flatMap(({ only }) => only!.map(keyOf))),
    new Set<string>(),
    new Set<string | undefined>(),
  ];
  if (named.length > 0) {
    await launch(named, [`--testNamePattern=${pattern}`], (event) => {
      if (event.titles) loaded.add(event.file);
      const isKept = !event.titles || asked.has(keyOf(event)) || event.status !== "skipped";
      if (isKept) seen.add(keyOf(event));
      return isKept;
    });
  }
  const isMissed = (wanted: Wanted): boolean => loaded.has(wanted.file) && !seen.has(keyOf(wanted));
  const rest = tests.filter((test) => !named.includes(test) || test.only!.some(isMissed));
  if (rest.length > 0) await launch(rest, [], (event) => !seen.has(keyOf(event)));
}
