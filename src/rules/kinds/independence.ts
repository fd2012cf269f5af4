import { checkBoundary, zonesOf } from "../boundary.ts";
import { groups, typeImports } from "../fields.ts";
import { defineKind } from "../kind.ts";
import { quoted } from "../words.ts";

export const independence = defineKind({
  fields: { modules: groups("The parts of the code that must not refer to each other."), type_imports: typeImports },
  check: (rule, scene) =>
    checkBoundary(rule, scene, {
      zoneOf: zonesOf(scene, rule.modules),
      targets: rule.modules,
      forbids: (from, to) => from !== to,
      objection: (from, to) => `but ${quoted(rule.modules[from]!)} must be independent of ${quoted(rule.modules[to]!)}`,
      fix: "Move what both need into a module that they share.",
      counts: "references",
    }),
});
