/** The edits that `init` means to make. Nothing is written until all of them are known. */
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, relative, sep } from "node:path";
import type { Repository } from "../../repo/repository.ts";
import { MAX_FILE_BYTES } from "../../repo/snapshot.ts";
import { HoldfastError } from "../../report/error.ts";
import { digestOf } from "../../report/report.ts";
import { readState, statePath, writeState } from "../state.ts";

export interface Step {
  /** From the repository's root. */
  file: string;
  action: "create" | "update" | "remove" | "move" | "keep";
  what: string;
}

/** What a file held before `init` edited it, so that `--uninstall` can restore it exactly. */
interface Receipt {
  before?: string;
  after: string;
}

/** Takes and gives text without a BOM and with `\n` line ends. No text means no file. */
export type Rewrite = (text: string | undefined) => string | undefined;

const BOM = "\uFEFF";

export function nameOf({ root }: Repository, path: string): string {
  return relative(root, path).replaceAll(sep, "/");
}

function readRaw(repository: Repository, path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.isFile() && stats.size <= MAX_FILE_BYTES) {
      return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
    }
  } catch {
    // The error below covers each cause.
  }
  throw new HoldfastError(`${nameOf(repository, path)} cannot be read. It must be a UTF-8 text file under 8 MB.`);
}

function normalised(raw: string | undefined): string | undefined {
  return raw?.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

export function readText(repository: Repository, path: string): string | undefined {
  return normalised(readRaw(repository, path));
}

/** Keeps the file's BOM and line ends. */
function rewritten(raw: string | undefined, rewrite: Rewrite): string | undefined {
  const text = rewrite(normalised(raw));
  if (text === normalised(raw)) return raw;
  if (text === undefined || raw === undefined) return text;
  const crlf = raw.split("\r\n").length > raw.split(/(?<!\r)\n/).length;
  return (raw.startsWith(BOM) ? BOM : "") + (crlf ? text.replaceAll("\n", "\r\n") : text);
}

export class Plan {
  readonly steps: Step[] = [];
  /** What is left for the user to do. */
  readonly notes: string[] = [];
  private readonly writes: { file: string; run(): void }[] = [];
  private readonly receipts: Record<string, Receipt | undefined>;

  constructor(readonly repository: Repository) {
    this.receipts = readState<Record<string, Receipt>>(this.receiptsFile) ?? {};
  }

  private get receiptsFile(): string {
    return statePath(this.repository, "receipts.json");
  }

  /** `replace` is for a path that an earlier step has vacated. */
  install(path: string, what: string, rewrite: Rewrite, { executable = false, replace = false } = {}): void {
    const raw = replace ? undefined : readRaw(this.repository, path);
    const result = rewritten(raw, rewrite);
    if (result !== raw) this.receipts[path] = { before: this.original(path, raw), after: digestOf(result ?? null) };
    this.change(path, what, raw, result, executable);
  }

  /** Restores a file that nobody has edited since, and takes only Holdfast's part out of any other. */
  uninstall(path: string, what: string, rewrite: Rewrite): Step["action"] {
    const raw = readRaw(this.repository, path);
    if (raw === undefined) return "keep";
    const result = rewritten(this.original(path, raw), rewrite);
    delete this.receipts[path];
    return result === raw ? "keep" : this.change(path, what, raw, result, false);
  }

  move(from: string, to: string, what: string): void {
    const file = nameOf(this.repository, from);
    this.steps.push({ file, action: "move", what });
    this.writes.push({ file, run: () => renameSync(from, to) });
  }

  apply(): void {
    const receipts = {
      file: nameOf(this.repository, this.receiptsFile),
      run: () => writeState(this.receiptsFile, this.receipts),
    };
    for (const { file, run } of this.writes.length > 0 ? [...this.writes, receipts] : []) {
      try {
        run();
      } catch (error) {
        throw new HoldfastError(
          `${file} could not be written (${(error as NodeJS.ErrnoException).code}). Mend that and run init again.`,
        );
      }
    }
  }

  private original(path: string, raw: string | undefined): string | undefined {
    const receipt = this.receipts[path];
    return receipt?.after === digestOf(raw ?? null) ? receipt.before : raw;
  }

  private change(
    path: string,
    what: string,
    raw: string | undefined,
    result: string | undefined,
    executable: boolean,
  ): Step["action"] {
    const action = result === raw ? "keep" : raw === undefined ? "create" : result === undefined ? "remove" : "update";
    const file = nameOf(this.repository, path);
    this.steps.push({ file, action, what });
    if (action !== "keep")
      this.writes.push({ file, run: () => (result === undefined ? remove(path) : write(path, result, executable)) });
    return action;
  }
}

/** Replaces a file in one step, keeping its mode and any link that leads to it. */
function write(path: string, text: string, executable: boolean): void {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const draft = `${target}.holdfast-${process.pid}`;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(draft, text, { mode: executable ? 0o777 : 0o666 });
  if (exists) chmodSync(draft, statSync(target).mode);
  renameSync(draft, target);
}

function remove(path: string): void {
  rmSync(path);
  try {
    for (let folder = dirname(path); !folder.endsWith(`.git${sep}hooks`); folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // This folder holds something else.
  }
}
