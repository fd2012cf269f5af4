import { existsSync } from "node:fs";
import { dirname, join, posix, relative, sep } from "node:path";
import { findRepository, realFolder, type Repository } from "../repo/repository.ts";
import { HoldfastError } from "../report/error.ts";

export const CONFIG_FILE = "holdfast.toml";

/** The folder that a command reports on. Analysis uses the repository's paths; reports use the project's. */
export class Project {
  /** The project's folder within the repository; empty at its root. */
  readonly prefix: string;

  constructor(
    readonly root: string,
    readonly repository: Repository | undefined,
  ) {
    this.prefix = repository ? relative(repository.root, root).replaceAll(sep, "/") : "";
  }

  contains(path: string): boolean {
    return this.prefix === "" || path.startsWith(`${this.prefix}/`);
  }

  /** A repository path as reports show it. */
  relative(path: string): string {
    return this.prefix === "" ? path : posix.relative(`/${this.prefix}`, `/${path}`);
  }

  /** The repository path for one that is relative to the project. */
  inRepository(path: string): string {
    return posix.join(this.prefix, path.replaceAll(sep, "/"));
  }

  requireRepository(): Repository {
    if (this.repository) return this.repository;
    throw new HoldfastError(`${this.root} is not in a git repository, so it has no revisions. Run \`git init\` there.`);
  }
}

/** The given folder; else the nearest one upward with a config, else the git root, else the current folder. */
export async function findProject(given: string | undefined): Promise<Project> {
  const start = realFolder(given ?? process.cwd());
  const repository = await findRepository(start);
  if (given !== undefined) return new Project(start, repository);
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, CONFIG_FILE)) || folder === repository?.root) return new Project(folder, repository);
    if (folder === dirname(folder)) return new Project(start, repository);
  }
}
