import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { applyQualityGate, loadQualityConfig, QualityConfigError, runQualitySuite } from "#dist/index.js";
import { expect, test } from "vitest";
import { parseCoverage } from "../../src/formats/coverage.ts";
import { parseJunit } from "../../src/formats/junit.ts";
import { holdfast, repository } from "../support/repository.ts";
import { ask, nodeTests, SHOP } from "./support.ts";

const command = (script: string, rest = "") =>
  `[[test.command]]\nname = "own"\nrun = ["node", "-e", ${JSON.stringify(script)}, "{junit}"]\n${rest}`;

test("gives one result a test, and blocks on a failure", () => {
  const repo = repository(SHOP);
  expect(ask(repo, "test", "run")).toMatchObject({
    exit: 0,
    verdict: "pass",
    counts: { pass: 2 },
    tree: { state: "clean" },
  });
  const run = ask(repo.edit("src/price.js", "* 2", "* 3"), "test", "run");
  expect(run).toMatchObject({
    exit: 1,
    reasons: ["1 test failed"],
    statuses: { "test/price.test.js::doubles": "fail" },
  });
  expect(
    parseJunit("", repo.holdfast("test", "report", "--format", "junit").stdout).map(({ status }) => status),
  ).toEqual(["pass", "fail"]);
  expect(JSON.parse(repo.holdfast("test", "report", "--format", "sarif").stdout).runs[0].results).toHaveLength(1);
  expect(repo.git("status", "--short")).toBe("M src/price.js");
});

test("profiles choose kinds, and a run without a test blocks", () => {
  const repo = repository({
    ...SHOP,
    "holdfast.toml":
      '[test.kinds]\nsecurity = ["test/name.*"]\n[test.profile.mine]\nextends = "fast"\nkinds = ["security"]',
  });
  expect(ask(repo, "test", "run").counts.pass).toBe(1);
  expect(ask(repo, "test", "run", "--profile", "mine").counts.pass).toBe(2);
  expect(ask(repo, "test", "run", "--kind", "fuzz")).toMatchObject({
    exit: 1,
    reasons: ["no test ran"],
    absent: ["fuzz"],
  });
  expect(ask(repo, "test", "discover").tests).toHaveLength(1);
  expect(ask(repo, "test", "list").runs).toHaveLength(3);
  expect(ask(repo, "test", "profile", "show", "mine").maxSeconds).toBe(30);
});

test("selects by the graph, and runs everything if it cannot trace the change", () => {
  const repo = repository(SHOP);
  const select = (mode = "impact") => ask(repo, "test", "run", "--select", mode, "--base", "HEAD");
  expect(select()).toMatchObject({ exit: 0, verdict: "pass", results: [] });
  repo.edit("src/price.js", "net * 2", "net + net");
  for (const mode of ["impact", "changed"])
    expect(Object.keys(select(mode).statuses)).toEqual(["test/price.test.js::doubles"]);
  repo.write({ "package.json": '{ "type": "module", "dependencies": { "a": "1" } }' });
  expect(select()).toMatchObject({
    counts: { pass: 2 },
    selection: { complete: false },
    unchecked: [{ what: "package.json" }],
  });
});

test("merges shards, and blocks while one is missing", () => {
  const repo = repository(SHOP);
  expect(ask(repo, "test", "run", "--shard", "1/2").counts.pass).toBe(1);
  expect(ask(repo, "test", "report").reasons).toEqual(["shard 2 of 2 is missing"]);
  ask(repo, "test", "run", "--shard", "2/2");
  expect(ask(repo, "test", "report")).toMatchObject({ verdict: "pass", counts: { pass: 2 } });
});

test.each(["results.json", "manifest.json", "reports/junit.xml", "reports/summary.md"])(
  "verify sees an edit to %s",
  (file) => {
    const repo = repository(SHOP);
    const path = `.holdfast/evidence/${ask(repo, "test", "run").runId}/quality/${file}`;
    expect(repo.holdfast("test", "verify").status).toBe(0);
    expect(repo.write({ [path]: `${repo.read(path)} ` }).holdfast("test", "verify").status).toBe(1);
  },
);

