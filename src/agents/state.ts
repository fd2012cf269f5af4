/** What the hooks must remember. It lives beside the cache, not in it, because it cannot be computed again. */
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Repository } from "../repo/repository.ts";

export const STATE_FOLDER = "holdfast-hooks";

export function statePath({ commonDir }: Repository, ...parts: string[]): string {
  return join(commonDir, STATE_FOLDER, ...parts);
}

/** Nothing if the file is absent or damaged. */
export function readState<T>(file: string): Partial<T> | undefined {
  try {
    return (JSON.parse(readFileSync(file, "utf8")) as Partial<T> | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Hooks run side by side, so a file is replaced in one step. */
export function writeState(file: string, state: unknown): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(state), { mode: 0o600 });
  renameSync(`${file}.${process.pid}`, file);
}
