import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ask, SHOP } from "../harness/support.ts";
import { FEES, SOURCE } from "../spec/support.ts";
import { type Files, repository } from "../support/repository.ts";
import { runProgram } from "./programs.ts";

const COVERED = "[quality]\ncoverage_threshold = 1\n";
const IGNORED = "node_modules\ntarget\n_build\ncover\n__pycache__\n.hypothesis\ntest-results\nreports\n";
const PRICE = { "src/price.js": SHOP["src/price.js"] };
const CASES =
  'test("good", () => expect(total(2)).toBe(4));\ntest("bad", () => expect(1).toBe(2));\ntest.skip("off", () => {});';
const RUST = {
  "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"',
  "src/lib.rs": "#[test]\nfn good() {}\n#[test]\n#[ignore]\nfn off() {}",
  "tests/more.rs": "#[test]\nfn bad() { assert_eq!(1, 2); }",
};
const PROJECTS: Record<string, Files> = {
  vitest: {
    ...PRICE,
    "holdfast.toml": COVERED,
    "a.test.js": `import { test, expect } from "vitest";\nimport { total } from "./src/price.js";\n${CASES}`,
  },
  jest: {
    "holdfast.toml": COVERED,
    "package.json": '{ "scripts": { "test": "jest" } }',
    "src/price.js": "exports.total = function total(net) {\n  return net * 2;\n};",
    "a.test.js": `const { total } = require("./src/price.js");\n${CASES}`,
  },
  playwright: {
    "a.spec.js": `const { test, expect } = require("@playwright/test");\nconst total = (n) => n * 2;\n${CASES}`,
  },
  pytest: {
    "holdfast.toml": `${COVERED}[test]\npython = "/usr/bin/python3"`,
    "price.py": "def total(net):\n    return net * 2\n",
    "test_a.py":
      "import pytest\nfrom hypothesis import given, strategies\nfrom price import total\n@given(strategies.integers())\ndef test_good(n): assert total(n) == n + n\ndef test_bad(): assert 1 == 2\n@pytest.mark.skip\ndef test_off(): pass\n",
  },
  go: {
    "holdfast.toml": COVERED,
    "go.mod": "module example.com/shop\ngo 1.20",
    "a.go": "package shop\nfunc One() int { return 1 }",
    "a_test.go":
      'package shop\nimport "testing"\nfunc TestGood(t *testing.T) { One() }\nfunc TestBad(t *testing.T) { t.Fatal("not 2") }\nfunc TestOff(t *testing.T) { t.Skip() }',
  },
  cargo: RUST,
  nextest: { ...RUST, ".config/nextest.toml": "" },
  mix: {
    "holdfast.toml": COVERED,
    "mix.exs": 'defmodule Shop.MixProject do\n use Mix.Project\n def project, do: [app: :shop, version: "0.1.0"]\nend',
    "lib/shop.ex": "defmodule Shop do\n def one, do: 1\nend",
    "test/test_helper.exs": "ExUnit.start()",
    "test/a_test.exs":
      'defmodule ATest do\n use ExUnit.Case\n test "good", do: assert(Shop.one() == 1)\n test "bad", do: assert(Shop.one() == 2)\n @tag :skip\n test "off", do: :ok\nend',
  },
};

function project(files: Files) {
  const repo = repository({ ".gitignore": IGNORED, "package.json": "{}", ...files });
  symlinkSync(join(import.meta.dirname, "node_modules"), join(repo.root, "node_modules"));
  return repo;
}

const outcomes = ({ results }, engine: string) =>
  results
    .flatMap((result) =>
      result.engine === engine
        ? `${/good|bad|off/i.exec(result.testId)?.[0].toLowerCase() ?? result.message} ${result.status}`
        : [],
    )
    .sort();

test.each(Object.keys(PROJECTS))("%s gives a result for each test, whole and in a shard", (engine) => {
  const repo = project(PROJECTS[engine]);
  const run = ask(repo, "test", "run");
  expect(outcomes(run, engine)).toEqual(["bad fail", "good pass", "off skipped"]);
  expect(run.results.find(({ status }) => status === "fail").message).toContain("2");
  expect(run.reasons).toEqual(["1 test failed"]);
  expect(run.adapterVersions[engine]).toMatch(/^\d+\.\d+/);
  for (const shard of ["1/2", "2/2"]) ask(repo, "test", "run", "--shard", shard);
  expect(ask(repo, "test", "report")).toMatchObject({ reasons: run.reasons, statuses: run.statuses });
});

test.each(["vitest", "jest", "pytest"])("%s runs only the selected test", (engine) => {
  const repo = project(PROJECTS[engine]).edit(
    engine === "pytest" ? "price.py" : "src/price.js",
    "net * 2",
    "net + net",
  );
  expect(outcomes(ask(repo, "test", "run", "--select", "impact"), engine)).toEqual(["good pass"]);
});

test("pytest tells Hypothesis tests apart", () => {
  expect(ask(project(PROJECTS.pytest), "test", "run", "--kind", "property").statuses).toEqual({
    "test_a.py::test_good": "pass",
  });
});

