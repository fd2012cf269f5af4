// Pairs a graph's call edges with an oracle's call sites, line by line.
//
// A site is { file, line, name, is, targets }. `is` says where the callee is declared: "project", "local" (inside a
// function), "external", or "unknown" if the oracle cannot tell. `targets` are declarations, as "file:line".

const CALLS = new Set(["calls", "instantiates"]);

function byLine(items) {
  const lines = new Map();
  for (const item of items) {
    const key = `${item.file}:${item.line}`;
    if (!lines.has(key)) lines.set(key, []);
    lines.get(key).push(item);
  }
  return lines;
}

function callsOf({ nodes, edges }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  return edges
    .filter(({ kind }) => CALLS.has(kind))
    .map(({ from, to, line, resolution, name }) => {
      const target = byId.get(to);
      const written = target?.name ?? name.split(/[:.]/).at(-1);
      return {
        file: byId.get(from).file,
        line,
        resolution,
        written,
        name,
        target: target && `${target.file}:${target.line}`,
      };
    });
}

/** Removes and returns the first item that passes. */
function take(items, test) {
  const index = items.findIndex(test);
  return index < 0 ? undefined : items.splice(index, 1)[0];
}

export function compare(graph, sites) {
  const [files, expected] = [new Set(sites.map(({ file }) => file)), byLine(sites)];
  const found = byLine(callsOf(graph).filter(({ file }) => files.has(file)));
  const faults = { wrong: [], missed: [], external: [], unjudged: [] };
  const [right, external] = [[], []];
  let wrongResolved = 0;
  for (const place of new Set([...expected.keys(), ...found.keys()])) {
    const open = [...(expected.get(place) ?? [])];
    const unpaired = (found.get(place) ?? []).filter((call) => {
      const site = take(open, ({ targets }) => targets.includes(call.target));
      if (site?.is === "project") right.push(call);
      return !site;
    });
    for (const { is, name, targets } of open)
      if (is === "project") faults.missed.push(`${place} ${name} ${targets[0]}`);
    for (const call of unpaired) {
      const site = take(open, ({ name }) => name === call.written);
      const told = `${place} ${call.target ?? call.name} (${call.resolution} ${call.written}), not ${site?.targets[0] ?? site?.is}`;
      if (call.resolution === "external") {
        if (site?.is === "external") external.push(call);
        else if (site?.is === "project") faults.external.push(told);
      } else if (
        call.target &&
        (site ? site.is === "unknown" : open.length === 0 || open.some(({ is }) => is === "unknown"))
      ) {
        faults.unjudged.push(told);
      } else if (call.target) {
        faults.wrong.push(told);
        if (call.resolution === "resolved") wrongResolved++;
      }
    }
  }
  const resolved = right.filter(({ resolution }) => resolution === "resolved").length;
  const judged = right.length + faults.wrong.length;
  const figures = {
    precision: [right.length, judged],
    "precision of resolved edges": [resolved, resolved + wrongResolved],
    recall: [right.length, right.length + faults.missed.length],
    "external calls confirmed": [external.length, external.length + faults.external.length],
    "bound calls that the oracle cannot judge": [faults.unjudged.length, judged + faults.unjudged.length],
  };
  return { figures, faults };
}
