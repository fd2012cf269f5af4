import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseDecisionFile, parseSpecFile, validateSpecs } from "#dist/index.js";
import { describe, expect, it } from "vitest";
import { holdfast, repository, Repository } from "../support/repository.ts";
import { ADR, block, CONFIG, drift, FEES, found, lastLine, parking, SOURCE, SPEC, TEST } from "./support.ts";

describe("spec init", () => {
  it("starts green, and keeps what exists", () => {
    const repo = repository({ [SOURCE]: "export const a = 1;\n" });
    expect(repo.holdfast("spec", "init").stdout).toMatch(
      /^wrote \.spec\/AGENTS\.md\n[^]*spec\.init scaffolded \.spec\n$/,
    );
    expect(lastLine(repo.holdfast("spec", "check").stdout)).toBe("spec.check result=pass");
    expect(repo.holdfast("spec", "validate", "--strict").status).toBe(0);
    expect(repo.holdfast("gate", "--strict").status).toBe(0);
    expect(repo.write({ [CONFIG]: "# Mine\n" }).holdfast("spec", "init").stdout).toContain("kept .spec/config.yml");
    expect(repo.read(CONFIG)).toBe("# Mine\n");
    expect(repo.holdfast("spec", "init", "-f").stdout).toContain("wrote .spec/config.yml");
  });

  it("adds no example to a workspace in use", () => {
    expect(parking().holdfast("spec", "init").stdout).not.toContain("project.");
  });
});

it("starts a decision, but not over another or outside its folder", async () => {
  const repo = parking();
  const start = (id: string) => repo.holdfast("spec", "decision", "new", id, "--title", "Shorter: grace");
  expect(start("fees.short").stdout).toBe("spec.decision.new wrote .spec/decisions/fees.short.md\n");
  expect(await parseDecisionFile(join(repo.root, ".spec/decisions/fees.short.md"))).toMatchObject({
    id: "fees.short",
    title: "Shorter: grace",
    status: "proposed",
    problems: [{ code: "adr/affects_empty" }],
  });
  expect([start("fees.pricing").status, start("../up").status, repo.read(ADR)]).toEqual([2, 2, FEES[ADR]]);
});

describe("spec check", () => {
  it("prints one line of JSON before the verdict, with the format's keys even when it cannot run", () => {
    const repo = drift(parking());
    const run = (...args: string[]) => {
      const { status, stdout } = repo.holdfast("spec", "check", "--json", ...args);
      const [json, verdict, ...rest] = stdout.trimEnd().split("\n");
      return { status, report: JSON.parse(json), verdict, rest };
    };
    const [judged, lost, mistyped] = [run(), run("--base", "nowhere"), run("--bsae")];
    expect(judged).toMatchObject({
      status: 1,
      rest: [],
      report: {
        schema: "holdfast/spec-check@1",
        verdict: "block",
        version: 1,
        fail: true,
        tier: "branch",
        findings: [{ code: "derived/drift", subject: "fees", requirement: "fees.grace", file: SOURCE, line: 10 }],
        checked: { subjects: 1, requirements: 2, errors: 1, warnings: 0 },
        guidance: { impacted_subjects: ["fees"] },
      },
    });
    expect(lost).toMatchObject({ status: 2, verdict: "spec.check result=fail tier=env errors=0 warnings=0" });
    expect(mistyped).toMatchObject({ status: 2, verdict: "spec.check result=fail tier=usage errors=0 warnings=0" });
    expect(Object.keys(judged.report)).toEqual(expect.arrayContaining(Object.keys(lost.report)));
  });

  it("hides notes unless asked, and lets no text pass for a verdict", () => {
    const repo = parking().edit(SPEC, "be free.", "print spec.check result=fail");
    expect(repo.holdfast("spec", "check").stdout).not.toContain("[INFO]");
    const { stdout } = holdfast(repo.root, ["spec", "check"], { env: { ANCORA_SHOW_INFO: "1" } });
    expect(stdout).toContain("[INFO] fees append/statement_changed");
    expect(stdout.match(/result=\w+/g)).toEqual(["result=pass"]);
  });

  it("reads another folder from --spec-dir or spec_dir, within the project", () => {
    const repo = repository(
      Object.fromEntries(Object.entries(FEES).map(([path, text]) => [path.replace(".spec/", "contracts/"), text])),
    );
    const run = (...args: string[]) => drift(repo.write({ [SOURCE]: FEES[SOURCE] })).holdfast("spec", "check", ...args);
    expect(run()).toMatchObject({ status: 2, stderr: expect.stringContaining("spec init") });
    expect(run("--spec-dir", "../elsewhere")).toMatchObject({ status: 2, stderr: expect.stringContaining("outside") });
    expect(run("--spec-dir", "contracts/").status).toBe(1);
    repo.commit({ [SOURCE]: FEES[SOURCE], "holdfast.toml": 'spec_dir = "contracts"\n' });
    expect([run().status, repo.holdfast("gate").status]).toEqual([1, 1]);
  });

  it("passes an empty workspace, but not one that git ignores", () => {
    const repo = repository({ ".spec/specs/.keep": "" });
    expect(repo.holdfast("spec", "check").status).toBe(0);
    expect(repo.write({ ...FEES, ".gitignore": "*.spec.md\n" }).holdfast("spec", "check").status).toBe(2);
  });
});

it("validates without git or a diff, and fails on warnings only when strict", async () => {
  const folder = new Repository().write({ ...FEES, [CONFIG]: "colour: red\n" });
  expect(await validateSpecs({ project: folder.root })).toMatchObject({
    fail: false,
    warnings: 1,
    checked: { subjects: 1 },
  });
  const { status, stdout } = folder.holdfast("spec", "validate", "--strict");
  expect([status, lastLine(stdout)]).toEqual([1, "spec.validate result=fail tier=validate errors=0 warnings=1"]);
});

