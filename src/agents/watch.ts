/** Runs the gate again whenever its input changes. It asks git, so it needs no file watches and follows ignore rules. */
import { setTimeout as sleep } from "node:timers/promises";
import { type GateOptions, runGate } from "../gate/gate.ts";
import type { Workspace } from "../graph/workspace.ts";
import { tryGit } from "../repo/git.ts";
import type { View } from "../report/blocks.ts";
import { messageOf } from "../report/error.ts";
import { digestOf } from "../report/report.ts";
import { StandingWorkspace } from "./standing.ts";

export interface Watcher {
  show(view: View, workspace: Workspace): Promise<void>;
  /** The gate could not run. Watching goes on, since the next edit may mend it. */
  warn(message: string): void;
}

const LEAST_PAUSE_MS = 300;
/** Looking takes at most a tenth of the time, however large the repository. */
const PAUSE_PER_LOOK = 9;

export async function watch(options: GateOptions, watcher: Watcher): Promise<never> {
  const standing = new StandingWorkspace(options);
  await standing.use(async ({ project }) => project.requireRepository());
  for (let judged: string | undefined; ;) {
    const started = performance.now();
    const state = await standing.use((workspace) => stateOf(workspace, options)).catch(messageOf);
    const pause = Math.max(LEAST_PAUSE_MS, (performance.now() - started) * PAUSE_PER_LOOK);
    if (state !== judged) {
      judged = state;
      await standing
        .use(async (workspace) => watcher.show(await runGate(workspace, options), workspace))
        .catch((error: unknown) => watcher.warn(messageOf(error)));
    }
    await sleep(pause);
  }
}

async function stateOf(workspace: Workspace, { head }: GateOptions): Promise<string> {
  const [{ files, links }, refs] = await Promise.all([
    workspace.snapshot(head),
    tryGit(workspace.project.root, ["show-ref", "--head"]),
  ]);
  return digestOf([[...files].sort(), [...links], refs.stdout]);
}
