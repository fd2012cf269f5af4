import { describe, expect, it } from "vitest";
import { type Files, repository } from "../support/repository.ts";

function select(before: Files, after: Files, ...args: string[]) {
  const { status, stdout, stderr } = repository(before)
    .write(after)
    .holdfast("test", "select", "--json", ...args);
  expect(stderr).toBe("");
  const report = JSON.parse(stdout);
  const names = report.tests.map(({ file, name }: { file: string; name?: string }) => name ?? file);
  return { status, report, names };
}

/** A file with the given test, and one that is never affected. */
const spec = (head: string, body: string) =>
  `import { it, expect, describe, beforeEach } from "vitest";\n${head}\nit("hit", async () => { ${body} });\nit("other", () => { expect(1).toBe(1) });\n`;
const one = "export function f() { return 1 }\nexport function g() { return 1 }\n";
const two = one.replace("1", "2");
const USES_F = { "a.ts": one, "a.test.ts": spec('import { f } from "./a";', "expect(f()).toBe(1)") };

describe("TypeScript", () => {
  it("follows a barrel, and gives the chain", () => {
    const files = {
      "a.ts": one,
      "b.ts": 'import { f } from "./a";\nexport const total = () => f();\n',
      "index.ts": 'export * from "./b";\n',
      "b.test.ts": spec('import { total } from "./index";', "expect(total()).toBe(1)"),
    };
    expect(select(files, { "a.ts": two })).toMatchObject({
      status: 0,
      report: { complete: true, tests: [{ file: "b.test.ts", name: "hit", chain: ["b.ts#total", "a.ts#f"] }] },
    });
  });

  it.each<[string, Files, string[]]>([
    ["a comment", { "a.ts": `// Note\n${one}` }, []],
    ["another function", { "a.ts": one.replace("g() { return 1", "g() { return 2") }, []],
    ["prose", { "README.md": "Hello" }, []],
    ["a deleted file", { "a.ts": null }, ["a.test.ts"]],
    ["top-level code", { "a.ts": `${one}g();\n` }, ["a.test.ts"]],
    ["a snapshot", { "__snapshots__/a.test.ts.snap": "x" }, ["a.test.ts"]],
    ["a new test file", { "b.test.ts": spec("", "") }, ["b.test.ts"]],
    ["a file saved with a BOM and CRLF", { "a.ts": `\ufeff${two.replaceAll("\n", "\r\n")}` }, ["hit"]],
  ])("selects for %s", (_, edit, expected) => {
    expect(select(USES_F, edit)).toMatchObject({ status: 0, names: expected });
  });

  it.each<[string, string, string]>([
    [
      "an interface",
      "export interface I { m(): number }\nclass C implements I { m() { return f() } }\nexport const run = () => { const i: I = new C(); return i.m() };",
      "run()",
    ],
    [
      "an override",
      "class B { m() { return 0 } n() { return this.m() } }\nexport class run extends B { m() { return f() } }",
      "new run().n()",
    ],
    [
      "an unbound call",
      "class C { m() { return f() } }\nconst call = (x) => x.m();\nexport const run = () => call(new C());",
      "run()",
    ],
    ["a callback", "export const run = () => [1].map(f);", "run()"],
    ["a table of functions", "const table = { a: f };\nexport const run = (key) => table[key]();", 'run("a")'],
    [
      "a computed member of a module",
      'import * as all from "./a";\nexport const run = (key) => all[key]();',
      'run("f")',
    ],
    ["a method that the platform calls", "export class run { toJSON() { return f() } }", "JSON.stringify(new run())"],
    ["a module that is handed on", 'export const run = () => lazy(() => import("./a"));', "run()"],
    ["a dynamic import", 'export const run = async () => (await import("./a")).f();', "await run()"],
  ])("follows %s", (_, code, call) => {
    const files = {
      "a.ts": one,
      "b.ts": `import { f } from "./a";\n${code}\n`,
      "b.test.ts": spec('import { run } from "./b";', `expect(${call}).toBe(1)`),
    };
    expect(select(files, { "a.ts": two }).names).toEqual(["hit"]);
  });

  it("follows CommonJS", () => {
    const files = {
      "plugin.js": "module.exports = function plugin() { return 1 };\n",
      "app.js": 'var app = (module.exports = {});\napp.run = function run() {\n  return require("./plugin")();\n};\n',
      "test/app.js": 'var app = require("../app");\nit("hit", function () { app.run() });\n',
      "test/other.js": 'it("other", function () {});\n',
    };
    expect(select(files, { "plugin.js": files["plugin.js"].replace("1", "2") }).names).toEqual(["test/app.js"]);
  });

  it("selects every importer when the function runs on load", () => {
    const files = { ...USES_F, "a.ts": `${one}export const value = g();\n` };
    expect(select(files, {}, "g").names).toEqual(["a.test.ts"]);
  });

  it("gives a group's hooks and top level to the tests below it", () => {
    const groups = `import { f, g } from "./a";
describe("hook", () => {\n beforeEach(() => { f() });\n it("a", () => {});\n});
describe("top", () => {\n g();\n it("b", () => {});\n});`;
    const files = { "a.ts": one, "a.test.ts": spec(groups, "") };
    expect(select(files, {}, "f").names).toEqual(["hook > a"]);
    expect(select(files, {}, "g").names).toEqual(["top > b"]);
  });

  it("follows a runner's setup file", () => {
    const files = {
      ...USES_F,
      "vitest.config.ts": 'export default { test: { setupFiles: ["./boot.ts"] } };\n',
      "boot.ts": 'import { g } from "./a";\ng();\n',
    };
    expect(select(files, {}, "g").names).toEqual(["a.test.ts"]);
  });

  it("tells what a test script preloads from what it runs", () => {
    const files = {
      ...USES_F,
      "package.json": JSON.stringify({ scripts: { test: "node make.js && mocha --require ./boot.js" } }),
      "boot.js": "export function boot() { return 1 }\n",
      "make.js": 'import { g } from "./a";\ng();\n',
    };
    expect(select(files, {}, "boot").names).toEqual(["a.test.ts"]);
    expect(select(files, {}, "g").names).toEqual([]);
    expect(select(files, { "make.js": "make();" }).status).toBe(3);
  });

  it("selects a test that starts a process for any change", () => {
    const files = {
      "a.ts": one,
      "cli.test.ts": spec('import { execSync } from "node:child_process";', 'execSync("cli")'),
    };
    expect(select(files, { "a.ts": two }).names).toEqual(["hit"]);
  });

  it("gives a data file to the code that names it", () => {
    const files = {
      "rates.csv": "1",
      "load.ts": 'export function load() {\n  return read("rates.csv");\n}\n',
      "a.test.ts": spec('import { load } from "./load";', "load()"),
    };
    expect(select(files, { "rates.csv": "2" })).toMatchObject({ status: 0, names: ["hit"] });
  });

  it.each<[string, string, RegExp]>([
    ["package-lock.json", "{}", /lock file/],
    ["vitest.config.ts", "export default {}", /how tests are run/],
    ["tsconfig.json", "{}", /built or resolved/],
    ["native.zig", "x", /not supported/],
    ["rates.csv", "1", /no code names it/],
    ["a.ts", "export function (", /./],
  ])("widens for %s", (path, text, why) => {
    expect(select({ ...USES_F, "b.test.ts": spec("", "") }, { [path]: text })).toMatchObject({
      status: 3,
      names: ["a.test.ts", "b.test.ts"],
      report: { complete: false, unchecked: [{ what: path, why: expect.stringMatching(why) }] },
    });
  });
});

