/** Finds the compiler options that govern a file. */
import type { ProjectFiles } from "../language.ts";
import { folderOf, foldersAbove, isWithin, joinPath } from "../paths.ts";

export interface Tsconfig {
  extends: string[];
  references: string[];
  include: string[] | undefined;
  baseUrl: string | undefined;
  outDir: string | undefined;
  rootDir: string | undefined;
  paths: [pattern: string, targets: string[]][] | undefined;
}

/** A config merged with those it extends. Its folders are relative to the repository. */
export interface Options extends Omit<Tsconfig, "extends"> {
  /** The folder of the config that declared `paths`. */
  pathsFolder: string;
  folder: string;
}

export class Tsconfigs {
  constructor(
    private readonly files: ProjectFiles,
    /** The folder of a workspace package. */
    private readonly packageFolder: (name: string) => string | undefined,
  ) {}

  /** The options of the nearest config and of those it refers to, the ones that include the file first. */
  governing(path: string): Options[] {
    const folder = folderOf(path);
    return this.files.remember(`tsconfigs of ${folder}`, () => {
      for (const above of foldersAbove(path)) {
        const nearest = this.in(above);
        if (!nearest) continue;
        const referenced = nearest.references.flatMap(
          (reference) => this.load(reference, []) ?? this.in(reference) ?? [],
        );
        const includes = (options: Options): boolean =>
          (options.include ?? [options.folder]).some((glob) =>
            isWithin(folder, glob.replace(/\/?([^/]*\*.*|[^/]*\.\w+)$/, "")),
          );
        const siblings = referenced.filter((options) => options.folder === above && !includes(options));
        return [...referenced.filter(includes), nearest, ...siblings];
      }
      return [];
    });
  }

  /** The config in a folder itself. */
  in(folder: string, names: readonly string[] = ["tsconfig.json", "jsconfig.json"]): Options | undefined {
    for (const name of names) {
      const options = this.load(joinPath(folder, name), []);
      if (options) return options;
    }
    return undefined;
  }

  private load(path: string, within: string[]): Options | undefined {
    const config = within.includes(path) ? undefined : this.files.manifest<Tsconfig>(path);
    if (!config?.extends) return undefined;
    const folder = folderOf(path);
    const leaf = folderOf(within[0] ?? path);
    const place = (relative: string): string =>
      relative.startsWith("${configDir}") ? joinPath(leaf, `.${relative.slice(12)}`) : joinPath(folder, relative);
    const parents = config.extends.flatMap((name) => this.parent(name, folder, [...within, path]) ?? []).reverse();
    const inherit = (key: "baseUrl" | "outDir" | "rootDir"): string | undefined =>
      config[key] === undefined ? parents.find((parent) => parent[key] !== undefined)?.[key] : place(config[key]);
    const withPaths = config.paths ? undefined : parents.find((parent) => parent.paths);
    return {
      folder,
      references: config.references.map(place),
      include: config.include?.map(place) ?? parents.find((parent) => parent.include)?.include,
      baseUrl: inherit("baseUrl"),
      outDir: inherit("outDir"),
      rootDir: inherit("rootDir"),
      paths: config.paths ?? withPaths?.paths,
      pathsFolder: withPaths?.pathsFolder ?? folder,
    };
  }

  private parent(name: string, folder: string, within: string[]): Options | undefined {
    const [packageName, rest] = splitPackage(name);
    const home = name.startsWith(".") ? folder : this.packageFolder(packageName);
    if (home === undefined) return undefined;
    const path = joinPath(home, name.startsWith(".") ? name : rest);
    return (
      this.load(path, within) ?? this.load(`${path}.json`, within) ?? this.load(joinPath(path, "tsconfig.json"), within)
    );
  }
}

/** The paths that `paths` maps a specifier to. An exact pattern wins, then the longest prefix. */
export function mappedPaths(options: Options, specifier: string): string[] {
  let best: { prefix: number; targets: string[] } | undefined;
  for (const [pattern, targets] of options.paths ?? []) {
    const [prefix, suffix] = pattern.split("*") as [string, string?];
    if (suffix === undefined ? specifier !== prefix : !specifier.startsWith(prefix) || !specifier.endsWith(suffix))
      continue;
    const length = suffix === undefined ? Infinity : prefix.length;
    const middle = specifier.slice(prefix.length, specifier.length - (suffix?.length ?? 0));
    if (!best || length > best.prefix)
      best = { prefix: length, targets: targets.map((target) => target.replace("*", () => middle)) };
  }
  return (best?.targets ?? []).map((target) =>
    target.startsWith("${configDir}")
      ? joinPath(options.folder, `.${target.slice(12)}`)
      : joinPath(options.baseUrl ?? options.pathsFolder, target),
  );
}

/** `@scope/name/a/b` as `@scope/name` and `a/b`. */
export function splitPackage(specifier: string): [name: string, rest: string] {
  const parts = specifier.split("/");
  const length = specifier.startsWith("@") ? 2 : 1;
  return [parts.slice(0, length).join("/"), parts.slice(length).join("/")];
}
