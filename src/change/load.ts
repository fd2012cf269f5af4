/** Reads two revisions into a `Change`. */
import { chooseConfig, type Config, DEFAULT_CONFIG, loadConfig } from "../config/config.ts";
import { ParsedFiles } from "../config/parsed.ts";
import type { Project } from "../config/project.ts";
import { specDefaultBase, specFolder } from "../config/spec-folder.ts";
import { type ProjectOptions, Revision, type Workspace } from "../graph/workspace.ts";
import { Cache } from "../repo/cache.ts";
import { type Base, findBase, findCommits } from "../repo/revisions.ts";
import type { Snapshot } from "../repo/snapshot.ts";
import { HoldfastError } from "../report/error.ts";
import { Change } from "./change.ts";

export interface ChangeOptions extends ProjectOptions {
  /** Compare with the merge base of this revision and the head. By default `default_base`, else the main branch. */
  base?: string;
  /** A file to read instead of `holdfast.toml`. */
  config?: string;
  /** The folder of the spec workspace. By default `spec_dir`, else `.spec`. */
  specDir?: string;
}

const caches = new WeakMap<Change, Cache>();

/** The cache of the workspace that loaded a change, for a check that keeps results of its own. */
export function cacheOf(change: Change): Cache {
  return caches.get(change) ?? new Cache(undefined);
}

/** The bases that the project names, in order of preference. */
async function defaultBases(
  { project, cache }: Workspace,
  snapshot: Snapshot,
  config: Config,
  specDir?: string,
): Promise<string[]> {
  const ofSpecs = await specDefaultBase(
    new ParsedFiles(project, cache),
    snapshot,
    specFolder(project, config, specDir),
  );
  return [config.defaultBase, ofSpecs].filter((name) => name !== undefined);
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
  const named = base === undefined ? await defaultBases(workspace, snapshot, config, options.specDir) : [];
  return changeBetween(
    workspace,
    await (named.length > 0 ? findBase(repository, head, undefined, named) : usual),
    snapshot,
    config,
  );
}

/** The change from exactly `base`, or from the tip of the main branch, to the head. */
export async function loadExactChange(workspace: Workspace, { base, head }: ChangeOptions): Promise<Change> {
  const repository = workspace.project.requireRepository();
  const snapshot = await workspace.snapshot(head);
  const config = await loadConfig(workspace.project, snapshot);
  const defaults = base === undefined ? await defaultBases(workspace, snapshot, config) : [];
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
  caches.set(change, workspace.cache);
  return change;
}

/** One revision as a change from itself, for a check that needs no base. */
export async function loadRevision(workspace: Workspace, options: ChangeOptions): Promise<Change> {
  const snapshot = await workspace.snapshot(options.head);
  const config = await chooseConfig(workspace.project, snapshot, options.config);
  return unchanged(workspace, new Revision(workspace.project, config, await workspace.indexer.graph(snapshot)));
}

export function unchanged(workspace: Workspace, revision: Revision): Change {
  const change = new Change(revision, revision, revision.graph.snapshot.label);
  caches.set(change, workspace.cache);
  return change;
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
