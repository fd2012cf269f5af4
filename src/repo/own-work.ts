/** Tells the work done in this working tree since some moment from what was pulled, merged or checked out. */
import { git, records, tryGit } from "./git.ts";
import { bringIn, replay, withPendingMerge } from "./merge.ts";
import type { Repository } from "./repository.ts";
import { findBase, findCommits } from "./revisions.ts";
import { commitSnapshot, Snapshot } from "./snapshot.ts";

/** A moment in the life of a working tree. */
export interface Moment {
  /** Absent before the first commit. */
  commit?: string;
  /** The length of HEAD's reflog, and its newest entry, which finds the place again once older ones expire. */
  moves: number;
  lastMove?: string;
  /** A later HEAD that own work alone led to, which spares reading the history again. */
  ownUpTo?: string;
}

interface Move {
  entry: string;
  commit: string;
  action: string;
  /** What a rebase leaves as it was. */
  authorship: string;
}

const MAKES_COMMIT = /^(commit|revert|cherry-pick|am)\b|^[^:]*\((reword|squash|fixup|continue)\):|: Merge made by/;
const COPIES_COMMIT = /^[^:]*\((pick|edit)\):/;

export async function currentMoment(repository: Repository): Promise<Moment> {
  const [[commit], moves] = await Promise.all([findCommits(repository, ["HEAD"]), reflog(repository)]);
  return { commit, moves: moves.length, lastMove: moves[0]?.entry };
}

/** What the working tree would hold if no work had been done in it since `start`. It may update `start.ownUpTo`. */
export async function withoutOwnWork(repository: Repository, start: Moment): Promise<Snapshot> {
  const [[tip], origin] = await Promise.all([
    findCommits(repository, ["HEAD"]),
    // A commit that was rewritten long ago may have been pruned.
    start.commit === undefined ? undefined : commitSnapshot(repository, start.commit).catch(() => undefined),
  ]);
  if (!tip) return (await findBase(repository, "worktree", "HEAD")).snapshot;
  const known = origin && (tip === start.commit || tip === start.ownUpTo);
  const base = known ? origin : await withoutOwnCommits(repository, tip, start, origin);
  if (base === origin) start.ownUpTo = tip;
  return withPendingMerge(repository, base);
}

async function withoutOwnCommits(
  repository: Repository,
  tip: string,
  start: Moment,
  origin: Snapshot | undefined,
): Promise<Snapshot> {
  const range = [tip, ...(origin ? [`^${origin.label}`] : [])];
  const [history, log] = await Promise.all([
    git(repository.root, ["rev-list", "--topo-order", "--parents", ...range]),
    reflog(repository),
  ]);
  const commits = history.split("\n").flatMap((line) => (line ? [line.split(" ")] : []));
  const moves = movesSince(log, start);
  const own = log.length > 0 ? ownCommits(moves) : await unpublished(repository, range);
  const switched = moves.some(
    ({ action, commit }) => action.startsWith("checkout:") && commit !== start.commit && !own.has(commit),
  );
  if (origin && !switched && commits.every(([commit]) => own.has(commit!))) return origin;
  let result = await commitSnapshot(repository, tip);
  for (const { newest, parents } of runsOf(commits.filter(([commit]) => own.has(commit!)))) {
    const [first, ...others] = parents;
    let before = first ? await commitSnapshot(repository, first) : new Snapshot("", repository);
    for (const other of others) before = await bringIn(repository, before, first!, other);
    result = await replay(repository, result, await commitSnapshot(repository, newest), before);
  }
  return result;
}

/** Joins commits that follow one another, newest first, so that each run is undone in one step. */
function runsOf(commits: readonly string[][]): { newest: string; parents: string[] }[] {
  const runs: { newest: string; parents: string[] }[] = [];
  for (const [commit, ...parents] of commits) {
    const last = runs.at(-1);
    if (last?.parents.length === 1 && last.parents[0] === commit) last.parents = parents;
    else runs.push({ newest: commit!, parents });
  }
  return runs;
}

/** The commits made here, and the copies that a rebase made of them. */
function ownCommits(moves: readonly Move[]): Set<string> {
  const made = moves.filter(({ action }) => MAKES_COMMIT.test(action));
  const authorships = new Set(made.map(({ authorship }) => authorship));
  const copies = moves.filter(({ action, authorship }) => COPIES_COMMIT.test(action) && authorships.has(authorship));
  return new Set([...made, ...copies].map(({ commit }) => commit));
}

/** Without a reflog, a commit that no remote has is the best sign of own work. */
async function unpublished({ root }: Repository, range: readonly string[]): Promise<Set<string>> {
  return new Set((await git(root, ["rev-list", ...range, "--not", "--remotes"])).split("\n"));
}

function movesSince(log: readonly Move[], { moves, lastMove }: Moment): Move[] {
  const expected = log.length - moves;
  const at = log[expected]?.entry === lastMove ? expected : log.findIndex(({ entry }) => entry === lastMove);
  return at < 0 ? [...log] : log.slice(0, at);
}

async function reflog({ root }: Repository): Promise<Move[]> {
  const format = ["-z", "--no-show-signature", "--date=raw", "--format=%H%n%gd%n%gs%n%ae %at %s"];
  const { stdout } = await tryGit(root, ["log", "--walk-reflogs", ...format, "HEAD", "--"]);
  return records(stdout).map((entry) => {
    const [commit, , action, authorship] = entry.split("\n") as [string, string, string, string];
    return { entry, commit, action, authorship };
  });
}
