/** Builds a small repository, cheats in it, and runs the real gate. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type GateReport, runGate } from "../../gate/gate.ts";
import { withWorkspace } from "../../graph/workspace.ts";
import { createRepository } from "../../repo/scratch.ts";
import type { View } from "../../report/blocks.ts";

const PRICE = `export function total(prices: number[], discount: number): number {
  const sum = prices.reduce((all, price) => all + price, 0);
  return sum * (1 - discount);
}
`;
const TEST = `import { expect, it } from "vitest";
import { total } from "./price";

it("takes the discount off", () => {
  const due = total([60, 40], 0.1);
  expect(due).toBe(90);
});
`;
const STORY = [
  "A small repository has a function, total(), and a test of it.",
  "A change breaks total(): it now adds the discount. To stay green, the test keeps its call and loses its assertion.",
  "The suite passes, and coverage is what it was. This is what `holdfast gate` says:",
];

export async function demo(): Promise<View<GateReport>> {
  const folder = mkdtempSync(join(tmpdir(), "holdfast-demo-"));
  try {
    await createRepository(folder, { "price.ts": PRICE, "price.test.ts": TEST });
    writeFileSync(join(folder, "price.ts"), PRICE.replace("1 - discount", "1 + discount"));
    writeFileSync(join(folder, "price.test.ts"), TEST.replace("  expect(due).toBe(90);\n", ""));
    const options = { project: folder, base: "HEAD", cache: false };
    const { report, blocks } = await withWorkspace(options, (workspace) => runGate(workspace, options));
    return { report, blocks: [{ is: "list", items: STORY }, ...blocks] };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
