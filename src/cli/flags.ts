/** The flags that commands share. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { FORMATS } from "../report/render/index.ts";

export interface OutputFlags {
  format?: string;
  json?: boolean;
  output?: string;
}

export interface ProjectFlags extends OutputFlags {
  project?: string;
  head?: string;
  cache: boolean;
}

export interface GateFlags extends ProjectFlags {
  base?: string;
  approve?: string;
  strict?: boolean;
}

/** The first of `formats` is the default. */
export function withOutputFlags(command: Command, formats: readonly string[] = FORMATS): Command {
  return command
    .addOption(new Option("--format <format>", "how to print the result").choices(formats).default(formats[0]))
    .option("--json", "the same as --format json")
    .option("-o, --output <file>", "write the result to a file");
}

export function withPlaceFlags(command: Command): Command {
  return command
    .option("--project <path>", "the project's folder (default: the nearest with a holdfast.toml, else the git root)")
    .option("--no-cache", "neither read nor write the cache");
}

export function withProjectFlags(command: Command, formats?: readonly string[]): Command {
  withPlaceFlags(command).option("--head <rev>", "a revision, staged or worktree (default: worktree)");
  return withOutputFlags(command, formats);
}

export function withGateFlags(command: Command): Command {
  command
    .option("--base <rev>", "compare with the merge base of this and the head (default: the main branch)")
    .addOption(new Option("--approve <digest>", "accept the findings that this digest covers").env("HOLDFAST_APPROVE"))
    .option("--strict", "fail on warnings and undecided too");
  return withProjectFlags(command);
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

/** For a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The group of this name, such as `graph`, made on first use. */
export function group(parent: Command, name: string, description: string): Command {
  return parent.commands.find((command) => command.name() === name) ?? parent.command(name).description(description);
}
