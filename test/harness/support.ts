import type { Repository } from "../support/repository.ts";

export const nodeTests = (body: string) =>
  `import { test } from "node:test";\nimport assert from "node:assert";\n${body}\n`;

export const SHOP = {
  "package.json": '{ "type": "module" }',
  "src/price.js": "export function total(net) {\n  return net * 2;\n}\nexport function unused() {\n  return 0;\n}\n",
  "src/name.js": "export function greet(name) {\n  return `Hi ${name}`;\n}\n",
  "test/price.test.js": nodeTests(
    'import { total } from "../src/price.js";\ntest("doubles", () => {\n  assert.equal(total(2), 4);\n});',
  ),
  "test/name.test.js": nodeTests(
    'import { greet } from "../src/name.js";\ntest("greets", () => {\n  assert.equal(greet("A"), "Hi A");\n});',
  ),
};

/** The JSON that a command prints, with its exit status, and each result's status by id. */
export function ask(repo: Repository, ...args: string[]) {
  const { status, stdout, stderr } = repo.holdfast(...args, "--json");
  if (!stdout) throw new Error(stderr);
  const report = JSON.parse(stdout);
  return {
    ...report,
    exit: status,
    statuses: Object.fromEntries(report.results?.map((result) => [result.testId, result.status]) ?? []),
  };
}
