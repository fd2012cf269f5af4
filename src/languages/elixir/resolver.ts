/** Finds modules by their full names, in any file of any Mix project of the repository. */
import { UNREADABLE_KEY } from "../facts.ts";
import type { ModuleTarget, ProjectFiles, Resolver } from "../language.ts";
import { folderOf, nearestTo } from "../paths.ts";

/** The package that holds every module. */
export const MODULES = "(modules)";

export const moduleKey = (name: string): string => `defmodule ${name}`;
/** A dependency, by its name without underscores or capitals, so that `plug_crypto` is found from `Plug.Crypto`. */
export const dependencyKey = (name: string): string => `dependency ${name.replace(/[_.]/g, "").toLowerCase()}`;

export class ElixirResolver implements Resolver {
  constructor(private readonly files: ProjectFiles) {}

  resolve(): ModuleTarget {
    return { is: "folder", path: MODULES };
  }

  submodule(_: string, name: string, from: string): ModuleTarget {
    if (name.startsWith(":")) return { is: "external", name: name.slice(1) };
    if (!/^\p{Lu}/u.test(name)) return { is: "missing" };
    const all = this.files.declaring(moduleKey(name));
    // Compiled code cannot rely on a module that only a script defines.
    const paths = nearestTo(
      from,
      all.filter((path) => from.endsWith(".exs") || path.endsWith(".ex")),
    );
    if (paths.length === 0 && all.length > 0) return { is: "external", name };
    return paths.length > 0 ? { is: "export", paths, name } : this.absent(name);
  }

  /** A name under the project's own is missing, unless a dependency or an unreadable file could have it. */
  private absent(name: string): ModuleTarget {
    const { files } = this;
    const prefixes = name.split(".").map((_, index, parts) => parts.slice(0, index + 1).join("."));
    const isOwn = prefixes.some(
      (prefix) =>
        files.declaring(moduleKey(prefix)).length > 0 || files.declaring(moduleKey(`${prefix}.MixProject`)).length > 0,
    );
    const isInstalled = prefixes.slice(1).some((prefix) => files.declaring(dependencyKey(prefix)).length > 0);
    if (!isOwn || isInstalled) return { is: "external", name };
    const stem = name
      .split(".")
      .at(-1)!
      .replace(/(?<=[a-z\d])(?=[A-Z])/g, "_")
      .toLowerCase();
    const unread = files
      .named(`${stem}.ex`)
      .some((path) => files.declaring(UNREADABLE_KEY, folderOf(path)).includes(path));
    return { is: unread ? "unknown" : "missing" };
  }
}
