import { spawn, spawnSync } from "node:child_process";
import { CLI, type Repository, repository } from "../support/repository.ts";

export const SHOP = {
  "price.ts": "export function net(price: number) {\n  return price * 0.8;\n}\n",
  "cart.ts": 'import { net } from "./price";\nexport function total(price: number) {\n  return net(price) + 5;\n}\n',
  "tax.ts": "export function rate() {\n  return 0.2;\n}\n",
  "bill.ts": 'import { rate } from "./tax";\nexport const due = rate();\n',
};

/** Each leaves a reference behind, which is an error. */
export const breakPrice = (repo: Repository) => repo.edit("price.ts", "function net", "function netPrice");
export const mendPrice = (repo: Repository) => repo.edit("price.ts", "function netPrice", "function net");
export const breakTax = (repo: Repository) => repo.edit("tax.ts", "function rate", "function taxRate");

const claudeLike = (events, cwd, session, own) => (stage) => ({
  session_id: session,
  transcript_path: "/transcripts/1.jsonl",
  cwd,
  hook_event_name: events[stage],
  ...own[stage],
});
const CLAUDE_EVENTS = { start: "SessionStart", edit: "PostToolUse", finish: "Stop" };

/** Each vendor's payloads and settings file, and where its replies hold each kind of message. */
export const AGENTS = {
  claude: {
    settings: ".claude/settings.json",
    events: CLAUDE_EVENTS,
    payload: (cwd, session) =>
      claudeLike(CLAUDE_EVENTS, cwd, session, {
        start: { source: "startup" },
        edit: { permission_mode: "default", tool_name: "Edit", tool_input: { file_path: `${cwd}/price.ts` } },
        finish: { permission_mode: "default", stop_hook_active: false, last_assistant_message: "Done." },
      }),
    informed: (reply) =>
      reply.hookSpecificOutput?.hookEventName === "PostToolUse" && reply.hookSpecificOutput.additionalContext,
    sentBack: (reply) => reply.decision === "block" && reply.reason,
    shown: (reply) => reply.systemMessage,
  },
  get codex() {
    return {
      ...this.claude,
      settings: ".codex/hooks.json",
      payload: (cwd, session) =>
        claudeLike(CLAUDE_EVENTS, cwd, session, {
          start: { source: "startup" },
          edit: { turn_id: "1", tool_name: "apply_patch", tool_input: { command: "*** Begin Patch" } },
          finish: { turn_id: "1", stop_hook_active: false, last_assistant_message: "Done." },
        }),
    };
  },
  cursor: {
    settings: ".cursor/hooks.json",
    events: { start: "sessionStart", edit: "postToolUse", finish: "stop" },
    payload: (cwd, session) => (stage) => ({
      conversation_id: session,
      cursor_version: "2.4.0",
      workspace_roots: [cwd],
      hook_event_name: AGENTS.cursor.events[stage],
      ...{ edit: { tool_name: "Write" }, finish: { status: "completed", loop_count: 0 } }[stage],
    }),
    informed: (reply) => reply.additional_context,
    sentBack: (reply) => reply.followup_message,
    shown: (reply) => reply.user_message,
  },
  gemini: {
    settings: ".gemini/settings.json",
    events: { start: "SessionStart", edit: "AfterTool", finish: "AfterAgent" },
    payload: (cwd, session) =>
      claudeLike(AGENTS.gemini.events, cwd, session, {
        start: { source: "startup" },
        edit: { tool_name: "replace", tool_input: {}, tool_response: {} },
        finish: { prompt: "Fix it", prompt_response: "Done.", stop_hook_active: false },
      }),
    informed: (reply) => reply.hookSpecificOutput?.additionalContext,
    sentBack: (reply) => reply.decision === "deny" && reply.reason,
    shown: (reply) => reply.systemMessage,
  },
  copilot: {
    settings: ".github/hooks/holdfast.json",
    events: { start: "sessionStart", edit: "postToolUse", finish: "agentStop" },
    payload: (cwd, sessionId) => (stage) => ({
      sessionId,
      timestamp: 1,
      cwd,
      ...{
        start: { source: "new" },
        edit: { toolName: "edit", toolArgs: {}, toolResult: { resultType: "success" } },
        finish: { transcriptPath: "/transcripts/1.jsonl", stopReason: "end_turn", stop_hook_active: false },
      }[stage],
    }),
    informed: (reply) => reply.additionalContext,
    sentBack: (reply) => reply.decision === "block" && reply.reason,
    shown: (reply) => reply.type === "progress" && reply.message,
  },
};

export function installed(files = SHOP, ...flags: string[]) {
  const repo = repository(files);
  const { status, stderr } = repo.holdfast("init", ...flags);
  if (status !== 0) throw new Error(stderr);
  repo.git("add", "--all");
  repo.git("commit", "--quiet", "--no-verify", "--message", "Set up Holdfast");
  return repo;
}

/** Plays an agent: runs the command that its settings hold for an event, with that event's payload. */
export function agentIn(repo: Repository, name = "claude", { session = "one", cwd = repo.root, env = {} } = {}) {
  const agent = AGENTS[name];
  return (stage: string, changes = {}) => {
    const [entry] = JSON.parse(repo.read(agent.settings)).hooks[agent.events[stage]];
    const { status, stdout } = spawnSync(entry.bash ?? entry.command ?? entry.hooks[0].command, {
      shell: true,
      cwd,
      env: { ...process.env, ...env },
      input: JSON.stringify({ ...agent.payload(cwd, session)(stage), ...changes }),
      encoding: "utf8",
    });
    if (status !== 0) throw new Error(`The hook exited ${status}.`);
    const reply = JSON.parse(stdout || "{}");
    const said = ["informed", "sentBack", "shown"].map((kind) => [kind, agent[kind](reply)]).filter(([, text]) => text);
    return said.length > 0 ? Object.fromEntries(said) : reply;
  };
}

/** A real `git commit`, with its hooks. */
export function commit(repo: Repository, args = ["--all"], env = {}, cwd = repo.root) {
  const options = { cwd, env: { ...process.env, ...env }, encoding: "utf8" } as const;
  const { status, stdout, stderr } = spawnSync("git", ["commit", "--quiet", "--message", "Work", ...args], options);
  return { status, output: stdout + stderr };
}

/** Runs a program without blocking, so that a server in this process can answer it. */
export function run(cwd: string, args: string[], env = {}, program = [process.execPath, CLI]) {
  const child = spawn(program[0], [...program.slice(1), ...args], { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => (output[name] += chunk));
  const ended = new Promise<typeof output & { status: number | null }>((resolve) =>
    child.on("close", (status) => resolve({ status, ...output })),
  );
  return Object.assign(ended, { child, output });
}
