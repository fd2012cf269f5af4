import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export const CHECKOUT = resolve(import.meta.dirname, "../..");

/** A program from this folder's packages or from PATH. A missing one fails the test; it never skips it. */
export function program(name: string) {
  const folders = [join(import.meta.dirname, "node_modules/.bin"), ...process.env.PATH.split(delimiter)];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path) throw new Error(`${name} is not installed. Run these tests with .ci/real.`);
  return path;
}

export function runProgram(cwd: string, name: string, args: string[], env = {}) {
  const { status, stdout, stderr } = spawnSync(program(name), args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
  });
  return { status, output: stdout + stderr };
}
