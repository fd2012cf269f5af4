/** Replays the audit over recent commits, so that a team can judge the gate before it adopts it. */
import { changeBetween } from "../../change/load.ts";
import { DEFAULT_CONFIG, loadConfig } from "../../config/config.ts";
import { CHECKS } from "../../gate/checks.ts";
import { type GateOptions, judge } from "../../gate/gate.ts";
import { stops } from "../../gate/verdict.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { recentCommits } from "../../repo/history.ts";
import { requireCommit } from "../../repo/revisions.ts";
import { commitSnapshot } from "../../repo/snapshot.ts";
import { type Block, uncheckedBlocks, type View } from "../../report/blocks.ts";
import { HoldfastError } from "../../report/error.ts";
import type { Finding, Verdict } from "../../report/finding.ts";
import { type Report, seal, type Unchecked } from "../../report/report.ts";
import { clip, count } from "../../report/words.ts";

export interface JudgedCommit {
  commit: string;
  subject: string;
  verdict: Verdict;
  findings: Finding[];
  unchecked: Unchecked[];
}

export interface HistoryReport extends Report {
  totals: Record<Verdict, number>;
  /** Newest first, without merges. */
  commits: JudgedCommit[];
}

export async function auditHistory(
  workspace: Workspace,
  amount: number,
  options: GateOptions,
): Promise<View<HistoryReport>> {
  const { project } = workspace;
  const repository = project.requireRepository();
  const tip = await requireCommit(
    repository,
    !options.head || options.head === "worktree" || options.head === "staged" ? "HEAD" : options.head,
  );
  const log = await recentCommits(repository, tip, amount);
  const commits: JudgedCommit[] = [];
  for (const { id, parent, subject } of log.toReversed()) {
    const [base, head] = await Promise.all([commitSnapshot(repository, parent), commitSnapshot(repository, id)]);
    const config = await loadConfig(project, head).catch((error: unknown) =>
      error instanceof HoldfastError ? DEFAULT_CONFIG : Promise.reject(error),
    );
    const { report } = await judge(await changeBetween(workspace, { name: parent, snapshot: base }, head, config), {}, [
      CHECKS.audit,
    ]);
    commits.unshift({
      commit: id,
      subject,
      verdict: report.verdict,
      findings: report.findings,
      unchecked: report.unchecked,
    });
  }
  const totals = { block: 0, review: 0, undecided: 0, pass: 0 };
  for (const { verdict } of commits) totals[verdict]++;
  const hidden =
    repository.shallow && log.length < amount
      ? [{ what: "earlier commits", why: "the history is shallow. Run `git fetch --unshallow`" }]
      : [];
  const report = seal({ schema: "holdfast/history@1", totals, commits, unchecked: hidden });
  return { report, blocks: describe(report) };
}

function describe(report: HistoryReport): Block[] {
  const { totals, commits } = report;
  const stopped = commits.filter(({ findings }) => findings.some((finding) => stops(finding)));
  const share = (amount: number): string => `${((100 * amount) / (commits.length || 1)).toFixed(1)}%`;
  return [
    ...stopped.flatMap(({ commit, subject, verdict, findings }): Block[] => [
      { is: "heading", text: `${commit.slice(0, 8)} ${verdict}: ${clip(subject, 90)}` },
      {
        is: "list",
        items: findings
          .filter((finding) => stops(finding))
          .map(({ code, file, line, message }) => `${code} ${file}:${line} ${message}`),
      },
    ]),
    {
      is: "table",
      columns: ["Verdict", "Commits", "Share"],
      rows: Object.entries(totals).map(([verdict, amount]) => [verdict, amount, share(amount)]),
    },
    ...uncheckedBlocks(report),
    {
      is: "text",
      text: `The audit would have stopped ${stopped.length} of ${count(commits.length, "commit")}. For one in full: holdfast audit --base COMMIT~1 --head COMMIT`,
    },
  ];
}
