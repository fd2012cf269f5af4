/** Merges snapshots in memory. It writes nothing to the repository, and runs no merge driver of the user's. */
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createHash } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tryGit } from "./git.ts";
import type { Repository } from "./repository.ts";
import { changedPaths, commitSnapshot, Snapshot } from "./snapshot.ts";

/** `onto`, with the change from `from` to `to`. Where they conflict, `to` wins. */
export async function replay(repository: Repository, onto: Snapshot, from: Snapshot, to: Snapshot): Promise<Snapshot> {
  const result = new Snapshot(onto.label, repository, new Map([...onto.loose, ...to.loose]));
  for (const [path, id] of onto.files) result.files.set(path, id);
  for (const path of new Set([...onto.links.keys(), ...to.links.keys()])) {
    const link = (from.links.get(path)?.id === to.links.get(path)?.id ? onto : to).links.get(path);
    if (link) result.links.set(path, link);
  }
  for (const path of changedPaths(from.files, to.files)) {
    const sides = [onto, from, to];
    const ids = sides.map(({ files }) => files.get(path));
    const merged = new Set(ids).size === 3 && !ids.includes(undefined) && (await mergeFile(sides, path));
    const id = merged
      ? createHash(repository.objectFormat).update(`blob ${merged.length}\0`).update(merged).digest("hex")
      : ids[2];
    if (merged) result.loose.set(id!, merged);
    if (id) result.files.set(path, id);
    else result.files.delete(path);
  }
  return result;
}

/** `onto`, with what merging `other` into the commit `own` brings. */
export async function bringIn(repository: Repository, onto: Snapshot, own: string, other: string): Promise<Snapshot> {
  const fork = (await tryGit(repository.root, ["merge-base", own, other])).stdout.trim();
  const from = fork ? await commitSnapshot(repository, fork) : new Snapshot("", repository);
  return replay(repository, onto, from, await commitSnapshot(repository, other));
}

/** `onto`, with what an unfinished merge brings. That is other people's work. */
export async function withPendingMerge(repository: Repository, onto: Snapshot): Promise<Snapshot> {
  const file = join(repository.gitDir, "MERGE_HEAD");
  let result = onto;
  for (const other of existsSync(file) ? (readFileSync(file, "utf8").match(/^[0-9a-f]+$/gm) ?? []) : []) {
    result = await bringIn(repository, result, "HEAD", other);
  }
  return result;
}

async function mergeFile(sides: readonly Snapshot[], path: string): Promise<Buffer | undefined> {
  const folder = mkdtempSync(join(tmpdir(), "holdfast-merge-"));
  try {
    const files = sides.map((_, index) => join(folder, `${index}`));
    sides.forEach((side, index) => writeFileSync(files[index]!, side.text(path) ?? ""));
    const { ok } = await tryGit(folder, ["merge-file", "--theirs", ...files]);
    return ok ? readFileSync(files[0]!) : undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
