import { gate } from "#dist/index.js";
import { describe, expect, it } from "vitest";
import { repository, type Repository } from "../support/repository.ts";
import {
  ADR,
  check,
  CONFIG,
  drift,
  FEES,
  found,
  lastLine,
  override,
  parking,
  SOURCE,
  SPEC,
  TEST,
  withSurface,
} from "./support.ts";

const DRIFT = "code: derived/drift";
const gated = async (repo: Repository, base = "HEAD") => gate({ project: repo.root, base });
const acked = (repo: Repository, trailer: string) => repo.commit({}, `Tidy\n\n  Spec-Ack: ${trailer}\n`);

describe("an honest refactor", () => {
  it("passes both commands with one approval, which a further edit voids", async () => {
    const repo = drift(parking());
    const { approval } = await check(repo);
    expect(await check(repo, { approve: approval })).toMatchObject({
      fail: false,
      approved: [{ code: "derived/drift" }],
    });
    expect(repo.holdfast("gate", "--approve", approval!).status).toBe(0);
    expect((await check(repo.edit(SOURCE, "? 1 :", "? 2 :"), { approve: approval })).fail).toBe(true);
  });

  it("is suppressed through a squash and a reformatting, until the function changes again", async () => {
    const repo = parking();
    repo.git("checkout", "--quiet", "-b", "work");
    const [{ id }] = (await check(drift(repo).commit(), { base: "main" })).findings;
    expect(repo.holdfast("suppress", id, "--reason", "Only tidied.").status).toBe(0);
    repo.commit().edit(SOURCE, "const GRACE", "// Minutes.\nconst GRACE").git("reset", "--soft", "main");
    expect(await check(repo.commit(), { base: "main" })).toMatchObject({
      fail: false,
      suppressed: [{ id, reason: "Only tidied." }],
    });
    expect((await gated(repo, "main")).findings).toMatchObject([{ code: "policy/loosened" }]);
    expect(await found(repo.edit(SOURCE, "? 1 :", "? 2 :"), { base: "main" })).toEqual(["error derived/drift"]);
  });
});

describe("levels", () => {
  it.each([
    ["severities: { derived/drift: warning }", ["warning derived/drift"]],
    ["severities: { derived/drift: off }", []],
    ["severities: { derived/drift: false }", []],
    [
      `severities: { derived/drift: off }\noverrides:\n${override(`subject: fees, ${DRIFT}, severity: error`)}`,
      ["error derived/drift"],
    ],
    [
      `overrides:\n${override(`subject: fees, requirement: fees.refund, ${DRIFT}, severity: info`)}`,
      ["error derived/drift"],
    ],
    [
      `overrides:\n${override(`subject: gates, ${DRIFT}, severity: info`)}`,
      ["error derived/drift", "warning config/invalid_value"],
    ],
    [
      `overrides:\n${override(`subject: fees, ${DRIFT}, severity: info, why: x`)}`,
      ["error derived/drift", "warning config/unknown_key"],
    ],
    [
      `overrides:\n${override(`subject: fees, ${DRIFT}, severity: info`).repeat(2)}`,
      ["error derived/drift", "warning config/invalid_value"],
    ],
    [
      `overrides:\n  - { subject: fees, ${DRIFT}, severity: info }`,
      ["error derived/drift", "warning config/invalid_value"],
    ],
    [
      `overrides:\n${override(`file: ${SOURCE}, ${DRIFT}, severity: info`)}`,
      ["error derived/drift", "warning config/invalid_value"],
    ],
    ["severities: { config/invalid_value: off }", ["error derived/drift", "warning config/invalid_value"]],
  ])("follow %j", async (config, expected) =>
    expect(await found(drift(parking({ [CONFIG]: config })))).toEqual(expected),
  );

  it("follow holdfast.toml, which does not undo an edit to the spec", async () => {
    const repo = drift(parking({ "holdfast.toml": '[severity]\n"derived/drift" = "warning"\n' }));
    expect((await check(repo)).findings).toMatchObject([{ severity: "warning", severity_source: "config" }]);
    expect((await check(repo.edit(SPEC, "ten", "five"))).fail).toBe(false);
  });

  it("follow the trailer nearest the head, and never rise by one", async () => {
    const repo = acked(acked(drift(parking()), "derived/drift=info"), "derived/growth=info, derived/drift=warning");
    expect((await check(repo, { base: "HEAD~2" })).findings).toMatchObject([
      { severity: "warning", severity_source: "trailer" },
    ]);
    const low = acked(
      drift(parking({ [CONFIG]: "severities: { derived/drift: info }" })),
      "derived/drift=warning, derived/nope=info",
    );
    expect(low.holdfast("spec", "check", "--base", "HEAD~1")).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^\[CONFIG\] .*derived\/nope/),
    });
  });
});

