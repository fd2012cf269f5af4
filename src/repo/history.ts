/** Questions about earlier commits. */
import { git, tryGit } from "./git.ts";
import type { Repository } from "./repository.ts";

/** Diffs that do not depend on the user's settings, and start none of their programs. */
const PLAIN_DIFF = ["--no-ext-diff", "--no-textconv", "--diff-algorithm=myers"];

/** The commit that wrote each line of a file; nothing for a line as old as the history. */
export async function originsOfLines(
  { root }: Repository,
  commit: string,
  path: string,
): Promise<(string | undefined)[]> {
  const options = ["-c", "blame.showRoot=false", "blame", "-l", "-s", "-w", "--no-textconv", "--ignore-revs-file="];
  const { ok, stdout } = await tryGit(root, [...options, commit, "--", path]);
  return ok ? stdout.split("\n").map((line) => /^[0-9a-f]{40,64}/.exec(line)?.[0]) : [];
}

/** The lines that a commit added, trimmed, by path. */
export async function linesAddedBy({ root }: Repository, commit: string): Promise<Map<string, string[]>> {
  const patch = await git(root, [
    "-c",
    "core.quotePath=false",
    "diff-tree",
    "-p",
    "-r",
    "-w",
    "-U0",
    "--no-prefix",
    ...PLAIN_DIFF,
    commit,
  ]);
  const added = new Map<string, string[]>();
  let lines: string[] = [];
  for (const line of patch.split("\n")) {
    if (line.startsWith("+++ ")) added.set(line.slice(4).trimEnd(), (lines = []));
    else if (line.startsWith("+")) lines.push(line.slice(1).trim());
  }
  return added;
}

export interface Commit {
  id: string;
  parent: string;
  subject: string;
}

/** The last commits before `tip`, newest first. Merges, and a commit without a parent, are left out. */
export async function recentCommits({ root }: Repository, tip: string, count: number): Promise<Commit[]> {
  const log = await git(root, ["rev-list", "--no-merges", `--max-count=${count}`, "--format=%P%x00%s", tip]);
  return [...log.matchAll(/^commit (\w+)\n(\w+)[^\0\n]*\0(.*)$/gm)].map(([, id, parent, subject]) => ({
    id: id!,
    parent: parent!,
    subject: subject!,
  }));
}

/** The commits that changed how often a file holds some text, oldest first. */
export async function commitsAdding({ root }: Repository, text: string, path: string): Promise<string[]> {
  const options = ["log", "--reverse", "--format=%H", "--no-show-signature", "--no-patch", ...PLAIN_DIFF, `-S${text}`];
  const { ok, stdout } = await tryGit(root, ["--literal-pathspecs", ...options, "HEAD", "--", path]);
  return ok ? stdout.split("\n").filter(Boolean) : [];
}
