/** Guesses which tests could prove a requirement, from the words that they share. */
import { append } from "../../report/collections.ts";
import type { Requirement } from "../../spec/model.ts";
import type { TestRecord } from "../../spec/tests/record.ts";

const MAX_SUGGESTIONS = 3;
/** A word in more tests than this says nothing, and would cost much. */
const MAX_TESTS_PER_WORD = 200;
const FILLER = new Set(
  "the and for with that this when then its are not any all from shall must should may test spec has have each".split(
    " ",
  ),
);

/** Words in lower case, with names split and plain endings cut. */
function wordsOf(text: string): Set<string> {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return new Set(words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=...)(ing|ed|es|s|e)$/, "")));
}

export function suggester(tests: readonly TestRecord[]): (requirement: Requirement) => TestRecord[] {
  const byWord = new Map<string, TestRecord[]>();
  for (const test of tests) {
    const called = test.calls.map(({ id }) => id.slice(id.lastIndexOf("#")));
    for (const word of wordsOf([test.name, test.file.split("/").at(-1), ...called].join(" ")))
      append(byWord, word, test);
  }
  return ({ id, statement }) => {
    const scores = new Map<TestRecord, number>();
    for (const word of wordsOf(`${id} ${statement}`)) {
      const holders = byWord.get(word) ?? [];
      if (holders.length > MAX_TESTS_PER_WORD) continue;
      for (const test of holders)
        scores.set(test, (scores.get(test) ?? 0) + Math.log(1 + tests.length / holders.length));
    }
    const ranked = [...scores].sort(([, a], [, b]) => b - a).slice(0, MAX_SUGGESTIONS);
    return ranked.filter(([, score]) => score >= ranked[0]![1] * 0.6).map(([test]) => test);
  };
}
