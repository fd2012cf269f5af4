/** Approval by comment. */
import type { GateReport } from "../../gate/gate.ts";
import { stops } from "../../gate/verdict.ts";
import { digestOf } from "../../report/report.ts";
import type { Comment, Host } from "./host.ts";

export interface Approval {
  digest: string;
  by: string;
  /** The findings that the digest covers, where Holdfast's comment lists them. */
  ids: string[];
}

/** A line of its own. A quotation or a sentence that only mentions a digest approves nothing. */
const COMMAND = /^`*(?:\/?holdfast:? +)?(?:-{0,2}approved?:? +)`*([0-9a-f]{16})`*\.?[ \t\r]*$/gim;
const LISTED_IDS = /<!-- holdfast findings: ([0-9a-f ]+) -->/;
const MAX_IDS_LISTED = 300;

export function digestsIn(body: string): string[] {
  const spoken = body.startsWith("<!-- holdfast") ? "" : body.replace(/<!--[^]*?(-->|$)/g, "");
  return [...spoken.matchAll(COMMAND)].map((match) => match[1]!.toLowerCase());
}

/** Lets a later run, which may merge several requests at once, learn what a digest covered. */
export function idsNote({ findings, approved }: GateReport): string {
  const ids = [...findings.filter((finding) => stops(finding)), ...approved].map(({ id }) => id);
  return ids.length > 0 && ids.length <= MAX_IDS_LISTED ? `<!-- holdfast findings: ${ids.join(" ")} -->\n` : "";
}

/** Each refusal is added to `notes`, so that nobody wonders why a comment had no effect. */
export async function approvalsOn(
  host: Host,
  request: number,
  allowAuthor: boolean,
  notes: string[],
): Promise<Approval[]> {
  const comments = await host.comments(request);
  const lists = comments.flatMap(({ body }) => [LISTED_IDS.exec(body)?.[1]?.split(" ") ?? []]);
  const approvals: Approval[] = [];
  for (const comment of comments.filter(({ body, isBot }) => !isBot && digestsIn(body).length > 0)) {
    const refusal = await refusalOf(host, request, comment, allowAuthor);
    if (refusal) notes.push(`The approval by ${comment.author} does not count: ${refusal}.`);
    for (const digest of refusal ? [] : digestsIn(comment.body)) {
      // A list can come from anyone, since only the true one has this digest.
      approvals.push({
        digest,
        by: comment.author,
        ids: lists.find((ids) => digestOf(ids.toSorted()).startsWith(digest)) ?? [],
      });
    }
  }
  return approvals;
}

async function refusalOf(
  host: Host,
  request: number,
  comment: Comment,
  allowAuthor: boolean,
): Promise<string | undefined> {
  if (comment.edited) return "the comment was edited, so write a new one";
  if (!allowAuthor && comment.author === (await host.authorOf(request)))
    return "an author cannot approve their own change";
  return (await comment.isByMaintainer()) ? undefined : "only a maintainer can approve";
}

/** Who approved these very findings. A queue or a push may also be covered by several approvals together. */
export function approversOf(report: GateReport, approvals: readonly Approval[], merging: boolean): string[] {
  const exact = approvals.filter(({ digest }) => digest === report.approval);
  const open = report.findings.filter((finding) => stops(finding)).map(({ id }) => id);
  const partial = merging ? approvals.filter(({ ids }) => ids.some((id) => open.includes(id))) : [];
  const covered = open.every((id) => partial.some(({ ids }) => ids.includes(id)));
  return [...new Set((exact.length > 0 ? exact : covered ? partial : []).map(({ by }) => by))];
}