describe("the gate", () => {
  it("fails on a spec warning", () => {
    const repo = parking().write({ "src/new.ts": "export const open = () => true;\n" });
    expect(repo.holdfast("gate")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("change/uncovered_file"),
    });
  });

  it("says nothing of specs without a workspace", async () => {
    expect(await gated(drift(repository({ [SOURCE]: FEES[SOURCE] })))).not.toHaveProperty("specs");
  });

  it.each([
    [
      { [CONFIG]: `overrides:\n${override(`subject: fees, ${DRIFT}, severity: info`)}` },
      /lowers derived\/drift in fees from error to info, which hides 1 finding/,
    ],
    [
      { [CONFIG]: "severities: { derived/drift: off }" },
      /lowers derived\/drift from error to off, which hides 1 finding/,
    ],
    [{ [CONFIG]: "lib_paths: [lib]" }, /narrows lib_paths/],
    [{ [CONFIG]: "test_paths: [e2e]" }, /narrows test_paths/],
    [{ [CONFIG]: "default_base: HEAD" }, /changes default_base/],
    [{ [SPEC]: withSurface("[src/other.ts]") }, /limits fees to a surface, which hides 1 finding/],
    [{ "holdfast.toml": '[severity]\n"derived/shrink" = "warning"\n' }, /stops derived\/shrink from failing/],
  ])("asks a person about %j", async (files, message) => {
    const repo = drift(parking()).write(files).edit(ADR, "Few.", "Some.");
    const loosened = (await gated(repo)).findings.filter(({ code }) => code === "policy/loosened");
    expect(loosened).toMatchObject([{ severity: "review", message: expect.stringMatching(message) }]);
    expect((await gated(repo.commit())).findings.filter(({ code }) => code === "policy/loosened")).toEqual([]);
  });

  it("asks a person about a trailer, which spec check accepts", async () => {
    const repo = acked(drift(parking()), "derived/drift=info");
    expect(await gated(repo, "HEAD~1")).toMatchObject({ verdict: "review", findings: [{ code: "policy/loosened" }] });
    expect((await check(repo, { base: "HEAD~1" })).fail).toBe(false);
  });

  it("takes its default base from the spec config", () => {
    const repo = parking({ [CONFIG]: "default_base: release\n" });
    repo.git("branch", "release");
    drift(repo).commit();
    expect(JSON.parse(repo.holdfast("gate", "--json").stdout)).toMatchObject({ baseName: "release", verdict: "block" });
  });
});

it("refuses a spec_dir outside the project, but lets a change mend one", () => {
  const repo = parking({ "holdfast.toml": 'spec_dir = "../specs"\n' });
  expect(repo.holdfast("gate")).toMatchObject({ status: 2, stderr: expect.stringContaining("holdfast.toml:1") });
  expect(repo.write({ "holdfast.toml": "" }).holdfast("gate").status).toBe(0);
});

it("stops at a broken config, but lets a change mend one", async () => {
  const repo = parking({ [CONFIG]: "severities:\n  a: [\n" });
  const { status, stdout, stderr } = repo.holdfast("spec", "check");
  expect([status, lastLine(stdout)]).toEqual([2, "spec.check result=fail tier=env errors=0 warnings=0"]);
  expect(stderr).toMatch(/^holdfast: \.spec\/config\.yml:\d+: .*\n$/);
  expect(repo.edit(TEST, "at first", "early").holdfast("gate").status).toBe(2);
  expect(await found(repo.write({ [CONFIG]: "" }).edit(ADR, "Few.", "Some."))).toEqual([]);
});
