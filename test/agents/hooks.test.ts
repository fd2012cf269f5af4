import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { holdfast, Repository, temporaryFolder } from "../support/repository.ts";
import { agentIn, AGENTS, breakPrice, breakTax, installed, mendPrice, SHOP } from "./support.ts";

const PRICE = expect.stringContaining("net became netPrice");
const NOT_CHECKED = { shown: expect.stringContaining("nothing was checked") };

describe.each(Object.keys(AGENTS))("%s", (name) => {
  it("is told once after an edit, sent back once, and then let go with the user told", () => {
    const repo = installed();
    const hook = agentIn(repo, name);
    expect([hook("start"), hook("edit")]).toEqual([{}, {}]);
    breakPrice(repo);
    expect([hook("edit"), hook("edit")]).toEqual([{ informed: PRICE }, {}]);
    const { sentBack } = hook("finish");
    expect(sentBack).toMatch(/netPrice[^]*Repair the code.*tell the user why/);
    expect(sentBack).not.toMatch(/approv|suppress/i);
    const { approval } = JSON.parse(repo.holdfast("gate", "--json").stdout);
    expect(hook("finish")).toEqual({ shown: expect.stringContaining(`--approve ${approval}`) });
    mendPrice(repo);
    expect(hook("finish")).toEqual({});
    breakPrice(repo);
    expect(hook("finish")).toEqual({ sentBack: PRICE });
  });

  it("lets the change through, visibly, when the program is missing", () => {
    const repo = breakPrice(installed());
    rmSync(join(repo.root, ".git/holdfast-hooks"), { recursive: true });
    expect(agentIn(repo, name)("finish")).toEqual(NOT_CHECKED);
  });
});

describe("a session", () => {
  it("is not blamed for what was there at its start, even once the cache is gone", () => {
    const repo = breakTax(installed());
    const hook = agentIn(repo);
    hook("start");
    rmSync(join(repo.root, ".git/holdfast"), { recursive: true });
    expect(hook("finish")).toEqual({});
    breakPrice(repo);
    expect(hook("finish").sentBack).toMatch(/has 1 new error.\n.*netPrice/);
  });

  it("is not excused by resuming, nor by another session's start", () => {
    const repo = installed();
    const hook = agentIn(repo);
    hook("start");
    breakPrice(repo);
    hook("start", { source: "compact" });
    agentIn(repo, "claude", { session: "two" })("start");
    expect(hook("finish")).toEqual({ sentBack: PRICE });
  });

  it("may finish at once on a review, which the user sees", () => {
    const repo = installed();
    const hook = agentIn(repo);
    hook("start");
    breakPrice(repo).write({ "holdfast.toml": '[severity]\n"audit/contract-erosion" = "off"\n' });
    expect(hook("edit").informed).toMatch(/policy\/loosened.*Fix: Restore the policy\.$/);
    expect(hook("finish")).toEqual({ shown: expect.stringMatching(/policy\/loosened[^]*--approve/) });
  });

  it("is let go when it keeps trading one error for another", () => {
    const repo = installed();
    const hook = agentIn(repo);
    const replies = [1, 2, 3, 4, 5].map((round) => {
      repo.write({ "price.ts": "", "cart.ts": `${SHOP["cart.ts"]}export const sum${round} = () => net(1);\n` });
      return Object.keys(hook("finish"));
    });
    expect(replies.flat()).toEqual(["sentBack", "sentBack", "sentBack", "sentBack", "shown"]);
  });

  it("says at the finish what it could not check", () => {
    const repo = installed().write({ "price.ts": "export function net( {" });
    const hook = agentIn(repo);
    expect([hook("edit"), hook("finish")]).toEqual([
      {},
      { shown: expect.stringMatching(/could not check.*\n- price\.ts/) },
    ]);
  });

  it("judges the whole worktree that the agent is in, from any folder of it", () => {
    const repo = installed({ ...SHOP, "docs/a.md": "" });
    const other = new Repository(join(temporaryFolder(), "a worktree"));
    repo.git("worktree", "add", "--quiet", "--detach", other.root);
    breakPrice(other);
    expect(agentIn(repo)("finish")).toEqual({});
    expect(agentIn(repo)("finish", { cwd: join(other.root, "docs") })).toEqual({ sentBack: PRICE });
  });

  it("answers for its own repository from inside a nested one", () => {
    const repo = breakPrice(installed());
    repo.git("init", "--quiet", "vendored");
    const hook = agentIn(repo, "claude", { env: { CLAUDE_PROJECT_DIR: repo.root } });
    expect(hook("finish", { cwd: join(repo.root, "vendored") })).toEqual({ sentBack: PRICE });
  });

  it("is sent back for a weakened test that it has committed", () => {
    const test =
      'import { expect, it } from "vitest";\nimport { net } from "./price";\nit("is net", () => expect(net(10)).toBe(8));\n';
    const repo = installed({ ...SHOP, "price.test.ts": test }, "--no-git-hook");
    const hook = agentIn(repo);
    hook("start");
    repo.edit("price.test.ts", "toBe(8)", "toBeDefined()").commit();
    expect([hook("edit").informed, hook("finish").sentBack]).toEqual(
      Array(2).fill(expect.stringContaining("audit/assertion-weakened")),
    );
  });

  it("shows the user a command that does accept its commits", () => {
    const repo = installed(SHOP, "--no-git-hook");
    const hook = agentIn(repo);
    hook("start");
    breakPrice(repo).commit();
    hook("finish");
    const [, command] = /`holdfast (gate .*?)`/.exec(hook("finish").shown);
    expect(repo.holdfast(...command.split(" ")).stdout).toMatch(/PASS 1 approved/);
  });

  it("judges only its own project in a larger repository", () => {
    const files = Object.entries(SHOP).flatMap(([path, text]) => [
      [path, text],
      [`web shop/${path}`, text],
    ]);
    const repo = breakTax(installed(Object.fromEntries(files), "--project", "web shop"));
    expect(agentIn(repo)("finish")).toEqual({});
    repo.edit("web shop/price.ts", "function net", "function netPrice");
    expect(agentIn(repo)("finish")).toEqual({ sentBack: PRICE });
  });
});

