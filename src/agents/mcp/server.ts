/** `holdfast mcp`: the tools over stdio. Each answer reads the tree as it is at that moment. */
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { ProjectOptions } from "../../graph/workspace.ts";
import type { Block } from "../../report/blocks.ts";
import { messageOf } from "../../report/error.ts";
import { renderWithin } from "../../report/render/shorten.ts";
import { printable, renderText } from "../../report/render/text.ts";
import { clip } from "../../report/words.ts";
import { StandingWorkspace } from "../standing.ts";
import { TOOLS } from "./tools.ts";

/** About 4,000 tokens. */
const MAX_ANSWER = 16_000;
const PARENT_CHECK_MS = 2000;
const INSTRUCTIONS =
  "Holdfast answers from a code graph of the working tree as it is now; nothing needs indexing or refreshing. " +
  "Ask context to find code, blast_radius before you change shared code, select_tests before you run tests, and gate before you finish.";

export async function serve(options: ProjectOptions): Promise<void> {
  const standing = new StandingWorkspace(options);
  const server = new McpServer({ name: "holdfast", version: HOLDFAST_VERSION }, { instructions: INSTRUCTIONS });
  for (const [name, { title, description, input, run }] of Object.entries(TOOLS)) {
    const annotations = { readOnlyHint: true, idempotentHint: true, openWorldHint: false };
    server.registerTool(name, { title, description, inputSchema: input, annotations }, (given) =>
      standing.use((workspace) => run(workspace, given)).then(resultOf, failureOf),
    );
  }
  await server.connect(new StdioServerTransport());
  // The process ends by itself once its input has closed and its answers are out. A client that dies may leave
  // the pipe open in another of its children.
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || process.exit(0), PARENT_CHECK_MS).unref();
}

function resultOf(answer: readonly Block[] | string): CallToolResult {
  const text =
    typeof answer === "string" ? answer : renderWithin(MAX_ANSWER, answer, (kept) => renderText(kept, false));
  return { content: [{ type: "text", text }] };
}

function failureOf(error: unknown): CallToolResult {
  return { isError: true, content: [{ type: "text", text: printable(clip(messageOf(error), 2000)) }] };
}
