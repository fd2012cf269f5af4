/** Which files each commit of a history touched. */
import type { Cache } from "./cache.ts";
import { git, records, tryGit } from "./git.ts";
import type { Repository } from "./repository.ts";

export interface Touch {
  path: string;
  /** Its path before, if the commit renamed it. */
  from?: string;
  added?: true;
}

/** A merge, and a commit without a parent, touch nothing. */
export interface CommitChanges {
  id: string;
  parents: string[];
  touches: Touch[];
}

/** Past this many added and removed files in a commit, only identical ones are paired. */
const RENAME_LIMIT = 200;

/** The last commits up to `tip`, newest first, and none before its children. */
export async function changesUpTo(
  { root }: Repository,
  cache: Cache,
  tip: string,
  count: number,
): Promise<CommitChanges[]> {
  const listing = await git(root, ["rev-list", "--date-order", "--parents", `--max-count=${count}`, tip, "--"]);
  const commits = listing
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split(" "));
  const plain = commits.filter((ids) => ids.length === 2).map(([id]) => id!);
  const stored = cache.get("commit changes");
  const known = new Map<string, Touch[]>(stored ? JSON.parse(stored.toString()) : []);
  const fresh = plain.filter((id) => !known.has(id));
  if (fresh.length > 0) {
    const { touches, lasting } = await touchesOf(root, fresh);
    for (const id of fresh) known.set(id, touches.get(id) ?? []);
    if (lasting) cache.write([["commit changes", Buffer.from(JSON.stringify(plain.map((id) => [id, known.get(id)])))]]);
  }
  return commits.map(([id, ...parents]) => ({
    id: id!,
    parents,
    touches: (parents.length === 1 && known.get(id!)) || [],
  }));
}

async function touchesOf(
  root: string,
  commits: readonly string[],
): Promise<{ touches: Map<string, Touch[]>; lasting: boolean }> {
  const options = [
    "diff-tree",
    "--stdin",
    "-r",
    "-z",
    "--name-status",
    "--no-ext-diff",
    "--no-textconv",
    `-l${RENAME_LIMIT}`,
  ];
  const input = `${commits.join("\n")}\n`;
  const similar = await tryGit(root, [...options, "-M"], input);
  // A partial clone lacks the content that similarity needs.
  const fields = records(similar.ok ? similar.stdout : await git(root, [...options, "-M100%"], input));
  const touches = new Map<string, Touch[]>();
  let current: Touch[] = [];
  for (let at = 0; at < fields.length;) {
    const field = fields[at++]!;
    if (field.length >= 40) touches.set(field, (current = []));
    else if (field.startsWith("R")) current.push({ from: fields[at++]!, path: fields[at++]! });
    else current.push(field === "A" ? { path: fields[at++]!, added: true } : { path: fields[at++]! });
  }
  return { touches, lasting: similar.ok };
}

/** `tip` and its ancestors among `commits`, in the same order. */
export function ancestryOf(commits: readonly CommitChanges[], tip: string): CommitChanges[] {
  const wanted = new Set([tip]);
  return commits.filter(({ id, parents }) => {
    if (wanted.has(id)) for (const parent of parents) wanted.add(parent);
    return wanted.has(id);
  });
}
