/** Compares the interfaces of two versions of a file: all that another file's linking can read. */
import type { Expr, ExprId, FileFacts } from "../languages/facts.ts";
import { digestOf } from "../report/report.ts";
import { nameKey } from "./linker/module.ts";
import { declaresOf, keysOfDeclaresChange, questionKey } from "./linker/project-files.ts";
import { qualifiedNames } from "./tables.ts";

/** The keys of what differs. A file that comes or goes differs in everything. */
export function changedKeys(path: string, before: FileFacts, after: FileFacts): number[] {
  const [old, current] = [interfaceOf(before), interfaceOf(after)];
  const names = [...new Set([...old.keys(), ...current.keys()])].filter((name) => old.get(name) !== current.get(name));
  const keys = [
    ...names.map((name) => nameKey(path, name)),
    ...keysOfDeclaresChange(path, declaresOf(before), declaresOf(after)),
  ];
  return JSON.stringify(before.manifest) === JSON.stringify(after.manifest)
    ? keys
    : [...keys, questionKey("manifest", path)];
}

/** For each top-level name, a text that changes when anything declared or exported under it does. Lines do not count. */
function interfaceOf(facts: FileFacts): Map<string, string> {
  const ids = qualifiedNames(facts.symbols);
  const texts = new Map<string, string>();
  const described: string[] = [];
  const roots: string[] = [];
  const add = (name: string, parts: unknown[]): void =>
    void texts.set(name, (texts.get(name) ?? "") + JSON.stringify(parts));
  // An expression only points to earlier ones, so one pass describes all.
  const of = (id: ExprId): string => described[id]!;
  for (const expr of facts.exprs) {
    const text = `${partsOf(expr, of, ids).join("\0")}\x01`;
    described.push(text.length > 400 ? digestOf(text) : text);
  }
  facts.symbols.forEach(({ name, kind, parent, traits, type, bases, aliases, typeParams }, index) => {
    const imported = aliases?.map(([alias, value]) => alias + of(value));
    roots.push(parent > 0 ? roots[parent]! : name);
    add(roots[index]!, [ids[index], kind, traits, of(type), bases?.map(of), imported, typeParams?.map(of)]);
  });
  for (const [name, value, type] of facts.exports) add(name, [of(value), of(type)]);
  add("", [facts.stars.map(of), facts.listed]);
  return texts;
}

function partsOf(expr: Expr, of: (id: ExprId) => string, ids: readonly string[]): unknown[] {
  const fields = (list: readonly (readonly [string, ExprId, number?])[]): string[] =>
    list.map(([name, id, traits]) => `${name}=${of(id)}${traits}`);
  switch (expr[0]) {
    case "unknown":
    case "primitive":
    case "global":
    case "builtin":
    case "module":
      return [...expr];
    case "symbol":
    case "self":
    case "super":
      return [expr[0], ids[expr[1]]];
    case "injected":
      return [expr[0], expr[1], ids[expr[2]]];
    case "call":
    case "new":
      return [expr[0], of(expr[1]), fields(expr[2]), expr[3].map(of)];
    case "scoped":
      return [expr[0], expr[1], expr[2], expr[3].map(of), of(expr[4])];
    case "stands-for":
      return [expr[0], of(expr[1]), of(expr[2]), expr[3]];
    case "instance":
    case "chosen":
    case "decorated":
      return [expr[0], of(expr[1]), expr[2].map(of)];
    case "union":
    case "all":
    case "tuple":
    case "overloads":
      return [expr[0], expr[1].map(of)];
    case "function":
      return [expr[0], fields(expr[1]), of(expr[2]), expr[3].map(of), of(expr[4])];
    case "record":
      return [expr[0], fields(expr[1]), expr[2].map(of), ids[expr[3]]];
    case "variable":
      return [expr[0], expr[1], of(expr[2]), of(expr[3])];
    default:
      return [expr[0], of(expr[1]), ...expr.slice(2)];
  }
}
