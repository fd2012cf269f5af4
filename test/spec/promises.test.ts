// The tests of the requirements in this project's own .spec.
import { cpSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { checkSpecs } from "#dist/index.js";
import { expect, it } from "vitest";
import { nothingChecked } from "../../src/agents/messages.ts";
import { fails, gate } from "../../src/index.ts";
import { breakPrice, SHOP } from "../agents/support.ts";
import { repository, type Repository } from "../support/repository.ts";

const ROOT = join(import.meta.dirname, "../..");

// @spec holdfast.gate.deterministic
it("gives the same bytes in another folder, cold, warm and without the cache", async () => {
  const [one, other] = [breakPrice(repository(SHOP)), breakPrice(repository(SHOP))];
  const report = await gate({ project: one.root, cache: false });
  const outputs = [other, other, one].map((repo) => repo.holdfast("gate", "--json").stdout);
  expect(report.verdict).toBe("block");
  expect(new Set(outputs)).toEqual(new Set([`${JSON.stringify(report, undefined, 2)}\n`]));
});

// @spec holdfast.gate.exit_codes
it.each([
  ["pass", 0, (repo: Repository) => repo.edit("tax.ts", "0.2", "0.3")],
  ["undecided", 0, (repo: Repository) => repo.edit("tax.ts", "}", "")],
  ["review", 1, (repo: Repository) => repo.write({ "holdfast.toml": 'exclude = ["tax.ts"]\n' })],
  ["block", 1, breakPrice],
])("exits for %s with %i", async (verdict, status, change) => {
  const repo = change(repository(SHOP));
  const report = await gate({ project: repo.root, cache: false });
  expect([report.verdict, fails(report), repo.holdfast("gate").status]).toEqual([verdict, status === 1, status]);
});

// @spec holdfast.gate.exit_codes
it("exits 2 with one line when it cannot run", () => {
  const result = repository(SHOP).holdfast("gate", "--base", "nowhere");
  expect(result).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(/^holdfast: "nowhere" .*\n$/) });
});

// @spec holdfast.gate.untouched
it("writes nothing but its cache", async () => {
  const repo = breakPrice(repository(SHOP)).write({ "new.ts": "export const a = 1;\n" });
  const files = () =>
    readdirSync(repo.root, { recursive: true, encoding: "utf8" })
      .filter((path) => !/^\.git(.holdfast|$)/.test(path))
      .map((path) => [path, statSync(join(repo.root, path)).mtimeMs]);
  const before = files();
  expect((await gate({ project: repo.root, cache: false })).verdict).toBe("block");
  expect(repo.holdfast("gate").status).toBe(1);
  expect(files()).toEqual(before);
});

// @spec holdfast.gate.tiers
it("is undecided about Tier 2 and unsupported source, and accuses nothing in it", () => {
  const repo = repository({ "a.rb": "def net\n  1\nend\n", "b.rb": "require './a'\nnet\n", "c.lua": "x = 1\n" });
  const { stdout } = repo.edit("a.rb", "net", "gross").edit("c.lua", "1", "2").holdfast("gate", "--json");
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: "undecided",
    findings: [],
    unchecked: [{ what: "a.rb" }, { what: "c.lua" }],
  });
});

// @spec holdfast.hooks.fail_open_loudly
it("lets a commit through when its hook cannot run, and says so", () => {
  const repo = breakPrice(repository(SHOP)).write({ "holdfast.toml": "exclude = [" });
  repo.git("add", "--all");
  const { status, stderr } = repo.holdfast("hook", "git");
  expect([status, stderr]).toEqual([0, expect.stringContaining(nothingChecked("holdfast.toml:1"))]);
});

it("has a valid workspace of its own, in which every promise has a test that runs", async () => {
  const copy = repository();
  for (const path of [".spec", "src", "test/spec", "test/support", "test/agents/support.ts"])
    cpSync(join(ROOT, path), join(copy.root, path), { recursive: true });
  const report = await checkSpecs({ project: copy.commit().root, base: "HEAD", cache: false });
  expect(report.all_findings.filter(({ code }) => code !== "derived/unresolved_calls")).toEqual([]);
  expect(report.checked).toMatchObject({ subjects: 2, requirements: 5 });
});
