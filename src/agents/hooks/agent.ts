/** The one behaviour behind every agent's hooks. */
import type { GateReport } from "../../gate/gate.ts";
import { stops } from "../../gate/verdict.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { currentMoment, withoutOwnWork } from "../../repo/own-work.ts";
import type { Finding } from "../../report/finding.ts";
import { digestOf, type Unchecked } from "../../report/report.ts";
import { afterEdit, beforeFinish, notChecked, stillOpen } from "../messages.ts";
import { judgeAgainst } from "./judge.ts";
import { dropIdleSessions, readSession, saveSession, type Session, sessionFile } from "./session.ts";
import type { HookEvent } from "./vendors.ts";

export interface Answer {
  as: "inform" | "sendBack" | "showUser";
  text: string;
}

/** An agent that trades each error for another is let go after this many tries. */
const MAX_ROUNDS = 4;

const idsOf = (findings: readonly Finding[]): string[] => findings.map(({ id }) => id);
const gapId = (gap: Unchecked): string => digestOf(gap).slice(0, 12);

export async function answer(workspace: Workspace, hook: string, event: HookEvent): Promise<Answer | undefined> {
  const repository = workspace.project.requireRepository();
  const file = sessionFile(workspace.project, hook, event.session);
  const known = readSession(file);
  // Resuming or compacting a conversation must not excuse what was done in it.
  if (known && event.stage === "start") return undefined;
  const session = known ?? { start: await currentMoment(repository), present: [], told: [], sentBack: [], rounds: 0 };
  if (!known && saveSession(file, session)) dropIdleSessions(repository);
  const { report } = await judgeAgainst(workspace, withoutOwnWork(repository, session.start), "worktree");
  const fresh = report.findings.filter(({ id, severity }) => severity !== "info" && !session.present.includes(id));
  // Another hook of this session may have written in the meantime.
  const keep = (changes: Partial<Session>): boolean =>
    saveSession(file, { ...(readSession(file) ?? session), start: session.start, ...changes });
  if (event.stage === "start")
    return void keep({ present: [...idsOf(report.findings), ...report.unchecked.map(gapId)] });
  if (event.stage === "edit") {
    const untold = fresh.filter(({ id }) => !session.told.includes(id));
    keep({ told: idsOf(fresh) });
    return untold.length > 0 ? { as: "inform", text: afterEdit(untold) } : undefined;
  }
  const errors = fresh.filter(({ severity }) => severity === "error");
  const rounds = session.rounds + 1;
  if (errors.some(({ id }) => !session.sentBack.includes(id)) && rounds <= MAX_ROUNDS) {
    // With no memory, only the agent's own flag can prevent a loop.
    const kept = keep({ sentBack: [...new Set([...session.sentBack, ...idsOf(errors)])], rounds });
    if (kept || !event.continued) return { as: "sendBack", text: beforeFinish(errors) };
  }
  keep({ sentBack: idsOf(errors), rounds: 0 });
  return lastWord(report, fresh, session);
}

function lastWord(report: GateReport, fresh: readonly Finding[], { present, start }: Session): Answer | undefined {
  // After a pull, the base is no commit that a command could name.
  const base = report.base === start.commit ? report.base : undefined;
  const open = fresh.filter((finding) => stops(finding));
  const gaps = report.unchecked.filter((gap) => !present.includes(gapId(gap)));
  const parts = [
    open.length > 0 && stillOpen(open, report.approval!, base),
    gaps.length > 0 && notChecked(gaps),
  ].filter(Boolean);
  return parts.length > 0 ? { as: "showUser", text: parts.join("\n") } : undefined;
}
