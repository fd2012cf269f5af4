/** How much each subject watches, and which tests could prove what has no tag. */
import { cacheOf, type ChangeOptions } from "../../change/load.ts";
import { loadSpecRevision } from "../../gate/spec-load.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { type Basis, type Report, seal } from "../../report/report.ts";
import { compareSpecs } from "../../spec/assess.ts";
import { unresolvedOf } from "../../spec/checks/tags.ts";
import type { Side } from "../../spec/side.ts";
import { TestStore } from "../../spec/tests/store.ts";
import { suggester } from "./suggest.ts";
import { lined, type LinedView } from "./view.ts";

const THIN_BELOW = 3;

export interface SubjectStatus {
  id: string;
  file: string;
  /** The ids of its watched functions. */
  bindings: string[];
  /** The called functions that macros write: the project's own, which are watched, and those of dependencies. */
  generated: { project: number; dependency: number };
  testFiles: number;
  unresolved: number;
  /** Whether the config overrides a level for it. */
  acknowledged: boolean;
}

export interface Untagged {
  requirement: string;
  subject: string;
  suggestions: { file: string; line: number; name: string; basis: Basis }[];
}

export interface SpecStatusReport extends Report {
  counts: { subjects: number; decisions: number; requirements: number; empty: number; thin: number };
  subjects: SubjectStatus[];
  untagged: Untagged[];
}

export async function specStatus(workspace: Workspace, options: ChangeOptions): Promise<LinedView<SpecStatusReport>> {
  const change = await loadSpecRevision(workspace, options);
  const { head } = await compareSpecs(change, options.specDir);
  return statusOf(head, await untaggedIn(head, new TestStore(cacheOf(change))));
}

export function statusOf(side: Side, untagged: Untagged[] = []): LinedView<SpecStatusReport> {
  const { corpus, revision } = side;
  const { project } = revision;
  const overridden = new Set(corpus.overrides().map(({ subject }) => subject));
  const subjects = [...corpus.subjects.values()].map(({ id, file }) => ({
    id,
    file: project.relative(file),
    bindings: [...side.bindingsOf(id).keys()].map((symbol) => project.relative(symbol.id)).sort(),
    generated: {
      project: side.generatedOf(id).filter(({ macros }) => macros.length > 0).length,
      dependency: side.generatedOf(id).filter(({ macros }) => macros.length === 0).length,
    },
    testFiles: new Set(side.proofs.get(id)?.map(({ suite }) => suite)).size,
    unresolved: unresolvedOf(side, id).length,
    acknowledged: overridden.has(id),
  }));
  const counts = {
    subjects: subjects.length,
    decisions: corpus.decisions.size,
    requirements: corpus.requirements.size,
    empty: subjects.filter(({ id }) => !side.isAnchored(id)).length,
    thin: subjects.filter(({ bindings }) => bindings.length > 0 && bindings.length < THIN_BELOW).length,
  };
  const rejected = [...corpus.specFiles].flatMap(([path, { meta }]) =>
    meta ? [] : { what: project.relative(path), why: "it has no valid spec-meta; see `holdfast spec validate`" },
  );
  const unchecked = [...rejected, ...revision.uncheckedAmong(side.records.keys())];
  const report = seal({ schema: "holdfast/spec-status@1", counts, subjects, untagged, unchecked });
  return lined(report, linesOf(report));
}

async function untaggedIn(side: Side, store: TestStore): Promise<Untagged[]> {
  const requirements = [...side.corpus.requirements.values()].filter(({ id }) => !side.isProven(id));
  if (requirements.length === 0) return [];
  const records = await store.records(side.graph, [...side.records.keys()], true);
  const suggest = suggester([...records.values()].flatMap(({ tests }) => tests.filter(({ live }) => live)));
  const { project } = side.revision;
  return requirements.map((requirement) => ({
    requirement: requirement.id,
    subject: requirement.subject.id,
    suggestions: suggest(requirement).map(({ file, line, name }) => ({
      file: project.relative(file),
      line,
      name,
      basis: "hypothesis",
    })),
  }));
}

function linesOf({ counts, subjects, untagged }: SpecStatusReport): string[] {
  return [
    "Spec Led Status",
    `subjects=${counts.subjects} decisions=${counts.decisions} requirements=${counts.requirements}`,
    `derived subjects=${counts.subjects} empty=${counts.empty} thin(<${THIN_BELOW})=${counts.thin}`,
    ...subjects.map(
      ({ id, bindings, generated, testFiles, unresolved, acknowledged }) =>
        `${id} derived=${bindings.length} generated=${generated.project}+${generated.dependency} tests=${testFiles} unresolved=${unresolved}${acknowledged ? " acknowledged" : ""}`,
    ),
    ...untagged.flatMap(({ requirement, suggestions }) => [
      `untagged ${requirement}`,
      ...suggestions.map(({ file, line, name }) => `  could tag ${file}:${line} "${name}"`),
    ]),
  ];
}
