import { expect, it } from "vitest";
import { graphBacktest, graphWhatIf } from "../../src/library/impact.ts";
import { repository } from "../support/repository.ts";

const FILES = {
  "src/tax.ts": "export const RATE = 2;\nexport function tax(n: number) { return n * RATE }\n",
  "src/price.ts": 'import { tax } from "./tax";\nexport function price(n: number) { return n + tax(n) }\n',
  "src/cart.ts": 'import { price } from "./price";\nexport function total() { return price(1) }\n',
  "src/cart.test.ts":
    'import { total } from "./cart";\nit("adds", () => { expect(total()).toBe(3) });\nit("other", () => {});\n',
  "far/labels.ts": "export const label = 0;\n",
  "far/unrelated.ts": "export const other = 0;\n",
};

/** Commits that edit these files together. */
function editTogether(repo: ReturnType<typeof repository>, times: number, ...paths: string[]) {
  for (let time = 0; time < times; time++)
    repo.commit(Object.fromEntries(paths.map((path) => [path, `${repo.read(path)}// edit\n`])));
  return repo;
}

it("walks back to the depth, and names tests whatever the depth", async () => {
  const project = repository(FILES).root;
  const near = await graphWhatIf({ project, change: ["tax"], depth: 1 });
  expect(near.reached.map(({ id }) => id)).toEqual(["src/price.ts", "src/price.ts#price"]);
  expect(near).toMatchObject({
    basis: "simulated",
    tests: [{ file: "src/cart.test.ts", name: "adds" }],
    routes: [],
    tables: [],
  });
  expect((await graphWhatIf({ project, change: ["tax"] })).reached).toContainEqual(
    expect.objectContaining({
      depth: 2,
      confidence: 1,
      chain: ["src/tax.ts#tax", "src/price.ts#price", "src/cart.ts#total"],
    }),
  );
  const both = await graphWhatIf({ project, change: ["price"], both: true });
  expect(both.reached).toContainEqual(
    expect.objectContaining({ id: "src/tax.ts#RATE", direction: "dependency", depth: 2 }),
  );
});

it("counts an ambiguous edge 0.4", async () => {
  const code = "export class A { m() {} }\nexport class B { m() {} }\nexport function run(x: A | B) { x.m() }\n";
  const { reached } = await graphWhatIf({ project: repository({ "a.ts": code }).root, change: ["A.m"] });
  expect(reached).toMatchObject([{ name: "run", confidence: 0.4 }]);
});

it("ranks by history through a rename, and knows none after the head", async () => {
  const repo = editTogether(repository(FILES), 4, "src/tax.ts", "far/labels.ts");
  repo.git("mv", "far/labels.ts", "far/names.ts");
  const ask = (head?: string) => graphWhatIf({ project: repo.root, change: ["src/tax.ts"], both: true, head });
  repo.commit();
  const report = await ask();
  expect(report.likely![0]).toMatchObject({ file: "far/names.ts", why: expect.stringContaining("4 of 4 commits") });
  expect(report.likely!.map(({ file }) => file)).not.toContain("far/unrelated.ts");
  expect(await ask()).toEqual(report);
  expect(JSON.stringify((await ask("HEAD~5")).likely)).not.toContain("far/");
});

it("ignores bulk commits", async () => {
  const many = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`gen/f${index}.ts`, ""]));
  const repo = editTogether(repository({ ...FILES, ...many }), 3, "src/tax.ts", ...Object.keys(many));
  const { likely } = await graphWhatIf({ project: repo.root, change: ["tax"], both: true });
  expect(likely![0]).toMatchObject({ file: "src/price.ts", why: expect.stringMatching(/^uses it/) });
  expect(JSON.stringify(likely)).not.toContain("gen/");
});

it("replays each commit with only what came before it", async () => {
  const repo = editTogether(repository(FILES), 3, "far/labels.ts", "src/tax.ts");
  repo.commit({ "src/tax.ts": null, "far/labels.ts": "", "src/new.ts": "" });
  const { cases, methods } = await graphBacktest({ project: repo.root, backtest: 10 });
  expect(cases.map(({ seed, changed }) => [seed, ...changed])).toEqual(Array(4).fill(["far/labels.ts", "src/tax.ts"]));
  expect(cases.map(({ likely }) => likely.includes("src/tax.ts"))).toEqual([true, true, true, false]);
  expect(methods).toMatchObject({ likely: { recall: 0.75, top3: 0.75 }, folder: { f1: 0 }, both: { recall: 0 } });
});

it.each([
  [[], /Give --change/],
  [["--backtest", "501"], /from 1 to 500/],
  [["--backtest", "5"], /nothing to replay/],
  [["--change", "prise"], /Did you mean "price"/],
])("refuses %j", (flags, message) => {
  expect(repository(FILES).holdfast("graph", "whatif", ...flags)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});
