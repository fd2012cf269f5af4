import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const CHECKOUT = resolve(import.meta.dirname, "../..");
export const CLI = join(CHECKOUT, "dist/holdfast.js");

/** A folder that is removed at exit. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "holdfast-bench-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A clone to edit, so that the given repository stays as it is. */
export function cloneOf(repository) {
  const folder = scratch();
  execFileSync("git", ["clone", "--quiet", resolve(repository), folder]);
  return folder;
}

/** The command that an agent's settings hold for an event. */
export function commandFor(root, settings, event) {
  const [entry] = JSON.parse(readFileSync(join(root, settings), "utf8")).hooks[event];
  return entry.bash ?? entry.command ?? entry.hooks[0].command;
}

export function quantile(values, share) {
  return Math.round(values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] * 10) / 10;
}

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}
