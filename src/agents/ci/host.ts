/** What a CI run is to judge. */
export interface Range {
  head: string;
  /** Commits or refs to compare with, best first. With none that exists, all of the head is new. */
  bases: string[];
  /** Whether it is a fault if none of the bases can be had. */
  needsBase: boolean;
  /** The pull or merge request that is being judged. */
  request?: number;
}

export interface Comment {
  id: number;
  body: string;
  author: string;
  /** Anyone with write access can edit another's comment. */
  edited: boolean;
  isBot: boolean;
  /** Asks the host. */
  isByMaintainer(): Promise<boolean>;
}

/** A code host, as far as gating a change needs it. */
export interface Host {
  /** Git settings that let a fetch in, if the checkout kept no credentials. */
  fetchSettings: string[];
  /** The requests that a queue or a push merges. */
  requestsBehind(commits: readonly string[]): Promise<number[]>;
  authorOf(request: number): Promise<string>;
  comments(request: number): Promise<Comment[]>;
  /** Whether a comment was written with this run's token. */
  isOwn(comment: Comment): Promise<boolean>;
  /** Writes a new comment, or replaces the one with this id. */
  writeComment(request: number, body: string, id: number | undefined): Promise<void>;
}

/** A host may touch a comment once more just after storing it. */
export function wasEdited(times: { created_at: string; updated_at: string }): boolean {
  return !(Date.parse(times.updated_at) - Date.parse(times.created_at) <= 1000);
}

/** Hosts write an id of zeros for a commit that does not exist. */
export function commitId(text: string | undefined): string | undefined {
  return text && /^[0-9a-f]{40,64}$/.test(text) && /[^0]/.test(text) ? text : undefined;
}

/** The bases of a push: where the branch was, or else where it leaves the default branch. */
export function pushRange(
  head: string,
  before: string | undefined,
  defaultBranch: string | undefined,
  forced: boolean,
  oldest?: string,
): Range {
  const previous = commitId(before) ?? [];
  const trunk = defaultBranch === undefined ? [] : `refs/heads/${defaultBranch}`;
  const parent = commitId(oldest) ? `${oldest}^` : [];
  // After a rebase, where the branch was says nothing about where it leaves the default branch now.
  const bases = (forced ? [trunk, previous, parent] : [previous, trunk, parent]).flat();
  return { head, bases, needsBase: commitId(before) !== undefined };
}
