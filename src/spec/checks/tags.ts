/** What is wrong with one revision's tags, and with what they anchor. */
import { count } from "../../report/words.ts";
import type { Subject } from "../corpus.ts";
import { listed, type Notice } from "../model.ts";
import type { Side } from "../side.ts";
import { hinter } from "./structure.ts";

/** Samples that are broken on purpose, and files that nobody writes by hand. */
const SAMPLE = /(^|\/)(_*fixtures?_*|testdata)\//;
const NOT_BY_HAND = /^it is (minified|larger)/;

/** Why a file does not parse, unless nobody meant it to. */
export function syntaxProblem({ graph, revision }: Side, path: string): string | undefined {
  const problem = graph.problemOf(path);
  return problem && !NOT_BY_HAND.test(problem) && !SAMPLE.test(revision.project.relative(path)) ? problem : undefined;
}

export function lineIn(problem: string): number {
  return Number(/^line (\d+)/.exec(problem)?.[1] ?? 1);
}

export function checkTags(side: Side): Notice[] {
  const hint = hinter(side.corpus);
  return [...side.records].flatMap(([file, { tests, idle }]) => {
    const notices = idle.map(({ line, why }): Notice => ({ code: "tags/dynamic_value", file, line, message: why }));
    const problem = syntaxProblem(side, file);
    if (problem) {
      const message = `The tags of this test file cannot be read: ${problem}.`;
      notices.push({ code: "tags/parse_error", file, line: lineIn(problem), message });
    }
    const reported = new Set<string>();
    for (const test of tests) {
      for (const id of test.ids.filter((tag) => !side.corpus.knows(tag) && !reported.has(tag))) {
        reported.add(id);
        const message = `"${test.name}" is tagged ${id}, which no spec declares.${hint(id)}`;
        notices.push({ code: "tags/unknown_requirement", file: test.file, line: test.line, message, identity: [id] });
      }
    }
    return notices;
  });
}

export function untagged(side: Side, isNew: (requirement: string) => boolean): Notice[] {
  return [...side.corpus.requirements.values()].flatMap(({ id, line, subject }): Notice[] => {
    if (side.isProven(id)) return [];
    const place = { file: subject.file, line, subject: subject.id, requirement: id, identity: [id] };
    const why = side.tagged.has(id) ? "is tagged only on tests that are skipped" : "has no tagged test";
    const standing: Notice = { ...place, code: "tags/requirement_untagged", message: `${id} ${why}.` };
    const message = `The new requirement ${id} ${why}.`;
    return isNew(id) ? [standing, { ...place, code: "tags/new_requirement_untagged", message }] : [standing];
  });
}

export function checkAnchors(side: Side): Notice[] {
  return [...side.corpus.subjects.values()].flatMap((subject) => [
    ...unanchored(side, subject),
    ...unresolved(side, subject),
  ]);
}

function unanchored(side: Side, { id, file, meta, requirements }: Subject): Notice[] {
  const claimsNothing = meta.status === "draft" && requirements.length === 0;
  if (claimsNothing || side.isAnchored(id)) return [];
  const why = side.proofs.has(id) ? "its tagged tests call no production code" : "it has no tagged test that runs";
  const message = `Nothing is watched for ${id}: ${why}.`;
  return [{ code: "derived/unanchored_subject", file, line: meta.line, subject: id, message, identity: [id] }];
}

/** The calls of a subject's tests that lead nowhere known, each place once. */
export function unresolvedOf(side: Side, subject: string): { file: string; line: number; name: string }[] {
  const calls = (side.proofs.get(subject) ?? []).flatMap(({ test }) => test.unresolved);
  return [...new Map(calls.map((call) => [`${call.file} ${call.line} ${call.name}`, call])).values()];
}

function unresolved(side: Side, { id }: Subject): Notice[] {
  const calls = unresolvedOf(side, id);
  if (calls.length === 0) return [];
  const names = listed([...new Set(calls.map(({ name }) => name))]);
  const message = `The tests of ${id} make ${count(calls.length, "call")} whose target is unknown, and so not watched: ${names}.`;
  const { file, line } = calls[0]!;
  return [{ code: "derived/unresolved_calls", file, line, subject: id, message, identity: [id, names] }];
}
