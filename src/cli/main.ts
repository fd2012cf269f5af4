#!/usr/bin/env node
import { CommanderError } from "commander";
import { HoldfastError, messageOf } from "../report/error.ts";
import { printable } from "../report/render/text.ts";
import { createProgram } from "./program.ts";

// A reader that stops early, such as `head`, is no fault of the run.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") fail(error);
});

function fail(error: unknown): void {
  const message =
    error instanceof HoldfastError ? error.message : `${messageOf(error)}. Set HOLDFAST_DEBUG=1 for a stack trace.`;
  process.stderr.write(`holdfast: ${printable(message.replace(/\s*\n\s*/g, " "))}\n`);
  if (process.env.HOLDFAST_DEBUG) console.error(error);
  process.exitCode = 2;
}

try {
  await createProgram().parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) fail(error);
  else if (error.code === "commander.help" || error.exitCode === 0) process.exitCode = error.exitCode && 2;
  else fail(new HoldfastError(`${error.message.replace(/^error: /, "")} See \`holdfast --help\`.`));
}
