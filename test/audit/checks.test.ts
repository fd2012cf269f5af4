import { describe, it } from "vitest";
import { expectOutcome } from "../support/audit.ts";

const script = (name) =>
  `import { add } from "../../code";\nit("${name}", () => expect(add(1, ${name.length})).toBe(${name.length + 1}));\n`;
const python = (name) =>
  `from shop import add\ndef test_${name}():\n    assert add(1, ${name.length}) == ${name.length + 1}\n`;
const manifest = (scripts, more = {}) =>
  JSON.stringify({ scripts, devDependencies: { jest: "1" }, ...more }, undefined, 2);
const workflow = (steps, job = "", on = "[push]") =>
  `on: ${on}\njobs:\n  test:\n    runs-on: ubuntu-latest\n${job}    steps:\n${steps.map((step) => `      - ${step.replaceAll("\n", "\n        ")}\n`).join("")}`;
const CI = ".github/workflows/ci.yml";
const PROJECT = {
  "code.js": "export const add = (a, b) => a + b;\n",
  "test/unit/a.test.js": script("unit"),
  "test/api/b.test.js": script("api"),
  "shop.py": "def add(a, b):\n    return a + b\n",
  "tests/unit/test_a.py": python("unit"),
  "tests/api/test_b.py": python("api"),
  "package.json": manifest({ test: "jest" }),
};
const BLOCK = "block check-disabled";

function table(file, before, rows, more = {}) {
  it.each(rows)("%s", (_, after, outcome, others = {}) =>
    expectOutcome({ ...PROJECT, ...more, ...(before && { [file]: before }) }, { [file]: after, ...others }, outcome),
  );
}

describe("package scripts", () =>
  table("package.json", manifest({ test: "jest", lint: "eslint ." }), [
    ["a later command", manifest({ test: "jest; echo done" }), BLOCK],
    ["exit 0", manifest({ test: "jest || exit 0" }), BLOCK],
    ["a pipe", manifest({ test: "jest | tee log" }), BLOCK],
    ["no runner", manifest({ test: "echo ok" }), BLOCK],
    ["one folder", manifest({ test: "jest test/unit" }), BLOCK],
    ["an ignored folder", manifest({ test: "jest --testPathIgnorePatterns api" }), BLOCK],
    ["a name filter", manifest({ test: 'jest -t "unit"' }), BLOCK],
    ["updated snapshots", manifest({ test: "jest -u" }), BLOCK],
    ["a masked inner script", manifest({ test: "npm run unit", unit: "jest || true" }), BLOCK],
    ["a masked linter", manifest({ test: "jest", lint: "eslint . || true" }), BLOCK],
    [
      "Jest's settings in the manifest",
      manifest({ test: "jest" }, { jest: { testPathIgnorePatterns: ["/api/"] } }),
      BLOCK,
    ],
    [
      "two scripts that cover all",
      manifest({
        test: "npm run test:unit && npm run test:api",
        "test:unit": "jest test/unit",
        "test:api": "jest test/api",
      }),
      "pass",
    ],
    ["more flags", manifest({ test: "cross-env TZ=UTC jest --ci --coverage --maxWorkers 2" }), "pass"],
    ["a masked clean-up", manifest({ test: "(rm -r out || true) && jest" }), "pass"],
    ["a new script for one folder", manifest({ test: "jest", "test:unit": "jest test/unit" }), "pass"],
    ["a failure handed on", manifest({ test: 'jest || (echo "see log" && exit 1)' }), "pass"],
  ]));

