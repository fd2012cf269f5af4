/** Rough views of terms, for telling an edited assertion from another one. */
import type { CodeSymbol } from "../../graph/graph.ts";
import { remember } from "../../report/collections.ts";
import { spineOf, subterms, type Term } from "../../testing/terms/term.ts";

/** The names and constants within terms. */
export function wordsIn(terms: readonly Term[]): string[] {
  return subterms(terms).flatMap(({ name }) => name || []);
}

/** A function of a term, computed once for each. */
function perTerm<T>(compute: (term: Term) => T): (term: Term) => T {
  const results = new WeakMap<Term, T>();
  return (term) => remember(results as Map<Term, T>, term, () => compute(term));
}

export const wordsOf = perTerm((term) => wordsIn([term]));

/** What is looked at, without the inputs: `app.request(…).status`. */
export const aspectOf = perTerm((subject) =>
  spineOf(subject)
    .flatMap(({ kind, name }) => (kind === "literal" || name === "touched" || name === "changed" ? [] : name))
    .join(" "),
);

/** The constants within terms. */
export function literalsIn(terms: readonly Term[]): Term[] {
  return subterms(terms).filter(({ kind, value }) => kind === "literal" && value !== undefined);
}

/** The production symbols within terms, outermost first. */
export function symbolsIn(terms: readonly Term[]): CodeSymbol[] {
  return [...new Set(subterms(terms).flatMap(({ symbol }) => (symbol && symbol.index > 0 ? symbol : [])))];
}

/** The production function whose result a subject is. */
export function calleeOf(subject: Term): CodeSymbol | undefined {
  return spineOf(subject).find(({ symbol }, index, spine) => symbol && spine[index - 1]?.kind === "call")?.symbol;
}

/** That function, or else the first symbol that the subject mentions. */
export function producerOf(subject: Term): CodeSymbol | undefined {
  return calleeOf(subject) ?? symbolsIn([subject])[0];
}

/** What is asked of a production function's result: `"Vary"` of `request(…).headers.get("Vary")`, or else the last name. */
export function questionOf(subject: Term): string {
  const spine = spineOf(subject);
  const result = spine.findIndex(({ kind, parts }) => kind === "call" && parts[0]!.symbol);
  const picks = literalsIn(
    spine
      .slice(0, Math.max(0, result))
      .flatMap(({ kind, parts }) => (kind === "call" && parts[0]!.kind === "member" ? parts.slice(1) : [])),
  );
  return `${producerOf(subject)?.id} ${picks.map(({ name }) => name).join() || spine.find(({ name }) => name)?.name}`;
}
