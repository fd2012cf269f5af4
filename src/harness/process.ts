/** Starts a program, follows what it writes, and ends it with all that it started. */
import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import { groupBy } from "../report/collections.ts";
import type { ExecOptions, Exit } from "./model.ts";

const POLL_MS = 100;
const GRACE_MS = 1500;
const KEPT_LINES = 60;
const MAX_LINE = 1 << 22;
/** A git hook sets the first four, and Node's test runner the last. They would mislead the project's tests. */
const INHERITED = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX", "NODE_TEST_CONTEXT"];
/** Toolchain managers must not fetch a toolchain. */
export const NO_DOWNLOADS = { GOTOOLCHAIN: "local", RUSTUP_AUTO_INSTALL: "0" };

/** Reads the lines that are added to a file. */
class Tail {
  private readonly descriptor: number;
  private readonly decoder = new StringDecoder();
  private readonly buffer = Buffer.allocUnsafe(1 << 16);
  private rest = "";

  constructor(
    file: string,
    private readonly onLine: (line: string) => void,
  ) {
    closeSync(openSync(file, "a"));
    this.descriptor = openSync(file, "r");
  }

  read(): void {
    for (let size; (size = readSync(this.descriptor, this.buffer)) > 0;) {
      const lines = this.decoder.write(this.buffer.subarray(0, size)).split("\n");
      lines[0] = this.rest.length < MAX_LINE ? this.rest + lines[0] : this.rest;
      this.rest = lines.pop()!;
      for (const line of lines) this.onLine(stripVTControlCharacters(line).trimEnd());
    }
  }

  close(): void {
    this.read();
    if (this.rest) this.onLine(this.rest);
    closeSync(this.descriptor);
  }
}

/** Output goes to one file: it keeps the order of both streams, and no stray child can hold it open against us. */
export async function execute(
  [program, ...args]: readonly string[],
  { cwd, scratch, signal }: { cwd: string; scratch: string; signal: AbortSignal },
  { env: extra, onLine, follow }: ExecOptions = {},
): Promise<Exit> {
  if (signal.aborted) return { code: null, output: "", seconds: 0 };
  const [log, started, kept] = [join(scratch, `${randomUUID()}.log`), performance.now(), [] as string[]];
  const keep = (line: string): void => {
    if (kept.push(line.slice(0, 2000)) > KEPT_LINES) kept.shift();
    if (!follow) onLine?.(line);
  };
  const tails = [new Tail(log, keep), ...(follow && onLine ? [new Tail(follow, onLine)] : [])];
  const env: NodeJS.ProcessEnv = { ...process.env, ...NO_DOWNLOADS, PWD: cwd, ...extra };
  for (const name of INHERITED) delete env[name];
  const output = openSync(log, "a");
  const child = spawn(program!, args, {
    cwd,
    env,
    stdio: ["ignore", output, output],
    detached: process.platform !== "win32",
  });
  closeSync(output);
  let [doomed, grace]: [number[], NodeJS.Timeout?] = [[]];
  const stop = (): void => {
    if (child.pid === undefined) return;
    if (process.platform === "win32") return void spawnSync("taskkill", ["/pid", `${child.pid}`, "/t", "/f"]);
    doomed = [-child.pid, ...descendantsOf(child.pid)];
    send(doomed, "SIGTERM");
    grace = setTimeout(() => send(doomed, "SIGKILL"), GRACE_MS);
  };
  signal.addEventListener("abort", stop);
  const poll = setInterval(() => tails.forEach((tail) => tail.read()), POLL_MS);
  const code = await new Promise<number | null>((resolve) => {
    child.on("exit", resolve).on("error", (error: NodeJS.ErrnoException) => {
      keep(`${program} could not be started (${error.code}).`);
      resolve(null);
    });
  });
  signal.removeEventListener("abort", stop);
  clearInterval(poll);
  clearTimeout(grace);
  send(doomed, "SIGKILL");
  for (const tail of tails) tail.close();
  return { code, output: kept.join("\n").trim(), seconds: (performance.now() - started) / 1000 };
}

function send(ids: readonly number[], signal: NodeJS.Signals): void {
  for (const id of ids) {
    try {
      process.kill(id, signal);
    } catch {
      // It has ended already.
    }
  }
}

/** Some engines give each test a process group of its own, so the engine's group is not enough. */
function descendantsOf(root: number): number[] {
  const children = groupBy(processTable(), ([, parent]) => parent);
  const found = new Set([root]);
  for (const id of found) for (const [child] of children.get(id) ?? []) found.add(child!);
  return [...found].slice(1);
}

/** Each process with its parent. */
function processTable(): number[][] {
  if (!existsSync("/proc/self/stat")) {
    const listed = spawnSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).stdout ?? "";
    return listed.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  }
  return readdirSync("/proc")
    .filter(Number)
    .flatMap((id) => {
      try {
        const stat = readFileSync(`/proc/${id}/stat`, "latin1");
        return [[Number(id), Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2])]];
      } catch {
        return [];
      }
    });
}
