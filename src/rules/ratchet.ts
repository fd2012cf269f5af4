/** Tells the violations that a change introduced from those that its base had. */
import { remember } from "../report/collections.ts";
import type { Key, Violation } from "./kind.ts";
import type { History } from "./scene.ts";

/** A violation to show, with a test for its new parts. */
export interface Raised {
  violation: Violation;
  isNew(part: number): boolean;
}

export interface Comparison {
  raised: Raised[];
  old: Violation[];
  fixed: Violation[];
}

export function textOf(key: Key): string {
  return key.map((item) => (typeof item === "string" ? item : item.id)).join("\0");
}

export function compareWithBase(
  current: readonly Violation[],
  earlier: readonly Violation[],
  history: History | undefined,
): Comparison {
  const known = new Map<string, Violation[]>();
  for (const violation of earlier) {
    for (const key of violation.parts.flat()) remember(known, textOf(inHead(key, history!)), () => []).push(violation);
  }
  const surviving = new Set<Violation>();
  const comparison: Comparison = { raised: [], old: [], fixed: [] };
  for (const violation of current) {
    const newParts = violation.parts.map((keys) => {
      const matches = keys.flatMap((key) => known.get(textOf(key)) ?? []);
      for (const match of matches) surviving.add(match);
      return !matches.some(({ amount = 0 }) => amount >= (violation.amount ?? 0));
    });
    if (violation.implied) continue;
    if (newParts.includes(true)) comparison.raised.push({ violation, isNew: (part) => newParts[part]! });
    else comparison.old.push(violation);
  }
  const gone = earlier.filter((violation) => !violation.implied && !surviving.has(violation));
  comparison.fixed = [...new Map(gone.map((violation) => [textOf(violation.parts[0]![0]!), violation])).values()];
  return comparison;
}

/** A key of the base, as it reads after the change's moves and renames. */
function inHead(key: Key, { change, moves }: History): Key {
  return key.map((item) => {
    if (typeof item === "string") return moves().get(item) ?? item;
    if (change.head.snapshot.files.get(item.file) === change.base.snapshot.files.get(item.file)) return item;
    return change.head.symbolWithId(item.id) ?? change.successorOf(item) ?? item;
  });
}
