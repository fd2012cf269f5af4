import { describe, expect, test } from "vitest";
import { changed, checked, rule, symbols } from "./support.ts";

describe("fan limits", () => {
  const user = (name: string) => `import { hub } from "./hub";\nexport function ${name}() { hub(); hub(); }\n`;
  const files = {
    "hub.ts": "export function hub() {}\n",
    "a.ts": user("a"),
    "b.ts": user("b"),
    "hub.test.ts": user("t"),
  };
  const RULE = rule("max-fan-in", { threshold: 2 });

  test("fan-in counts each user once and no tests, and warns", async () => {
    expect((await checked(RULE, files)).findings).toEqual([]);
    const report = await checked(RULE, { ...files, "c.ts": user("c") });
    expect(report.verdict).toBe("pass");
    expect(report.findings).toMatchObject([
      { symbol: "hub", severity: "warning", message: expect.stringContaining("3 symbols") },
    ]);
  });

  test("an old excess is raised only when it grows", async () => {
    const over = { ...files, "c.ts": user("c"), "d.ts": user("d") };
    expect((await changed(RULE, over, { "d.ts": null })).rules).toMatchObject([{ violations: 0, existing: 1 }]);
    expect((await changed(RULE, over, { "c.ts": null, "d.ts": null })).rules).toMatchObject([
      { violations: 0, fixed: 1 },
    ]);
    expect((await changed(RULE, over, { "e.ts": user("e") })).findings[0].evidence[1].file).toBe("e.ts");
  });

  test("an unbound call that could tip a method over is a doubt", async () => {
    const report = await checked(rule("max-fan-in", { threshold: 1, only: "method" }), {
      "a.py": "class A:\n    def persist(self): ...\ndef f(a: A): a.persist()\ndef g(a): a.persist()\n",
    });
    expect(report.unchecked[0].why).toContain("a.py:4");
  });

  test("fan-out counts distinct targets in the repository", async () => {
    const code =
      'import { x } from "pkg";\nconst a = () => 1, b = () => 2, c = () => 3;\nfunction few() { a(); a(); b(); x(); }\nfunction many() { const d = () => c(); a(); b(); d(); }';
    expect(symbols(await checked(rule("max-fan-out", { threshold: 2 }), { "a.ts": code }))).toEqual(["many"]);
    const imports = { "main.ts": 'import "./a";\nimport "./b";', "a.ts": "", "b.ts": "" };
    expect(symbols(await checked(rule("max-fan-out", { threshold: 1 }), imports))).toEqual(["main.ts"]);
  });
});

test("naming-convention checks the kinds in only", async () => {
  const report = await checked(rule("naming-convention", { symbols: "src/**", matches: "*Service", only: "class" }), {
    "src/a.ts": "export class MailService {}\nexport class Mailer {}\nexport function helper() {}",
    "src/b.py": "class Sender: ...\n",
  });
  expect(symbols(report)).toEqual(["Mailer", "Sender"]);
});

describe("requires-test", () => {
  const files = {
    "src/a.ts":
      "export function used() {}\nexport function imported() {}\nfunction hidden() {}\nexport class Cart { add() {} }\n",
    "src/a.test.ts": 'import { used, imported, Cart } from "./a";\nused();\nnew Cart().add();',
  };

  test("an import alone is no test", async () => {
    expect(symbols(await checked(rule("requires-test", { symbols: "src" }), files))).toEqual(["imported"]);
  });

  test("new_only spares old and renamed symbols, and needs a base", async () => {
    const RULE = rule("requires-test", { symbols: "src", new_only: true });
    const edited = `${files["src/a.ts"].replace("imported", "renamed")}export function fresh(a) { return a + 1; }`;
    expect(symbols(await changed(RULE, files, { "src/a.ts": edited }))).toEqual(["fresh"]);
    expect((await checked(RULE, files)).unchecked[0].why).toContain("--base");
  });

  test("an unbound namesake in a test makes it undecided", async () => {
    const report = await checked(rule("requires-test", { symbols: "src" }), {
      ...files,
      "src/b.test.ts": "export const f = (m) => m.imported();",
    });
    expect([report.verdict, report.findings]).toEqual(["undecided", []]);
  });
});

