import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, relative, resolve, sep } from "node:path";
import { decode, MAX_FILE_BYTES, type Snapshot } from "../repo/snapshot.ts";
import { HoldfastError } from "../report/error.ts";
import type { Document } from "./document.ts";
import { CONFIG_FILE, type Project } from "./project.ts";

/** The settings that every command shares. A feature reads its own table from `document`. */
export interface Config {
  /** Absent when the project has no config. */
  document?: Document;
  /** The file's path in the repository; absent if it lies elsewhere. */
  path?: string;
  defaultBase?: string;
  specDir?: string;
  exclude: string[];
  /** Whether `exclude` matches a path that is relative to the project. */
  excludes(path: string): boolean;
}

export const DEFAULT_CONFIG: Config = { exclude: [], excludes: () => false };

/** The project's config as a revision has it. `path` is the repository's path of another file to read instead. */
export async function loadConfig(
  project: Project,
  snapshot: Snapshot,
  path: string = project.inRepository(CONFIG_FILE),
): Promise<Config> {
  if (!snapshot.files.has(path) && !snapshot.links.has(path)) return DEFAULT_CONFIG;
  const [name, text] = [project.relative(path), snapshot.text(path)];
  if (text === undefined)
    throw new HoldfastError(`${name} cannot be read. It must be a plain file under 8 MB, not a link.`);
  return { ...(await import("./settings.ts")).parseConfig(name, text), path };
}

/** The config in the file that the user gave, else the project's. One that the revision holds is read from there. */
export async function chooseConfig(project: Project, snapshot: Snapshot, given: string | undefined): Promise<Config> {
  if (given === undefined) return loadConfig(project, snapshot);
  const file = [resolve(given), resolve(project.root, given)].find((path) => existsSync(path));
  const root = project.repository?.root ?? project.root;
  const path = relative(root, file ? realpathSync(file) : resolve(project.root, given)).replaceAll(sep, "/");
  if (snapshot.files.has(path)) return loadConfig(project, snapshot, path);
  if (!file) throw new HoldfastError(`${given} does not exist. Give --config the path of a TOML file.`);
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES)
    throw new HoldfastError(`${given} must be a plain file under 8 MB.`);
  return (await import("./settings.ts")).parseConfig(basename(file), decode(readFileSync(file)));
}
