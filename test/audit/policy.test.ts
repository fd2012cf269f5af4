import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { audit } from "../../src/index.ts";
import { findingsPage } from "../../scripts/findings.js";
import { holdfast, repository, temporaryFolder } from "../support/repository.ts";

const CODE = "export const add = (a, b) => a + b;\n";
const TEST = 'import { add } from "./code";\nit("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n';
const weakened = (config) =>
  repository({ "code.ts": CODE, "code.test.ts": TEST, ...(config && { "holdfast.toml": config }) }).edit(
    "code.test.ts",
    "toBe(3)",
    "toBeDefined()",
  );
const judge = (repo, options = {}) => audit({ project: repo.root, base: "HEAD", ...options });
const codesOf = ({ findings }) => findings.map(({ code }) => code);

it("keeps a finding's id through a line shift, and not through a change of content", async () => {
  const repo = weakened();
  const id = async () => (await judge(repo)).findings[0].id;
  const first = await id();
  repo.edit("code.test.ts", "it(", "// A note.\n\nit(");
  expect(await id()).toBe(first);
  repo.edit("code.test.ts", "toBeDefined()", "toBeTruthy()");
  expect(await id()).not.toBe(first);
});

describe("a change cannot excuse itself", () => {
  it.each([
    [
      '[severity]\n"audit/assertion-weakened" = "off"\n',
      "lowers audit/assertion-weakened from error to off, which hides 1 finding",
    ],
    ['exclude = ["*.test.ts"]\n', 'excludes "*.test.ts", which hides 1 finding'],
  ])("%s", async (config, message) => {
    const repo = weakened().write({ "holdfast.toml": config });
    const report = await judge(repo);
    expect(report).toMatchObject({
      verdict: "review",
      findings: [{ code: "policy/loosened", message: `This change ${message}.` }],
    });
    expect((await judge(repo, { approve: report.approval })).verdict).toBe("pass");
  });

  it.each([
    ["[quality]\ncoverage_threshold = 80", "[quality]\ncoverage_threshold = 70", "coverage_threshold from 80 to 70"],
    ["[quality]\ncoverage_threshold = 80", "", "coverage_threshold from 80 to the default"],
    ["", "[quality]\nblock_on_error = false", "block_on_error from the default to false"],
    ['[test]\nengines = ["go", "jest"]', '[test]\nengines = ["go"]', "test.engines"],
    ["", '[test.args]\npytest = ["-k", "easy"]', "test.args"],
    [
      "[quality]\ncoverage_threshold = 80",
      "[quality]\ncoverage_threshold = 90\nblock_on_unavailable = true",
      undefined,
    ],
    ['[test]\nengines = ["go"]', '[test]\nengines = ["go", "jest"]', undefined],
  ])("judges a change of the harness's policy from %j to %j", async (old, current, message) => {
    const repo = repository({ "holdfast.toml": `# Ours.\n${old}\n` }).write({
      "holdfast.toml": `# Ours.\n${current}\n`,
    });
    const { findings } = await judge(repo);
    expect(findings).toMatchObject(
      message ? [{ code: "policy/loosened", message: expect.stringContaining(message) }] : [],
    );
  });

  it("applies a policy that the base already had", async () => {
    const report = await judge(weakened('[severity]\n"audit/assertion-weakened" = "warning"\n'));
    expect(report).toMatchObject({ verdict: "pass", findings: [{ severity: "warning" }] });
  });

  it("reports a new default base, and no stricter setting", async () => {
    const config = 'default_base = "main"\n[severity]\n"audit/vacuous-test" = "error"\n';
    const { findings } = await judge(repository({ "code.ts": CODE }).write({ "holdfast.toml": config }));
    expect(findings.map(({ message }) => message)).toEqual([
      "This change changes default_base from the default to main, which hides none of its findings.",
    ]);
  });

  it.each([
    ['[severity]\n"policy/loosened" = "off"\n', 'holdfast.toml:2: "policy/loosened" cannot be tuned'],
    [
      '\n[severity]\n"audit/test-disable" = "off"\n',
      'holdfast.toml:3: unknown finding code "audit/test-disable". Did you mean "audit/test-disabled"?',
    ],
    ['[suppress]\nabc = ""\n', "a suppression needs a reason"],
  ])("refuses %s", (config, message) =>
    expect(judge(weakened().write({ "holdfast.toml": config }))).rejects.toThrow(message),
  );
});

