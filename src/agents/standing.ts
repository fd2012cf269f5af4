import { type ProjectOptions, Workspace } from "../graph/workspace.ts";

/** A workspace remembers each version of each file that it has read, so it is replaced now and then. */
const MAX_USES = 200;
const MAX_GROWTH_BYTES = 512 * 1024 * 1024;

/** A workspace for a process that stays: one question at a time, in bounded memory. */
export class StandingWorkspace {
  private workspace: Workspace | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private uses = 0;
  private firstHeap = 0;

  constructor(private readonly options: ProjectOptions) {}

  use<T>(ask: (workspace: Workspace) => Promise<T>): Promise<T> {
    const result = this.queue.then(async () => ask((this.workspace ??= await Workspace.open(this.options))));
    this.queue = result.catch(() => {}).then(() => this.retireIfWorn());
    return result;
  }

  private retireIfWorn(): void {
    const heap = process.memoryUsage().heapUsed;
    if (this.uses++ === 0) this.firstHeap = heap;
    if (this.uses < MAX_USES && heap - this.firstHeap < MAX_GROWTH_BYTES) return;
    this.workspace?.close();
    [this.workspace, this.uses] = [undefined, 0];
  }
}