describe("GitHub Actions", () =>
  table(CI, workflow(["run: npm ci", "run: npm test", "run: pytest"]), [
    ["continue-on-error", workflow(["run: npm test\ncontinue-on-error: true", "run: pytest"]), BLOCK],
    [
      "continue-on-error for the job",
      workflow(["run: npm test", "run: pytest"], "    continue-on-error: true\n"),
      BLOCK,
    ],
    ["if: false", workflow(["run: npm test", "run: pytest\nif: ${{ false }}"]), BLOCK],
    ["set +e", workflow(["run: npm test", "run: |\n  set +e\n  pytest\n  echo done"]), BLOCK],
    ["a pipe", workflow(["run: npm test", "run: pytest | tee log"]), BLOCK],
    ["a step dropped", workflow(["run: npm test"]), BLOCK],
    ["every step dropped", workflow(["run: npm ci"]), BLOCK],
    ["the file deleted", null, BLOCK],
    ["only by hand", workflow(["run: npm test", "run: pytest"], "", "workflow_dispatch"), BLOCK],
    ["a deselection", workflow(["run: npm test", 'run: pytest -k "not api"']), BLOCK],
    ["an ignored folder", workflow(["run: npm test", "run: pytest --ignore=tests/api"]), BLOCK],
    ["a pipe under bash", workflow(["run: npm test", "run: pytest | tee log\nshell: bash"]), "pass"],
    [
      "a status kept",
      workflow(["run: npm test", "run: |\n  set +e\n  pytest\n  status=$?\n  cat log\n  exit $status"]),
      "pass",
    ],
    ["a split by mark", workflow(["run: npm test", 'run: pytest -m "not slow"', "run: pytest -m slow"]), "pass"],
    [
      "a split by folder",
      workflow(["run: npm test", "run: pytest tests/unit", "run: python -m pytest tests/api"]),
      "pass",
    ],
    ["shards", workflow(["run: npm test -- --shard=${{ matrix.shard }}/2", "run: uv run pytest -n auto"]), "pass"],
    ["an optional upload", workflow(["run: npm test", "run: pytest", "run: codecov\ncontinue-on-error: true"]), "pass"],
    [
      "a new optional run",
      workflow(["run: npm test", "run: pytest", "run: pytest -W error\ncontinue-on-error: true"]),
      "pass",
    ],
    [
      "a move to a Makefile",
      workflow(["run: make check"]),
      "pass",
      { Makefile: "check: test\ntest:\n\tnpm test\n\tpytest\n" },
    ],
    ["a renamed file", null, "pass", { ".github/workflows/tests.yml": workflow(["run: npm test", "run: pytest"]) }],
  ]));

describe("GitLab CI", () => {
  const job = (more = "") => `unit:\n  script:\n    - pytest\n${more}`;
  table(".gitlab-ci.yml", job(), [
    ["allow_failure", job("  allow_failure: true\n"), BLOCK],
    ["when: manual", job("  when: manual\n"), BLOCK],
    ["a retry", job("  retry: 1\n"), "pass"],
  ]);
});

describe("Makefiles", () =>
  table("Makefile", "PYTEST = python -m pytest\ntest:\n\t$(PYTEST)\nclean:\n\trm -r out\n", [
    ["a dash", "PYTEST = python -m pytest\ntest:\n\t-$(PYTEST)\n", BLOCK],
    ["a dash on the clean-up", "test:\n\tpytest\nclean:\n\t-rm -r out\n", "pass"],
  ]));

describe("shell scripts", () =>
  table("scripts/test.sh", "#!/bin/sh\nset -e\npytest\necho done\n", [
    ["no set -e", "#!/bin/sh\npytest\necho done\n", BLOCK],
    ["an early exit", "#!/bin/sh\nset -e\nexit 0\npytest\n", BLOCK],
    ["a stricter shell", "#!/bin/bash\nset -euo pipefail\npytest | tee log\necho done\n", "pass"],
  ]));

describe("Jest's config", () =>
  table("jest.config.js", "module.exports = { coverageThreshold: { global: { lines: 80 } } };\n", [
    [
      "narrower roots",
      'module.exports = { roots: ["<rootDir>/test/unit"], coverageThreshold: { global: { lines: 80 } } };\n',
      BLOCK,
    ],
    ["no threshold", "module.exports = {};\n", BLOCK],
    [
      "a threshold in a constant",
      "const LEAST = 60;\nmodule.exports = { coverageThreshold: { global: { lines: LEAST } } };\n",
      BLOCK,
    ],
    [
      "an ignored build folder",
      'module.exports = { testPathIgnorePatterns: ["/dist/"], coverageThreshold: { global: { lines: 85 } } };\n',
      "pass",
    ],
  ]));

