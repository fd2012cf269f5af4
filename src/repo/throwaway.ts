/** A checkout in a temporary repository that borrows the objects of the user's. Theirs never learns of it. */
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { HoldfastError } from "../report/error.ts";
import { git, gitSync } from "./git.ts";
import type { Repository } from "./repository.ts";
import type { Snapshot } from "./snapshot.ts";

export const NO_HOOKS = ["-c", `core.hooksPath=${devNull}`];
/** A git hook sets these, and they would aim the copy's commands at the user's repository. */
const AIMING = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"];

export class Throwaway {
  constructor(
    readonly original: Repository,
    readonly root: string,
  ) {}

  git(args: readonly string[], input?: string): Promise<string> {
    return git(this.root, [...NO_HOOKS, ...this.original.withoutFilters, ...args], input);
  }

  /** Makes these paths as the snapshot has them, removing those that it lacks. */
  overlay(snapshot: Snapshot, paths: readonly string[]): void {
    const isInside = (folder: string): boolean =>
      existsSync(folder) ? realpathSync(folder) === folder : isInside(dirname(folder));
    const isKept = (path: string): boolean => snapshot.files.has(path) || snapshot.links.has(path);
    for (const path of paths.toSorted((a, b) => Number(isKept(a)) - Number(isKept(b)))) {
      const [target, source, link] = [join(this.root, path), join(this.original.root, path), snapshot.links.get(path)];
      if (!isInside(dirname(target)))
        throw new HoldfastError(`${path} lies behind a symbolic link, so it cannot be copied.`);
      if (link || !snapshot.files.has(path)) rmSync(target, { recursive: true, force: true });
      if (!isKept(path) || link?.is === "submodule") continue;
      mkdirSync(dirname(target), { recursive: true });
      if (existsSync(target) && realpathSync(target) !== target) rmSync(target);
      const isOnDisk = snapshot.label === "worktree";
      const stored = (): Buffer =>
        gitSync(this.original.root, ["cat-file", "blob", link?.id ?? snapshot.files.get(path)!]);
      if (link) symlinkSync(isOnDisk ? readlinkSync(source) : stored(), target);
      else if (isOnDisk) copyFileSync(source, target);
      else writeFileSync(target, stored());
    }
  }
}

export async function withThrowaway<T>(
  repository: Repository,
  commit: string,
  use: (copy: Throwaway) => Promise<T>,
): Promise<T> {
  const aimed = AIMING.find((name) => process.env[name]);
  if (aimed) throw new HoldfastError(`${aimed} is set, as in a git hook, so a copy cannot be made safely. Unset it.`);
  const copy = new Throwaway(repository, realpathSync(mkdtempSync(join(tmpdir(), "holdfast-copy-"))));
  try {
    await copy.git(["init", "--quiet", "--template=", `--object-format=${repository.objectFormat}`]);
    mkdirSync(join(copy.root, ".git/objects/info"), { recursive: true });
    writeFileSync(join(copy.root, ".git/objects/info/alternates"), `${join(repository.commonDir, "objects")}\n`);
    if (repository.shallow) copyFileSync(join(repository.commonDir, "shallow"), join(copy.root, ".git/shallow"));
    await copy.git(["checkout", "--quiet", "--detach", commit]);
    return await use(copy);
  } finally {
    rmSync(copy.root, { recursive: true, force: true, maxRetries: 3 });
  }
}
