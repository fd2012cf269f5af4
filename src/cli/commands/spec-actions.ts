/** What the `spec` commands do once their flags are read. */
import { mkdirSync, statSync } from "node:fs";
import { dirname, relative } from "node:path";
import { findSpecProject } from "../../config/spec-folder.ts";
import { failureOf, runSpecCheck, runSpecValidate, type Task, type Tier } from "../../gate/spec-check.ts";
import { plainLines, specText, verdictLine } from "../../gate/spec-text.ts";
import type { Workspace } from "../../graph/workspace.ts";
import type { LinedView } from "../../insights/spec/view.ts";
import { messageOf } from "../../report/error.ts";
import { formatOf, inProject, print, write } from "../output.ts";
import type { SpecFlags } from "./spec.ts";

/** Folds the spec format's own flags and variable into the common ones. */
function settle(flags: SpecFlags): SpecFlags {
  return {
    ...flags,
    project: flags.project ?? flags.root ?? findSpecProject(flags.specDir),
    base: flags.since ?? flags.base,
    verbose: flags.verbose || flags.debug || process.env.ANCORA_SHOW_INFO === "1",
  };
}

export function couldNotRun(task: Task, tier: Tier, message: string, json: boolean): void {
  const outcome = failureOf(tier, message);
  process.stdout.write((json ? `${JSON.stringify(outcome)}\n` : "") + verdictLine(task, outcome));
}

export async function judge(task: Task, given: SpecFlags): Promise<void> {
  const [flags, format] = [settle(given), formatOf(given)];
  try {
    const view = await inProject(flags, (workspace) =>
      (task === "check" ? runSpecCheck : runSpecValidate)(workspace, flags),
    );
    const { report, blocks } = view;
    process.stderr.write(plainLines(view.assessment.remarks));
    if (format === "text") write(specText(task, report), flags);
    else if (format === "json") write(`${JSON.stringify(report)}\n`, flags);
    else await print({ report, blocks }, flags);
    process.stdout.write(verdictLine(task, report));
    if (report.fail) process.exitCode = 1;
  } catch (error) {
    couldNotRun(task, "env", messageOf(error), format === "json");
    throw error;
  }
}

async function show(
  given: SpecFlags,
  ask: (workspace: Workspace, flags: SpecFlags) => Promise<LinedView>,
): Promise<void> {
  const flags = settle(given);
  const view = await inProject(flags, (workspace) => ask(workspace, flags));
  if (formatOf(flags) === "text") write(plainLines(view.lines), flags);
  else await print(view, flags);
}

export async function status(flags: SpecFlags): Promise<void> {
  await show(flags, (await import("../../insights/spec/status.ts")).specStatus);
}

export async function guide(name: "next" | "prime", flags: SpecFlags): Promise<void> {
  const { specNext, specPrime } = await import("../../insights/spec/next.ts");
  await show(flags, name === "next" ? specNext : specPrime);
}

export async function init(flags: SpecFlags): Promise<void> {
  await show(flags, (await import("../../insights/spec/scaffold.ts")).specInit);
}

export async function decide(id: string, given: SpecFlags): Promise<void> {
  const { newDecision } = await import("../../insights/spec/scaffold.ts");
  await show(given, (workspace, flags) => newDecision(workspace, id, flags));
}

export async function review(given: SpecFlags): Promise<void> {
  const flags = settle(given);
  const { specReview } = await import("../../insights/spec/review.ts");
  const { defaultPage, openPage } = await import("../../insights/spec/page-file.ts");
  const [view, project] = await inProject(
    flags,
    async (workspace) => [await specReview(workspace, flags), workspace.project] as const,
  );
  if (formatOf(flags) !== "html") return print(view, flags);
  const file = (flags.output ??= relative(process.cwd(), defaultPage(project)));
  mkdirSync(dirname(file), { recursive: true });
  await print(view, flags);
  const { baseName, head, guidance, all_findings: findings } = view.report;
  process.stdout.write(
    plainLines([
      `spec.review wrote ${file} (${statSync(file).size} bytes)`,
      `  base=${baseName} head=${head} affected_subjects=${guidance.impacted_subjects.length} findings=${findings.length}`,
    ]),
  );
  if (flags.open && !(await openPage(file)))
    process.stderr.write(plainLines([`No browser could be started. Open ${file} yourself.`]));
}
