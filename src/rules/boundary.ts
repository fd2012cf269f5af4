/** The rules that forbid links between zones of the code all come down to this. */
import { shortestPaths, stepsTo } from "../graph/digraph.ts";
import type { CodeSymbol } from "../graph/graph.ts";
import type { Link } from "../graph/links.ts";
import { Manner } from "../languages/facts.ts";
import { groupBy, remember } from "../report/collections.ts";
import { candidateFinder, computedImports, importDoubts, unboundIn } from "./doubts.ts";
import type { Description, Doubt, Key, Outcome, Place, Violation } from "./kind.ts";
import type { Scene } from "./scene.ts";

/** Zones are numbered. What is in none has -1. */
export interface Boundary {
  /** The zone of a file whose links the rule limits. */
  zoneOf(path: string): number;
  /** The globs of each zone that a link may lead into. The first that matches counts. */
  targets: readonly (readonly string[])[];
  forbids(from: number, to: number): boolean;
  /** Completes "a imports b, …". */
  objection(from: number, to: number): string;
  fix: string;
  /** `symbols` is like `references`, and each further symbol that is used is a further violation. */
  counts: "dependencies" | "references" | "symbols";
}

export interface BoundaryRule {
  except: string[];
  type_imports: boolean;
  transitive?: boolean;
}

/** The zone of a file among groups of globs. */
export function zonesOf(scene: Scene, groups: readonly (readonly string[])[]): (path: string) => number {
  const tests = groups.map((globs) => scene.matchers.files(globs));
  return (path) => tests.findIndex((matches) => matches(path));
}

export function checkBoundary(rule: BoundaryRule, scene: Scene, boundary: Boundary): Outcome {
  const guard = new Guard(rule, scene, boundary);
  const violations = scene.files().flatMap((path) => (guard.zoneOf(path) < 0 ? [] : guard.violationsIn(path)));
  return { violations, doubts: guard.doubts() };
}

class Guard {
  private readonly targets: ((link: Link) => boolean)[];
  private readonly targetZoneOf: (path: string) => number;
  private readonly excepts: (path: string) => boolean;
  private readonly exceptsTarget: (link: Link) => boolean;
  private readonly onward = new Map<string, Link[]>();
  private readonly reached = new Map<string, Link[][]>();

  constructor(
    private readonly rule: BoundaryRule,
    private readonly scene: Scene,
    private readonly boundary: Boundary,
  ) {
    const { matchers, links } = scene;
    this.targets = boundary.targets.map((globs) => matchers.targets(globs, links));
    this.targetZoneOf = zonesOf(scene, boundary.targets);
    this.excepts = matchers.files(rule.except);
    this.exceptsTarget = matchers.targets(rule.except, links);
  }

  zoneOf(path: string): number {
    return this.excepts(path) ? -1 : this.boundary.zoneOf(path);
  }

  violationsIn(path: string): Violation[] {
    const zone = this.zoneOf(path);
    const links = this.linksOf(path);
    const crossing = links.filter((link) => this.crosses(zone, link));
    const chains = crossing.map((link) => [link]);
    if (this.rule.transitive) {
      const shown = new Set(crossing.map(({ via, to }) => via ?? to));
      const detours = links.filter((link) => !shown.has(link.to) && this.leadsOn(link));
      for (const link of detours) chains.push(...this.chainsFrom(link.to, zone).map((chain) => [link, ...chain]));
    }
    // One violation for each module that the file imports, whatever lies behind it.
    const byImport = groupBy(chains, ([first]) => first!.via ?? first!.to);
    return [...byImport.values()].map((group) => this.violationOf(path, group));
  }

  doubts(): Doubt[] {
    const { scene, boundary } = this;
    const limited = (path: string): boolean => this.zoneOf(path) >= 0;
    const among = (path: string): boolean => limited(path) || this.onward.has(path);
    const doubts = [...importDoubts(scene, among), ...computedImports(scene, limited), ...this.unreadBarrels()];
    if (boundary.counts === "dependencies") return doubts;
    const candidatesOf = candidateFinder(scene);
    for (const reference of scene.watched().flatMap((path) => (limited(path) ? unboundIn(scene, path) : []))) {
      const { file, line, name } = reference;
      const isForbidden = ({ file: home }: CodeSymbol): boolean =>
        home !== file && !this.excepts(home) && this.isForbidden(this.zoneOf(file), this.targetZoneOf(home));
      const candidates = candidatesOf(reference);
      if (candidates.length === 0 || !candidates.every(isForbidden)) continue;
      const home = scene.project.relative(candidates[0]!.file);
      doubts.push({ file, line, why: `${name} may be ${candidates[0]!.qualifiedName} in ${home}` });
    }
    return doubts;
  }

  /** Names taken from a file that cannot be read may come from anywhere. */
  private unreadBarrels(): Doubt[] {
    const { scene } = this;
    const isUnread = (link: Link): boolean =>
      link.names > 0 &&
      !link.isPackage &&
      scene.graph.problemOf(link.to) !== undefined &&
      scene.revision.reportsOn(link.to) &&
      !this.excepts(link.to);
    return scene
      .watched()
      .flatMap((path) => (this.zoneOf(path) < 0 ? [] : scene.links.imports(path).filter(isUnread)))
      .filter((link) => this.zoneOf(link.to) < 0 && this.zoneBehind(link) < 0 && (!scene.history || scene.isNew(link)))
      .map((link) => ({
        file: link.from,
        line: link.line,
        why: `${scene.targetOf(link)} could not be read, and may pass names on`,
      }));
  }

