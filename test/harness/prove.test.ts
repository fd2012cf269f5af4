import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { holdfast, repository, temporaryFolder } from "../support/repository.ts";
import { ask, nodeTests, SHOP } from "./support.ts";

const tripled = (repo) => repo.edit("src/price.js", "* 2", "* 3").edit("test/price.test.js", ", 4)", ", 6)");

test("shows which old tests fail now, and which new ones prove nothing", () => {
  const added =
    'import { total } from "../src/price.js";\ntest("one", () => assert.equal(total(1), 3));\ntest("zero", () => assert.equal(total(0), 0));';
  const repo = tripled(repository(SHOP)).write({ "test/more.test.js": nodeTests(added) });
  const TMPDIR = temporaryFolder();
  const { status, stdout } = holdfast(repo.root, ["test", "prove", "--json"], { env: { TMPDIR } });
  expect(JSON.parse(stdout).proofs.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual([
    "doubles behaviour-changed",
    "one proves-change",
    "zero proves-nothing",
  ]);
  expect([status, readdirSync(TMPDIR).filter((name) => name.startsWith("holdfast-"))]).toEqual([1, []]);
});

test("gate --prove raises a changed expectation to review, even through a workspace link", () => {
  const repo = repository({
    ...SHOP,
    ".gitignore": "node_modules",
    "src/package.json": '{ "name": "shop", "type": "module" }',
  });
  repo.edit("test/price.test.js", "../src/", "shop/").commit();
  mkdirSync(join(repo.root, "node_modules"));
  symlinkSync("../src", join(repo.root, "node_modules/shop"));
  expect(ask(tripled(repo), "gate").exit).toBe(0);
  expect(ask(repo, "gate", "--prove")).toMatchObject({
    exit: 1,
    findings: [{ code: "audit/expectation-changed", severity: "review" }],
  });
});

function patched(to: string) {
  const [repo, file] = [repository(SHOP), join(temporaryFolder(), "a.diff")];
  writeFileSync(file, `${repo.edit("src/price.js", "net * 2", to).git("diff")}\n`);
  repo.git("checkout", ".");
  return { repo, args: ["triage", "patch", file, "--run-tests"] };
}

test("commits an approved patch to a new branch, and nowhere else", () => {
  const { repo, args } = patched("net ? net + net : 0");
  const report = ask(repo, ...args);
  expect(report).toMatchObject({
    exit: 0,
    testRun: { status: "passed" },
    complexity: { before: { value: 1 }, after: { value: 2 } },
  });
  const approve = (digest: string) => repo.holdfast(...args, "--approve", digest, "--branch", "fix");
  expect(approve("0").stderr).toContain("does not cover");
  expect(approve(report.approval)).toMatchObject({ status: 0, stderr: "" });
  expect(repo.git("show", "fix:src/price.js")).toContain("net + net");
  expect(approve(report.approval).stderr).toContain("exists already");
  expect(repo.git("status", "--short")).toBe("");
  expect(ask(repo, ...args, "--base", "fix")).toMatchObject({ exit: 1, applies: false });
});

test("refuses a patch whose tests fail", () => {
  const { repo, args } = patched("net * 3");
  expect(repo.holdfast(...args, "--approve", ask(repo, ...args).approval, "--branch", "fix").stderr).toContain(
    "did not pass",
  );
});

test("init converts .ananke/quality.yaml", () => {
  const repo = repository({
    ...SHOP,
    ".ananke/quality.yaml": "quality_gate:\n  coverage_threshold: 80\n  max_duration_seconds: null\n",
  });
  repo.holdfast("init");
  expect(repo.read("holdfast.toml")).toContain("[quality]\ncoverage_threshold = 80\n");
});

test("removes its copy after Ctrl-C", () => {
  const { repo, args } = patched("net + net");
  // A change of this kind cannot be traced, so the command runs.
  writeFileSync(args[2], `${repo.edit("package.json", "{", '{ "dependencies": { "a": "1" },').git("diff")}\n`);
  repo.git("checkout", ".");
  repo.commit({
    "holdfast.toml": `[[test.command]]\nname = "own"\nrun = ["node", "-e", "process.kill(process.ppid, 'SIGINT'); setInterval(() => {}, 99)"]`,
  });
  const TMPDIR = temporaryFolder();
  expect(holdfast(repo.root, args, { env: { TMPDIR } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("interrupted"),
  });
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith("holdfast-"))).toEqual([]);
});
