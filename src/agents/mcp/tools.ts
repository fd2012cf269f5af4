/** The tools that the MCP server offers: one row each. */
import { z } from "zod";
import { runGate } from "../../gate/gate.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { query } from "../../insights/query/query.ts";
import type { Block } from "../../report/blocks.ts";
import { forAgent } from "../messages.ts";

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  title: string;
  description: string;
  input: Shape;
  run(workspace: Workspace, input: z.infer<z.ZodObject<Shape>>): Promise<Block[]>;
}

/** Infers the type of a row's input from its schema. */
const tool = <Shape extends z.ZodRawShape>(row: Tool<Shape>): Tool => row;

const symbol = z
  .string()
  .min(1)
  .max(1000)
  .describe("A name (total), a member (Cart.total), a file (src/cart.ts), or a name in a file (src/cart.ts#total).");
const depth = (usual: number): z.ZodDefault<z.ZodNumber> =>
  z.number().int().min(1).default(usual).describe("How many references away to look.");

export const TOOLS: Record<string, Tool> = {
  gate: tool({
    title: "Gate the change",
    description:
      "Judge the working tree, untracked files included, before you say that a task is done. Finds weakened, skipped " +
      "or deleted tests, broken references and broken architecture rules. Returns each finding with its place and " +
      "fix, what could not be checked, and last the verdict: BLOCK, REVIEW, UNDECIDED or PASS. It runs no tests.",
    input: {
      base: z
        .string()
        .optional()
        .describe("The revision to compare with. By default the main branch; HEAD judges only uncommitted work."),
    },
    run: async (workspace, { base }) => forAgent((await runGate(workspace, { base })).blocks),
  }),
  blast_radius: tool({
    title: "Blast radius",
    description:
      "Before you change a function, class or file, see what the change can reach: its users, then theirs, nearest " +
      "first, each with its place and the chain of references that leads to it.",
    input: { symbol, depth: depth(2) },
    run: async (workspace, input) => (await query(workspace, "blast-radius", input.symbol, input)).blocks,
  }),
  usages: tool({
    title: "Usages",
    description:
      "List each reference to a symbol, with its file and line, through aliases and re-exports. Unlike a text search " +
      "it leaves out namesakes and comments, and says which references it could not bind. Use it to rename or remove.",
    input: { symbol },
    run: async (workspace, input) => (await query(workspace, "usages", input.symbol, {})).blocks,
  }),
  dependencies: tool({
    title: "Dependencies",
    description:
      "List what a symbol or file uses: declarations in this repository, with their places, and outside packages.",
    input: { symbol, depth: depth(1) },
    run: async (workspace, input) => (await query(workspace, "deps", input.symbol, input)).blocks,
  }),
};
