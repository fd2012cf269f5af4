import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { configSchema } from "../../scripts/config-schema.ts";
import { check, gate } from "../../src/index.ts";
import { KIND_NAMES } from "../../src/rules/definition.ts";
import { holdfast, Repository, repository } from "../support/repository.ts";
import { changed, checked, places, rule } from "./support.ts";

const FIELDS = { name: "thin ui", from: "src/ui/**", to: "src/db/**" };
const RULE = rule("forbid-dependency", FIELDS);
const page = (name: string) => `import { query } from "../db/pool";\nexport const ${name} = () => query();\n`;
const FILES = {
  "src/db/pool.ts": "export function query() {}\n",
  "src/ui/old.ts": page("old"),
  "src/ui/clean.ts": "export const clean = 1;\n",
};
const ROOT = join(import.meta.dirname, "../..");

describe("adopting a rule that is already broken", () => {
  test("only the new violation blocks the gate, under the id that a whole check gives it", async () => {
    const repo = repository({ "holdfast.toml": RULE, ...FILES }).write({ "src/ui/new.ts": page("fresh") });
    const [report, whole] = [await gate({ project: repo.root }), await check({ project: repo.root })];
    expect(places(report)).toEqual(["src/ui/new.ts:1"]);
    expect(whole.findings.map(({ id }) => id)).toEqual([report.findings[0].id, expect.any(String)]);
    expect(repo.holdfast("gate").stdout).toContain("1 existing rule violation does not block (thin ui: 1).");
  });

  test.each([
    ["adding the rule", "", { "holdfast.toml": RULE }],
    ["shifting lines", RULE, { "src/ui/old.ts": `\n\n${page("old")}` }],
    [
      "moving the importer",
      RULE,
      { "src/ui/old.ts": null, "src/ui/deep/moved.ts": page("old").replace("../", "../../") },
    ],
    [
      "moving the target",
      RULE,
      {
        "src/db/pool.ts": null,
        "src/db/b.ts": FILES["src/db/pool.ts"],
        "src/ui/old.ts": page("old").replace("pool", "b"),
      },
    ],
    [
      "renaming the folder in the code and in the rule",
      RULE,
      {
        "src/ui": null,
        "src/web/old.ts": page("old"),
        "src/web/clean.ts": FILES["src/ui/clean.ts"],
        "holdfast.toml": RULE.replace("src/ui", "src/web"),
      },
    ],
  ])("%s makes nothing new", async (_, config, edits) => {
    const report = await changed(config, FILES, edits);
    expect([report.verdict, report.findings]).toEqual(["pass", []]);
    expect(report.rules).toMatchObject([{ existing: 1, fixed: 0 }]);
  });

  test("moving a file into the rule's reach is new", async () => {
    const report = await changed(
      RULE,
      { ...FILES, "src/jobs/a.ts": page("a") },
      { "src/jobs/a.ts": null, "src/ui/a.ts": page("a") },
    );
    expect(places(report)).toEqual(["src/ui/a.ts:1"]);
  });

  test("a repair is credited, and does not pay for a new violation", async () => {
    const report = await changed(RULE, FILES, {
      "src/ui/old.ts": "export const old = 1;",
      "src/ui/clean.ts": page("clean"),
    });
    expect(report.rules).toMatchObject([{ violations: 1, existing: 0, fixed: 1 }]);
  });

  test("an unread file that the change left alone casts no doubt on it", async () => {
    expect(
      (await changed(RULE, { ...FILES, "src/ui/broken.ts": "const = ;" }, { "src/ui/clean.ts": "" })).verdict,
    ).toBe("pass");
  });
});

