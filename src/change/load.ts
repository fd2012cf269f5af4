/** Reads two revisions into a `Change`. */
import { chooseConfig, type Config, DEFAULT_CONFIG, loadConfig } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import { type ProjectOptions, Revision, type Workspace } from "../graph/workspace.ts";
import { type Base, findBase, findCommits } from "../repo/revisions.ts";
import type { Snapshot } from "../repo/snapshot.ts";
import { HoldfastError } from "../report/error.ts";
import { Change } from "./change.ts";

export interface ChangeOptions extends ProjectOptions {
  /** Compare with the merge base of this revision and the head. By default `default_base`, else the main branch. */
  base?: string;
  /** A file to read instead of `holdfast.toml`. */
  config?: string;
}

/** The change from the merge base to the head, as gates judge it. */
export async function loadChange(workspace: Workspace, options: ChangeOptions): Promise<Change> {
  const { base, head = "worktree" } = options;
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
  const config = await chooseConfig(project, snapshot, options.config);
  const named = base === undefined ? config.defaultBase : undefined;
  return changeBetween(
    workspace,
    await (named ? findBase(repository, head, undefined, [named]) : usual),
    snapshot,
    config,
  );
}

/** The change from exactly `base`, or from the tip of the main branch, to the head. */
export async function loadExactChange(workspace: Workspace, { base, head }: ChangeOptions): Promise<Change> {
  const repository = workspace.project.requireRepository();
  const snapshot = await workspace.snapshot(head);
  const config = await loadConfig(workspace.project, snapshot);
  const defaults = config.defaultBase === undefined ? [] : [config.defaultBase];
  const usual = base === undefined ? await findBase(repository, head ?? "worktree", undefined, defaults) : undefined;
  const name = base ?? usual!.name;
  // A repository without commits has an empty base, which no revision names.
  const isEmpty = usual !== undefined && (await findCommits(repository, [name]))[0] === undefined;
  return changeBetween(
    workspace,
    isEmpty ? usual : { name, snapshot: await workspace.snapshot(name) },
    snapshot,
    config,
  );
}

/** The change between exactly these snapshots. `config` is the head's. */
export async function changeBetween(workspace: Workspace, base: Base, head: Snapshot, config: Config): Promise<Change> {
  const { project, indexer } = workspace;
  const before = await indexer.graph(base.snapshot);
  const after = await indexer.graph(head, before);
  const baseConfig = await configBefore(project, base.snapshot, head, config);
  const change = new Change(new Revision(project, baseConfig, before), new Revision(project, config, after), base.name);
  await Promise.all([before.prepare(change.sources), after.prepare(change.sources)]);
  return change;
}

/** One revision as a change from itself, for a check that needs no base. */
export async function loadRevision(workspace: Workspace, options: ChangeOptions): Promise<Change> {
  const snapshot = await workspace.snapshot(options.head);
  const config = await chooseConfig(workspace.project, snapshot, options.config);
  const revision = new Revision(workspace.project, config, await workspace.indexer.graph(snapshot));
  return new Change(revision, revision, snapshot.label);
}

async function configBefore(project: Project, base: Snapshot, head: Snapshot, config: Config): Promise<Config> {
  const { document, path } = config;
  const isSame = path === undefined || base.files.get(path) === head.files.get(path);
  if (document && isSame) return config;
  return loadConfig(project, base, path && base.files.has(path) ? path : undefined).catch((error: unknown) => {
    // A change may be the one that mends a broken config. Against the defaults, all that it allows is shown.
    if (error instanceof HoldfastError) return DEFAULT_CONFIG;
    throw error;
  });
}

function isCI(): boolean {
  return !["", "0", "false"].includes(process.env.CI?.toLowerCase() ?? "");
}
