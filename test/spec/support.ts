import { checkSpecs } from "#dist/index.js";
import { type Files, repository, type Repository } from "../support/repository.ts";

export const SPEC = ".spec/specs/fees.spec.md";
export const CONFIG = ".spec/config.yml";
export const ADR = ".spec/decisions/fees.pricing.md";
export const SOURCE = "src/fees.ts";
export const TEST = "test/fees.test.ts";

export const block = (name: string, body: string) => `\`\`\`yaml spec-${name}\n${body}\n\`\`\`\n\n`;

/** A subject whose requirements are all `must`, and verified. */
export function spec(id: string, statements: Record<string, string>, meta = "") {
  const entries = Object.entries(statements).map(
    ([key, text]) => `- id: ${key}\n  statement: ${text}\n  priority: must`,
  );
  return (
    `# About ${id}\n\n` +
    block("meta", `id: ${id}\nkind: module\nstatus: active\n${meta}`.trimEnd()) +
    block("requirements", entries.join("\n")) +
    block("verification", `- kind: tagged_tests\n  covers: [${Object.keys(statements).join(", ")}]`)
  );
}

export function decision(id: string, fields: string, status = "accepted") {
  return `---\nid: ${id}\nstatus: ${status}\n${fields}\n---\n\n# Pricing\n\n## Context\nSee [[fees.grace]].\n\n## Decision\nWe charge.\n\n## Consequences\nFew.\n`;
}

export const testFile = (imports: string, body: string) =>
  `import { beforeEach, describe, expect, it } from "vitest";\n${imports}\n\n${body}\n`;

export const FEES = {
  [SPEC]: spec(
    "fees",
    { "fees.grace": "Stays under ten minutes shall be free.", "fees.refund": "A refund shall be paid in full." },
    "decisions: [fees.pricing]",
  ),
  [ADR]: decision("fees.pricing", "affects: [fees]"),
  "src/money.ts": "export function round(amount: number) {\n  return Math.round(amount);\n}\n",
  "src/ledger.ts": "export function repay(amount: number) {\n  return 0 - amount;\n}\n",
  [SOURCE]: `import { repay } from "./ledger";
import { round } from "./money";

const GRACE = 10;

function isFree(minutes: number) {
  return minutes < GRACE;
}

export function fee(minutes: number) {
  const charge = round(minutes / 20);
  return isFree(minutes) ? 0 : charge;
}

export function refund(amount: number) {
  return repay(amount);
}

export function receipt(amount: number) {
  return "Paid " + amount;
}
`,
  [TEST]: testFile(
    'import * as fees from "../src/fees";',
    `// @spec fees.grace
it("is free at first", () => {
  expect(fees.fee(6)).toBe(0);
});

// @spec fees.refund
it("refunds", () => {
  expect(fees.refund(3)).toBe(-3);
});

it("prints a receipt", () => {
  expect(fees.receipt(3)).toBe("Paid 3");
});`,
  ),
};

export const parking = (files: Files = {}) => repository({ ...FEES, ...files });
export const drift = (repo: Repository) => repo.edit(SOURCE, "? 0 :", "? 1 :");
export const withSurface = (paths: string) => FEES[SPEC].replace("status: active", `status: active\nsurface: ${paths}`);
export const override = (fields: string) => `  - { ${fields}, reason: It is known. }\n`;

export const check = (repo: Repository, options = {}) => checkSpecs({ project: repo.root, base: "HEAD", ...options });

/** Every finding, as `severity code`. */
export async function found(repo: Repository, options = {}) {
  return (await check(repo, options)).all_findings.map(({ severity, code }) => `${severity} ${code}`).sort();
}

export const lastLine = (text: string) => text.trimEnd().split("\n").at(-1);
