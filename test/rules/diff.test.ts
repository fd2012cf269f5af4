import { expect, test } from "vitest";
import { graphDiff } from "../../src/index.ts";
import { repository } from "../support/repository.ts";

const TOTAL =
  "export function total(items) { return items.reduce((sum, item) => sum + item.price * item.count, 0); }\n";
const FILES = {
  "src/api/orders.ts": 'import { total } from "../core/price";\nexport function list() { return total([]); }\n',
  "src/core/price.ts": `${TOTAL}export class Base {}\nexport const state = { count: 0 };\n`,
  "src/db/store.ts": "export function save() {}\n",
};
const diffOf = (edits, options = {}, files = FILES) =>
  graphDiff({ project: repository(files).write(edits).root, base: "HEAD", ...options });
const arrows = (edges) => edges.map(({ from, kind = "→", to }) => `${from} ${kind} ${to}`);
const STORE =
  'import { Base, state } from "../core/price";\nexport class Store extends Base {}\nexport function save() { state.count = 1; }\n';

test("lists symbols, relationships and links between components", async () => {
  const report = await diffOf({ "src/db/store.ts": STORE, "src/api/orders.ts": "export function list(page) {}\n" });
  expect(report.nodes.added.map(({ id }) => id)).toEqual(["src/db/store.ts#Store"]);
  expect(report.nodes.changed.map(({ name }) => name)).toEqual(["list"]);
  expect(arrows(report.edges.added)).toEqual([
    "src/db/store.ts imports src/core/price.ts",
    "src/db/store.ts#Store extends src/core/price.ts#Base",
    "src/db/store.ts#save reads src/core/price.ts#state",
    "src/db/store.ts#save writes src/core/price.ts#state.count",
  ]);
  expect(arrows(report.edges.removed)).toContain("src/api/orders.ts#list calls src/core/price.ts#total");
  expect([arrows(report.links.added), arrows(report.links.removed)]).toEqual([
    ["src/db → src/core"],
    ["src/api → src/core"],
  ]);
});

test("finds a new cycle, between files and between components", async () => {
  const { cycles } = await diffOf({ "src/core/price.ts": `import "../api/orders";\n${FILES["src/core/price.ts"]}` });
  expect(cycles.added.map(({ chain }) => chain.join(" "))).toEqual([
    "src/core src/api src/core",
    "src/core/price.ts src/api/orders.ts src/core/price.ts",
  ]);
});

test("a move or a rename is a hypothesis, and keeps its relationships", async () => {
  const renamed = (path) => FILES[path].replaceAll("total", "sumUp");
  const report = await diffOf({
    "src/core/price.ts": renamed("src/core/price.ts"),
    "src/api/orders.ts": null,
    "src/api/list.ts": renamed("src/api/orders.ts"),
  });
  expect(report.moves.map(({ kind, from, to, basis }) => `${kind} ${from.name} ${to.name} ${basis}`)).toEqual([
    "move orders.ts list.ts hypothesis",
    "rename total sumUp hypothesis",
  ]);
  expect([report.nodes.added, report.nodes.removed, report.edges.added, report.edges.removed]).toEqual([
    [],
    [],
    [],
    [],
  ]);
});

test("components are a workspace's packages, or the folders of a Python package", async () => {
  const workspace = {
    "package.json": '{"workspaces": ["packages/*"]}',
    "packages/a/package.json": '{"name": "a"}',
    "packages/a/src/deep/x.ts": "",
    "packages/b/package.json": '{"name": "b"}',
    "packages/b/src/index.ts": "",
  };
  expect(arrows((await diffOf({ "packages/a/src/deep/x.ts": 'import "b";' }, {}, workspace)).links.added)).toEqual([
    "packages/a → packages/b",
  ]);
  const python = {
    "src/shop/__init__.py": "",
    "src/shop/cli/a.py": "",
    "src/shop/core/deep/b.py": "",
    "tests/test_a.py": "",
  };
  const report = await diffOf({ "src/shop/cli/a.py": "import shop.core.deep.b\n" }, {}, python);
  expect(arrows(report.links.added)).toEqual(["src/shop/cli → src/shop/core"]);
});

test("the base is taken exactly, not as a merge base", async () => {
  const repo = repository(FILES);
  repo.git("branch", "side");
  repo.commit({ "src/db/store.ts": STORE });
  const report = await graphDiff({ project: repo.root, base: "main", head: "side" });
  expect(report.nodes.removed.map(({ name }) => name)).toEqual(["Store"]);
});

test("--focus narrows the report, and --collapse the diagram", () => {
  const repo = repository(FILES).write({ "src/db/store.ts": STORE, "src/api/extra.ts": "export const extra = 1;" });
  const diff = (...flags) => repo.holdfast("graph", "diff", "--base", "HEAD", ...flags);
  expect(diff().stdout).toMatch(/between files\n +src\/db\/store.ts → src\/core\/price.ts \(added\)/);
  expect(diff("--collapse").stdout).toMatch(/between components\n +src\/db → src\/core \(added\)/);
  expect(JSON.parse(diff("--focus", "api", "--json").stdout)).toMatchObject({
    edges: { added: [] },
    nodes: { added: [{}, { name: "extra" }] },
  });
  expect(diff("--focus", "Stor")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean "Store"?'),
  });
});

test("a file that cannot be read is said, and not shown as removed", async () => {
  const report = await diffOf({ "src/core/price.ts": "export const = ;" });
  expect([report.nodes.removed, report.edges.removed, report.unchecked.map(({ what }) => what)]).toEqual([
    [],
    [],
    ["src/core/price.ts"],
  ]);
});
