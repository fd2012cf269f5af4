import type { Change } from "../change/change.ts";
import { once } from "../report/collections.ts";
import type { Unchecked } from "../report/report.ts";
import { steersChecks } from "../testing/runners/files.ts";
import type { RunnerSetup } from "../testing/runners/setup.ts";

/** How both revisions run their checks. It is read only for a change that adds a test file or edits such settings. */
export class Runners {
  readonly unchecked: Unchecked[] = [];
  /** The changed files that steer checks. */
  readonly changed: readonly string[];

  constructor(private readonly change: Change) {
    this.changed = change.paths.filter(steersChecks);
  }

  readonly setups = once(async (): Promise<[base: RunnerSetup, head: RunnerSetup]> => {
    const { RunnerSetup: Setup } = await import("../testing/runners/setup.ts");
    return Promise.all([Setup.of(this.change.base), Setup.of(this.change.head)]);
  });

  /** Those of the added test files that no runner loads, when the files that they may stand in for were loaded. */
  async uncollected(added: readonly string[], earlier: readonly string[]): Promise<string[]> {
    if (added.length === 0 || earlier.length === 0) return [];
    const [base, head] = await this.setups();
    return earlier.some((path) => base.omissionOf(path)) ? [] : added.filter((path) => head.omissionOf(path));
  }
}
