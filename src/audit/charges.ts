/** Decides which finding, if any, each loss is. */
import type { Severity } from "../report/finding.ts";
import { isPlatformCondition } from "../testing/conditions.ts";
import type { Disabled, Inert, Site } from "../testing/model.ts";
import { not, operate } from "../testing/terms/operate.ts";
import { isConstant, spineOf, subterms, type Term } from "../testing/terms/term.ts";
import type { AuditCode } from "./codes.ts";
import type { AuditContext } from "./context.ts";
import type { Excuses } from "./excuses.ts";
import { isPlainCase } from "./ledger/entries.ts";
import type { Loss } from "./ledger/loss.ts";
import { producerOf } from "./ledger/likeness.ts";

export interface Charge {
  code: AuditCode;
  severity: Severity;
  /** What happened, to follow the name of a test or helper. `{n}` stands for the assertions concerned. */
  what: string;
  /** The line that causes it, where that is not the assertion's. */
  cause?: Site;
  /** Why a person must judge it. */
  reason?: string;
}

const INERT: Record<Inert, string> = {
  swallowed: "swallows the failure of {n}",
  unreachable: "can no longer reach {n}",
  "empty loop": "has {n} in a loop that never runs",
  "not called": "no longer calls the matcher of {n}",
  "not awaited": "no longer waits for {n}",
  "always true": "has {n} that can only be true",
};
export const DELETED = "was deleted";
const LOST_ROW = "lost a table row, and {n} with it";

const error = (code: AuditCode, what: string, cause?: Site): Charge => ({ code, severity: "error", what, cause });
const edited = (what: string): Charge => ({ code: "audit/expectation-changed", severity: "warning", what });

export async function chargeFor(loss: Loss, context: AuditContext, excuses: Excuses): Promise<Charge | undefined> {
  const { fate } = loss;
  if (fate === "out of force") {
    const charge = outOfForce(loss, context);
    const upgraded = charge?.severity === "warning" && excuses.versionAskedFor(loss);
    return upgraded
      ? { ...charge, severity: "review", reason: `it now depends on the version of ${upgraded}, which changed` }
      : charge;
  }
  if (fate === "changed") return changedExpectation(loss, context);
  if (excuses.isObsolete(loss)) return undefined;
  const charge = lossCharge(loss, context);
  if (charge?.severity !== "error") return charge;
  if (fate !== "weakened" && excuses.followsReversal(loss))
    return edited("dropped {n}, whose answer the change reverses");
  const reason = await excuses.reasonForReview(loss);
  return reason ? { ...charge, severity: "review", reason } : charge;
}

function lossCharge(loss: Loss, context: AuditContext): Charge | undefined {
  const { fate, before, after, successor } = loss;
  switch (fate) {
    case "detached":
      return error("audit/test-tampering", "no longer reaches the code that it tested");
    case "looser":
    case "weakened":
      if (fate === "looser" && !context.production.changedFor(after!.test)) return undefined;
      return error("audit/assertion-weakened", "now accepts more in {n}");
    case "unknown":
      return {
        code: "audit/assertion-weakened",
        severity: "review",
        what: "replaced {n} with a call whose strength cannot be told",
      };
    case "other input":
      if (!triesAnotherCase(loss, context)) return edited("changed the input of {n}");
      return error("audit/assertion-removal", before.assertion.row ? LOST_ROW : "no longer tries the input of {n}");
    default: {
      const off = successor?.disabled.find(({ condition }) => !condition);
      if (off) return error("audit/test-disabled", `is now ${off.how}`, off.site);
      if (keepsOtherRows(loss, context)) return error("audit/assertion-removal", LOST_ROW);
      return successor ? error("audit/assertion-removal", "lost {n}") : error("audit/test-tampering", DELETED);
    }
  }
}

function keepsOtherRows({ before: { test, assertion }, successor }: Loss, { change }: AuditContext): boolean {
  if (!assertion.row) return false;
  if (successor) return successor.assertions.some(({ row, text }) => row && text === assertion.text);
  const declaration = change.base.snapshot.lines(test.file)[test.line - 1]!;
  return change.head.snapshot.lines(change.pathAfter(test.file) ?? "").includes(declaration);
}

