import { checkBoundary, zonesOf } from "../boundary.ts";
import { groups, typeImports } from "../fields.ts";
import { defineKind } from "../kind.ts";
import { quoted } from "../words.ts";

export const layers = defineKind({
  fields: { layers: groups("The layers, top first. None may import from one above it."), type_imports: typeImports },
  readsOnlyDependencies: true,
  check(rule, scene) {
    const layerOf = zonesOf(scene, rule.layers);
    return checkBoundary(rule, scene, {
      // The top layer may import anything.
      zoneOf: (path) => layerOf(path) || -1,
      targets: rule.layers,
      forbids: (from, to) => to < from,
      objection: (from, to) => `but the layer ${quoted(rule.layers[from]!)} is below ${quoted(rule.layers[to]!)}`,
      fix: "Move what both need into the lower layer, or have the upper layer pass it in.",
      counts: "dependencies",
    });
  },
});
