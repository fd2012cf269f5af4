/** Writes a new workspace, or a new decision. */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadConfig } from "../../config/config.ts";
import { hasSpecs, specFolder } from "../../config/spec-folder.ts";
import type { Workspace } from "../../graph/workspace.ts";
import { HoldfastError } from "../../report/error.ts";
import { seal } from "../../report/report.ts";
import { collapsed, isId } from "../../spec/model.ts";
import { decisionText, scaffold, SEED_DECISION, SEED_SPEC } from "./templates.ts";
import { lined, type LinedView } from "./view.ts";

export interface ScaffoldOptions {
  specDir?: string;
  force?: boolean;
  title?: string;
}

/** The workspace's folder, relative to the project, and whether it has subjects. */
async function locate(workspace: Workspace, { specDir }: ScaffoldOptions): Promise<[string, boolean]> {
  const { project } = workspace;
  const snapshot = await workspace.snapshot();
  const folder = specFolder(project, await loadConfig(project, snapshot), specDir);
  return [project.relative(folder).replace(/\/$/, "") || ".", hasSpecs(snapshot, folder)];
}

/** Whether the file was written. One that exists is replaced only by force. */
function write(root: string, name: string, text: string, force: boolean = false): boolean {
  const file = join(root, name);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: force ? "w" : "wx" });
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "EEXIST" && syscall === "open") return false;
    throw new HoldfastError(`${name} could not be written (${code}).`);
  }
}

function today(): string {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => `${part}`.padStart(2, "0")).join("-");
}

export async function specInit(workspace: Workspace, options: ScaffoldOptions): Promise<LinedView> {
  const { root } = workspace.project;
  const [folder, isInUse] = await locate(workspace, options);
  // A workspace that is in use gets no example that it lacks.
  const isWanted = (name: string): boolean =>
    !isInUse || ![SEED_SPEC, SEED_DECISION].includes(name) || existsSync(join(root, folder, name));
  const files = Object.entries(scaffold(today()))
    .filter(([name]) => isWanted(name))
    .map(([name, text]) => {
      const file = `${folder}/${name}`;
      return { file, action: write(root, file, text, options.force) ? "wrote" : "kept" };
    });
  const report = seal({ schema: "holdfast/spec-init@1", folder, files, unchecked: [] });
  return lined(report, [...files.map(({ action, file }) => `${action} ${file}`), `spec.init scaffolded ${folder}`]);
}

export async function newDecision(workspace: Workspace, id: string, options: ScaffoldOptions): Promise<LinedView> {
  if (!isId(id))
    throw new HoldfastError(
      `"${id}" is not a valid id. Use lower-case letters, digits, dots, hyphens and underscores.`,
    );
  const [folder] = await locate(workspace, options);
  const file = `${folder}/decisions/${id}.md`;
  const text = decisionText({
    id,
    title: collapsed(options.title ?? "") || id,
    status: "proposed",
    date: today(),
    affects: [],
    sections: ["What made a decision necessary?", "What was decided?", "What follows from it, good and bad?"],
  });
  if (!write(workspace.project.root, file, text, options.force))
    throw new HoldfastError(`${file} exists. Choose another id, or give --force to replace it.`);
  return lined(seal({ schema: "holdfast/spec-decision@1", id, file, unchecked: [] }), [
    `spec.decision.new wrote ${file}`,
  ]);
}
