// node bench/impact/fit.js CASES REPOSITORY...
// Fits the weights of src/impact/whatif/likely.ts by logistic regression. Keep the repositories that you measure on out of it.
import { internals } from "./shared.js";

const [wanted, ...projects] = process.argv.slice(2);
const { Workspace, casesUpTo, candidatesFor, crowdOf, SIGNALS } = await internals(
  "graph/workspace.ts",
  ...["cases", "signals", "likely"].map((name) => `impact/whatif/${name}.ts`),
);
const names = ["bias", "crowd", ...SIGNALS];
const rows = [];
for (const project of projects) {
  const workspace = await Workspace.open({ project, cache: false });
  for await (const { graph, sets, seed, others } of casesUpTo(workspace, "HEAD", +wanted)) {
    const candidates = candidatesFor(graph, sets, seed);
    for (const { file, signals } of candidates) {
      const x = Float32Array.from([1, crowdOf(candidates), ...SIGNALS.map((name) => signals[name])]);
      // The files of a large commit count for less each.
      rows.push({ x, y: +others.includes(file), weight: others.includes(file) ? Math.min(1, 3 / others.length) : 1 });
    }
  }
  workspace.close();
}

// Newton's method, with a little ridge.
const weights = names.map(() => 0);
for (let step = 0; step < 12; step++) {
  const system = names.map((_, i) => [...names.map((__, j) => +(i === j)), -weights[i]]);
  for (const { x, y, weight } of rows) {
    const p = 1 / (1 + Math.exp(-x.reduce((sum, value, i) => sum + value * weights[i], 0)));
    for (let i = 0; i < x.length; i++) {
      if (x[i] === 0) continue;
      system[i][x.length] += weight * (y - p) * x[i];
      for (let j = 0; j < x.length; j++) system[i][j] += weight * p * (1 - p) * x[i] * x[j];
    }
  }
  system.forEach((pivot, i) =>
    system.forEach((row, k) => {
      const factor = k === i ? 0 : row[i] / pivot[i];
      pivot.forEach((value, j) => (row[j] -= factor * value));
    }),
  );
  system.forEach((row, i) => (weights[i] += row.at(-1) / row[i]));
}
console.log(JSON.stringify(Object.fromEntries(names.map((name, i) => [name, +weights[i].toFixed(2)]))));
