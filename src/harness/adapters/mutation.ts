/** Stryker and mutmut. Each gives one result, with the score as a metric and the survivors in its message. */
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import type { Outcome, RunContext, TestAdapter } from "../model.ts";
import { textOf } from "../project.ts";
import { pythonOf, pythonPackage } from "./python.ts";
import { watchFiles } from "./reports.ts";
import { npmPackage, Tally } from "./tools.ts";

interface Mutant {
  name: string;
  /** Absent for one that could not be judged, as when it does not compile. */
  killed?: boolean;
}

function scored({ folder }: RunContext, mutants: readonly Mutant[], duration: number): Outcome {
  const killed = mutants.filter((mutant) => mutant.killed).length;
  const survivors = mutants.filter((mutant) => mutant.killed === false).map(({ name }) => name);
  const [testId, total] = [`${folder}::mutants`, killed + survivors.length];
  if (total === 0) return { testId, status: "skipped", duration, message: "There was nothing to mutate." };
  return {
    testId,
    status: survivors.length > 0 ? "warn" : "pass",
    duration,
    metrics: { mutation_score: (100 * killed) / total, killed, survived: survivors.length },
    message: [`${killed} of ${total} mutants were killed.`, ...survivors.map((name) => `Survived: ${name}`)].join("\n"),
  };
}

/** The changed files of this folder, relative to it. Nothing, if the run is not limited to a change. */
function changedIn({ changed, folder }: RunContext, extension: RegExp): [string, readonly number[]][] | undefined {
  return (
    changed &&
    [...changed].flatMap(([file, lines]) => {
      const path = posix.relative(folder, file);
      return extension.test(path) && !path.startsWith("../") ? [[path, lines] as [string, readonly number[]]] : [];
    })
  );
}

function rangesOf(lines: readonly number[]): string[] {
  const all = new Set(lines);
  const ends = lines.filter((line) => !all.has(line + 1));
  return lines.filter((line) => !all.has(line - 1)).map((start, index) => `${start}-${ends[index]}`);
}

interface StrykerReport {
  files: Record<string, { mutants: { status: string; mutatorName: string; location: { start: { line: number } } }[] }>;
}

const STRYKER_KILLS: Record<string, boolean> = { Killed: true, Timeout: true, Survived: false, NoCoverage: false };
const { command, ...strykerPresence } = npmPackage("@stryker-mutator/core");

export const stryker: TestAdapter = {
  id: "stryker",
  ...strykerPresence,
  capabilities: () => ({ kinds: ["mutation"], languages: ["javascript", "typescript"] }),
  discover: ({ files }) =>
    files
      .filter((file) => /(^|\/)\.?stryker\.conf(ig)?\.(json|[cm]?js)$/.test(file))
      .map((file) => ({ testId: file, kind: "mutation", folder: posix.dirname(file) })),
  async run(_, context) {
    const { target, folder, project, cwd } = context;
    const path = target && (posix.relative(folder, target) || ".");
    const aimed = path && [project.has(posix.normalize(target)) ? path : `${path}/**/!(*.test|*.spec).?(c|m)[jt]s?(x)`];
    const only =
      aimed ||
      changedIn(context, /\.[cm]?[jt]sx?$/)?.flatMap(([file, lines]) =>
        rangesOf(lines).map((range) => `${file}:${range}`),
      );
    if (only?.length === 0 || path?.startsWith("../")) return [scored(context, [], 0)];
    let report = join(cwd, "reports/mutation/mutation.json");
    const usual = watchFiles(() => [report]);
    const onLine = (line: string): void => {
      const url = /report can be found at: (file:\S+\.json)/.exec(line)?.[1];
      if (url) report = fileURLToPath(url);
    };
    const exit = await context.exec(
      [
        ...command(context),
        "run",
        "--reporters=json",
        ...(only ? [`--mutate=${only.join(",")}`] : []),
        ...context.args,
      ],
      { onLine },
    );
    if (usual().length === 0) return new Tally(context).close({ ...exit, code: exit.code || 1 });
    const mutants = Object.entries((JSON.parse(textOf(report)) as StrykerReport).files).flatMap(([file, own]) =>
      own.mutants.map(({ status, mutatorName, location }) => ({
        name: `${posix.join(folder, file)}:${location.start.line} ${mutatorName}`,
        killed: STRYKER_KILLS[status],
      })),
    );
    return [scored(context, mutants, exit.seconds)];
  },
};

const MUTMUT_KILLS: Record<string, boolean> = {
  killed: true,
  timeout: true,
  survived: false,
  suspicious: false,
  "no tests": false,
  "caught by type check": true,
};

export const mutmut: TestAdapter = {
  id: "mutmut",
  ...pythonPackage("mutmut"),
  capabilities: () => ({ kinds: ["mutation"], languages: ["python"] }),
  discover: (project) =>
    project.files
      .filter(
        (file) => /(^|\/)(pyproject\.toml|setup\.cfg)$/.test(file) && /^\[(tool\.)?mutmut\]/m.test(project.read(file)),
      )
      .map((file) => ({ testId: file, kind: "mutation", folder: posix.dirname(file) })),
  async run(_, context) {
    const paths = context.target
      ? [posix.relative(context.folder, context.target)]
      : changedIn(context, /\.py$/)?.map(([file]) => file);
    if (paths?.length === 0) return [scored(context, [], 0)];
    const modules =
      paths?.map((path) => path.replace(/^src(\/|$)|(\/__init__)?\.py$/g, "").replaceAll("/", ".")).filter(Boolean) ??
      [];
    const start = [pythonOf(context), "-m", "mutmut"];
    const exit = await context.exec([...start, "run", ...context.args, ...modules.map((module) => `${module}.*`)]);
    if (exit.code !== 0) return new Tally(context).close(exit);
    const mutants: Mutant[] = [];
    const onLine = (line: string): void => {
      const [, name, status] = /^\s+(\S+__mutmut_\d+): (.+)$/.exec(line) ?? [];
      if (name && (modules.length === 0 || modules.some((module) => name.startsWith(`${module}.`))))
        mutants.push({ name, killed: MUTMUT_KILLS[status!] });
    };
    new Tally(context).close(await context.exec([...start, "results", "--all", "true"], { onLine }));
    return [scored(context, mutants, exit.seconds)];
  },
};
