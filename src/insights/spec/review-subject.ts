/** The part of a review for each affected subject: its spec, its code and its decisions. */
import type { SpecFinding } from "../../gate/spec-check.ts";
import type { Block } from "../../report/blocks.ts";
import { append } from "../../report/collections.ts";
import type { Assessment } from "../../spec/assess.ts";
import { chainOf, type Drift } from "../../spec/checks/drift.ts";
import type { Subject } from "../../spec/corpus.ts";
import { editsBetween } from "../../spec/edits.ts";
import { collapsed, type DecisionFile, listed } from "../../spec/model.ts";
import type { ReviewReport } from "./review.ts";

const MAX_DIFF_LINES = 200;
const MAX_CHAINS = 10;

/** No content means no heading. */
export function section(text: string, content: readonly Block[], minor?: boolean): Block[] {
  return content.length > 0 ? [{ is: "heading", text, minor }, ...content] : [];
}

function table(columns: string[], rows: (string | number)[][]): Block[] {
  return rows.length > 0 ? [{ is: "table", columns, rows }] : [];
}

export function decisionBlocks(file: string, decision: DecisionFile | undefined): Block[] {
  if (decision?.id === undefined)
    return [{ is: "text", text: `${file} ${decision ? "cannot be read" : "was deleted"}.` }];
  const { id, title, status, affects, retires, sections } = decision;
  const links = (label: string, ids: readonly string[]): string[] =>
    ids.length > 0 ? [`${label}: ${ids.map((other) => `[[${other}]]`).join(", ")}`] : [];
  const parts = Object.entries(sections).map(([name, text]) => `${name}: ${collapsed(text)}`);
  return [
    { is: "heading", text: `${title ?? id} (${id}, ${status ?? "no status"})`, minor: true, anchors: [id] },
    { is: "list", items: [...links("Affects", affects), ...links("Retires", retires), ...parts] },
  ];
}

export class SubjectPages {
  private readonly findings = new Map<string, SpecFinding[]>();
  private readonly drifts = new Map<string, Drift[]>();
  private readonly driftAt = new Map<string, Drift>();
  /** The subject under which each diff is drawn. */
  private readonly homes = new Map<Drift | undefined, string | null>();
  private readonly affected: Set<string>;

  constructor(
    report: ReviewReport,
    private readonly assessment: Assessment,
  ) {
    const introduced = new Set(report.introduced);
    this.affected = new Set(assessment.impacted);
    for (const finding of report.all_findings)
      if (introduced.has(finding.id) && finding.subject) append(this.findings, finding.subject, finding);
    for (const drift of assessment.drifts) {
      const { file, line, qualifiedName } = drift.after;
      this.driftAt.set(`${this.nameOf(file)} ${line} ${qualifiedName}`, drift);
      for (const subject of new Set(drift.risks.map((risk) => risk.subject))) append(this.drifts, subject, drift);
    }
    for (const finding of report.all_findings) this.homes.set(this.driftOf(finding), finding.subject);
  }

  private driftOf({ file, line, symbol }: SpecFinding): Drift | undefined {
    return this.driftAt.get(`${file} ${line} ${symbol}`);
  }

  shows({ subject }: SpecFinding): boolean {
    return subject !== null && this.affected.has(subject);
  }

  index(): Block[] {
    const rows = [...this.affected].map((id) => [
      `[[${id}]]`,
      this.stateOf(id),
      this.drifts.get(id)?.length ?? 0,
      this.findings.get(id)?.filter(({ severity }) => severity !== "info").length ?? 0,
    ]);
    return table(["Subject", "Spec", "Changed functions", "Failing findings"], rows);
  }

  all(): Block[] {
    return [...this.affected].flatMap((id) => this.pageOf(id));
  }

  private nameOf(path: string): string {
    return this.assessment.comparison.change.project.relative(path);
  }

  private stateOf(id: string): string {
    const { comparison } = this.assessment;
    if (!comparison.head.corpus.subjects.has(id)) return "deleted";
    if (!comparison.base.corpus.subjects.has(id)) return "new";
    return comparison.isAcknowledged(id) ? "edited" : "unchanged";
  }

