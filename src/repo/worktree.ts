import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { HoldfastError } from "../report/error.ts";
import { git, records } from "./git.ts";
import type { Repository } from "./repository.ts";
import { type Content, MAX_FILE_BYTES, Snapshot, TOO_LARGE } from "./snapshot.ts";

/** Folders of installed packages. They are never part of a project, even where nothing ignores them. */
export const INSTALL_FOLDERS: readonly string[] = ["node_modules", "site-packages", "__pycache__"];

interface IndexEntry {
  /** `git ls-files -v`: `H` clean, `S` outside the sparse checkout, `M` unmerged, lower case for assume-unchanged. */
  tag: string;
  mode: string;
  id: string;
  path: string;
}

function indexEntry(record: string): IndexEntry {
  const tab = record.indexOf("\t");
  return { tag: record[0]!, mode: record.slice(2, 8), id: record.slice(9, tab - 2), path: record.slice(tab + 1) };
}

async function readIndex({ root }: Repository): Promise<IndexEntry[]> {
  return records(await git(root, ["ls-files", "-z", "-v", "--stage"])).map(indexEntry);
}

export async function stagedSnapshot(repository: Repository): Promise<Snapshot> {
  const snapshot = new Snapshot("staged", repository);
  for (const { tag, mode, id, path } of await readIndex(repository)) {
    if (tag.toUpperCase() === "M") {
      throw new HoldfastError(
        `${path} has an unresolved merge conflict. Resolve and stage it, or use --head worktree.`,
      );
    }
    snapshot.add(path, mode, id);
  }
  return snapshot;
}

/** The index, overlaid with every file that differs on disk or that git was told not to look at. */
export async function worktreeSnapshot(repository: Repository): Promise<Snapshot> {
  const { root, withoutFilters, objectFormat } = repository;
  const untracked = ["--others", "--exclude-standard", ...INSTALL_FOLDERS.map((name) => `--exclude=${name}/`)];
  const [index, differing] = await Promise.all([
    readIndex(repository),
    git(root, [...withoutFilters, "ls-files", "-z", "--modified", ...untracked]),
  ]);
  const snapshot = new Snapshot("worktree", repository);
  const onDisk = new Set(records(differing));
  for (const { tag, mode, id, path } of index) {
    const sparse = tag.toUpperCase() === "S" && !lstatOf(join(root, path));
    if (sparse || mode === "160000" || (tag === "H" && !onDisk.has(path))) snapshot.add(path, mode, id);
    else onDisk.add(path);
  }
  for (const path of onDisk) addFromDisk(snapshot, root, path, objectFormat);
  return snapshot;
}

/** A folder outside any repository. Hidden folders and installed packages are left out. */
export function folderSnapshot(root: string): Snapshot {
  const snapshot = new Snapshot("worktree", undefined);
  const visit = (folder: string): void => {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (!entry.isDirectory()) addFromDisk(snapshot, root, path, "sha1");
      else if (!entry.name.startsWith(".") && !INSTALL_FOLDERS.includes(entry.name)) visit(`${path}/`);
    }
  };
  visit("");
  return snapshot;
}

function lstatOf(path: string): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code!)) return undefined;
    throw error;
  }
}

function addFromDisk(snapshot: Snapshot, root: string, path: string, objectFormat: string): void {
  const file = join(root, path);
  const add = (id: string, content: Content): void => {
    snapshot.files.set(path, id);
    snapshot.loose.set(id, content);
  };
  try {
    const stats = lstatOf(file);
    // A tracked folder may have been replaced by a link that leads elsewhere.
    if (!stats || realpathSync.native(dirname(file)) !== dirname(file)) return;
    if (stats.isSymbolicLink()) return snapshot.add(path, "120000", blobId(readlinkSync(file, "buffer"), objectFormat));
    if (!stats.isFile()) return;
    if (stats.size > MAX_FILE_BYTES) return add(`large-${stats.size}`, TOO_LARGE);
    const bytes = readFileSync(file);
    add(blobId(bytes, objectFormat), bytes);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    add(`unreadable-${code}`, { problem: `it could not be read (${code})` });
  }
}

function blobId(bytes: Uint8Array, objectFormat: string): string {
  return createHash(objectFormat).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
