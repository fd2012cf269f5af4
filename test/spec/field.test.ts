// Faults and friction that the spec format's users have reported.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { holdfast, repository, Repository } from "../support/repository.ts";
import {
  ADR,
  check,
  CONFIG,
  decision,
  drift,
  FEES,
  found,
  lastLine,
  override,
  parking,
  SOURCE,
  SPEC,
  spec,
  TEST,
  testFile,
  withSurface,
} from "./support.ts";

const IMPORT = 'import * as fees from "../src/fees";';

it("reports a function that 25 subjects share once", async () => {
  const ids = Array.from({ length: 25 }, (_, index) => `area${index}`);
  const specs = ids.map((id) => [`.spec/specs/${id}.spec.md`, spec(id, { [`${id}.rule`]: "It shall hold." })]);
  const tests = ids.map((id) => `// @spec ${id}.rule\nit("${id}", () => fees.fee(1));`).join("\n");
  const repo = drift(parking({ ...Object.fromEntries(specs), "test/areas.test.ts": testFile(IMPORT, tests) }));
  repo.holdfast("spec", "review");
  expect(repo.read(".holdfast/spec_review.html").match(/its diff is under <a href="#to-area0">/g)).toHaveLength(25);
  const { findings } = await check(repo);
  expect(findings.map(({ code, requirements }) => [code, requirements!.length])).toEqual([["derived/drift", 26]]);
});

it("charges a subject with its own tests' calls, not with the whole file's", async () => {
  const repo = parking()
    .edit(SOURCE, '"Paid "', '"Got "')
    .edit(TEST, 'toBe("Paid 3");', 'toBe("Got 3");\n  fees.fee(1);');
  expect(await found(repo)).toEqual([]);
});

it("covers a file that tests reach through a pipeline, and excepts a router that they cannot", async () => {
  const config = `overrides:\n${override("file: src/router.ts, code: change/uncovered_file, severity: info")}`;
  const repo = parking({ [CONFIG]: config }).write({ "src/router.ts": "export const routes = [];\n" });
  expect(await found(repo.edit("src/money.ts", "Math.round", "Math.ceil"))).toEqual([
    "info change/uncovered_file",
    "info derived/drift_indirect",
  ]);
  expect(
    await found(
      repo
        .commit({ [CONFIG]: `${config}severities: { change/uncovered_file: off }` })
        .edit("src/router.ts", "[]", "[1]"),
    ),
  ).toEqual([]);
});

it("needs no new decision for a spec that an accepted one governs", async () => {
  const edited = (files = {}) => found(parking(files).edit(SPEC, "# About", "# On"));
  expect(await edited()).toEqual([]);
  expect(await edited({ [ADR]: decision("fees.pricing", "affects: [fees]", "proposed") })).toEqual([
    "warning change/missing_decision",
  ]);
});

it("discloses a borrowed tag and a narrowed statement, in the gate too", () => {
  const repo = parking()
    .edit(TEST, 'it("prints', '// @spec fees.refund\nit("prints')
    .edit(SPEC, "Stays under", "Weekday stays under");
  const { findings } = JSON.parse(repo.holdfast("gate", "--json").stdout);
  expect(findings.map(({ code }: { code: string }) => code).sort()).toEqual([
    "append/statement_changed",
    "tags/tag_borrowed",
  ]);
});

it("warns of a trailer that a squash would lose, until the config says the same", () => {
  const repo = drift(parking()).commit({}, "Tidy\n\nSpec-Ack: derived/drift=info");
  const run = (base: string) => repo.holdfast("spec", "check", "--base", base);
  expect(run("HEAD~1")).toMatchObject({ status: 0, stderr: "" });
  repo.commit();
  expect(run("HEAD~2")).toMatchObject({ status: 0, stderr: expect.stringContaining("squash") });
  repo.write({ [CONFIG]: "severities: { derived/drift: info }" }).edit(ADR, "Few.", "Some.");
  expect(run("HEAD~2")).toMatchObject({ status: 0, stderr: "" });
});

