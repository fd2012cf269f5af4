/** Edits to the specs themselves, and the decisions that they need. */
import type { Comparison } from "../comparison.ts";
import { type Corpus, isDecisionFile } from "../corpus.ts";
import { collapsed, isMust, listed, type Notice } from "../model.ts";

export function checkRequirements({ change, base, head }: Comparison): Notice[] {
  const accepted = head.corpus.accepted();
  const affected = new Set(accepted.flatMap(({ affects }) => affects));
  const retired = new Set(accepted.flatMap(({ retires }) => retires));
  return [...base.corpus.requirements.values()].flatMap((old): Notice[] => {
    const { id } = old;
    const current = head.corpus.requirements.get(id);
    const { subject, line } = current ?? old;
    const notice = (code: Notice["code"], message: string, ...identity: string[]): Notice => ({
      code,
      file: subject.file,
      line,
      subject: subject.id,
      requirement: id,
      message,
      evidence: [
        change.evidence("before", old.subject.file, old.line),
        ...(current ? [change.evidence("after", subject.file, line)] : []),
      ],
      identity: [id, ...identity],
    });
    if (!current) {
      const isAllowed = affected.has(id) || retired.has(id) || retired.has(subject.id);
      if (isAllowed || isOnlyUnreadable(change.head.snapshot.lines(subject.file), head.corpus, subject.file, id))
        return [];
      return [notice("append/requirement_deleted", `${id} was deleted, and no accepted decision allows that.`)];
    }
    const notices: Notice[] = [];
    if (isMust(old) && !isMust(current) && !affected.has(id)) {
      const to = current.priority ?? "no priority";
      notices.push(
        notice("append/must_downgraded", `${id} fell from must to ${to}, and no accepted decision allows that.`, to),
      );
    }
    if (old.statement !== current.statement && collapsed(old.statement) !== collapsed(current.statement)) {
      const [from, to] = [collapsed(old.statement), collapsed(current.statement)];
      notices.push(notice("append/statement_changed", `${id} said "${from}", and now says "${to}".`, from, to));
    }
    return notices;
  });
}

/** A requirement that is still written, in a file that does not parse, is reported as that alone. */
function isOnlyUnreadable(lines: readonly string[], corpus: Corpus, file: string, id: string): boolean {
  const isBroken = corpus.specFiles.get(file)?.problems.some(({ code }) => code === "spec/parse_error");
  return isBroken === true && lines.some((line) => line.includes(`id: ${id}`));
}

export function borrowedTags({ base, head }: Comparison): Notice[] {
  return [...head.corpus.requirements.values()].flatMap(({ id, statement, subject }): Notice[] => {
    const [old, earlier, tests] = [
      base.corpus.requirements.get(id),
      base.tagged.get(id) ?? [],
      head.tagged.get(id) ?? [],
    ];
    // A test that was only renamed or moved adds no tag.
    if (!old || tests.length <= earlier.length || collapsed(old.statement) !== collapsed(statement)) return [];
    const known = new Set(earlier.map(({ file, key }) => `${file} ${key}`));
    const added = tests.filter(({ file, key }) => !known.has(`${file} ${key}`));
    const { file, line } = added[0] ?? tests.at(-1)!;
    const message = `${id} is unchanged, and is newly tagged on ${listed(added.map(({ name }) => `"${name}"`))}.`;
    return [{ code: "tags/tag_borrowed", file, line, subject: subject.id, requirement: id, message }];
  });
}

/** The changed files that say what the project promises, or how that is checked. */
export function policyFiles({ change, head: { corpus } }: Comparison): string[] {
  const named = ["config.yml", "AGENTS.md", "README.md"].map((name) => corpus.folder + name);
  return change.paths.filter((path) => path.startsWith(`${corpus.folder}specs/`) || named.includes(path));
}

export function missingDecisions(comparison: Comparison): Notice[] {
  const { change, base, head } = comparison;
  if (change.paths.some((path) => isDecisionFile(head.corpus.folder, path))) return [];
  return policyFiles(comparison)
    .filter((file) => !isGoverned(head.corpus, file))
    .map((file) => ({
      code: "change/missing_decision",
      file,
      line: 1,
      subject: (head.corpus.specFiles.get(file) ?? base.corpus.specFiles.get(file))?.meta?.id,
      message: `${change.project.relative(file)} changed, and no decision did.`,
      identity: [change.project.relative(file), change.head.snapshot.files.get(file) ?? ""],
    }));
}

/** Whether a spec lists an accepted decision that names it, or something in it, in return. */
function isGoverned({ specFiles, decisions }: Corpus, file: string): boolean {
  const spec = specFiles.get(file);
  if (!spec?.meta) return false;
  const own = new Set([spec.meta, ...spec.requirements, ...spec.scenarios].map(({ id }) => id));
  return (spec.meta.decisions ?? []).some((id) => {
    const decision = decisions.get(id);
    return decision?.status === "accepted" && decision.affects.some((affected) => own.has(affected));
  });
}
