/** Resolves Python's imports. Source roots are inferred from where packages stand. */
import type { ModuleTarget, ProjectFiles, Resolver } from "../language.ts";
import { fileNameOf, folderOf, foldersAbove, isWithin, joinPath } from "../paths.ts";
import { STANDARD_MODULES } from "./standard-library.ts";

const SOURCE_FOLDERS = ["", "src", "lib", "python"];
/** Loose modules in these folders are not on anyone else's path. */
const PRIVATE_FOLDER = /(^|\/)(docs?|examples?|samples?|fixtures?|testdata|benchmarks?|scripts|vendor)(\/|$)/;
const GENERATED = /(_pb2(_grpc)?|(^|\.)_?_?version_?_?)$/;

export class PythonResolver implements Resolver {
  constructor(private readonly files: ProjectFiles) {}

  resolve(specifier: string, from: string): ModuleTarget {
    const dots = /^\.*/.exec(specifier)![0].length;
    const parts = specifier.slice(dots).split(".").filter(Boolean);
    const root = dots > 0 ? foldersAbove(from)[dots - 1] : this.rootOf(parts, from);
    if (root === undefined) return dots > 0 ? { is: "unknown" } : { is: "external", name: specifier };
    const path = joinPath(root, parts.join("/") || ".");
    const target = this.moduleAt(path, parts.length > 0);
    if (target) return target;
    // Other distributions may add to a namespace package.
    const shared = dots === 0 && this.moduleAt(joinPath(root, parts[0]!))?.is === "folder";
    if (shared || GENERATED.test(specifier)) return { is: "external", name: specifier };
    const compiled = [".pyx", ".c", ".cpp", ".rs"].some((extension) => this.files.has(path + extension));
    return { is: compiled || this.files.has(`${folderOf(path)}.py`) ? "unknown" : "missing" };
  }

  submodule(parent: string, name: string): ModuleTarget | undefined {
    const isFile = /\.pyi?$/.test(parent);
    if (isFile && !fileNameOf(parent).startsWith("__init__.")) return undefined;
    return this.moduleAt(joinPath(isFile ? folderOf(parent) : parent, name));
  }

  providers(from: string): string[] {
    return foldersAbove(from)
      .map((folder) => joinPath(folder, "conftest.py"))
      .filter((path) => path !== from && this.files.has(path));
  }

  private moduleAt(path: string, mayBeFile: boolean = true): ModuleTarget | undefined {
    const init = joinPath(path, "__init__");
    const candidates = mayBeFile
      ? [`${init}.py`, `${path}.py`, `${init}.pyi`, `${path}.pyi`]
      : [`${init}.py`, `${init}.pyi`];
    const file = candidates.find((candidate) => this.files.has(candidate));
    if (file) return { is: "file", path: file };
    return path === "" || this.files.hasFolder(path) ? { is: "folder", path } : undefined;
  }

  private isPackage(folder: string): boolean {
    return this.files.has(joinPath(folder, "__init__.py"));
  }

  /** The folder on Python's path that holds the module: one near the importer, else any in the repository. */
  private rootOf(parts: readonly string[], from: string): string | undefined {
    const top = parts[0]!;
    if (STANDARD_MODULES.has(top)) return undefined;
    const near = this.files.remember(`roots ${folderOf(from)}`, () => {
      const above = foldersAbove(from).filter((folder) => folder === "" || !this.isPackage(folder));
      return above
        .flatMap((folder) => SOURCE_FOLDERS.map((name) => joinPath(folder, name)))
        .filter((root) => root === "" || this.files.hasFolder(root));
    });
    const far = this.files.remember(`roots of ${top}`, () =>
      [...this.files.named(top), ...this.files.named(`${top}.py`)]
        .map(folderOf)
        .filter((root) => !this.isPackage(root)),
    );
    const sensible = (root: string): boolean => {
      const path = joinPath(root, top);
      if (`${path}.py` === from) return false;
      if (near.includes(root)) return true;
      if (PRIVATE_FOLDER.test(root) && !isWithin(from, root)) return false;
      return this.isPackage(path) || (parts.length > 1 && this.files.hasFolder(path)) || fileNameOf(root) === "src";
    };
    const roots = [...near, ...far].filter(sensible);
    const holds = (root: string, path: string): ModuleTarget["is"] | undefined =>
      this.moduleAt(joinPath(root, path))?.is;
    return (
      roots.find((root) => holds(root, parts.join("/")) === "file") ??
      roots.find((root) => holds(root, top) === "file") ??
      roots.find((root) => holds(root, parts.join("/")) === "folder") ??
      near.find((root) => holds(root, top) === "folder")
    );
  }
}
