/** `holdfast ci github`: all that the Action does once Holdfast is built. */
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fails } from "../../gate/verdict.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { present } from "../../insights/presentation/presentation.ts";
import { HoldfastError, messageOf } from "../../report/error.ts";
import { workflowCommand } from "../../report/render/github.ts";
import { renderMarkdown } from "../../report/render/markdown.ts";
import { printable } from "../../report/render/text.ts";
import { nothingChecked } from "../messages.ts";
import { digestsIn } from "./approval.ts";
import { requireVariable, writeReports } from "./files.ts";
import { Github, type IssueComment, type PullRequest } from "./github-host.ts";
import { commitId, pushRange, type Range } from "./host.ts";
import { type CiOptions, runInCi } from "./run.ts";

/** The parts of an event's payload that matter here. */
interface Event {
  pull_request?: PullRequest;
  merge_group?: { base_sha: string; head_sha: string; head_ref: string };
  issue?: { number: number; pull_request?: object };
  comment?: IssueComment;
  repository?: { default_branch: string };
  ref?: string;
  before?: string;
  after?: string;
  forced?: boolean;
  deleted?: boolean;
  commits?: { id: string }[];
}

/** Whether the job fails. */
export async function runOnGithub(workspace: Workspace, options: CiOptions): Promise<boolean> {
  const event = readEvent();
  try {
    const queued = /\/pr-(\d+)-[0-9a-f]+$/.exec(event.merge_group?.head_ref ?? "")?.[1];
    const host = new Github(queued === undefined ? undefined : Number(queued));
    if (event.issue) await runAgainIfApproved(host, event);
    else if (event.deleted) console.log("This push deletes a branch, so there is nothing to judge.");
    else return await gate(workspace, host, rangeOf(event), options);
    return false;
  } catch (error) {
    const text = nothingChecked(messageOf(error));
    process.stdout.write(workflowCommand(options.reportOnly ? "warning" : "error", { title: "Holdfast" }, text));
    append("GITHUB_STEP_SUMMARY", renderMarkdown([{ is: "text", text }]));
    throw error;
  }
}

async function gate(workspace: Workspace, host: Github, range: Range, options: CiOptions): Promise<boolean> {
  const view = await runInCi(workspace, host, range, options);
  const { report } = view;
  process.stdout.write(await present(view, "github", workspace.project));
  append("GITHUB_STEP_SUMMARY", renderMarkdown(view.blocks));
  append("GITHUB_OUTPUT", `verdict=${report.verdict}\napproval=${report.approval ?? ""}\n`);
  if (options.reports) {
    await writeReports(view, workspace.project, options.reports);
    append("GITHUB_OUTPUT", `reports=${options.reports}\nsarif=${join(options.reports, "holdfast.sarif")}\n`);
  }
  return fails(report, options.strict);
}

function readEvent(): Event {
  const file = requireVariable("GITHUB_EVENT_PATH", "GitHub Actions");
  try {
    return { ...(JSON.parse(readFileSync(file, "utf8")) as Event) };
  } catch {
    throw new HoldfastError(`${file}, which GITHUB_EVENT_PATH names, is not an event's JSON payload.`);
  }
}

function append(variable: string, text: string): void {
  const file = process.env[variable];
  if (file) appendFileSync(file, text);
}

function rangeOf(event: Event): Range {
  const { pull_request: pull, merge_group: group, repository, ref = process.env.GITHUB_REF } = event;
  if (pull) return { head: pull.head.sha, bases: [pull.base.sha], needsBase: true, request: pull.number };
  if (group) return { head: group.head_sha, bases: [group.base_sha], needsBase: true };
  const head = commitId(event.after) ?? requireVariable("GITHUB_SHA", "GitHub Actions");
  const trunk = repository?.default_branch;
  const onTrunk = ref === `refs/heads/${trunk}`;
  if (event.before)
    return pushRange(head, event.before, onTrunk ? undefined : trunk, event.forced ?? false, event.commits?.[0]?.id);
  // A manual or scheduled run judges its branch, or the default branch's last commit.
  return { head, bases: [onTrunk || !trunk ? `${head}^` : `refs/heads/${trunk}`], needsBase: true };
}

/** A comment's run belongs to the default branch, so the pull request's own run must go again to turn green. */
async function runAgainIfApproved(host: Github, { issue, comment }: Event): Promise<void> {
  if (!issue?.pull_request || digestsIn(comment?.body ?? "").length === 0 || !(await host.isByMaintainer(comment!))) {
    return console.log("This comment is not a maintainer's approval.");
  }
  const workflow = /([^/@]+)@/.exec(requireVariable("GITHUB_WORKFLOW_REF", "GitHub Actions"))?.[1];
  const { head } = await host.pullRequest(issue.number);
  const { workflow_runs: runs } = await host.api.call<{
    workflow_runs: { id: number; event: string; status: string }[];
  }>("GET", `${host.repository}/actions/workflows/${workflow}/runs?head_sha=${head.sha}&per_page=100`);
  const run = runs.find(({ event }) => event.startsWith("pull_request"));
  if (run?.status !== "completed") return console.log("No finished run is waiting for this approval.");
  await host.api.call("POST", `${host.repository}/actions/runs/${run.id}/rerun`).catch((error: unknown) => {
    throw new HoldfastError(
      `${messageOf(error)}. Give the workflow \`actions: write\`, or run the check again yourself.`,
    );
  });
  console.log(printable(`Started run ${run.id} again, for the approval by ${comment!.user!.login}.`));
}
