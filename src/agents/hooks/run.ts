/** `holdfast hook NAME`. Whatever goes wrong, the change goes through, and the user is told. */
import { existsSync, readFileSync, writeSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { isatty } from "node:tty";
import { type Workspace, withWorkspace } from "../../graph/workspace.ts";
import { findRepository, realFolder } from "../../repo/repository.ts";
import { HoldfastError, messageOf } from "../../report/error.ts";
import { renderText } from "../../report/render/text.ts";
import { nothingChecked } from "../messages.ts";
import { type Answer, answer } from "./agent.ts";
import { judgeCommit } from "./commit.ts";
import { callerOf, eventOf, type Payload, VENDOR_NAMES, type VendorName, vendorNamed, VENDORS } from "./vendors.ts";

export interface HookOptions {
  /** The project's folder, from the root of the repository that the agent is in. */
  project?: string;
  cache?: boolean;
  /** The exit code that refuses a commit. A script can tell any but 1 from a crash. */
  refuseWith?: number;
  colour?(): boolean;
}

const DEADLINE_SECONDS = 60;

export async function runHook(name: string, options: HookOptions): Promise<void> {
  if (name === "git" || name === "pre-commit") return runForGit(options);
  const vendor = vendorNamed(name);
  if (vendor) return runForAgent(vendor, options);
  // To an agent, the usual exit code of 2 would mean "do not finish".
  process.stderr.write(`${nothingChecked(`there is no hook "${name}". Use git, ${VENDOR_NAMES.join(", ")}.`)}\n`);
  process.exitCode = 1;
}

function runForGit(options: HookOptions): Promise<void> {
  // Git gives a hook paths that hold only in the folder that it starts in.
  const { env } = process;
  if (env.GIT_DIR) env.GIT_WORK_TREE ??= ".";
  for (const key of ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"]) if (env[key]) env[key] = resolve(env[key]);
  return failingOpen(
    (text) => writeSync(2, `${text}\n`),
    async () => {
      const { blocks, refused } = await inProject(options, judgeCommit);
      if (blocks.length > 0) process.stderr.write(renderText(blocks, options.colour?.() ?? false));
      if (refused) process.exitCode = options.refuseWith ?? 1;
    },
  );
}

function runForAgent(name: VendorName, options: HookOptions): Promise<void> {
  let caller = name;
  const reply = ({ as, text }: Answer): void => {
    writeSync(1, `${JSON.stringify(VENDORS[caller][as](text))}\n`);
    if (as === "showUser") writeSync(2, `${text}\n`);
  };
  return failingOpen(
    (text) => reply({ as: "showUser", text }),
    async () => {
      const payload = await readPayload();
      const event = eventOf(payload);
      caller = callerOf(name, payload);
      if (!event.stage) return;
      if (event.folder && existsSync(event.folder)) process.chdir(event.folder);
      await leaveNestedRepository();
      const result = await inProject(options, async (workspace) =>
        caller !== name && hasOwnHook(workspace, caller) ? undefined : answer(workspace, name, event),
      );
      if (result) reply(result);
    },
  );
}

async function failingOpen(tell: (text: string) => void, run: () => Promise<void>): Promise<void> {
  const giveUp = (error: unknown): never => {
    tell(nothingChecked(messageOf(error)));
    return process.exit(0);
  };
  const seconds = Math.min(Number(process.env.HOLDFAST_HOOK_TIMEOUT) || DEADLINE_SECONDS, 86_400);
  const deadline = setTimeout(
    giveUp,
    seconds * 1000,
    `it took more than ${seconds} s. Run \`holdfast analyze\` to warm the cache.`,
  );
  process.once("uncaughtException", giveUp);
  await run().catch(giveUp);
  clearTimeout(deadline);
}

async function readPayload(): Promise<Payload> {
  const chunks: Buffer[] = [];
  if (!isatty(0)) for await (const chunk of process.stdin) chunks.push(chunk as Buffer);
  try {
    const payload: unknown = JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
    if (typeof payload === "object" && payload && !Array.isArray(payload)) return payload as Payload;
  } catch {
    // The error below says what was expected.
  }
  throw new HoldfastError("the hook's standard input was not the agent's JSON payload.");
}

/** An agent may be in any folder, so the project is found from the repository's root. */
async function inProject<T>({ project, cache }: HookOptions, use: (workspace: Workspace) => Promise<T>): Promise<T> {
  const root = existsSync(".git") ? "." : ((await findRepository(realFolder(".")))?.root ?? ".");
  return withWorkspace({ project: resolve(root, project ?? "."), cache }, use);
}

/** An agent that has stepped into a submodule or a nested clone still answers for its own repository. */
async function leaveNestedRepository(): Promise<void> {
  const home = process.env.CLAUDE_PROJECT_DIR ?? process.env.GEMINI_PROJECT_DIR;
  if (!home || !existsSync(home) || !process.cwd().startsWith(realFolder(home) + sep)) return;
  const [own, here] = await Promise.all([home, "."].map((folder) => findRepository(realFolder(folder))));
  if (own && own.commonDir !== here?.commonDir) process.chdir(home);
}

function hasOwnHook({ project }: Workspace, name: VendorName): boolean {
  const file = join(project.requireRepository().root, VENDORS[name].settings);
  return existsSync(file) && readFileSync(file, "utf8").includes(`holdfast hook ${name}`);
}
