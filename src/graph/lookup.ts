import type { Project } from "../config/project.ts";
import { Trait } from "../languages/facts.ts";
import { HoldfastError } from "../report/error.ts";
import { didYouMean } from "../report/words.ts";
import type { CodeSymbol, Graph } from "./graph.ts";

/** The symbols that a user means by `name`, `Type.member`, `path` or `path#name`. Fails if there is none. */
export function findSymbols(graph: Graph, project: Project, text: string): CodeSymbol[] {
  const file = graph.symbolsIn(project.inRepository(text))[0];
  if (file) return [file];
  const [, path, name = text] = /^(.+?\.\w+)(?:#|::?)(.+)$/.exec(text) ?? [];
  const candidates = path ? graph.symbolsIn(project.inRepository(path)) : graph.symbolsNamed(name.split(".").at(-1)!);
  const matches = candidates.filter(
    ({ id, qualifiedName }) => `.${qualifiedName}`.endsWith(`.${name}`) || id.endsWith(`#${name}`),
  );
  const preferences = [
    (symbol: CodeSymbol): boolean => project.contains(symbol.file),
    (symbol: CodeSymbol): boolean => !(symbol.traits & (Trait.Local | Trait.Field)),
  ];
  const best = preferences.reduce((kept, prefer) => (kept.some(prefer) ? kept.filter(prefer) : kept), matches);
  if (best.length > 0) return best;
  throw new HoldfastError(`No symbol or source file is named "${text}".${didYouMean(text, namesIn(graph, project))}`);
}

function* namesIn(graph: Graph, project: Project): Generator<string> {
  for (const path of graph.files()) {
    yield project.relative(path);
    for (const { name, qualifiedName } of graph.symbolsIn(path).slice(1)) yield* [name, qualifiedName];
  }
}

/** A symbol as reports show it. */
export interface SymbolRef {
  id: string;
  kind: CodeSymbol["kind"];
  name: string;
  file: string;
  line: number;
}

export function refOf(project: Project, { id, kind, name, file, line }: CodeSymbol): SymbolRef {
  const relative = project.relative(file);
  return { id: relative + id.slice(file.length), kind, name, file: relative, line };
}
