/** What `test run` and `test report` do and print. */
import { findProject } from "../../config/project.ts";
import { describeRun, findingsOfRun, junitOf } from "../../harness/describe.ts";
import { loadMerged } from "../../harness/merge.ts";
import { isFailure, type SelectionMode, type TestKind, type TestResult, type TestRun } from "../../harness/model.ts";
import { runFails } from "../../harness/quality.ts";
import { runSuite } from "../../harness/run.ts";
import { type Format, render } from "../../report/render/index.ts";
import { printable } from "../../report/render/text.ts";
import { clip } from "../../report/words.ts";
import type { ProjectFlags } from "../flags.ts";
import { interruptible } from "../interrupt.ts";
import { formatOf, hasColour, write } from "../output.ts";

export interface RunFlags extends ProjectFlags {
  profile?: string;
  kind?: TestKind[];
  select?: SelectionMode;
  requirement?: string[];
  seconds?: number;
  evidence: boolean;
}

const CLEAR_LINE = "\r\x1b[K";

/** A terminal gets a running count. A log gets each failure, and the count every ten seconds. */
function progress(): (result: TestResult) => void {
  const { isTTY } = process.stderr;
  let [done, failed, shown] = [0, 0, performance.now()];
  return (result) => {
    done++;
    if (isFailure(result)) {
      failed++;
      process.stderr.write(`${isTTY ? CLEAR_LINE : ""}${result.status}: ${printable(clip(result.testId))}\n`);
    }
    if (performance.now() - shown < (isTTY ? 80 : 10_000)) return;
    shown = performance.now();
    const line = `${printable(result.engine)}: ${done} done, ${failed} failed`;
    process.stderr.write(isTTY ? CLEAR_LINE + line : `${line}\n`);
  };
}

async function show(run: TestRun, flags: ProjectFlags): Promise<void> {
  const format = formatOf(flags).replace("console", "text");
  if (runFails(run)) process.exitCode = 1;
  if (format === "junit") return write(await junitOf(run), flags);
  const isSarif = format === "sarif";
  const view = { report: isSarif ? { ...run, findings: findingsOfRun(run) } : run, blocks: describeRun(run) };
  const folder = isSarif ? (await findProject(flags.project)).prefix : undefined;
  write(await render(view, format as Format, { folder, colour: !flags.output && hasColour(process.stdout) }), flags);
}

export async function runTests(flags: RunFlags): Promise<void> {
  const {
    kind: kinds,
    select: selection,
    requirement: requirements,
    seconds: fuzzSeconds,
    evidence: saveEvidence,
  } = flags;
  const options = { ...flags, kinds, selection, requirements, fuzzSeconds, saveEvidence, onResult: progress() };
  const run = await interruptible((signal) => runSuite({ ...options, signal }));
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  await show(run, flags);
}

export async function reportRun(flags: ProjectFlags & { run?: string[] }): Promise<void> {
  await show(loadMerged((await findProject(flags.project)).root, flags.run ?? ["latest"]), flags);
}