test("Go's fuzzer keeps the failing input", () => {
  const fuzz =
    'package shop\nimport "testing"\nfunc FuzzA(f *testing.F) { f.Fuzz(func(t *testing.T, s string) { if len(s) > 1 { t.Fatal() } }) }';
  const { results } = ask(project({ ...PROJECTS.go, "a_test.go": fuzz }), "test", "fuzz", "run");
  expect(results).toMatchObject([{ status: "fail", artifacts: [expect.stringContaining("testdata/fuzz/FuzzA")] }]);
});

test("Stryker scores all the code, or only what changed", () => {
  const config = '{ "commandRunner": { "command": "node test/price.test.js" }, "mutate": ["src/price.js"] }';
  const repo = project({
    ...SHOP,
    "stryker.config.json": config,
    "holdfast.toml": "[quality]\nmutation_score_threshold = 90",
  });
  expect(ask(repo, "test", "mutation", "run").reasons).toContain("mutation score 66.6% is below the 90% threshold");
  repo.edit("src/price.js", "net * 2", "2 * net");
  expect(ask(repo, "test", "mutation", "run", "--select", "changed").results).toMatchObject([
    { metrics: { mutation_score: 100, killed: 1 } },
  ]);
});

test.each([
  ["vitest", "src/price.js", "a.test.js", "toBe(4)", "toBe(6)"],
  ["pytest", "price.py", "test_a.py", "n + n", "n + n + n"],
])("prove runs the old %s test on the new code", (engine, source, tests, from, to) => {
  const repo = project(PROJECTS[engine]).edit(source, "* 2", "* 3").edit(tests, from, to);
  expect(ask(repo, "test", "prove").proofs).toMatchObject([{ change: "edited", outcome: "behaviour-changed" }]);
});

test("runs the tests of a requirement that is named, or whose subject the change touches", () => {
  const repo = project({ ...FEES, "other.test.js": 'import { test } from "vitest";\ntest("untagged", () => {});' });
  expect(ask(repo, "test", "run", "--requirement", "fees.refund")).toMatchObject({
    exit: 0,
    results: [{ status: "pass" }],
  });
  const { statuses } = ask(repo.edit(SOURCE, "GRACE = 10", "GRACE = 9"), "test", "run", "--select", "requirement");
  expect(Object.keys(statuses)).toEqual([
    expect.stringContaining("fees.test.ts"),
    expect.stringContaining("fees.test.ts"),
  ]);
});

test("prove imports the copy, though an editable install points at the original", () => {
  const repo = project({
    ".gitignore": `${IGNORED}.venv`,
    "lib/price.py": PROJECTS.pytest["price.py"],
    "test_a.py": "from price import total\ndef test_one(): assert total(1) == 2\n",
  });
  runProgram(repo.root, "sh", [
    "-c",
    '/usr/bin/python3 -m venv --without-pip --system-site-packages .venv && cd .venv/lib/*/site-packages && echo "$0/lib" >price.pth',
    repo.root,
  ]);
  repo.edit("lib/price.py", "* 2", "* 3").edit("test_a.py", "== 2", "== 3");
  expect(ask(repo, "test", "prove").proofs).toMatchObject([{ outcome: "behaviour-changed" }]);
});

test("pytest finds tests by the names in its config", () => {
  const repo = project({
    ...PROJECTS.pytest,
    "test_a.py": "",
    "check_a.py": PROJECTS.pytest["test_a.py"],
    "pytest.ini": "[pytest]\npython_files = check_*.py",
  });
  expect(outcomes(ask(repo.write({ "test_a.py": null }), "test", "run"), "pytest")).toEqual([
    "bad fail",
    "good pass",
    "off skipped",
  ]);
});

test.each([
  [
    "go",
    "a.go",
    "package shop\nfunc One() int { return 11 }",
    "a_test.go",
    'package shop\nimport "testing"\nfunc TestOne(t *testing.T) {\n t.Run("is one", func(t *testing.T) {\n if One() != 11 { t.Fatal() }\n })\n}',
  ],
  [
    "cargo",
    "src/lib.rs",
    "pub fn one() -> i32 { 11 }",
    "tests/more.rs",
    "#[test]\nfn is_one() { assert_eq!(shop::one(), 11); }",
  ],
  [
    "mix",
    "lib/shop.ex",
    "defmodule Shop do\n def one, do: 11\nend",
    "test/a_test.exs",
    'defmodule ATest do\n use ExUnit.Case\n describe "one" do\n test "is one" do\n assert Shop.one() == 11\n end\n end\nend',
  ],
])("prove matches the names that %s gives its tests", (engine, source, code, tests, claims) => {
  const repo = project({ ...PROJECTS[engine], [source]: code, [tests]: claims })
    .edit(source, "11", "12")
    .edit(tests, "11", "12");
  const seen = ask(repo, "test", "prove").proofs.map(({ outcome, message }) =>
    outcome === "inconclusive" ? message : outcome,
  );
  expect(new Set(seen)).toEqual(new Set(["behaviour-changed"]));
});