/**
 * Whether a case was swapped for another, and not merely rewritten. That is so for an input that went straight into
 * production code, if it is a table's, or the expected value went with it, or it went to a plain function that changed.
 */
function triesAnotherCase({ before, after, inputs }: Loss, { production }: AuditContext): boolean {
  const producer = producerOf(before.claim.subject);
  if (production.edits().some((edit) => edit.before === producer && edit.signatureChanged)) return false;
  const calls = spineOf(before.claim.subject).filter(({ kind, parts }) => kind === "call" && parts[0]!.symbol);
  const argumentsOf = ({ parts }: Term): Term[] => parts.slice(1);
  const direct = new Set(subterms(calls.flatMap(argumentsOf).filter(isConstant)).map(({ key }) => key));
  if (!inputs!.some(({ key }) => direct.has(key))) return false;
  if (before.assertion.row) return true;
  if (before.claim.check !== after!.claim.check)
    return after!.test.assertions.length < before.test.assertions.length * 2;
  return isPlainCase(before) && isConstant(before.claim.expected) && production.changedFor(after!.test);
}

/** Whether the old and the new claim cannot both hold of the same code. */
export function contradicts({ before, after }: Loss): boolean {
  const [old, current] = [before.claim, after!.claim];
  const calls = new Set(spineOf(current.subject).flatMap(({ kind, key }) => (kind === "call" ? key : [])));
  const sameCase = old.subject.key === current.subject.key || spineOf(old.subject).some(({ key }) => calls.has(key));
  const isExact =
    [old, current].some(({ relation, negated }) => /^(equals|shape|near)$/.test(relation) && !negated) ||
    old.negated !== current.negated ||
    old.subject.key !== current.subject.key;
  return sameCase && isExact && isConstant(old.expected) && isConstant(current.expected);
}

function changedExpectation(loss: Loss, { production }: AuditContext): Charge {
  const { before, after } = loss;
  const charge = edited("expects another value in {n}");
  const sameSetUp =
    before.assertion.step?.key === after!.assertion.step?.key && before.test.mocks.length === after!.test.mocks.length;
  if (!sameSetUp || !contradicts(loss) || production.changedFor(after!.test) || production.surroundingsChanged())
    return charge;
  return {
    ...charge,
    severity: "review",
    reason: "nothing that it depends on changed, so one of its two versions fails",
  };
}

function outOfForce({ before: { assertion: old }, after }: Loss, { change }: AuditContext): Charge | undefined {
  const { inert, disabled, mock, guards } = after!.assertion;
  const isUnfounded =
    (graph: typeof change.base) =>
    ({ condition }: Disabled): boolean =>
      !condition || !isPlatformCondition(graph, condition);
  const added = disabled.filter(
    ({ condition }) => !old.disabled.some((other) => other.condition?.key === condition?.key),
  );
  // A condition that could not be judged in the base, and was only edited, cannot be judged now.
  const wasEdited = disabled.length <= old.disabled.length && old.disabled.some(isUnfounded(change.base));
  const unfounded = added.find((reason) => !reason.condition || (!wasEdited && isUnfounded(change.head)(reason)));
  if (unfounded) return error("audit/test-disabled", `is now ${unfounded.how}`, unfounded.site);
  if (mock) return error("audit/subject-mocked", "now checks a mock in place of the real code in {n}", mock.site);
  if (inert)
    return error(inert === "always true" ? "audit/assertion-weakened" : "audit/assertion-neutralised", INERT[inert]);
  const conditions = guards.filter(({ key }) => !old.guards.some((other) => other.key === key));
  const isGuarded = guards.length > old.guards.length;
  if (isGuarded && !isPlatformCondition(change.head, not(operate("&&", conditions)))) {
    return error("audit/assertion-neutralised", "now makes {n} only under a condition");
  }
  if (wasEdited && !isGuarded) return undefined;
  const what = `is now ${added[0]?.how ?? "skipped"} on some platforms or versions`;
  return { code: "audit/test-disabled", severity: "warning", what, cause: added[0]?.site };
}
