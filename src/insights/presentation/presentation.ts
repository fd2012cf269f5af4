/** Renders a report with what the richer formats add to it: repository paths, the meaning of codes, and source. */
import type { Project } from "../../config/project.ts";
import { CODES } from "../../gate/codes.ts";
import { commitSnapshot, type Snapshot } from "../../repo/snapshot.ts";
import { findCommits, snapshotOf } from "../../repo/revisions.ts";
import type { View } from "../../report/blocks.ts";
import { type Format, render } from "../../report/render/index.ts";
import type { RenderOptions } from "../../report/render/options.ts";

export async function present(view: View, format: Format, project: Project | undefined): Promise<string> {
  const options: RenderOptions = { folder: project?.prefix, codes: CODES };
  const { base, head } = view.report as { base?: unknown; head?: unknown };
  if (format !== "html" || !project?.repository || typeof base !== "string" || typeof head !== "string") {
    return render(view, format, options);
  }
  const [commit] = await findCommits(project.repository, [base]);
  const sides: Record<"before" | "after", Snapshot | undefined> = {
    before: commit ? await commitSnapshot(project.repository, commit) : undefined,
    after: await snapshotOf(project.repository, head),
  };
  return render(view, format, {
    ...options,
    linesOf: (side, file) => sides[side]?.lines(project.inRepository(file)) ?? [],
  });
}
