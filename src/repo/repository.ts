import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { HoldfastError } from "../report/error.ts";
import { gitFailure, records, tryGit } from "./git.ts";

export interface Repository {
  /** The top of the working tree. */
  root: string;
  /** This worktree's own git folder. */
  gitDir: string;
  /** The git folder that all worktrees share. */
  commonDir: string;
  shallow: boolean;
  objectFormat: string;
  /** Options that switch off the user's content filters, which are programs. */
  withoutFilters: string[];
}

export function realFolder(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new HoldfastError(`${path} is not a folder. Give --project the folder of your project.`);
  }
  return realpathSync(path);
}

/** The repository that holds `folder`, if any. */
export async function findRepository(folder: string): Promise<Repository | undefined> {
  const questions = ["--show-toplevel", "--git-dir", "--git-common-dir", "--is-shallow-repository"];
  const [answer, filters] = await Promise.all([
    tryGit(folder, ["rev-parse", ...questions, "--show-object-format"]),
    tryGit(folder, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]),
  ]);
  if (!answer.ok) {
    if (answer.stderr.includes("not a git repository")) return undefined;
    throw gitFailure(answer.stderr);
  }
  const [root, gitDir, commonDir, shallow, objectFormat] = answer.stdout.split("\n");
  return {
    root: resolve(root!),
    gitDir: resolve(folder, gitDir!),
    commonDir: resolve(folder, commonDir!),
    shallow: shallow === "true",
    objectFormat: objectFormat!,
    withoutFilters: records(filters.stdout).flatMap((key) => ["-c", `${key}=`]),
  };
}
