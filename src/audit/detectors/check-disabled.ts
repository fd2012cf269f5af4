import type { Graph } from "../../graph/graph.ts";
import type { Draft } from "../../report/finding.ts";
import type { AuditContext } from "../context.ts";

/** The first line with one of the texts, preferring a line that the other revision lacks. */
function lineWith(graph: Graph, other: Graph, file: string, texts: readonly string[]): number | undefined {
  const [lines, shared] = [graph.snapshot.lines(file), new Set(other.snapshot.lines(file))];
  const plain = (text: string): string => text.replace(/["'\\]/g, "");
  for (const wanted of [(line: string): boolean => !shared.has(line), (): boolean => true]) {
    for (const text of texts) {
      const index = lines.findIndex((line) => wanted(line) && plain(line).includes(plain(text)));
      if (index >= 0) return index + 1;
    }
  }
  return undefined;
}

export async function checkDisabled(context: AuditContext): Promise<Draft[]> {
  const { change, runners } = context;
  if (runners.changed.length === 0) return [];
  const lapses = await (await import("../checks/lapses.ts")).findLapses(context);
  const drafts = lapses.map(({ file, before, after, message }): Draft => {
    const [old, current] = [
      lineWith(change.base, change.head, file, before),
      lineWith(change.head, change.base, file, after),
    ];
    const evidence = [
      ...(old ? [change.evidence("before", file, old)] : []),
      ...(current ? [change.evidence("after", file, current)] : []),
    ];
    return {
      code: "audit/check-disabled",
      severity: "error",
      file,
      line: current ?? 1,
      message,
      evidence,
      fix: "Restore the check, and repair what it reports.",
      identity: [file, message, ...evidence.map(({ text }) => text)],
    };
  });
  // A script that CI calls is one cause, not two.
  return [...new Map(drafts.map((draft) => [`${draft.file}:${draft.line}`, draft])).values()];
}
