import { git } from "./git.ts";

/** Makes a repository with one commit in an empty folder. No hook, signing key or identity of the user's is used. */
export async function createRepository(folder: string, files: Record<string, string>): Promise<void> {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const entries = Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`);
  const commit = `commit refs/heads/main\ncommitter Holdfast <> 0 +0000\n${data("Start")}${entries.join("")}`;
  const noHooks = ["-c", `core.hooksPath=${folder}`];
  await git(folder, [...noHooks, "init", "--quiet", "--template=", "--initial-branch=main"]);
  await git(folder, [...noHooks, "fast-import", "--quiet"], commit);
  await git(folder, [...noHooks, "read-tree", "--reset", "-u", "main"]);
}
