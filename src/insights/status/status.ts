/** How much of each language the graph understands. */
import type { ProjectOptions, Workspace } from "../../graph/workspace.ts";
import { extensionOf } from "../../languages/paths.ts";
import { isUnsupportedSource } from "../../languages/registry.ts";
import { uncheckedBlocks, type View } from "../../report/blocks.ts";
import { compareText, groupBy } from "../../report/collections.ts";
import { type Report, seal } from "../../report/report.ts";
import { count } from "../../report/words.ts";

export interface LanguageStatus {
  name: string;
  tier: 1 | 2;
  files: number;
  /** References that lead to a declaration in the repository, and those of them that are certain. */
  edges: number;
  resolvedEdges: number;
  /** Every reference; those that lead into the repository; those that lead out of it. */
  references: number;
  boundReferences: number;
  externalReferences: number;
}

export interface StatusReport extends Report {
  head: string;
  languages: LanguageStatus[];
}

export async function status(workspace: Workspace, options: ProjectOptions): Promise<View<StatusReport>> {
  const revision = await workspace.revision(options.head);
  const { graph } = revision;
  const byLanguage = groupBy(
    graph.files().filter((path) => revision.reportsOn(path)),
    (path) => graph.languageOf(path)!,
  );
  const languages = [...byLanguage].map(([{ name, tier }, paths]): LanguageStatus => {
    const { resolved, inferred, ambiguous, external, dangling, unknown } = graph.countResolutions(paths);
    const bound = resolved + inferred + ambiguous;
    const references = bound + external + dangling + unknown;
    return {
      name,
      tier,
      files: paths.length,
      edges: bound,
      resolvedEdges: resolved,
      references,
      boundReferences: bound,
      externalReferences: external,
    };
  });
  languages.sort((a, b) => b.files - a.files || compareText(a.name, b.name));
  const foreign = [...graph.snapshot.files.keys()].filter(
    (path) => isUnsupportedSource(path) && revision.reportsOn(path),
  );
  const unsupported = [...groupBy(foreign.sort(), extensionOf)].map(([extension, paths]) => ({
    what: count(paths.length, `${extension} file`),
    why: "the language is not supported",
  }));
  const report = seal({
    schema: "holdfast/status@1",
    head: graph.snapshot.label,
    languages,
    unchecked: [...revision.unreadable(), ...unsupported],
  });
  const columns = ["Language", "Tier", "Files", "References", "Bound", "External", "Unbound", "Resolved edges"];
  const table = { is: "table", columns, rows: languages.map(rowOf) } as const;
  return {
    report,
    blocks: [
      languages.length > 0 ? table : { is: "text", text: "No source files in a supported language." },
      ...uncheckedBlocks(report),
    ],
  };
}

function rowOf({
  name,
  tier,
  files,
  references,
  boundReferences,
  externalReferences,
  resolvedEdges,
}: LanguageStatus): (string | number)[] {
  const share = (part: number): string => `${((100 * part) / (references || 1)).toFixed(1)}%`;
  const unbound = references - boundReferences - externalReferences;
  return [
    name,
    tier,
    files,
    references,
    share(boundReferences),
    share(externalReferences),
    share(unbound),
    resolvedEdges,
  ];
}
