import { chmodSync, existsSync, lstatSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { holdfast, Repository, repository, temporaryFolder } from "../support/repository.ts";
import { breakPrice, breakTax, commit, installed, mendPrice, SHOP } from "./support.ts";

const REFUSED = { status: 1, output: expect.stringContaining("audit/contract-erosion") };
const ACCEPTED = { status: 0, output: "" };

describe("a commit", () => {
  it("is refused for an error until a person approves it", () => {
    const repo = breakPrice(installed());
    const refusal = commit(repo);
    expect(refusal).toEqual(REFUSED);
    const [, HOLDFAST_APPROVE] = /HOLDFAST_APPROVE=(\w+) git commit/.exec(refusal.output);
    expect(commit(repo, ["--all"], { HOLDFAST_APPROVE })).toEqual({
      status: 0,
      output: expect.stringContaining("1 approved"),
    });
  });

  it("is judged by what is staged, not by the working tree", () => {
    const repo = breakPrice(installed());
    repo.git("add", "price.ts");
    expect(commit(mendPrice(repo), [])).toEqual(REFUSED);
    repo.git("reset", "--quiet");
    breakPrice(repo).edit("tax.ts", "0.2", "0.25");
    expect(commit(repo, ["tax.ts"], { CI: "true" })).toEqual(ACCEPTED);
  });

  it("only prints a review", () => {
    const repo = installed().write({ "holdfast.toml": 'exclude = ["cart.ts"]\n' });
    expect(commit(repo)).toEqual({ status: 0, output: expect.stringContaining("policy/loosened") });
  });

  it("may be the first", () => {
    const repo = repository().write(SHOP);
    expect(repo.holdfast("init").status).toBe(0);
    repo.git("add", "--all");
    expect(commit(repo)).toEqual(ACCEPTED);
  });

  it("is not blamed for what a merge brings", () => {
    const repo = installed();
    repo.git("checkout", "--quiet", "-b", "theirs");
    commit(breakTax(repo), ["--all", "--no-verify"]);
    repo.git("checkout", "--quiet", "main");
    repo.git("merge", "--no-ff", "--no-commit", "theirs");
    expect(commit(breakPrice(repo)).output).toMatch(/BLOCK 1 error/);
    expect(commit(mendPrice(repo))).toEqual(ACCEPTED);
  });

  it("is judged in a linked worktree, for a project in a folder", () => {
    const files = Object.fromEntries(Object.entries(SHOP).map(([path, text]) => [`shop/${path}`, text]));
    const other = new Repository(join(temporaryFolder(), "other"));
    installed(files, "--project", "shop").git("worktree", "add", "--quiet", other.root);
    expect(commit(other.edit("shop/price.ts", "function net", "function netPrice"))).toEqual(REFUSED);
  });

  it.each([
    ["a bad config", (repo) => repo.write({ "holdfast.toml": "[" })],
    ["a missing program", (repo) => rmSync(join(repo.root, ".git/holdfast-hooks"), { recursive: true })],
    ["a crash", (repo) => repo.write({ ".git/holdfast-hooks/bin/holdfast": "#!/bin/sh\nexit 1\n" })],
  ])("goes through on %s, which is said", (_, spoil) => {
    const repo = breakPrice(installed());
    spoil(repo);
    expect(commit(repo)).toEqual({ status: 0, output: expect.stringContaining("nothing was checked") });
  });
});

describe("an existing hook", () => {
  const SHELL = "#!/usr/bin/env bash\n# Ours\nset -e\necho own hook\nexit 0";
  const NODE = '#!/usr/bin/env node\nconsole.log("own hook");\n';

  function withHook(path, text, mode = 0o755) {
    const repo = repository(SHOP).write({ [path]: text });
    chmodSync(join(repo.root, path), mode);
    return repo;
  }

  it.each([
    ["a shell script", ".git/hooks/pre-commit", SHELL],
    ["in another language", ".git/hooks/pre-commit", NODE],
    ["under core.hooksPath", "tools/hooks/pre-commit", SHELL],
  ])("that is %s still runs, and comes back as it was", (_, path, text) => {
    const repo = withHook(path, text);
    if (path.startsWith("tools")) repo.git("config", "core.hooksPath", "tools/hooks");
    repo.holdfast("init");
    expect(repo.holdfast("init").stdout).toContain("Nothing to change.");
    expect(commit(breakPrice(repo))).toEqual(REFUSED);
    expect(commit(mendPrice(repo).edit("tax.ts", "0.2", "0.3"))).toEqual({ status: 0, output: "own hook\n" });
    repo.holdfast("init", "--uninstall");
    expect(repo.read(path)).toBe(text);
    expect(commit(breakPrice(repo))).toEqual({ status: 0, output: "own hook\n" });
  });

  it("that is a link stays one, and what it leads to is not edited", () => {
    const repo = withHook("check.sh", SHELL).write({ ".git/hooks/keep": "" });
    const link = join(repo.root, ".git/hooks/pre-commit");
    symlinkSync("../../check.sh", link);
    repo.holdfast("init");
    expect([commit(breakPrice(repo)), repo.read("check.sh")]).toEqual([REFUSED, SHELL]);
    repo.holdfast("init", "--uninstall");
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
  });

  it("that its owner switched off stays off", () => {
    const repo = withHook(".git/hooks/pre-commit", SHELL, 0o644);
    repo.holdfast("init");
    expect(commit(repo.edit("tax.ts", "0.2", "0.3"))).toEqual(ACCEPTED);
    expect(commit(breakPrice(repo))).toEqual(REFUSED);
  });

  it("that serves every repository of the user's is left alone", () => {
    const home = new Repository();
    home.write({ config: `[core]\nhooksPath = ${home.root}/hooks\n` });
    const { stdout } = holdfast(repository(SHOP).root, ["init"], {
      env: { GIT_CONFIG_GLOBAL: join(home.root, "config") },
    });
    expect(stdout).toContain("core.hooksPath leads outside this repository");
    expect(existsSync(join(home.root, "hooks"))).toBe(false);
  });
});
