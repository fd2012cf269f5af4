/** Follows `mod` declarations between files, and Cargo's path dependencies between crates. */
import { extensionKey, type Space } from "../facts.ts";
import type { ModuleTarget, ProjectFiles, Resolver } from "../language.ts";
import { fileNameOf, folderOf, foldersAbove, joinPath, nearestTo } from "../paths.ts";

export interface CargoManifest {
  /** The library's name in code, and its root file. */
  name?: string;
  library: string;
  /** The dependencies that are folders, with those that a workspace offers its members. */
  dependencies: [name: string, folder: string][];
}

/** The package whose names every file sees: `crate`, `self`, `super`, other crates and macros. */
export const ROOTS = "(roots)";
const MAX_DEPTH = 40;

/** The specifier of `mod name;` and of one with a `#[path]`. They are also keys that the declaring file has. */
export const moduleKey = (name: string): string => `mod ${name}`;
export const pathKey = (path: string): string => `path ${path}`;
export const macroKey = (name: string): string => `macro ${name}`;

export class RustResolver implements Resolver {
  constructor(private readonly files: ProjectFiles) {}

  resolve(specifier: string, from: string): ModuleTarget {
    if (specifier === ROOTS) return { is: "folder", path: ROOTS };
    const name = specifier.slice(specifier.indexOf(" ") + 1);
    const [beside, below] = [folderOf(from), from.slice(0, -".rs".length)];
    const folders =
      this.parentOf(from) === undefined || fileNameOf(from) === "mod.rs" ? [beside, below] : [below, beside];
    const candidates = specifier.startsWith(pathKey(""))
      ? [joinPath(beside, name)]
      : folders.flatMap((folder) => [joinPath(folder, `${name}.rs`), joinPath(folder, `${name}/mod.rs`)]);
    const path = candidates.find((candidate) => candidate.endsWith(".rs") && this.files.has(candidate));
    return path === undefined ? { is: "missing" } : { is: "file", path };
  }

  submodule(parent: string, name: string, from: string, space: Space): ModuleTarget | undefined {
    // `use` names a macro without its mark.
    if (parent !== ROOTS)
      return name.endsWith("!") ? (this.macro(name, parent) ?? { is: "ambient" }) : this.macro(`${name}!`, parent);
    if (name.endsWith("!")) return this.macro(name, from) ?? this.exportedMacro(name, from) ?? { is: "ambient" };
    if (name === "self" || name === "crate") return { is: "file", path: name === "self" ? from : this.rootOf(from) };
    if (name.split("::")[0] === "super") {
      const path = name.split("::").reduce<string | undefined>((child) => child && this.parentOf(child), from);
      return path ? { is: "file", path } : { is: "unknown" };
    }
    if (space !== "type" || !/^[a-z_]/.test(name)) return { is: "missing" };
    const library = this.cratesFor(from).get(name);
    return library ? { is: "file", path: library } : { is: "external", name };
  }

  extenders(path: string, name: string): readonly string[] {
    return this.inCrateOf(path, this.files.declaring(extensionKey(name)));
  }

  private inCrateOf(path: string, others: readonly string[]): readonly string[] {
    return others.filter((other) => other.endsWith(".rs") && this.rootOf(other) === this.rootOf(path));
  }

  private macro(name: string, from: string): ModuleTarget | undefined {
    const paths = nearestTo(from, this.inCrateOf(from, this.files.declaring(macroKey(name))));
    return paths.length > 0 ? { is: "export", paths, name } : undefined;
  }

  /** A macro of another crate of the repository, as `#[macro_use] extern crate` brings in. */
  private exportedMacro(name: string, from: string): ModuleTarget | undefined {
    const libraries = [...this.cratesFor(from).values()];
    const paths = this.files.declaring(macroKey(name)).filter((path) => libraries.includes(this.rootOf(path)));
    return paths.length > 0 ? { is: "export", paths, name } : undefined;
  }

  /** The file that declares this one as a module. Without one, it is the root of a crate. */
  private parentOf(path: string): string | undefined {
    const { files } = this;
    return files.remember(`rust parent ${path}`, () => {
      const own = fileNameOf(path) === "mod.rs" ? folderOf(path) : path.slice(0, -".rs".length);
      const [folder, key] = [folderOf(own), moduleKey(fileNameOf(own))];
      const beside = files.declaring(key, folder).filter((other) => other !== path);
      const above = files.declaring(key, folderOf(folder));
      const byPath = foldersAbove(path).flatMap((start) =>
        files.declaring(pathKey(path.slice(start ? start.length + 1 : 0)), start),
      );
      // The last choices are a test's or a binary's root, and a file with an inline module around the declaration.
      return (
        above.find((other) => other === `${folder}.rs`) ??
        beside.find((other) => /(^|\/)(lib|mod|main)\.rs$/.test(other)) ??
        byPath[0] ??
        beside.find((other) => !files.hasFolder(other.slice(0, -".rs".length)) && fileNameOf(folder) !== "src") ??
        files.declaring(moduleKey(`${fileNameOf(folder)}/${fileNameOf(own)}`), folderOf(folder))[0] ??
        beside.find((other) => this.isLibrary(other))
      );
    });
  }

  private isLibrary(path: string): boolean {
    return foldersAbove(path).some((folder) => this.libraryIn(folder) === path);
  }

  private rootOf(path: string): string {
    return this.files.remember(`rust root ${path}`, () => {
      let root = path;
      for (let depth = 0; depth < MAX_DEPTH && this.parentOf(root); depth++) root = this.parentOf(root)!;
      return root;
    });
  }

  private manifestIn(folder: string): CargoManifest | undefined {
    return this.files.manifest<CargoManifest>(joinPath(folder, "Cargo.toml"));
  }

  private libraryIn(folder: string): string | undefined {
    const path = joinPath(folder, this.manifestIn(folder)?.library ?? ".");
    return path.endsWith(".rs") && this.files.has(path) ? path : undefined;
  }

  /** The root files of the repository's libraries that `from` can name. The nearest manifest has the last word. */
  private cratesFor(from: string): Map<string, string> {
    return this.files.remember(`rust crates ${folderOf(from)}`, () => {
      const named = foldersAbove(from)
        .reverse()
        .flatMap((folder) => {
          const { name, dependencies = [] } = this.manifestIn(folder) ?? {};
          return [...dependencies, ...(name ? [[name, "."] as const] : [])].flatMap(
            ([crate, path]): [string, string][] => {
              const library = this.libraryIn(joinPath(folder, path));
              return library ? [[crate, library]] : [];
            },
          );
        });
      return new Map(named);
    });
  }
}