  private linksOf(path: string): readonly Link[] {
    const { links } = this.scene;
    const all = this.boundary.counts === "dependencies" ? links.dependencies(path) : links.references(path);
    return this.rule.type_imports ? all : all.filter((link) => !links.isErased(link));
  }

  private isForbidden(from: number, to: number): boolean {
    return to >= 0 && this.boundary.forbids(from, to);
  }

  private zoneBehind(link: Link): number {
    return this.targets.findIndex((matches) => matches(link));
  }

  private crosses(zone: number, link: Link): boolean {
    const target = this.zoneBehind(link);
    if (!this.isForbidden(zone, target) || this.exceptsTarget(link)) return false;
    // An excepted barrel is the door to its own zone.
    return !(link.via !== undefined && this.excepts(link.via) && this.targetZoneOf(link.via) === target);
  }

  /** A chain passes only through files that the rule does not speak of: a limited file answers for itself. */
  private leadsOn(link: Link): boolean {
    const { to, isPackage, how } = link;
    return !isPackage && how !== "barrel" && !this.excepts(to) && this.zoneOf(to) < 0 && this.zoneBehind(link) < 0;
  }

  /** The shortest chain from a file to each forbidden target that it reaches. */
  private chainsFrom(start: string, zone: number): Link[][] {
    return remember(this.reached, `${zone} ${start}`, () => {
      const onward = (path: string): Link[] =>
        remember(this.onward, path, () => this.linksOf(path).filter((link) => this.leadsOn(link)));
      const paths = shortestPaths(start, onward);
      const ends = [...paths.keys()].flatMap((path) => this.linksOf(path).filter((link) => this.crosses(zone, link)));
      return [...groupBy(ends, ({ to }) => to).values()].map(([end]) => [...stepsTo(paths, end!.from), end!]);
    });
  }

  private violationOf(file: string, chains: Link[][]): Violation {
    const keyOf = (chain: Link[]): Key => [file, chain.at(-1)!.to];
    const direct = chains.filter((chain) => chain.length === 1);
    const parts = chains.filter((chain) => chain.length > 1).map((chain) => ({ keys: [keyOf(chain)], chain }));
    if (direct.length > 0) parts.unshift({ keys: direct.map(keyOf), chain: direct[0]! });
    const used = this.boundary.counts === "symbols" ? this.symbolsUsed(direct.flat()) : [];
    return {
      file,
      parts: [...parts.map(({ keys }) => keys), ...used.map(({ symbol }) => [[file, symbol]])],
      describe: (isNew) => {
        const shown = parts.find((_, part) => isNew(part));
        if (shown) return this.describe(shown.chain, used);
        const added = used.filter((_, index) => isNew(parts.length + index));
        return this.describe([added[0]!.link], added);
      },
    };
  }

  /** The first use of each symbol that these links lead to. */
  private symbolsUsed(links: readonly Link[]): { symbol: CodeSymbol; link: Link }[] {
    const byTarget = new Map(links.map((link) => [link.to, link]));
    const uses = (links[0] ? this.scene.graph.edgesIn(links[0].from) : []).filter(
      ({ resolution, to, kind, manner }) =>
        resolution === "resolved" &&
        kind !== "imports" &&
        to!.index > 0 &&
        byTarget.has(to!.file) &&
        (this.rule.type_imports || !(manner & Manner.TypeOnly)),
    );
    return [...groupBy(uses, ({ to }) => to!)].map(([symbol, [use]]) => ({
      symbol,
      link: { ...byTarget.get(symbol.file)!, how: "member", via: undefined, line: use!.line },
    }));
  }

  private describe(chain: readonly Link[], used: readonly { symbol: CodeSymbol; link: Link }[]): Description {
    const { scene, boundary } = this;
    const [first, last] = [chain[0]!, chain.at(-1)!];
    const steps = chain.flatMap((link) =>
      link.via === undefined ? link : [{ ...link, to: link.via, isPackage: false }, ...scene.links.routeOf(link)],
    );
    const [source, target] = [scene.project.relative(first.from), scene.targetOf(last)];
    const route = steps.map((step) => scene.targetOf(step)).filter((stop) => stop !== target);
    const verb = route.length > 0 ? "reaches" : first.how === "member" ? "refers to" : "imports";
    const objection = boundary.objection(this.zoneOf(first.from), this.zoneBehind(last));
    const places: Place[] = [
      ...steps.map((step) => ({ file: step.from, line: step.line, note: `→ ${scene.targetOf(step)}` })),
      ...used.map(({ symbol, link }) => ({ file: link.from, line: link.line, note: `uses ${symbol.qualifiedName}` })),
    ];
    const shown = route.length > 0 ? ` Chain: ${[source, ...route, target].join(" → ")}.` : "";
    return {
      line: first.line,
      message: `${source} ${verb} ${target}, ${objection}.${shown}`,
      places,
      fix: boundary.fix,
    };
  }
}