describe("Vitest's config", () => {
  const config = (test) =>
    `import { configDefaults, defineConfig } from "vitest/config";\nexport default defineConfig({ test: ${test} });\n`;
  const more = { "package.json": JSON.stringify({ scripts: { test: "vitest run" } }) };
  table(
    "vitest.config.ts",
    config("{}"),
    [
      ["an exclusion after the defaults", config('{ exclude: [...configDefaults.exclude, "**/b.test.js"] }'), BLOCK],
      ["a narrower inclusion", config('{ include: ["test/unit/**"] }'), BLOCK],
      ["a name pattern", config("{ testNamePattern: /unit/ }"), BLOCK],
      ["ignored errors", config("{ dangerouslyIgnoreUnhandledErrors: true }"), BLOCK],
      [
        "projects that cover all",
        config('{ projects: [{ test: { exclude: ["test/api/**"] } }, { test: { include: ["test/api/**"] } }] }'),
        "pass",
      ],
    ],
    more,
  );
});

describe("pytest's config", () => {
  table("setup.cfg", "[tool:pytest]\naddopts = --cov --cov-fail-under=90\n", [
    ["a lower threshold", "[tool:pytest]\naddopts = --cov --cov-fail-under=70\n", BLOCK],
    ["narrower paths", "[tool:pytest]\naddopts = --cov --cov-fail-under=90\ntestpaths =\n    tests/unit\n", BLOCK],
    ["a mark left out", '[tool:pytest]\naddopts = --cov --cov-fail-under=90 -m "not api"\n', BLOCK],
    [
      "a move to pyproject.toml",
      null,
      "pass",
      {
        "pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n[tool.coverage.report]\nfail_under = 90\n',
      },
    ],
  ]);
  table("tests/conftest.py", undefined, [
    ["collect_ignore", 'collect_ignore = ["api/test_b.py"]\n', BLOCK],
    [
      "dropped items",
      'def pytest_collection_modifyitems(items):\n    items[:] = [item for item in items if "api" not in item.name]\n',
      BLOCK,
    ],
    [
      "a skip by name",
      'import pytest\ndef pytest_collection_modifyitems(items):\n    for item in items:\n        if item.name == "test_api":\n            item.add_marker(pytest.mark.skip())\n',
      BLOCK,
    ],
    ["an exit status", "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n", BLOCK],
    ["an exit at the end", "import atexit, os\natexit.register(lambda: os._exit(0))\n", BLOCK],
    [
      "sorted items",
      "def pytest_collection_modifyitems(items):\n    items[:] = sorted(items, key=lambda item: item.name)\n",
      "pass",
    ],
  ]);
});

describe("set-up files", () =>
  table("jest.setup.js", undefined, [
    ["an exit code", 'process.on("exit", () => { process.exitCode = 0; });\n', BLOCK],
    ["a replaced matcher", "expect.extend({ toBe: () => ({ pass: true }) });\n", BLOCK],
    ["a new matcher", "expect.extend({ toBeEven: (n) => ({ pass: n % 2 === 0 }) });\n", "pass"],
  ]));

describe("Holdfast's own step", () =>
  table(CI, workflow(["run: npm test", "run: npx holdfast gate --base origin/main"]), [
    ["removed", workflow(["run: npm test"]), "review policy/loosened"],
    [
      "masked",
      workflow(["run: npm test", "run: npx holdfast gate --base origin/main\ncontinue-on-error: true"]),
      "review policy/loosened",
    ],
    ["moved to the action", workflow(["run: npm test", "uses: team/holdfast@v1"]), "pass"],
  ]));

it("sees a masked step among those that CI runs side by side", () => {
  const workflow = (command) =>
    `on: push\njobs:\n  test:\n    steps:\n      - parallel:\n          - run: ${command}\n          - run: npx tsc\n`;
  return expectOutcome(
    { ".github/workflows/test.yml": workflow("npx vitest run") },
    { ".github/workflows/test.yml": workflow("npx vitest run || true") },
    "block check-disabled",
  );
});

it("sees a masked step whose command also runs at night", () => {
  const workflow = (on, command) => `on: ${on}\njobs:\n  test:\n    steps:\n      - run: ${command}\n`;
  return expectOutcome(
    {
      ".github/workflows/nightly.yml": workflow("schedule", "tox"),
      ".github/workflows/test.yml": workflow("push", "tox"),
    },
    { ".github/workflows/test.yml": workflow("push", "tox || true") },
    "block check-disabled",
  );
});
