/** What names and members stand for: the test's own values, production symbols, or something external. */
import type { CodeSymbol, Edge } from "../../graph/graph.ts";
import type { Member, Name } from "../../languages/code.ts";
import { Trait } from "../../languages/facts.ts";
import { memberOf } from "../terms/operate.ts";
import { external, Has, isOperation, NOTHING, symbolTerm, type Term } from "../terms/term.ts";
import { testNodes } from "../test-code.ts";
import { invoke } from "./calls.ts";
import { closureOf } from "./closures.ts";
import { evaluate } from "./expressions.ts";
import { openGroup } from "./plan.ts";
import type { Run } from "./run.ts";
import { Scope, SELF } from "./scope.ts";
import { execute } from "./statements.ts";

/** The object that a class of tests runs on. What the class does not declare is its framework's: `self:assertEqual`. */
export const TEST_OBJECT = external("self");
const MAX_BASES = 20;

export function valueOfName(run: Run, node: Name, scope: Scope): Term {
  const edge = run.around.graph.edgeOf(scope.file.path, node.reference);
  // Of several methods with one name, the edge knows which is meant.
  if (edge?.resolution === "resolved" && edge.to!.kind === "method" && run.around.isSupport(edge.to!))
    return methodOf(run, edge.to!, scope.get(SELF)) ?? NOTHING;
  const own = node.binding?.imported ? undefined : scope.get(node.name);
  if (own) {
    if (edge?.resolution === "resolved" && !(edge.to!.traits & Trait.Local)) run.found.support.add(edge.to!);
    return own;
  }
  if (edge?.resolution === "resolved") return valueOfSymbol(run, edge.to!);
  if (!node.binding?.imported) return node.binding ? NOTHING : external(`:${node.name}`);
  const { specifier, name } = node.binding.imported;
  if (edge?.resolution === "external" && !edge.name.startsWith(":")) return external(edge.name);
  // A module that cannot be found is most likely the project's own.
  const unresolved = external(name ? `${specifier}:${name}` : specifier);
  return edge?.resolution === "external" ? unresolved : { ...unresolved, has: unresolved.has | Has.Product };
}

export function valueOfSymbol(run: Run, symbol: CodeSymbol): Term {
  const { around, found } = run;
  if (run.frameworks.some(({ wrappers }) => wrappers?.has(symbol.name)) && !around.isSupport(symbol))
    return external(`:${symbol.name}`);
  const value = symbol.index > 0 && around.isSupport(symbol) ? supportValue(run, symbol) : undefined;
  (value || around.isSupport(symbol) ? found.support : found.uses).add(symbol);
  return value ?? symbolTerm(around.identify(symbol).id, symbol);
}

function supportValue(run: Run, symbol: CodeSymbol): Term | undefined {
  if (symbol.kind === "method") return methodOf(run, symbol, undefined);
  const { values } = scopeOf(run, symbol.parent!) ?? {};
  return values?.get(symbol.name) ?? values?.get(`export ${symbol.name}`) ?? values?.get("export =");
}

/** The names in a file, namespace or class of test code. A block that adds methods to a type sees its file's. */
function scopeOf(run: Run, symbol: CodeSymbol): Scope | undefined {
  const module = moduleScope(run, symbol.file);
  if (symbol.index === 0 || symbol.traits & Trait.Extension) return module;
  return run.declared.get(module.file.source.declarations[symbol.index]![0]!)?.closure!.members;
}

function methodOf(run: Run, symbol: CodeSymbol, self: Term | undefined): Term | undefined {
  const scope = scopeOf(run, symbol.parent!);
  const node = scope?.file.source.declarations[symbol.index]!.findLast(({ kind }) => kind === "function");
  if (node?.kind !== "function" || !node.body) return undefined;
  run.found.support.add(symbol);
  const method = closureOf(run, node, scope!);
  return { ...method, closure: { ...method.closure!, self } };
}

