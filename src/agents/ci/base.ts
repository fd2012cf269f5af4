/** Finds the base of a CI run, fetching as little history as shows it. */
import { fetchHistory } from "../../repo/fetch.ts";
import { findRepository, type Repository } from "../../repo/repository.ts";
import { type Base, findBase, findCommits } from "../../repo/revisions.ts";
import { Snapshot } from "../../repo/snapshot.ts";
import { HoldfastError } from "../../report/error.ts";
import type { Range } from "./host.ts";

const DEPTHS = [64, 1024, Infinity];

export async function baseOf(repository: Repository, range: Range, settings: readonly string[]): Promise<Base> {
  let cause: HoldfastError | undefined;
  for (const name of range.bases) {
    const found = await reach(repository.root, range.head, name, settings);
    if (!(found instanceof HoldfastError)) return found;
    cause ??= found;
  }
  if (cause && range.needsBase) throw cause;
  return { name: "an empty repository", snapshot: new Snapshot("empty", repository) };
}

async function reach(
  root: string,
  head: string,
  name: string,
  settings: readonly string[],
): Promise<Base | HoldfastError> {
  const local = name.replace(/^refs\/heads\//, "origin/");
  const wanted = [head, ...(name.endsWith("^") ? [] : [local === name ? name : `+${name}:refs/remotes/${local}`])];
  for (const depth of DEPTHS) {
    // A fetch changes whether the clone is shallow.
    const repository = (await findRepository(root))!;
    const found = await attempt(repository, head, local);
    if (!(found instanceof HoldfastError) || !(await fetchHistory(repository, wanted, depth, settings))) return found;
    if (!repository.shallow) break;
  }
  return attempt((await findRepository(root))!, head, local);
}

async function attempt(repository: Repository, head: string, name: string): Promise<Base | HoldfastError> {
  const [tip] = await findCommits(repository, [head]);
  if (!tip)
    return new HoldfastError(
      `The commit ${head} is not in the checkout, and could not be fetched. Check it out first.`,
    );
  return findBase(repository, head, name).catch((error: unknown) => {
    if (error instanceof HoldfastError) return error;
    throw error;
  });
}
