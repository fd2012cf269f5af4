import { HoldfastError, messageOf } from "../../report/error.ts";

const TIMEOUT_MS = 30_000;
const ATTEMPTS = 3;
const PAGE_SIZE = 100;
const MAX_PAGES = 100;

export class ApiError extends HoldfastError {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** A code host's REST API. */
export class Api {
  constructor(
    private readonly root: string,
    private readonly token: string | undefined,
  ) {}

  async call<T>(method: string, path: string, body?: object): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.once(method, path, body);
      } catch (error) {
        const status = error instanceof ApiError ? error.status : undefined;
        // A write may have arrived even though its answer did not.
        if (method === "GET" && (status ?? 500) >= 500 && attempt < ATTEMPTS) continue;
        throw new ApiError(`${method} ${path.split("?")[0]} failed: ${messageOf(error)}`, status);
      }
    }
  }

  async list<T>(path: string): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; page <= MAX_PAGES; page++) {
      const more = await this.call<T[]>("GET", `${path}?per_page=${PAGE_SIZE}&page=${page}`);
      items.push(...more);
      if (more.length < PAGE_SIZE) break;
    }
    return items;
  }

  private async once<T>(method: string, path: string, body: object | undefined): Promise<T> {
    const response = await fetch(this.root + path, {
      method,
      headers: {
        accept: "application/json",
        "content-type": "application/json",
        "user-agent": "holdfast",
        ...(this.token && { authorization: `Bearer ${this.token}` }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const text = await response.text();
    if (!response.ok) throw new ApiError(`HTTP ${response.status}`, response.status);
    return JSON.parse(text || "null") as T;
  }
}
