/** The project's Python, and the packages installed in it. */
import { join, relative, resolve } from "node:path";
import { remember } from "../../report/collections.ts";
import type { Place, ProjectFiles, TestAdapter } from "../model.ts";
import { ask, findUpward, foldersWith, onPath } from "./tools.ts";

const INTERPRETER = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";

export function pythonOf(place: Place): string {
  const { python, copy, project } = place;
  const root = copy ? join(copy.from, relative(copy.to, project.root)) : project.root;
  if (python) return /[/\\]/.test(python) ? resolve(root, python) : python;
  const active = process.env.VIRTUAL_ENV && join(process.env.VIRTUAL_ENV, INTERPRETER);
  return (
    findUpward(place, `.venv/${INTERPRETER}`) ??
    findUpward(place, `venv/${INTERPRETER}`) ??
    (active || (onPath("python3") ?? "python"))
  );
}

export function pythonFolderOf(project: ProjectFiles, file: string): string {
  return foldersWith(project, file, "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py")[0] ?? ".";
}

const versions = new WeakMap<Place, Map<string, Promise<string | undefined>>>();

/** The version is read from the name of the package's record, which is much quicker than importing it. */
const VERSION = `import importlib.util, os, sys
name = sys.argv[1]
home = os.path.dirname(os.path.dirname(importlib.util.find_spec(name).origin))
records = [entry for entry in sorted(os.listdir(home)) if entry.startswith(name + "-") and entry.endswith("-info")]
print(records[0].split("-")[1].replace(".dist", "").replace(".egg", "") if records else "unknown")`;

export function versionOf(place: Place, name: string): Promise<string | undefined> {
  if (!versions.has(place)) versions.set(place, new Map());
  return remember(versions.get(place)!, name, () => ask([pythonOf(place), "-c", VERSION, name], place.cwd));
}

export function pythonPackage(name: string): Pick<TestAdapter, "available" | "version" | "doctor"> {
  return {
    available: async (place) => (await versionOf(place, name)) !== undefined,
    version: (place) => versionOf(place, name),
    doctor: () => ({ install: `Install ${name} in the project's Python, or name that Python as "python" in [test].` }),
  };
}
