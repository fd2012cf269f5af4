/** Where a project keeps its spec workspace. */
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Snapshot } from "../repo/snapshot.ts";
import { HoldfastError } from "../report/error.ts";
import type { Config } from "./config.ts";
import type { ParsedFiles } from "./parsed.ts";
import { CONFIG_FILE, type Project } from "./project.ts";

export const DEFAULT_SPEC_DIR = ".spec";

/** The workspace's path in the repository, ending in `/` unless it is the root. */
export function specFolder(project: Project, config: Config, given?: string): string {
  const name = given ?? config.specDir ?? DEFAULT_SPEC_DIR;
  const path = relative(project.root, resolve(project.root, name));
  if (isAbsolute(path) || path.split(sep)[0] === "..")
    throw new HoldfastError(`The spec workspace ${name} is outside the project. Move it inside, or give --project.`);
  const folder = project.inRepository(path);
  return folder === "." ? "" : `${folder}/`;
}

/** The nearest folder upward with a workspace, unless a config or a repository's root comes first. */
export function findSpecProject(specDir: string = DEFAULT_SPEC_DIR): string | undefined {
  for (let folder = process.cwd(); !isAbsolute(specDir) && folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, CONFIG_FILE)) || existsSync(join(folder, ".git"))) break;
    if (existsSync(join(folder, specDir, "specs"))) return folder;
  }
  return undefined;
}

export function hasSpecs(snapshot: Snapshot, folder: string): boolean {
  const specs = `${folder}specs/`;
  for (const paths of [snapshot.files.keys(), snapshot.links.keys()])
    for (const path of paths) if (path.startsWith(specs) && path.endsWith(".spec.md")) return true;
  return false;
}

/** The `default_base` of the workspace's `config.yml`. The spec check reports whatever is wrong with the file. */
export async function specDefaultBase(
  files: ParsedFiles,
  snapshot: Snapshot,
  folder: string,
): Promise<string | undefined> {
  const path = `${folder}config.yml`;
  if (!snapshot.files.has(path)) return undefined;
  const [base] = await files.read(snapshot, [path], "spec base", async () => {
    const { parseYaml, isMap } = await import("./yaml.ts");
    return (text) => {
      const yaml = parseYaml(text);
      return yaml.problem === undefined && isMap(yaml.value) ? (yaml.value.default_base ?? null) : null;
    };
  });
  return typeof base === "string" && base !== "" ? base : undefined;
}
