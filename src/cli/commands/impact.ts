import type { Command } from "commander";
import { FORMATS } from "../../report/render/index.ts";
import { printable } from "../../report/render/text.ts";
import { group, type ProjectFlags, withProjectFlags } from "../flags.ts";
import { formatOf, inProject, print, write } from "../output.ts";

const INCOMPLETE = 3;

async function select(symbol: string | undefined, flags: ProjectFlags & { files?: boolean }): Promise<void> {
  const { selectTests } = await import("../../insights/select/select.ts");
  const view = await inProject(flags, (workspace) => selectTests(workspace, { ...flags, symbol }));
  const { complete, files, unchecked } = view.report;
  if (flags.files || formatOf(flags) === "files") {
    for (const { what, why } of unchecked) process.stderr.write(`holdfast: ${printable(`${what}: ${why}`)}\n`);
    // A runner must not take a file's name for an option.
    write(files.map((file) => `${printable(file.replace(/^-/, "./-"))}\n`).join(""), flags);
  } else await print(view, flags);
  if (!complete) process.exitCode = INCOMPLETE;
}

export function addImpactCommands(program: Command): void {
  program.commandsGroup("Tests:");
  withProjectFlags(group(program, "test", "choose and run tests").command("select"), [...FORMATS, "files"])
    .description("name the tests that a change can affect; exits 3 if it had to select them all")
    .argument("[symbol]", "select for an edit to this name, Type.member, path or path#name instead")
    .option("--base <rev>", "compare with the merge base of this and the head (default: the main branch)")
    .option("--files", "print only the test files, one a line (the same as --format files)")
    .action(select);
}
