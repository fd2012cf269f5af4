import { once, remember } from "../../report/collections.ts";
import { Api, type ApiError } from "./api.ts";
import { requireVariable } from "./files.ts";
import { type Comment, type Host, wasEdited } from "./host.ts";

interface User {
  login: string;
  type: string;
}

export interface IssueComment {
  id: number;
  body: string | null;
  user: User | null;
  author_association: string;
  created_at: string;
  updated_at: string;
}

export interface PullRequest {
  number: number;
  user: User;
  base: { sha: string };
  head: { sha: string };
}

export class Github implements Host {
  readonly api: Api;
  readonly fetchSettings: string[];
  readonly repository = `/repos/${requireVariable("GITHUB_REPOSITORY", "GitHub Actions")}`;
  private readonly permissions = new Map<string, Promise<boolean>>();
  /** The Actions token is nobody's, and may not ask this. */
  private readonly self = once(() => this.api.call<User>("GET", "/user").catch(() => undefined));

  /** `queued` is the pull request at the head of a merge queue. */
  constructor(private readonly queued?: number) {
    const { GITHUB_TOKEN: token, GITHUB_SERVER_URL: server } = process.env;
    const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`;
    this.api = new Api(requireVariable("GITHUB_API_URL", "GitHub Actions"), token);
    this.fetchSettings =
      token && server ? [`http.${server}/.extraheader=`, `http.${server}/.extraheader=${header}`] : [];
  }

  async requestsBehind(commits: readonly string[]): Promise<number[]> {
    if (this.queued !== undefined) return [this.queued];
    const requests: number[] = [];
    for (const commit of commits) {
      const pulls = await this.api.list<PullRequest>(`${this.repository}/commits/${commit}/pulls`);
      requests.push(...pulls.map(({ number }) => number));
    }
    return requests;
  }

  pullRequest(request: number): Promise<PullRequest> {
    return this.api.call("GET", `${this.repository}/pulls/${request}`);
  }

  async authorOf(request: number): Promise<string> {
    return (await this.pullRequest(request)).user.login;
  }

  async comments(request: number): Promise<Comment[]> {
    return (await this.api.list<IssueComment>(`${this.repository}/issues/${request}/comments`)).map((comment) => ({
      id: comment.id,
      body: comment.body ?? "",
      author: comment.user?.login ?? "a deleted user",
      edited: wasEdited(comment),
      isBot: comment.user?.type === "Bot",
      isByMaintainer: () => this.isByMaintainer(comment),
    }));
  }

  /** A member or collaborator may have read access only, so the association alone proves nothing but ownership. */
  async isByMaintainer({ user, author_association: association }: IssueComment): Promise<boolean> {
    if (!user || association === "OWNER") return user !== null;
    return remember(this.permissions, user.login, async () => {
      const path = `${this.repository}/collaborators/${encodeURIComponent(user.login)}/permission`;
      const answer = await this.api.call<{ permission: string }>("GET", path).catch((error: ApiError) => {
        if (error.status !== 404) throw error;
      });
      return answer?.permission === "admin" || answer?.permission === "write";
    });
  }

  async isOwn({ isBot, author }: Comment): Promise<boolean> {
    return isBot || author === (await this.self())?.login;
  }

  async writeComment(request: number, body: string, id: number | undefined): Promise<void> {
    if (id === undefined) await this.api.call("POST", `${this.repository}/issues/${request}/comments`, { body });
    else await this.api.call("PATCH", `${this.repository}/issues/comments/${id}`, { body });
  }
}
