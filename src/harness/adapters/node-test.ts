import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { TestAdapter } from "../model.ts";
import { EMIT, runReported } from "./events.ts";
import { discoverScripts } from "./javascript.ts";
import { absoluteFiles, scratchFile } from "./tools.ts";

// A file that fails to load, or holds no test, is reported as a test with the file's name.
const REPORTER = `import fs from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
${EMIT}
export default async function* (events) {
  const [open, stderr] = [[], new Map()];
  for await (const { type, data } of events) {
    if (type === "test:start") open.splice(data.nesting, Infinity, data.name);
    if (type === "test:stderr") stderr.set(resolve(data.file), ((stderr.get(resolve(data.file)) ?? "") + data.message + "\\n").slice(-4000));
    if (type === "test:coverage") {
      const records = data.summary.files.map(({ path, lines = [] }) => ["SF:" + path, ...lines.map(({ line, count }) => "DA:" + line + "," + count)]);
      fs.writeFileSync(process.env.HOLDFAST_LCOV, records.flat().join("\\n"));
    }
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { error, duration_ms: duration, type: form } = data.details;
    const file = data.file?.startsWith("file:") ? fileURLToPath(data.file) : (data.file ?? data.name);
    const message = error ? text([error.cause ?? error]) : "";
    const titles = [...open.slice(0, data.nesting), data.name];
    if (resolve(data.name) === resolve(file)) {
      if (error) emit({ file, status: "error", message: stderr.get(resolve(file)) ?? message });
    } else if (form === "suite") {
      if (error && error.failureType !== "subtestsFailed") emit({ file, titles, status: "error", message });
    } else {
      const status = data.skip || data.todo ? "skipped" : error ? "fail" : "pass";
      emit({ file, titles, line: data.line, status, duration: duration / 1000, message });
    }
  }
}`;

export const nodeTest: TestAdapter = {
  id: "node-test",
  capabilities: () => ({
    kinds: ["unit", "integration", "acceptance"],
    languages: ["javascript", "typescript"],
    supportsCoverage: true,
  }),
  available: () => true,
  version: () => process.versions.node,
  discover: (project) => discoverScripts(project, "node-test"),
  async run(tests, context) {
    const [reporter, lcov] = [
      pathToFileURL(scratchFile(context, "reporter.mjs", REPORTER)),
      join(context.scratch, "lcov.info"),
    ];
    const files = absoluteFiles(context, tests);
    const flags = [
      ...context.args,
      "--test",
      `--test-reporter=${reporter}`,
      ...(context.coverage ? ["--experimental-test-coverage"] : []),
    ];
    await runReported(context, [process.execPath, ...flags, ...files], { env: { HOLDFAST_LCOV: lcov } });
    await context.addCoverage(lcov);
  },
};