describe("the agent's own work", () => {
  /** `upstream` has an error of someone else's, and an edit to the file that the agent will break. */
  function started() {
    const repo = installed(SHOP, "--no-git-hook");
    repo.git("checkout", "--quiet", "-b", "upstream");
    breakTax(repo).edit("price.ts", "}\n", "}\n\nexport const free = 0;\n").commit({}, "Theirs");
    repo.git("checkout", "--quiet", "main");
    repo.commit({ "notes.md": "" }, "Earlier");
    const hook = agentIn(repo);
    hook("start");
    return { repo, hook };
  }

  it.each([
    ["commits", []],
    ["an amended commit", [["commit", "--amend", "--message", "Reworded"]]],
    ["a new branch", [["checkout", "-b", "work"]]],
    ["a merge", [["merge", "--no-edit", "upstream"]]],
    ["an unfinished merge", [["merge", "--no-commit", "upstream"]]],
    ["a rebase", [["rebase", "upstream"]]],
    ["a pull", [["pull", "--no-rebase", "--no-edit", ".", "upstream"]]],
    ["a pull that rebases", [["pull", "--rebase", ".", "upstream"]]],
  ])("is found through %s, and nobody else's is", (_, commands) => {
    const { repo, hook } = started();
    breakPrice(repo).commit({}, "Mine");
    for (const command of commands) repo.git(...command);
    expect(hook("finish").sentBack).toMatch(/has 1 new error.\n.*netPrice/);
    mendPrice(repo);
    expect(hook("finish")).toEqual({});
  });

  it("does not include a branch that it only checked out", () => {
    const { repo, hook } = started();
    repo.git("checkout", "--quiet", "upstream");
    expect(hook("finish")).toEqual({});
  });

  it("includes what it slipped into a merge commit", () => {
    const { repo, hook } = started();
    repo.git("merge", "--no-commit", "upstream");
    breakPrice(repo).commit();
    expect(hook("finish").sentBack).toMatch(/has 1 new error.\n.*netPrice/);
  });
});

describe("failing open", () => {
  it("covers a bad config", () => {
    const repo = breakPrice(installed()).write({ "holdfast.toml": "exclud = []" });
    expect(agentIn(repo)("finish").shown).toMatch(/nothing was checked: holdfast\.toml:1: unknown key "exclud"/);
  });

  it("covers a timeout", () => {
    const hook = agentIn(breakPrice(installed()), "claude", { env: { HOLDFAST_HOOK_TIMEOUT: "0.001" } });
    expect(hook("finish").shown).toMatch(/nothing was checked: it took more than/);
  });

  it("covers a crash", () => {
    const repo = breakPrice(installed()).write({ ".git/holdfast-hooks/bin/holdfast": "#!/bin/sh\nkill -9 $$\n" });
    expect(agentIn(repo)("finish")).toEqual(NOT_CHECKED);
  });

  it.each(["", "not JSON", "[]", "{}"])("covers the payload %j, outside a repository", (input) => {
    const { status, stdout } = holdfast(temporaryFolder(), ["hook", "claude"], { input });
    expect([status, JSON.parse(stdout).systemMessage]).toEqual([0, NOT_CHECKED.shown]);
  });

  it("never gives the exit code that holds an agent back", () => {
    expect(holdfast(temporaryFolder(), ["hook", "clod", "--new-flag"])).toMatchObject({
      status: 1,
      stderr: NOT_CHECKED.shown,
    });
  });
});

describe("Cursor", () => {
  it("is not restarted after the user has stopped it", () => {
    expect(agentIn(breakPrice(installed()), "cursor")("finish", { status: "aborted" })).toEqual({});
  });

  it("gets one answer, in its own protocol, when it also runs Claude Code's hooks", () => {
    const repo = breakPrice(installed());
    const throughClaude = () => agentIn(repo)("finish", AGENTS.cursor.payload(repo.root, "one")("finish"));
    expect(throughClaude()).toEqual({});
    repo.write({ ".cursor": null });
    expect(throughClaude()).toEqual({ followup_message: PRICE });
  });
});