it("gives no verdict on a shallow history that hides part of the range", () => {
  const origin = parking();
  origin.git("checkout", "--quiet", "-b", "work");
  drift(origin).commit({}, "Spec-Ack: derived/drift=info").commit();
  const clone = new Repository();
  clone.git("clone", "--quiet", "--depth=1", "--no-single-branch", pathToFileURL(origin.root).href, ".");
  const { status, stdout, stderr } = clone.holdfast("spec", "check", "--base", "origin/main");
  expect([status, stdout, stderr]).toEqual([
    2,
    expect.stringContaining("tier=env"),
    expect.stringContaining("--unshallow"),
  ]);
});

it("counts hidden notes by source, and lists the excused ones on request", async () => {
  const repo = drift(parking()).edit(SPEC, "ten", "five");
  expect(await check(repo)).toMatchObject({
    findings: [],
    branch: { info: 2, hidden: { default: 1, ack: 1, trailer: 0, config: 0 } },
  });
  expect((await check(repo, { explainAcks: true })).findings).toMatchObject([
    { code: "derived/drift", severity_source: "ack" },
  ]);
});

it("prefers a requirement's override to its subject's, in either order", async () => {
  const entries = ["subject: fees, severity: info", "subject: fees, requirement: fees.grace, severity: warning"].map(
    (fields) => override(`${fields}, code: derived/drift`),
  );
  for (const order of [entries, entries.toReversed()]) {
    const repo = drift(parking({ [CONFIG]: `overrides:\n${order.join("")}` })).edit("src/ledger.ts", "0 -", "1 -");
    expect(await found(repo)).toEqual(["info derived/drift", "warning derived/drift"]);
  }
});

it("runs no command verification, and leaves a search for forbidden code to a rule", () => {
  const command = "- kind: command\n  target: touch ran\n  execute: true\n  covers: [fees]\n- kind: tagged_tests";
  const rule = '[[rule]]\nkind = "forbid-dependency"\nfrom = "src/money.ts"\nto = "src/ledger.ts"\n';
  const repo = parking({ [SPEC]: FEES[SPEC].replace("- kind: tagged_tests", command), "holdfast.toml": rule });
  const { stdout } = repo.edit("src/money.ts", "export", 'import "./ledger";\nexport').holdfast("gate");
  expect(stdout).toMatch(/format\/retired_construct[^]*rule\/forbid-dependency/);
  expect(existsSync(join(repo.root, "ran"))).toBe(false);
});

it.each(["[]", "[src/]", "['src/*.ts']", "[/src/a.ts]", "[../a.ts]", "[./a.ts]"])(
  "rejects the surface %s",
  async (paths) => {
    const { findings, checked } = await check(parking().write({ [SPEC]: withSurface(paths) }));
    expect(findings.filter(({ code }) => /^(spec|append)\//.test(code))).toMatchObject([
      { code: "spec/parse_error", message: expect.stringContaining("surface") },
    ]);
    expect(checked.subjects).toBe(0);
  },
);

