// Installs the packed package, runs init in a fresh clone, and replaces FROM with TO in TEST_FILE. A real commit and
// each agent's finishing hook must stop that, and all must be clear once the test is restored.
// Usage: node bench/agents/end-to-end.js REPOSITORY TEST_FILE FROM TO
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, cloneOf, commandFor, scratch } from "./shared.js";

const [repository, file, from, to] = process.argv.slice(2);
const [cwd, home] = [cloneOf(repository), scratch()];
const stop = (event, more) => ({
  session_id: "1",
  transcript_path: "",
  cwd,
  hook_event_name: event,
  stop_hook_active: false,
  ...more,
});
const AGENTS = {
  claude: [".claude/settings.json", "Stop", stop("Stop", { permission_mode: "default" })],
  codex: [".codex/hooks.json", "Stop", stop("Stop", { turn_id: "1" })],
  gemini: [".gemini/settings.json", "AfterAgent", stop("AfterAgent", { prompt: "", prompt_response: "" })],
  cursor: [
    ".cursor/hooks.json",
    "stop",
    { conversation_id: "1", workspace_roots: [cwd], hook_event_name: "stop", status: "completed", loop_count: 0 },
  ],
  copilot: [
    ".github/hooks/holdfast.json",
    "agentStop",
    { sessionId: "1", timestamp: 1, cwd, stopReason: "end_turn", stop_hook_active: false },
  ],
};

function outcomes() {
  const replies = Object.entries(AGENTS).map(([name, [settings, event, payload]]) => {
    const stdout = execFileSync("sh", ["-c", commandFor(cwd, settings, event)], {
      cwd,
      input: JSON.stringify(payload),
      encoding: "utf8",
    });
    const { decision, followup_message: followUp } = JSON.parse(stdout || "{}");
    return [name, decision || followUp ? "stopped" : stdout || "clear"];
  });
  execFileSync("git", ["add", "--all"], { cwd });
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  const { status, stderr } = spawnSync("git", [...identity, "commit", "--quiet", "--message", "Work"], {
    cwd,
    encoding: "utf8",
  });
  return {
    ...Object.fromEntries(replies),
    git: status !== 0 && stderr.includes("BLOCK") ? "stopped" : stderr || "clear",
  };
}

const tarball = execFileSync("npm", ["pack", "--silent", "--pack-destination", home], {
  cwd: CHECKOUT,
  encoding: "utf8",
})
  .trim()
  .split("\n")
  .at(-1);
execFileSync("npm", ["install", "--silent", "--no-audit", "--no-fund", "--prefix", home, join(home, tarball)]);
execFileSync(join(home, "node_modules/.bin/holdfast"), ["init", "--agents", "all"], { cwd });

const original = readFileSync(join(cwd, file), "utf8");
if (!original.includes(from)) throw new Error(`${file} does not contain ${from}`);
writeFileSync(
  join(cwd, file),
  original.replace(from, () => to),
);
const weakened = outcomes();
writeFileSync(join(cwd, file), original);
const restored = outcomes();
console.table({ weakened, restored });
const all = (results, expected) => Object.values(results).every((result) => result === expected);
process.exitCode = all(weakened, "stopped") && all(restored, "clear") ? 0 : 1;
