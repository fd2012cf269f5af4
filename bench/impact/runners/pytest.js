// Runs a pytest project with a probe in every function, and says what each test executed and how it ended.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

const PYTHON = process.env.PYTHON ?? "python3";

export const isSource = (path) => path.endsWith(".py");

/** Each function, with the text that makes it start with `statement`. */
export function functionsIn(_root, _path, text) {
  const listed = execFileSync(PYTHON, [join(import.meta.dirname, "record_plugin.py")], { input: text });
  const lines = text.split("\n");
  return JSON.parse(listed).map(([line, first, column]) => {
    const offset = lines.slice(0, first - 1).join("\n").length + 1;
    return { line, inserts: (statement) => [[offset, `${" ".repeat(column)}${statement}\n`]] };
  });
}

// A test may start another interpreter, which has no probe.
export const probe = (id) => `__builtins__.get("_probe", int)(${id})`;
export const FAULT = `raise RuntimeError("planted")`;

export function run(root, files, scope) {
  const record = join(root, "record.json");
  writeFileSync(record, "[]");
  const PYTHONPATH = [join(root, scope), root, import.meta.dirname].join(delimiter);
  const args = [
    "-m",
    "pytest",
    "-q",
    "--tb=no",
    "-p",
    "record_plugin",
    "-p",
    "no:cacheprovider",
    "--continue-on-collection-errors",
  ];
  const env = { ...process.env, PYTHONPATH, RECORD: record, PYTHONDONTWRITEBYTECODE: "1" };
  spawnSync(PYTHON, [...args, ...(files ?? [])], { cwd: root, env, stdio: "ignore", timeout: 300_000 });
  const result = JSON.parse(readFileSync(record, "utf8"));
  rmSync(record);
  return result;
}
