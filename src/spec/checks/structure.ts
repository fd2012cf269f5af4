/** What is wrong with the workspace's own files. */
import { groupBy } from "../../report/collections.ts";
import { didYouMean } from "../../report/words.ts";
import type { Corpus, Subject } from "../corpus.ts";
import { isId, isMust, type Notice } from "../model.ts";

interface Declared {
  id: string;
  file: string;
  line: number;
  subject?: string;
}

/** Each hint costs a pass over all ids. */
const MAX_HINTS = 20;

export function hinter(corpus: Corpus): (id: string) => string {
  let left = MAX_HINTS;
  const { requirements, subjects, scenarios, decisions } = corpus;
  return (id) =>
    left-- > 0 ? didYouMean(id, [...requirements.keys(), ...subjects.keys(), ...scenarios, ...decisions.keys()]) : "";
}

export function checkStructure(corpus: Corpus, nameOf: (path: string) => string): Notice[] {
  const subjects = [...corpus.specFiles].flatMap(([file, spec]): Subject[] =>
    spec.meta ? [{ ...spec, meta: spec.meta, id: spec.meta.id, file }] : [],
  );
  const hint = hinter(corpus);
  return [
    ...problemsOf(corpus),
    ...declarations(corpus, subjects).flatMap(([kind, declared]) => badIds(kind, declared, nameOf)),
    ...subjects.flatMap((subject) => badReferences(corpus, subject, hint)),
    ...badDecisions(corpus, hint),
    ...unverified(corpus, subjects),
    ...duplicateCovers(subjects, nameOf),
    ...subjects.flatMap(collisions),
  ];
}

function problemsOf(corpus: Corpus): Notice[] {
  const { specFiles, decisionFiles, settings, settingsFile } = corpus;
  const dangling = settings.overrides.flatMap((entry): Notice[] => {
    const why = corpus.danglingIn(entry);
    const message = `This override is ignored: ${why}.`;
    return why ? [{ code: "config/invalid_value", file: settingsFile, line: entry.line, message }] : [];
  });
  return [
    ...[...specFiles].flatMap(([file, { problems, meta }]) =>
      problems.map((problem) => ({ ...problem, file, subject: meta?.id })),
    ),
    ...[...decisionFiles].flatMap(([file, { problems }]) => problems.map((problem) => ({ ...problem, file }))),
    ...settings.problems.map((problem) => ({ ...problem, file: settingsFile })),
    ...dangling,
  ];
}

function declarations({ decisionFiles }: Corpus, subjects: readonly Subject[]): [string, Declared[]][] {
  const among = (entriesOf: (subject: Subject) => { id: string; line: number }[]): Declared[] =>
    subjects.flatMap((owner) =>
      entriesOf(owner).map(({ id, line }) => ({ id, line, file: owner.file, subject: owner.id })),
    );
  return [
    ["subject", among(({ meta }) => [meta])],
    ["requirement", among(({ requirements }) => requirements)],
    ["scenario", among(({ scenarios }) => scenarios)],
    ["exception", among(({ exceptions }) => exceptions)],
    ["decision", [...decisionFiles].flatMap(([file, { id }]) => (id === undefined ? [] : { id, file, line: 1 }))],
  ];
}

function badIds(kind: string, declared: readonly Declared[], nameOf: (path: string) => string): Notice[] {
  const notices: Notice[] = [];
  for (const [id, places] of groupBy(declared, (entry) => entry.id)) {
    const { file, line, subject } = places.at(-1)!;
    if (!isId(id))
      notices.push({ code: "spec/invalid_id", file, line, subject, message: `"${id}" is not a valid ${kind} id.` });
    if (places.length === 1) continue;
    const files = [...new Set(places.map((place) => nameOf(place.file)))].join(" and ");
    const message = `The ${kind} ${id} is declared ${places.length} times, in ${files}.`;
    notices.push({ code: "spec/duplicate_id", file, line, subject, message });
  }
  return notices;
}

