import { type Command, Option } from "commander";
import type { BacktestOptions } from "../../insights/whatif/backtest.ts";
import type { WhatIfOptions } from "../../insights/whatif/whatif.ts";
import { FORMATS } from "../../report/render/index.ts";
import { printable } from "../../report/render/text.ts";
import type { Unchecked } from "../../report/report.ts";
import { collect, group, positiveInteger, type ProjectFlags, withProjectFlags } from "../flags.ts";
import { formatOf, inProject, print, write } from "../output.ts";

const INCOMPLETE = 3;

async function select(symbol: string | undefined, flags: ProjectFlags & { files?: boolean }): Promise<void> {
  const { selectTests } = await import("../../insights/select/select.ts");
  const view = await inProject(flags, (workspace) => selectTests(workspace, { ...flags, symbol }));
  const { complete, files, unchecked } = view.report;
  if (flags.files || formatOf(flags) === "files") {
    warnOf(unchecked);
    // A runner must not take a file's name for an option.
    write(files.map((file) => `${printable(file.replace(/^-/, "./-"))}\n`).join(""), flags);
  } else await print(view, flags);
  if (!complete) process.exitCode = INCOMPLETE;
}

async function simulate(flags: ProjectFlags & Partial<WhatIfOptions & BacktestOptions>): Promise<void> {
  const { change = [], backtest: commits } = flags;
  if (commits === undefined) {
    const { whatIf } = await import("../../insights/whatif/whatif.ts");
    return print(await inProject(flags, (workspace) => whatIf(workspace, { ...flags, change })), flags);
  }
  const { backtest } = await import("../../insights/whatif/backtest.ts");
  await print(await inProject(flags, (workspace) => backtest(workspace, { ...flags, backtest: commits })), flags);
}

async function answer(words: string[], flags: ProjectFlags): Promise<void> {
  const { contextFor, NOTHING_FOUND } = await import("../../insights/context/context.ts");
  const report = await inProject(flags, (workspace) => contextFor(workspace, words.join(" "), flags));
  if (formatOf(flags) === "json") return print({ report, blocks: [] }, flags);
  // Only the source goes to stdout, so that the budget holds for all of it.
  warnOf(report.unchecked);
  if (report.text === "") process.stderr.write(`holdfast: ${NOTHING_FOUND}\n`);
  write(report.text, flags);
}

function warnOf(unchecked: readonly Unchecked[]): void {
  for (const { what, why } of unchecked) process.stderr.write(`holdfast: ${printable(`${what}: ${why}`)}\n`);
}

function addContextCommands(program: Command): void {
  const context = program
    .command("context")
    .description("print the source that answers a question, within a budget of tokens")
    .usage('"QUESTION" [--budget TOKENS] | observe QUESTIONS.json');
  withProjectFlags(context.command("ask", { isDefault: true }), ["text", "json"])
    .description('the default: holdfast context "how is tax added?" --budget 2000')
    .argument("<question...>", "in words, with any names that you know")
    .option("--budget <tokens>", "the most tokens to print (default: 4000)", positiveInteger)
    .action(answer);
  withProjectFlags(context.command("observe"))
    .description("measure recall and cost on a set of questions, at several budgets")
    .argument("<questions>", 'a JSON file: [{"question": "…", "expect": ["symbol"]}]')
    .option("--budgets <tokens>", "separated by commas (default: 500,1000,2000,4000)", (text) =>
      text
        .trim()
        .split(/[\s,]+/)
        .map(positiveInteger),
    )
    .option("--record", "append the run to .holdfast/context/observatory.jsonl, and flag what got worse")
    .action(async (file: string, flags: ProjectFlags) => {
      const { observe } = await import("../../insights/context/observe.ts");
      await print(await inProject(flags, (workspace) => observe(workspace, file, flags)), flags);
    });
}

export function addImpactCommands(program: Command): void {
  withProjectFlags(group(program, "graph", "").command("whatif"))
    .description("simulate a change: what it reaches, which tests to run, and what else you will edit")
    .option("--change <file-or-symbol>", "what changes; repeatable", collect)
    .option("--both", "also follow dependencies, and rank the files likely to be edited too")
    .option("--depth <n>", "how many references away to look (default: 3, and 1 in a backtest)", positiveInteger)
    .addOption(
      new Option("--backtest <n>", "measure the answers on the last n eligible commits")
        .argParser(positiveInteger)
        .conflicts("change"),
    )
    .action(simulate);
  addContextCommands(program);
  program.commandsGroup("Tests:");
  withProjectFlags(group(program, "test", "choose and run tests").command("select"), [...FORMATS, "files"])
    .description("name the tests that a change can affect; exits 3 if it had to select them all")
    .argument("[symbol]", "select for an edit to this name, Type.member, path or path#name instead")
    .option("--base <rev>", "compare with the merge base of this and the head (default: the main branch)")
    .option("--files", "print only the test files, one a line (the same as --format files)")
    .action(select);
}
