/** Cuts source files into the pieces that a search ranks. They depend on a file's content alone, and are cached. */
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import { Trait } from "../../languages/facts.ts";
import { isTestFile } from "../../languages/registry.ts";
import { walk } from "../../languages/walk.ts";
import type { Cache } from "../../repo/cache.ts";
import { bagOf, termsOf } from "./terms.ts";

/** A declaration or a test, without the chunks inside it. What is left of a file is a chunk too. */
export interface Chunk {
  file: string;
  /** The index of its symbol in the file; 0 for the file itself and for a test that has none. */
  symbol: number;
  kind: CodeSymbol["kind"] | "test";
  name: string;
  /** The line of its name. Its comments and decorators come before. */
  line: number;
  endLine: number;
  ranges: [first: number, last: number][];
  /** Bags of terms: from its name, its owner's name, and its text. */
  title: string;
  owner: string;
  body: string;
  length: number;
}

type Outline = Pick<Chunk, "symbol" | "kind" | "name" | "line" | "endLine">;

/** A function inside another is a chunk of its own from this many lines. */
const MIN_NESTED_LINES = 5;

export async function chunksOf(graph: Graph, cache: Cache): Promise<Chunk[]> {
  const files = graph.files().filter((path) => !graph.problemOf(path));
  const keyOf = (path: string): string => `chunks ${graph.snapshot.files.get(path)} ${path}`;
  const stored = new Map(files.map((path) => [path, cache.get(keyOf(path))]));
  const fresh = files.filter((path) => !stored.get(path));
  await graph.prepare(fresh);
  for (const path of fresh) stored.set(path, Buffer.from(JSON.stringify(chunksIn(graph, path))));
  cache.write(fresh.map((path) => [keyOf(path), stored.get(path)!]));
  return files.flatMap((path) => JSON.parse(stored.get(path)!.toString()) as Chunk[]);
}

function chunksIn(graph: Graph, file: string): Chunk[] {
  const text = graph.snapshot.lines(file);
  const whole: Outline = { symbol: 0, kind: "module", name: "", line: 1, endLine: text.length };
  const outlines = [
    whole,
    ...[...declarationsIn(graph, file), ...testsIn(graph, file)].sort(
      (a, b) => a.line - b.line || b.endLine - a.endLine,
    ),
  ];
  const leading = leadingLines(graph, file);
  const owners = new Int32Array(text.length + 1);
  outlines.forEach(({ line, endLine }, index) => {
    let first = line;
    while (leading.has(first - 1)) first--;
    owners.fill(index, first, endLine + 1);
  });
  const ranges = outlines.map((): Chunk["ranges"] => []);
  for (let line = 1; line <= text.length; line++) {
    const own = ranges[owners[line]!]!;
    if (own.at(-1)?.[1] === line - 1) own.at(-1)![1] = line;
    else if (text[line - 1]!.trim()) own.push([line, line]);
  }
  return outlines.flatMap((outline, index) => {
    const terms = termsOf(ranges[index]!.flatMap(([first, last]) => text.slice(first - 1, last)).join("\n"));
    const parent = graph.symbolsIn(file)[outline.symbol]!.parent;
    const owner = bagOf(termsOf(parent?.index ? parent.name : ""));
    const bags = { title: bagOf(termsOf(outline.name)), owner, body: bagOf(terms), length: terms.length };
    return terms.length > 0 ? { file, ...outline, ranges: ranges[index]!, ...bags } : [];
  });
}

function declarationsIn(graph: Graph, file: string): Outline[] {
  return graph.symbolsIn(file).flatMap(({ index, kind, name, line, endLine, traits, parent }) => {
    const runs = kind === "function" || kind === "method" || (traits & (Trait.Getter | Trait.Setter)) !== 0;
    const isNested = (traits & (Trait.Local | Trait.Field)) !== 0;
    const isOwn = isNested
      ? runs && endLine - line + 1 >= MIN_NESTED_LINES
      : runs
        ? parent?.kind !== "interface"
        : kind !== "property" && kind !== "enum_variant";
    return index > 0 && isOwn ? { symbol: index, kind: runs ? "function" : kind, name, line, endLine } : [];
  });
}

/** Tests and groups that are calls with a title and a function. */
function testsIn(graph: Graph, file: string): Outline[] {
  if (!isTestFile(file)) return [];
  const { program, lines } = graph.source(file);
  const found: Outline[] = [];
  for (const statement of program.body) {
    walk(statement, (node) => {
      const [title, body] = node.kind === "call" ? [node.args[0], node.args.at(-1)] : [];
      if (
        title?.kind !== "literal" ||
        typeof title.value !== "string" ||
        body?.kind !== "function" ||
        !title.value.includes(" ")
      )
        return;
      found.push({
        symbol: 0,
        kind: "test",
        name: title.value,
        line: lines.at(node.start),
        endLine: lines.at(node.end),
      });
    });
  }
  return found;
}

/** The lines that hold only a comment or a decorator, and so belong to the declaration after them. */
function leadingLines(graph: Graph, file: string): Set<number> {
  const { program, lines, text, declarations } = graph.source(file);
  const decorators = declarations.flat().flatMap((node) => ("decorators" in node ? node.decorators : []));
  const found = new Set<number>();
  for (const { start, end } of [...program.comments, ...decorators]) {
    const [first, last] = [lines.at(start), lines.at(end - 1)];
    const opensLine = /^[\s@]*$/.test(text.slice(text.lastIndexOf("\n", start) + 1, start));
    for (let line = first; opensLine && line <= last; line++) found.add(line);
  }
  return found;
}
