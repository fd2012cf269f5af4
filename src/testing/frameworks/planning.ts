/** What the runners that find tests by their declarations have in common. */
import type { Disabled } from "../model.ts";
import type { Group, Plan } from "../run/plan.ts";
import type { Run } from "../run/run.ts";
import type { Closure } from "../run/scope.ts";
import { itemsOf } from "../terms/built-ins.ts";
import { asWritten } from "../terms/operate.ts";
import { type Term, textOf } from "../terms/term.ts";

/** Plans the test that a function declares. `read` calls it. */
export function planFunction(
  run: Run,
  group: Group,
  { node, scope }: Closure,
  parts: Pick<Plan, "read"> & Partial<Plan>,
): void {
  const { lines, declarations } = scope.file.source;
  const symbol = run.around.graph.symbolsIn(scope.file.path)[declarations.findIndex((nodes) => nodes.includes(node))];
  const site = scope.siteOf({ start: node.at });
  run.plans.push({
    group,
    title: node.name,
    site,
    endLine: lines.at(node.end - 1),
    symbol,
    dynamic: false,
    focused: false,
    disabled: [],
    tags: [],
    ...parts,
  });
}

/** A function that nothing in its file calls is read as a test that is not collected, to tell a rename from a deletion. */
export function isUncalled({ around: { graph } }: Run, { node, scope }: Closure): boolean {
  return !graph.edgesIn(scope.file.path).some(({ name }) => name === node.name);
}

export function uncollected({ node, scope }: Closure): Disabled {
  return { how: "not collected", site: scope.siteOf({ start: node.at }) };
}

/** `name:value` for each text among the values. The bare name stands for none, or for a value that is computed. */
export function tagsOf(name: string, values: readonly Term[]): string[] {
  const items = values.flatMap((value) => itemsOf(asWritten(value)) ?? value);
  return items.length === 0
    ? [name]
    : items.map((item) => (textOf(item) === undefined ? name : `${name}:${item.value}`));
}
