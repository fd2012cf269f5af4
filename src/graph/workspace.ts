/** A project with its cache: where every command gets its graphs. Keep one open to answer many questions. */
import { type Config, loadConfig } from "../config/config.ts";
import { findProject, type Project } from "../config/project.ts";
import { isUnsupportedSource } from "../languages/registry.ts";
import { Cache, cacheFolder } from "../repo/cache.ts";
import { snapshotOf } from "../repo/revisions.ts";
import type { Snapshot } from "../repo/snapshot.ts";
import { folderSnapshot } from "../repo/worktree.ts";
import type { Unchecked } from "../report/report.ts";
import type { Progress } from "./fact-store.ts";
import type { Graph } from "./graph.ts";
import { Indexer } from "./indexer.ts";

export interface ProjectOptions {
  /** The project's folder. By default, the nearest one upward with a `holdfast.toml`, else the git root. */
  project?: string;
  /** A revision, `staged` or (the default) `worktree`. */
  head?: string;
  /** `false` neither reads nor writes the cache. */
  cache?: boolean;
  /** Called while many files are being read. */
  progress?: Progress;
}

/** One revision of the project. */
export class Revision {
  constructor(
    readonly project: Project,
    readonly config: Config,
    readonly graph: Graph,
  ) {}

  /** Whether reports speak of this repository path: it is in the project, and not excluded. */
  reportsOn(path: string): boolean {
    return this.project.contains(path) && !this.config.excludes(this.project.relative(path));
  }

  /** Why a source file is missing from the graph, or there only in part. */
  gapIn(path: string): string | undefined {
    if (isUnsupportedSource(path)) return "its language is not supported";
    const language = this.graph.languageOf(path);
    if (language?.tier === 2) return `${language.name} is read one file at a time (Tier 2)`;
    return this.graph.problemOf(path);
  }

  /** The gaps among these files, for a report. */
  uncheckedAmong(paths: Iterable<string>): Unchecked[] {
    return [...paths].flatMap((path) => {
      const why = this.reportsOn(path) && this.gapIn(path);
      return why ? { what: this.project.relative(path), why } : [];
    });
  }

  /** The files of the project that could not be read. */
  unreadable(): Unchecked[] {
    return this.uncheckedAmong(this.graph.tables.flatMap(({ path, problem }) => (problem ? path : [])));
  }
}

export class Workspace {
  readonly cache: Cache;
  readonly indexer: Indexer;

  private constructor(
    readonly project: Project,
    { cache = true, progress }: ProjectOptions,
  ) {
    this.cache = new Cache(cache ? cacheFolder(project.repository) : undefined);
    this.indexer = new Indexer(this.cache, progress);
  }

  static async open(options: ProjectOptions = {}): Promise<Workspace> {
    return new Workspace(await findProject(options.project), options);
  }

  async snapshot(revision: string = "worktree"): Promise<Snapshot> {
    const { project } = this;
    if (!project.repository && revision === "worktree") return folderSnapshot(project.root);
    return snapshotOf(project.requireRepository(), revision);
  }

  async revision(name?: string): Promise<Revision> {
    const snapshot = await this.snapshot(name);
    return new Revision(this.project, await loadConfig(this.project, snapshot), await this.indexer.graph(snapshot));
  }

  close(): void {
    this.cache.close();
  }
}

export async function withWorkspace<T>(options: ProjectOptions, use: (workspace: Workspace) => Promise<T>): Promise<T> {
  const workspace = await Workspace.open(options);
  try {
    return await use(workspace);
  } finally {
    workspace.close();
  }
}
