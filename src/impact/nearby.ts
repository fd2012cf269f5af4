/** The test files near a change, for the gate: one pass over the stored edges, with no test read and no object made. */
import type { Change } from "../change/change.ts";
import type { Graph } from "../graph/graph.ts";
import { Rows } from "../graph/rows.ts";
import { Row } from "../graph/tables.ts";
import { filesWithTestCode, looksRunnable } from "./test-files.ts";

/** For each file of the graph, by its index, the files that refer to it. */
export function usersOfFiles(rows: Rows): number[][] {
  const users = rows.tables.map((): number[] => []);
  const { files } = rows;
  const lastUser = new Int32Array(users.length).fill(-1);
  rows.tables.forEach(({ edges }, file) => {
    lastUser[file] = file;
    for (let at = Row.To; at < edges.length; at += Row.Width) {
      const used = edges[at]! < 0 ? file : files[edges[at]!]!;
      if (used === file || lastUser[used] === file) continue;
      lastUser[used] = file;
      users[used]!.push(file);
    }
  });
  return users;
}

export function testFilesNear({ base, head, paths, project }: Change): string[] {
  const removed = paths.filter((path) => base.has(path) && !head.has(path));
  const changed = [...paths, ...(removed.length > 0 ? reach(base, removed).keys() : [])].filter((path) =>
    head.has(path),
  );
  if (changed.length === 0) return [];
  const reached = reach(head, changed);
  return filesWithTestCode(head, reached).filter(
    (path) => project.contains(path) && looksRunnable(path, reached.get(path)!),
  );
}

/** The files that lead to these, and whether any file refers to each. */
function reach(graph: Graph, paths: readonly string[]): Map<string, boolean> {
  const rows = new Rows(graph);
  const users = usersOfFiles(rows);
  const reached = new Set(paths.map((path) => rows.fileAt(path)!));
  for (const file of reached) for (const user of users[file]!) reached.add(user);
  return new Map([...reached].map((file) => [rows.tables[file]!.path, users[file]!.length > 0]));
}
