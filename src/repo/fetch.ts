/** The only code that lets git use the network. CI needs it to complete a shallow checkout. */
import { devNull } from "node:os";
import { tryGit } from "./git.ts";
import type { Repository } from "./repository.ts";

/** Fetches these commits or refs from `origin`; for a shallow clone, with `depth` commits of history or all of it. */
export async function fetchHistory(
  repository: Repository,
  wanted: readonly string[],
  depth: number,
  settings: readonly string[] = [],
): Promise<boolean> {
  const reach = !repository.shallow ? [] : [depth === Infinity ? "--unshallow" : `--depth=${depth}`];
  const fetch = async (extra: readonly string[]): Promise<boolean> => {
    const options = ["protocol.allow=user", `core.hooksPath=${devNull}`, ...extra].flatMap((setting) => [
      "-c",
      setting,
    ]);
    const flags = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", ...reach];
    return (await tryGit(repository.root, [...options, "fetch", ...flags, "--", "origin", ...wanted])).ok;
  };
  return (await fetch([])) || (settings.length > 0 && fetch(settings));
}
