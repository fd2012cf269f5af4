/** A change as its reviewer needs it: subject by subject, with the requirements beside the code. */
import { unchanged } from "../../change/load.ts";
import {
  judgeSpecs,
  type SpecFinding,
  type SpecOptions,
  type SpecReport,
  type SpecView,
} from "../../gate/spec-check.ts";
import { loadSpecChange } from "../../gate/spec-load.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { type Block, uncheckedBlocks, type View } from "../../report/blocks.ts";
import { HoldfastError } from "../../report/error.ts";
import { seal } from "../../report/report.ts";
import { isDecisionFile } from "../../spec/corpus.ts";
import { looseningsOf } from "../../spec/loosening.ts";
import { decisionBlocks, section, SubjectPages } from "./review-subject.ts";

export interface ReviewReport extends SpecReport {
  /** The ids of the findings that the change brought, and of those that it did not. */
  introduced: string[];
  preExisting: string[];
  resolved: SpecFinding[];
  policyChanges: { file: string; line: number; what: string }[];
}

export async function specReview(workspace: Workspace, options: SpecOptions): Promise<View<ReviewReport>> {
  const change = await loadSpecChange(workspace, options);
  const view = await judgeSpecs(change, "check", options);
  const earlier = await judgeSpecs(unchanged(workspace, change.before), "check", { specDir: options.specDir }).then(
    ({ report }) => report.all_findings,
    (error: unknown) => {
      // The change may be the one that mends the workspace.
      if (error instanceof HoldfastError) return [];
      throw error;
    },
  );
  const { digest: _, ...check } = view.report;
  const idsOf = (findings: readonly { id: string }[]): string[] => findings.map(({ id }) => id);
  const [old, current] = [
    new Set(idsOf(earlier)),
    new Set(idsOf([...check.all_findings, ...check.approved, ...check.suppressed])),
  ];
  const { comparison, levels } = view.assessment;
  const report = seal({
    ...check,
    schema: "holdfast/spec-review@1",
    introduced: idsOf(check.all_findings).filter((id) => !old.has(id)),
    preExisting: idsOf(check.all_findings).filter((id) => old.has(id)),
    resolved: earlier.filter(({ id }) => !current.has(id)),
    policyChanges: looseningsOf(comparison, levels).map(({ file, line, what }) => ({
      file: change.project.relative(file),
      line,
      what,
    })),
  });
  return { report, blocks: describe(report, view) };
}

function describe(report: ReviewReport, { assessment, blocks }: SpecView): Block[] {
  const { change, head } = assessment.comparison;
  const pages = new SubjectPages(report, assessment);
  const paths = change.paths.filter((path) => change.project.contains(path));
  const decisions = paths.filter((path) => isDecisionFile(head.corpus.folder, path));
  const isNew = new Set(report.introduced);
  const general = report.all_findings.filter((finding) => isNew.has(finding.id) && !pages.shows(finding));
  const [uncovered, others] = [true, false].map((wanted) =>
    general
      .filter(({ code }) => (code === "change/uncovered_file") === wanted)
      .map((finding): Block => ({ is: "finding", finding })),
  );
  const stateOf = (path: string): string =>
    !change.base.snapshot.files.has(path) ? "added" : change.head.snapshot.files.has(path) ? "changed" : "deleted";
  return [
    ...section("Overview", [overview(report), ...pages.index()]),
    ...section(
      "Policy changes",
      report.policyChanges.map(({ file, line, what }) => ({
        is: "text",
        text: `This change ${what} (${file}:${line}).`,
      })),
    ),
    ...section(
      "Changed decisions",
      decisions.flatMap((path) => decisionBlocks(change.project.relative(path), head.corpus.decisionFiles.get(path))),
    ),
    ...pages.all(),
    ...section("Uncovered changes", uncovered!),
    ...section("Other introduced findings", others!),
    ...section(
      "Accepted findings",
      blocks.filter((block) => block.is === "finding" && block.note),
    ),
    ...section("Resolved findings", tableOf(report.resolved)),
    ...section("Spec health: pre-existing findings", tableOf(report.all_findings.filter(({ id }) => !isNew.has(id)))),
    ...section(
      "All files",
      paths.length > 0
        ? [
            {
              is: "table",
              columns: ["File", "State"],
              rows: paths.map((path) => [change.project.relative(path), stateOf(path)]),
            },
          ]
        : [],
    ),
    ...uncheckedBlocks(report),
    ...blocks.filter(({ is }) => is === "text" || is === "verdict"),
  ];
}

function overview({ checked, guidance, introduced, preExisting, resolved }: ReviewReport): Block {
  return {
    is: "table",
    columns: ["Subjects", "Affected", "Requirements", "Findings introduced", "Pre-existing", "Resolved"],
    rows: [
      [
        checked.subjects,
        guidance.impacted_subjects.length,
        checked.requirements,
        introduced.length,
        preExisting.length,
        resolved.length,
      ],
    ],
  };
}

function tableOf(findings: readonly SpecFinding[]): Block[] {
  const rows = findings.map(({ severity, code, file, line, message }) => [severity, code, `${file}:${line}`, message]);
  return rows.length > 0 ? [{ is: "table", columns: ["Level", "Code", "Place", "Finding"], rows }] : [];
}