describe("a change cannot excuse itself", () => {
  const excusing = (config: string) =>
    changed(RULE, FILES, { "holdfast.toml": config, "src/ui/new.ts": page("fresh") });

  test.each([
    ["removes", ""],
    ["lowers the severity", rule("forbid-dependency", { ...FIELDS, severity: "warn" })],
    ["to except", rule("forbid-dependency", { ...FIELDS, except: "src/ui/new.ts" })],
    ["narrows from", rule("forbid-dependency", { ...FIELDS, from: "src/ui/clean.ts" })],
  ])("it %s", async (words, config) => {
    const report = await excusing(config);
    expect(report.verdict).toBe("review");
    expect(report.findings[0]).toMatchObject({
      code: "policy/loosened",
      file: "holdfast.toml",
      message: expect.stringContaining(words),
    });
    expect(report.findings[0].evidence.map(({ file }) => file)).toContain("src/ui/new.ts");
  });

  const layers = (...names: string[]) => rule("layers", { layers: names });
  const fan = (threshold: number) => rule("max-fan-in", { threshold, severity: "error" });
  test.each([
    ["review", fan(5), fan(6)],
    ["review", fan(5), `${fan(5)}[severity]\n"rule/max-fan-in" = "warning"`],
    ["review", layers("src/ui", "src/db"), layers("src/db", "src/ui")],
    ["review", rule("no-cycles", { type_imports: true }), rule("no-cycles")],
    ["pass", fan(6), fan(5)],
    ["pass", layers("src/ui", "src/db"), layers("src/ui", "src/db", "pg")],
    ["pass", RULE, rule("forbid-dependency", { ...FIELDS, name: "renamed", reason: "Why.", transitive: true })],
    ["pass", RULE, rule("forbid-dependency", { ...FIELDS, from: "src/**" })],
    ["pass", RULE + fan(5), fan(5) + RULE],
  ])("%s: %s → %s", async (verdict, before, after) => {
    expect(
      (await changed(before, { ...FILES, "src/db/pg.ts": 'import "pg";' }, { "holdfast.toml": after })).verdict,
    ).toBe(verdict);
  });
});

describe("holdfast check", () => {
  test("needs no git and no base, even in CI", () => {
    const { root } = new Repository().write({ "holdfast.toml": RULE, ...FILES });
    const { status, stdout } = holdfast(root, ["check"], { env: { CI: "true" } });
    expect([status, stdout.trim().split("\n").at(-1)]).toEqual([1, "BLOCK 1 rule: 1 violated."]);
  });

  test("applies severity, exclude and suppress", async () => {
    const [{ id }] = (await checked(RULE, FILES)).findings;
    expect((await checked(`${RULE}[suppress]\n"${id}" = "Legacy."`, FILES)).suppressed).toMatchObject([{ id }]);
    expect((await checked(`exclude = ["src/ui/old.ts"]\n${RULE}`, FILES)).rules).toMatchObject([
      { status: "satisfied" },
    ]);
    expect((await checked(`${RULE}[severity]\n"rule/forbid-dependency" = "warning"`, FILES)).verdict).toBe("pass");
  });

  test("--config reads another file, whose loosening is seen too", () => {
    const repo = repository({ "openinvar.toml": RULE, ...FILES });
    expect(repo.holdfast("check")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Rename openinvar.toml"),
    });
    expect(repo.holdfast("check", "--require-rules").status).toBe(2);
    expect(repo.holdfast("check", "--config", "openinvar.toml").status).toBe(1);
    const outside = new Repository().write({ "rules.toml": RULE });
    expect(repo.holdfast("check", "--config", join(outside.root, "rules.toml")).status).toBe(1);
    expect(repo.holdfast("check", "--config", "absent.toml").stderr).toContain("absent.toml does not exist");
    repo.write({ "openinvar.toml": "" });
    expect(repo.holdfast("check", "--diff-only", "--config", "openinvar.toml").stdout).toContain(
      "policy/loosened openinvar.toml:1",
    );
  });

  test("globs and paths are the project's inside a larger repository", async () => {
    const inside = Object.entries({ "holdfast.toml": RULE, ...FILES }).map(([path, text]) => [`app/${path}`, text]);
    const repo = repository({ ...Object.fromEntries(inside), ...FILES });
    expect(places(await check({ project: join(repo.root, "app") }))).toEqual(["src/ui/old.ts:1"]);
  });

  test("a file saved on Windows, and a run without the cache, give the same report", async () => {
    const repo = repository({ "holdfast.toml": RULE, ...FILES });
    const report = await check({ project: repo.root });
    repo.write({ "holdfast.toml": `\ufeff${RULE.replaceAll("\n", "\r\n")}` });
    expect(await check({ project: repo.root, cache: false })).toEqual(report);
  });

  test("Holdfast keeps its own rules", async () => {
    const report = await check({ project: ROOT, cache: false });
    expect([report.findings, report.unchecked]).toEqual([[], []]);
    expect(report.rules[0]).toMatchObject({ name: "folder order", status: "satisfied" });
  }, 60_000);
});

