/** The test harness as a library. */
import type { ChangeOptions } from "../change/load.ts";
import type { ProveReport } from "../gate/prove.ts";
import { withWorkspace } from "../graph/workspace.ts";
import type { PatchOptions, PatchReport } from "../insights/patch/patch.ts";
import type { QualityConfig, TestRun } from "../harness/model.ts";
import type { RunOptions } from "../harness/run.ts";

export { defaultAdapters } from "../harness/adapters/index.ts";
export type {
  AdapterCapabilities,
  Outcome,
  Place,
  ProjectFiles,
  QualityConfig,
  QualityDecision,
  RunContext,
  TestAdapter,
  TestDefinition,
  TestKind,
  TestResult,
  TestRun,
  TestStatus,
} from "../harness/model.ts";
export { applyQualityGate, QualityConfigError } from "../harness/quality.ts";
export type { PatchOptions, PatchReport, ProveReport, RunOptions };

/** Runs the project's tests, and returns what `test run --json` prints. */
export async function runQualitySuite(options: RunOptions = {}): Promise<TestRun> {
  return (await import("../harness/run.ts")).runSuite(options);
}

/** The `[quality]` table with its defaults. Throws `QualityConfigError` if the config is not valid. */
export async function loadQualityConfig(project?: string): Promise<QualityConfig> {
  return (await (await import("../harness/project.ts")).openGround(project)).settings.quality;
}

/** Runs the old tests on the new code, and the new tests on the old code. */
export async function testProve(options: ChangeOptions = {}): Promise<ProveReport> {
  const { proveTests } = await import("../gate/prove.ts");
  return (await withWorkspace(options, (workspace) => proveTests(workspace, options))).report;
}

/** Tries a diff in a throwaway checkout. */
export async function triagePatch(file: string, options: PatchOptions = {}): Promise<PatchReport> {
  return (await (await import("../insights/patch/patch.ts")).triagePatch(file, options)).report;
}
