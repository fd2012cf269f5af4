/** Resolves import paths through every `go.mod` and `go.work`. A package is a folder. */
import { extensionKey, UNREADABLE_KEY } from "../facts.ts";
import type { ModuleTarget, ProjectFiles, Resolver } from "../language.ts";
import { fileNameOf, folderOf, foldersAbove, isWithin, joinPath, nearestTo } from "../paths.ts";

export interface GoManifest {
  module?: string;
  /** The folders of a workspace's modules. */
  uses: string[];
  /** Modules that a folder replaces. */
  replaced: [module: string, folder: string][];
}

/** What a file calls its own package, and what ends the name of a package of external tests. */
export const OWN_PACKAGE = ".";
export const EXTERNAL_TESTS = " _test";

type GoModule = readonly [path: string, folder: string];

export class GoResolver implements Resolver {
  constructor(private readonly files: ProjectFiles) {}

  resolve(specifier: string, from: string): ModuleTarget {
    const folder = folderOf(from);
    if (specifier === OWN_PACKAGE) return { is: "folder", path: folder };
    if (specifier === EXTERNAL_TESTS) return { is: "folder", path: folder + EXTERNAL_TESTS };
    if (specifier.startsWith(".")) return this.packageAt(joinPath(folder, specifier)) ?? { is: "missing" };
    const holders = this.modulesFor(from).filter(([path]) => isWithin(specifier, path));
    for (const [path, root] of holders) {
      const found = this.packageAt(joinPath(root, specifier.slice(path.length + 1) || "."));
      if (found) return found;
    }
    // `example.com/tool/v2` is another module than `example.com/tool`.
    const isOwn = holders.some(([path]) => !/^\/v\d+(\/|$)/.test(specifier.slice(path.length)));
    return isOwn ? { is: "missing" } : { is: "external", name: specifier };
  }

  submodule(parent: string, name: string, from: string): ModuleTarget {
    const tests = parent.endsWith(EXTERNAL_TESTS) ? EXTERNAL_TESTS : "";
    const folder = parent.slice(0, parent.length - tests.length);
    const all = this.files.declaring(name + tests, folder);
    const paths = from.endsWith("_test.go") ? all : all.filter((path) => !path.endsWith("_test.go"));
    if (paths.length > 0) return { is: "export", paths: paths.includes(from) ? [from] : paths, name };
    return { is: this.files.declaring(UNREADABLE_KEY, folder).length > 0 ? "unknown" : "missing" };
  }

  extenders(path: string, name: string): readonly string[] {
    return this.files.declaring(extensionKey(name), folderOf(path));
  }

  /** The file named after its folder stands for a package, else its first. */
  private packageAt(path: string): ModuleTarget | undefined {
    const all = this.files.list(path).filter((file) => file.endsWith(".go"));
    const sources = all.filter((file) => !file.endsWith("_test.go"));
    const entry = sources.find((file) => fileNameOf(file) === `${fileNameOf(path)}.go`) ?? sources[0] ?? all[0];
    return entry === undefined ? undefined : { is: "folder", path, entry };
  }

  /** The repository's modules, longest path first. Of two with one path, the one that `from` is built with is first. */
  private modulesFor(from: string): GoModule[] {
    const { files } = this;
    const above = foldersAbove(from).flatMap((folder) => ["go.mod", "go.work"].map((name) => joinPath(folder, name)));
    const manifests = above.filter((path) => files.has(path));
    return files.remember(`go modules ${manifests}`, () => {
      const declaredIn = (folder: string): GoModule[] => {
        const path = files.manifest<GoManifest>(joinPath(folder, "go.mod"))?.module;
        return path ? [[path, folder]] : [];
      };
      const chosen = manifests.flatMap((path) => {
        const { uses = [], replaced = [] } = files.manifest<GoManifest>(path) ?? {};
        const folder = folderOf(path);
        const replacements = replaced.map(([module, to]): GoModule => [module, joinPath(folder, to)]);
        return [
          ...declaredIn(folder),
          ...replacements.filter(([, to]) => to === "" || files.hasFolder(to)),
          ...uses.flatMap((used) => declaredIn(joinPath(folder, used))),
        ];
      });
      const all = files.named("go.mod");
      const others = [...nearestTo(manifests[0] ?? "go.mod", all), ...all].map(folderOf).flatMap(declaredIn);
      return [...chosen, ...others].sort(([a], [b]) => b.length - a.length);
    });
  }
}
