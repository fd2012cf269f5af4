/** The ways in which a change makes the spec check itself more lenient. */
import { isLower, isSpecCode, type SpecCode } from "./codes.ts";
import type { Comparison } from "./comparison.ts";
import { isUnder } from "./layout.ts";
import { Levels, type Selector, selectorOf } from "./levels.ts";
import { listed, type Notice } from "./model.ts";

export interface Loosening {
  file: string;
  line: number;
  /** Completes "This change …". */
  what: string;
  subject?: string;
  hides(notice: Notice): boolean;
}

export function looseningsOf(comparison: Comparison, levels: Levels): Loosening[] {
  // A first workspace loosens nothing.
  const existed = comparison.base.corpus.specFiles.size > 0;
  const settings = existed ? [...loweredLevels(comparison, levels), ...narrowedScope(comparison)] : [];
  return [...settings, ...narrowedSurfaces(comparison), ...trailers(comparison, levels)];
}

function loweredLevels({ change, base, head }: Comparison, levels: Levels): Loosening[] {
  const earlier = new Levels(base.corpus);
  const selectors = [base, head].flatMap(({ corpus }): (Selector & { line?: number })[] => [
    ...Object.keys(corpus.settings.severities)
      .filter(isSpecCode)
      .map((code) => ({ code })),
    ...corpus.overrides().filter((entry) => !head.corpus.danglingIn(entry)),
  ]);
  const { settingsFile, settings } = head.corpus;
  return [...new Map(selectors.map((selector) => [selectorOf(selector), selector]))].flatMap(([name, selector]) => {
    const [from, to] = [earlier.configured(selector).level, levels.configured(selector).level];
    if (!isLower(to, from)) return [];
    const { code, subject, requirement, file, line = settings.lines.severities ?? 1 } = selector;
    const hides = (notice: Notice): boolean =>
      notice.code === code &&
      (subject === undefined || (notice.subjects ?? [notice.subject]).includes(subject)) &&
      (requirement === undefined || (notice.requirements ?? [notice.requirement]).includes(requirement)) &&
      (file === undefined || change.project.relative(notice.file) === file);
    return { file: settingsFile, line, what: `lowers ${name} from ${from} to ${to}`, subject, hides };
  });
}

function narrowedScope({ change, base, head }: Comparison): Loosening[] {
  const [old, current] = [base.corpus.settings, head.corpus.settings];
  const found: Loosening[] = [];
  const add = (key: string, what: string): void =>
    void found.push({ file: head.corpus.settingsFile, line: current.lines[key] ?? 1, what, hides: () => false });
  if (old.defaultBase !== current.defaultBase)
    add(
      "default_base",
      `changes default_base from ${old.defaultBase ?? "the default"} to ${current.defaultBase ?? "the default"}`,
    );
  const dropped = (key: string, from: string[] | undefined, to: string[] | undefined, paths: () => string[]): void => {
    if (String(from) === String(to)) return;
    const files = paths().filter((path) => change.head.snapshot.files.has(path));
    const names =
      from && to ? from.filter((folder) => !isUnder(folder, to)) : files.map((path) => change.project.relative(path));
    if (names.length > 0) add(key, `narrows ${key} to leave out ${listed(names, 3)}`);
  };
  dropped("lib_paths", old.libPaths, current.libPaths, () =>
    change.base.files().filter((path) => base.layout.isProduction(path) && !head.layout.isProduction(path)),
  );
  dropped("test_paths", old.testPaths, current.testPaths, () =>
    [...base.records.keys()].filter((path) => !head.records.has(path)),
  );
  return found;
}

function narrowedSurfaces({ change, base, head }: Comparison): Loosening[] {
  return [...head.corpus.subjects.values()].flatMap(({ id, file, meta: { surface, line } }) => {
    const old = base.corpus.subjects.get(id)?.meta;
    if (!old || !surface) return [];
    const exists = (path: string): boolean => change.head.snapshot.files.has(change.project.inRepository(path));
    const dropped = old.surface?.filter((path) => !surface.includes(path) && exists(path));
    if (dropped?.length === 0) return [];
    const what = dropped ? `takes ${listed(dropped, 3)} out of the surface of ${id}` : `limits ${id} to a surface`;
    const hides = ({ code, subject, subjects }: Notice): boolean =>
      code.endsWith("_transitive") && (subjects ?? [subject]).includes(id);
    return { file, line, what, subject: id, hides };
  });
}

function trailers({ head: { corpus } }: Comparison, levels: Levels): Loosening[] {
  const lowers = (code: SpecCode, to: "info" | "warning"): boolean =>
    [{ code }, ...corpus.overrides().filter((entry) => entry.code === code)].some((selector) =>
      isLower(to, levels.configured(selector).level),
    );
  return [...levels.trailers]
    .filter(([code, { level }]) => lowers(code, level))
    .map(([code, { level }]) => ({
      file: corpus.settingsFile,
      line: 1,
      what: `lowers ${code} to ${level} with a Spec-Ack trailer`,
      hides: (notice) => notice.code === code,
    }));
}
