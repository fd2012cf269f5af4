import { describe, expect, it } from "vitest";
import { Repository, repository } from "../support/repository.ts";
import { EVENTS, github, serve, shallowCheckout } from "./code-host.ts";
import { breakPrice, breakTax, mendPrice, run, SHOP } from "./support.ts";

const tip = (repo) => repo.git("rev-parse", "HEAD");

/** The branch `work` has an error. `main` has moved on since `fork`, with an error of its own. */
function history() {
  const origin = repository(SHOP).commit();
  const fork = tip(origin);
  const main = tip(breakTax(origin).commit());
  origin.git("checkout", "--quiet", "-b", "work", fork);
  const head = tip(breakPrice(origin).commit().commit({ "notes.md": "" }));
  return { origin, fork, main, head };
}

async function onGithub() {
  const [host, commits] = [await github(), history()];
  const gate = async (event, ...flags) => {
    const { env, files } = host.job(event);
    const result = await run(
      shallowCheckout(commits.origin, tip(commits.origin)).root,
      ["ci", "github", "--reports", files.root, ...flags],
      env,
    );
    const report = files.read("output") && JSON.parse(files.read("holdfast.json"));
    return { ...result, ...report, summary: files.read("summary"), output: files.read("output") };
  };
  return {
    host,
    gate,
    ...commits,
    pull: (...flags) => gate(EVENTS.pullRequest(commits.main, tip(commits.origin)), ...flags),
  };
}

describe("a pull request", () => {
  it("is judged from its merge base in a shallow clone, with annotations, a summary and one comment", async () => {
    const { host, pull, origin, fork } = await onGithub();
    for (let index = 0; index < 120; index++) host.say("reader", "<!-- holdfast -->\nNot Holdfast's.");
    const result = await pull();
    expect(result).toMatchObject({ status: 1, base: fork, findings: [{ file: "cart.ts" }] });
    expect(result.stdout).toMatch(/^::error file=cart\.ts,line=1,/);
    expect(result.output).toContain(`verdict=block\napproval=${result.approval}\n`);
    expect(result.summary).toContain(`/holdfast approve ${result.approval}`);
    expect(host.comments.at(-1).body).toContain("Holdfast: block");
    mendPrice(origin).commit();
    expect((await pull()).status).toBe(0);
    expect([host.comments.length, host.comments.at(-1).body]).toEqual([121, expect.stringContaining("Holdfast: pass")]);
  });

  it.each(["readOnly", "down"])("keeps its verdict and its summary when the API is %s", async (fault) => {
    const { host, pull } = await onGithub();
    host[fault] = true;
    expect(await pull()).toMatchObject({
      status: 1,
      summary: expect.stringMatching(/netPrice[^]*No comment was written/),
    });
    expect(host.comments).toEqual([]);
  });

  it("never fails in report-only mode, and says when nothing was checked", async () => {
    const { pull, origin } = await onGithub();
    expect(await pull("--report-only")).toMatchObject({ status: 0, verdict: "block" });
    origin.commit({ "holdfast.toml": "[" });
    expect(await pull("--report-only")).toMatchObject({
      status: 0,
      summary: expect.stringContaining("nothing was checked"),
    });
    expect((await pull()).status).toBe(2);
  });
});

describe("an approval", () => {
  it("counts only as a maintainer's own unedited words", async () => {
    const { host, pull } = await onGithub();
    const command = `/holdfast approve ${(await pull()).approval}`;
    for (const login of ["author", "reader", "stranger", "helper[bot]"]) host.say(login, command);
    for (const body of [`> ${command}`, `Do not ${command}`, `<!--\n${command}\n-->`]) host.say("maintainer", body);
    host.say("maintainer", command, { updated_at: "2024-01-01T00:01:00Z" });
    expect(await pull()).toMatchObject({ status: 1, summary: expect.stringContaining("cannot approve their own") });
    expect(await pull("--allow-author-approval")).toMatchObject({
      status: 0,
      summary: expect.stringContaining("Approved by author."),
    });
  });

  it("holds through later pushes, the queue and the merge, but not for a new finding", async () => {
    const { host, pull, gate, origin, main } = await onGithub();
    host.say("maintainer", `Intended.\r\n/holdfast approve ${(await pull()).approval}\r\n`);
    origin.edit("cart.ts", "import", "// Shifted\nimport").commit();
    expect(await pull()).toMatchObject({ status: 0, approved: [{ line: 2 }] });
    origin.git("checkout", "--quiet", "main");
    origin.git("merge", "--squash", "work");
    const merged = tip(origin.commit());
    expect(await gate(EVENTS.mergeGroup(main, merged))).toMatchObject({ status: 0, base: main, approved: [{}] });
    expect((await gate(EVENTS.push("main", main, merged))).status).toBe(1);
    host.merged[merged] = 7;
    expect(await gate(EVENTS.push("main", main, merged))).toMatchObject({ status: 0, approved: [{}] });
    origin.git("checkout", "--quiet", "work");
    breakTax(origin).commit();
    expect(await pull()).toMatchObject({
      status: 1,
      summary: expect.stringContaining("changed since they were approved"),
    });
  });

  it("of each of two pull requests covers the push that merges both", async () => {
    const { host, gate, origin, fork, main, head } = await onGithub();
    origin.git("checkout", "--quiet", "main");
    origin.git("merge", "--no-edit", "work");
    Object.assign(host.merged, { [main]: 6, [tip(origin)]: 7 });
    const verdicts = [];
    for (const [request, commit] of [
      [6, main],
      [7, head],
    ]) {
      host.say("maintainer", `/holdfast approve ${(await gate(EVENTS.pullRequest(fork, commit, request))).approval}`, {
        request,
      });
      verdicts.push((await gate(EVENTS.push("main", fork, tip(origin)))).verdict);
    }
    expect(verdicts).toEqual(["block", "pass"]);
  });

  it("runs the pull request's check again", async () => {
    const { host, gate } = await onGithub();
    for (const login of ["reader", "maintainer"])
      await gate(EVENTS.comment(host.say(login, `/holdfast approve ${"a".repeat(16)}`)));
    expect(host.reruns).toEqual([41]);
  });
});

