/** Resolves specifiers as TypeScript, Node and bundlers would, from the snapshot alone. */
import picomatch from "picomatch";
import { exports as packageExports, imports as packageImports, type Package } from "resolve.exports";
import { append } from "../../report/collections.ts";
import type { ModuleTarget, ProjectFiles, Resolver } from "../language.ts";
import { extensionOf, folderOf, foldersAbove, isWithin, joinPath } from "../paths.ts";
import { mappedPaths, splitPackage, Tsconfigs } from "./tsconfig.ts";

export interface PackageManifest {
  name?: string;
  entries: string[];
  exports?: unknown;
  imports?: unknown;
  workspaces: string[];
  /** Dependencies that come from a registry, unless a workspace has the name. */
  installed: string[];
}

export const SCRIPT_EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs"];
export const COMPONENT_EXTENSIONS = [".vue", ".svelte", ".astro"];
const IMPLIED_EXTENSIONS = [...SCRIPT_EXTENSIONS, ".d.ts", ".vue"];
/** The sources that may stand behind a compiled file's extension. */
const SOURCES_OF: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".js", ".jsx", ".d.ts"],
  ".jsx": [".tsx", ".jsx"],
  ".mjs": [".mts", ".mjs", ".d.mts"],
  ".cjs": [".cts", ".cjs", ".d.cts"],
};
const CONDITIONS = [
  ["source", "development", "import", "node"],
  ["types", "import"],
  ["require", "node"],
];
const OUTPUT_FOLDER = /^((dist|build|lib|out|output|esm|cjs|es|types|dts|mjs|commonjs)\/)+/;
const GENERATED =
  /(^|\/)([$+]types|__generated__|_?generated|gen|dist|build|out|\.[a-z][\w-]*)(\/|\.|$)|\.(gen|generated)(\.|$)/;
const ASSET =
  /\.(json5?|css|s[ac]ss|less|styl|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|html|mdx?|txt|ya?ml|toml|wasm|node|graphql|gql|sql|csv)$/;

export class ScriptResolver implements Resolver {
  private readonly tsconfigs: Tsconfigs;

  constructor(private readonly files: ProjectFiles) {
    this.tsconfigs = new Tsconfigs(files, (name) => this.packages().get(name)?.[0]);
  }