test("judges coverage from a command's report, and blocks if nothing measured it", () => {
  const script = `fs.writeFileSync(process.argv[1], '<testsuite name="s"><testcase name="t"/></testsuite>'); fs.writeFileSync("c.info", "SF:a.js\\nDA:1,1\\nDA:2,0")`;
  const quality = "[quality]\ncoverage_threshold = 80\nchanged_coverage_threshold = 90\n";
  const repo = repository({
    "a.js": "one();\n",
    "holdfast.toml": quality + command(script, 'coverage = "c.info"'),
  }).write({ "a.js": "one();\ntwo();\n" });
  expect(ask(repo, "test", "run").reasons).toEqual([
    "coverage 50% is below the 80% threshold",
    "coverage of changed lines 0% is below the 90% threshold",
  ]);
  expect(ask(repo.write({ "holdfast.toml": quality + command(script) }), "test", "run").reasons[0]).toMatch(
    /^nothing measured/,
  );
});

test("a missing tool is unavailable, and an old report is no result", () => {
  const repo = repository({ "a.test.js": 'import "vitest";' });
  expect(ask(repo, "test", "run")).toMatchObject({ exit: 1, statuses: { vitest: "unavailable" } });
  expect(repo.holdfast("test", "adapter", "doctor", "vitest").status).toBe(1);
  repo.write({
    "a.test.js": null,
    "old.xml": '<testsuite><testcase name="t"/></testsuite>',
    "holdfast.toml": command("0", 'junit = "*.xml"'),
  });
  expect(ask(repo, "test", "run").statuses).toEqual({ own: "error" });
});

test("the time limit ends the whole process tree, and keeps the results so far", () => {
  const child = 'require("fs").writeFileSync("pid", `${process.pid}`); setInterval(() => {}, 99)';
  const script = `child_process.spawn("node", ["-e", ${JSON.stringify(child)}], { detached: true }); setInterval(() => {}, 99)`;
  const repo = repository({ ...SHOP, "holdfast.toml": command(script) });
  const run = ask(repo, "test", "run", "--max-seconds", "8");
  expect(run).toMatchObject({
    exit: 1,
    counts: { pass: 2, error: 1 },
    stopped: "the run reached its time limit of 8 s",
  });
  expect(spawnSync("ps", ["-o", "stat=", "-p", repo.read("pid")], { encoding: "utf8" }).stdout ?? "").toMatch(
    /^(Z.*)?\s*$/,
  );
});

test("a bad config exits 2, and the library throws", async () => {
  const repo = repository({ "holdfast.toml": "[quality]\ncoverage_treshold = 1" });
  expect(repo.holdfast("test", "run")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean "coverage_threshold"'),
  });
  await expect(loadQualityConfig(repo.root)).rejects.toBeInstanceOf(QualityConfigError);
});

test("the manual's adapter works", async () => {
  const manual = readFileSync(resolve(import.meta.dirname, "../../docs/harness.md"), "utf8");
  const source = /^const jsonFiles = ([^]*?^\});/m.exec(manual)[1];
  const repo = repository({ "good.json": "{}", "bad.json": "{", "a.test.js": nodeTests("") });
  const run = await runQualitySuite({
    project: repo.root,
    adapters: [new Function(`return ${source}`)()],
    saveEvidence: false,
  });
  expect(run.results.map(({ testId, status }) => `${testId} ${status}`)).toEqual(["bad.json fail", "good.json pass"]);
  expect(applyQualityGate(run, await loadQualityConfig(repo.root))).toEqual({
    verdict: "block",
    reasons: ["1 test failed"],
    blocks: true,
  });
});

