/** The project as the harness sees it: the files on disk, and the settings. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { matcherOf } from "../config/globs.ts";
import { findProject, type Project } from "../config/project.ts";
import { decode, type Snapshot } from "../repo/snapshot.ts";
import { folderSnapshot, worktreeSnapshot } from "../repo/worktree.ts";
import { remember } from "../report/collections.ts";
import type { Place, ProjectFiles, TestKind } from "./model.ts";
import { loadSettings, type Settings } from "./settings.ts";

/** Projects in these folders are data or other people's, and their tests are not this project's. */
const FOREIGN = /(^|\/)(fixtures?|__fixtures__|testdata|vendor|third_party|\.venv|\.holdfast|\.stryker-tmp)\//;
const FOLDER_KINDS: [RegExp, TestKind][] = [
  [/(^|[/._])(e2e|acceptance)[/._]/, "acceptance"],
  [/(^|[/._])integration[/._]/, "integration"],
];

export interface Ground {
  project: Project;
  snapshot: Snapshot;
  settings: Settings;
  files: ProjectFiles;
  copy?: Place["copy"];
}

export async function openGround(folder: string | undefined, copy?: Place["copy"]): Promise<Ground> {
  const project = await findProject(folder);
  const snapshot = project.repository ? await worktreeSnapshot(project.repository) : folderSnapshot(project.root);
  const settings = await loadSettings(project, snapshot);
  const paths = [...snapshot.files.keys()]
    .filter((path) => project.contains(path))
    .map((path) => project.relative(path));
  const [known, texts] = [new Set(paths), new Map<string, string>()];
  const globs = Object.entries(settings.test.kinds).map(([kind, list]) => [matcherOf(list), kind as TestKind] as const);
  const files: ProjectFiles = {
    root: project.root,
    files: paths.filter((path) => !FOREIGN.test(path) && !settings.excludes(path)).sort(),
    has: (path) => known.has(path),
    read: (path) => remember(texts, path, () => (known.has(path) ? textOf(join(project.root, path)) : "")),
    kindOf: (path, usual = "unit") =>
      globs.find(([matches]) => matches(path))?.[1] ?? FOLDER_KINDS.find(([name]) => name.test(path))?.[1] ?? usual,
  };
  return { project, snapshot, settings, files, copy };
}

export function placeOf({ files, settings, copy }: Ground, folder: string = "."): Place {
  return { project: files, folder, cwd: join(files.root, folder), copy, python: settings.test.python };
}

/** Empty if the file cannot be read. */
export function textOf(file: string): string {
  try {
    const bytes = readFileSync(file);
    // PowerShell writes its reports as UTF-16.
    return bytes[0] === 0xff && bytes[1] === 0xfe ? bytes.toString("utf16le", 2) : decode(bytes);
  } catch {
    return "";
  }
}