test("no-orphans spares roots, what they pass on and what a decorator registers", async () => {
  const report = await checked(rule("no-orphans", { scope: "src", roots: ["src/index.ts"] }), {
    "src/index.ts": 'export * from "./api";\nimport { used } from "./util";\nexport const start = () => used();',
    "src/api.ts": "export function offered() {}\nfunction forgotten() {}",
    "src/util.ts": "export function used() {}\nexport function recursive() { recursive(); }",
    "src/web.py": "from flask import Flask\napp = Flask('a')\n@app.get('/')\ndef home(): ...\ndef dead(): ...\n",
  });
  expect(symbols(report)).toEqual(["forgotten", "recursive", "dead"]);
});

test("no-orphans spares a module that is used as a value, and a declaration that stands in for another", async () => {
  const report = await checked(rule("no-orphans", { roots: ["main.*"] }), {
    "main.ts":
      'import * as all from "./all";\nimport * as some from "./some";\nexport const run = (name) => all[name]();\nsome.one();',
    "all.ts": "export function any() {}",
    "some.ts": "export function one() {}\nexport function other() {}",
    "compat.py": "try:\n    from fast import load\nexcept ImportError:\n    def load(): ...\nload()\n",
  });
  expect(symbols(report)).toEqual(["other"]);
});

test("requires-dependency follows calls from each exported function", async () => {
  const report = await checked(rule("requires-dependency", { from: "src/routes", to: "src/auth" }), {
    "src/auth/guard.ts": "export function guard() {}",
    "src/routes/types.ts": "export interface Request {}",
    "src/routes/users.ts":
      'import { guard } from "../auth/guard";\nconst helper = () => guard();\nexport const list = () => helper();\nexport const wipe = () => 1;',
  });
  expect(symbols(report)).toEqual(["wipe"]);
});

describe("no-field-removal", () => {
  const RULE = rule("no-field-removal", { symbol: "User*" });

  test.each([
    [
      "a.ts",
      "export interface User { id: string; email: string }",
      "export interface User { id: string }",
      ["User.email"],
    ],
    [
      "a.ts",
      "export type User = { id: string; email: string };",
      "export type User = { id: string; mail: string };",
      ["User.email"],
    ],
    ["a.ts", "export enum UserRole { Admin, Guest }", "export enum UserRole { Admin }", ["UserRole.Guest"]],
    ["a.ts", "export interface User { id: string }", "export {};", ["User.id"]],
    [
      "a.ts",
      "export interface User { id: string }",
      "interface Base { id: string }\nexport interface User extends Base {}",
      [],
    ],
    [
      "a.ts",
      "interface Base { id: string }\ninterface User extends Base {}",
      "interface Base {}\ninterface User extends Base {}",
      ["User.id"],
    ],
    [
      "a.ts",
      "interface User { a: Home }\ninterface Home { b: 1 }",
      "interface User { a: Home }\ninterface Home {}",
      [],
    ],
    ["a.ts", "type A = { id: 1 };\ntype User = A & { b: 1 };", "type A = {};\ntype User = A & { b: 1 };", ["User.id"]],
    ["a.ts", "type A = { id: 1 };\ntype Users = Set<A>;", "type A = {};\ntype Users = Set<A>;", []],
    ["a.py", "class User:\n    id: int\n    email: str\n", "class User:\n    id: int\n", ["User.email"]],
  ])("%s: %s → %s", async (path, before, after, lost) => {
    const report = await changed(RULE, { [path]: before }, { [path]: after });
    expect([symbols(report), report.unchecked]).toEqual([lost, []]);
  });

  test("a type may move", async () => {
    const text = "export interface User { id: string }";
    expect(
      (await changed(RULE, { "a.ts": `${text}\nexport const a = 1;` }, { "a.ts": "export const a = 1;", "b.ts": text }))
        .verdict,
    ).toBe("pass");
  });
});

