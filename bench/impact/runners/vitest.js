// Runs a Vitest project with a probe in every function, and says what each test executed and how it ended.
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const SETUP = `
import { appendFileSync } from "node:fs";
import { afterAll, beforeEach } from "vitest";
const outside = new Set();
let current = outside;
globalThis.__probe = (id) => void current.add(id);
const ran = new Map();
beforeEach(({ task, onTestFinished }) => {
  ran.set(task, (current = new Set()));
  onTestFinished(() => void (current = outside));
});
afterAll(({}, file) => {
  const titles = (task) => (task.suite ? [...titles(task.suite), task.name] : [task.name]);
  const tests = [...ran].map(([task, ids]) => ({
    name: titles(task).join(" > "), line: task.location?.line, failed: task.result?.state === "fail", ran: [...ids],
  }));
  appendFileSync(process.env.RECORD, JSON.stringify({ file: file.name, outside: [...outside], tests }) + "\\n");
});`;

export const isSource = (path) => /\.[jt]sx?$/.test(path) && !/\.(test|spec|d)\./.test(path);

/** Each function, with the text that makes it start with `statement`. Lines keep their numbers. */
export function functionsIn(root, path, text) {
  // The repository's own Vite finds the functions, so that the truth owes nothing to Holdfast's reader.
  const { parseSync, Visitor } = createRequire(join(root, "index.js"))("vite");
  const found = [];
  const add = ({ body }) => {
    if (!body) return;
    const inserts = (statement) =>
      body.type === "BlockStatement"
        ? [[body.start + 1, `${statement};`]]
        : [
            [body.start, `{${statement}; return (`],
            [body.end, ")}"],
          ];
    found.push({ line: text.slice(0, body.start).split("\n").length, inserts });
  };
  new Visitor({ FunctionDeclaration: add, FunctionExpression: add, ArrowFunctionExpression: add }).visit(
    parseSync(path, text).program,
  );
  return found;
}

export const probe = (id) => `(globalThis).__probe?.(${id})`;
export const FAULT = `if (Date) throw new Error("planted")`;

/** Gives `use` a config with only the first inline project of the repository's, so that each test counts once. */
export async function withConfig(root, setupFiles, use) {
  const config = join(root, "record.config.js");
  writeFileSync(
    config,
    `import base from "./vitest.config.ts";
     const { projects = [], coverage, ...test } = base.test ?? {};
     const first = projects.find((project) => typeof project === "object") ?? {};
     const setupFiles = [...${JSON.stringify(setupFiles)}, ...[test.setupFiles ?? []].flat()];
     export default { ...base, oxc: first.oxc ?? base.oxc, test: { ...test, ...first.test, setupFiles, includeTaskLocation: true } };`,
  );
  try {
    return await use(config);
  } finally {
    rmSync(config);
  }
}

export async function run(root, files, scope) {
  const [setup, record] = ["record.setup.js", "record.jsonl"].map((name) => join(root, name));
  writeFileSync(setup, SETUP);
  writeFileSync(record, "");
  await withConfig(root, [setup], (config) => {
    const args = ["--no-install", "vitest", "run", "--config", config, "--maxWorkers=1", "--pool=threads"];
    const env = { ...process.env, RECORD: record };
    spawnSync("npx", [...args, ...(files ?? [scope])], { cwd: root, env, stdio: "ignore", timeout: 600_000 });
  });
  const lines = readFileSync(record, "utf8").split("\n").filter(Boolean);
  for (const file of [setup, record]) rmSync(file);
  return lines.map((line) => JSON.parse(line));
}
