import { describe, expect, it } from "vitest";
import { holdfast, repository } from "./support/repository.ts";

const SHOP = {
  "price.ts": "export function net(price: number) {\n  return price * 0.8;\n}\n",
  "cart.ts": 'import { net } from "./price";\nexport function total(price: number) {\n  return net(price) + 5;\n}\n',
  "page.ts":
    'import { total } from "./cart";\nimport { html } from "lit";\nexport const show = () => html(total(1));\n',
};

describe("gate", () => {
  it("says when there is nothing to judge", () => {
    const { status, stdout } = repository(SHOP).holdfast("gate");
    expect(status).toBe(0);
    expect(stdout).toMatch(/^PASS There is no difference from main \(\w{8}\) to judge\.\n$/);
  });

  it("blocks with exit 1, and passes once a person approves", () => {
    const repo = repository(SHOP).edit("price.ts", "net", "netPrice");
    const blocked = repo.holdfast("gate", "--json");
    const { verdict, approval, findings } = JSON.parse(blocked.stdout);
    expect([blocked.status, verdict]).toEqual([1, "block"]);
    expect(findings).toMatchObject([{ code: "audit/contract-erosion", file: "cart.ts", line: 1, basis: "observed" }]);
    const approved = repo.holdfast("gate", "--json", "--approve", approval);
    expect(approved.status).toBe(0);
    expect(JSON.parse(approved.stdout)).toMatchObject({ verdict: "pass", findings: [], approved: findings });
    repo.edit("cart.ts", "function total", "function sum");
    expect(repo.holdfast("gate", "--approve", approval).status).toBe(1);
  });

  it("is undecided about a changed file that does not parse, which fails only under --strict", () => {
    const repo = repository(SHOP).write({ "price.ts": "export function net( {" });
    const { status, stdout } = repo.holdfast("gate", "--json");
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ verdict: "undecided", findings: [], unchecked: [{ what: "price.ts" }] });
    expect(repo.holdfast("gate", "--strict").status).toBe(1);
  });

  it("refuses to guess a base in CI", () => {
    const { status, stderr } = holdfast(repository(SHOP).root, ["gate"], { env: { CI: "true" } });
    expect(status).toBe(2);
    expect(stderr).toMatch(/^holdfast: CI is set.*--base.*\n$/);
  });

  it("names a mistyped flag on one line", () => {
    const { status, stderr } = repository(SHOP).holdfast("gate", "--strikt");
    expect(status).toBe(2);
    expect(stderr).toMatch(/^holdfast: unknown option '--strikt'.*--strict.*\n$/);
  });
});

describe("query", () => {
  const ask = (...args) => JSON.parse(repository(SHOP).holdfast("query", ...args, "--json").stdout);

  it("gives the blast radius with chains", () => {
    const { results } = ask("blast-radius", "net");
    expect(results.find(({ name }) => name === "show").chain).toEqual([
      "price.ts#net",
      "cart.ts#total",
      "page.ts#show",
    ]);
  });

  it("lists each usage", () => {
    expect(ask("usages", "price.ts#net").results.map(({ reference }) => reference)).toEqual([
      { kind: "imports", file: "cart.ts", line: 1 },
      { kind: "calls", file: "cart.ts", line: 3 },
    ]);
  });

  it("lists dependencies and packages", () => {
    expect(ask("deps", "show")).toMatchObject({ results: [{ id: "cart.ts#total" }], packages: ["lit"] });
  });

  it("suggests the symbol that was meant", () => {
    const { status, stderr } = repository(SHOP).holdfast("query", "usages", "totl");
    expect([status, stderr]).toEqual([
      2,
      'holdfast: No symbol or source file is named "totl". Did you mean "total"?\n',
    ]);
  });
});

it("counts every reference in the status", () => {
  const repo = repository({ ...SHOP, "loose.js": "export const run = (job) => job.start();\n" });
  const [language] = JSON.parse(repo.holdfast("status", "--json").stdout).languages;
  expect(language).toMatchObject({ tier: 1, files: 4, references: 10, boundReferences: 6, externalReferences: 3 });
});

it.each([
  ["json", '"from":"cart.ts#total","to":"price.ts#net","kind":"calls","line":3,"resolution":"resolved"'],
  ["dot", '"cart.ts#total" -> "price.ts#net" [label="calls"];'],
  ["mermaid", 'n1 -->|"calls"| n5'],
])("exports the graph as %s", (format, edge) => {
  expect(repository(SHOP).holdfast("graph", "export", "--format", format).stdout).toContain(edge);
});
