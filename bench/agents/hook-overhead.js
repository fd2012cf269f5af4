// Times each installed hook command against the same gate run directly, in turns, with FILE edited.
// Usage: node bench/agents/hook-overhead.js REPOSITORY FILE [RUNS]
import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, cloneOf, commandFor, quantile, timed } from "./shared.js";

const [repository, file, runs = 30] = process.argv.slice(2);
const cwd = cloneOf(repository);

function run(program, args, input) {
  const output = execFileSync(program, args, { cwd, input, encoding: "utf8", stdio: "pipe" });
  if (output.includes("nothing was checked")) throw new Error(output);
}

function agentHook(event) {
  const command = commandFor(cwd, ".claude/settings.json", event);
  return () => run("sh", ["-c", command], JSON.stringify({ session_id: "bench", cwd, hook_event_name: event }));
}

const gate = (head) => () => run(process.execPath, [CLI, "gate", "--base", "HEAD", "--head", head]);

run(process.execPath, [CLI, "init", "--agents", "claude"]);
agentHook("SessionStart")();
appendFileSync(join(cwd, file), "\n");
run("git", ["add", "--all"]);

const rows = {};
for (const [name, hook, direct] of [
  ["after an edit", agentHook("PostToolUse"), gate("worktree")],
  ["before finishing", agentHook("Stop"), gate("worktree")],
  ["pre-commit", () => run("sh", ["-c", "exec .git/hooks/pre-commit 2>&1"]), gate("staged")],
]) {
  const pairs = [];
  for (let turn = 0; turn <= runs; turn++) pairs.push([await timed(direct), await timed(hook)]);
  const median = (of) => quantile(pairs.slice(1).map(of), 0.5);
  rows[name] = {
    "gate ms": median(([own]) => own),
    "hook ms": median(([, hooked]) => hooked),
    "added ms": median(([own, hooked]) => hooked - own),
  };
}
console.table(rows);
