import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const HOME = join(import.meta.dirname, "../..");
export const CLI = join(HOME, "dist/holdfast.js");

/** The exports of these files under src/, so that one process can ask thousands of questions of one graph. */
export async function internals(...paths) {
  const outfile = join(HOME, `dist/bench-${process.pid}.js`);
  const { dependencies, version } = JSON.parse(readFileSync(join(HOME, "package.json"), "utf8"));
  await build({
    stdin: { contents: paths.map((path) => `export * from "./src/${path}";`).join("\n"), resolveDir: HOME },
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    external: Object.keys(dependencies),
    define: { HOLDFAST_BUILD: JSON.stringify(`bench${Date.now()}`), HOLDFAST_VERSION: JSON.stringify(version) },
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
  return import(outfile).finally(() => rmSync(outfile));
}

export function git(cwd, ...args) {
  return execFileSync("git", args, { cwd, encoding: "utf8", maxBuffer: Infinity });
}

export function withInserts(text, inserts) {
  const ordered = inserts.toSorted((a, b) => a[0] - b[0]);
  return (
    ordered.map(([at, added], index) => text.slice(ordered[index - 1]?.[0] ?? 0, at) + added).join("") +
    text.slice(ordered.at(-1)?.[0] ?? 0)
  );
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** Whether a selection holds a test as the runner reported it. In a dynamic name, a placeholder stands for any text. */
export function holds(selected) {
  const keys = new Set(selected.map(({ file, name }) => (name === undefined ? file : `${file} ${name}`)));
  const dynamic = selected.filter((test) => test.dynamic).map((test) => ({ ...test, pattern: patternOf(test.name) }));
  const covers = (entry, { file, name, line }) =>
    entry.file === file && ((entry.line <= line && line <= entry.endLine) || entry.pattern.test(name));
  return (test) =>
    keys.has(test.file) || keys.has(`${test.file} ${test.name}`) || dynamic.some((entry) => covers(entry, test));
}

function patternOf(name) {
  const fixed = name.split(/%[sdifjo#]|\$\{[^}]*\}|\$[\w.]+/).map((part) => part.replace(/\W/g, "\\$&"));
  return new RegExp(`^${fixed.join(".*")}$`, "s");
}
