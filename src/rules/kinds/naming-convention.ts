import { globs, only } from "../fields.ts";
import { defineKind, violationAt } from "../kind.ts";
import { isTopLevel, subjectsIn } from "../subjects.ts";
import { quoted } from "../words.ts";

export const namingConvention = defineKind({
  fields: {
    symbols: globs("The files whose symbols are checked."),
    matches: globs("What each name must match."),
    only,
  },
  check(rule, scene) {
    const inScope = scene.within(rule.symbols, rule.except);
    const fits = scene.matchers.names(rule.matches);
    const misfits = subjectsIn(scene, scene.files().filter(inScope), rule.only, isTopLevel).filter(({ name, file }) => {
      // The language chose these names.
      const { constructorName, isUniversalMember, oneNamespace } = scene.graph.languageOf(file)!.rules;
      return (
        !fits(name) && name !== constructorName && name !== "default" && !(oneNamespace && isUniversalMember(name))
      );
    });
    const violations = misfits.map((symbol) =>
      violationAt(symbol, () => ({
        message: `The name of the ${symbol.kind.replace("_", " ")} ${scene.nameOf(symbol)} does not match ${quoted(rule.matches)}.`,
        fix: "Rename it, or move it to where it belongs.",
      })),
    );
    return { violations, doubts: scene.gaps(inScope) };
  },
});
