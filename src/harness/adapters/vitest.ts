import { join } from "node:path";
import type { RunContext, TestAdapter } from "../model.ts";
import { textOf } from "../project.ts";
import { EMIT } from "./events.ts";
import { discoverScripts, runByName } from "./javascript.ts";
import { findUpward, inProject, npmPackage, scratchFile } from "./tools.ts";

// Vitest 3 and later tell of each test as it ends. Earlier versions only call onFinished.
const REPORTER = `import fs from "node:fs";
${EMIT}
const told = new Set();
const titles = (task) => (task.suite && task.suite !== task.file && !task.suite.filepath ? [...titles(task.suite), task.name] : [task.name]);
function tell(task) {
  if (told.has(task)) return;
  told.add(task);
  const { state, errors, duration = 0, retryCount } = task.result ?? {};
  const file = task.file ?? task;
  const place = { file: file.filepath, variant: file.projectName || undefined, line: task.location?.line };
  if (task.tasks) {
    task.tasks.forEach(tell);
    if (errors?.length) emit({ ...place, titles: task.filepath ? undefined : titles(task), status: "error", message: text(errors) });
    return;
  }
  const status = state === "pass" ? (retryCount ? "warn" : "pass") : state === "fail" ? "fail" : "skipped";
  emit({ ...place, titles: titles(task), status, duration: duration / 1000, message: text(errors) });
}
function end(files = [], errors = []) {
  files.forEach(tell);
  if (errors.length > 0 && !told.has(end)) emit({ titles: ["(unhandled error)"], status: "error", message: text(errors) });
  told.add(end);
}
export default class {
  onTestCaseResult({ task }) { if (task) tell(task); }
  onTestModuleEnd({ task }) { if (task) tell(task); }
  onTestRunEnd(modules, errors) { end(modules.flatMap(({ task }) => task ?? []), errors); }
  onFinished(files, errors) { end(files, errors); }
}`;

const { command, ...presence } = npmPackage("vitest");

function coverageArgs(context: RunContext): string[] {
  const providers = ["v8", "istanbul"].filter(
    (name) => context.coverage && findUpward(context, `node_modules/@vitest/coverage-${name}`),
  );
  if (providers.length === 0) return ["--coverage.enabled=false"];
  const settings = [
    "enabled",
    "reportOnFailure",
    "reporter=lcovonly",
    `reportsDirectory=${join(context.scratch, "coverage")}`,
  ];
  return [...settings, ...(providers.length === 1 ? [`provider=${providers[0]}`] : [])].map(
    (setting) => `--coverage.${setting}`,
  );
}

export const vitest: TestAdapter = {
  id: "vitest",
  ...presence,
  capabilities: () => ({
    kinds: ["unit", "integration", "acceptance"],
    languages: ["javascript", "typescript"],
    supportsCoverage: true,
  }),
  discover: (project) => discoverScripts(project, "vitest"),
  async listFiles(context) {
    // Before version 3, `list` may be taken for a filter, and start the tests.
    if (parseInt((await presence.version(context)) ?? "0") < 3) return undefined;
    const list = join(context.scratch, "files.json");
    const { code } = await context.exec([
      ...command(context),
      "list",
      "--filesOnly",
      `--json=${list}`,
      ...context.args,
    ]);
    return code === 0
      ? JSON.parse(textOf(list) || "[]").map(({ file }: { file: string }) => inProject(context, file))
      : undefined;
  },
  run(tests, context) {
    const reporter = `--reporter=${scratchFile(context, "reporter.mjs", REPORTER)}`;
    const start = [
      ...command(context),
      "run",
      "--passWithNoTests=true",
      ...coverageArgs(context),
      ...context.args,
      reporter,
    ];
    return runByName(
      tests,
      context,
      (args) => [...start, ...args],
      () => context.addCoverage(join(context.scratch, "coverage/lcov.info")),
    );
  },
};
