import { existsSync } from "node:fs";
import { join } from "node:path";
import type { TestAdapter } from "../model.ts";
import { junitOutcomes } from "./reports.ts";
import { program, Tally } from "./tools.ts";

/** It sends requests, so it runs only against the URL that the user gives, never one that a schema names. */
export const schemathesis: TestAdapter = {
  id: "schemathesis",
  ...program("schemathesis", ["schemathesis", "--version"], "Install Schemathesis 4, and put it on PATH."),
  capabilities: () => ({ kinds: ["api_schema"], languages: ["openapi"], supportsJunit: true }),
  discover: ({ files }) =>
    files
      .filter((file) => /(^|\/)(openapi|swagger)[^/]*\.(json|ya?ml)$/.test(file))
      .map((testId) => ({ testId, kind: "api_schema" })),
  async run(tests, context) {
    const { url, scratch, project } = context;
    if (!url)
      return tests.map(({ testId }) => ({
        testId,
        status: "skipped",
        message: "Give --url to test a running service.",
      }));
    for (const [index, { testId }] of tests.entries()) {
      const [report, tally] = [join(scratch, `${index}.xml`), new Tally(context)];
      const flags = [`--url=${url}`, "--report=junit", `--report-junit-path=${report}`];
      const exit = await context.exec(["schemathesis", "run", join(project.root, testId), ...flags, ...context.args]);
      const seed = /^Seed: (\d+)/m.exec(exit.output)?.[1];
      for (const outcome of await junitOutcomes(
        context,
        [report].filter((file) => existsSync(file)),
      ))
        tally.add({ ...outcome, testId: `${testId}::${outcome.titles![1]}`, kind: "api_schema", file: testId, seed });
      tally.close(exit);
    }
    return [];
  },
};