describe("Python", () => {
  const files = {
    "shop/__init__.py": "",
    "shop/price.py": "ROWS = [1]\n\ndef net():\n    return 1\n\ndef reset():\n    return 0\n",
    "tests/conftest.py":
      "import pytest\nfrom shop.price import net, reset\n\n@pytest.fixture\ndef cart():\n    return net()\n\n@pytest.fixture(autouse=True)\ndef clean():\n    reset()\n",
    "tests/test_price.py":
      'import pytest\nfrom shop.price import ROWS\n\ndef test_cart(cart):\n    assert cart\n\n@pytest.mark.parametrize("row", ROWS)\ndef test_rows(row):\n    assert row\n\ndef test_other():\n    assert 1\n',
  };
  const edited = (path: keyof typeof files, from: string, to: string) =>
    select(files, { [path]: files[path].replace(from, to) }).names;

  it("follows fixtures", () => {
    expect(edited("tests/conftest.py", "return net()", "return 2")).toEqual(["test_cart"]);
    expect(edited("shop/price.py", "return 1", "return 2")).toEqual(["test_cart"]);
    expect(edited("shop/price.py", "return 0", "return 2")).toEqual(["tests/test_price.py"]);
  });

  it("follows imported table data, which is read when the file is collected", () => {
    expect(edited("shop/price.py", "[1]", "[0]")).toEqual(["tests/test_price.py"]);
  });

  it("selects an edited test alone", () => {
    expect(edited("tests/test_price.py", "assert 1", "assert 2")).toEqual(["test_other"]);
  });

  it("runs a package's top level for each of its modules", () => {
    expect(select(files, { "shop/__init__.py": "print(1)\n" }).names).toEqual(["tests/test_price.py"]);
  });
});

