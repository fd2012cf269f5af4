/** Fills a budget of tokens with the source of ranked chunks: the best whole, long ones in part, the rest by signature. */
import { countTokens } from "gpt-tokenizer/encoding/cl100k_base";
import type { Revision } from "../../graph/workspace.ts";
import { groupBy } from "../../report/collections.ts";
import { printable } from "../../report/render/text.ts";
import type { Chunk } from "./chunks.ts";
import type { Ranked, Ranking } from "./rank.ts";
import { termsOf } from "./terms.ts";

export const TOKENIZER = "cl100k_base";

export interface Passage {
  file: string;
  name: string;
  line: number;
  endLine: number;
  shown: "whole" | "part" | "signature";
  /** The lines delivered. */
  ranges: [first: number, last: number][];
  why: string;
}

export interface Packed {
  text: string;
  tokens: number;
  passages: Passage[];
}

/** Shares of the budget: for source rather than signatures, for the best chunk, and for each other one. */
const SHARE = { source: 0.8, first: 0.25, other: 0.08 };
/** Other tokenizers count the same code a little differently. */
const FILL = 0.98;
/** The best few are shown whole even if they are this much longer than their share. */
const STRETCH = { passages: 3, factor: 1.8 };
const MIN_PASSAGE_TOKENS = 120;
const MAX_LINE = 240;
const LINES_AROUND = 2;
/** Packing stops after this many chunks in a row did not fit. */
const MAX_MISFITS = 8;

/** Text that spells a special token is text like any other. */
export function tokensIn(text: string): number {
  return countTokens(text, { disallowedSpecial: new Set() });
}

interface Piece {
  passage: Passage;
  text: string;
}

export function pack({ graph, project }: Revision, { ranked, rarity }: Ranking, budget: number): Packed {
  const pieces: Piece[] = [];
  const opened = new Set<string>();
  const heading = (file: string): string => `## ${printable(project.relative(file))}\n`;
  graph.snapshot.prefetch(new Set(ranked.slice(0, budget / 20).map(({ chunk }) => chunk.file)));
  let [spent, misfits] = [0, 0];
  for (const entry of ranked) {
    const { file } = entry.chunk;
    const opening = opened.has(file) ? 0 : tokensIn(heading(file));
    const cap = Math.max(MIN_PASSAGE_TOKENS, budget * (pieces.length === 0 ? SHARE.first : SHARE.other));
    // With few matches there is room to show each in full.
    const [share, left] = [Math.max(cap, budget / ranked.length), budget * SHARE.source - spent - opening];
    const stretch = pieces.length < STRETCH.passages ? STRETCH.factor : 1;
    const piece = pieceOf(entry, graph.snapshot.lines(file), rarity, {
      part: Math.min(share, left),
      whole: Math.min(share * stretch, left),
    });
    if (piece.passage.shown === "signature" && entry.chunk.kind === "module") continue;
    const cost = opening + tokensIn(piece.text);
    if (spent + cost <= budget * FILL) {
      [spent, misfits] = [spent + cost, 0];
      opened.add(file);
      pieces.push(piece);
    } else if (++misfits === MAX_MISFITS) break;
  }
  // Tokens can merge across the joints, so the whole is counted again.
  for (; ; pieces.pop()) {
    const text = [...groupBy(pieces, ({ passage }) => passage.file)]
      .map(
        ([file, own]) =>
          heading(file) +
          own
            .toSorted((a, b) => a.passage.line - b.passage.line)
            .map((piece) => piece.text)
            .join(""),
      )
      .join("");
    const tokens = tokensIn(text);
    if (tokens <= budget)
      return {
        text,
        tokens,
        passages: pieces.map(({ passage }) => ({ ...passage, file: project.relative(passage.file) })),
      };
  }
}

function pieceOf(
  { chunk, why }: Ranked,
  source: readonly string[],
  rarity: Ranking["rarity"],
  room: { whole: number; part: number },
): Piece {
  const all = chunk.ranges.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, index) => first + index),
  );
  const filled = all.filter((line) => source[line - 1]!.trim());
  const code = filled.filter((line) => line >= chunk.line);
  const piece = (lines: readonly number[], shown: Passage["shown"]): Piece => {
    const ranges = rangesOf(lines, source);
    const { file, name, line, endLine } = chunk;
    return { passage: { file, name, line, endLine, shown, ranges, why }, text: textOf(chunk, ranges, source) };
  };
  // Spares counting the tokens of what is plainly too long.
  const mayFit = (lines: readonly number[]): boolean =>
    lines.reduce((sum, line) => sum + source[line - 1]!.trim().length / 8 + 1, 0) <= room.whole;
  for (const lines of [filled, code]) {
    const whole = lines.length > 0 && mayFit(lines) ? piece(lines, "whole") : undefined;
    if (whole && tokensIn(whole.text) <= room.whole) return whole;
  }
  const head = (code.length > 0 ? code : filled).slice(0, 1);
  const part = room.part > MIN_PASSAGE_TOKENS / 2 ? bestLines(code, source, rarity, room.part) : head;
  return part.length > 1 ? piece(part, "part") : piece(head, "signature");
}

/** The first line, the lines that match the question with those around them, and then the opening lines. */
function bestLines(
  lines: readonly number[],
  source: readonly string[],
  rarity: Ranking["rarity"],
  room: number,
): number[] {
  const own = lines.map((line) =>
    [...new Set(termsOf(source[line - 1]!))].reduce((sum, term) => sum + (rarity.get(term) ?? 0), 0),
  );
  const worth = (index: number): number =>
    index === 0 ? Infinity : Math.max(...own.slice(Math.max(0, index - LINES_AROUND), index + LINES_AROUND + 1));
  const order = lines
    .map((line, index) => ({ line, worth: worth(index) }))
    .sort((a, b) => b.worth - a.worth || a.line - b.line);
  const chosen: number[] = [];
  let left = room;
  for (const { line } of order) {
    left -= tokensIn(source[line - 1]!.slice(0, MAX_LINE)) + 1;
    if (left < 0) break;
    chosen.push(line);
  }
  return chosen.sort((a, b) => a - b);
}

/** Blank lines do not end a range. */
function rangesOf(lines: readonly number[], source: readonly string[]): Passage["ranges"] {
  const ranges: Passage["ranges"] = [];
  for (const line of lines) {
    const last = ranges.at(-1);
    if (last && line - last[1] <= 3 && source.slice(last[1], line - 1).every((text) => !text.trim())) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

/** Each range follows its first line's number, without the indentation that all share. `…` stands for what is left out. */
function textOf({ endLine }: Chunk, ranges: Passage["ranges"], source: readonly string[]): string {
  const parts = ranges.map(([first, last]) => source.slice(first - 1, last));
  const indent = parts
    .flat()
    .reduce((least, text) => (text.trim() ? Math.min(least, text.search(/\S/)) : least), Infinity);
  const shown = (text: string): string =>
    (text.length > MAX_LINE ? `${text.slice(indent, MAX_LINE).replace(/\p{Cs}$/u, "")}…` : text.slice(indent).trimEnd())
      .split("\t")
      .map(printable)
      .join("\t");
  const isCut = ranges.at(-1)![1] < endLine;
  if (parts.length === 1 && parts[0]!.length === 1)
    return `@${ranges[0]![0]} ${shown(parts[0]![0]!)}${isCut ? " …" : ""}\n`;
  return `${parts.map((part, index) => `${index > 0 ? "…" : ""}@${ranges[index]![0]}\n${part.map(shown).join("\n")}\n`).join("")}${isCut ? "…\n" : ""}`;
}