  private pageOf(id: string): Block[] {
    const { base, head, change } = this.assessment.comparison;
    const subject = head.corpus.subjects.get(id) ?? base.corpus.subjects.get(id);
    if (!subject) return [];
    const { title, meta, requirements, scenarios, file } = subject;
    const findings = this.findings.get(id) ?? [];
    const isChanged = (path: string): boolean =>
      change.base.snapshot.files.get(path) !== change.head.snapshot.files.get(path);
    const tests = (head.proofs.get(id) ?? []).filter(({ test }) => isChanged(test.file));
    const anchors = [id, ...[...requirements, ...scenarios].map((entry) => entry.id)];
    return [
      { is: "heading", text: title ? `${title} (${id})` : id, anchors },
      {
        is: "text",
        text: [meta.summary, `${this.nameOf(file)}: ${meta.kind}, ${meta.status}.`].filter(Boolean).join(" "),
      },
      ...section("Spec", this.specOf(subject), true),
      ...section("Code", this.codeOf(id, findings), true),
      ...section(
        "Tagged tests in changed files",
        table(
          ["Test", "Place", "Proves"],
          tests.map(({ test, requirements: ids }) => [
            test.name,
            `${this.nameOf(test.file)}:${test.line}`,
            ids.join(", "),
          ]),
        ),
        true,
      ),
      ...section("Decisions", this.decisionsOf(subject, new Set(anchors)), true),
      ...section(
        "Other findings",
        findings.filter(({ chains }) => !chains).map((finding) => ({ is: "finding", finding })),
        true,
      ),
    ];
  }

  private specOf({ id, scenarios }: Subject): Block[] {
    const { base, head } = this.assessment.comparison;
    const atRisk = new Set(this.drifts.get(id)?.flatMap(({ risks }) => risks.map(({ requirement }) => requirement)));
    const entries = [head, base].flatMap(({ corpus }) => corpus.subjects.get(id)?.requirements ?? []);
    const rows = [...new Set(entries.map((entry) => entry.id))].map((key) => {
      const [old, current] = [base.corpus.requirements.get(key), head.corpus.requirements.get(key)];
      const { priority = "", statement } = (current ?? old)!;
      const notes = [
        !old
          ? "new"
          : !current
            ? "deleted"
            : collapsed(old.statement) !== collapsed(statement) && `was: ${collapsed(old.statement)}`,
        old && current && old.priority !== current.priority && `priority was ${old.priority ?? "not set"}`,
        atRisk.has(key) && "its code changed",
      ];
      const tests = head.tagged.get(key)?.filter(({ live }) => live).length ?? 0;
      return [key, priority, collapsed(statement), tests, notes.filter(Boolean).join("; ")];
    });
    const steps = scenarios.map(({ id: key, given, when, then }) => [
      key,
      ...[given, when, then].map((part) => part.join("; ")),
    ]);
    return [
      ...table(["Requirement", "Priority", "Statement", "Tests", "In this change"], rows),
      ...table(["Scenario", "Given", "When", "Then"], steps),
    ];
  }

  /** A function's diff is drawn once, under the subject that its finding names. Its chains are under every subject. */
  private codeOf(id: string, findings: readonly SpecFinding[]): Block[] {
    const { change, head } = this.assessment.comparison;
    const diffs = findings.flatMap((finding): Block[] => {
      const drift = this.driftOf(finding);
      if (!drift) return [];
      const edits = editsBetween(change, drift.before, drift.after, MAX_DIFF_LINES);
      return [
        {
          is: "finding",
          finding: { ...finding, evidence: edits.map((item) => ({ ...item, file: this.nameOf(item.file) })) },
        },
      ];
    });
    const chains = (this.drifts.get(id) ?? []).flatMap(({ after, risks }) =>
      risks
        .filter(({ subject }) => subject === id)
        .slice(0, MAX_CHAINS)
        .map((risk): Block => ({
          is: "chain",
          title: `${risk.requirement ?? id} runs ${after.qualifiedName}`,
          steps: chainOf(risk),
        })),
    );
    const watched = [...head.bindingsOf(id).keys()].map(({ qualifiedName }) => qualifiedName).sort();
    const summary: Block[] = watched.length > 0 ? [{ is: "text", text: `Watched: ${listed(watched, 50)}.` }] : [];
    const elsewhere = (this.drifts.get(id) ?? []).flatMap((drift) => {
      const home = this.homes.get(drift);
      return home && home !== id ? `${drift.after.qualifiedName} changed: its diff is under [[${home}]].` : [];
    });
    return [
      ...summary,
      ...diffs,
      ...(elsewhere.length > 0 ? [{ is: "list", items: elsewhere } as const] : []),
      ...chains,
    ];
  }

  private decisionsOf({ meta }: Subject, own: ReadonlySet<string>): Block[] {
    const related = [...this.assessment.comparison.head.corpus.decisions.values()].filter(
      ({ id, affects }) => meta.decisions?.includes(id) || affects.some((other) => own.has(other)),
    );
    const rows = related.map(({ id, status = "", title = "", sections }) => [
      `[[${id}]]`,
      status,
      title,
      collapsed(sections.Decision ?? ""),
    ]);
    return table(["Decision", "Status", "Title", "What was decided"], rows);
  }
}