function badReferences(corpus: Corpus, subject: Subject, hint: (id: string) => string): Notice[] {
  const { meta, requirements, scenarios, verification, exceptions, file } = subject;
  const check = (from: string, line: number, ids: readonly string[], exists: (id: string) => boolean): Notice[] =>
    ids.flatMap((id): Notice[] => {
      if (isId(id) && exists(id)) return [];
      const [code, why] = isId(id)
        ? (["spec/unknown_reference", `which does not exist.${hint(id)}`] as const)
        : (["spec/invalid_id", "which is not a valid id."] as const);
      return [{ code, file, line, subject: subject.id, message: `${from} "${id}", ${why}`, identity: [from, id] }];
    });
  const isCoverable = (id: string): boolean => corpus.isCoverable(id);
  return [
    ...check(`${subject.id} lists the decision`, meta.line, meta.decisions ?? [], (id) => corpus.decisions.has(id)),
    ...[...scenarios, ...exceptions].flatMap(({ id, line, covers }) =>
      check(`${id} covers`, line, covers, isCoverable),
    ),
    ...verification.flatMap(({ line, covers }) =>
      check(`A verification of ${subject.id} covers`, line, covers, isCoverable),
    ),
    ...requirements.flatMap(({ id, line, refines, supersedes }) =>
      check(`${id} refers to`, line, [refines ?? [], supersedes ?? []].flat(), () => true),
    ),
  ];
}

function badDecisions(corpus: Corpus, hint: (id: string) => string): Notice[] {
  // A later decision may retire what an earlier one affected, and the earlier one is history.
  const retired = new Set(corpus.accepted().flatMap(({ retires }) => retires));
  return [...corpus.decisionFiles].flatMap(([file, { id, affects, retires }]) =>
    affects
      .filter((other) => !corpus.knows(other) && !retired.has(other) && !retires.includes(other))
      .map((other): Notice => {
        const message = `${id} affects "${other}", which does not exist.${hint(other)}`;
        return { code: "adr/affects_unresolved", file, line: 1, message, identity: [id!, other] };
      }),
  );
}

function unverified({ requirements }: Corpus, subjects: readonly Subject[]): Notice[] {
  const entries = subjects.flatMap(({ verification }) => verification);
  const covered = new Set(entries.flatMap(({ kind, covers }) => (kind === "tagged_tests" ? covers : [])));
  return [...requirements.values()]
    .filter(({ id }) => !covered.has(id))
    .map(({ id, line, subject }) => ({
      code: "spec/requirement_unverified",
      file: subject.file,
      line,
      subject: subject.id,
      requirement: id,
      message: `No tagged_tests verification covers ${id}.`,
    }));
}

function duplicateCovers(subjects: readonly Subject[], nameOf: (path: string) => string): Notice[] {
  const entries = subjects.flatMap((subject) => subject.verification.map((entry) => ({ ...entry, subject })));
  const lists = groupBy(entries, ({ covers }) => covers.join(", "));
  lists.delete("");
  return [...lists].flatMap(([list, [first, ...others]]) =>
    others.map(({ subject, line }): Notice => {
      const message = `Another verification, in ${nameOf(first!.subject.file)}, also covers exactly ${list}.`;
      return { code: "overlap/duplicate_covers", file: subject.file, line, subject: subject.id, message };
    }),
  );
}

/** A statement's words from its first modal verb on; all of them if it has none. */
function stemOf(statement: string): string {
  const words = statement.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const modal = words.findIndex((word) => /^(must|shall|should|may)$/.test(word));
  return words.slice(Math.max(modal, 0)).join(" ");
}

function collisions({ id: subject, file, requirements }: Subject): Notice[] {
  const stems = groupBy(requirements.filter(isMust), ({ statement }) => stemOf(statement));
  stems.delete("");
  return [...stems].flatMap(([stem, [first, ...others]]) =>
    others.map(({ id, line }): Notice => {
      const message = `${first!.id} and ${id} both say "${stem}".`;
      return { code: "overlap/must_stem_collision", file, line, subject, requirement: id, message };
    }),
  );
}
