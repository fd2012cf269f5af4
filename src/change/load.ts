/** Reads two revisions into a `Change`. */
import { type Config, DEFAULT_CONFIG, loadConfig } from "../config/config.ts";
import { type ProjectOptions, Revision, type Workspace } from "../graph/workspace.ts";
import { type Base, findBase } from "../repo/revisions.ts";
import type { Snapshot } from "../repo/snapshot.ts";
import { HoldfastError } from "../report/error.ts";
import { Change } from "./change.ts";

export interface ChangeOptions extends ProjectOptions {
  /** Compare with the merge base of this revision and the head. By default `default_base`, else the main branch. */
  base?: string;
}

/** The change from the merge base to the head, as gates judge it. */
export async function loadChange(workspace: Workspace, { base, head = "worktree" }: ChangeOptions): Promise<Change> {
  const { project } = workspace;
  const repository = project.requireRepository();
  if (base === undefined && isCI()) {
    throw new HoldfastError(
      "CI is set, and a guessed base could hide the change. Give --base, such as --base origin/main.",
    );
  }
  // Git looks for the usual base while it lists the head, whose config seldom names another.
  const usual = findBase(repository, head, base);
  usual.catch(() => {});
  const snapshot = await workspace.snapshot(head);
  const config = await loadConfig(project, snapshot);
  const named = base === undefined ? config.defaultBase : undefined;
  return changeBetween(
    workspace,
    await (named ? findBase(repository, head, undefined, [named]) : usual),
    snapshot,
    config,
  );
}

/** The change between exactly these snapshots. `config` is the head's. */
export async function changeBetween(workspace: Workspace, base: Base, head: Snapshot, config: Config): Promise<Change> {
  const { project, indexer } = workspace;
  const before = await indexer.graph(base.snapshot);
  const after = await indexer.graph(head, before);
  const baseConfig = await loadConfig(project, base.snapshot).catch((error: unknown) => {
    // A change may be the one that mends a broken config. Against the defaults, all that it allows is shown.
    if (error instanceof HoldfastError) return DEFAULT_CONFIG;
    throw error;
  });
  const change = new Change(new Revision(project, baseConfig, before), new Revision(project, config, after), base.name);
  await Promise.all([before.prepare(change.sources), after.prepare(change.sources)]);
  return change;
}

function isCI(): boolean {
  return !["", "0", "false"].includes(process.env.CI?.toLowerCase() ?? "");
}
