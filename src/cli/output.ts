/** Results go to stdout or a file, and progress to stderr. */
import { writeFileSync } from "node:fs";
import type { Project } from "../config/project.ts";
import type { Progress } from "../graph/fact-store.ts";
import type { Workspace } from "../graph/workspace.ts";
import type { View } from "../report/blocks.ts";
import { HoldfastError } from "../report/error.ts";
import { type Format, render } from "../report/render/index.ts";
import type { OutputFlags, ProjectFlags } from "./flags.ts";

const PROGRESS_AFTER_MS = 1000;
const CLEAR_LINE = "\r\x1b[K";

/** The project that each command's flags led to, for the formats that show more than the report holds. */
const projects = new WeakMap<OutputFlags, Project>();

export function formatOf(flags: OutputFlags): string {
  return flags.json ? "json" : (flags.format ?? "text");
}

export function write(text: string, { output }: OutputFlags): void {
  if (output === undefined) return void process.stdout.write(text);
  try {
    writeFileSync(output, text);
  } catch (error) {
    throw new HoldfastError(
      `${output} could not be written (${(error as NodeJS.ErrnoException).code}). Give -o another file.`,
    );
  }
}

export function hasColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  if (NO_COLOR) return false;
  return stream.isTTY ? stream.hasColors() : FORCE_COLOR !== undefined && !["0", "false"].includes(FORCE_COLOR);
}

export function print(view: View, flags: OutputFlags): Promise<void> {
  return printFor(projects.get(flags), view, flags);
}

export async function printFor(project: Project | undefined, view: View, flags: Partial<ProjectFlags>): Promise<void> {
  const format = formatOf(flags) as Format;
  if (format === "text" || format === "json") {
    const colour = flags.output === undefined && hasColour(process.stdout);
    return write(await render(view, format, { colour }), flags);
  }
  const { present } = await import("../insights/presentation/presentation.ts");
  write(await present(view, format, project, flags.cache), flags);
}

/** Opens the project that the flags name, with a progress line if reading it is slow. */
export async function inProject<T>(flags: ProjectFlags, use: (workspace: Workspace) => Promise<T>): Promise<T> {
  const { withWorkspace } = await import("../graph/workspace.ts");
  let shown = false;
  const progress: Progress = (done, total) => {
    if (performance.now() < PROGRESS_AFTER_MS || !process.stderr.isTTY) return;
    shown = true;
    process.stderr.write(
      `${CLEAR_LINE}${done < total ? `Reading ${done} of ${total} files` : `Linking ${total} files`}…`,
    );
  };
  try {
    return await withWorkspace({ ...flags, progress }, (workspace) => {
      projects.set(flags, workspace.project);
      return use(workspace);
    });
  } finally {
    if (shown) process.stderr.write(CLEAR_LINE);
  }
}
