import { settle } from "../run/closures.ts";
import { Has, list, NOTHING } from "../terms/term.ts";
import { chainOf } from "./chain.ts";
import type { Framework } from "./framework.ts";
import { custom } from "./matchers.ts";

const ASSERTS = /^_?(assert|expect)([A-Z_!]|$)/;
/** Production code verifies tokens and decides what should happen, so these count only in a package. */
const LIBRARY_ASSERTS = /^_?(assert|expect|verify|should)([A-Z_!]|$)/;

/** A call that cannot be followed, whose result is dropped and whose name says that it asserts, is an assertion. */
export const byName: Framework = {
  statement(run, value, node) {
    if (value.kind !== "call" || node.kind === "variable" || node.kind === "assign" || value !== run.found.calls.at(-1))
      return;
    const { name, args = [], receiver } = chainOf(value).last;
    if (!(value.parts[0]!.symbol ? ASSERTS : LIBRARY_ASSERTS).test(name) || value.parts[0]!.name === ":console.assert")
      return;
    const operands = [...(receiver ? [receiver] : []), ...args];
    const subject = operands.find(({ has }) => has & Has.Product) ?? operands[0] ?? NOTHING;
    run.assert(custom(name)(settle(run, subject), [list(operands.filter((operand) => operand !== subject))]), name);
    run.found.calls.pop();
  },
};
