import { expect, it } from "vitest";
import { breakPrice, commit, mendPrice, SHOP } from "../agents/support.ts";
import { repository, temporaryFolder } from "../support/repository.ts";
import { CHECKOUT, program, runProgram } from "./programs.ts";

const PRE_COMMIT = `repos:
  - repo: local
    hooks:
      - { id: own, name: own, entry: echo own step, language: system, verbose: true }
`;
const MANAGERS = [
  ["husky", [], { ".husky/pre-commit": "echo own step\n" }],
  ["lefthook", ["install"], { "lefthook.yml": "pre-commit:\n  commands:\n    own:\n      run: echo own step\n" }],
  ["pre-commit", ["install"], { ".pre-commit-config.yaml": PRE_COMMIT }],
] as const;

it.each(MANAGERS.flatMap((row) => ["before", "after"].map((when) => [row[0], when, row[1], row[2]])))(
  "%s, set up %s init, runs Holdfast and its own step",
  (name, when, args, files) => {
    const repo = repository({ ...SHOP, ...files });
    const env = { PRE_COMMIT_HOME: temporaryFolder(), LEFTHOOK_BIN: program("lefthook") };
    const steps = [() => runProgram(repo.root, name, args, env), () => repo.holdfast("init", "--agents", "none")];
    for (const step of when === "before" ? steps : steps.toReversed()) expect(step().status).toBe(0);
    repo.git("add", "--all");
    expect(commit(repo, [], env)).toEqual({ status: 0, output: expect.stringContaining("own step") });
    expect(repo.holdfast("doctor").stdout).toMatch(/git +live/);
    expect(commit(breakPrice(repo), ["--all"], env)).toEqual({
      status: 1,
      output: expect.stringContaining("net became netPrice"),
    });
    expect(commit(mendPrice(repo).edit("tax.ts", "0.2", "0.3"), ["--all"], env).status).toBe(0);
    repo.holdfast("init", "--uninstall");
    for (const [path, text] of Object.entries(files)) expect(repo.read(path)).toBe(text);
    expect(commit(breakPrice(repo), ["--all"], env)).toEqual({
      status: 0,
      output: expect.stringContaining("own step"),
    });
  },
);

it("is installed and run by pre-commit from .pre-commit-hooks.yaml", () => {
  const repo = breakPrice(repository(SHOP));
  repo.git("add", "--all");
  const result = runProgram(repo.root, "pre-commit", ["try-repo", CHECKOUT, "holdfast"], {
    PRE_COMMIT_HOME: temporaryFolder(),
  });
  expect(result).toEqual({ status: 1, output: expect.stringContaining("net became netPrice") });
});
