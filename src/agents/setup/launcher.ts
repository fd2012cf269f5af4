/** The commands that settings files hold. They are committed, so they name no path of this machine. */
import { realpathSync } from "node:fs";
import type { Project } from "../../config/project.ts";
import { HoldfastError } from "../../report/error.ts";
import { type VendorName, VENDORS } from "../hooks/vendors.ts";
import { STATE_FOLDER } from "../state.ts";

const NOT_RUN = "Holdfast is missing or crashed, so nothing was checked. Install it, then run holdfast doctor.";
const REFUSED = 9;

export function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** Looks in the project's packages, then on PATH, then for the copy that ran `init`. Nothing is downloaded. */
export function searchPath({ prefix }: Project): string {
  if (/["$`\\'\n:]/.test(prefix)) {
    throw new HoldfastError(
      `The folder ${prefix} cannot be named in a hook's command. Run init at the repository's root.`,
    );
  }
  const packages = [...(prefix ? [`$top/${prefix}`] : []), "$top"].map((folder) => `${folder}/node_modules/.bin`);
  const places = [...packages, "$PATH", `$(git rev-parse --path-format=absolute --git-common-dir)/${STATE_FOLDER}/bin`];
  return `top=$(git rev-parse --show-toplevel); PATH="${places.join(":")}"`;
}

function call({ prefix }: Project, hook: string): string {
  return `holdfast hook ${hook}${prefix && ` --project "${prefix}"`}`;
}

/** The hook exits 0 whatever it finds, so any other status means that it did not run. */
export function agentCommand(project: Project, name: VendorName): string {
  const warning = JSON.stringify(JSON.stringify(VENDORS[name].showUser(NOT_RUN)));
  return `sh -c ${quote(`${searchPath(project)}; ${call(project, name)} || echo ${warning}`)}`;
}

export function gitCommand(project: Project): string {
  const run = `${call(project, "git")} --refuse-with ${REFUSED}`;
  const outcome = `case $? in 0) ;; ${REFUSED}) exit 1 ;; *) echo "${NOT_RUN}" >&2 ;; esac`;
  return `sh -c ${quote(`${searchPath(project)}; ${run}; ${outcome}`)}`;
}

/** Whether a command calls this project's hook, as `init` or a person wrote it. */
export function callsHook(command: unknown, { prefix }: Project, hook: string): boolean {
  const match =
    typeof command === "string" && /\bholdfast hook ([\w-]+)(?: --project (?:"([^"]*)"|([^\s;']+)))?/.exec(command);
  return !!match && match[1] === hook && (match[2] ?? match[3] ?? "") === prefix;
}

/** Starts this very copy. It is kept in git's folder, for clients whose PATH has neither Holdfast nor Node. */
export function shim(): string {
  return `#!/bin/sh\nexec ${quote(process.execPath)} ${quote(realpathSync(process.argv[1]!))} "$@"\n`;
}
