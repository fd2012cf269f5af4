/** One revision, as rules see it. */
import type { Change } from "../change/change.ts";
import type { Project } from "../config/project.ts";
import type { CodeSymbol, Graph } from "../graph/graph.ts";
import { isIndexed } from "../graph/indexer.ts";
import type { Link, Links } from "../graph/links.ts";
import type { Revision } from "../graph/workspace.ts";
import { isUnsupportedSource, languageOf } from "../languages/registry.ts";
import { once } from "../report/collections.ts";
import type { Doubt } from "./kind.ts";
import type { Matchers, PathTest } from "./matchers.ts";

/** What the head of a change knows about its base. */
export interface History {
  change: Change;
  base: Scene;
  /** Where each file that moved is now. */
  moves(): ReadonlyMap<string, string>;
}

export class Scene {
  readonly graph: Graph;
  readonly project: Project;
  /** The project's source files that are linked across files. */
  readonly files = once(() =>
    this.graph.files().filter((path) => this.project.contains(path) && languageOf(path)!.tier === 1),
  );
  /** The files in which doubt counts: in a change, only those that it touched. */
  readonly watched = once(() =>
    [...this.touched]
      .filter(
        (path) =>
          (isIndexed(path) ? this.graph.has(path) : isUnsupportedSource(path)) &&
          this.graph.snapshot.files.has(path) &&
          this.revision.reportsOn(path),
      )
      .sort(),
  );
  /** For a base: whether the head is known to have the same dependencies. */
  readonly keepsDependencies = once(() => this.links.agreesWithTwin());

  constructor(
    readonly revision: Revision,
    readonly links: Links,
    readonly matchers: Matchers,
    private readonly touched: Iterable<string>,
    readonly history?: History,
  ) {
    [this.graph, this.project] = [revision.graph, revision.project];
  }

  /** A test for the files that match `globs` and not `except`. */
  within(globs: readonly string[], except: readonly string[]): PathTest {
    const [inside, excepted] = [this.matchers.files(globs), this.matchers.files(except)];
    return (path) => inside(path) && !excepted(path);
  }

  /** The files among these that could not be read, or not in full. */
  gaps(among: PathTest): Doubt[] {
    return this.watched().flatMap((file) => {
      const why = among(file) && this.revision.gapIn(file);
      return why ? { file, why } : [];
    });
  }

  /** Whether the change made this link. */
  isNew({ from, to }: Link): boolean {
    if (!this.history) return false;
    const { base, moves } = this.history;
    const earlier = [...moves()].find(([, now]) => now === from)?.[0] ?? from;
    return !base.links.dependencies(earlier).some((link) => (moves().get(link.to) ?? link.to) === to);
  }

  nameOf({ index, file, qualifiedName }: CodeSymbol): string {
    return index === 0 ? this.project.relative(file) : qualifiedName;
  }

  targetOf({ to, isPackage }: Link): string {
    return isPackage ? to : this.project.relative(to);
  }
}