describe("a push", () => {
  it("is judged from where its branch was, or else from where it leaves the default branch", async () => {
    const { gate, origin, fork, head, main } = await onGithub();
    const [previous, lost] = [origin.git("rev-parse", "HEAD^"), "1".repeat(40)];
    const baseOf = async (...args) => (await gate(EVENTS.push(...args))).base;
    expect(await baseOf("work", previous, head)).toBe(previous);
    expect(await baseOf("work", undefined, head)).toBe(fork);
    expect(await baseOf("work", lost, head, { forced: true })).toBe(fork);
    expect(await baseOf("main", main, head, { forced: true })).toBe(fork);
    expect(await baseOf("main", lost, head, { forced: true, commits: [{ id: previous }, { id: head }] })).toBe(fork);
    expect(await gate(EVENTS.push("main", lost, head, { forced: true }))).toMatchObject({ status: 2 });
    expect(await gate(EVENTS.push("main", undefined, head))).toMatchObject({ status: 0, changedFiles: 5 });
    expect(await gate(EVENTS.push("work", head))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("nothing to judge"),
    });
  });

  it("is deepened as far as it takes", async () => {
    const { gate, origin, fork } = await onGithub();
    for (let index = 0; index < 70; index++) origin.git("commit", "--quiet", "--allow-empty", "--message", "More");
    expect(await gate(EVENTS.push("work", undefined, tip(origin)))).toMatchObject({ status: 1, base: fork });
  });
});

it("gates a GitLab merge request, keeps one note, and honours a maintainer's approval", async () => {
  const { origin, fork, head } = history();
  const notes = [];
  const say = (id, body) =>
    notes[
      notes.push({
        id: notes.length,
        body,
        author: { id, username: `user${id}` },
        created_at: "2024-01-01T00:00:00Z",
        updated_at: "2024-01-01T00:00:00Z",
      }) - 1
    ];
  const url = await serve({
    "GET /user": () => ({ username: "user1" }),
    "GET /projects/5/merge_requests/3": () => ({ author: { username: "user2" } }),
    "GET /projects/5/merge_requests/3/notes": () => notes,
    "POST /projects/5/merge_requests/3/notes": (_, { body }) => say(1, body),
    "PUT /projects/5/merge_requests/3/notes/(\\d+)": (id, { body }) => Object.assign(notes[id], { body }),
    "GET /projects/5/members/all/(\\d+)": (id) => ({ access_level: +id }),
  });
  const reports = new Repository();
  const env = {
    CI_API_V4_URL: url,
    CI_PROJECT_ID: "5",
    CI_COMMIT_SHA: head,
    CI_MERGE_REQUEST_IID: "3",
    CI_MERGE_REQUEST_DIFF_BASE_SHA: fork,
  };
  const gate = async (HOLDFAST_TOKEN = "token") =>
    (
      await run(shallowCheckout(origin, head).root, ["ci", "gitlab", "--reports", reports.root], {
        ...env,
        HOLDFAST_TOKEN,
      })
    ).status;
  expect([await gate(""), notes.length, await gate()]).toEqual([1, 0, 1]);
  expect(JSON.parse(reports.read("code-quality.json"))).toMatchObject([{ location: { path: "cart.ts" } }]);
  const [command] = /\/holdfast approve \w+/.exec(notes[0].body);
  say(30, command);
  expect(await gate()).toBe(1);
  say(40, command);
  expect([await gate(), notes.length, notes[0].body]).toEqual([0, 3, expect.stringContaining("Approved by user40.")]);
});
