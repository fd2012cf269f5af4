/** `holdfast ci gitlab`. */
import { fails } from "../../gate/verdict.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { once } from "../../report/collections.ts";
import { renderText } from "../../report/render/text.ts";
import { Api, type ApiError } from "./api.ts";
import { requireVariable, writeReports } from "./files.ts";
import { type Comment, commitId, type Host, pushRange, type Range, wasEdited } from "./host.ts";
import { type CiOptions, runInCi } from "./run.ts";

interface User {
  id: number;
  username: string;
}

interface Note {
  id: number;
  body: string;
  author: User;
  system: boolean;
  created_at: string;
  updated_at: string;
}

const MAINTAINER = 40;

const variable = (name: string): string => requireVariable(name, "GitLab CI");

/** Whether the job fails. */
export async function runOnGitlab(workspace: Workspace, options: CiOptions): Promise<boolean> {
  const view = await runInCi(workspace, gitlab(), rangeOf(process.env), options);
  process.stdout.write(renderText(view.blocks, !process.env.NO_COLOR));
  if (options.reports) await writeReports(view, workspace.project, options.reports);
  return fails(view.report, options.strict);
}

function rangeOf(env: NodeJS.ProcessEnv): Range {
  const head = variable("CI_COMMIT_SHA");
  if (env.CI_MERGE_REQUEST_IID) {
    // With merged results or a train, the commit that is checked out is a merge with other people's work.
    const source = commitId(env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA) ?? head;
    return {
      head: source,
      bases: [variable("CI_MERGE_REQUEST_DIFF_BASE_SHA")],
      needsBase: true,
      request: Number(env.CI_MERGE_REQUEST_IID),
    };
  }
  const onTrunk = env.CI_COMMIT_BRANCH === env.CI_DEFAULT_BRANCH;
  if (onTrunk && env.CI_PIPELINE_SOURCE !== "push") return { head, bases: [`${head}^`], needsBase: false };
  // GitLab does not say whether a push was forced, so any branch may have been rebased.
  return pushRange(head, env.CI_COMMIT_BEFORE_SHA, onTrunk ? undefined : env.CI_DEFAULT_BRANCH, true);
}

/** A job's own token cannot read or write notes, so `HOLDFAST_TOKEN` gives one that can. */
function gitlab(): Host {
  const api = new Api(variable("CI_API_V4_URL"), process.env.HOLDFAST_TOKEN);
  const project = `/projects/${process.env.CI_MERGE_REQUEST_PROJECT_ID || variable("CI_PROJECT_ID")}`;
  const self = once(() => api.call<User>("GET", "/user"));
  const isMaintainer = async ({ id }: User): Promise<boolean> => {
    const member = await api
      .call<{ access_level: number }>("GET", `${project}/members/all/${id}`)
      .catch((error: ApiError) => {
        if (error.status !== 404) throw error;
      });
    return (member?.access_level ?? 0) >= MAINTAINER;
  };
  return {
    fetchSettings: [],
    async requestsBehind(commits) {
      const requests: { iid: number }[] = [];
      for (const commit of commits)
        requests.push(...(await api.list<{ iid: number }>(`${project}/repository/commits/${commit}/merge_requests`)));
      return requests.map(({ iid }) => iid);
    },
    authorOf: async (request) =>
      (await api.call<{ author: User }>("GET", `${project}/merge_requests/${request}`)).author.username,
    comments: async (request) =>
      (await api.list<Note>(`${project}/merge_requests/${request}/notes`)).map(
        ({ id, body, author, system, ...times }): Comment => ({
          id,
          body,
          author: author.username,
          edited: wasEdited(times),
          isBot: system || /^(project|group)_\d+_bot/.test(author.username),
          isByMaintainer: () => isMaintainer(author),
        }),
      ),
    isOwn: async ({ author }) => author === (await self()).username,
    writeComment: (request, body, id) =>
      api.call(
        id === undefined ? "POST" : "PUT",
        `${project}/merge_requests/${request}/notes${id === undefined ? "" : `/${id}`}`,
        { body },
      ),
  };
}
