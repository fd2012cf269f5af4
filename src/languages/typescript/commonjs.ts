/** Lowers `require` and `module.exports` to the imports and exports that they mean. */
import type * as Js from "oxc-parser";
import type { ImportedName, Node } from "../code.ts";
import * as make from "../nodes.ts";
import { keyName, lower, requiredBy } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";

/** `exports` or `module.exports`. */
export function isExportsObject(node: Js.Node): boolean {
  if (node.type === "Identifier") return node.name === "exports";
  return (
    node.type === "MemberExpression" &&
    node.object.type === "Identifier" &&
    node.object.name === "module" &&
    keyName(node.property) === "exports"
  );
}

function loadedBy(node: Js.Node): string | undefined {
  if (node.type !== "AwaitExpression" || node.argument.type !== "ImportExpression") return requiredBy(node);
  const { source } = node.argument;
  return source.type === "Literal" && typeof source.value === "string" ? source.value || undefined : undefined;
}

/** `const x = require("m")`, with a member or a plain pattern, and the same with `await import("m")`. */
export function lowerRequire(lowering: Lowering, node: Js.VariableDeclarator): Node[] | undefined {
  const { id, init } = node;
  if (!init) return undefined;
  if (id.type === "Identifier" && init.type === "AssignmentExpression")
    return lowerExportedVariable(lowering, node, id.name, init);
  const picked = init.type === "MemberExpression" && !init.computed && id.type === "Identifier" ? init : undefined;
  const specifier = loadedBy(picked?.object ?? init);
  if (specifier === undefined) return undefined;
  const names =
    id.type === "Identifier" ? [make.importedName(id, picked ? keyName(picked.property)! : "", id.name)] : namesIn(id);
  return names && [make.imports(node, "import", specifier, names, false)];
}

function namesIn(pattern: Js.Node): ImportedName[] | undefined {
  if (pattern.type !== "ObjectPattern") return undefined;
  const names = pattern.properties.flatMap((item) =>
    item.type === "Property" && !item.computed && item.value.type === "Identifier"
      ? make.importedName(item, keyName(item.key)!, item.value.name)
      : [],
  );
  return names.length === pattern.properties.length ? names : undefined;
}

/** The export names that a chain of assignments sets, and the value at its end. */
function exportChain(node: Js.Node): { names: string[]; value: Js.Node } {
  const names: string[] = [];
  let value = node;
  while (value.type === "AssignmentExpression" && value.operator === "=") {
    const { left } = value;
    if (isExportsObject(left)) names.push("=");
    else if (
      left.type === "MemberExpression" &&
      isExportsObject(left.object) &&
      (!left.computed || left.property.type === "Literal")
    )
      names.push(keyName(left.property)!);
    else break;
    value = value.right;
  }
  return { names: [...new Set(names)], value };
}

/** `const app = (module.exports = {})`. */
function lowerExportedVariable(
  lowering: Lowering,
  node: Js.VariableDeclarator,
  name: string,
  init: Js.Node,
): Node[] | undefined {
  const { names, value } = exportChain(init);
  if (names.length === 0) return undefined;
  const variable = make.variable(node, make.name(node.id, name), undefined, lower(lowering, value));
  return [variable, ...names.map((exported) => make.exports(node, exported, make.name(node.id, name)))];
}

export function lowerExportAssignment(lowering: Lowering, node: Js.Node): Node[] | undefined {
  if (node.type !== "AssignmentExpression") return undefined;
  const { names, value: source } = exportChain(node);
  const [name, ...aliases] = names;
  if (name === undefined) return undefined;
  lowering.commonJs = true;
  const value = lower(lowering, source);
  if (source.type === "FunctionExpression" && source.id && value.kind === "function")
    make.named(value, source.id, source.id.name);
  const own = make.load(node, "", "require");
  const others = aliases.map((alias) => make.exports(node, alias, name === "=" ? own : make.member(node, own, name)));
  // Compilers declare their exports first, with `exports.a = exports.b = void 0`.
  if (value.kind === "operation" && value.operator === "void") return [];
  if (name !== "=" || value.kind !== "object") return [make.exports(node, name, value), ...others];
  return [...value.items.map((item) => lowerExportedField(lowering, item)), ...others];
}

function lowerExportedField(lowering: Lowering, item: Node): Node {
  if (item.kind === "pair" && !item.key) return make.exports(item, item.name, item.value);
  const spread = item.kind === "operation" ? item.operands[0] : undefined;
  if (spread?.kind === "load")
    return make.imports(item, "re-export", spread.specifier, [make.importedName(item, "*", "*")], false);
  lowering.open = true;
  return item;
}
