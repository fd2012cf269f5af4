/** `holdfast init`: a config, the agents' hooks, git's hook and a workflow. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_FILE, type Project } from "../../config/project.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { tryGit } from "../../repo/git.ts";
import { type Block, uncheckedBlocks, type View } from "../../report/blocks.ts";
import { HoldfastError } from "../../report/error.ts";
import { type Report, seal } from "../../report/report.ts";
import { didYouMean } from "../../report/words.ts";
import { hasRun } from "../hooks/session.ts";
import { VENDOR_NAMES, type VendorName, vendorNamed, VENDORS } from "../hooks/vendors.ts";
import { statePath } from "../state.ts";
import { withHooks, withoutHooks } from "./agent-settings.ts";
import { installGitHook, uninstallGitHook } from "./git-hook.ts";
import { shim } from "./launcher.ts";
import { Plan, type Step } from "./plan.ts";
import { starterConfig } from "./starter.ts";
import { likelyAgents, type Survey, survey } from "./survey.ts";
import { WORKFLOW_FILE, workflowFor } from "./workflow.ts";

export interface InitOptions {
  /** Names with commas between them, `all` or `none`. By default, those that seem to be in use. */
  agents?: string;
  gitHook?: boolean;
  /** Where the GitHub Action is published. With it, a workflow is written. */
  action?: string;
  dryRun?: boolean;
  uninstall?: boolean;
}

export interface InitReport extends Report, Partial<Survey> {
  dryRun: boolean;
  agents: VendorName[];
  steps: Step[];
  notes: string[];
}

export const CODEX_TRUST = "Codex skips a new hook until you trust it: run /hooks in Codex.";

export async function init(workspace: Workspace, options: InitOptions): Promise<View<InitReport>> {
  const plan = new Plan(workspace.project.requireRepository());
  const agents = chosenAgents(options.agents ?? (options.uninstall ? "all" : undefined), plan.repository.root);
  const found = options.uninstall
    ? await planRemoval(plan, workspace.project, agents, options)
    : await planSetUp(plan, workspace, agents, options);
  if (!options.dryRun) plan.apply();
  const { steps, notes } = plan;
  const report: InitReport = seal({
    schema: "holdfast/init@1",
    dryRun: options.dryRun ?? false,
    ...found,
    agents,
    steps,
    notes,
    unchecked: [],
  });
  return { report, blocks: describe(report, options) };
}

function chosenAgents(given: string | undefined, root: string): VendorName[] {
  if (given === undefined) return likelyAgents(root);
  if (given === "all" || given === "none") return given === "all" ? VENDOR_NAMES : [];
  const names = given.split(/[,\s]+/).map((name) => {
    const known = vendorNamed(name);
    if (known) return known;
    throw new HoldfastError(
      `There is no agent "${name}".${didYouMean(name, VENDOR_NAMES) || ` Use ${VENDOR_NAMES.join(", ")}.`}`,
    );
  });
  return [...new Set(names)];
}

async function planSetUp(
  plan: Plan,
  workspace: Workspace,
  agents: readonly VendorName[],
  options: InitOptions,
): Promise<Survey> {
  const { project } = workspace;
  const { repository } = plan;
  const revision = await workspace.revision();
  const found = await survey(revision);
  const config = join(project.root, CONFIG_FILE);
  const starter = existsSync(config) ? undefined : starterConfig(revision, plan.notes);
  plan.install(config, "settings", (text) => text ?? starter);
  for (const name of agents) {
    const { settings, title } = VENDORS[name];
    plan.install(join(repository.root, settings), `${title} hooks`, (text) => withHooks(text, project, name));
  }
  if (agents.includes("codex") && !hasRun(repository, "codex")) plan.notes.push(CODEX_TRUST);
  if (options.gitHook !== false) await installGitHook(plan, project);
  plan.install(statePath(repository, "bin", "holdfast"), "lets hooks find this copy", shim, { executable: true });
  await planCI(plan, project, found.ci, options.action);
  return found;
}

async function planCI(plan: Plan, project: Project, host: Survey["ci"], action: string | undefined): Promise<void> {
  const { root } = plan.repository;
  if (action !== undefined) {
    const remoteHead = await tryGit(root, ["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]);
    const branch =
      remoteHead.stdout.replace("origin/", "") || (await tryGit(root, ["branch", "--show-current"])).stdout;
    const workflow = workflowFor(action, project, branch.trim() || "main");
    return plan.install(join(root, WORKFLOW_FILE), "GitHub workflow", (text) => text ?? workflow);
  }
  if (host === "github" && !existsSync(join(root, WORKFLOW_FILE))) {
    plan.notes.push(
      "Local hooks can be skipped, so gate in CI too: `holdfast init --action OWNER/holdfast@REF` writes the workflow.",
    );
  }
  if (host === "gitlab")
    plan.notes.push("Local hooks can be skipped, so gate in CI too: add a job that runs `holdfast ci gitlab`.");
}

async function planRemoval(
  plan: Plan,
  project: Project,
  agents: readonly VendorName[],
  options: InitOptions,
): Promise<undefined> {
  const { repository } = plan;
  for (const name of agents) {
    const { settings, title } = VENDORS[name];
    plan.uninstall(join(repository.root, settings), `${title} hooks`, (text) => withoutHooks(text, project, name));
  }
  if (options.agents !== undefined) return;
  if (options.gitHook !== false) await uninstallGitHook(plan, project);
  for (const [path, file] of [
    [project.root, CONFIG_FILE],
    [repository.root, WORKFLOW_FILE],
  ] as const) {
    const action = plan.uninstall(join(path, file), "as init wrote it", (text) => text);
    if (action === "keep" && existsSync(join(path, file)))
      plan.notes.push(`${file} stays, since it may hold your own settings.`);
  }
  // The hooks of other projects in the repository may still need it.
  if (project.prefix === "" && options.gitHook !== false)
    plan.uninstall(statePath(repository, "bin", "holdfast"), "the hooks' way to this copy", () => undefined);
}

function describe(report: InitReport, { uninstall }: InitOptions): Block[] {
  const { languages, testRunners, ci, steps, notes, dryRun } = report;
  const listed = (names: readonly string[] | undefined): string => names?.join(", ") || "none found";
  const changed = steps.some(({ action }) => action !== "keep");
  const done = uninstall
    ? "Holdfast's hooks are removed."
    : "Holdfast is set up. Commit these files; `holdfast doctor` checks the hooks.";
  return [
    ...(uninstall
      ? []
      : [
          {
            is: "text",
            text: `Languages: ${listed(languages)}. Tests: ${listed(testRunners)}. CI: ${ci ?? "none found"}.`,
          } as const,
        ]),
    ...(steps.length > 0
      ? [
          {
            is: "table",
            columns: ["Action", "File", "For"],
            rows: steps.map(({ action, file, what }) => [action, file, what]),
          } satisfies Block,
        ]
      : []),
    ...(notes.length > 0 ? [{ is: "list", items: notes } as const] : []),
    ...uncheckedBlocks(report),
    {
      is: "text",
      text: !changed
        ? "Nothing to change."
        : dryRun
          ? "Nothing was written. Leave out --dry-run to make these changes."
          : done,
    },
  ];
}
