/** `Spec-Ack:` lines in the messages of a change's commits. */
import type { Change } from "../change/change.ts";
import { git } from "../repo/git.ts";
import { findCommits } from "../repo/revisions.ts";
import { clip } from "../report/words.ts";
import { isSpecCode, isTunable, type SpecCode } from "./codes.ts";

export interface Trailer {
  level: "info" | "warning";
  commit: string;
  atTip: boolean;
}

export interface Trailers {
  byCode: Map<SpecCode, Trailer>;
  /** The tokens that mean nothing. */
  ignored: string[];
}

export async function readTrailers(change: Change): Promise<Trailers> {
  const trailers: Trailers = { byCode: new Map(), ignored: [] };
  for (const [index, [commit, message]] of (await messagesOf(change)).entries()) {
    for (const token of tokensIn(message)) {
      const [code, level, ...rest] = token.split("=").map((part) => part.trim());
      if (!isSpecCode(code) || !isTunable(code) || (level !== "info" && level !== "warning") || rest.length > 0)
        trailers.ignored.push(clip(token));
      else if (!trailers.byCode.has(code)) trailers.byCode.set(code, { level, commit, atTip: index === 0 });
    }
  }
  return trailers;
}

/** The last in a message comes first. */
function tokensIn(message: string): string[] {
  const lists = [...message.matchAll(/^[ \t]*Spec-Ack:(.*)$/gm)].map(([, list]) => list!);
  return lists.flatMap((list) => list.split(",").flatMap((token) => token.trim() || [])).reverse();
}

/** Nearest the head first. A base that is not a commit has no range. */
async function messagesOf({ project: { repository }, base, head }: Change): Promise<[string, string][]> {
  if (!repository || base === head) return [];
  const { label } = head.snapshot;
  const names = [base.snapshot.label, label === "worktree" || label === "staged" ? "HEAD" : label];
  const [from, to] = await findCommits(repository, names);
  if (!from || !to || from === to) return [];
  const options = ["--topo-order", "--encoding=UTF-8", "--format=%B%x00"];
  const log = await git(repository.root, ["rev-list", ...options, to, `^${from}`]);
  return [...log.matchAll(/commit (\w+)\n([^\0]*)\0/g)].map(([, commit, message]) => [commit!, message!]);
}
