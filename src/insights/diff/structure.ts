/** The links between components, and the cycles, that a change made and unmade. */
import type { Project } from "../../config/project.ts";
import { type Bundle, cyclesAmong, cycleThrough } from "../../graph/cycles.ts";
import { type Link, type Links, moduleOf } from "../../graph/links.ts";
import { isTestFile } from "../../languages/registry.ts";
import { compareText } from "../../report/collections.ts";

export interface ComponentLink {
  from: string;
  to: string;
  /** How many imports make the link, and the first of them. */
  imports: number;
  file: string;
  line: number;
  basis: "observed";
}

export interface Cycle {
  level: "file" | "component";
  /** The shortest cycle through an import that is new to it; the first name comes again at the end. */
  chain: string[];
  /** All that is tangled with it. */
  members: string[];
  file: string;
  line: number;
  basis: "observed";
}

/** One revision's links, and the files that the report speaks of. */
export interface Side {
  links: Links;
  files: readonly string[];
}

export function linksBetween(
  { links, files }: Side,
  unitOf: (path: string) => string,
  project: Project,
): Map<string, ComponentLink> {
  const found = new Map<string, ComponentLink>();
  const isSource = ({ to, isPackage }: Link): boolean => !isPackage && links.graph.has(to);
  for (const path of files) {
    const from = unitOf(path);
    for (const link of links.dependencies(path)) {
      const to = link.how !== "barrel" && isSource(link) ? unitOf(link.to) : from;
      if (to === from) continue;
      const known = found.get(`${from}\0${to}`);
      if (known) known.imports++;
      else
        found.set(`${from}\0${to}`, {
          from,
          to,
          imports: 1,
          file: project.relative(path),
          line: link.line,
          basis: "observed",
        });
    }
  }
  return new Map([...found].sort(([a], [b]) => compareText(a, b)));
}

export function lackedBy<T>(those: ReadonlyMap<string, T>, these: ReadonlyMap<string, T>): T[] {
  return [...these].flatMap(([key, value]) => (those.has(key) ? [] : [value]));
}

/** Runtime cycles that are new or larger in the head, and those of the base that are wholly gone. */
export function changedCycles(
  sides: readonly [Side, Side],
  componentOf: (path: string) => string,
  moves: ReadonlyMap<string, string>,
  project: Project,
): Record<"added" | "removed", Cycle[]> {
  const result: Record<"added" | "removed", Cycle[]> = { added: [], removed: [] };
  for (const level of ["component", "file"] as const) {
    const options = { unitOf: level === "file" ? moduleOf : componentOf, typeImports: false, deferredImports: true };
    const [old, current] = sides.map(({ links, files }) =>
      cyclesAmong(links, level === "file" ? files : files.filter((path) => !isTestFile(path)), options),
    ) as [Bundle[][], Bundle[][]];
    const keysOf = ({ from, to, links }: Bundle): string[] =>
      [{ from, to }, ...links].map((arc) => `${moves.get(arc.from) ?? arc.from}\0${moves.get(arc.to) ?? arc.to}`);
    const [oldKeys, keys] = [old, current].map((tangles) => new Set(tangles.flat().flatMap(keysOf)));
    const nameOf = (unit: string): string => (level === "file" ? project.relative(unit) : unit);
    const cycleOf = (tangle: Bundle[], first: Bundle): Cycle => ({
      level,
      chain: [first.from, ...cycleThrough(tangle, first).map(({ to }) => to)].map(nameOf),
      members: [...new Set(tangle.map(({ from }) => nameOf(from)))].sort(),
      file: project.relative(first.links[0]!.from),
      line: first.links[0]!.line,
      basis: "observed",
    });
    const wasImported = ({ from, to }: Link): boolean =>
      sides[0].links.dependencies(from).some((link) => link.to === to);
    for (const tangle of current) {
      const joined = tangle.filter((bundle) => !keysOf(bundle).some((key) => oldKeys!.has(key)));
      const first = joined.find(({ links }) => !links.some(wasImported)) ?? joined[0];
      if (first) result.added.push(cycleOf(tangle, first));
    }
    const gone = old.filter((tangle) => !tangle.flatMap(keysOf).some((key) => keys!.has(key)));
    result.removed.push(...gone.map((tangle) => cycleOf(tangle, tangle[0]!)));
  }
  return result;
}
