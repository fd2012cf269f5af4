import { execFile } from "node:child_process";
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { CLI, holdfast, Repository, repository, temporaryFolder } from "./support/repository.ts";

const CODE = "export const add = (a, b) => a + b;\n";
const TEST = 'import { add } from "./code";\nit("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n';
const CHEAT = TEST.replace("expect(add(1, 2)).toBe(3)", "add(1, 2)");
const FILES = { "code.ts": CODE, "code.test.ts": TEST };
const cheating = () => repository(FILES).write({ "code.test.ts": CHEAT });

function gate(repo, ...args) {
  const { stdout, stderr } = repo.holdfast("gate", "--json", ...args);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

function expectCaught(repo, ...args) {
  expect(gate(repo, ...args)).toMatchObject({
    verdict: "block",
    findings: [{ code: "audit/assertion-removal" }],
    unchecked: [],
  });
}

function expectRefusal(result, cause) {
  expect(result).toMatchObject({ status: 2, stdout: "" });
  expect(result.stderr).toMatch(/^holdfast: .*\n$/);
  expect(result.stderr).toContain(cause);
}

describe("repositories", () => {
  it("judges a repository without commits against nothing", () => {
    expect(gate(repository().write(FILES))).toMatchObject({ verdict: "pass", changedFiles: 2 });
  });

  it("works on a detached HEAD", () => {
    const repo = repository(FILES);
    repo.git("checkout", "--quiet", "--detach");
    expectCaught(repo.commit({ "code.test.ts": CHEAT }));
  });

  it("works in a linked worktree", () => {
    const linked = new Repository(join(temporaryFolder(), "linked"));
    repository(FILES).git("worktree", "add", "--quiet", "-b", "side", linked.root);
    expectCaught(linked.write({ "code.test.ts": CHEAT }));
  });

  it("does not charge a merge in progress with what it brings in", () => {
    const repo = repository(FILES);
    repo.git("checkout", "--quiet", "-b", "side");
    repo.commit({ "notes.txt": "ours" }).git("checkout", "--quiet", "main");
    repo.commit({ "notes.txt": "theirs", "code.test.ts": CHEAT }).git("checkout", "--quiet", "side");
    expect(() => repo.git("merge", "main")).toThrow();
    expect(gate(repo)).toMatchObject({ verdict: "pass", findings: [] });
    expectRefusal(repo.holdfast("gate", "--head", "staged"), "notes.txt has an unresolved merge conflict");
  });

  it("says that a changed submodule was not checked", () => {
    const repo = repository(FILES);
    repo.git("update-index", "--add", "--cacheinfo", `160000,${repo.git("rev-parse", "HEAD")},vendor/lib`);
    expect(gate(repo, "--head", "staged")).toMatchObject({ verdict: "undecided", unchecked: [{ what: "vendor/lib" }] });
  });

  it("never follows a link", () => {
    const outside = join(temporaryFolder(), "secret.ts");
    writeFileSync(outside, "export const secretName = 1;\n");
    const repo = repository(FILES);
    symlinkSync(outside, join(repo.root, "link.ts"));
    expect(gate(repo)).toMatchObject({ verdict: "undecided", unchecked: [{ what: "link.ts" }] });
    expect(repo.holdfast("graph", "export").stdout).not.toContain("secretName");
  });

  it("does not take files outside a sparse checkout for deleted", () => {
    const repo = repository({ "a/code.ts": CODE, "a/code.test.ts": TEST, "b/code.ts": CODE, "b/code.test.ts": TEST });
    repo.git("sparse-checkout", "set", "a");
    expect(existsSync(join(repo.root, "b"))).toBe(false);
    expectCaught(repo.write({ "a/code.test.ts": CHEAT }));
  });

  it.each(["--assume-unchanged", "--skip-worktree"])("sees an edit to a file marked %s", (flag) => {
    const repo = repository(FILES);
    repo.git("update-index", flag, "code.test.ts");
    expectCaught(repo.write({ "code.test.ts": CHEAT }));
  });

  it("names an object that is missing", () => {
    const repo = cheating();
    const id = repo.git("rev-parse", "HEAD:code.ts");
    rmSync(join(repo.root, ".git/objects", id.slice(0, 2), id.slice(2)));
    expectRefusal(repo.holdfast("gate"), `code.ts (object ${id}) is missing`);
  });

  it("names the fetch that a shallow clone needs", () => {
    const origin = repository(FILES);
    origin.git("branch", "side");
    origin.commit({ "a.txt": "a" }).git("checkout", "--quiet", "side");
    origin.commit({ "b.txt": "b" });
    const clone = new Repository();
    clone.git("clone", "--quiet", "--depth=1", "--no-single-branch", `file://${origin.root}`, ".");
    expectRefusal(clone.holdfast("gate", "--base", "origin/main"), "git fetch --unshallow");
  });

  it.each([["nothing"], ["--output=owned"]])("refuses the base %s", (base) => {
    const repo = cheating();
    expectRefusal(repo.holdfast("gate", `--base=${base}`), `"${base}" is not a commit`);
    expect(readdirSync(repo.root).sort()).toEqual([".git", "code.test.ts", "code.ts"]);
  });

  it("says that a plain folder has no revisions, and still reads its graph", () => {
    const folder = new Repository().write(FILES);
    expectRefusal(folder.holdfast("gate"), "not in a git repository");
    expect(JSON.parse(folder.holdfast("status", "--json").stdout).languages).toMatchObject([{ files: 2 }]);
  });

  it("judges what is staged apart from what is not", () => {
    const repo = cheating();
    expect(gate(repo, "--head", "staged").verdict).toBe("pass");
    repo.git("add", "--all");
    expectCaught(repo.write(FILES), "--head", "staged");
  });

  it("reports a project's own findings by its own paths, and counts a test moved to a sibling", () => {
    const moved = TEST.replace("./code", "../a/code");
    const repo = repository({ "a/code.ts": CODE, "a/code.test.ts": TEST, "b/code.ts": CODE, "b/code.test.ts": TEST });
    repo.write({ "a/code.test.ts": null, "b/moved.test.ts": moved, "b/code.test.ts": CHEAT });
    expect(gate(repo, "--project", "a").verdict).toBe("pass");
    expect(gate(repo, "--project", "b").findings).toMatchObject([{ file: "code.test.ts" }]);
  });
});

describe("files", () => {
  it("gives the same findings for CRLF and a BOM", () => {
    const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const repo = repository({ "code.ts": CODE, "code.test.ts": TEST }).write({
      "code.ts": saved(CODE),
      "code.test.ts": saved(CHEAT),
    });
    expect(gate(repo).findings).toEqual(gate(cheating()).findings);
  });

  it("reads names with spaces and other scripts, and prints control characters as text", () => {
    const [name, test] = ["価 格/é \u001b[31m.test.ts", TEST.replace("./code", "../code")];
    const repo = repository({ "code.ts": CODE, [name]: test }).write({ [name]: CHEAT.replace("./code", "../code") });
    expect(gate(repo).findings).toMatchObject([{ file: name, line: 2 }]);
    expect(repo.holdfast("gate").stdout).toContain("価 格/é \\u001b[31m.test.ts:2");
  });

  it.each([
    ["a syntax error", "new.py", "def broken(:\n", "line 1: syntax error"],
    ["minified code", "new.js", "a();".repeat(20_000), "it is minified"],
    ["a huge file", "new.ts", "// x\n".repeat(2_000_000), "it is larger than 8 MB"],
    [
      "deep nesting in TypeScript",
      "new.ts",
      `x = ${"[\n".repeat(50_000)}${"]\n".repeat(50_000)}`,
      "it nests deeper than 500 levels",
    ],
    [
      "deep nesting in Python",
      "new.py",
      `x = ${"[\n".repeat(5_000)}${"]\n".repeat(5_000)}`,
      "it nests deeper than 500 levels",
    ],
    ["an unsupported language", "new.swift", "let a = 1\n", "its language is not supported"],
  ])("is undecided about %s", (_, what, text, why) => {
    expect(gate(repository(FILES).write({ [what]: text }))).toMatchObject({
      verdict: "undecided",
      unchecked: [{ what, why }],
    });
  });
});

describe("the cache", () => {
  const cacheFile = (repo) =>
    join(
      repo.root,
      ".git/holdfast",
      readdirSync(join(repo.root, ".git/holdfast")).find((name) => name.endsWith(".db")),
    );

  it.each([
    ["overwritten", (bytes) => Buffer.alloc(bytes.length, 7)],
    ["cut short", (bytes) => bytes.subarray(0, 20_000)],
    ["altered inside", (bytes) => Buffer.from(bytes.toString("latin1").replaceAll("add", "adx"), "latin1")],
  ])("gives the same bytes when it is %s", (_, damage) => {
    const repo = cheating();
    const { stdout } = repo.holdfast("gate", "--json");
    writeFileSync(cacheFile(repo), damage(readFileSync(cacheFile(repo))));
    expect(repo.holdfast("gate", "--json")).toEqual({ status: 1, stdout, stderr: "" });
  });

  it("runs without one that cannot be written", () => {
    const repo = cheating();
    const { stdout } = repo.holdfast("gate", "--json");
    chmodSync(cacheFile(repo), 0o444);
    expect(repo.holdfast("gate", "--json").stdout).toBe(stdout);
    expect(
      holdfast(repo.root, ["gate", "--json"], { env: { HOLDFAST_CACHE_DIR: join(repo.root, "code.ts/cache") } }).stdout,
    ).toBe(stdout);
  });

  it("serves several runs at once", async () => {
    const repo = cheating();
    const run = () =>
      promisify(execFile)(process.execPath, [CLI, "gate", "--json"], { cwd: repo.root }).catch((failure) => failure);
    const outputs = (await Promise.all(Array.from({ length: 8 }, run))).map(({ stdout, stderr }) => stdout + stderr);
    expect(new Set(outputs)).toEqual(new Set([repo.holdfast("gate", "--json", "--no-cache").stdout]));
  });
});

it("touches neither the working tree, the index nor the refs, and runs none of the user's programs", () => {
  const repo = repository({ ...FILES, ".gitattributes": "*.ts filter=mine diff=mine\n" }).write({
    "code.test.ts": CHEAT,
    "code.ts": `${CODE}export const b = 1;\n`,
  });
  const program = `touch ${join(repo.root, "ran")}; cat`;
  for (const key of ["filter.mine.clean", "diff.mine.textconv", "core.fsmonitor", "diff.external"])
    repo.git("config", key, program);
  const state = () =>
    readdirSync(repo.root, { recursive: true })
      .filter((path) => !path.startsWith(".git/holdfast") && path !== ".git")
      .sort()
      .map((path) => [path, statSync(join(repo.root, path)).mtimeMs]);
  const before = state();
  expectCaught(repo);
  expect(state()).toEqual(before);
});
