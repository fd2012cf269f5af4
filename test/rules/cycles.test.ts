import fc from "fast-check";
import { expect, test } from "vitest";
import { cutOf } from "../../src/graph/cut.ts";
import { tanglesOf } from "../../src/graph/digraph.ts";
import { changed, checked, places, rule } from "./support.ts";

const RULE = rule("no-cycles");
/** Files that import each other: `{ a: "bc" }` has a.ts import b.ts and c.ts. */
const web = (imports: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(imports).map(([name, targets]) => [
      `${name}.ts`,
      `${[...targets].map((to) => `import "./${to}";\n`).join("")}export const ${name} = 1;\n`,
    ]),
  );
const B = 'import { a } from "./a";\nexport class B { x = a }\nexport interface Shape {}';

test("one finding for a tangle, with the fewest imports to cut", async () => {
  const { findings } = await checked(RULE, web({ a: "b", b: "cd", c: "a", d: "a" }));
  expect(findings).toHaveLength(1);
  expect(findings[0].fix).toBe("Cut 1 import, the fewest possible: a.ts → b.ts.");
  expect(findings[0].message).toContain("a.ts → b.ts → c.ts → a.ts");
});

test("a Rust module and the root above it form no cycle, and two modules do", async () => {
  const crate = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": "mod cart;\nmod tax;\npub fn rate() -> u32 { cart::total() }\n",
    "src/cart.rs": "pub fn total() -> u32 { crate::rate() + crate::tax::due() }\n",
    "src/tax.rs": "pub fn due() -> u32 { 1 }\n",
  };
  expect((await checked(RULE, crate)).findings).toEqual([]);
  const tangled = { ...crate, "src/tax.rs": "pub fn due() -> u32 { crate::cart::total() }\n" };
  expect((await checked(RULE, tangled)).findings).toHaveLength(1);
});

test.each([
  'import type { B } from "./b";',
  'import { type B } from "./b";',
  'import { Shape } from "./b";',
  'import { B } from "./b";\nlet b: B;',
  'import * as b from "./b";\nlet c: b.B;',
  'export type { B } from "./b";',
])("%s is erased, and counts only when the rule opts in", async (line) => {
  const files = { "a.ts": `${line}\nexport const a = 1;`, "b.ts": B };
  expect((await checked(RULE, files)).verdict).toBe("pass");
  expect((await checked(rule("no-cycles", { type_imports: true }), files)).verdict).toBe("block");
});

test.each([
  'import { type Shape, B } from "./b";\nnew B();',
  'import { B } from "./b";\nclass C extends B {}',
  'import { B } from "./b";\nlet b: B;\nexport { B };',
  'import * as b from "./b";\nnew b.B();',
  'import "./b";\nimport type { B } from "./b";\nlet b: B;',
  'import { B } from "./b";\n@injectable()\nclass C { constructor(b: B) {} }',
  'export * from "./b";',
])("%s runs", async (line) => {
  expect((await checked(RULE, { "a.ts": `${line}\nexport const a = 1;`, "b.ts": B })).verdict).toBe("block");
});

test("Python: a guarded import and a sibling taken from the package make no cycle", async () => {
  const files = {
    "pkg/__init__.py": "from .a import f\n",
    "pkg/a.py": "from . import b\ndef f(): ...\n",
    "pkg/b.py": "import typing as t\nif t.TYPE_CHECKING:\n    from .a import f\n",
  };
  expect((await checked(RULE, files)).verdict).toBe("pass");
  const lazy = { ...files, "pkg/b.py": "def g():\n    from .a import f\n" };
  expect((await checked(RULE, lazy)).verdict).toBe("block");
  expect((await checked(rule("no-cycles", { deferred_imports: false }), lazy)).verdict).toBe("pass");
});

test("a barrel outside the scope does not hide a cycle", async () => {
  const report = await checked(rule("no-cycles", { scope: "lib" }), {
    "index.ts": 'export * from "./lib/b";',
    "lib/a.ts": 'import { B } from "../index";\nexport const a = new B();',
    "lib/b.ts": B,
  });
  expect(report.verdict).toBe("block");
});

test("level module finds a cycle between folders that no files form", async () => {
  const files = {
    "x/a.ts": 'import "../y/a";',
    "y/a.ts": "",
    "y/b.ts": 'import "../x/b";\nimport "../x/a";',
    "x/b.ts": "",
  };
  expect((await checked(RULE, files)).verdict).toBe("pass");
  expect((await checked(rule("no-cycles", { level: "module" }), files)).findings[0].fix).toContain(
    "1 import, the fewest possible: x → y",
  );
});

test("an old cycle passes until an edge enlarges it, and shrinking it is no violation", async () => {
  const base = web({ a: "b", b: "a", c: "a" });
  expect((await changed(RULE, base, { "a.ts": `\n\n${base["a.ts"]}` })).rules).toMatchObject([
    { status: "satisfied", existing: 1 },
  ]);
  const grown = await changed(RULE, base, web({ b: "ac" }));
  expect(places(grown)).toEqual(["b.ts:2"]);
  expect(grown.findings[0].fix).toBe("Cut 1 import: b.ts → c.ts.");
  expect((await changed(RULE, web({ a: "b", b: "ac", c: "a" }), web({ b: "a" }))).verdict).toBe("pass");
});

test("a new cycle is shown at the import that closed it", async () => {
  expect(places(await changed(RULE, web({ a: "b", b: "c", c: "" }), web({ b: "c", c: "a" })))).toEqual(["c.ts:1"]);
});

test("a cycle survives the renaming of its files", async () => {
  const edits = {
    "b.ts": null,
    "lib/z.ts": 'import "../a";\nexport const b = 1;\n',
    "a.ts": 'import "./lib/z";\nexport const a = 1;\n',
  };
  expect((await changed(RULE, web({ a: "b", b: "a" }), edits)).rules).toMatchObject([
    { status: "satisfied", existing: 1, fixed: 0 },
  ]);
});

test("a cut leaves no cycle, and no lighter one exists", () => {
  const node = fc.constantFrom(..."abcde");
  const arc = fc
    .record({ from: node, to: node, weight: fc.integer({ min: 1, max: 3 }) })
    .filter(({ from, to }) => from !== to);
  const orders = (rest: string[]): string[][] =>
    rest.length === 0
      ? [[]]
      : rest.flatMap((first) => orders(rest.filter((other) => other !== first)).map((order) => [first, ...order]));
  const weigh = (arcs) => arcs.reduce((sum, { weight }) => sum + weight, 0);
  const property = fc.property(
    fc.uniqueArray(arc, { selector: ({ from, to }) => from + to, minLength: 4, maxLength: 16, size: "max" }),
    (arcs) => {
      const cut = cutOf(arcs, ({ weight }) => weight);
      const backward = orders([..."abcde"]).map((order) =>
        weigh(arcs.filter(({ from, to }) => order.indexOf(from) > order.indexOf(to))),
      );
      expect(tanglesOf(arcs.filter((one) => !cut.arcs.includes(one)))).toEqual([]);
      expect([weigh(cut.arcs), cut.fewest]).toEqual([Math.min(...backward), true]);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test("a ring of 20,000 files overflows no stack", () => {
  const ring = Array.from({ length: 20_000 }, (_, at) => ({ from: `${at}`, to: `${(at + 1) % 20_000}` }));
  expect(tanglesOf(ring).map((tangle) => tangle.length)).toEqual([20_000]);
});
