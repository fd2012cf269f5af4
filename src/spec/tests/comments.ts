/** Finds `@spec` comments, and what each stands above. */
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import type { SourceFile } from "../../languages/extract.ts";
import { append, lastAtMost } from "../../report/collections.ts";
import type { TestCase } from "../../testing/model.ts";

/** Where the tags of a whole file are kept. */
export const WHOLE_FILE = 0;

export interface CommentTags {
  /** Ids by the line of their test or group. */
  byLine: Map<number, string[]>;
  /** The lines of tags that stand above nothing. */
  stray: number[];
}

const TAG = /^[ \t/*#!]*@spec:?[ \t]+(\S.*)$/gm;
const DECORATOR = /^(@|#\[)/;
const HOLDERS = new Set<CodeSymbol["kind"]>(["class", "namespace"]);
const CODE = new Set<CodeSymbol["kind"]>(["function", "method"]);

/** Ids are parted by commas or spaces. After a space, a plain word starts a remark. */
function idsIn(list: string): string[] {
  const ids: string[] = [];
  let isExpected = true;
  for (const [word] of list.replace(/\*\/.*/, "").matchAll(/,|[^\s,]+/g)) {
    // A type spec that was commented out is no tag.
    if (/[()]/.test(word) || !(word === "," || isExpected || /\w[._-]\w/.test(word))) break;
    isExpected = word === ",";
    if (!isExpected) ids.push(word.replace(/^["'`]|["'`.:;]{1,3}$/g, ""));
  }
  return ids;
}

/** For each comment, the offset of the first code after it. */
function codeAfter({ text, program: { comments } }: SourceFile): number[] {
  const offsets: number[] = [];
  const space = /\s*/y;
  for (let index = comments.length - 1; index >= 0; index--) {
    space.lastIndex = comments[index]!.end;
    space.test(text);
    offsets[index] = comments[index + 1]?.start === space.lastIndex ? offsets[index + 1]! : space.lastIndex;
  }
  return offsets;
}

/** `tests` are those that the file declares, and `groupLines` the lines of its groups. */
export function commentTags(
  graph: Graph,
  path: string,
  tests: readonly TestCase[],
  groupLines: readonly number[],
): CommentTags {
  const source = graph.source(path);
  const { text, lines, program } = source;
  const tags: CommentTags = { byLine: new Map(), stray: [] };
  if (!text.includes("@spec")) return tags;
  const ascending = (values: number[]): number[] => [0, ...new Set(values)].sort((a, b) => a - b);
  const starts = ascending(tests.map(({ line }) => line));
  const holdsTest = ({ line, endLine }: CodeSymbol): boolean => starts[lastAtMost(starts, endLine)]! >= line;
  const symbols = graph.symbolsIn(path);
  const holders = symbols.filter((symbol) => HOLDERS.has(symbol.kind) && holdsTest(symbol));
  const anchors = ascending([...starts, ...groupLines, ...holders.map(({ line }) => line)]);
  const functions = ascending(
    symbols.flatMap((symbol) => (CODE.has(symbol.kind) && !holdsTest(symbol) ? symbol.line : [])),
  );
  const offsets = codeAfter(source);
  const firstCode = text.slice(0, program.comments[0]?.start).trim() === "" ? offsets[0] : undefined;

  /** The test or group that starts at this offset, perhaps with decorators. */
  const anchorAt = (offset: number): number | undefined => {
    const line = lines.at(offset);
    const next = anchors[lastAtMost(anchors, line - 1) + 1];
    if (next === undefined || next === line) return next;
    const declared = functions[lastAtMost(functions, line - 1) + 1] ?? Infinity;
    return DECORATOR.test(text.slice(offset, offset + 2)) && declared >= next ? next : undefined;
  };

  program.comments.forEach(({ start, end }, index) => {
    const ids = [...text.slice(start, end).matchAll(TAG)].flatMap(([, list]) => idsIn(list!));
    if (ids.length === 0) return;
    const [line, offset] = [lines.at(start), offsets[index]!];
    const isHeader = offset === firstCode && /\n[ \t]*\n/.test(text.slice(end - 1, offset));
    const trails = anchors[lastAtMost(anchors, line)] === line;
    const target =
      (isHeader ? WHOLE_FILE : trails ? line : anchorAt(offset)) ??
      tests.findLast((test) => test.line <= line && line <= test.endLine)?.line ??
      (offset === firstCode || line < Math.min(anchors[1] ?? 0, functions[1] ?? Infinity) - 1 ? WHOLE_FILE : undefined);
    if (target === undefined) tags.stray.push(line);
    else for (const id of ids) append(tags.byLine, target, id);
  });
  // A class or a module of tests is a group, whether or not its runner calls it one.
  for (const { line, endLine } of holders) {
    const ids = [...(tags.byLine.get(line) ?? [])];
    const inside = ids.length > 0 ? starts.filter((start) => line < start && start <= endLine) : [];
    for (const start of inside) for (const id of ids) append(tags.byLine, start, id);
  }
  return tags;
}
