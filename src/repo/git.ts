import { execFile, spawnSync } from "node:child_process";
import { HoldfastError } from "../report/error.ts";

export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

// No locks, no file-system monitor of the user's, and no fetch of the objects that a partial clone lacks.
const SAFE_OPTIONS = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"];

function spawnOptions(cwd: string): { cwd: string; env: NodeJS.ProcessEnv; maxBuffer: number } {
  const env = { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };
  return { cwd, env, maxBuffer: Infinity };
}

/** Runs git and reports how it ended. */
export function tryGit(cwd: string, args: readonly string[], input?: string): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = execFile("git", [...SAFE_OPTIONS, ...args], spawnOptions(cwd), (error, stdout, stderr) => {
      if (error?.code === "ENOENT") reject(new HoldfastError("git was not found. Install it and put it on PATH."));
      else resolve({ ok: !error, stdout, stderr });
    });
    // Git may end before it reads its input; its exit status tells why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Runs git and returns its output, or fails with git's own reason. */
export async function git(cwd: string, args: readonly string[], input?: string): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(cwd, args, input);
  if (!ok) throw gitFailure(stderr);
  return stdout;
}

export function gitSync(cwd: string, args: readonly string[], input?: string | Buffer): Buffer {
  const result = spawnSync("git", [...SAFE_OPTIONS, ...args], { ...spawnOptions(cwd), input });
  if (result.status !== 0) throw gitFailure(result.error?.message ?? result.stderr.toString());
  return result.stdout;
}

export function gitFailure(stderr: string): HoldfastError {
  const lines = stderr.trim().split("\n");
  const reason = lines.find((line) => /^(fatal|error):/.test(line)) ?? lines[0]!;
  const hint = /object|promisor|corrupt/.test(reason) ? " Run `git fsck`, and fetch what is missing." : "";
  return new HoldfastError(`git failed: ${reason.replace(/^(fatal|error): |\.$/g, "")}.${hint}`);
}

/** The records of git's `-z` output. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
