/** Each agent's hook protocol. */

export type Stage = "start" | "edit" | "finish";
export type Payload = Record<string, unknown>;

export interface Vendor {
  title: string;
  /** The file that holds its hooks, from the repository's root. */
  settings: string;
  /** Files that show that a repository is used with it, and the name of its program. */
  signs: string[];
  program: string;
  events: Record<Stage, string>;
  /** The names of its tools that edit files. */
  editTools: string;
  /** Keys that its settings file must have. */
  preamble?: Record<string, unknown>;
  /** One item in an event's list. */
  entry(command: string, matcher: string | undefined): object;
  /** Its replies: add to what the agent knows, refuse to let it finish, and show something to the user. */
  inform(text: string): object;
  sendBack(text: string): object;
  showUser(text: string): object;
}

/** Twice Holdfast's own deadline, so that Holdfast is the one to say that time ran out. */
const TIMEOUT_SECONDS = 120;

const grouped = (timeout: number) => (command: string, matcher: string | undefined) => ({
  matcher,
  hooks: [{ type: "command", command, timeout }],
});
const context = (hookEventName: string) => (additionalContext: string) => ({
  hookSpecificOutput: { hookEventName, additionalContext },
});

const CLAUDE_PROTOCOL = {
  events: { start: "SessionStart", edit: "PostToolUse", finish: "Stop" },
  entry: grouped(TIMEOUT_SECONDS),
  inform: context("PostToolUse"),
  sendBack: (reason: string) => ({ decision: "block", reason }),
  showUser: (systemMessage: string) => ({ systemMessage }),
};

export const VENDORS = {
  claude: {
    ...CLAUDE_PROTOCOL,
    title: "Claude Code",
    settings: ".claude/settings.json",
    signs: [".claude", "CLAUDE.md"],
    program: "claude",
    editTools: "Edit|Write|MultiEdit|NotebookEdit",
  },
  codex: {
    ...CLAUDE_PROTOCOL,
    title: "Codex",
    settings: ".codex/hooks.json",
    signs: [".codex", "AGENTS.md"],
    program: "codex",
    editTools: "apply_patch|Edit|Write",
  },
  cursor: {
    title: "Cursor",
    settings: ".cursor/hooks.json",
    signs: [".cursor", ".cursorrules"],
    program: "cursor",
    // `afterFileEdit` cannot answer the agent.
    events: { start: "sessionStart", edit: "postToolUse", finish: "stop" },
    editTools: "Write|Edit|StrReplace|Delete",
    preamble: { version: 1 },
    entry: (command, matcher) => ({ command, matcher, timeout: TIMEOUT_SECONDS }),
    inform: (text) => ({ additional_context: text }),
    sendBack: (text) => ({ followup_message: text }),
    showUser: (text) => ({ user_message: text }),
  },
  gemini: {
    ...CLAUDE_PROTOCOL,
    title: "Gemini CLI",
    settings: ".gemini/settings.json",
    signs: [".gemini", "GEMINI.md"],
    program: "gemini",
    events: { start: "SessionStart", edit: "AfterTool", finish: "AfterAgent" },
    editTools: "write_file|replace",
    entry: grouped(TIMEOUT_SECONDS * 1000),
    inform: context("AfterTool"),
    sendBack: (reason) => ({ decision: "deny", reason }),
  },
  copilot: {
    title: "Copilot",
    settings: ".github/hooks/holdfast.json",
    signs: [".github/hooks", ".github/copilot", ".github/copilot-instructions.md"],
    program: "copilot",
    events: { start: "sessionStart", edit: "postToolUse", finish: "agentStop" },
    editTools: "create|edit|str_replace_editor|apply_patch",
    preamble: { version: 1 },
    entry: (bash, matcher) => ({ type: "command", matcher, bash, timeoutSec: TIMEOUT_SECONDS }),
    // The CLI reads the top level and shows progress lines. VS Code reads the fields that Claude Code does.
    inform: (text) => ({ additionalContext: text, ...CLAUDE_PROTOCOL.inform(text) }),
    sendBack: (reason) => ({
      decision: "block",
      reason,
      hookSpecificOutput: { hookEventName: "Stop", decision: "block", reason },
    }),
    showUser: (text) => ({ type: "progress", message: text, systemMessage: text }),
  },
} satisfies Record<string, Vendor>;

export type VendorName = keyof typeof VENDORS;
export const VENDOR_NAMES = Object.keys(VENDORS) as VendorName[];
export const STAGES: readonly Stage[] = ["start", "edit", "finish"];

/** A name, or its longer form such as `claude-code`. */
export function vendorNamed(name: string): VendorName | undefined {
  return VENDOR_NAMES.find((known) => known === name.toLowerCase().replace(/^github-|-(code|cli)$/g, ""));
}

/** Cursor and Copilot also run the hooks in Claude Code's settings. */
export function callerOf(name: VendorName, payload: Payload): VendorName {
  if (name !== "claude") return name;
  if ("cursor_version" in payload || "workspace_roots" in payload) return "cursor";
  return "sessionId" in payload || ("timestamp" in payload && process.env.COPILOT_PROJECT_DIR) ? "copilot" : name;
}

export interface HookEvent {
  /** Absent for an event that Holdfast has no part in. */
  stage?: Stage;
  session: string;
  folder?: string;
  /** The agent is running only because a hook sent it back. */
  continued: boolean;
}

export function eventOf(payload: Payload): HookEvent {
  const text = (...values: unknown[]): string | undefined =>
    values.find((value): value is string => typeof value === "string" && value !== "");
  const roots = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
  // A hook must not restart an agent that the user has stopped.
  const interrupted = payload.status === "aborted" || payload.status === "error";
  return {
    stage: interrupted ? undefined : stageOf(text(payload.hook_event_name, payload.hookEventName), payload),
    session: text(payload.conversation_id, payload.session_id, payload.sessionId) ?? "",
    folder: text(
      roots.find((root) => root === process.cwd()),
      roots[0],
      payload.cwd,
    ),
    continued: payload.stop_hook_active === true || Number(payload.loop_count) > 0,
  };
}

/** Copilot's own payloads do not name their event. */
function stageOf(event: string | undefined, payload: Payload): Stage | undefined {
  if (event) return STAGES.find((stage) => VENDOR_NAMES.some((name) => VENDORS[name].events[stage] === event));
  if ("source" in payload) return "start";
  return "toolName" in payload || "tool_name" in payload ? "edit" : "finish";
}
