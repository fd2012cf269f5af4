import { isAbsolute, join } from "node:path";
import type { TestAdapter } from "../model.ts";
import { EMIT } from "./events.ts";
import { discoverScripts, runByName } from "./javascript.ts";
import { inProject, npmPackage, scratchFile } from "./tools.ts";

// Jest tells of a test as it ends only if it ran, so the end of its file supplies the others.
const REPORTER = `const fs = require("node:fs");
${EMIT}
const told = new Map();
const keyOf = (test, result) => [test.path, test.context?.config?.id, result.fullName].join(" ");
function tell(test, { ancestorTitles, title, status, duration, failureMessages, invocations, location }) {
  emit({
    file: test.path, variant: test.context?.config?.displayName?.name, titles: [...ancestorTitles, title], line: location?.line,
    status: status === "passed" ? (invocations > 1 ? "warn" : "pass") : status === "failed" ? "fail" : "skipped",
    duration: (duration ?? 0) / 1000, message: text(failureMessages),
  });
}
module.exports = class {
  onTestCaseResult(test, result) {
    // A failure may yet be retried.
    if (result.status !== "passed") return;
    told.set(keyOf(test, result), (told.get(keyOf(test, result)) ?? 0) + 1);
    tell(test, result);
  }
  onTestFileResult(test, { testResults, testExecError, failureMessage }) {
    for (const result of testResults) {
      const key = keyOf(test, result);
      if (result.status === "passed" && told.get(key) > 0) told.set(key, told.get(key) - 1);
      else tell(test, result);
    }
    if (testExecError) emit({ file: test.path, status: "error", message: failureMessage ?? text([testExecError]) });
  }
};`;

const { command, ...presence } = npmPackage("jest");

export const jest: TestAdapter = {
  id: "jest",
  ...presence,
  capabilities: () => ({
    kinds: ["unit", "integration", "acceptance"],
    languages: ["javascript", "typescript"],
    supportsCoverage: true,
  }),
  discover: (project) => discoverScripts(project, "jest"),
  async listFiles(context) {
    const files: string[] = [];
    const onLine = (line: string): void => void (isAbsolute(line) && files.push(inProject(context, line)));
    return (await context.exec([...command(context), "--listTests", ...context.args], { onLine })).code === 0
      ? files
      : undefined;
  },
  run(tests, context) {
    const folder = join(context.scratch, "coverage");
    const coverage = context.coverage
      ? ["--coverage", "--coverageReporters=lcovonly", `--coverageDirectory=${folder}`]
      : ["--coverage=false"];
    const reporter = `--reporters=${scratchFile(context, "reporter.cjs", REPORTER)}`;
    const start = [...command(context), reporter, ...coverage, ...context.args, "--passWithNoTests"];
    const byPath = (args: string[]): string[] =>
      args.length > 0 ? [...start, "--runTestsByPath=true", ...args] : start;
    return runByName(tests, context, byPath, () => context.addCoverage(join(folder, "lcov.info")));
  },
};
