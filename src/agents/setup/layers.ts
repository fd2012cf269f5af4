/** Proposes a `layers` rule that the code already obeys. */
import { matcherOf } from "../../config/globs.ts";
import { componentsOf } from "../../graph/components.ts";
import { shortestPaths } from "../../graph/digraph.ts";
import { Links } from "../../graph/links.ts";
import type { Revision } from "../../graph/workspace.ts";
import { isWithin } from "../../languages/paths.ts";
import { isTestFile } from "../../languages/registry.ts";
import { groupBy, remember } from "../../report/collections.ts";

export interface Layering {
  /** Top first. The parts of one layer may import each other. */
  layers: string[][];
  /** Tests reach across layers by nature. */
  except: string[];
}

/** A longer proposal would not be read. */
const MAX_PARTS = 40;
const TEST_GLOBS = ["**/__tests__", "**/tests", "**/test", "**/*.test.*", "**/*.spec.*", "**/*_test.*", "**/test_*.py"];
const ASIDE = /^(\.|docs?\b|examples?\b|bench|scripts?\b)/;
const GLOB_SYNTAX = /[*?()[\]{}!+@|\\]/;

export function layeringOf(revision: Revision): Layering | undefined {
  const { project, graph } = revision;
  const sources = graph.files().filter((path) => project.contains(path) && graph.languageOf(path)!.tier === 1);
  const product = sources.filter((path) => !isTestFile(path) && !ASIDE.test(project.relative(path)));
  const componentOf = componentsOf(project, [graph]);
  const largest = [...groupBy(product, componentOf).values()].sort((a, b) => b.length - a.length)[0] ?? [];
  // Where folders show no order, the files of the main one may.
  return (
    layeringBy(revision, sources, product.map(componentOf), componentOf) ??
    layeringBy(
      revision,
      sources,
      largest.map((path) => project.relative(path)),
      (path) => project.relative(path),
    )
  );
}

function layeringBy(
  { project, graph }: Revision,
  sources: readonly string[],
  named: readonly string[],
  partOf: (path: string) => string,
): Layering | undefined {
  const bySize = [...groupBy(named, (name) => name)].sort((a, b) => b[1].length - a[1].length).map(([name]) => name);
  // The glob of a folder would also take in the parts below it.
  const usable = bySize.filter((name) => name !== "." && !GLOB_SYNTAX.test(name));
  const parts = new Set(
    usable.filter((name) => !bySize.some((other) => other !== name && isWithin(other, name))).slice(0, MAX_PARTS),
  );
  const inside = sources.filter((path) => parts.has(partOf(path)));
  const except = globsFor(inside.filter(isTestFile).map((path) => project.relative(path)));
  const isExcepted = matcherOf(except);
  const links = new Links(graph);
  const arcs = inside
    .filter((path) => !isExcepted(project.relative(path)))
    .flatMap((path) => links.dependencies(path).filter(({ isPackage }) => !isPackage))
    .map(({ from, to }) => ({ from: partOf(from), to: partOf(to) }))
    .filter(({ from, to }) => from !== to && parts.has(to));
  const leaving = groupBy(arcs, ({ from }) => from);
  const joined = [...new Set(arcs.flatMap(({ from, to }) => [from, to]))].sort();
  const reach = new Map(joined.map((part) => [part, shortestPaths(part, (from) => leaving.get(from) ?? [])]));
  const heights = new Map<string, number>();
  const heightOf = (part: string): number =>
    remember(heights, part, () => {
      const below = [...reach.get(part)!.keys()].filter((other) => !reach.get(other)!.has(part));
      return Math.max(0, ...below.map((other) => heightOf(other) + 1));
    });
  const layers = [...groupBy(joined, heightOf)].sort((a, b) => b[0] - a[0]).map(([, members]) => members);
  return layers.length > 1 ? { layers, except } : undefined;
}

function globsFor(tests: readonly string[]): string[] {
  let rest = tests;
  return TEST_GLOBS.filter((glob) => {
    const matches = matcherOf([glob]);
    const before = rest.length;
    rest = rest.filter((path) => !matches(path));
    return rest.length < before;
  });
}
