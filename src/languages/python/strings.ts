import { unescapeText } from "../literals.ts";

export interface Quoting {
  prefix: string;
  /** The lengths of the opening, with its prefix, and of the closing. */
  opening: number;
  closing: number;
}

export function quotingOf(literal: string): Quoting {
  const [opening, prefix, quote] = /^(\w*)("""|'''|["'`])/.exec(literal)!;
  return { prefix: prefix!.toLowerCase(), opening: opening.length, closing: quote!.length };
}

/** The value of a string's content, so that equal strings are equal however they are quoted. */
export function unescape(content: string, prefix: string): string {
  return prefix.includes("r") ? content : unescapeText(content);
}
