/** What a CI run does on any host: find the base, judge, honour approvals, and keep one comment. */
import { changeBetween } from "../../change/load.ts";
import { loadConfig } from "../../config/config.ts";
import { type GateReport, judge } from "../../gate/gate.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { tryGit } from "../../repo/git.ts";
import type { Block, View } from "../../report/blocks.ts";
import { renderMarkdown } from "../../report/render/markdown.ts";
import { digestOf } from "../../report/report.ts";
import { ApiError } from "./api.ts";
import { type Approval, approvalsOn, approversOf, idsNote } from "./approval.ts";
import { baseOf } from "./base.ts";
import type { Host, Range } from "./host.ts";

export interface CiOptions {
  /** Overrides the base that the event gives. */
  base?: string;
  strict?: boolean;
  /** Report, and never fail. */
  reportOnly?: boolean;
  comment?: boolean;
  /** For a project of one person. */
  allowAuthorApproval?: boolean;
  /** The folder for report files. */
  reports?: string;
}

/** How many of a push's commits are traced to their pull requests. */
const MAX_COMMITS_TRACED = 100;

export async function runInCi(
  workspace: Workspace,
  host: Host,
  event: Range,
  options: CiOptions,
): Promise<View<GateReport>> {
  const { project } = workspace;
  const range = options.base ? { ...event, bases: candidatesFor(options.base), needsBase: true } : event;
  const base = await baseOf(project.requireRepository(), range, host.fetchSettings);
  const head = await workspace.snapshot(range.head);
  const change = await changeBetween(workspace, base, head, await loadConfig(project, head));
  const notes: string[] = [];
  let view = await judge(change, { strict: options.strict });
  if (view.report.approval) {
    const approvals = await tolerating("Approvals could not be read", notes, () =>
      findApprovals(workspace, host, range, view.report, options, notes),
    );
    const approvers = approversOf(view.report, approvals ?? [], range.request === undefined);
    if (approvers.length > 0) {
      view = await judge(change, { strict: options.strict, approve: view.report.approval });
      notes.splice(0, Infinity, `Approved by ${approvers.join(", ")}.`);
    } else if (approvals?.length) notes.push("The findings have changed since they were approved.");
  }
  if (options.reportOnly) notes.push("Holdfast only reports here, so this check does not fail.");
  const { request } = range;
  if (request !== undefined && options.comment !== false) {
    const body = reworded(view, notes);
    await tolerating("No comment was written", notes, () => keepComment(host, request, project.prefix, body));
  }
  return reworded(view, notes);
}

/** A branch's name also stands for the remote's branch, which a CI checkout seldom has. */
function candidatesFor(base: string): string[] {
  return [base, `refs/heads/${base.replace(/^origin\//, "")}`];
}

/** A host that refuses or is down never changes the verdict. */
async function tolerating<T>(what: string, notes: string[], action: () => Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    notes.push(
      `${what}: ${error.status === 403 || error.status === 401 ? "the token does not allow it" : error.message}.`,
    );
    return undefined;
  }
}

async function findApprovals(
  workspace: Workspace,
  host: Host,
  range: Range,
  { base, head }: GateReport,
  options: CiOptions,
  notes: string[],
): Promise<Approval[]> {
  const merged = async (): Promise<number[]> => {
    const { stdout } = await tryGit(workspace.project.root, [
      "rev-list",
      "--first-parent",
      `-${MAX_COMMITS_TRACED}`,
      head,
      `^${base}`,
    ]);
    return host.requestsBehind(stdout.split("\n").filter(Boolean));
  };
  const approvals: Approval[] = [];
  for (const request of new Set(range.request === undefined ? await merged() : [range.request])) {
    approvals.push(...(await approvalsOn(host, request, options.allowAuthorApproval ?? false, notes)));
  }
  return approvals;
}

/** In CI a person approves with a comment, not with a flag. */
function reworded({ report, blocks }: View<GateReport>, notes: readonly string[]): View<GateReport> {
  const offer = `If this is intended, a maintainer can accept it with this comment: /holdfast approve ${report.approval}`;
  const remarks = [...new Set(notes)].map((text): Block => ({ is: "text", text }));
  return {
    report,
    blocks: blocks.flatMap((block): Block[] => {
      if (block.is === "text" && block.text.includes(`--approve ${report.approval}`))
        return [{ is: "text", text: offer }];
      return block.is === "verdict" ? [...remarks, block] : [block];
    }),
  };
}

/** A clean change gets no comment, unless there is an earlier one to bring up to date. */
async function keepComment(
  host: Host,
  request: number,
  prefix: string,
  { report, blocks }: View<GateReport>,
): Promise<void> {
  const marker = `<!-- holdfast${prefix && ` ${digestOf(prefix).slice(0, 8)}`} -->\n`;
  const body = `${marker}${idsNote(report)}\n${renderMarkdown(blocks)}`;
  for (const comment of await host.comments(request)) {
    if (!comment.body.replace("\r", "").startsWith(marker) || !(await host.isOwn(comment))) continue;
    return comment.body.trim() === body.trim() ? undefined : host.writeComment(request, body, comment.id);
  }
  const { findings, approved, unchecked } = report;
  if (findings.length + approved.length + unchecked.length > 0) await host.writeComment(request, body, undefined);
}
