import { existsSync } from "node:fs";
import { delimiter, join, posix } from "node:path";
import { KINDS, type ProjectFiles, type RunContext, type TestAdapter, type TestDefinition } from "../model.ts";
import { type Reporting, runReported } from "./events.ts";
import { PLUGIN } from "./pytest-plugin.ts";
import { pythonFolderOf, pythonOf, pythonPackage, versionOf } from "./python.ts";
import { fileTest, scratchFile } from "./tools.ts";

const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const CONFIGS = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];
const NO_TESTS = 5;
const OWN_ENGINES = new Set(["mutation", "coverage", "api_schema", "formal", "compile_fail"]);

function launch(
  context: RunContext,
  plan: object,
  args: readonly string[],
  { env, keep }: Reporting = {},
): Promise<void> {
  const { project, cwd, copy, scratch } = context;
  const kinds = project.files
    .filter((file) => file.endsWith(".py"))
    .map((file) => [join(project.root, file), project.kindOf(file)]);
  scratchFile(context, "holdfast_pytest.py", PLUGIN);
  scratchFile(
    context,
    "plan.json",
    JSON.stringify({ ...plan, copy, known: KINDS, wanted: context.kinds, kinds: Object.fromEntries(kinds) }),
  );
  // A copy comes before any installed version of the project.
  const own = copy ? [join(cwd, "src"), cwd].filter((folder) => existsSync(folder)) : [];
  const PYTHONPATH = [scratch, ...own, process.env.PYTHONPATH].filter(Boolean).join(delimiter);
  const command = [
    pythonOf(context),
    "-m",
    "pytest",
    "-p",
    "holdfast_pytest",
    "-q",
    "--continue-on-collection-errors",
    ...args,
    ...context.args,
  ];
  return runReported(context, command, { env: { ...env, PYTHONPATH }, keep, harmless: [NO_TESTS], separator: "::" });
}

function discover(project: ProjectFiles): TestDefinition[] {
  const files = project.files.filter((file) => TEST_FILE.test(file));
  // A config may give its tests names that no convention knows.
  const isConfigured = CONFIGS.some((file) => /^\s*python_files\b/m.test(project.read(file)));
  if (files.length === 0 && isConfigured) return [{ testId: "pytest", kind: "unit", mixed: true }];
  return files.map((file) => ({ ...fileTest(project, file, pythonFolderOf(project, file)), mixed: true }));
}

export const pytest: TestAdapter = {
  id: "pytest",
  ...pythonPackage("pytest"),
  capabilities: () => ({
    kinds: KINDS.filter((kind) => !OWN_ENGINES.has(kind)),
    languages: ["python"],
    supportsCoverage: true,
  }),
  discover,
  async listFiles(context) {
    const files: string[] = [];
    const keep: Reporting["keep"] = ({ file }) => {
      if (file) files.push(file);
      return false;
    };
    await launch({ ...context, report: () => {} }, { list: true }, ["--collect-only"], { keep });
    return files;
  },
  async run(tests, context) {
    const { project, whole, scratch, folder } = context;
    const chosen = tests.map(({ testId, only }) => [
      join(project.root, testId),
      only?.map(({ titles }) => titles) ?? null,
    ]);
    const report = join(scratch, "coverage.xml");
    const sources = project.files.some((file) => file.startsWith(posix.join(folder, "src/"))) ? "src" : ".";
    const measures = context.coverage && (await versionOf(context, "pytest_cov")) !== undefined;
    const args = measures ? [`--cov=${sources}`, `--cov-report=xml:${report}`, "--cov-fail-under=0"] : [];
    const env = measures ? { COVERAGE_FILE: join(scratch, ".coverage") } : undefined;
    await launch(context, { files: whole ? null : Object.fromEntries(chosen) }, args, { env });
    await context.addCoverage(report);
  },
};
