import type { TestAdapter } from "../model.ts";
import { EMIT, runReported } from "./events.ts";
import { discoverScripts } from "./javascript.ts";
import { absoluteFiles, escapeRegExp, npmPackage, scratchFile } from "./tools.ts";

const REPORTER = `const fs = require("node:fs");
${EMIT}
const STATUSES = { expected: "pass", unexpected: "fail", flaky: "warn", skipped: "skipped" };
module.exports = class {
  onTestEnd(test, result) {
    if (test.outcome() === "unexpected" && result.retry < test.retries) return;
    const [, variant, , ...titles] = test.titlePath();
    emit({
      file: test.location.file, line: test.location.line, variant, titles, status: STATUSES[test.outcome()],
      duration: result.duration / 1000, message: text(result.errors), artifacts: result.attachments.flatMap(({ path }) => path ?? []),
    });
  }
  onError(error) { emit({ file: error.location?.file, status: "error", message: text([error]) }); }
};`;

const { command, ...presence } = npmPackage("@playwright/test");

export const playwright: TestAdapter = {
  id: "playwright",
  ...presence,
  capabilities: () => ({ kinds: ["acceptance"], languages: ["javascript", "typescript"] }),
  discover: (project) => discoverScripts(project, "playwright"),
  run(tests, context) {
    const files = context.whole ? [] : absoluteFiles(context, tests).map((file) => `${escapeRegExp(file)}$`);
    const reporter = `--reporter=${scratchFile(context, "reporter.cjs", REPORTER)}`;
    return runReported(context, [
      ...command(context),
      "test",
      ...files,
      reporter,
      "--pass-with-no-tests",
      ...context.args,
    ]);
  },
};
