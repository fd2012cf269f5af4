/** The parts of a project: the packages of its workspace, or else the folders below its source root. */
import type { Project } from "../config/project.ts";
import { folderOf, foldersAbove, isWithin } from "../languages/paths.ts";
import { isTestFile } from "../languages/registry.ts";
import { groupBy } from "../report/collections.ts";
import type { Graph } from "./graph.ts";

const PACKAGE_MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|mix\.exs)$/;
/** Code that is about the product without being part of it. */
const ASIDE = /(^|\/)(docs?|examples?|samples?|benchmarks?|bench|(__)?fixtures?(__)?|testdata|scripts|templates?)\//;
/** The source root is the deepest folder that holds this share of the product's files. */
const ROOT_SHARE = 0.6;

/** Gives each repository path its component, as a folder of the project. Several graphs get the same components. */
export function componentsOf(project: Project, graphs: readonly Graph[]): (path: string) => string {
  const listed = (pathsOf: (graph: Graph) => Iterable<string>): string[] =>
    [...new Set(graphs.flatMap((graph) => [...pathsOf(graph)]))]
      .filter((path) => project.contains(path))
      .map((path) => project.relative(path));
  const sources = listed((graph) => graph.files());
  const product = sources.filter((path) => !isTestFile(path) && !ASIDE.test(path));
  const manifests = listed((graph) => [...graph.snapshot.files.keys()].filter((path) => PACKAGE_MANIFEST.test(path)));
  const folders = new Set(manifests.map(folderOf));
  const packageOf = (path: string): string => foldersAbove(path).find((folder) => folders.has(folder)) ?? "";
  const packages = new Set(product.map(packageOf).filter(Boolean));
  const isWorkspace = packages.size > 1 && product.filter(packageOf).length * 2 > product.length;
  const root = isWorkspace ? "" : sourceRoot(product.length > 0 ? product : sources);
  return (inRepository) => {
    const path = project.relative(inRepository);
    const above = foldersAbove(path).reverse();
    if (!project.contains(inRepository)) return above.find((folder) => /[^./]/.test(folder)) ?? folderOf(path);
    const owner = isWorkspace ? above.findLast((folder) => packages.has(folder)) : undefined;
    return owner ?? above.find((folder) => !isWithin(root, folder)) ?? (folderOf(path) || ".");
  };
}

/** A folder is no root if its own files are all there is below it and it has siblings: it is then one component. */
function sourceRoot(files: readonly string[]): string {
  let root = "";
  for (;;) {
    const below = files.filter((path) => isWithin(path, root) && folderOf(path) !== root);
    const children = groupBy(below, (path) => path.slice(0, path.indexOf("/", root.length + 1)));
    const [child, held = []] = [...children].find(([, paths]) => paths.length >= files.length * ROOT_SHARE) ?? [];
    const isConventional = child !== undefined && /(^|\/)(src|lib|app|source|main|java)$/.test(child) && root === "";
    if (
      child === undefined ||
      (children.size > 1 && !isConventional && (root !== "" || held.every((path) => folderOf(path) === child)))
    )
      return root;
    root = child;
  }
}
