/** The tools that the MCP server offers: one row each. */
import { z } from "zod";
import { runGate } from "../../gate/gate.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { query } from "../../insights/query/query.ts";
import { selectTests } from "../../insights/select/select.ts";
import { whatIf } from "../../insights/whatif/whatif.ts";
import type { Block } from "../../report/blocks.ts";
import { forAgent } from "../messages.ts";

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  title: string;
  description: string;
  input: Shape;
  /** Plain text is sent as it is, so it must keep to a limit of its own. */
  run(workspace: Workspace, input: z.infer<z.ZodObject<Shape>>): Promise<Block[] | string>;
}

/** Infers the type of a row's input from its schema. */
const tool = <Shape extends z.ZodRawShape>(row: Tool<Shape>): Tool => row;

const symbol = z
  .string()
  .min(1)
  .max(1000)
  .describe("A name (total), a member (Cart.total), a file (src/cart.ts), or a name in a file (src/cart.ts#total).");
const base = z
  .string()
  .optional()
  .describe("The revision to compare with. By default the main branch; HEAD takes only uncommitted work.");
const depth = (usual: number): z.ZodDefault<z.ZodNumber> =>
  z.number().int().min(1).default(usual).describe("How many references away to look.");

export const TOOLS: Record<string, Tool> = {
  gate: tool({
    title: "Gate the change",
    description:
      "Judge the working tree, untracked files included, before you say that a task is done. Finds weakened, skipped " +
      "or deleted tests, broken references and broken architecture rules. Returns each finding with its place and " +
      "fix, what could not be checked, and last the verdict: BLOCK, REVIEW, UNDECIDED or PASS. It runs no tests.",
    input: { base },
    run: async (workspace, input) => forAgent((await runGate(workspace, { base: input.base })).blocks),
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
  select_tests: tool({
    title: "Select tests",
    description:
      "Name the tests that your change can affect, each with the chain that leads to it; the others cannot fail " +
      "because of it. With a symbol, name those that an edit to it can affect. It says when the whole suite must run.",
    input: { symbol: symbol.optional(), base },
    run: async (workspace, input) => (await selectTests(workspace, input)).blocks,
  }),
  what_if: tool({
    title: "What if",
    description:
      "When you plan a change, see which other files you will probably have to edit (ranked from history, the graph " +
      "and names), which tests to run, and what uses it and is used by it.",
    input: { symbol, depth: depth(1) },
    run: async (workspace, input) =>
      (await whatIf(workspace, { change: [input.symbol], depth: input.depth, both: true })).blocks,
  }),
  spec_status: tool({
    title: "Spec status",
    description:
      "List the subjects of this project's specs, with the tests that prove each and the functions that it watches. " +
      "Use it before you change behaviour that a spec may describe.",
    input: {},
    run: async (workspace) => {
      const { specStatus } = await import("../../insights/spec/status.ts");
      return (await specStatus(workspace, {})).blocks;
    },
  }),
  context: tool({
    title: "Context",
    description:
      "Get the source that answers a question about the code, within a budget of tokens, instead of reading whole " +
      "files. Each passage follows `## path` and `@line`; `…` marks lines left out.",
    input: {
      question: z.string().min(1).describe("In words, with any names that you know."),
      budget: z.number().int().min(100).max(20_000).default(4000).describe("The most tokens to return."),
    },
    run: async (workspace, { question, budget }) => {
      const { contextFor, NOTHING_FOUND } = await import("../../insights/context/context.ts");
      return (await contextFor(workspace, question, { budget })).text || NOTHING_FOUND;
    },
  }),
};
