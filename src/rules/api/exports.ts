/** What a file offers to those who import it. */
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import { type Expr, type FileFacts, Ref, Trait } from "../../languages/facts.ts";
import { fileNameOf } from "../../languages/paths.ts";

/** Each exported name with its declaration, or with the file itself where the declaration is elsewhere or unknown. */
export type Exports = Map<string, CodeSymbol>;

export async function exportsOf(graph: Graph, path: string, seen: Set<string> = new Set()): Promise<Exports> {
  const found: Exports = new Map();
  if (!graph.has(path) || seen.has(path)) return found;
  seen.add(path);
  await graph.prepare([path]);
  const { facts } = graph.source(path);
  const symbols = graph.symbolsIn(path);
  const { exportsEverything } = graph.languageOf(path)!.rules;
  // Where every name can be imported, only a package's own file means to offer what it imports.
  const offersImports = !exportsEverything || facts.listed !== undefined || fileNameOf(path).startsWith("__init__.");
  const isPublic = (name: string): boolean =>
    facts.listed?.includes(name) ?? !(exportsEverything && name.startsWith("_"));
  const isOffered = (symbol: CodeSymbol | undefined): boolean => {
    if (facts.listed) return true;
    if (symbol?.file === path) return !(symbol.traits & (Trait.Private | Trait.Test));
    if (!exportsEverything) return true;
    const kinds = graph.edgesIn(path).flatMap(({ kind, to }) => (to && to === symbol ? kind : []));
    // An import that the file itself uses is there for that.
    return (
      offersImports &&
      symbol !== undefined &&
      (kinds.includes("re-exports") || kinds.every((kind) => kind === "imports"))
    );
  };
  for (const [name, value, type] of facts.exports) {
    const expr = facts.exprs[value || type]!;
    const symbol = declarationOf(graph, path, facts, expr);
    if (name.includes(" ") || !isPublic(name) || !isOffered(symbol)) continue;
    found.set(name, symbol ?? symbols[0]!);
  }
  for (const star of offersImports ? facts.stars : []) {
    const module = declarationOf(graph, path, facts, facts.exprs[star]!);
    for (const [name, symbol] of module ? await exportsOf(graph, module.file, seen) : []) {
      if (name !== "default" && isPublic(name) && !found.has(name)) found.set(name, symbol);
    }
  }
  return found;
}

function declarationOf(graph: Graph, path: string, facts: FileFacts, expr: Expr): CodeSymbol | undefined {
  if (expr[0] === "symbol") return graph.symbolsIn(path)[expr[1]];
  if (expr[0] !== "import" && expr[0] !== "module") return undefined;
  const { references } = facts;
  for (let at = 0; at < references.length; at += Ref.Width) {
    const other = facts.exprs[references[at + Ref.Expr]!]!;
    // An import is described once as a value and once as a type.
    if (other[0] !== expr[0] || other[1] !== expr[1] || other[2] !== expr[2]) continue;
    const edge = graph.edgeOf(path, at / Ref.Width);
    if (edge?.resolution === "resolved") return edge.to;
  }
  return undefined;
}
