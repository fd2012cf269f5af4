const ESCAPES: Record<string, string> = {
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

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
  if (prefix.includes("r") || !content.includes("\\")) return content;
  return content.replace(
    /\\(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|[0-7]{1,3}|[^])/gi,
    (whole, code: string) => {
      if (/^[0-7]/.test(code)) return String.fromCodePoint(parseInt(code, 8));
      return code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole);
    },
  );
}
