/** What adapters, the runner and the quality gate exchange. Paths are relative to the project unless said otherwise. */
import type { Report, Unchecked } from "../report/report.ts";

export const KINDS = [
  "unit",
  "property",
  "snapshot",
  "integration",
  "bdd",
  "acceptance",
  "contract",
  "coverage",
  "api_schema",
  "mutation",
  "fuzz",
  "security",
  "stateful",
  "concurrency",
  "formal",
  "performance",
  "agent_eval",
  "compile_fail",
] as const;
export type TestKind = (typeof KINDS)[number];

export const STATUSES = ["pass", "fail", "error", "skipped", "warn", "unavailable"] as const;
export type TestStatus = (typeof STATUSES)[number];

export const SELECTIONS = ["full", "changed", "impact", "requirement"] as const;
export type SelectionMode = (typeof SELECTIONS)[number];

/** A test to run. Without titles, it stands for its whole file. */
export interface Wanted {
  file: string;
  titles?: string[];
  /** The engine's names for it differ from `titles`. */
  dynamic?: boolean;
}

/** The smallest part of a suite that an engine can be asked to run: a file, a package or a target. */
export interface TestDefinition {
  testId: string;
  kind: TestKind;
  /** Where the engine is started. By default, the project's folder. */
  folder?: string;
  /** The files that hold its tests. Without any, no selection leaves it out. */
  files?: string[];
  /** The engine tells the kind of each test as it runs, and `kind` is only the usual one. */
  mixed?: boolean;
  /** Set by the runner when only these of its tests are selected. */
  only?: Wanted[];
}

export interface TestResult {
  testId: string;
  kind: TestKind;
  engine: string;
  status: TestStatus;
  /** In seconds. */
  duration: number;
  metrics: Record<string, number>;
  seed: string | null;
  artifacts: string[];
  evidenceRefs: string[];
  message: string;
  file?: string;
  line?: number;
  /** The titles of its groups, then its own. Absent when the result is of a whole file or engine. */
  titles?: string[];
}

/** A result as an adapter gives it. The runner fills in the rest. */
export type Outcome = Pick<TestResult, "testId" | "status"> & Partial<TestResult>;

export interface AdapterCapabilities {
  kinds: readonly TestKind[];
  languages: readonly string[];
  supportsJunit?: boolean;
  supportsCoverage?: boolean;
}

export interface ProjectFiles {
  /** The project's folder, absolute. */
  root: string;
  files: readonly string[];
  has(path: string): boolean;
  /** Empty if the file is absent. */
  read(path: string): string;
  /** The kind that `[test.kinds]` gives a file, else the one that its folder suggests, else `usual`. */
  kindOf(path: string, usual?: TestKind): TestKind;
}

/** Where an engine works. */
export interface Place {
  project: ProjectFiles;
  folder: string;
  /** The same folder, absolute. */
  cwd: string;
  /** In a throwaway copy: the absolute paths of the repository and of the copy. */
  copy?: { from: string; to: string };
  /** The interpreter that `[test]` names. */
  python?: string;
}

export interface ExecOptions {
  env?: Record<string, string>;
  /** Gets each line of output as it comes or, with `follow`, each line added to that file. */
  onLine?(line: string): void;
  follow?: string;
}

export interface Exit {
  /** `null` if it did not start, or was ended by a signal. */
  code: number | null;
  /** The end of its stdout and stderr. */
  output: string;
  seconds: number;
}

export interface RunContext extends Place {
  /** Every test of this folder is wanted, so the engine's own config should choose them. */
  whole: boolean;
  kinds: readonly TestKind[];
  /** Further arguments for the engine, from `[test.args]`. */
  args: readonly string[];
  /** Whether a threshold needs coverage. */
  coverage: boolean;
  /** The lines that changed, when the run is limited to a change. */
  changed?: ReadonlyMap<string, readonly number[]>;
  target?: string;
  url?: string;
  fuzzSeconds: number;
  /** An empty folder that is removed after the run. */
  scratch: string;
  /** Fires at the time limit, or on an interrupt. */
  signal: AbortSignal;
  /** Runs a program in `cwd`, without a shell. `signal` ends it and all that it started. */
  exec(command: readonly string[], options?: ExecOptions): Promise<Exit>;
  /** Records a result at once, so that it shows as progress and survives an interrupt. */
  report(outcome: Outcome): void;
  /** Reads a coverage report at this absolute path, if it exists. */
  addCoverage(file: string): Promise<void>;
}

type Eventually<T> = T | Promise<T>;

export interface TestAdapter {
  id: string;
  capabilities(): AdapterCapabilities;
  /** Reads files, and runs nothing. */
  discover(project: ProjectFiles, profile: string): Eventually<TestDefinition[]>;
  available(place: Place): Eventually<boolean>;
  version(place: Place): Eventually<string | undefined>;
  /** Facts and advice for `test adapter doctor`. `install` also explains an `unavailable` result. */
  doctor?(place: Place): Eventually<Record<string, string>>;
  /** The test files as the engine itself lists them. Asked before a suite is split by kind or shard. */
  listFiles?(context: RunContext): Promise<string[] | undefined>;
  /** Gives its results to `context.report`, or returns them. All of `tests` share one folder. */
  run(tests: readonly TestDefinition[], context: RunContext): Eventually<Outcome[] | void>;
}

export interface QualityDecision {
  verdict: "pass" | "warn" | "block";
  reasons: string[];
  blocks: boolean;
}

export interface QualityConfig {
  block_on_required_failure: boolean;
  block_on_error: boolean;
  block_on_unavailable: boolean;
  warn_on_skipped: boolean;
  coverage_threshold?: number;
  changed_coverage_threshold?: number;
  mutation_score_threshold?: number;
  max_duration_seconds?: number;
  extra: Record<string, unknown>;
}

/** The lines of each file that ran, that did not, and that the change touched. */
export type LineRecord = Record<string, { ran: number[]; missed: number[]; changed?: number[] }>;

/** A run before it is judged. */
export interface RunFacts {
  runId: string;
  suiteId: string;
  profile: string;
  kinds: TestKind[];
  /** The chosen kinds for which there was no test. */
  absent: TestKind[];
  /** `partial`: tests were left out on purpose. `empty`: the selection is complete, and holds nothing. */
  selection: { mode: SelectionMode; complete: boolean; partial: boolean; empty: boolean; base?: string };
  shard: { index: number; total: number } | null;
  commit: string | null;
  tree: { state: "clean" | "dirty" | "untracked"; digest: string };
  startedAt: string;
  finishedAt: string;
  duration: number;
  /** Why the run ended early. */
  stopped: string | null;
  adapterVersions: Record<string, string | null>;
  results: TestResult[];
  /** Kept by a shard, so that merging can measure the whole. */
  lines?: LineRecord;
  unchecked: Unchecked[];
}

export interface TestRun extends RunFacts, Report, Omit<QualityDecision, "blocks"> {
  quality: QualityConfig;
  counts: Record<TestStatus, number>;
}

export function isFailure({ status }: Pick<Outcome, "status">): boolean {
  return status === "fail" || status === "error";
}
