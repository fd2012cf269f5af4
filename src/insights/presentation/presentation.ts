/** Renders a report with what the richer formats add to it: repository paths, the meaning of codes, and source. */
import type { Project } from "../../config/project.ts";
import { CODES } from "../../gate/codes.ts";
import type { GateReport } from "../../gate/gate.ts";
import { withWorkspace } from "../../graph/workspace.ts";
import { findCommits } from "../../repo/revisions.ts";
import type { View } from "../../report/blocks.ts";
import { type Format, render } from "../../report/render/index.ts";
import type { RenderOptions } from "../../report/render/options.ts";

export async function present(
  view: View,
  format: Format,
  project: Project | undefined,
  cache?: boolean,
): Promise<string> {
  const options: RenderOptions = { folder: project?.prefix, codes: CODES };
  const { base, head, findings } = view.report as Partial<GateReport>;
  if (format !== "html" || !project?.repository || !findings || !head) return render(view, format, options);
  // A first commit has no base, and a check of one revision needs none.
  const [commit] = await findCommits(project.repository, [base ?? ""]);
  return withWorkspace({ project: project.root, cache }, async (workspace) => {
    const after = await workspace.snapshot(head);
    const sides = { before: commit ? await workspace.snapshot(commit) : base === head ? after : undefined, after };
    const sections =
      commit && commit !== head ? await (await import("./sections.ts")).sectionsFor(workspace, commit, head) : [];
    return render({ ...view, blocks: [...view.blocks, ...sections] }, format, {
      ...options,
      linesOf: (side, file) => sides[side]?.lines(project.inRepository(file)) ?? [],
    });
  });
}