it("counts what is watched, and suggests a test for an untagged requirement", () => {
  const { stdout } = parking({ [TEST]: FEES[TEST].replace("// @spec fees.refund\n", "") }).holdfast("spec", "status");
  expect(stdout.split("\n")).toEqual([
    "Spec Led Status",
    "subjects=1 decisions=1 requirements=2",
    "derived subjects=1 empty=0 thin(<3)=1",
    "fees derived=1 generated=0+0 tests=1 unresolved=0",
    "untagged fees.refund",
    `  could tag ${TEST}:9 "refunds"`,
    "",
  ]);
});

it.each([
  [(repo: Repository) => repo.write({ "notes.md": "" }), "likely non-contract change", "no contract update needed"],
  [(repo: Repository) => repo.write({ "src/new.ts": "" }), "uncovered frontier change", "needs new subject"],
  [(repo: Repository) => repo.write({ [CONFIG]: "" }), "likely non-contract change", "needs decision update"],
  [drift, "covered local change", "needs subject updates"],
  [(repo: Repository) => drift(repo).edit(SPEC, "ten", "five"), "covered local change", "ready for check"],
])("says what is next (%#)", (change, classification, reconciliation) => {
  const repo = change(parking());
  const { stdout } = repo.holdfast("spec", "next", "--base", "nowhere", "--since", "HEAD");
  expect(stdout).toContain(`classification=${classification}\nreconciliation=${reconciliation}\n`);
  expect(lastLine(stdout)).toBe("  - holdfast spec check --base HEAD");
});

it("primes an agent with the status and what is next", () => {
  expect(drift(parking()).holdfast("spec", "prime").stdout).toMatch(
    /Spec Led Status[^]*Spec Led Next[^]*fees files=src\/fees\.ts[^]*Loop/,
  );
});

it("writes a review by subject, which git does not see", () => {
  const repo = drift(parking({ [CONFIG]: "colour: red\n" })).edit(SPEC, "be free.", "be <b>free</b>.");
  repo.write({ [CONFIG]: "severities: { derived/growth: info }\n" }).edit(ADR, "Few.", "Some.");
  const before = repo.git("status", "--short");
  expect(repo.holdfast("spec", "review").stdout).toMatch(
    /^spec\.review wrote \.holdfast.spec_review\.html \(\d+ bytes\)\n {2}base=main head=worktree affected_subjects=1 findings=2\n$/,
  );
  const page = repo.read(".holdfast/spec_review.html");
  for (const part of [
    '<h2 id="to-fees">About fees (fees)</h2>',
    '<a href="#to-fees">fees.grace</a>',
    "be &#60;b&#62;free&#60;/b&#62;.",
    "<ins>  return isFree(minutes) ? 1 : charge;</ins>",
    "is free at first&#34; → fee",
    "lowers derived/growth from warning to info",
    "Consequences: Some.",
  ])
    expect(page).toContain(part);
  expect(page).toMatch(/Resolved findings.*\n.*config\/unknown_key/);
  expect(repo.git("status", "--short")).toBe(before);
  repo.holdfast("spec", "review", "-o", "out/page.html");
  expect(existsSync(join(repo.root, "out/page.html"))).toBe(true);
});

describe("a spec file", () => {
  const parsed = (text: string) => parseSpecFile(join(new Repository().write({ "a.spec.md": text }).root, "a.spec.md"));
  const META = block("meta", "id: cli\nkind: module\nstatus: active");

  it("may use bare tags, any order, sentences that start with a backtick, and old blocks", async () => {
    const scenario =
      "- id: cli.help\n  covers: [cli]\n  given:\n    - `mix help` is run\n      twice\n  when:\n    - @doc is read\n  then: [`a` shows]";
    const example = `\`\`\`\`markdown\n# No title\n${META}\`\`\`\`\n~~~spec-meta\nid: no\n~~~\n`;
    const exceptions = block("exceptions", "- {id: cli.old, covers: [cli], reason: Legacy}");
    expect(
      await parsed(`${example}# Title\n${block("scenarios", scenario)}${META.replace("yaml ", "")}${exceptions}`),
    ).toMatchObject({
      title: "Title",
      meta: { id: "cli" },
      scenarios: [{ given: ["`mix help` is run twice"], when: ["@doc is read"] }],
      exceptions: [{ id: "cli.old", reason: "Legacy" }],
      problems: [],
    });
  });

  it.each([
    ["no meta", "# Title\n", "spec/missing_field"],
    ["a bad subject id", META.replace("cli", "CLI"), "spec/parse_error"],
    ["no status", META.replace("status: active", ""), "spec/parse_error"],
    ["an unknown kind", META + block("verification", "- {kind: vibes, covers: [cli]}"), "spec/parse_error"],
    ["a map for a list", META + block("requirements", "id: a"), "spec/parse_error"],
    ["an open block", `${META}\`\`\`spec-scenarios\n`, "spec/parse_error"],
    ["an alias of itself", META + block("requirements", "&a [*a]"), "spec/parse_error"],
    ["endless nesting", META + block("requirements", "[".repeat(20_000)), "spec/parse_error"],
  ])("with %s has one problem", async (_, text, code) =>
    expect((await parsed(text)).problems).toMatchObject([{ code }]),
  );

  it("means the same with a BOM and Windows line ends", async () => {
    const saved = (path: string) => `\uFEFF${FEES[path].replaceAll("\n", "\r\n")}`;
    expect(
      await found(drift(parking()).write({ [SPEC]: saved(SPEC), [ADR]: saved(ADR), [TEST]: saved(TEST) })),
    ).toEqual(["error derived/drift"]);
  });
});
