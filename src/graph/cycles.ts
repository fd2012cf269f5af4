/** Import cycles between files, or between groups of them. */
import { Manner } from "../languages/facts.ts";
import { languageOf } from "../languages/registry.ts";
import { groupBy, remember } from "../report/collections.ts";
import { type Arc, shortestPaths, stepsTo, tanglesOf } from "./digraph.ts";
import { type Link, type Links, mustImport } from "./links.ts";

/** All the links from one unit to another. */
export interface Bundle extends Arc {
  links: Link[];
}

export interface CycleOptions {
  /** The unit that a file belongs to. */
  unitOf(path: string): string;
  typeImports: boolean;
  deferredImports: boolean;
}

/** The bundles on cycles among `files`, one list for each set of units that all reach each other. */
export function cyclesAmong(links: Links, files: readonly string[], options: CycleOptions): Bundle[][] {
  const units = new Map(files.map((path) => [path, options.unitOf(path)]));
  const ignored = (options.typeImports ? 0 : Manner.TypeOnly) | (options.deferredImports ? 0 : Manner.Deferred);
  const bundles = new Map<string, Map<string, Bundle>>();
  for (const [path, from] of units) {
    const leaving = remember(bundles, from, () => new Map<string, Bundle>());
    const imports = links.imports(path);
    const isComplete = mustImport(path) && imports.every(({ to, isPackage }) => isPackage || units.has(to));
    for (const link of isComplete ? imports : links.dependencies(path)) {
      const to = link.isPackage ? undefined : units.get(link.to);
      if (to === undefined || to === from || link.manner & ignored) continue;
      if (languageOf(path)?.encloses?.(path, link.to)) continue;
      // A barrel among the files is a step of the cycle itself.
      if (link.how === "barrel" && (link.via === undefined || units.has(link.via))) continue;
      if (!leaving.get(to)?.links.push(link)) leaving.set(to, { from, to, links: [link] });
    }
  }
  const tangles = tanglesOf([...bundles.values()].flatMap((leaving) => [...leaving.values()]));
  if (options.typeImports) return tangles;
  // Finding what the compiler erases costs more, so it is done only for the links that could matter.
  const running = tangles
    .flat()
    .map((bundle) => ({ ...bundle, links: bundle.links.filter((link) => !links.isErased(link)) }));
  return tanglesOf(running.filter((bundle) => bundle.links.length > 0));
}

/** The shortest cycle of a tangle that starts with `first`. */
export function cycleThrough<A extends Arc>(tangle: readonly A[], first: A): A[] {
  const leaving = groupBy(tangle, ({ from }) => from);
  const paths = shortestPaths(first.to, (unit) => leaving.get(unit) ?? []);
  return [first, ...stepsTo(paths, first.from)];
}
