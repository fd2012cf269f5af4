import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/cl100k_base";
import { expect, it } from "vitest";
import { context, contextObserve } from "../../src/library/impact.ts";
import { repository } from "../support/repository.ts";

const filler = (name: string) =>
  Array.from({ length: 200 }, (_, index) => `  const ${name}${index} = step(${index});\n`).join("");
const FILES = {
  "src/tax.ts":
    "/** Adds the sales tax. */\nexport function addTax(net: number) {\n  return round(net * 1.2);\n}\n\nfunction round(n: number) {\n  return Math.round(n);\n}\n",
  "src/ship.ts": `export function ship() {\n${filler("a")}  chargeCustoms("<|endoftext|> \x1b[2J");\n${filler("b")}}\n`,
  "src/x.ts": "export function xq(n: number) {\n  return n - 1;\n}\n",
  "src/x.test.ts":
    'import { xq } from "./x";\nit("gives loyal buyers a discount", () => {\n  expect(xq(2)).toBe(1);\n});\n',
};

it("returns the matching source with its doc, and what it calls", async () => {
  const { text, passages } = await context("how is the sales tax added?", { project: repository(FILES).root });
  expect(text).toContain("## src/tax.ts\n@1\n/** Adds the sales tax. */\nexport function addTax");
  expect(passages).toMatchObject([{ name: "addTax", shown: "whole" }, { name: "round" }]);
});

it("lends a test's rank to the code that it calls", async () => {
  const { passages } = await context("discount for loyal buyers", { project: repository(FILES).root });
  expect(passages).toContainEqual(
    expect.objectContaining({ name: "xq", why: expect.stringContaining("called by the test") }),
  );
});

it("keeps to every budget, and shows the matching part of a long function", async () => {
  const project = repository(FILES).root;
  for (const budget of [1, 9, 30, 100, 333, 1000]) {
    const { text, tokens } = await context("charge customs tax", { project, budget });
    expect(countTokens(text, { disallowedSpecial: new Set() })).toBe(tokens);
    expect(tokens).toBeLessThanOrEqual(budget);
    if (budget >= 333) expect(text).toContain('chargeCustoms("<|endoftext|> \\u001b[2J")');
  }
});

it("gives the same bytes with and without the cache, and sees an edit", () => {
  const repo = repository(FILES);
  const ask = (...flags: string[]) => repo.holdfast("context", "sales tax", "--budget", "200", ...flags).stdout;
  expect([ask(), ask()]).toEqual(Array(2).fill(ask("--no-cache")));
  repo.edit("src/tax.ts", "1.2", "1.3");
  expect(ask()).toContain("net * 1.3");
});

it("measures recall on what was delivered, and flags what got worse", async () => {
  const repo = repository(FILES).commit({
    "q.json": '\ufeff[{"question": "sales tax", "expect": ["addTax", "round"]},]',
  });
  const run = () =>
    contextObserve(join(repo.root, "q.json"), { project: repo.root, budgets: [500, 5, 1000], record: true });
  expect(await run()).toMatchObject({
    budgets: [{ recall: 0 }, { recall: 1, lineRecall: 1 }, { recall: 1 }],
    knee: 500,
    regressions: [],
  });
  expect(repo.git("status", "--porcelain")).toBe("");
  repo
    .edit("src/tax.ts", "round(net * 1.2)", `net${" + 1".repeat(40)}`)
    .edit("src/tax.ts", "function round", "function other");
  const { regressions, unchecked } = await run();
  expect(regressions!.filter(({ budget }) => budget === 500)).toMatchObject([
    { what: "recall", before: 1, after: 0.5 },
    { what: "tokens" },
  ]);
  expect(unchecked).toMatchObject([{ what: "round" }]);
  expect(repo.read(".holdfast/context/observatory.jsonl").trim().split("\n")).toHaveLength(2);
});

it.each([
  ["[\n{", /q.json:2: not valid JSON/],
  ["[]", /holds no question/],
  ['[{"question": "a"}]', /question 1: "expect" is missing/],
  ['[{"question": "a", "expect": "b"}]', /question 1: "expect" must be a list/],
])("refuses the questions %j", (text, message) => {
  expect(repository({ "q.json": text }).holdfast("context", "observe", "q.json")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});