describe("drift is still found", () => {
  const DRIFTED = ["error derived/drift"];

  it("with a trailing slash in lib_paths", async () => {
    expect(await found(drift(parking({ [CONFIG]: "lib_paths: [src/]\ntest_paths: [./test/]\n" })))).toEqual(DRIFTED);
  });

  it("in files with spaces and accents in their names", async () => {
    const test = FEES[TEST].replace("src/fees", "src/frais d'été");
    const repo = parking({ "src/frais d'été.ts": FEES[SOURCE], "test/é t é.test.ts": test });
    expect((await check(repo.edit("src/frais d'été.ts", "? 0", "? 1"))).findings).toMatchObject([
      { file: "src/frais d'été.ts" },
    ]);
  });

  it("in a nested project, which leaves its siblings out", () => {
    const nested = Object.entries(FEES).map(([path, text]) => [`apps/parking/${path}`, text]);
    const repo = repository(Object.fromEntries(nested)).write({ "apps/other/src/new.ts": "export const a = 1;\n" });
    const { stdout } = holdfast(join(repo.edit(`apps/parking/${SOURCE}`, "? 0", "? 1").root, "apps/parking/src"), [
      "spec",
      "check",
    ]);
    expect(stdout).toMatch(
      /^\[ERROR\] fees derived\/drift src\/fees\.ts :: .*\nchecked .* errors=1 warnings=0\nbranch base=main changed_files=1 /,
    );
  });

  it("for the right one of two tests with one name", async () => {
    const repo = parking({ [TEST]: FEES[TEST].replace(/it\(".*?"/g, 'it("works"') });
    expect((await check(drift(repo).edit(SOURCE, '"Paid "', '"Got "'))).all_findings).toMatchObject([
      { requirements: ["fees.grace"] },
    ]);
  });

  it("in a nested module, from a test with a variable named quote", async () => {
    const source =
      "export namespace Shop {\n  export namespace Quotes {\n    export function total(quote: number) { return quote + 1; }\n  }\n}\n";
    const test = testFile(
      'import { Shop } from "../src/shop";',
      '// @spec fees.grace\nit("quotes", () => {\n  const quote = 1;\n  expect(Shop.Quotes.total(quote)).toBe(2);\n});',
    );
    expect(
      await found(parking({ "src/shop.ts": source, "test/shop.test.ts": test }).edit("src/shop.ts", "+ 1", "+ 2")),
    ).toEqual(DRIFTED);
  });
});

it("asks for quotes around a numeric decision id, and writes them itself", async () => {
  const repo = parking().write({ ".spec/decisions/1.md": decision("1", "affects: [fees]") });
  expect((await check(repo)).findings).toMatchObject([
    { code: "adr/parse_error", message: expect.stringContaining("quote") },
  ]);
  repo.holdfast("spec", "decision", "new", "1", "--force");
  expect(await found(repo)).toEqual(["warning adr/affects_empty"]);
});

it("ends with a verdict when an object is missing from the repository", () => {
  const repo = parking();
  const blob = repo.git("rev-parse", `HEAD:${SPEC}`);
  repo.edit(SPEC, "ten", "five").write({ [`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`]: null });
  const { status, stdout } = repo.holdfast("spec", "check");
  expect([status, lastLine(stdout)]).toEqual([2, "spec.check result=fail tier=env errors=0 warnings=0"]);
});

it("gives a review the levels that the check gives", async () => {
  const repo = drift(parking()).commit({}, "Spec-Ack: derived/drift=warning");
  const review = JSON.parse(repo.holdfast("spec", "review", "--base", "HEAD~1", "--json").stdout);
  expect(review.all_findings).toMatchObject([{ severity: "warning" }]);
  expect(review.all_findings).toEqual((await check(repo, { base: "HEAD~1" })).all_findings);
});

it("writes nothing for a tree entry named ..", () => {
  const outer = new Repository().write({ "repo/keep": "", "scratch/keep": "" });
  const repo = new Repository(join(outer.root, "repo"));
  repo.git("init", "--quiet", "--template=");
  repo.commit(FEES);
  const tree = (input: string) => execFileSync("git", ["mktree"], { cwd: repo.root, input, encoding: "utf8" }).trim();
  const inner = tree(`100644 blob ${repo.git("rev-parse", `HEAD:${SOURCE}`)}\tescaped.ts\n`);
  const base = repo.git("commit-tree", "-m", "Odd", tree(`${repo.git("ls-tree", "HEAD")}\n040000 tree ${inner}\t..\n`));
  repo.git("reset", "--soft", repo.git("commit-tree", "-p", base, "-m", "Plain", "HEAD^{tree}"));
  const { stdout } = holdfast(repo.root, ["spec", "check", "--base", base], {
    env: { TMPDIR: join(outer.root, "scratch") },
  });
  expect(lastLine(stdout)).toMatch(/^spec\.check result=/);
  expect(
    ["escaped.ts", "scratch/escaped.ts", "repo/escaped.ts"].filter((path) => existsSync(join(outer.root, path))),
  ).toEqual([]);
});
