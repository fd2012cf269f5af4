import { checkBoundary } from "../boundary.ts";
import { globs, to, typeImports } from "../fields.ts";
import { defineKind } from "../kind.ts";
import { quoted } from "../words.ts";

export const onlyImporters = defineKind({
  fields: { to, importers: globs("The only files that may import them."), type_imports: typeImports },
  readsOnlyDependencies: true,
  check(rule, scene) {
    const mayImport = scene.matchers.files([...rule.importers, ...rule.to]);
    return checkBoundary(rule, scene, {
      zoneOf: (path) => (mayImport(path) ? -1 : 0),
      targets: [rule.to],
      forbids: () => true,
      objection: () => `which only ${quoted(rule.importers)} may import`,
      fix: `Call a function in ${quoted(rule.importers)} that does this.`,
      counts: "dependencies",
    });
  },
});
