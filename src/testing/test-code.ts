/** Tells test code from production code. */
import type { CodeSymbol } from "../graph/graph.ts";
import { Trait } from "../languages/facts.ts";
import { isTestFile } from "../languages/registry.ts";

const SUPPORT_FILE =
  /(^|[/._-])(test[-_]?(utils?|helpers?|support|setup|kit)|(setup|jest|vitest)[-_.]?(tests?|setup|vitest|jest)|__fixtures__)([/._-]|$)/i;
/** A package may ship these for its users' tests, so only their assertion functions count as test code. */
const SHIPPED_SUPPORT = /(^|\/)(testing|assertions?)(\/|\.\w+$)/;
const ASSERTS = /^(assert|expect|eq_$|ne_$|is_|in_$|not_in)/;

/** Whether a file holds tests, or only serves them. */
export function isTestCode(path: string): boolean {
  return isTestFile(path) || SUPPORT_FILE.test(path);
}

export function isTestSymbol({ file, kind, name, traits }: CodeSymbol): boolean {
  return (
    (traits & Trait.Test) !== 0 ||
    isTestCode(file) ||
    (kind === "function" && ASSERTS.test(name) && SHIPPED_SUPPORT.test(file))
  );
}
