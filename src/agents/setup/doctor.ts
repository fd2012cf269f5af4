/** `holdfast doctor`: whether each hook would really run, and how to mend it. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Project } from "../../config/project.ts";
import { runGate } from "../../gate/gate.ts";
import type { Workspace } from "../../graph/workspace.ts";
import type { View } from "../../report/blocks.ts";
import { HoldfastError } from "../../report/error.ts";
import { type Report, seal } from "../../report/report.ts";
import { count } from "../../report/words.ts";
import { hasRun } from "../hooks/session.ts";
import { STAGES, VENDOR_NAMES, type VendorName, VENDORS } from "../hooks/vendors.ts";
import { handlersOf, parseSettings, type Settings } from "./agent-settings.ts";
import { findHookFile } from "./git-hook.ts";
import { mentionsHook } from "./hook-managers.ts";
import { CODEX_TRUST } from "./init.ts";
import { agentCommand, quote, searchPath } from "./launcher.ts";
import { nameOf, readText } from "./plan.ts";

export interface Diagnosis {
  /** `absent` is for what the repository does not use, and `unconfirmed` for what cannot be seen from here. */
  status: "live" | "broken" | "unconfirmed" | "absent";
  detail: string;
  fix?: string;
}

export interface DoctorReport extends Report {
  healthy: boolean;
  checks: (Diagnosis & { name: string })[];
}

/** The files that can switch an agent's hooks off, the strongest first. */
const SWITCHES: Partial<Record<VendorName, string[]>> = {
  claude: [".claude/settings.local.json", VENDORS.claude.settings, "~/.claude/settings.json"],
  gemini: [VENDORS.gemini.settings, "~/.gemini/settings.json"],
  copilot: [VENDORS.copilot.settings, ".github/copilot/settings.local.json", ".github/copilot/settings.json"],
};
const PROBE_MS = 30_000;

const broken = (detail: string, fix: string): Diagnosis => ({ status: "broken", detail, fix });

export async function doctor(workspace: Workspace): Promise<View<DoctorReport>> {
  const { project } = workspace;
  const basics = [await examine("program", () => program(project)), await examine("gate", () => gate(workspace))];
  const hooks = [await examine("git", () => gitHook(project))];
  for (const name of VENDOR_NAMES) hooks.push(await examine(name, () => agent(project, name)));
  const cause = basics.find(({ status }) => status === "broken");
  const checks = [
    ...basics,
    ...hooks.map((hook) =>
      cause && (hook.status === "live" || hook.status === "unconfirmed")
        ? { ...hook, ...broken(`installed, but the ${cause.name} does not run`, cause.fix!) }
        : hook,
    ),
    await examine("ci", () => pipeline(project)),
  ];
  const faults = checks.filter(({ status }) => status === "broken").length;
  const unchecked = checks.flatMap(({ name, status, detail }) =>
    status === "unconfirmed" ? { what: name, why: detail } : [],
  );
  const fixes = [...new Set(checks.flatMap(({ fix }) => fix ?? []))];
  return {
    report: seal({ schema: "holdfast/doctor@1", healthy: faults === 0, checks, unchecked }),
    blocks: [
      {
        is: "table",
        columns: ["Part", "Status", "Detail"],
        rows: checks.map(({ name, status, detail }) => [name, status, detail]),
      },
      ...(fixes.length > 0 ? [{ is: "heading", text: "To do" } as const, { is: "list", items: fixes } as const] : []),
      { is: "text", text: faults > 0 ? `${count(faults, "part is", "parts are")} broken.` : "Nothing is broken." },
    ],
  };
}

async function examine(
  name: string,
  check: () => Diagnosis | Promise<Diagnosis>,
): Promise<DoctorReport["checks"][number]> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    if (!(error instanceof HoldfastError)) throw error;
    return { name, ...broken("see below", error.message) };
  }
}

function initCommand({ prefix }: Project, flags: string = ""): string {
  return `holdfast init${prefix && ` --project ${quote(prefix)}`}${flags}`;
}

/** Looks Holdfast up as a hook does. What npx adds to PATH for this run, an agent will not have. */
function program(project: Project): Diagnosis {
  const PATH = (process.env.PATH ?? "")
    .split(":")
    .filter((folder) => !folder.includes("node_modules/.bin"))
    .join(":");
  const { status, stdout } = spawnSync("sh", ["-c", `${searchPath(project)}; holdfast --version`], {
    cwd: project.root,
    env: { ...process.env, PATH },
    encoding: "utf8",
    timeout: PROBE_MS,
  });
  return status === 0
    ? { status: "live", detail: `hooks find Holdfast ${stdout.trim()}` }
    : broken("hooks cannot start Holdfast", initCommand(project));
}

