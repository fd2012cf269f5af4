/** Which engine runs which tests. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { compareText, groupBy } from "../report/collections.ts";
import { HoldfastError } from "../report/error.ts";
import { commandAdapter } from "./adapters/command.ts";
import { defaultAdapters } from "./adapters/index.ts";
import type { RunFacts, TestAdapter, TestDefinition, TestKind, Wanted } from "./model.ts";
import type { Ground } from "./project.ts";

/** One engine in one folder. */
export interface Unit {
  adapter: TestAdapter;
  folder: string;
  tests: TestDefinition[];
  /** Nothing has been left out of it. */
  whole: boolean;
}

/** `given` replaces the built-in adapters, but not the commands that the project declares. */
export function adaptersOf({ settings: { test } }: Ground, given?: readonly TestAdapter[]): TestAdapter[] {
  return [...(given ?? defaultAdapters(test.engines)), ...test.command.map(commandAdapter)];
}

export async function discover(ground: Ground, adapters: readonly TestAdapter[], profile: string): Promise<Unit[]> {
  const units: Unit[] = [];
  for (const adapter of adapters) {
    const found = groupBy(await adapter.discover(ground.files, profile), ({ folder = "." }) => folder);
    for (const [folder, tests] of found) units.push({ adapter, folder, tests, whole: true });
  }
  return units;
}

function keeping(units: readonly Unit[], keep: (test: TestDefinition, unit: Unit) => TestDefinition | false): Unit[] {
  return units.flatMap((unit) => {
    const tests = unit.tests.flatMap((test) => keep(test, unit) || []);
    const whole = unit.whole && tests.length === unit.tests.length && tests.every(({ only }) => !only);
    return tests.length > 0 ? { ...unit, tests, whole } : [];
  });
}

export function ofKinds(units: readonly Unit[], kinds: readonly TestKind[]): Unit[] {
  return keeping(units, (test, { adapter }) => {
    const possible = test.mixed ? adapter.capabilities().kinds : [test.kind];
    return possible.some((kind) => kinds.includes(kind)) && test;
  });
}

/** What names no file cannot be traced, so it stays if `keepUntraced` is set. */
export function selected(units: readonly Unit[], wanted: readonly Wanted[], keepUntraced: boolean): Unit[] {
  const byFile = groupBy(wanted, ({ file }) => file);
  return keeping(units, (test) => {
    if (!test.files) return keepUntraced && test;
    const only = test.files.flatMap((file) => byFile.get(file) ?? []);
    return only.length > 0 && (only.every(({ titles }) => titles) ? { ...test, only } : test);
  });
}

export function parseShard(text: string): NonNullable<RunFacts["shard"]> {
  const [index = 0, total = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= total) return { index, total };
  throw new HoldfastError(`"${text}" is not a shard. Give --shard I/N with I from 1 to N, such as 2/4.`);
}

/** Deals the largest first, each to the lightest shard. Size stands in for time, as every machine sees the same. */
export function sharded(
  units: readonly Unit[],
  root: string,
  { index, total }: NonNullable<RunFacts["shard"]>,
): Unit[] {
  const sizeOf = (file: string): number => statSync(join(root, file), { throwIfNoEntry: false })?.size ?? 0;
  const weighed = units
    .flatMap(({ tests }) => tests)
    .map((test) => ({ test, weight: (test.files ?? []).reduce((sum, file) => sum + sizeOf(file), 1000) }))
    .sort((a, b) => b.weight - a.weight || compareText(a.test.testId, b.test.testId));
  const loads = Array.from({ length: total }, () => 0);
  const own = new Set<TestDefinition>();
  for (const { test, weight } of weighed) {
    const lightest = loads.indexOf(Math.min(...loads));
    loads[lightest]! += weight;
    if (lightest === index - 1) own.add(test);
  }
  return keeping(units, (test) => own.has(test) && test);
}
