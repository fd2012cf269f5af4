import { expect, it } from "vitest";
import { loadChange } from "../src/change/load.ts";
import { withWorkspace } from "../src/graph/workspace.ts";
import { repository } from "./support/repository.ts";

/** Each change to a symbol other than a file, in words. */
function changesOf(base, head) {
  return withWorkspace({ project: repository(base).write(head).root, cache: false }, async (workspace) => {
    const changes = (await loadChange(workspace, { base: "HEAD" }))
      .symbols()
      .filter(({ before, after }) => (before ?? after).index > 0);
    return changes.map(({ before, after, ...flags }) =>
      [before?.id ?? "added", after?.id ?? "removed", ...Object.keys(flags).filter((flag) => flags[flag])].join(" "),
    );
  });
}

const NET = "export function net(price: number): number {\n  const rate = 0.8;\n  return price * rate;\n}\n";
const TOTAL = "export function total(price: number) {\n  return net(price) + 5;\n}\n";
const PYTHON = 'def net(price):\n    """Net."""\n    rate = 0.8\n    return price * rate\n';

it.each([
  [
    "formatting, comments and locals",
    { "a.ts": "// Net.\nexport function net( amount:number ):number{ const r=.80\n return (amount*r) }\n" + TOTAL },
    [],
  ],
  ["a body", { "a.ts": NET.replace("0.8", "0.9") + TOTAL }, ["a.ts#net a.ts#net bodyChanged"]],
  ["a signature", { "a.ts": NET.replace("): number", "): unknown") + TOTAL }, ["a.ts#net a.ts#net signatureChanged"]],
  [
    "swapped locals",
    { "a.ts": NET.replace("price * rate", "rate * price") + TOTAL },
    ["a.ts#net a.ts#net bodyChanged"],
  ],
  [
    "a rename, which leaves its callers as they were",
    { "a.ts": (NET + TOTAL).replaceAll("net", "netOf") },
    ["a.ts#net a.ts#netOf renamed"],
  ],
  ["a move", { "a.ts": `import { net } from "./b";\n${TOTAL}`, "b.ts": NET }, ["a.ts#net b.ts#net moved"]],
  ["a moved file, whose symbols stay in it", { "a.ts": null, "lib/b.ts": NET + TOTAL }, []],
  ["an addition and a removal", { "a.ts": `${NET}export class Cart {}\n` }, ["a.ts#total removed", "added a.ts#Cart"]],
])("knows %s", async (_, head, changes) => {
  expect(await changesOf({ "a.ts": NET + TOTAL }, head)).toEqual(changes);
});

it.each([
  ["a docstring and a local", PYTHON.replace("Net.", "More.").replaceAll("rate", "share"), []],
  ["a parameter that callers can name", PYTHON.replaceAll("price", "amount"), ["a.py#net a.py#net signatureChanged"]],
])("in Python, knows %s", async (_, head, changes) => {
  expect(await changesOf({ "a.py": PYTHON }, { "a.py": head })).toEqual(changes);
});

it("sees that the same text now calls another function", async () => {
  const base = { "b.ts": NET, "c.ts": NET.replace("0.8", "0.5"), "a.ts": `import { net } from "./b";\n${TOTAL}` };
  expect(await changesOf(base, { "a.ts": base["a.ts"].replace("./b", "./c") })).toEqual([
    "a.ts#total a.ts#total bodyChanged",
  ]);
});
