import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { Repository, temporaryFolder } from "../support/repository.ts";

/** A local stand-in for a code host's API. Each route is `METHOD pattern`, and gives a body or a status. */
export async function serve(routes) {
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://localhost");
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || "null");
    const [answer = 404] = Object.entries<Function>(routes).flatMap(([route, handle]) => {
      const match = new RegExp(`^${route}$`).exec(`${request.method} ${url.pathname}`);
      return match ? [request.headers.authorization === "Bearer token" ? handle(match[1], body) : 401] : [];
    });
    const page = Number(url.searchParams.get("page"));
    response.statusCode = typeof answer === "number" ? answer : 200;
    response.end(JSON.stringify(Array.isArray(answer) ? answer.slice(page * 100 - 100, page * 100) : answer));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** What a CI job starts from: one commit, and no branches. */
export function shallowCheckout(origin: Repository, commit: string) {
  const clone = new Repository();
  origin.git("config", "uploadpack.allowAnySHA1InWant", "true");
  clone.git("init", "--quiet", "--template=");
  clone.git("remote", "add", "origin", pathToFileURL(origin.root).href);
  clone.git("fetch", "--quiet", "--depth=1", "origin", commit);
  clone.git("checkout", "--quiet", "FETCH_HEAD");
  return clone;
}

/** GitHub, with `author`'s pull requests. */
export async function github() {
  const state = { comments: [], merged: {}, reruns: [], readOnly: false, down: false };
  const permissions = { maintainer: "write", author: "admin", reader: "read" };
  const say = (login, body, { request = 7, ...more } = {}) => {
    const user = { login, type: login.endsWith("[bot]") ? "Bot" : "User" };
    const comment = {
      id: state.comments.length + 1,
      request,
      body,
      user,
      author_association: "MEMBER",
      created_at: "2024-01-01T00:00:00Z",
      updated_at: "2024-01-01T00:00:00Z",
      ...more,
    };
    state.comments.push(comment);
    return comment;
  };
  const repo = "/repos/shop/cart";
  const url = await serve({
    [`GET ${repo}/issues/(\\d+)/comments`]: (number) =>
      state.down ? 502 : state.comments.filter(({ request }) => request === +number),
    [`POST ${repo}/issues/(\\d+)/comments`]: (number, { body }) =>
      state.readOnly ? 403 : say("github-actions[bot]", body, { request: +number }),
    [`PATCH ${repo}/issues/comments/(\\d+)`]: (id, { body }) =>
      state.readOnly ? 403 : Object.assign(state.comments[id - 1], { body }),
    [`GET ${repo}/pulls/(\\d+)`]: () => ({ user: { login: "author" }, head: { sha: "a".repeat(40) } }),
    [`GET ${repo}/commits/(\\w+)/pulls`]: (commit) => (state.merged[commit] ? [{ number: state.merged[commit] }] : []),
    [`GET ${repo}/collaborators/(\\w+)/permission`]: (login) =>
      permissions[login] ? { permission: permissions[login] } : 404,
    [`GET ${repo}/actions/workflows/holdfast.yml/runs`]: () => ({
      workflow_runs: [{ id: 41, event: "pull_request", status: "completed" }],
    }),
    [`POST ${repo}/actions/runs/(\\d+)/rerun`]: (id) => (state.reruns.push(+id), 201),
  });
  /** The variables of a job for this event, and the folder of its files. */
  const job = (event) => {
    const files = new Repository(temporaryFolder()).write({ event: JSON.stringify(event), summary: "", output: "" });
    const env = {
      CI: "true",
      GITHUB_API_URL: url,
      GITHUB_TOKEN: "token",
      GITHUB_REPOSITORY: "shop/cart",
      GITHUB_WORKFLOW_REF: "shop/cart/.github/workflows/holdfast.yml@refs/heads/main",
      GITHUB_EVENT_PATH: join(files.root, "event"),
      GITHUB_STEP_SUMMARY: join(files.root, "summary"),
      GITHUB_OUTPUT: join(files.root, "output"),
    };
    return { env, files };
  };
  return Object.assign(state, { say, job });
}

const NONE = "0".repeat(40);

/** Event payloads, with the fields that Holdfast reads. */
export const EVENTS = {
  pullRequest: (base, head, number = 7) => ({
    action: "synchronize",
    number,
    pull_request: { number, base: { sha: base }, head: { sha: head } },
  }),
  mergeGroup: (base, head) => ({
    merge_group: { base_sha: base, head_sha: head, head_ref: `refs/heads/gh-readonly-queue/main/pr-7-${base}` },
  }),
  push: (branch, before = NONE, after = NONE, more = {}) => ({
    ref: `refs/heads/${branch}`,
    before,
    after,
    created: before === NONE,
    deleted: after === NONE,
    forced: false,
    commits: [],
    repository: { default_branch: "main" },
    ...more,
  }),
  comment: (comment) => ({ action: "created", issue: { number: 7, pull_request: {} }, comment }),
};
