/** Where the review goes when no file is named, and how it is opened. */
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Project } from "../../config/project.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

/** A file in `.holdfast`, a folder that git ignores. */
export function defaultPage({ root }: Project): string {
  const folder = join(root, ".holdfast");
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, ".gitignore"))) writeFileSync(join(folder, ".gitignore"), "*\n");
  return join(folder, "spec_review.html");
}

/** Whether the system's opener could be started. */
export function openPage(file: string): Promise<boolean> {
  return new Promise((done) => {
    const url = pathToFileURL(resolve(file)).href;
    const child = spawn(OPENERS[process.platform] ?? "xdg-open", [url], { stdio: "ignore", detached: true });
    child
      .on("error", () => done(false))
      .on("spawn", () => done(true))
      .unref();
  });
}
