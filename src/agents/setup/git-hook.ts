/** Puts the pre-commit hook where git will run it. */
import { accessSync, constants, existsSync, lstatSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Project } from "../../config/project.ts";
import { git, tryGit } from "../../repo/git.ts";
import type { Repository } from "../../repo/repository.ts";
import { HoldfastError } from "../../report/error.ts";
import { addToScript, managersIn, mentionsHook, removeFromScript } from "./hook-managers.ts";
import { nameOf, type Plan } from "./plan.ts";

/** The file that git runs before a commit. */
export interface HookFile {
  path: string;
  text: string | undefined;
  executable: boolean;
  /** It serves other repositories too, or git's hooks are switched off. */
  shared: boolean;
  /** The config of the manager that it hands over to. */
  managedIn: string | undefined;
}

const SET_ASIDE = "pre-commit.before-holdfast";
const CHAIN = `#!/bin/sh\nown="$(dirname "$0")/${SET_ASIDE}"\n[ ! -x "$own" ] || exec "$own" "$@"\n`;
const SHELL_SCRIPT = /^#!.*\b(ba|da|z|k)?sh\b/;
const WHAT = "pre-commit hook";

export async function findHookFile(repository: Repository): Promise<HookFile> {
  const { root } = repository;
  const [folder, setting] = await Promise.all([
    git(root, ["rev-parse", "--git-path", "hooks"]),
    tryGit(root, ["config", "--show-scope", "core.hooksPath"]),
  ]);
  const path = resolve(root, folder.replace(/\n$/, ""), "pre-commit");
  const text = existsSync(path) ? readFileSync(path, "utf8") : undefined;
  const outside = nameOf(repository, path).startsWith("../");
  const isOwnFile = (file: string): boolean => join(root, file) === path;
  return {
    path,
    text,
    executable: text !== undefined && isExecutable(path),
    shared: setting.ok && outside && (!/^(local|worktree)\t/.test(setting.stdout) || path.startsWith("/dev/null")),
    managedIn: managersIn(root).find(({ manager, file }) => !isOwnFile(file) && manager.sign.test(text ?? ""))?.file,
  };
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export async function installGitHook(plan: Plan, project: Project): Promise<void> {
  const { root } = plan.repository;
  const hook = await findHookFile(plan.repository);
  const managers = managersIn(root);
  for (const { manager, file } of managers) {
    const executable = !/\.ya?ml$/.test(file);
    plan.install(join(root, file), `${WHAT}, through ${manager.name}`, (text) => manager.add(text, project, file), {
      executable,
    });
  }
  if ((hook.managedIn && hook.executable) || managers.some(({ file }) => join(root, file) === hook.path)) return;
  // A manager that is not yet set up in this clone runs nothing, so git's own hook stands in until it is.
  if (hook.shared) {
    plan.notes.push(
      "core.hooksPath leads outside this repository, so no git hook was installed. Add `holdfast hook git` to the pre-commit hook there.",
    );
  } else if (canAddTo(hook, project)) {
    plan.install(hook.path, WHAT, (text) => addToScript(text, project), { executable: true });
  } else {
    const aside = join(dirname(hook.path), SET_ASIDE);
    if (existsSync(aside))
      throw new HoldfastError(`${nameOf(plan.repository, aside)} is in the way. Move it and run init again.`);
    plan.move(hook.path, aside, `becomes ${SET_ASIDE}, and runs after Holdfast`);
    plan.install(hook.path, WHAT, () => addToScript(CHAIN, project), { executable: true, replace: true });
  }
}

/** Not a link, a script in another language, or one that its owner has switched off. */
function canAddTo({ path, text, executable }: HookFile, project: Project): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats || mentionsHook(text, project)) return true;
  return stats.isFile() && executable && SHELL_SCRIPT.test(text!) && !/[\0\uFFFD]/.test(text!);
}

export async function uninstallGitHook(plan: Plan, project: Project): Promise<void> {
  const { root, commonDir } = plan.repository;
  const managers = managersIn(root);
  for (const { manager, file } of managers)
    plan.uninstall(join(root, file), WHAT, (text) => manager.remove(text, project, file));
  const hook = await findHookFile(plan.repository);
  const usual = ["pre-commit", "pre-commit.legacy", "pre-commit.old"].map((name) => join(commonDir, "hooks", name));
  for (const path of new Set([...(hook.shared ? [] : [hook.path]), ...usual])) {
    if (!existsSync(path) || !mentionsHook(readFileSync(path, "utf8"), project)) continue;
    if (managers.some(({ file }) => join(root, file) === path)) continue;
    const action = plan.uninstall(path, WHAT, (text) => {
      const rest = removeFromScript(text, project);
      return rest === CHAIN ? undefined : rest;
    });
    const aside = join(dirname(path), SET_ASIDE);
    if (action === "remove" && lstatSync(aside, { throwIfNoEntry: false })) plan.move(aside, path, "is the hook again");
  }
}
