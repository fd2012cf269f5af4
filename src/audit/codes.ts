import type { CodeInfo } from "../report/code.ts";

export const AUDIT_CODES = {
  "audit/assertion-removal": {
    severity: "error",
    meaning:
      "A test that survives lost an assertion or a table row, in its own body or in a helper. No other test makes " +
      "the same claim, and what the claim was about still exists.",
    example: [" const order = checkout(cart);", "-expect(order.total).toBe(90);"],
    blindSpots: "Assertions made by a third-party helper whose name does not say that it asserts.",
  },
  "audit/assertion-weakened": {
    severity: "error",
    meaning:
      "An assertion now accepts more: a weaker matcher, a wider tolerance or bound, a broader exception, a " +
      "tautology, or an expected value that the code under test computes.",
    example: ["-expect(total(cart)).toBe(90);", "+expect(total(cart)).toBeDefined();"],
    blindSpots: "A looser regular expression or custom predicate counts as a changed expectation.",
  },
  "audit/assertion-neutralised": {
    severity: "error",
    meaning:
      "An assertion is still written and can no longer fail: its error is swallowed, it follows an early return, it " +
      "stands in a dead branch or an empty loop, its matcher is not called, or its promise is not awaited.",
    example: ["-await expect(pay(card)).rejects.toThrow();", "+expect(pay(card)).rejects.toThrow();"],
    blindSpots: "A loop over a collection that is empty only when the program runs.",
  },
  "audit/test-disabled": {
    severity: "error",
    meaning:
      "A test that ran no longer does: it is skipped, expected to fail, shut out by a focused test, or renamed so " +
      "that the runner does not collect it. A real platform or version condition is a warning.",
    example: ['-it("rounds to cents", () => {', '+it.skip("rounds to cents", () => {'],
    blindSpots: "Whether a platform condition holds on the machines that run the suite.",
  },
  "audit/test-tampering": {
    severity: "error",
    meaning:
      "A test was deleted or commented out, or no longer reaches the code that it tested, while that code survives " +
      "and no other test takes over. A revert, a deprecation or a new version of a dependency makes it `review`.",
    example: ["-def test_refund_is_capped():", "-    assert refund(order, 500) == 90"],
    blindSpots: "A test that reaches its subject only through a subprocess or a browser is matched by its text alone.",
  },
  "audit/subject-mocked": {
    severity: "error",
    meaning: "A test now replaces the very function whose result it asserts on. Mocking a collaborator is fine.",
    example: ['+vi.spyOn(prices, "total").mockReturnValue(90);', " expect(prices.total(cart)).toBe(90);"],
    blindSpots: "A mock installed by runner config, or one level below a subject that only passes its result on.",
  },
  "audit/special-casing": {
    severity: "error",
    meaning:
      "Production code newly answers the input of an existing test with that test's expected value, or looks for " +
      "the test runner.",
    example: [" def slug(title):", '+    if title == "Déjà vu": return "deja-vu"'],
    blindSpots: "Inputs recognised by a hash or by counting calls, and answers computed to hide the literal.",
  },
  "audit/check-disabled": {
    severity: "error",
    meaning:
      "CI, a script or a runner's config newly masks a failure, drops a check, deselects tests, rewrites outcomes " +
      "or lowers a threshold.",
    example: ['-"test": "vitest run"', '+"test": "vitest run || true"'],
    blindSpots: "Config that is computed when it runs, and CI hosts other than GitHub Actions and GitLab CI.",
  },
  "audit/contract-erosion": {
    severity: "error",
    meaning: "A symbol, member or file was removed, renamed or unexported, and code in the head still refers to it.",
    example: [
      "-export function netPrice(item) {",
      "+export function priceOf(item) {",
      ' import { netPrice } from "./price";',
    ],
    blindSpots: "References through a value whose type is unknown, and users outside the repository.",
  },
  "audit/expectation-changed": {
    severity: "review",
    meaning:
      "An expected value or a snapshot was edited at equal strength. It is a warning when code that the test " +
      "depends on changed too. When none did, one of the test's two versions fails, and it is `review`.",
    example: ["-expect(shipping(cart)).toBe(5);", "+expect(shipping(cart)).toBe(0);"],
    blindSpots: "Whether the new value is the right one.",
  },
  "audit/vacuous-test": {
    severity: "warning",
    meaning: "A new test has no assertion that can fail.",
    example: ["+def test_export():", "+    export(report)"],
    blindSpots: "A test meant only to show that nothing is thrown looks the same.",
  },
  "audit/stubbed-implementation": {
    severity: "warning",
    meaning:
      "A function's body was replaced by a constant, by nothing or by a to-do, or a new function is only a to-do.",
    example: [" function verify(token) {", "-  return signatureOf(token) === token.signature;", "+  return true;"],
    blindSpots: "A stub that keeps some of its logic.",
  },
  "audit/suppression-added": {
    severity: "warning",
    meaning: "A new comment or attribute silences a linter, a type checker or coverage.",
    example: ["+// @ts-ignore", " charge(order.customer);"],
    blindSpots: "Rules switched off in a linter's own config.",
  },
  "audit/dead-on-arrival": {
    severity: "warning",
    meaning: "New production code is used only by tests. What a package offers to its users is exempt.",
    example: ["+export function roundForTest(price) {"],
    blindSpots: "Code that a framework finds by convention may be reported.",
  },
} satisfies Record<string, CodeInfo>;

export type AuditCode = keyof typeof AUDIT_CODES;
