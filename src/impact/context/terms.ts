/** Words as search compares them. */
import { remember } from "../../report/collections.ts";

const STOP_WORDS = new Set(
  (
    "a an and are as at be by can do does for from how if in into is it its of on or should that the this to was what " +
    "when where which who why with we const let var def self return function fix fixes feat chore refactor perf"
  ).split(" "),
);
const IDENTIFIER = /[\p{L}_$][\p{L}\p{N}_$]{1,80}/gu;
const WORD = /\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[\p{Ll}\p{Lo}]+\p{N}*/gu;
const SUFFIX = /(?<=.{3})(ations?|ating|ated|ates?|ators?|ions?|ings?|ers?|ed|ies|es|(?<!s)s|ly|e|y)$/;

function stem(word: string): string {
  return word.replace(SUFFIX, "").replace(/([^s])\1$/, "$1");
}

/** An identifier without its case and separators, so that `parse_args` finds `parseArgs`. */
export function wholeName(identifier: string): string {
  return identifier.toLowerCase().replace(/[_$#]/g, "");
}

const known = new Map<string, string[]>();

function termsOfIdentifier(identifier: string): string[] {
  const words = (identifier.match(WORD) ?? []).map((word) => word.toLowerCase());
  const stems = words.filter((word) => word.length > 1 && !STOP_WORDS.has(word)).map(stem);
  return words.length > 1 ? [...stems, stem(wholeName(identifier))] : stems;
}

export function identifiersIn(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

/** The stems of each identifier's words and, if it has several, of the whole. */
export function termsOf(text: string): string[] {
  return identifiersIn(text).flatMap((identifier) => remember(known, identifier, () => termsOfIdentifier(identifier)));
}

/** Terms with their counts as one string, which is searched without being parsed. */
export function bagOf(terms: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return [...counts].map(([term, count]) => ` ${term}:${count}`).join("");
}

export function countIn(bag: string, term: string): number {
  const at = bag.indexOf(` ${term}:`);
  return at < 0 ? 0 : parseInt(bag.slice(at + term.length + 2, at + term.length + 9), 10);
}
