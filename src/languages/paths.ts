/** Snapshot paths: relative, with `/`, and the empty string for the root. */
import { posix } from "node:path";

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") ? path.slice(dot) : "";
}

export function joinPath(folder: string, relative: string): string {
  const path = posix.join(folder, relative).replace(/\/$/, "");
  return path === "." ? "" : path;
}

/** The folders that hold `path`, nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let folder = path; folder !== "";) folders.push((folder = folderOf(folder)));
  return folders;
}

export function isWithin(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** Of several files, those that share the longest run of folders with `from`. */
export function nearestTo(from: string, paths: readonly string[]): readonly string[] {
  if (paths.length < 2) return paths;
  const folder = foldersAbove(from).find((above) => paths.some((path) => isWithin(path, above)))!;
  return paths.filter((path) => isWithin(path, folder));
}
