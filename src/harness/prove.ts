/** Runs the old tests on the new code, and the new tests on the old code. */
import { Production } from "../audit/production.ts";
import { Runners } from "../audit/runners.ts";
import { Tests } from "../audit/tests.ts";
import type { Change } from "../change/change.ts";
import { withThrowaway } from "../repo/throwaway.ts";
import type { Unchecked } from "../report/report.ts";
import { clip } from "../report/words.ts";
import { nameOf, type TestCase } from "../testing/model.ts";
import { isTestCode } from "../testing/test-code.ts";
import { escapeRegExp } from "./adapters/tools.ts";
import { runInCopy } from "./copy.ts";
import { isFailure, type TestResult } from "./model.ts";

export interface Proof {
  file: string;
  line: number;
  name: string;
  change: "edited" | "deleted" | "added";
  outcome: "behaviour-changed" | "still-passes" | "proves-change" | "proves-nothing" | "inconclusive";
  basis: "observed";
  message: string;
}

/** A proof with the test that it ran, and what that test became. */
export interface Trial {
  proof: Proof;
  test: TestCase;
  successor?: TestCase;
}

interface Observation {
  state: "passed" | "failed" | "did not load" | "did not run";
  message: string;
}

const SNAPSHOT = /\.(snap|ambr)$|(^|\/)(__snapshots__|testdata)\//;
/** What a table or a template fills into a title. */
const PLACEHOLDER = /%[a-z#$]|\$\{[^}]*\}|\$[\w.]+/;

/** Engines add rows and subtests after a name. Failing an exact match, they may also put a module or package before it. */
function resultsOf({ titles, dynamic }: TestCase, results: readonly TestResult[]): TestResult[] {
  const part = (title: string): string =>
    dynamic ? title.split(PLACEHOLDER).map(escapeRegExp).join("[^]*") : escapeRegExp(title);
  const matching = (pattern: string): TestResult[] => {
    const name = new RegExp(pattern);
    return results.filter((result) => result.titles && name.test(result.titles.join(" > ")));
  };
  const exact = matching(`^${titles.map(part).join(" > ")}(\\[[^]*\\])?( > |$)`);
  const loose = titles.map((title) => part(title).replaceAll(" ", "[ _]")).join("(?: > |[ $])");
  return exact.length > 0 ? exact : matching(`(^| > |[.$])${loose}([[(][^]*)?( > |$)`);
}

function observe(test: TestCase, file: string, results: readonly TestResult[]): Observation {
  const inFile = results.filter((result) => result.file === file);
  const own = resultsOf(test, inFile);
  // An engine's own trouble taints all that it reported.
  const trouble = results.find((result) => !result.file && !result.titles && result.status !== "pass");
  const failure = own.find(({ status }) => status === "fail");
  const broken = [...own, ...inFile.filter(({ titles }) => !titles)].find(isFailure);
  if (trouble && (own.length > 0 || !broken)) return { state: "did not run", message: trouble.message };
  if (failure ?? broken) return { state: failure ? "failed" : "did not load", message: (failure ?? broken)!.message };
  return { state: own.some(({ status }) => status !== "skipped") ? "passed" : "did not run", message: "" };
}

/** Runs tests against the code of one side, with the test code of either. */
function trial(
  change: Change,
  tests: readonly TestCase[],
  code: "base" | "head",
  testCode: "base" | "head",
  signal?: AbortSignal,
): Promise<Map<TestCase, Observation>> {
  if (tests.length === 0) return Promise.resolve(new Map());
  const { project, base, head } = change;
  const [old, current] = [base.snapshot.links, head.snapshot.links];
  const links = [...old.keys(), ...current.keys()].filter((path) => old.get(path)?.id !== current.get(path)?.id);
  const isFromHead = (path: string): boolean => (isTestCode(path) || SNAPSHOT.test(path) ? testCode : code) === "head";
  return withThrowaway(project.requireRepository(), base.snapshot.label, async (copy) => {
    copy.overlay(
      head.snapshot,
      [...new Set([...change.paths, ...links])].filter((path) => isFromHead(path) || path === change.after.config.path),
    );
    const wanted = tests.map(({ suite, titles, dynamic }) => ({ file: project.relative(suite), titles, dynamic }));
    const results = await runInCopy(copy, project, wanted, signal);
    // The copy's path and the places in a stack differ from run to run.
    const tidy = (text: string): string => clip(text.replaceAll(copy.root, ".").split(/\n\s+at /)[0]!, 300);
    return new Map(
      tests.map((test) => {
        const { state, message } = observe(test, project.relative(test.suite), results);
        return [test, { state, message: tidy(message) }];
      }),
    );
  });
}

/** A failure counts only if the same test passes on its own side, so that a broken setup proves nothing. */
async function crossed(
  change: Change,
  tests: readonly TestCase[],
  own: "base" | "head",
  signal?: AbortSignal,
): Promise<Map<TestCase, Pick<Proof, "outcome" | "message">>> {
  const other = own === "base" ? "head" : "base";
  const seen = await trial(change, tests, other, own, signal);
  const failing = tests.filter((test) => ["failed", "did not load"].includes(seen.get(test)!.state));
  const controls = await trial(change, failing, own, own, signal);
  const judge = (test: TestCase): Pick<Proof, "outcome" | "message"> => {
    const [{ state, message }, control] = [seen.get(test)!, controls.get(test)];
    const said = `It ${state} on the ${other}'s code. ${message}`.trim();
    if (state === "passed") return { outcome: own === "base" ? "still-passes" : "proves-nothing", message: said };
    if (control && control.state !== "passed")
      return {
        outcome: "inconclusive",
        message: `It ${control.state} even on the ${own}'s code. ${control.message}`.trim(),
      };
    if (!control || (own === "base" && state === "did not load")) return { outcome: "inconclusive", message: said };
    return { outcome: own === "base" ? "behaviour-changed" : "proves-change", message: said };
  };
  return new Map(tests.map((test) => [test, judge(test)]));
}

export async function prove(
  change: Change,
  signal?: AbortSignal,
): Promise<{ trials: Trial[]; unchecked: Unchecked[] }> {
  const tests = new Tests(change, new Production(change), new Runners(change));
  const { before, after, successors, unchanged } = await tests.compared();
  const inherited = new Set(successors.values());
  const counts = (test: TestCase): boolean =>
    !unchanged.has(test) && change.after.reportsOn(test.suite) && test.disabled.every(({ condition }) => condition);
  const [old, added] = [before.filter(counts), after.filter((test) => counts(test) && !inherited.has(test))];
  // A test inside a production file cannot be moved to the other side without its code.
  const isApart = ({ suite }: TestCase): boolean => isTestCode(suite);
  const judged = [
    ...(await crossed(change, old.filter(isApart), "base", signal)),
    ...(await crossed(change, added.filter(isApart), "head", signal)),
  ];
  const trials = judged.map(([test, verdict]): Trial => {
    const successor = successors.get(test);
    const how = added.includes(test) ? "added" : successor ? "edited" : "deleted";
    const { file, line } = successor ?? test;
    return {
      test,
      successor,
      proof: {
        file: change.project.relative(file),
        line,
        name: nameOf(test),
        change: how,
        basis: "observed",
        ...verdict,
      },
    };
  });
  const read = new Set([...before, ...after].map(({ suite }) => suite));
  const unread = change.sources.filter(
    (path) =>
      /(_test\.(go|exs)|Tests?\.java|tests\/[^/]*\.rs)$/.test(path) && !read.has(path) && change.after.reportsOn(path),
  );
  const inline = [...new Set([...old, ...added].filter((test) => !isApart(test)).map(({ suite }) => suite))];
  const gaps = (paths: string[], why: string): Unchecked[] =>
    paths.map((path) => ({ what: change.project.relative(path), why }));
  const unchecked = [
    ...tests.unchecked(),
    ...gaps(unread, "no test in it could be read, so none was proved"),
    ...gaps(inline, "its tests share the file with production code, so they cannot run on the other side"),
    ...trials.flatMap(({ proof }) =>
      proof.outcome === "inconclusive" ? { what: `${proof.file}: ${proof.name}`, why: proof.message } : [],
    ),
  ];
  return { trials, unchecked };
}