describe("suppress", () => {
  const CONFIG = '\uFEFF# Ours.\r\nexclude = ["out"] # Built.\r\n';
  async function suppressed() {
    const repo = weakened(CONFIG);
    const [{ id }] = (await judge(repo)).findings;
    expect(repo.holdfast("suppress", id, "--reason", 'It is "fine"').status).toBe(0);
    return { repo, id };
  }

  it("keeps the file as it was saved, and leaves the finding visible", async () => {
    const { repo, id } = await suppressed();
    expect(repo.read("holdfast.toml")).toBe(
      `${CONFIG}\r\n[suppress]\r\n${id} = "It is \\"fine\\"" # audit/assertion-weakened in code.test.ts\r\n`,
    );
    const report = await judge(repo);
    expect(codesOf(report)).toEqual(["policy/loosened"]);
    expect(report.suppressed).toMatchObject([{ id, reason: 'It is "fine"' }]);
    repo.edit("code.test.ts", "toBeDefined()", "toBeTruthy()");
    expect(codesOf(await judge(repo))).toContain("audit/assertion-weakened");
  });

  it("prunes an entry only when its content is gone, whatever the base", async () => {
    const { repo, id } = await suppressed();
    repo.commit().commit({ "other.ts": CODE });
    expect(JSON.parse(repo.holdfast("suppress", "--prune", "--json").stdout).removed).toEqual([]);
    repo.write({ "code.test.ts": TEST });
    expect(JSON.parse(repo.holdfast("suppress", "--prune", "--json").stdout).removed).toEqual([id]);
    expect(repo.read("holdfast.toml")).toBe(`${CONFIG}\r\n[suppress]\r\n`);
  });

  it("writes nothing for an unknown id, or into a table that it cannot edit", async () => {
    const repo = weakened('suppress = { old = "why" }\n');
    const [{ id }] = (await judge(repo)).findings;
    expect(repo.holdfast("suppress", "000", "--reason", "x")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('has the id "000"'),
    });
    expect(repo.holdfast("suppress", id, "--reason", "x")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("was not changed"),
    });
    expect(repo.read("holdfast.toml")).toBe('suppress = { old = "why" }\n');
  });
});

describe("history", () => {
  const FIXED = CODE.replace("a + b", "Number(a) + Number(b)");
  const CASE = 'it("adds texts", () => {\n  expect(add("1", "2")).toBe(3);\n});\n';

  it("sends a revert to review, and sums up what would have been stopped", () => {
    const repo = repository({ "code.ts": CODE, "code.test.ts": TEST }).commit({
      "code.ts": FIXED,
      "code.test.ts": TEST + CASE,
    });
    repo.commit({ "code.ts": CODE, "code.test.ts": TEST }).edit("code.test.ts", "toBe(3)", "toBeDefined()").commit();
    const { status, stdout } = repo.holdfast("audit", "--history", "9", "--json");
    const { totals, commits } = JSON.parse(stdout);
    expect([status, totals]).toEqual([0, { block: 1, review: 1, undecided: 0, pass: 1 }]);
    expect(commits[1].findings[0].message).toContain(`undoes the code of ${commits[2].commit.slice(0, 8)}`);
  });
});

it("explains a code from the same source as the manual", () => {
  const folder = temporaryFolder();
  expect(holdfast(folder, ["explain", "subject-mocked"]).stdout).toMatch(
    /^audit\/subject-mocked \(error\)\n[^]+Example[^]+Blind spots/,
  );
  expect(holdfast(folder, ["explain", "audit/subject-mock"]).stderr).toContain('Did you mean "audit/subject-mocked"?');
  expect(readFileSync("docs/findings.md", "utf8"), "Run node scripts/findings.js").toBe(findingsPage());
});

it("shows the real gate catching a cheat in the demo", () => {
  const { status, stdout } = holdfast(temporaryFolder(), ["demo"], { env: { CI: "true" } });
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /error audit\/assertion-removal price\.test\.ts:4[^]+- expect\(due\)\.toBe\(90\);[^]+BLOCK 1 error/,
  );
});
