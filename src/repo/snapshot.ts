import { remember } from "../report/collections.ts";
import { HoldfastError } from "../report/error.ts";
import { git, gitSync, records } from "./git.ts";
import type { Repository } from "./repository.ts";

/** Files larger than this are not read. */
export const MAX_FILE_BYTES = 8 * 1024 * 1024;

/** A file's bytes, or why they could not be had. */
export type Content = Uint8Array | { problem: string };

export const TOO_LARGE: Content = { problem: `it is larger than ${MAX_FILE_BYTES / 1024 / 1024} MB` };

/** The files of one revision, wherever they come from. Paths are relative to the repository and use `/`. */
export class Snapshot {
  /** Path to blob id, for regular files. */
  readonly files = new Map<string, string>();
  /** Symbolic links and submodules, which are never followed. */
  readonly links = new Map<string, { is: "symbolic link" | "submodule"; id: string }>();
  private readonly linesByPath = new Map<string, string[]>();

  constructor(
    /** A commit id, `worktree` or `staged`. */
    readonly label: string,
    private readonly repository: Repository | undefined,
    /** Content by blob id that git does not hold. */
    readonly loose: Map<string, Content> = new Map(),
  ) {}

  add(path: string, mode: string, id: string): void {
    if (mode === "120000") this.links.set(path, { is: "symbolic link", id });
    else if (mode === "160000") this.links.set(path, { is: "submodule", id });
    else this.files.set(path, id);
  }

  /** The content of each path, in one call to git. */
  read(paths: readonly string[]): Content[] {
    const ids = paths.map((path) => this.files.get(path)!);
    const wanted = paths.filter((_, index) => !this.loose.has(ids[index]!));
    const stored = this.readBlobs(wanted);
    let next = 0;
    return ids.map((id) => this.loose.get(id) ?? stored[next++]!);
  }

  /** The text of a file, or nothing if it is absent or cannot be read. */
  text(path: string): string | undefined {
    const content = this.files.has(path) ? this.read([path])[0] : undefined;
    return content instanceof Uint8Array ? decode(content) : undefined;
  }

  /** The lines of a file; none if it cannot be read. */
  lines(path: string): readonly string[] {
    return remember(this.linesByPath, path, () => this.text(path)?.split("\n") ?? []);
  }

  /** Reads files ahead of `text` and `read`, to spare a call to git for each. */
  prefetch(paths: Iterable<string>): void {
    const present = [...paths].filter((path) => this.files.has(path));
    this.read(present).forEach((content, index) => this.loose.set(this.files.get(present[index]!)!, content));
  }

  private readBlobs(paths: readonly string[]): Content[] {
    if (paths.length === 0) return [];
    const request = paths.map((path) => `${this.files.get(path)}\n`).join("");
    const output = gitSync(this.repository!.root, ["cat-file", "--batch", "--buffer"], request);
    let at = 0;
    return paths.map((path) => {
      const start = output.indexOf(10, at) + 1;
      const [id, type, size] = output.toString("latin1", at, start - 1).split(" ");
      if (type !== "blob") {
        throw new HoldfastError(
          `The content of ${path} (object ${id}) is missing from the repository. Fetch it first.`,
        );
      }
      at = start + Number(size) + 1;
      return Number(size) > MAX_FILE_BYTES ? TOO_LARGE : output.subarray(start, at - 1);
    });
  }
}

const decoder = new TextDecoder();

/** Bytes as text, without a BOM and with `\n` line ends. */
export function decode(bytes: Uint8Array): string {
  return decoder.decode(bytes).replaceAll("\r\n", "\n");
}

export async function commitSnapshot(repository: Repository, commit: string): Promise<Snapshot> {
  const snapshot = new Snapshot(commit, repository);
  for (const record of records(await git(repository.root, ["ls-tree", "-r", "-z", "--full-tree", commit]))) {
    const tab = record.indexOf("\t");
    snapshot.add(record.slice(tab + 1), record.slice(0, 6), record.slice(record.lastIndexOf(" ", tab) + 1, tab));
  }
  return snapshot;
}

/** The paths whose content differs between two snapshots, in order. */
export function changedPaths(base: ReadonlyMap<string, string>, head: ReadonlyMap<string, string>): string[] {
  const paths: string[] = [];
  for (const [path, id] of head) if (base.get(path) !== id) paths.push(path);
  for (const path of base.keys()) if (!head.has(path)) paths.push(path);
  return paths.sort();
}
