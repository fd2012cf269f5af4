/** The pre-commit hook: the staged content against HEAD. */
import type { Workspace } from "../../graph/workspace.ts";
import { withPendingMerge } from "../../repo/merge.ts";
import { findBase } from "../../repo/revisions.ts";
import type { Block } from "../../report/blocks.ts";
import { judgeAgainst } from "./judge.ts";

/** What to print, which is nothing for a clean commit, and whether to refuse it. */
export async function judgeCommit(workspace: Workspace): Promise<{ blocks: Block[]; refused: boolean }> {
  const repository = workspace.project.requireRepository();
  const base = findBase(repository, "staged", "HEAD").then(({ snapshot }) => withPendingMerge(repository, snapshot));
  const { report, blocks } = await judgeAgainst(workspace, base, "staged", process.env.HOLDFAST_APPROVE || undefined);
  const refused = report.verdict === "block";
  if (report.findings.length + report.approved.length + report.unchecked.length === 0) return { blocks: [], refused };
  const offer = `--approve ${report.approval}`;
  const how = refused ? `HOLDFAST_APPROVE=${report.approval} git commit` : offer;
  const reworded = blocks.map((block) =>
    block.is === "text" ? { ...block, text: block.text.replace(offer, how) } : block,
  );
  return { blocks: reworded, refused };
}
