/** Lists and records that a test makes are objects: a change through one name shows through every other. */
import { itemsOf } from "../terms/built-ins.ts";
import { asWritten, touched } from "../terms/operate.ts";
import { isOperation, list, literal, opaque, pair, record, type Term } from "../terms/term.ts";
import { settle } from "./closures.ts";
import type { Run } from "./run.ts";

const ADDS_ITEM = new Set(["push", "append", "add"]);
const CHANGES =
  /^(push|append|add|extend|insert|unshift|pop|shift|splice|remove|delete|clear|update|set|setdefault|sort|reverse)$/;
const TOUCHED_DEPTH = 2;

export function newObject(run: Run, value: Term): Term {
  return { ...value, object: { doubt: run.context.doubt } };
}

/** What an object holds now; any other value as it is. */
export function current(run: Run, value: Term): Term {
  return (value.object && run.heap.get(value.object)) ?? value;
}

function update(run: Run, { object, site }: Term, value: Term): void {
  run.store(run.heap, object!, { ...value, object, site });
}

/** Whether a change made here happens whenever the object exists. */
function isCertain(run: Run, { object }: Term): boolean {
  return run.context.doubt <= object!.doubt;
}

function makeUnknown(run: Run, old: Term, how: readonly Term[]): void {
  update(run, old, opaque("changed", old, ...how.map((part) => settle(run, part)), ...run.reasons()));
}

export function setField(run: Run, old: Term, key: Term, value: Term): void {
  if (old.kind !== "record" || key.kind !== "literal" || !isCertain(run, old)) makeUnknown(run, old, [key, value]);
  else update(run, old, record([...old.parts, pair(`${key.value}`, value)]));
}

/** Follows `items.push(x)` and its like, and says whether the call was one. */
export function changeByMethod(run: Run, { kind, name, parts: [old] }: Term, args: readonly Term[]): boolean {
  if (kind !== "member" || !old?.object || !CHANGES.test(name)) return false;
  if (!ADDS_ITEM.has(name) || old.kind !== "list" || !itemsOf(old) || !isCertain(run, old))
    makeUnknown(run, old, [literal(name), ...args]);
  else update(run, old, list([...old.parts, ...args.map((item) => ({ ...item, site: run.site }))]));
  return true;
}

/** Code that is handed an object may change it, so what is read from it later is not taken as known. */
export function handOver(run: Run, values: readonly Term[], depth: number = 0): void {
  for (const given of values) {
    const value = current(run, given.kind === "pair" ? given.parts[0]! : given);
    if (!value.object || isOperation(value, "touched") || isOperation(value, "changed")) continue;
    update(run, value, touched(asWritten(value)));
    if (depth < TOUCHED_DEPTH) handOver(run, value.parts, depth + 1);
  }
}
