/** One conversation of one agent in one project. */
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../config/project.ts";
import type { Moment } from "../../repo/own-work.ts";
import type { Repository } from "../../repo/repository.ts";
import { digestOf } from "../../report/report.ts";
import { readState, statePath, writeState } from "../state.ts";

export interface Session {
  start: Moment;
  /** Ids of the findings and gaps that were there at the start. */
  present: string[];
  /** Ids of those that the agent was told of after an edit, and was sent back for. */
  told: string[];
  sentBack: string[];
  /** How many times in a row it was sent back. */
  rounds: number;
}

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

export function sessionFile(project: Project, hook: string, id: string): string {
  return statePath(
    project.requireRepository(),
    "sessions",
    `${hook}-${digestOf([project.root, id]).slice(0, 24)}.json`,
  );
}

export function readSession(file: string): Session | undefined {
  const session = readState<Session>(file);
  const whole = session?.start && [session.present, session.told, session.sentBack].every(Array.isArray);
  return whole ? (session as Session) : undefined;
}

/** Whether it could be kept. A sandbox may make git's folder read-only. */
export function saveSession(file: string, session: Session): boolean {
  try {
    writeState(file, session);
    return true;
  } catch {
    return false;
  }
}

function sessionFiles(repository: Repository, prefix: string = ""): string[] {
  const folder = statePath(repository, "sessions");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.startsWith(prefix)).map((name) => join(folder, name));
}

export function hasRun(repository: Repository, hook: string): boolean {
  return sessionFiles(repository, `${hook}-`).length > 0;
}

export function dropIdleSessions(repository: Repository): void {
  for (const file of sessionFiles(repository)) {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > KEPT_MS) rmSync(file, { force: true });
  }
}
