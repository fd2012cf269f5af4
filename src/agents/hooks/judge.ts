import { changeBetween } from "../../change/load.ts";
import { loadConfig } from "../../config/config.ts";
import { type GateReport, judge } from "../../gate/gate.ts";
import type { Workspace } from "../../graph/workspace.ts";
import type { Snapshot } from "../../repo/snapshot.ts";
import type { View } from "../../report/blocks.ts";

/** Gates the working tree or the index against a base that need not be a commit. */
export async function judgeAgainst(
  workspace: Workspace,
  base: Promise<Snapshot>,
  head: "worktree" | "staged",
  approve?: string,
): Promise<View<GateReport>> {
  const [before, after] = await Promise.all([base, workspace.snapshot(head)]);
  const config = await loadConfig(workspace.project, after);
  return judge(await changeBetween(workspace, { name: "HEAD", snapshot: before }, after, config), { approve });
}
