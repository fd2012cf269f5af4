/** What a repository is made of and used with. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Revision } from "../../graph/workspace.ts";
import { compareText, groupBy } from "../../report/collections.ts";
import { tryGit } from "../../repo/git.ts";
import { VENDOR_NAMES, type VendorName, VENDORS } from "../hooks/vendors.ts";

export interface Survey {
  languages: string[];
  testRunners: string[];
  ci: "github" | "gitlab" | null;
}

/** Test runners by the package that tests import. */
const RUNNER_PACKAGES: Record<string, string> = {
  vitest: "vitest",
  "@jest/globals": "jest",
  "node:test": "node:test",
  "bun:test": "bun test",
  ava: "ava",
  "@playwright/test": "playwright",
  pytest: "pytest",
  unittest: "unittest",
};
/** Test runners by the name of a file that calls for them. */
const RUNNER_FILES: Record<string, RegExp> = {
  vitest: /^vitest\.(config|workspace)\./,
  jest: /^jest\.config\./,
  mocha: /^\.mocharc\./,
  pytest: /^(conftest\.py|pytest\.ini)$/,
  "go test": /_test\.go$/,
  "cargo test": /^Cargo\.toml$/,
  junit: /^(pom\.xml|build\.gradle(\.kts)?)$/,
  exunit: /_test\.exs$/,
  rspec: /^\.rspec$/,
  phpunit: /^phpunit\.xml/,
};
const RUNNER_DEPENDENCIES = ["vitest", "jest", "mocha", "ava"];

export async function survey(revision: Revision): Promise<Survey> {
  const { graph } = revision;
  const sources = graph.files().filter((path) => revision.reportsOn(path));
  const byLanguage = [...groupBy(sources, (path) => graph.languageOf(path)!.name)];
  return {
    languages: byLanguage.sort((a, b) => b[1].length - a[1].length || compareText(a[0], b[0])).map(([name]) => name),
    testRunners: runnersOf(revision, sources),
    ci: await hostOf(revision.project.requireRepository().root),
  };
}

function runnersOf({ graph, project }: Revision, sources: readonly string[]): string[] {
  const tests = sources.filter((path) => graph.languageOf(path)!.isTestFile(path));
  const packages = new Set(
    tests.flatMap((path) =>
      graph.edgesIn(path).flatMap(({ kind, name }) => (kind === "imports" ? name.replace(/:[^:]*$/, "") : [])),
    ),
  );
  const names = [...graph.snapshot.files.keys()]
    .filter((path) => project.contains(path))
    .map((path) => path.split("/").at(-1)!);
  const manifest = graph.snapshot.text(project.inRepository("package.json")) ?? "";
  const runners = [
    ...Object.entries(RUNNER_PACKAGES).flatMap(([name, runner]) => (packages.has(name) ? runner : [])),
    ...Object.entries(RUNNER_FILES).flatMap(([runner, pattern]) =>
      names.some((name) => pattern.test(name)) ? runner : [],
    ),
    ...RUNNER_DEPENDENCIES.filter((name) => manifest.includes(`"${name}":`)),
  ];
  return [...new Set(runners)].sort();
}

async function hostOf(root: string): Promise<Survey["ci"]> {
  if (existsSync(join(root, ".github/workflows"))) return "github";
  if (existsSync(join(root, ".gitlab-ci.yml"))) return "gitlab";
  const { stdout } = await tryGit(root, ["config", "remote.origin.url"]);
  return (["github", "gitlab"] as const).find((host) => stdout.includes(host)) ?? null;
}

/** Those that the repository or this machine shows signs of. If the repository shows none, any may come. */
export function likelyAgents(root: string): VendorName[] {
  const inRepository = (name: VendorName): boolean => VENDORS[name].signs.some((sign) => existsSync(join(root, sign)));
  const onPath = (name: VendorName): boolean =>
    (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, VENDORS[name].program)));
  return VENDOR_NAMES.some(inRepository)
    ? VENDOR_NAMES.filter((name) => inRepository(name) || onPath(name))
    : VENDOR_NAMES;
}