async function gate(workspace: Workspace): Promise<Diagnosis> {
  const { report } = await runGate(workspace, { base: "HEAD" });
  return { status: "live", detail: `it judges the uncommitted work as ${report.verdict}` };
}

async function gitHook(project: Project): Promise<Diagnosis> {
  const repository = project.requireRepository();
  const { path, text, executable, managedIn, shared } = await findHookFile(repository);
  const file = nameOf(repository, path);
  const holder = mentionsHook(text, project) ? file : managedIn;
  if (!holder || !mentionsHook(readText(repository, join(repository.root, holder)), project)) {
    const fix = shared ? `Add \`holdfast hook git\` to ${file}.` : initCommand(project);
    return broken(`git runs ${file}, which ${text === undefined ? "does not exist" : "does not call Holdfast"}`, fix);
  }
  if (!executable) return broken(`${file} is not executable`, `chmod +x ${quote(file)}`);
  if (/^#!.*\r/.test(text!)) return broken(`${file} has Windows line ends`, `dos2unix ${quote(file)}`);
  if (exitsFirst(readText(repository, join(repository.root, holder))!))
    return broken(`${holder} ends before it calls Holdfast`, `Move the call to the top of ${holder}.`);
  const skipped = ["HUSKY", "LEFTHOOK"].find(
    (name) => managedIn?.includes(name.toLowerCase()) && process.env[name] === "0",
  );
  return skipped ? broken(`${skipped}=0 switches it off`, `unset ${skipped}`) : { status: "live", detail: holder };
}

function exitsFirst(script: string): boolean {
  return /^(exit\b|exec [^\d<>].*\n)/m.test(script.slice(0, script.search(/^[^#\n]*holdfast hook git/m)));
}

function agent(project: Project, name: VendorName): Diagnosis {
  const repository = project.requireRepository();
  const read = (file: string): Settings =>
    parseSettings(file, readText(repository, resolve(repository.root, file.replace(/^~/, homedir))) ?? "");
  const { settings: file, events, signs } = VENDORS[name];
  const settings = read(file);
  const missing = STAGES.filter((stage) => handlersOf(settings, project, name, stage).length === 0);
  const fix = initCommand(project, ` --agents ${name}`);
  if (missing.length === STAGES.length) {
    return existsSync(join(repository.root, signs[0]!))
      ? broken(`${file} does not call Holdfast`, fix)
      : { status: "absent", detail: `add it with: ${fix}` };
  }
  if (missing.length > 0) return broken(`${file} lacks ${missing.map((stage) => events[stage]).join(" and ")}`, fix);
  const [source, off] =
    (SWITCHES[name] ?? []).map((path) => [path, switchIn(read(path))] as const).find(([, key]) => key !== undefined) ??
    [];
  if (off) return broken(`${source} switches hooks off`, `Remove "${off}" from ${source}.`);
  if (hasRun(repository, name)) return { status: "live", detail: `${file}; it has run here` };
  const handlers = STAGES.flatMap((stage) => handlersOf(settings, project, name, stage));
  if (handlers.some(({ command }) => command !== agentCommand(project, name))) {
    return { status: "unconfirmed", detail: `${file} has a command that init did not write, and it has not run here` };
  }
  if (name === "codex") return { status: "unconfirmed", detail: `${file}; it has not run here yet`, fix: CODEX_TRUST };
  return { status: "live", detail: file };
}

/** The key that switches hooks off; `false` if the file switches them on, and nothing if it does neither. */
function switchIn({ disableAllHooks, hooksConfig }: Settings): string | false | undefined {
  if (typeof disableAllHooks === "boolean") return disableAllHooks && "disableAllHooks";
  const { enabled, disabled } = (hooksConfig ?? {}) as { enabled?: unknown; disabled?: unknown };
  if (JSON.stringify(disabled ?? "").includes("holdfast")) return "hooksConfig.disabled";
  return typeof enabled === "boolean" ? !enabled && "hooksConfig.enabled" : undefined;
}

function pipeline(project: Project): Diagnosis {
  const repository = project.requireRepository();
  const folder = join(repository.root, ".github/workflows");
  const workflows = existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => /\.ya?ml$/.test(name))
        .sort()
    : [];
  const file = [...workflows.map((name) => `.github/workflows/${name}`), ".gitlab-ci.yml"].find((name) =>
    /^[^#\n]*(uses: .*holdfast|holdfast(\.js)? (ci|gate)\b)/im.test(
      readText(repository, join(repository.root, name)) ?? "",
    ),
  );
  return file
    ? { status: "unconfirmed", detail: `${file}; only the host knows whether the check is required` }
    : { status: "absent", detail: "no workflow runs Holdfast" };
}
