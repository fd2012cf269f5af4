/** Records a lasting exception for a finding, and clears out those whose content is gone. */
import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { changeBetween, type ChangeOptions, loadChange, loadRevision } from "../../change/load.ts";
import { loadConfig } from "../../config/config.ts";
import { CONFIG_FILE, type Project } from "../../config/project.ts";
import { type GateReport, judge, type Suppressed } from "../../gate/gate.ts";
import { policyOf } from "../../gate/policy/policy.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { commitsAdding } from "../../repo/history.ts";
import { findBase, findCommits } from "../../repo/revisions.ts";
import { commitSnapshot } from "../../repo/snapshot.ts";
import type { View } from "../../report/blocks.ts";
import { HoldfastError } from "../../report/error.ts";
import { printable } from "../../report/render/text.ts";
import { type Report, seal } from "../../report/report.ts";
import { count, didYouMean } from "../../report/words.ts";
import { withSuppressions } from "./table.ts";

/** How far before an entry was written to look for the change that it excuses. */
const COMMITS_SEARCHED = 20;

export interface SuppressReport extends Report {
  added: Suppressed[];
  /** The ids that `--prune` removed. */
  removed: string[];
}

function editConfig({ root }: Project, entries: ReadonlyMap<string, string | undefined>, comment?: string): void {
  const file = join(root, CONFIG_FILE);
  const bytes = existsSync(file) ? readFileSync(file) : undefined;
  const text = bytes?.toString() ?? "";
  if (bytes && !bytes.equals(Buffer.from(text)))
    throw new HoldfastError(`${CONFIG_FILE} is not UTF-8, so it was not changed. Save it as UTF-8.`);
  const [edited, draft] = [withSuppressions(text, entries, comment), `${file}.${process.pid}.tmp`];
  try {
    writeFileSync(draft, edited, { mode: bytes && statSync(file).mode });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The findings that the working tree has whatever it is compared with, such as old violations of a rule. */
async function standing(workspace: Workspace, options: ChangeOptions): Promise<GateReport> {
  return (await judge(await loadRevision(workspace, options), {})).report;
}

export async function suppress(
  workspace: Workspace,
  id: string,
  reason: string,
  options: ChangeOptions,
): Promise<View<SuppressReport>> {
  if (reason.trim() === "") throw new HoldfastError("A suppression needs a reason. Give --reason some text.");
  const change = await loadChange(workspace, options);
  const reports = [(await judge(change, {})).report, await standing(workspace, options)];
  const known = reports.flatMap(({ findings, suppressed }) => [...findings, ...suppressed]);
  const finding = known.find((candidate) => candidate.id === id);
  if (!finding) {
    const hint =
      didYouMean(
        id,
        known.map((candidate) => candidate.id),
      ) || " Give the --base with which the gate showed it.";
    throw new HoldfastError(`No finding against ${change.baseName} has the id "${id}".${hint}`);
  }
  if (finding.code.startsWith("policy/"))
    throw new HoldfastError(`${finding.code} cannot be suppressed. A person accepts it with --approve.`);
  editConfig(workspace.project, new Map([[id, reason]]), printable(`${finding.code} in ${finding.file}`));
  const report = seal({ schema: "holdfast/suppress@1", added: [{ ...finding, reason }], removed: [], unchecked: [] });
  const text = `Suppressed ${id} in ${CONFIG_FILE}. This loosens the policy, so the gate asks a person to approve it once.`;
  return {
    report,
    blocks: [
      { is: "finding", finding, note: `Suppressed: ${reason}` },
      { is: "text", text },
    ],
  };
}

/**
 * An entry is live while some comparison still raises its finding. Besides the base in hand, those are the revisions just
 * before the entry was written, so the result does not hang on the base given.
 */
export async function prune(workspace: Workspace, options: ChangeOptions): Promise<View<SuppressReport>> {
  const { project } = workspace;
  const repository = project.requireRepository();
  const head = await workspace.snapshot("worktree");
  const config = await loadConfig(project, head);
  const stale = new Set(policyOf(config).suppress.keys());
  const named = [
    await findBase(repository, "worktree", options.base, config.defaultBase ? [config.defaultBase] : []),
    await findBase(repository, "worktree", undefined),
  ];
  const tried = new Set<string>();
  const keepRaised = async (commit: string): Promise<void> => {
    if (stale.size === 0 || tried.has(commit)) return;
    tried.add(commit);
    const base = { name: commit, snapshot: await commitSnapshot(repository, commit) };
    const { report } = await judge(await changeBetween(workspace, base, head, config), {});
    for (const { id } of report.suppressed) stale.delete(id);
  };
  for (const { id } of (await standing(workspace, options)).suppressed) stale.delete(id);
  for (const { snapshot } of named) await keepRaised(snapshot.label);
  for (const id of stale) {
    const [origin = "HEAD"] = await commitsAdding(repository, id, project.inRepository(CONFIG_FILE));
    const earlier = await findCommits(
      repository,
      Array.from({ length: COMMITS_SEARCHED }, (_, back) => `${origin}~${back}`),
    );
    for (const commit of earlier) if (commit && stale.has(id)) await keepRaised(commit);
  }
  if (stale.size > 0) editConfig(project, new Map([...stale].map((id) => [id, undefined])));
  const report = seal({ schema: "holdfast/suppress@1", added: [], removed: [...stale], unchecked: [] });
  return {
    report,
    blocks: [
      {
        is: "text",
        text:
          stale.size > 0
            ? `Removed ${count(stale.size, "suppression")} whose content is gone: ${[...stale].join(", ")}.`
            : "Every suppression still matches a finding.",
      },
    ],
  };
}
