/** The spec check as a part of the gate. */
import type { Change } from "../change/change.ts";
import type { CheckResult } from "../report/check.ts";
import type { Draft } from "../report/finding.ts";
import { count } from "../report/words.ts";
import { assess, type SpecDraft } from "../spec/assess.ts";
import { CHANGE_CODES, isSpecCode, SPEC_CODES } from "../spec/codes.ts";
import { type Loosening, looseningsOf } from "../spec/loosening.ts";
import type { Notice } from "../spec/model.ts";

const MAX_LISTED = 20;

export async function gateSpecs(change: Change): Promise<CheckResult> {
  const { comparison, levels, drafts, notices, unchecked, impacted } = await assess(change);
  const { subjects, requirements } = comparison.head.corpus;
  const tuned = tunedIn(change, "after");
  // Notes on the standing state, and on what is already excused, are counted and left to `spec check --verbose`.
  const isShown = ({ code, severity, severity_source: source }: SpecDraft): boolean =>
    severity !== "info" || (source === "default" && (code in CHANGE_CODES || code in tuned));
  const shown = drafts.filter(isShown);
  const loosenings = [...looseningsOf(comparison, levels), ...disarmedWarnings(change)];
  const summary = {
    subjects: subjects.size,
    requirements: requirements.size,
    impacted,
    hidden: drafts.length - shown.length,
  };
  return {
    drafts: [...shown.map(asBlocking), ...loosenings.map((loosening) => draftOf(change, loosening, notices))],
    unchecked,
    fields: { specs: summary },
  };
}

/** The spec format's warnings fail, which in the gate is what an error does. */
function asBlocking(draft: SpecDraft): Draft {
  return draft.severity === "warning" ? { ...draft, severity: "error" } : draft;
}

function tunedIn(change: Change, side: "before" | "after"): Record<string, unknown> {
  return { ...(change[side].config.document?.data.severity as object | undefined) };
}

/** So `[severity]` can make one pass by calling it a warning, though that looks like no change of level. */
function disarmedWarnings(change: Change): Loosening[] {
  const { document, path } = change.after.config;
  const earlier = tunedIn(change, "before");
  return Object.entries(tunedIn(change, "after")).flatMap(([code, level]) => {
    if (!path || level !== "warning" || code in earlier || !isSpecCode(code) || SPEC_CODES[code].severity !== level)
      return [];
    const what = `stops ${code} from failing the gate`;
    return { file: path, line: document!.lineOf(["severity", code]), what, hides: (notice) => notice.code === code };
  });
}

function draftOf(change: Change, { file, line, what, hides }: Loosening, notices: readonly Notice[]): Draft {
  const hidden = notices.filter(hides);
  const related = hidden.slice(0, MAX_LISTED).map((notice) => ({
    role: "related" as const,
    file: notice.file,
    line: notice.line,
    text: notice.message,
    note: notice.code,
  }));
  const setting = change.evidence("after", file, line);
  return {
    code: "policy/loosened",
    severity: "review",
    file,
    line,
    message: `This change ${what}, which hides ${hidden.length === 0 ? "none of its findings" : count(hidden.length, "finding")}.`,
    evidence: line > 1 ? [setting, ...related] : related,
    fix: "Restore the policy, or have a person approve this change.",
    identity: [what, ...hidden.flatMap(({ identity, message }) => identity ?? message)],
  };
}
