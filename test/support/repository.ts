import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const CLI = resolve(import.meta.dirname, "../../dist/holdfast.js");

/** Content by path; `null` deletes the file. */
export type Files = Record<string, string | Uint8Array | null>;

/** A folder that is removed when the test ends. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "holdfast-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs the built CLI. */
export function holdfast(cwd: string, args: string[], options: { env?: NodeJS.ProcessEnv; input?: string } = {}) {
  const env = { ...process.env, ...options.env };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    env,
    input: options.input,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return { status, stdout, stderr };
}

export class Repository {
  constructor(readonly root = temporaryFolder()) {}

  git(...args: string[]) {
    return execFileSync("git", args, { cwd: this.root, encoding: "utf8", stdio: "pipe" }).trim();
  }

  read(path: string) {
    return readFileSync(join(this.root, path), "utf8");
  }

  write(files: Files) {
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.root, path);
      mkdirSync(dirname(file), { recursive: true });
      if (content === null) rmSync(file, { recursive: true });
      else writeFileSync(file, content);
    }
    return this;
  }

  /** Replaces text that must be there. */
  edit(path: string, from: string, to: string) {
    const text = this.read(path);
    if (!text.includes(from)) throw new Error(`${path} does not contain ${from}`);
    return this.write({ [path]: text.replace(from, () => to) });
  }

  commit(files: Files = {}, message = "Change") {
    this.write(files).git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", message);
    return this;
  }

  holdfast(...args: string[]) {
    return holdfast(this.root, args);
  }
}

/** A real repository on the branch `main`, with `files` as its first commit if they are given. */
export function repository(files?: Files) {
  const created = new Repository();
  created.git("init", "--quiet", "--template=", "--initial-branch=main");
  return files ? created.commit(files) : created;
}
