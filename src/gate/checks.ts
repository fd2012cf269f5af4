import type { Change } from "../change/change.ts";
import { hasSpecs, specFolder } from "../config/spec-folder.ts";
import type { CheckResult } from "../report/check.ts";

export type Check = (change: Change) => Promise<CheckResult>;

/** The parts of the gate. Each loads its code only if it has something to check. */
export const CHECKS = {
  audit: async (change) =>
    change.paths.length > 0 ? (await import("../audit/audit.ts")).audit(change) : { drafts: [] },
  rules: async (change) =>
    change.after.config.document?.data.rule || change.before.config.document?.data.rule
      ? (await import("../rules/rules.ts")).checkRules(change)
      : { drafts: [] },
  spec: async (change) =>
    [change.after, change.before].some(({ config, graph }) =>
      hasSpecs(graph.snapshot, specFolder(change.project, config)),
    )
      ? (await import("./spec-gate.ts")).gateSpecs(change)
      : { drafts: [] },
} satisfies Record<string, Check>;