/** The top-level names of a test file, read on first use. Tests that it declares on the way belong to nobody. */
export function moduleScope(run: Run, path: string): Scope {
  const known = run.modules.get(path);
  if (known) return known;
  const [group, planned] = [run.group, run.plans.length];
  const scope = openModule(run, path);
  run.lasting(() => {
    run.group = openGroup(undefined, undefined, 1, run.found);
    execute(run, testNodes(run.around.graph, path), scope);
  });
  [run.group, run.plans.length] = [group, planned];
  return scope;
}

export function openModule({ around: { graph }, modules }: Run, path: string): Scope {
  const scope = new Scope({ path, source: graph.source(path), rules: graph.languageOf(path)!.rules }, undefined, 0);
  modules.set(path, scope);
  return scope;
}

export function valueOfMember(run: Run, node: Member, scope: Scope): Term {
  const edge = run.around.graph.edgeOf(scope.file.path, node.reference);
  const target = edge?.resolution === "resolved" ? edge.to : undefined;
  const field =
    node.object.kind === "self" && scope.file.rules.seesMembers && target?.kind !== "method"
      ? scope.memberHolder(node.name)?.get(node.name)
      : undefined;
  if (field) return field;
  const object = evaluate(run, node.object, scope);
  // However a module's member is reached, it is the same symbol.
  const isModule =
    object.symbol?.index === 0 ||
    object.symbol?.kind === "namespace" ||
    (object.closure?.node.kind === "type" && object.closure.node.role === "namespace") ||
    (node.object.kind === "name" && node.object.binding?.imported && object.kind === "external") ||
    node.path;
  if (target && isModule && (!target.parent?.parent || target.parent.kind === "namespace"))
    return valueOfSymbol(run, target);
  const isOwnMethod =
    target?.kind === "method" &&
    run.around.isSupport(target) &&
    (target.parent!.traits & Trait.Extension || scope.file.rules.overloads);
  const method = isOwnMethod && !run.instances.has(object.key) ? methodOf(run, target, object) : undefined;
  if (method) return method;
  return fieldOf(run, object, node.name, edge);
}

export function fieldOf(run: Run, object: Term, name: string, edge?: Edge): Term {
  const plain = memberOf(object, name);
  const own = run.fields.get(plain.key) ?? classMember(run, object, name);
  if (own) return own;
  const symbol = edge?.to && edge.resolution !== "dangling" && !run.around.isSupport(edge.to) ? edge.to : undefined;
  if (symbol) run.found.uses.add(symbol);
  if (plain.kind !== "member") return plain;
  // A row that leaves a field out.
  if (
    object.kind === "record" &&
    object.parts.every(({ kind }) => kind === "pair") &&
    !/^(keys|values|items|entries|copy|get|forEach|length|size)$/.test(name)
  )
    return NOTHING;
  if (isOperation(object, "caught") && /^(value|exception)$/.test(name)) return object.parts[0]!;
  if (!symbol) return plain;
  const member = symbol.name === name ? memberOf(object, run.around.identify(symbol).name) : plain;
  return { ...member, symbol, has: member.has | Has.Product };
}

/** A class of the test's own, and those of its bases that are too, nearest first. */
export function lineageOf(type: Term): Term[] {
  const lineage = [type];
  for (const current of lineage) {
    if (lineage.length < MAX_BASES)
      lineage.push(
        ...(current.closure?.bases ?? []).filter((base) => base.closure?.members && !lineage.includes(base)),
      );
  }
  return lineage;
}

function classMember(run: Run, object: Term, name: string): Term | undefined {
  const isSuper = isOperation(object, "super");
  const self = isSuper ? object.parts[0]! : object;
  const type = object.closure?.members ? object : run.instances.get(self.key);
  if (!type) return undefined;
  const members = lineageOf(type).flatMap(({ closure }) => closure!.members!.values.get(name) ?? []);
  const member = members.find(({ closure }) => !isSuper || !run.stack.includes(closure?.node as never));
  if (member?.closure?.node.kind !== "function") return member ?? (isSuper ? memberOf(self, name) : undefined);
  const bound = { ...member, closure: { ...member.closure, self } };
  return member.closure.node.traits & Trait.Getter ? invoke(run, bound, []) : bound;
}
