import type { CodeSymbol } from "../../graph/graph.ts";
import { Trait } from "../../languages/facts.ts";
import { isTestFile } from "../../languages/registry.ts";
import { checkAbsence } from "../absence.ts";
import { flag, globs, only } from "../fields.ts";
import { defineKind, violationAt } from "../kind.ts";
import { isEntryPoint, isTestCode, isTopLevel, productionFiles, subjectsIn } from "../subjects.ts";

export const requiresTest = defineKind({
  fields: {
    symbols: globs("The files whose symbols need a test."),
    only,
    new_only: flag(false, "Whether only the symbols that a change adds need one."),
  },
  needsBase: (rule) => rule.new_only,
  check(rule, scene) {
    const inScope = scene.within(rule.symbols, rule.except);
    const change = scene.history?.change;
    const files = productionFiles(scene, (path) => inScope(path) && (!rule.new_only || change!.paths.includes(path)));
    const subjects = subjectsIn(scene, files, rule.only, isEntryPoint).filter(
      (symbol) => isTestable(symbol) && !(rule.new_only && change!.predecessorOf(symbol)),
    );
    const outcome = checkAbsence(scene, subjects, { files: isTestFile, traits: Trait.Test, imports: false }, (symbol) =>
      violationAt(symbol, () => ({
        message: `No test refers to ${scene.nameOf(symbol)}.`,
        fix: `Add a test that uses ${scene.nameOf(symbol)} and checks its result.`,
      })),
    );
    return { ...outcome, doubts: [...scene.gaps(inScope), ...outcome.doubts] };
  },
});

/** A test can refer only to what it can see. A constructor is tested through its class. */
function isTestable(symbol: CodeSymbol): boolean {
  const { traits, parent, name } = symbol;
  if (isTestCode(symbol) || traits & Trait.Private || /^(constructor|__\w+__)$/.test(name)) return false;
  return !parent || (isTopLevel(symbol) ? (traits & Trait.Exported) !== 0 : isTestable(parent));
}