describe("a glob that matches nothing", () => {
  test("leaves its rule undecided, with a hint", async () => {
    const report = await checked(rule("forbid-dependency", { ...FIELDS, to: "db/**" }), FILES);
    expect(report.verdict).toBe("undecided");
    expect(report.findings).toMatchObject([
      { code: "rule/unmatched-glob", line: 5, message: expect.stringContaining('Did you mean "src/db/**"?') },
    ]);
  });

  test("is only noted if it forbids a package, and not at all if it is planned", async () => {
    expect(await checked(rule("forbid-dependency", { ...FIELDS, to: "left-pad" }), FILES)).toMatchObject({
      verdict: "pass",
      findings: [{ severity: "info" }],
    });
    const planned = rule("forbid-dependency", { ...FIELDS, to: "src/mail/**", planned: "src/mail/**" });
    expect(await checked(planned, FILES)).toMatchObject({ verdict: "pass", findings: [] });
  });
});

describe("the config", () => {
  test.each([
    [rule("layer"), ':2: unknown rule kind "layer". Did you mean "layers"?'],
    ['[[rule]]\nname = "a"', ':1: this rule has no "kind".'],
    [RULE + rule("no-cycles", { scop: "src" }), ':9: unknown key "scop". Did you mean "scope"?'],
    [rule("forbid-dependency", { from: "a" }), ':1: "to" is missing.'],
    [rule("no-cycles", { scope: "src/[a" }), ':3: "scope": "src/[a" is not a valid glob.'],
    [rule("no-cycles", { scope: ["a", "src/{a,b"] }), ':3: "scope": "src/{a,b" is not a valid glob.'],
    [rule("no-cycles", { scope: "!src" }), "cannot be negated"],
    [rule("no-cycles", { scope: "src\\ui" }), "has a backslash"],
    [rule("no-cycles", { level: "symbol" }), ':3: "level" must be'],
    [rule("no-orphans", { only: ["clas"] }), 'Did you mean "class"?'],
    [rule("max-fan-in", { threshold: 0 }), ':3: "threshold": it must be 1 or more.'],
    [rule("layers", { layers: ["a"] }), "at least two"],
    [rule("layers", { layers: ["a", "a"] }), '"a" is listed twice'],
    [RULE + RULE, ':9: the rule on line 1 is also named "thin ui".'],
    ['[rule]\nkind = "layers"', "double brackets"],
  ])("refuses %s", async (config, message) => {
    await expect(checked(config, {})).rejects.toThrow(message);
  });

  test("holdfast.schema.json is current (run node scripts/schema.js), and judges as Holdfast does", () => {
    const schema = JSON.parse(readFileSync(join(ROOT, "holdfast.schema.json"), "utf8"));
    expect(schema).toEqual(configSchema());
    const accepts = new Ajv().compile(schema);
    expect(
      accepts(parse(`${readFileSync(join(ROOT, "holdfast.toml"), "utf8")}\n[quality]\ncoverage_threshold = 80`)),
    ).toBe(true);
    for (const bad of [
      rule("layer"),
      rule("no-cycles", { scop: "a" }),
      rule("max-fan-in", { threshold: 0 }),
      "exclud = []",
      "[quality]\nanything = 1",
    ]) {
      expect(accepts(parse(bad))).toBe(false);
    }
  });

  test("the manual describes every kind", () => {
    const manual = readFileSync(join(ROOT, "docs/rules.md"), "utf8");
    expect(KIND_NAMES.filter((kind) => !manual.includes(`| \`${kind}\``))).toEqual([]);
  });
});
