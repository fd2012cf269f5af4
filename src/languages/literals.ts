/** The values of literals, in the spellings that most languages share. */
import type { Node, Span } from "./code.ts";
import * as make from "./nodes.ts";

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

export function unescapeText(content: string): string {
  if (!content.includes("\\")) return content;
  return content.replace(
    /\\(x[\da-f]{2}|u[\da-f]{4}|u\{(?:10|0?[\da-f])?[\da-f]{1,4}\}|U00(?:0[\da-f]|10)[\da-f]{4}|[0-7]{1,3}|[^])/gi,
    (whole, code: string) => {
      if (/^[0-7]/.test(code)) return String.fromCodePoint(parseInt(code, 8));
      return code.length > 1 ? String.fromCodePoint(parseInt(code.replace(/^.\{?/, ""), 16)) : (ESCAPES[code] ?? whole);
    },
  );
}

/** A number that cannot be held exactly keeps its text. */
export function numberLiteral(at: Span, written: string): Node {
  const digits = written.replaceAll("_", "");
  const value = Number(/^0[0-7]+$/.test(digits) ? `0o${digits}` : digits);
  const exact = Number.isSafeInteger(value) || (Number.isFinite(value) && /^[^x]*[.e]/i.test(digits));
  return exact ? make.literal(at, value) : make.operation(at, "number", [make.literal(at, written)]);
}

/** A unary operation. A negated number is a literal. */
export function unary(at: Span, operator: string, operand: Node): Node {
  if (operator !== "-" || operand.kind !== "literal" || typeof operand.value !== "number")
    return make.operation(at, operator, [operand]);
  return { ...operand, start: at.start, value: -operand.value };
}

/** The lines of a block of text after its first, without the indentation that they share with the closing quotes. */
export function withoutIndentation(content: string): string {
  const lines = content.split("\n").slice(1);
  const counted = lines.filter((line, index) => line.trim() !== "" || index === lines.length - 1);
  const indent = counted.reduce((least, line) => Math.min(least, line.length - line.trimStart().length), Infinity);
  return lines.map((line) => line.slice(indent)).join("\n");
}
