/** Holdfast gives an engine a small reporter, which appends one line of JSON to a file as each test ends. */
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Outcome, RunContext } from "../model.ts";
import { inProject, Tally } from "./tools.ts";

export interface Event extends Omit<Outcome, "testId"> {
  /** Tells apart the runs of one test under several configs. */
  variant?: string;
}

/** The start of a reporter in JavaScript, given Node's `fs`. */
export const EMIT = `const emit = (event) => fs.appendFileSync(process.env.HOLDFAST_EVENTS, JSON.stringify(event) + "\\n");
const text = (errors) => (errors ?? []).map((error) => error?.stack || error?.message || String(error)).join("\\n");`;

export interface Reporting {
  env?: Record<string, string>;
  /** Exit codes that are no fault. */
  harmless?: number[];
  keep?(event: Event): boolean;
  separator?: string;
}

export async function runReported(
  context: RunContext,
  command: readonly string[],
  options: Reporting = {},
): Promise<void> {
  const { env, harmless, keep = () => true, separator = " > " } = options;
  const [follow, tally] = [join(context.scratch, `${randomUUID()}.jsonl`), new Tally(context)];
  const onLine = (line: string): void => {
    const event = parseEvent(line);
    if (!event) return;
    const file = event.file ? inProject(context, event.file) : undefined;
    if (!keep({ ...event, file })) return;
    const name = [file ?? context.folder, event.titles?.join(separator)].filter(Boolean).join("::");
    const artifacts = event.artifacts?.map((path) => inProject(context, path));
    tally.add({ ...event, file, artifacts, testId: event.variant ? `${name} [${event.variant}]` : name });
  };
  tally.close(await context.exec(command, { env: { ...env, HOLDFAST_EVENTS: follow }, follow, onLine }), harmless);
}

/** An engine that is ended may leave half a line. */
export function parseEvent<T = Event>(line: string): T | undefined {
  try {
    return line.startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
