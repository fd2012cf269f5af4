import { linesOf } from "./fields.ts";

export interface Fence {
  words: string[];
  /** The line of the opening backticks. */
  line: number;
  lines: string[];
  closed: boolean;
}

/** A file's backtick blocks, and its first `#` heading outside them. */
export function readMarkdown(text: string): { title?: string; fences: Fence[] } {
  const fences: Fence[] = [];
  let title: string | undefined;
  let open: { fence: Fence; indent: number; ticks: number } | undefined;
  for (const [index, line] of linesOf(text).entries()) {
    const [, indent = "", ticks = "", info = ""] = /^([ \t]*)(`{3,})([^`]*)$/.exec(line) ?? [];
    if (open && ticks.length >= open.ticks && indent.length < open.indent + 4 && info.trim() === "") {
      open.fence.closed = true;
      open = undefined;
    } else if (open) open.fence.lines.push(line);
    else if (ticks && indent.length < 4) {
      const fence = { words: info.trim().split(/\s+/), line: index + 1, lines: [], closed: false };
      fences.push(fence);
      open = { fence, indent: indent.length, ticks: ticks.length };
    } else if (line.startsWith("# ")) title ??= line.slice(2).trim();
  }
  return { title, fences };
}
