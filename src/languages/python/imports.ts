/** Lowers imports, and reads `__all__`. */
import type { Import, Node } from "../code.ts";
import * as make from "../nodes.ts";
import type { Syntax } from "../tree-sitter.ts";
import { spelling, walk } from "../walk.ts";
import type { Lowering } from "./lowering.ts";

function splitAlias(lowering: Lowering, node: Syntax): [name: string, alias?: string] {
  const [name, alias] = node.type === "aliased_import" ? node.children : [node];
  return [lowering.text(name!).replace(/[\s\\]/g, ""), alias && lowering.text(alias)];
}

export function lowerImport(lowering: Lowering, node: Syntax): Import[] {
  if (node.type === "import_statement") {
    return node.children.map((child) => {
      const [module, alias] = splitAlias(lowering, child);
      const binds = alias ? module : module.split(".")[0]!;
      lowering.noteImport(alias ?? binds, binds);
      return make.imports(
        child,
        "import",
        module,
        [{ ...make.importedName(child, "", alias ?? binds), binds }],
        lowering.typeOnly,
      );
    });
  }
  const [module] = splitAlias(lowering, node.children[0]!);
  let exposes = false;
  const names = node.children.slice(1).map((child) => {
    const [name, alias] = splitAlias(lowering, child);
    lowering.noteImport(alias ?? name, `${module}.${name}`);
    exposes ||= alias === name;
    return make.importedName(child, name, alias ?? name);
  });
  return [make.imports(node, exposes ? "re-export" : "import", module, names, lowering.typeOnly)];
}

/** The names in `__all__`, if it is built from literals alone. Imports of them become re-exports. */
export function listExports(body: readonly Node[]): string[] | undefined {
  const listed: string[] = [];
  let literal: boolean | undefined;
  for (const node of body) {
    const declares = node.kind === "assign" || node.kind === "variable";
    if (!spelling(declares ? node.target : node).startsWith("__all__")) continue;
    literal ??= true;
    for (const value of declares ? [node.value] : node.kind === "call" ? node.args : []) {
      walk(value, (part) => {
        if (part.kind === "literal") listed.push(`${part.value}`);
        else if (part.kind === "name") literal = false;
      });
    }
  }
  const names = new Set(listed);
  for (const node of body)
    if (node.kind === "import" && node.names.some(({ as }) => names.has(as))) node.kind = "re-export";
  return literal ? listed : undefined;
}
