import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { HoldfastError } from "../report/error.ts";
import { git, gitFailure, tryGit } from "./git.ts";
import type { Repository } from "./repository.ts";
import { commitSnapshot, Snapshot } from "./snapshot.ts";
import { stagedSnapshot, worktreeSnapshot } from "./worktree.ts";

const USUAL_BASES = ["origin/HEAD", "origin/main", "origin/master", "main", "master", "HEAD"];
const UNSHALLOW = "Run `git fetch --unshallow` (in GitHub Actions, check out with `fetch-depth: 0`).";

export interface Base {
  /** The revision as the user, or the default, named it. */
  name: string;
  snapshot: Snapshot;
}

/** The commit that each revision names. They go through standard input, so none can pass for an option. */
export async function findCommits({ root }: Repository, revisions: readonly string[]): Promise<(string | undefined)[]> {
  const request = revisions.map((revision) => `${revision.replace(/[\r\n\0]/g, " ")}^{commit}\n`).join("");
  const lines = (await git(root, ["cat-file", "--batch-check=%(objectname)"], request)).split("\n");
  return revisions.map((_, index) => (/^[0-9a-f]{40,64}$/.test(lines[index]!) ? lines[index] : undefined));
}

export async function requireCommit(repository: Repository, revision: string): Promise<string> {
  const [commit] = await findCommits(repository, [revision]);
  if (commit) return commit;
  throw unknownRevision(repository, revision);
}

function unknownRevision(repository: Repository, revision: string): HoldfastError {
  const remedy = repository.shallow ? `The history is shallow. ${UNSHALLOW}` : "Check the name, or fetch it.";
  return new HoldfastError(`"${revision}" is not a commit in this repository. ${remedy}`);
}

/** The snapshot of `worktree`, `staged` or a revision. */
export async function snapshotOf(repository: Repository, revision: string): Promise<Snapshot> {
  if (revision === "worktree") return worktreeSnapshot(repository);
  if (revision === "staged") return stagedSnapshot(repository);
  return commitSnapshot(repository, await requireCommit(repository, revision));
}

/** What a gate compares `head` with: the merge base of it and `given`, or of it and the first default that exists. */
export async function findBase(
  repository: Repository,
  head: string,
  given: string | undefined,
  defaults: readonly string[] = [],
): Promise<Base> {
  const names = given === undefined ? [...defaults, ...USUAL_BASES] : [given];
  const own = head === "worktree" || head === "staged" ? ["HEAD", ...incomingCommits(repository)] : [head];
  const commits = await findCommits(repository, [...names, ...own]);
  const tips = commits.slice(names.length).filter((commit) => commit !== undefined);
  if (tips.length === 0 && (given === undefined || given === "HEAD")) {
    const emptyTree = createHash(repository.objectFormat).update("tree 0\0").digest("hex");
    return { name: "an empty repository", snapshot: new Snapshot(emptyTree, repository) };
  }
  const chosen = commits.findIndex((commit, index) => index < names.length && commit !== undefined);
  if (chosen < 0) throw unknownRevision(repository, names[0]!);
  const name = names[chosen]!;
  return {
    name,
    snapshot: await commitSnapshot(repository, await mergeBase(repository, name, commits[chosen]!, tips)),
  };
}

/** During a merge the working tree descends from these commits too, so what they bring is not this change. */
function incomingCommits({ gitDir }: Repository): string[] {
  const file = join(gitDir, "MERGE_HEAD");
  return existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
}

async function mergeBase(repository: Repository, name: string, commit: string, tips: string[]): Promise<string> {
  if (tips.includes(commit)) return commit;
  const { ok, stdout, stderr } = await tryGit(repository.root, ["merge-base", commit, ...tips]);
  if (repository.shallow && (!ok || (await crossesShallowEdge(repository, stdout.trim(), tips)))) {
    throw new HoldfastError(`The shallow history hides commits between "${name}" and the head. ${UNSHALLOW}`);
  }
  if (ok) return stdout.trim();
  if (stderr && tips.length > 0) throw gitFailure(stderr);
  throw new HoldfastError(`"${name}" shares no history with the head. Give --base one of the head's ancestors.`);
}

async function crossesShallowEdge(repository: Repository, base: string, tips: string[]): Promise<boolean> {
  const edge = new Set(readFileSync(join(repository.commonDir, "shallow"), "utf8").trim().split("\n"));
  const range = await git(repository.root, ["rev-list", ...tips, `^${base}`]);
  return range.split("\n").some((commit) => edge.has(commit));
}
