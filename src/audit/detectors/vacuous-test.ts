import type { Draft } from "../../report/finding.ts";
import { clip } from "../../report/words.ts";
import { claimsOf } from "../../testing/claims.ts";
import { type Assertion, IMPLICIT, nameOf } from "../../testing/model.ts";
import type { AuditContext } from "../context.ts";

function canFail({ inert, mock, matcher, predicate }: Assertion): boolean {
  return (
    !inert &&
    !mock &&
    matcher !== IMPLICIT &&
    claimsOf(predicate).some(({ subject, expected }) => subject.key !== expected.key)
  );
}

export async function vacuousTest({ change, tests }: AuditContext): Promise<Draft[]> {
  const { after, successors } = await tests.compared();
  const old = new Set(successors.values());
  const vacuous = after.filter(
    (test) =>
      !old.has(test) && test.disabled.length === 0 && test.file === test.suite && !test.assertions.some(canFail),
  );
  return [...new Map(vacuous.map((test) => [`${test.file}:${test.line}`, test])).values()].map((test) => ({
    code: "audit/vacuous-test",
    severity: "warning",
    file: test.file,
    line: test.line,
    symbol: [...test.uses].find(({ index }) => index > 0)?.qualifiedName,
    message: `The new test "${clip(nameOf(test), 100)}" has no assertion that can fail.`,
    evidence: [change.evidence("after", test.file, test.line)],
    fix: "Assert on what the code gives or does.",
    identity: [test.file, nameOf(test)],
  }));
}
