import { type Boundary, checkBoundary, zonesOf } from "../boundary.ts";
import { from, to, transitive, typeImports } from "../fields.ts";
import { defineKind, type Kind } from "../kind.ts";
import { quoted } from "../words.ts";

const fields = { from, to, transitive, type_imports: typeImports };

export function forbidding(counts: Boundary["counts"], verb: string): Kind<typeof fields> {
  return defineKind({
    fields,
    readsOnlyDependencies: counts === "dependencies",
    check: (rule, scene) =>
      checkBoundary(rule, scene, {
        zoneOf: zonesOf(scene, [rule.from]),
        targets: [rule.to],
        forbids: () => true,
        objection: () => `but ${quoted(rule.from)} must not ${verb} ${quoted(rule.to)}`,
        fix: "Remove the dependency, or have the caller pass in what is needed.",
        counts,
      }),
  });
}

export const forbidDependency = forbidding("dependencies", "depend on");
