/** The coverage of a run, by the project's own paths. */
import { posix, relative, resolve } from "node:path";
import type { Coverage } from "../formats/coverage.ts";
import { groupBy, once, remember } from "../report/collections.ts";
import type { LineRecord, Outcome, ProjectFiles } from "./model.ts";

const TEST_FILE = /(^|\/)(tests?\/|__tests__\/|conftest\.py$|test_[^/]*\.py$)|[._](test|spec)\.\w+$/;

export class Lines {
  private readonly files = new Map<string, Map<number, boolean>>();
  private readonly byName = once(() => groupBy(this.project.files, (path) => posix.basename(path)));

  constructor(private readonly project: ProjectFiles) {}

  /** Tests, and files that are not the project's or that it excludes, do not count. */
  add(coverage: Coverage, folder: string): void {
    for (const [name, lines] of coverage.files) {
      const path = this.locate(name.replaceAll("\\", "/"), folder, coverage.roots);
      if (path === undefined || TEST_FILE.test(path)) continue;
      const known = remember(this.files, path, () => new Map<number, boolean>());
      for (const [line, ran] of lines) known.set(line, ran || (known.get(line) ?? false));
    }
  }

  record(changed?: ReadonlyMap<string, readonly number[]>): LineRecord {
    const entries = [...this.files].map(([path, lines]) => {
      const those = (ran: boolean): number[] => [...lines.keys()].filter((line) => lines.get(line) === ran);
      return [path, { ran: those(true), missed: those(false), changed: changed?.get(path) }];
    });
    return Object.fromEntries(entries);
  }

  /** Go names a file by its import path and JaCoCo by its package, so one path may be the end of the other. */
  private locate(name: string, folder: string, roots: readonly string[]): string | undefined {
    const { root } = this.project;
    const namesakes = this.byName().get(posix.basename(name)) ?? [];
    const exact = [...roots, ""].map((start) =>
      relative(root, resolve(root, folder, start, name)).replaceAll("\\", "/"),
    );
    const found = exact.find((path) => namesakes.includes(path));
    if (found || posix.isAbsolute(name) || exact.some((path) => this.project.has(path))) return found;
    return namesakes
      .filter((path) => name.endsWith(`/${posix.relative(folder, path)}`) || path.endsWith(`/${name}`))
      .sort((a, b) => b.length - a.length)[0];
  }
}

/** The coverage of one run, or of all the shards of one. Nothing, if no line was measured. */
export function coverageOutcome(records: readonly LineRecord[], withChanged: boolean): Outcome | undefined {
  const all = { covered: 0, total: 0 };
  const edited = { covered: 0, total: 0 };
  const gaps: string[] = [];
  for (const [path, entries] of groupBy(
    records.flatMap((record) => Object.entries(record)),
    ([name]) => name,
  )) {
    const ran = new Set(entries.flatMap(([, file]) => file.ran));
    const changed = new Set(entries.flatMap(([, file]) => file.changed ?? []));
    for (const line of new Set([...ran, ...entries.flatMap(([, file]) => file.missed)])) {
      for (const tally of changed.has(line) ? [all, edited] : [all]) {
        tally.total++;
        if (ran.has(line)) tally.covered++;
      }
      if (changed.has(line) && !ran.has(line)) gaps.push(`${path}:${line}`);
    }
  }
  if (all.total === 0) return undefined;
  const percent = ({ covered, total }: typeof all): number => (total === 0 ? 100 : (100 * covered) / total);
  const ofChange = withChanged ? ` So did ${edited.covered} of ${edited.total} changed lines.` : "";
  return {
    testId: "coverage",
    status: "pass",
    metrics: { coverage_percent: percent(all), ...(withChanged && { changed_coverage_percent: percent(edited) }) },
    message: `${all.covered} of ${all.total} lines ran.${ofChange}${gaps.length > 0 ? ` Not run: ${gaps.slice(0, 20).join(", ")}` : ""}`,
  };
}