it.each<[string, Files, string]>([
  [
    "Go",
    {
      "go.mod": "module m\n",
      "a/a.go": "package a\n\nfunc F() int { return 1 }\n",
      "a/a_test.go": 'package a\n\nimport "testing"\n\nfunc TestF(t *testing.T) { F() }\n',
      "b/b_test.go": 'package b\n\nimport "testing"\n\nfunc TestG(t *testing.T) {}\n',
    },
    "a/a_test.go",
  ],
  [
    "Rust",
    {
      "Cargo.toml": '[package]\nname = "m"\n',
      "src/lib.rs":
        "pub fn f() -> i32 { return 1 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn t() { super::f(); }\n}\n",
      "tests/other.rs": "#[test]\nfn u() {}\n",
    },
    "src/lib.rs",
  ],
  [
    "Java",
    {
      "src/main/java/A.java": "class A { int f() { return 1; } }\n",
      "src/test/java/ATest.java": "class ATest { @Test void t() { new A().f(); } }\n",
      "src/test/java/BTest.java": "class BTest { @Test void t() {} }\n",
    },
    "src/test/java/ATest.java",
  ],
  [
    "Elixir",
    {
      "lib/a.ex": "defmodule A do\n  def f, do: {:return, 1}\nend\n",
      "test/a_test.exs": 'defmodule ATest do\n  use ExUnit.Case\n  test "f" do\n    assert A.f()\n  end\nend\n',
      "test/b_test.exs": "defmodule BTest do\n  use ExUnit.Case\nend\n",
    },
    "test/a_test.exs",
  ],
  ["a Tier 2 language", { "a.ts": one, "spec/a_spec.rb": "system('cli')\n" }, "spec/a_spec.rb"],
  ["an unsupported language", { "a.ts": one, "a_test.zig": "" }, "a_test.zig"],
])("selects tests written in %s", (_, files, expected) => {
  const [path, text] = Object.entries(files).find(([, content]) => /return,? 1/.test(content as string))!;
  expect(select(files, { [path]: (text as string).replace("1", "2") }).report).toMatchObject({
    complete: true,
    files: [expected],
  });
});

it("prints a plain list, and names test files in the gate's report", () => {
  const repo = repository({ ...USES_F, "b.test.ts": spec("", "") }).write({ "a.ts": two });
  expect(repo.holdfast("test", "select", "--files")).toEqual({ status: 0, stdout: "a.test.ts\n", stderr: "" });
  expect(JSON.parse(repo.holdfast("gate", "--json").stdout).tests).toEqual([{ file: "a.test.ts" }]);
  expect(repo.holdfast("test", "select", "ff")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean "f"'),
  });
});