describe("stable-api", () => {
  const RULE = rule("stable-api");

  test.each([
    ["block", "export function f() {}", "function f() {}"],
    ["block", "export function f(a) {}", "export function f(a, b) {}"],
    ["block", "export function f(a, b?) {}", "export function f(a, b) {}"],
    ["block", "export function f(a, b) {}", "export function f(a) {}"],
    ["block", "export const f = (a: string | number) => 1;", "export const f = (a: string) => 1;"],
    ["block", "export function f(a: string) {}", "export function f(a: number) {}"],
    ["block", "export function f(a: string) {}", 'export function f(a: "x") {}'],
    ["block", "export function f(): string {}", "export function f(): string | undefined {}"],
    ["block", "export class A { run() {} }", "export class A { private run() {} }"],
    ["block", "export class A {}", "export class A { constructor(a: string) {} }"],
    ["block", "export interface A { a?: string }", "export interface A { a: string }"],
    ["block", 'export type A = "a" | "b";', 'export type A = "a";'],
    [
      "block",
      "export function f(a: string);\nexport function f(a: number);\nexport function f(a) {}",
      "export function f(a: string) {}",
    ],
    ["pass", "export function f(a) {}", "export function f(b, c = 1, ...d) { return 2; }"],
    ["pass", 'export function f(a: "x") {}', "export function f(a: string | null) {}"],
    ["pass", "export function f(a: string): string | null {}", "export const f = (a: unknown): string => a;"],
    ["pass", "export function f<T>(a: T) {}", "export function f<U>(a: U) {}"],
    ["pass", "export class A { private run() {} }\nfunction g() {}", "export class A {}"],
    ["pass", "export function f() {}", "export function g() {}\nexport { g as f };"],
    ["undecided", "export function f(a: Map<string, 1>) {}", "export function f(a: ReadonlyMap<string, 1>) {}"],
  ])("%s: %s → %s", async (verdict, before, after) => {
    expect((await changed(RULE, { "a.ts": before }, { "a.ts": after })).verdict).toBe(verdict);
  });

  test.each([
    [
      "pass",
      "from lib import B\nclass A(B):\n    def get(self): return super().get()",
      "from lib import B\nclass A(B): ...",
    ],
    ["undecided", "def f(): ...", 'def __getattr__(name):\n    if name == "f": return print'],
    ["block", "def f(a): ...", "def f(b): ..."],
    ["block", "def f(a, b=1): ...", "def f(a, *, b=1): ..."],
    ["block", "def f(a, **rest): ...", "def f(a): ..."],
    ["block", "from typing import Optional\ndef f(a: Optional[int]): ...", "def f(a: int): ..."],
    ["pass", "from typing import Optional\ndef f(a: Optional[int]): ...", "def f(a: int | None): ..."],
    ["pass", "import os\ndef f(a, *, b=1): ...\ndef _g(): ...", "def f(a, b=1, *, c=2): ..."],
  ])("Python %s: %s → %s", async (verdict, before, after) => {
    expect((await changed(RULE, { "a.py": before }, { "a.py": after })).verdict).toBe(verdict);
  });

  test("an entry file guards what it passes on, wherever that is declared", async () => {
    const entry = rule("stable-api", { scope: "index.ts" });
    const files = {
      "index.ts": 'export * from "./a";\nexport { g } from "./b";',
      "a.ts": "export function f(x) {}",
      "b.ts": "export function g() {}\nexport function inner() {}",
    };
    expect(symbols(await changed(entry, files, { "a.ts": "export function f(x, y) {}" }))).toEqual(["f"]);
    expect(symbols(await changed(entry, files, { "index.ts": 'export * from "./a";' }))).toEqual(["g"]);
    expect(symbols(await changed(entry, files, { "b.ts": "export function inner() {}" }))).toEqual(["g"]);
    const moved = {
      "index.ts": 'export * from "./a";',
      "a.ts": "export function f(x) {}\nexport function g() {}",
      "b.ts": null,
    };
    expect((await changed(entry, files, moved)).verdict).toBe("pass");
  });
});
