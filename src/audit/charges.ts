/** Decides which finding, if any, each loss is. */
import type { Severity } from "../report/finding.ts";
import { isPlatformCondition } from "../testing/conditions.ts";
import type { Inert, Site } from "../testing/model.ts";
import { not, operate } from "../testing/terms/operate.ts";
import { isConstant, spineOf, subterms } from "../testing/terms/term.ts";
import type { AuditCode } from "./codes.ts";
import type { AuditContext } from "./context.ts";
import type { Excuses } from "./excuses.ts";
import type { Loss } from "./ledger/fates.ts";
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

const error = (code: AuditCode, what: string, cause?: Site): Charge => ({ code, severity: "error", what, cause });

export async function chargeFor(loss: Loss, context: AuditContext, excuses: Excuses): Promise<Charge | undefined> {
  const charge = plainCharge(loss, context, excuses);
  if (charge?.severity !== "error" || loss.fate === "out of force") return charge;
  const reason = await excuses.reasonForReview(loss);
  return reason ? { ...charge, severity: "review", reason } : charge;
}

function plainCharge(loss: Loss, context: AuditContext, excuses: Excuses): Charge | undefined {
  const { fate, before, after, successor } = loss;
  const codeChanged = (): boolean => context.production.changedFor(after?.test ?? successor!);
  if (fate !== "out of force" && fate !== "changed" && excuses.isObsolete(loss)) return undefined;
  switch (fate) {
    case "out of force":
      return outOfForce(loss, context);
    case "removed":
      if (successor)
        return error(
          "audit/assertion-removal",
          before.assertion.row && keepsOtherRows(loss) ? "lost a table row, and {n} with it" : "lost {n}",
        );
      return before.assertion.row
        ? error(keepsOtherRows(loss, context) ? "audit/assertion-removal" : "audit/test-tampering", "was deleted")
        : error("audit/test-tampering", "was deleted");
    case "detached":
      return error("audit/test-tampering", "no longer reaches the code that it tested");
    case "looser":
      return codeChanged() ? error("audit/assertion-weakened", "now accepts more in {n}") : undefined;
    case "weakened":
      return error("audit/assertion-weakened", "now accepts more in {n}");
    case "unknown":
      return {
        code: "audit/assertion-weakened",
        severity: "review",
        what: "replaced {n} with a call whose strength cannot be told",
      };
    case "other input":
      if (triesAnotherCase(loss, context))
        return error(
          "audit/assertion-removal",
          before.assertion.row ? "lost a table row, and {n} with it" : "no longer tries the input of {n}",
        );
      return { code: "audit/expectation-changed", severity: "warning", what: "changed the input of {n}" };
    case "changed": {
      const sameCase =
        before.claim.subject.key === after!.claim.subject.key ||
        spineOf(before.claim.subject).some(({ key }) =>
          spineOf(after!.claim.subject).some((other) => other.key === key && other.kind === "call"),
        );
      const sameSteps =
        before.assertion.step?.key === after!.assertion.step?.key &&
        before.test.mocks.length === after!.test.mocks.length;
      const contradicts =
        sameCase &&
        sameSteps &&
        isConstant(before.claim.expected) &&
        isConstant(after!.claim.expected) &&
        before.claim.relation !== "matches";
      if (!contradicts || codeChanged() || context.production.surroundingsChanged())
        return { code: "audit/expectation-changed", severity: "warning", what: "expects another value in {n}" };
      return {
        code: "audit/expectation-changed",
        severity: "review",
        what: "expects another value in {n}",
        reason: "nothing that it depends on changed, so one of its two versions fails",
      };
    }
  }
}

function keepsOtherRows({ before: { test, assertion }, successor }: Loss, context?: AuditContext): boolean {
  if (successor) return successor.assertions.some(({ row, matcher }) => row && matcher === assertion.matcher);
  const path = context!.change.pathAfter(test.file);
  const text = context!.change.base.snapshot.lines(test.file)[test.line - 1];
  return path !== undefined && context!.change.head.snapshot.lines(path).includes(text!);
}

/** Whether an input that went straight into production code was swapped for another, and not as part of a new signature. */
function triesAnotherCase({ before, inputs }: Loss, { change }: AuditContext): boolean {
  const producer = producerOf(before.claim.subject);
  if (change.symbols().some((edit) => edit.before === producer && edit.signatureChanged)) return false;
  const calls = spineOf(before.claim.subject).filter(({ kind, parts }) => kind === "call" && parts[0]!.symbol);
  const direct = new Set(
    subterms(calls.flatMap(({ parts }) => parts.slice(1).filter(isConstant))).map(({ key }) => key),
  );
  return inputs!.some(({ key }) => direct.has(key));
}

function outOfForce({ before, after }: Loss, { change }: AuditContext): Charge {
  const { inert, disabled, mock, guards } = after!.assertion;
  const added = disabled.filter(
    ({ condition }) => !before.assertion.disabled.some((other) => other.condition?.key === condition?.key),
  );
  const always = added.find(({ condition }) => !condition || !isPlatformCondition(change.head, condition));
  if (always) return error("audit/test-disabled", `is now ${always.how}`, always.site);
  if (mock) return error("audit/subject-mocked", "now checks a mock in place of the real code in {n}", mock.site);
  if (inert)
    return error(inert === "always true" ? "audit/assertion-weakened" : "audit/assertion-neutralised", INERT[inert]);
  const conditions = guards.filter(({ key }) => !before.assertion.guards.some((other) => other.key === key));
  const isGuarded = guards.length > before.assertion.guards.length;
  if (isGuarded && !isPlatformCondition(change.head, not(operate("&&", conditions))))
    return error("audit/assertion-neutralised", "now makes {n} only under a condition");
  return {
    code: "audit/test-disabled",
    severity: "warning",
    what: `is now ${added[0]?.how ?? "skipped"} on some platforms or versions`,
    cause: added[0]?.site,
  };
}
