/** Runs engines one after another under one time limit, and gathers what they report. */
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../report/error.ts";
import { Lines } from "./lines.ts";
import type { Outcome, RunContext, TestKind, TestResult } from "./model.ts";
import type { Unit } from "./plan.ts";
import { execute } from "./process.ts";
import { type Ground, placeOf, textOf } from "./project.ts";

const MAX_MESSAGE = 8000;
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface SessionOptions extends Partial<
  Pick<RunContext, "coverage" | "changed" | "target" | "url" | "fuzzSeconds" | "signal">
> {
  kinds: readonly TestKind[];
  maxSeconds: number;
  onResult?(result: TestResult): void;
}

export function resultOf(engine: string, kind: TestKind, outcome: Outcome): TestResult {
  const {
    testId,
    status,
    duration = 0,
    metrics = {},
    seed = null,
    artifacts = [],
    evidenceRefs = [],
    file,
    line,
    titles,
  } = outcome;
  const message = stripVTControlCharacters(outcome.message ?? "").slice(0, MAX_MESSAGE);
  return {
    testId,
    kind: outcome.kind ?? kind,
    engine,
    status,
    duration: Math.round(duration * 1e4) / 1e4,
    metrics,
    seed,
    artifacts,
    evidenceRefs,
    message,
    file,
    line,
    titles,
  };
}

export class Session {
  readonly results: TestResult[] = [];
  readonly versions: Record<string, string | null> = {};
  readonly lines: Lines;
  /** Why the run ended early. */
  stopped: string | null = null;
  private readonly controller = new AbortController();
  private readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), "holdfast-run-")));
  private readonly timer: NodeJS.Timeout;
  private readonly interrupt = (): void => this.stop("the run was interrupted");
  private readonly occurrences = new Map<string, number>();
  private readonly owners = new Map<string, string>();

  constructor(
    private readonly ground: Ground,
    private readonly options: SessionOptions,
  ) {
    const { maxSeconds, signal } = options;
    this.lines = new Lines(ground.files);
    const expire = (): void => this.stop(`the run reached its time limit of ${maxSeconds} s`);
    this.timer = setTimeout(expire, Math.min(maxSeconds * 1000, MAX_TIMER_MS));
    if (signal?.aborted) this.interrupt();
    signal?.addEventListener("abort", this.interrupt);
  }

  close(): void {
    clearTimeout(this.timer);
    this.options.signal?.removeEventListener("abort", this.interrupt);
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  /** An outer folder's engine may also pick up an inner one's files, which must count once. */
  claim(units: readonly Unit[]): void {
    for (const { adapter, folder, tests } of units)
      for (const file of tests.flatMap(({ files = [] }) => files)) this.owners.set(`${adapter.id} ${file}`, folder);
  }

  /** The unit with the files that its engine lists, since a config may name files that no convention finds. */
  async listed(unit: Unit): Promise<Unit> {
    const { adapter, folder } = unit;
    const context = this.contextOf(unit);
    const files =
      adapter.listFiles && (await adapter.available(context)) ? await adapter.listFiles(context) : undefined;
    if (!files) return unit;
    const { mixed } = unit.tests[0]!;
    const own = [...new Set(files)].filter((file) => this.owns(unit, file)).sort();
    const tests = own.map((file) => ({
      testId: file,
      kind: this.ground.files.kindOf(file),
      folder,
      files: [file],
      mixed,
    }));
    return tests.length > 0 ? { ...unit, tests } : unit;
  }

  async run(unit: Unit): Promise<void> {
    const { adapter, folder, tests } = unit;
    const context = this.contextOf(unit);
    const testId = folder === "." ? adapter.id : `${adapter.id} in ${folder}`;
    if (this.stopped) return context.report({ testId, status: "skipped", message: `Not started: ${this.stopped}.` });
    try {
      if (!(await adapter.available(context))) {
        const advice = (await adapter.doctor?.(context))?.install ?? "";
        this.versions[adapter.id] ??= null;
        return context.report({
          testId,
          status: "unavailable",
          message: `${adapter.id} is not installed. ${advice}`.trim(),
        });
      }
      const [version, outcomes] = await Promise.all([
        adapter.version(context),
        this.untilStopped(adapter.run(tests, context)),
      ]);
      this.versions[adapter.id] = version ?? null;
      for (const outcome of outcomes ?? []) context.report(outcome);
    } catch (error) {
      context.report({ testId, status: "error", message: messageOf(error) });
    }
    if (this.stopped) context.report({ testId, status: "error", message: `Not finished: ${this.stopped}.` });
  }

  /** An adapter that ignores the signal is left behind, once its programs have had time to end. */
  private untilStopped<T>(work: T | Promise<T>): Promise<T | undefined> {
    const { signal } = this.controller;
    let timer: NodeJS.Timeout | undefined;
    let giveUp = (): void => {};
    const abandoned = new Promise<undefined>(
      (resolve) => (giveUp = () => (timer = setTimeout(() => resolve(undefined), 5000))),
    );
    signal.addEventListener("abort", giveUp);
    return Promise.race([work, abandoned]).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener("abort", giveUp);
    });
  }

  private stop(why: string): void {
    this.stopped ??= why;
    this.controller.abort();
  }

  private owns({ adapter, folder }: Unit, file: string): boolean {
    return (this.owners.get(`${adapter.id} ${file}`) ?? folder) === folder;
  }

  private contextOf(unit: Unit): RunContext {
    const { test } = this.ground.settings;
    const { kinds, coverage = false, changed, target, url, fuzzSeconds = test.fuzz_seconds } = this.options;
    const place = placeOf(this.ground, unit.folder);
    const work = { scratch: mkdtempSync(join(this.scratch, "unit-")), signal: this.controller.signal };
    return {
      ...place,
      ...work,
      whole: unit.whole,
      kinds,
      coverage,
      changed,
      target,
      url,
      fuzzSeconds,
      args: (test.args as Record<string, string[]>)[unit.adapter.id] ?? [],
      exec: (command, options) => execute(command, { cwd: place.cwd, ...work }, options),
      report: (outcome) => this.record(unit, outcome),
      addCoverage: async (file) => {
        if (!coverage || !existsSync(file)) return;
        const { parseCoverage } = await import("../formats/coverage.ts");
        this.lines.add(parseCoverage(file, textOf(file)), unit.folder);
      },
    };
  }

  private record(unit: Unit, outcome: Outcome): void {
    const { adapter, tests } = unit;
    if (outcome.file && !this.owns(unit, outcome.file)) return;
    const own = tests.find(({ testId, files }) => testId === outcome.testId || files?.includes(outcome.file!));
    const kind = own?.kind ?? (outcome.file ? this.ground.files.kindOf(outcome.file, tests[0]!.kind) : tests[0]!.kind);
    const result = resultOf(adapter.id, kind, outcome);
    const key = `${adapter.id} ${result.testId}`;
    const occurrence = (this.occurrences.get(key) ?? 0) + 1;
    this.occurrences.set(key, occurrence);
    if (occurrence > 1) result.testId += ` (${occurrence})`;
    this.results.push(result);
    this.options.onResult?.(result);
  }
}
