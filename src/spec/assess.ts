/** Runs the spec checks on a change, and gives each finding its level. */
import type { Change } from "../change/change.ts";
import { cacheOf } from "../change/load.ts";
import { ParsedFiles } from "../config/parsed.ts";
import { specFolder } from "../config/spec-folder.ts";
import type { Draft } from "../report/finding.ts";
import type { Unchecked } from "../report/report.ts";
import { type Drift, findDrift, noticeOf } from "./checks/drift.ts";
import { borrowedTags, checkRequirements, missingDecisions } from "./checks/governance.ts";
import { checkSets, obscuredCalls, uncoveredFiles, unparseableSources } from "./checks/sets.ts";
import { checkStructure } from "./checks/structure.ts";
import { checkAnchors, checkTags, untagged } from "./checks/tags.ts";
import { isLower, SPEC_CODES, type SpecSeverity } from "./codes.ts";
import { Comparison } from "./comparison.ts";
import { loadCorpus, requireSound } from "./corpus.ts";
import { Levels, type Ruling, type Source } from "./levels.ts";
import type { Notice } from "./model.ts";
import { Side } from "./side.ts";
import { TestStore } from "./tests/store.ts";
import { readTrailers, type Trailers } from "./trailers.ts";

/** What a spec finding has beyond any other. */
export interface SpecFields extends Pick<Notice, "requirement" | "subjects" | "requirements" | "chains"> {
  subject: string | null;
  severity_source: Source;
}

export interface SpecDraft extends Draft, SpecFields {
  severity: SpecSeverity;
}

export interface Assessment {
  comparison: Comparison;
  levels: Levels;
  /** Every finding, those that are switched off included. */
  notices: Notice[];
  drafts: SpecDraft[];
  unchecked: Unchecked[];
  drifts: Drift[];
  uncovered: string[];
  /** The subjects whose spec, tests or code the change touches, in order. */
  impacted: string[];
  /** Remarks on trailers, for stderr. */
  remarks: string[];
}

export async function compareSpecs(change: Change, specDir?: string): Promise<Comparison> {
  const { project, before, after } = change;
  const cache = cacheOf(change);
  const [files, store] = [new ParsedFiles(project, cache), new TestStore(cache)];
  const corpus = await loadCorpus(files, change.head.snapshot, specFolder(project, after.config, specDir));
  requireSound(project, change.head.snapshot, corpus);
  const head = await Side.of(after, corpus, store);
  if (before === after) return new Comparison(change, head, head);
  const earlier = await loadCorpus(files, change.base.snapshot, specFolder(project, before.config, specDir));
  return new Comparison(change, await Side.of(before, earlier, store), head);
}

/** With `validate`, only the workspace's files and the tags are checked. */
export async function assess(change: Change, specDir?: string, validate: boolean = false): Promise<Assessment> {
  const [trailers, comparison] = await Promise.all([readTrailers(change), compareSpecs(change, specDir)]);
  const { base, head } = comparison;
  const levels = new Levels(head.corpus, trailers.byCode);
  const found = await findDrift(comparison);
  const uncovered = uncoveredFiles(comparison, found);
  const notices = [
    checkStructure(head.corpus, (path) => change.project.relative(path)),
    checkTags(head),
    untagged(head, (id) => !base.corpus.requirements.has(id)),
    validate ? [] : [...checkAnchors(head), ...unparseableSources(comparison), ...checkSets(comparison)],
    found.drifts.map((drift) => noticeOf(change, levels, drift)),
    uncovered.map((file) => uncoveredNotice(change, file)),
    checkRequirements(comparison),
    borrowedTags(comparison),
    missingDecisions(comparison),
  ].flat();
  const selector = (notice: Notice): Notice => ({ ...notice, file: change.project.relative(notice.file) });
  const drafts = notices.flatMap((notice) => draftOf(change, notice, levels.of(selector(notice))) ?? []);
  const unread = [...head.records].flatMap(([path, { problem }]) =>
    problem ? { what: change.project.relative(path), why: `its spec tags were not read, as ${problem}` } : [],
  );
  return {
    comparison,
    levels,
    notices,
    drafts,
    unchecked: [...unread, ...obscuredCalls(comparison)],
    drifts: found.drifts,
    uncovered,
    impacted: impactedSubjects(comparison, found.reached),
    remarks: remarksOn(trailers, levels, notices.filter(({ code }) => trailers.byCode.has(code)).map(selector)),
  };
}

function uncoveredNotice({ project, head }: Change, file: string): Notice {
  const [name, blob] = [project.relative(file), head.snapshot.files.get(file)];
  const message = `${name} ${blob ? "changed" : "was deleted"}, and no tagged test reaches it.`;
  return { code: "change/uncovered_file", file, line: 1, message, identity: [name, blob ?? ""] };
}

function draftOf({ project }: Change, notice: Notice, { level, source }: Ruling): SpecDraft | undefined {
  if (level === "off") return undefined;
  const {
    code,
    file,
    line,
    symbol,
    message,
    evidence = [],
    identity = [project.relative(file), message],
    basis,
  } = notice;
  const { subject = null, requirement, subjects, requirements, chains } = notice;
  // Only a resolved call can make an error.
  const severity = basis === "inferred" && level === "error" && source === "default" ? "warning" : level;
  const { fix } = SPEC_CODES[code];
  const fields = { subject, requirement, subjects, requirements, chains, severity_source: source };
  return { code, severity, basis, file, line, symbol, message, evidence, fix, identity, ...fields };
}

function impactedSubjects({ change, base, head }: Comparison, reached: Map<string, Set<string>>): string[] {
  const ids = change.paths.flatMap((path) => [
    ...[base, head].flatMap((side) =>
      [side.owners().get(path) ?? [], side.corpus.specFiles.get(path)?.meta?.id ?? []].flat(),
    ),
    ...(reached.get(path) ?? []),
  ]);
  return [...new Set(ids)].sort();
}

function remarksOn({ byCode, ignored }: Trailers, levels: Levels, notices: readonly Notice[]): string[] {
  const remarks = ignored.map((token) => `[CONFIG] Spec-Ack "${token}" is ignored. Write CODE=info or CODE=warning.`);
  for (const [code, { level, commit, atTip }] of byCode) {
    const open = notices.filter((notice) => notice.code === code && !notice.acknowledged);
    const configured = open.map((notice) => levels.configured(notice).level);
    if (configured.some((other) => isLower(other, level)))
      remarks.push(`[CONFIG] Spec-Ack "${code}=${level}" is ignored where it would raise the configured level.`);
    if (!atTip && configured.some((other) => isLower(level, other))) {
      remarks.push(
        `[WARNING] Spec-Ack "${code}=${level}" is only in ${commit.slice(0, 8)}, below the tip, so a squash merge ` +
          "will lose it. Record it with `holdfast suppress`, or in the spec config.",
      );
    }
  }
  return remarks;
}
