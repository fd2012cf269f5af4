import { exportGraph } from "#dist/index.js";
import { type Files, repository } from "../support/repository.ts";

/** Files from one text, in which a line `-- path --` starts each. The text's indentation is removed. */
export function files(text: string): Record<string, string> {
  const indent = /^ *(?=-- )/m.exec(text)![0];
  const parts = text.replace(new RegExp(`^${indent}`, "gm"), "").split(/^-- (.+) --\n/m);
  const result = {};
  for (let index = 1; index < parts.length; index += 2) result[parts[index]] = `${parts[index + 1].trimEnd()}\n`;
  return result;
}

/** A repository's graph, with each edge as `kind target`, or as `kind resolution name` if it is not resolved. */
export async function graphOf(source: string | Files) {
  const { root } = repository(typeof source === "string" ? files(source) : source);
  const report = await exportGraph({ project: root, cache: false });
  const show = ({ kind, resolution, to, name }) =>
    resolution === "resolved" ? `${kind} ${to}` : `${kind} ${resolution} ${to ?? name}`;
  return {
    ...report,
    /** The edges of one symbol. */
    from: (id: string) => report.edges.filter(({ from }) => from === id).map(show),
    /** The targets of one symbol's calls. */
    calls: (id: string) =>
      report.edges
        .filter(({ from, kind }) => from === id && (kind === "calls" || kind === "instantiates"))
        .map((edge) => show(edge).slice(edge.kind.length + 1)),
    dangling: report.edges.filter(({ resolution }) => resolution === "dangling").map(({ name }) => name),
    unbound: report.edges.filter(({ resolution }) => resolution === "unknown").map(({ name }) => name),
  };
}
