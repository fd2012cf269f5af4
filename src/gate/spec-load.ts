/** Reads the revisions for a command that needs a spec workspace. */
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "../change/change.ts";
import { type ChangeOptions, loadChange, loadRevision } from "../change/load.ts";
import { hasSpecs, specFolder } from "../config/spec-folder.ts";
import type { Workspace } from "../graph/workspace.ts";
import { folderSnapshot } from "../repo/worktree.ts";
import { HoldfastError } from "../report/error.ts";

export async function loadSpecChange(workspace: Workspace, options: ChangeOptions): Promise<Change> {
  return withSpecs(await loadChange(workspace, options), options);
}

export async function loadSpecRevision(workspace: Workspace, options: ChangeOptions): Promise<Change> {
  return withSpecs(await loadRevision(workspace, options), options);
}

function withSpecs(change: Change, { specDir }: ChangeOptions): Change {
  const { project, after, before } = change;
  const { snapshot } = change.head;
  const folder = specFolder(project, after.config, specDir);
  const [name, place] = [project.relative(folder) || ".", join(project.repository?.root ?? project.root, folder)];
  const isOnDisk = snapshot.label === "worktree" && isFolder(join(place, "specs"));
  if (isOnDisk && !project.repository) {
    // Outside git, a snapshot leaves hidden folders out.
    const own = folderSnapshot(place);
    for (const [path, blob] of own.files) snapshot.files.set(folder + path, blob);
    for (const [blob, content] of own.loose) snapshot.loose.set(blob, content);
  }
  if (hasSpecs(snapshot, folder) || hasSpecs(change.base.snapshot, specFolder(project, before.config, specDir)))
    return change;
  const specs = `${name.replace(/\/$/, "")}/specs`;
  if (isOnDisk && hasSpecs(folderSnapshot(place), ""))
    throw new HoldfastError(`Git does not see the specs in ${specs}. They must not be ignored, or behind a link.`);
  if (isOnDisk) return change;
  throw new HoldfastError(
    `There is no spec workspace: ${specs} is missing. Run \`holdfast spec init\`, or give --spec-dir.`,
  );
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
