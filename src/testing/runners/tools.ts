/** The programs that check code, and the flags with which they check less. */

export type CheckKind = "test" | "lint" | "type";

export interface Tool {
  kind: CheckKind;
  /** The words that start it. */
  starts: RegExp;
  /** The files whose tests it can run. */
  runs?: RegExp;
  /** Flags whose value picks tests by name or mark, and those whose value names files to leave out. */
  filters?: string;
  ignores?: string;
  /** Flags that stop it from failing. */
  disarms?: string;
  /** Other flags that take a value, which is then no path. */
  valued?: string;
}

const SCRIPTS = /\.[cm]?[jt]sx?$/;

export const TOOLS: Readonly<Record<string, Tool>> = {
  vitest: {
    kind: "test",
    runs: SCRIPTS,
    starts: /^(vitest|vp test)( (run|watch))?(?! (bench|list|init))\b/,
    filters: "-t --testNamePattern",
    ignores: "--exclude",
    disarms: "-u --update --dangerouslyIgnoreUnhandledErrors",
    valued:
      "-c --config -r --root --dir --project --reporter --environment --pool --shard --mode --outputFile --maxWorkers --retry --bail --testTimeout",
  },
  jest: {
    kind: "test",
    runs: SCRIPTS,
    starts: /^(jest|react-scripts test)\b/,
    filters: "-t --testNamePattern",
    ignores: "--testPathIgnorePatterns --modulePathIgnorePatterns",
    disarms: "-u --updateSnapshot --listTests --testFailureExitCode=0 --showConfig",
    valued:
      "-c --config --preset --env --reporters -w --maxWorkers --shard --selectProjects --rootDir --coverageDirectory --coverageReporters --coverageThreshold --testTimeout --outputFile",
  },
  mocha: {
    kind: "test",
    runs: SCRIPTS,
    starts: /^(ts-|_)?mocha\b/,
    filters: "-g --grep -f --fgrep",
    ignores: "--ignore --exclude",
    disarms: "--dry-run --pass-on-failing-test-suite",
    valued: "-r --require -R --reporter -t --timeout -u --ui --config --extension --file --loader --import -p",
  },
  node: {
    kind: "test",
    runs: SCRIPTS,
    starts: /^(node|tsx)(?=.* --test( |$))/,
    filters: "--test-name-pattern --test-skip-pattern",
    disarms: "--test-only --test-update-snapshots",
    valued: "--import -r --require --loader --test-reporter --test-reporter-destination",
  },
  ava: {
    kind: "test",
    runs: SCRIPTS,
    starts: /^(ava|tap|uvu)\b/,
    filters: "-m --match",
    disarms: "-u --update-snapshots",
  },
  playwright: {
    kind: "test",
    runs: SCRIPTS,
    starts: /^playwright test\b/,
    filters: "-g --grep --grep-invert",
    disarms: "-u --update-snapshots --list --ignore-snapshots",
    valued: "-c --config --project --reporter --shard -j --workers --retries",
  },
  bun: {
    kind: "test",
    runs: SCRIPTS,
    starts: /^(bun|deno) test\b/,
    filters: "-t --test-name-pattern --filter",
    ignores: "--ignore",
    valued: "-c --config --preload --jsx-import-source",
  },
  pytest: {
    kind: "test",
    runs: /\.py$/,
    starts: /^(pytest|py\.test)\b/,
    filters: "-k -m --deselect",
    ignores: "--ignore --ignore-glob",
    disarms: "--collect-only --co --setup-only --setup-plan --suppress-tests-failed-exit-code --snapshot-update",
    valued:
      "-c -p -n -o -W -r --cov --cov-report --cov-config --cov-fail-under --tb --rootdir --basetemp --junitxml --junit-xml --maxfail --durations --timeout --color --import-mode --dist --log-level",
  },
  unittest: {
    kind: "test",
    runs: /\.py$/,
    starts: /^(unittest( discover)?|(\S*manage\.py|django-admin) test)\b/,
    filters: "-k --exclude-tag --tag",
    valued: "-s -p -t -v --settings --parallel",
  },
  tox: {
    kind: "test",
    runs: /\.py$/,
    starts: /^(tox|nox|hatch test)\b(?!.* -[es] ?(docs|style|lint|typing|mypy))/,
    disarms: "--notest",
  },
  go: {
    kind: "test",
    runs: /\.go$/,
    starts: /^(go test|gotestsum)\b/,
    filters: "-run -skip",
    disarms: "-list -count=0 -c",
    valued: "-tags -timeout -coverprofile -covermode -count -p -bench",
  },
  cargo: {
    kind: "test",
    runs: /\.rs$/,
    starts: /^cargo( \+\S+)? (test|nextest run|llvm-cov|tarpaulin)\b/,
    filters: "--skip -E --exclude",
    disarms: "--no-run --list",
    valued: "--features -p --package --manifest-path --target",
  },
  maven: {
    kind: "test",
    runs: /\.java$/,
    starts: /^(mvnw?)(?=.* (test|verify|package|install)\b)/,
    filters: "-Dtest -DexcludedGroups -Dgroups",
    disarms:
      "-DskipTests -DskipTests=true -Dmaven.test.skip -Dmaven.test.skip=true -Dmaven.test.failure.ignore -Dmaven.test.failure.ignore=true -fn --fail-never",
  },
  gradle: {
    kind: "test",
    runs: /\.java$/,
    starts: /^gradlew?(?=.* (test|check|build)\b)/,
    filters: "--tests -x --exclude-task",
    disarms: "-m --dry-run",
  },
  mix: { kind: "test", runs: /\.exs$/, starts: /^mix (test|coveralls\S*)/, filters: "--exclude --only" },
  types: {
    kind: "type",
    starts:
      /^(tsc|tsgo|vue-tsc|svelte-check|mypy|(based)?pyright|ty check|pyrefly check|mix dialyzer|(tox|nox).* -[es] ?(typing|mypy))\b/,
    disarms: "--noCheck --exit-zero",
  },
  lint: {
    kind: "lint",
    starts:
      /^(eslint|oxlint|biome (check|lint|ci)|xo|standard|ruff(?! format)|flake8|pylint|pre-commit run|golangci-lint|go vet|cargo( \+\S+)? clippy|mix credo|(tox|nox).* -[es] ?(style|lint))\b/,
    disarms: "--exit-zero --issues-exit-code=0",
  },
};

