import type { Change } from "../../change/change.ts";
import { nameable } from "../../graph/family.ts";
import type { CodeSymbol } from "../../graph/graph.ts";
import { membersOf, possibleMembersOf } from "../api/members.ts";
import { globs, scope } from "../fields.ts";
import { defineKind, type Violation } from "../kind.ts";
import { lossOf } from "../loss.ts";

export const noFieldRemoval = defineKind({
  fields: { symbol: globs("The names of the types whose fields and variants must stay."), scope },
  needsBase: () => true,
  async check(rule, scene) {
    const { change } = scene.history!;
    const [inScope, isNamed] = [scene.within(rule.scope, rule.except), scene.matchers.names(rule.symbol)];
    const isGuarded = (symbol: CodeSymbol): boolean =>
      symbol.index > 0 && nameable(symbol) === symbol && (isNamed(symbol.name) || isNamed(symbol.qualifiedName));
    const mentionsOne = (path: string): boolean => change.base.symbolsIn(path).some(isGuarded);
    // A type also loses the fields that a type it extends loses.
    const affected = new Set([...change.sources, ...(change.head.relinked ?? [])]);
    const readable = [...affected].filter((path) => inScope(path) && !change.head.problemOf(path));
    const types = readable.flatMap((path) => change.base.symbolsIn(path).filter(isGuarded));
    const lost = new Map<CodeSymbol, CodeSymbol>();
    for (const type of types)
      for (const field of await lostFields(change, type)) if (!lost.has(field)) lost.set(field, type);
    return {
      violations: [...lost].map(([field, type]) => violationOf(change, type, field)),
      doubts: scene.gaps((path) => inScope(path) && mentionsOne(path)),
    };
  },
});

async function lostFields(change: Change, type: CodeSymbol): Promise<CodeSymbol[]> {
  const successor = change.successorOf(type);
  const kept = new Set(successor ? (await possibleMembersOf(change.head, successor)).map(({ name }) => name) : []);
  return (await membersOf(change.base, type)).filter(
    ({ kind, name, file }) =>
      (kind === "property" || kind === "enum_variant") && !kept.has(name) && !change.head.problemOf(file),
  );
}

function violationOf(change: Change, type: CodeSymbol, field: CodeSymbol): Violation {
  const name = `${type.qualifiedName}.${field.name}`;
  const successor = change.successorOf(field);
  const fate = successor && successor.name !== field.name ? `was renamed to ${successor.name}` : "was removed";
  return lossOf(field, successor ?? change.successorOf(type), {
    symbol: name,
    message: `The ${field.kind === "property" ? "field" : "variant"} ${name} ${fate}.`,
    fix: `Keep ${field.name}. To retire it, mark it as deprecated first.`,
  });
}
