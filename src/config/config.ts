import type { Snapshot } from "../repo/snapshot.ts";
import { HoldfastError } from "../report/error.ts";
import type { Document } from "./document.ts";
import { CONFIG_FILE, type Project } from "./project.ts";

/** The settings that every command shares. A feature reads its own table from `document`. */
export interface Config {
  /** Absent when the project has no config. */
  document?: Document;
  defaultBase?: string;
  specDir?: string;
  exclude: string[];
  /** Whether `exclude` matches a path that is relative to the project. */
  excludes(path: string): boolean;
}

export const DEFAULT_CONFIG: Config = { exclude: [], excludes: () => false };

/** The project's config as a revision has it. */
export async function loadConfig(project: Project, snapshot: Snapshot): Promise<Config> {
  const path = project.inRepository(CONFIG_FILE);
  if (!snapshot.files.has(path) && !snapshot.links.has(path)) return DEFAULT_CONFIG;
  const text = snapshot.text(path);
  if (text === undefined)
    throw new HoldfastError(`${CONFIG_FILE} cannot be read. It must be a plain file under 8 MB, not a link.`);
  return (await import("./settings.ts")).parseConfig(CONFIG_FILE, text);
}