// These engines are stand-ins that print what the real ones are documented to.
test.each([
  [
    "formal",
    "cargo-kani",
    { "src/lib.rs": "#[kani::proof]\nfn a() {}" },
    "Checking harness a...\nVERIFICATION:- SUCCESSFUL\nChecking harness b...\nVERIFICATION:- FAILED",
    { statuses: { a: "pass", b: "fail" } },
  ],
  [
    "fuzz",
    "cargo-fuzz",
    { "fuzz/fuzz_targets/a.rs": "" },
    "INFO: Seed: 7\nTest unit written to fuzz/crash-1",
    { results: [{ status: "fail", seed: "7", artifacts: ["fuzz/crash-1"] }] },
  ],
  [
    "mutation",
    "python3",
    { "setup.cfg": "[mutmut]" },
    "    a.x_f__mutmut_1: killed\n    a.x_f__mutmut_2: survived",
    { results: [{ status: "warn", metrics: { mutation_score: 50 } }] },
  ],
  [
    "api_schema",
    "schemathesis",
    { "openapi.json": "{}" },
    "Seed: 3",
    { results: [{ testId: "openapi.json::GET /a", status: "fail", seed: "3" }] },
  ],
])("reads the output of %s by %s", (kind, name, files, output, expected) => {
  const junit = `for a; do case $a in --report-junit-path=*) echo '<testsuite><testcase name="GET /a"><failure/></testcase></testsuite>' >"\${a#*=}";; esac; done`;
  const script = `#!/bin/sh\n${junit}\necho '${output}'\nexit ${kind === "mutation" ? 0 : 1}`;
  const repo = repository({ ...files, "Cargo.toml": "", "bin/cargo": script, [`bin/${name}`]: script });
  for (const program of ["cargo", name]) chmodSync(join(repo.root, "bin", program), 0o755);
  const env = { PATH: join(repo.root, "bin") + delimiter + process.env.PATH, VIRTUAL_ENV: "" };
  const run = JSON.parse(
    holdfast(repo.root, ["test", "run", "--kind", kind, "--url", "http://service.invalid", "--json"], { env }).stdout,
  );
  expect({
    ...run,
    statuses: Object.fromEntries(run.results.map(({ testId, status }) => [testId, status])),
  }).toMatchObject(expected);
});

test.each([
  "SF:a\r\nDA:1,3\r\nDA:2,0\r\n",
  "mode: set\na:1.1,1.9 1 1\na:1.9,2.2 1 0",
  '{"a":{"statementMap":{"0":{"start":{"line":1}},"1":{"start":{"line":2}}},"s":{"0":1,"1":0},"b":{}}}',
  '<coverage><packages><class filename="a"><lines><line number="1" hits="1"/><line number="2" hits="0"/></lines></class></packages></coverage>',
  '<!DOCTYPE report SYSTEM "report.dtd"><report><package><sourcefile name="a"><line nr="1" ci="1"/><line nr="2" ci="0"/></sourcefile></package></report>',
])("reads coverage from %j", (text) => {
  expect(parseCoverage("report", text).lines()).toEqual({ covered: 1, total: 2 });
});

test("refuses XML that declares entities", () => {
  expect(() => parseJunit("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>')).toThrow("declares entities");
});

test("a declared command runs after a change that no traced test reaches, and its report may be UTF-16", () => {
  const script = `fs.writeFileSync(process.argv[1], '\\ufeff<testsuite name="s"><testcase name="t"/></testsuite>', "utf16le")`;
  const repo = repository({ ...SHOP, "holdfast.toml": command(script) }).edit("src/price.js", "return 0", "return 1");
  expect(ask(repo, "test", "run", "--select", "impact").statuses).toEqual({ "s::t": "pass" });
});

test("Ctrl-C keeps the results so far", () => {
  const repo = repository({
    ...SHOP,
    "holdfast.toml": command('process.kill(process.ppid, "SIGINT"); setInterval(() => {}, 99)'),
  });
  expect(ask(repo, "test", "run")).toMatchObject({ exit: 1, counts: { pass: 2 }, stopped: "the run was interrupted" });
  expect(repo.holdfast("test", "verify").status).toBe(0);
});
