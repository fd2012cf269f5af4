// node bench/impact/select.js REPOSITORY TRUTH.json [--verbose]
// For an edit to each function in turn: does the selection hold every test that executed it, and how large is it?
import { readFileSync } from "node:fs";
import { holds, internals, mean, percent } from "./shared.js";

const [project, truthFile, verbose] = process.argv.slice(2);
const { functions, files } = JSON.parse(readFileSync(truthFile, "utf8"));
const { Workspace, Selector, selectForSymbols, symbolAt, holderOf } = await internals(
  "graph/workspace.ts",
  ...["selector", "select", "dynamic", "network"].map((name) => `impact/select/${name}.ts`),
);
const workspace = await Workspace.open({ project, cache: false });
const revision = await workspace.revision("HEAD");
const { graph } = revision;
const selector = await Selector.of(graph);
selector.read(selector.testFiles());

// An edit to a nested or anonymous function is an edit to the declaration around it.
const symbols = functions.map(({ file, line }) => holderOf(symbolAt(graph, file, line)));
const tests = files.flatMap(({ file, tests: own }) =>
  own.map((test) => ({ ...test, file, ran: new Set(test.ran.map((id) => symbols[id])) })),
);
const outside = files.map(({ file, outside: ids }) => ({ file, ran: new Set(ids.map((id) => symbols[id])) }));

const rows = [];
for (const symbol of new Set(symbols)) {
  const { complete, tests: selected } = await selectForSymbols(revision, [symbol], selector);
  const isSelected = holds(selected);
  const executing = tests.filter(({ ran }) => ran.has(symbol));
  const missed = [
    ...executing.filter((test) => !isSelected(test)),
    ...outside.filter(({ file, ran }) => ran.has(symbol) && !selected.some((test) => test.file === file)),
  ];
  const size = complete ? tests.filter(isSelected).length : tests.length;
  rows.push({ symbol, complete, size, executing: executing.length, missed });
  if (missed.length > 0)
    console.log(
      `missed ${missed.length} for ${symbol.id}, such as ${missed[0].file} ${missed[0].name ?? "(outside its tests)"}`,
    );
  if (verbose)
    console.log(
      `${size}\t${executing.length}\t${symbol.id}\t${selected[selected.length >> 1]?.file} ${selected[selected.length >> 1]?.why}`,
    );
}
workspace.close();

const safe = rows.filter(({ missed }) => missed.length === 0).length;
console.log(`${rows.length} declarations holding ${functions.length} functions; ${tests.length} tests`);
console.log(
  `safe: ${safe} (${percent(safe / rows.length)}); incomplete: ${rows.filter(({ complete }) => !complete).length}`,
);
console.log(`tests selected: ${percent(mean(rows.map(({ size }) => size)) / tests.length)} on average`);
console.log(`tests that execute the function: ${percent(mean(rows.map(({ executing }) => executing)) / tests.length)}`);
if (process.env.RELATED) {
  const related = JSON.parse(readFileSync(process.env.RELATED, "utf8"));
  const theirs = mean(rows.map(({ symbol }) => tests.filter(({ file }) => related[symbol.file].includes(file)).length));
  console.log(
    `vitest related: ${percent(theirs / tests.length)}; ratio ${(mean(rows.map(({ size }) => size)) / theirs).toFixed(2)}`,
  );
}