  resolve(written: string, from: string): ModuleTarget {
    const specifier = written.replace(/\?.*$/, "");
    if (/^\.\.?(\/|$)/.test(specifier)) {
      const path = joinPath(folderOf(from), specifier);
      return this.fileTarget(this.probe(path) ?? this.folderEntry(path)) ?? absent(path);
    }
    const configs = this.tsconfigs.governing(from);
    const mapped = configs.flatMap((options) => mappedPaths(options, specifier));
    const underBase = configs.flatMap(({ baseUrl }) => (baseUrl === undefined ? [] : joinPath(baseUrl, specifier)));
    const found =
      first([...mapped, ...underBase], (path) => this.probe(path) ?? this.folderEntry(path)) ??
      (specifier.startsWith("#") ? this.subpathImport(specifier, from) : this.fromPackage(specifier, from)) ??
      this.conventionalAlias(specifier, from);
    if (found !== undefined) return { is: "file", path: found };
    if (!/^(@\/|~|#|\$lib)/.test(specifier)) return { is: "external", name: specifier };
    return mapped[0] === undefined
      ? ASSET.test(specifier)
        ? { is: "external", name: specifier }
        : { is: "unknown" }
      : absent(mapped[0]);
  }

  private fileTarget(path: string | undefined): ModuleTarget | undefined {
    return path === undefined ? undefined : { is: "file", path };
  }

  /** The source file that a path means: as written, behind a compiled extension, with one added, or a folder's index. */
  private probe(path: string): string | undefined {
    return this.files.remember(`probe ${path}`, () => {
      const extension = extensionOf(path);
      const stem = path.slice(0, path.length - extension.length);
      const candidates = [
        ...(SOURCES_OF[extension]?.map((source) => stem + source) ?? [path]),
        ...IMPLIED_EXTENSIONS.map((implied) => path + implied),
        ...IMPLIED_EXTENSIONS.map((implied) => `${path && `${path}/`}index${implied}`),
      ];
      const isScript = (file: string): boolean =>
        [...SCRIPT_EXTENSIONS, ...COMPONENT_EXTENSIONS].includes(extensionOf(file));
      return candidates.find((candidate) => this.files.has(candidate) && isScript(candidate));
    });
  }

  private manifestIn(folder: string): PackageManifest | undefined {
    return this.files.manifest<PackageManifest>(joinPath(folder, "package.json"));
  }

  private folderEntry(folder: string): string | undefined {
    return this.manifestIn(folder) && this.packageFile(folder, "");
  }

  private nearestPackage(path: string): string | undefined {
    return foldersAbove(path).find((folder) => this.manifestIn(folder));
  }

  /** Package folders by name. */
  private packages(): Map<string, string[]> {
    return this.files.remember("packages", () => {
      const packages = new Map<string, string[]>();
      for (const path of this.files.named("package.json")) {
        const name = this.manifestIn(folderOf(path))?.name;
        if (name) append(packages, name, folderOf(path));
      }
      return packages;
    });
  }

  private isWorkspace(folder: string): boolean {
    return this.files.remember(`workspace ${folder}`, () =>
      foldersAbove(folder).some((root) => {
        const lists = [
          this.manifestIn(root),
          this.files.manifest<PackageManifest>(joinPath(root, "pnpm-workspace.yaml")),
        ];
        const globs = lists.flatMap((list) => list?.workspaces ?? []).filter((glob) => glob && !glob.startsWith("!"));
        return globs.some((glob) => picomatch.isMatch(folder, joinPath(root, glob) || "."));
      }),
    );
  }

  /** A package in the repository: one around the importer, a workspace, or one that the importer does not install. */
  private fromPackage(specifier: string, from: string): string | undefined {
    const [name, rest] = splitPackage(specifier);
    const folders = this.packages().get(name);
    if (!folders) return undefined;
    const own = this.nearestPackage(from);
    const installed = own !== undefined && this.manifestIn(own)!.installed.includes(name);
    const folder =
      folders.find((candidate) => this.isWorkspace(candidate)) ??
      folders.find((candidate) => isWithin(from, candidate) && !installed) ??
      folders.find((candidate) => !installed && !/(^|\/)(__)?(fixtures?|mocks?)(__)?\//.test(candidate));
    return folder === undefined ? undefined : this.packageFile(folder, rest);
  }

  private packageFile(folder: string, rest: string): string | undefined {
    return this.files.remember(`package ${folder} ${rest}`, () => {
      const manifest = this.manifestIn(folder)!;
      const declared = targetsOf(packageExports, manifest, rest ? `./${rest}` : ".");
      const targets = [...declared, ...(rest ? [rest] : manifest.entries)];
      const fallbacks = rest ? [`src/${rest}`] : ["src/index", "index", "src/main", "lib/index"];
      // A script at the package's root is often a stub that loads build output; the source is then the better answer.
      const isStub = (path: string): boolean => folderOf(path) === folder && /\.[cm]?js$/.test(path);
      const found = [
        ...targets.map((target) => this.sourceOf(folder, target)),
        ...fallbacks.map((path) => this.probe(joinPath(folder, path))),
      ];
      const paths = found.filter((path) => path !== undefined);
      return (
        paths.find(
          (path) => !isStub(path) && !path.endsWith(".d.ts") && (!isStub(paths[0]!) || /\.tsx?$/.test(path)),
        ) ?? paths[0]
      );
    });
  }

  private subpathImport(specifier: string, from: string): string | undefined {
    const folder = this.nearestPackage(from);
    if (folder === undefined) return undefined;
    return first(targetsOf(packageImports, this.manifestIn(folder)!, specifier), (target) =>
      this.sourceOf(folder, target),
    );
  }

  /** Maps a package's build output back to its source, whether or not the output is there. */
  private sourceOf(folder: string, target: string): string | undefined {
    const path = joinPath(folder, target);
    const stem = path.replace(/(\.d)?\.[cm]?[jt]sx?$/, "");
    const options = this.tsconfigs.in(folder, ["tsconfig.build.json", "tsconfig.lib.json", "tsconfig.json"]);
    const { outDir, rootDir } = options ?? {};
    const relative = stem.slice(folder ? folder.length + 1 : 0);
    const inOutput = outDir && outDir !== folder && isWithin(stem, outDir) ? [stem.slice(outDir.length + 1)] : [];
    const tails = [
      ...inOutput,
      ...(OUTPUT_FOLDER.test(relative) ? [relative.replace(/^[^/]+\//, ""), relative.replace(OUTPUT_FOLDER, "")] : []),
    ];
    const roots = [
      ...(rootDir === undefined ? [] : [rootDir]),
      ...["src", "src/lib", "source", "lib", ""].map((root) => joinPath(folder, root)),
    ];
    const sources = tails.flatMap((tail) => roots.map((root) => joinPath(root, tail)));
    return first(relative.startsWith("lib/") && !inOutput[0] ? [path, ...sources] : [...sources, path], (source) =>
      this.probe(source),
    );
  }

  /** Aliases that frameworks set in generated or bundler config. */
  private conventionalAlias(specifier: string, from: string): string | undefined {
    const [, alias, rest = ""] = /^(@|~|\$lib)(?:\/(.*)|$)/.exec(specifier) ?? [];
    const folder = alias && this.nearestPackage(from);
    if (folder === undefined) return undefined;
    return first(alias === "$lib" ? ["src/lib"] : ["src", "app", ""], (root) =>
      this.probe(joinPath(joinPath(folder, root), rest)),
    );
  }
}

/** A path in the project with no source file: an asset, generated code, or a broken import. */
function absent(path: string): ModuleTarget {
  return ASSET.test(path) || GENERATED.test(path) || path.startsWith("..")
    ? { is: "external", name: `./${path}` }
    : { is: "missing" };
}

function targetsOf(
  resolve: typeof packageExports | typeof packageImports,
  manifest: PackageManifest,
  entry: string,
): string[] {
  return CONDITIONS.flatMap((conditions) => {
    try {
      return resolve({ ...manifest, name: manifest.name ?? "" } as Package, entry, { conditions, unsafe: true }) ?? [];
    } catch {
      // The package has no such entry under these conditions.
      return [];
    }
  });
}

function first<T>(items: readonly T[], find: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}
