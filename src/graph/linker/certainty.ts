/** Whether a receiver's type is known well enough to say that it lacks a member. */
import type { ExprId } from "../../languages/facts.ts";
import type { Linker } from "./linker.ts";
import type { Module } from "./module.ts";
import { unfoldOnce } from "./types.ts";
import type { Value } from "./values.ts";

const MAX_STEPS = 12;
/** Expressions that take one value out of another. */
const DERIVED = new Set([
  "member",
  "item",
  "index",
  "element",
  "await",
  "parameter",
  "argument",
  "call",
  "chosen",
  "guess",
]);

/** One part of an intersection may replace the members of another, and the code may have ruled out parts of a union. */
function isRough(linker: Linker, value: Value, steps: number): boolean {
  if (value.is === "guess" || value.is === "all" || value.is === "union" || steps > MAX_STEPS) return true;
  const inner = unfoldOnce(linker, value);
  return inner !== undefined && isRough(linker, inner, steps + 1);
}

/** Whether the value was taken, at any distance, out of one whose type is only roughly known. */
export function restsOnGuess(linker: Linker, module: Module, id: ExprId, steps: number = 0): boolean {
  const expr = module.facts.exprs[id]!;
  if (steps > MAX_STEPS) return true;
  if (expr[0] === "union") return expr[1].some((part) => restsOnGuess(linker, module, part, steps + 4));
  if (!DERIVED.has(expr[0])) return false;
  const source = expr[1] as ExprId;
  return isRough(linker, linker.evaluate(module, source), 0) || restsOnGuess(linker, module, source, steps + 1);
}
