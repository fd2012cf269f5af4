import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../config/project.ts";
import { present } from "../../insights/presentation/presentation.ts";
import type { View } from "../../report/blocks.ts";
import { HoldfastError } from "../../report/error.ts";
import type { Format } from "../../report/render/index.ts";

const NAMES: [Format, string][] = [
  ["json", "holdfast.json"],
  ["html", "holdfast.html"],
  ["sarif", "holdfast.sarif"],
  ["gitlab", "code-quality.json"],
];

export async function writeReports(view: View, project: Project, folder: string): Promise<void> {
  for (const [format, name] of NAMES) {
    const text = await present(view, format, project);
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, name), text);
    } catch (error) {
      throw new HoldfastError(
        `${folder} could not be written (${(error as NodeJS.ErrnoException).code}). Give --reports another folder.`,
      );
    }
  }
}

export function requireVariable(name: string, host: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new HoldfastError(`${name} is not set. This command runs in ${host}; elsewhere, use \`holdfast gate\`.`);
}