/** Words that only start the program named after them. */
const LAUNCHER =
  /^((npx|bunx|pnpx|pnpm (exec|dlx)|yarn (exec|dlx)|npm exec|uvx?( run)?|(poetry|pipenv|pdm|hatch|rye) run|python[\d.]*|coverage run|cross-env|dotenv|env|time|exec|xvfb-run|c8|nyc|timeout \S+)( --?[\w-]+(=\S+| (?:\d\S*|text|lcov|html|dev|tests?)(?= ))?)*|\w+=\S*|--) /;

export interface Invocation {
  name: string;
  tool: Tool;
  args: string[];
}

/** A command without its launchers, each word in one piece. */
export function withoutLaunchers(words: readonly string[]): string[] {
  let text = `${words.map((word) => word.replaceAll(" ", "\0")).join(" ")} `;
  for (let previous = ""; previous !== text;)
    [previous, text] = [text, text.replace(/^\S*\/(?=[\w-]+ )/, "").replace(LAUNCHER, "")];
  return text
    .split(" ")
    .filter(Boolean)
    .map((word) => word.replaceAll("\0", " "));
}

export function invocationOf(words: readonly string[]): Invocation | undefined {
  const bare = withoutLaunchers(words);
  for (const [name, tool] of Object.entries(TOOLS)) {
    const [start] = tool.starts.exec(bare.join(" ")) ?? [];
    if (start && !/^[\w-]/.test(bare.join(" ").slice(start.length)))
      return { name, tool, args: bare.slice(start.split(" ").length) };
  }
  return undefined;
}

export interface Selection {
  paths: string[];
  ignored: string[];
  /** Each as `flag value`. */
  filters: string[];
  disarmedBy: string | undefined;
}

/** What a tool's arguments say about which tests run. */
export function selectionOf(
  { filters = "", ignores = "", disarms = "", valued = "" }: Tool,
  args: readonly string[],
): Selection {
  const selection: Selection = {
    paths: [],
    ignored: [],
    filters: [],
    disarmedBy: args.find((word) => disarms.split(" ").includes(word)),
  };
  const among = (flags: string, flag: string): boolean => flags.split(" ").includes(flag);
  for (let index = 0; index < args.length; index++) {
    const [, flag = "", attached] = /^(-[^=]*)(?:=(.*))?$/s.exec(args[index]!) ?? [];
    const value = attached ?? (flag && among(`${filters} ${ignores} ${valued}`, flag) ? args[++index] : undefined);
    if (!flag) selection.paths.push(args[index]!);
    else if (value && among(filters, flag)) selection.filters.push(`${flag} ${value}`);
    else if (value && among(ignores, flag)) selection.ignored.push(value);
  }
  return selection;
}
