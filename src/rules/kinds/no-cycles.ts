import * as v from "valibot";
import { type Cut, cutOf } from "../../graph/cut.ts";
import { type Bundle, cyclesAmong, cycleThrough } from "../../graph/cycles.ts";
import { moduleOf } from "../../graph/links.ts";
import { tanglesOf } from "../../graph/digraph.ts";
import { folderOf } from "../../languages/paths.ts";
import { count } from "../../report/words.ts";
import { importDoubts } from "../doubts.ts";
import { flag, scope } from "../fields.ts";
import { defineKind, type Description, type Key, type Place, type Violation } from "../kind.ts";
import type { Scene } from "../scene.ts";

/** Each try to spare an import walks the whole cycle. */
const MAX_SPARED = 200;

export const noCycles = defineKind({
  fields: {
    scope,
    level: v.optional(
      v.pipe(v.picklist(["file", "module"]), v.description("`module` joins the files of each folder.")),
      "file",
    ),
    type_imports: flag(false, "Whether an import of types alone can be part of a cycle."),
    deferred_imports: flag(true, "Whether a dynamic import, or one inside a function, can be part of a cycle."),
  },
  readsOnlyDependencies: true,
  check(rule, scene) {
    const inScope = scene.within(rule.scope, rule.except);
    const tangles = cyclesAmong(scene.links, scene.files().filter(inScope), {
      unitOf: rule.level === "module" ? folderOf : moduleOf,
      typeImports: rule.type_imports,
      deferredImports: rule.deferred_imports,
    });
    return {
      violations: tangles.map((tangle) => violationOf(scene, tangle, rule.level)),
      doubts: importDoubts(scene, inScope),
    };
  },
});

function violationOf(scene: Scene, tangle: Bundle[], level: string): Violation {
  const files = tangle.map(({ links }) => links[0]!.from);
  const keysOf = ({ from, to, links }: Bundle): Key[] => [[from, to], ...links.map((link) => [link.from, link.to])];
  return {
    file: files.find((path) => scene.revision.reportsOn(path)) ?? files[0]!,
    parts: tangle.map(keysOf),
    describe: (isNew) => describe(scene, tangle, level, isNew),
  };
}

function describe(scene: Scene, tangle: Bundle[], level: string, isNew: (part: number) => boolean): Description {
  const joined = tangle.filter((_, part) => isNew(part));
  const added = joined.filter(({ links }) => links.every((link) => scene.isNew(link)));
  const grew = joined.length < tangle.length;
  const cut = grew ? undoing(tangle, joined, added) : bestCut(tangle, added);
  const isReported = ({ links }: Bundle): boolean => scene.revision.reportsOn(links[0]!.from);
  const first =
    [...cut.arcs.filter((bundle) => added.includes(bundle)), ...added, ...cut.arcs, ...tangle].find(isReported) ??
    tangle[0]!;
  const cycle = cycleThrough(tangle, first);
  const nameOf = (unit: string): string => scene.project.relative(unit) || ".";
  const members = [...new Set(tangle.map(({ from }) => nameOf(from)))].sort();
  const size = count(members.length, level === "module" ? "folder" : "module");
  const chain = [first.from, ...cycle.map(({ to }) => to)].map(nameOf).join(" → ");
  const edges = cut.arcs.map(({ from, to }) => `${nameOf(from)} → ${nameOf(to)}`).join(", ");
  const claim = grew ? "" : cut.fewest ? ", the fewest possible" : ", the fewest found";
  return {
    file: first.links[0]!.from,
    line: first.links[0]!.line,
    members,
    message: `${grew ? "The change adds to a cycle" : "There is an import cycle"} among ${size}: ${chain}.`,
    places: [...new Set([...cycle, ...cut.arcs])].flatMap((bundle) =>
      placesOf(scene, bundle, cut.arcs.includes(bundle)),
    ),
    fix: `Cut ${count(weightOf(...cut.arcs), "import")}${claim}: ${edges}.`,
  };
}

function placesOf(scene: Scene, { links }: Bundle, isCut: boolean): Place[] {
  return (isCut ? links : links.slice(0, 1)).map((link) => ({
    file: link.from,
    line: link.line,
    note: `${isCut ? "cut: " : ""}→ ${scene.targetOf(link)}`,
  }));
}

/** The pairs of files that these bundles join. */
function weightOf(...bundles: Bundle[]): number {
  return new Set(bundles.flatMap(({ links }) => links.map(({ from, to }) => `${from}\0${to}`))).size;
}

/** Whether none of `targets` is on a cycle once `cut` is gone. */
function frees(tangle: readonly Bundle[], cut: readonly Bundle[], targets: readonly Bundle[]): boolean {
  const left = new Set(tanglesOf(tangle.filter((bundle) => !cut.includes(bundle))).flat());
  return !targets.some((bundle) => left.has(bundle));
}

/** Of equally small cuts, the one that undoes the change is the most useful. */
function bestCut(tangle: Bundle[], added: Bundle[]): Cut<Bundle> {
  const cut = cutOf(tangle, (bundle) => weightOf(bundle));
  const arcs = added.length > 0 ? undoing(tangle, tangle, added).arcs : cut.arcs;
  return weightOf(...arcs) <= weightOf(...cut.arcs) && frees(tangle, arcs, tangle) ? { ...cut, arcs } : cut;
}

/** The change's own imports that must go for the old cycle to be what it was. */
function undoing(tangle: Bundle[], joined: Bundle[], added: Bundle[]): Cut<Bundle> {
  let arcs = added.length > 0 && frees(tangle, added, joined) ? added : joined;
  for (const bundle of arcs.slice(0, MAX_SPARED)) {
    const fewer = arcs.filter((other) => other !== bundle);
    if (frees(tangle, fewer, joined)) arcs = fewer;
  }
  return { arcs, fewest: false };
}
