import { join, posix } from "node:path";
import { append, groupBy } from "../../report/collections.ts";
import type { ProjectFiles, RunContext, TestAdapter, TestDefinition, TestStatus } from "../model.ts";
import { parseEvent } from "./events.ts";
import { escapeRegExp, foldersWith, program, Tally } from "./tools.ts";

interface GoEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Elapsed?: number;
  Output?: string;
}

const STATUSES: Record<string, TestStatus> = { pass: "pass", fail: "fail", skip: "skipped" };
const presence = program("go", ["go", "version"], "Install Go, and put it on PATH.");

/** Go runs tests by package. */
function packagesOf(project: ProjectFiles, wanted: (file: string) => boolean = () => true): TestDefinition[] {
  const files = project.files.filter((file) => file.endsWith("_test.go") && !/(^|\/)[._]/.test(file) && wanted(file));
  return [...groupBy(files, (file) => posix.dirname(file))].flatMap(([testId, own]) => {
    const [folder] = foldersWith(project, own[0]!, "go.mod");
    return folder === undefined ? [] : { testId, kind: project.kindOf(`${testId}/`), folder, files: own };
  });
}

const packageArg = ({ folder }: RunContext, { testId }: TestDefinition): string =>
  `./${posix.relative(folder, testId)}`;

async function runPackages(
  context: RunContext,
  tests: readonly TestDefinition[],
  args: readonly string[],
): Promise<void> {
  const { project, folder, scratch } = context;
  const module = /^module\s+"?([^\s"]+)/m.exec(project.read(posix.join(folder, "go.mod")))?.[1] ?? "";
  const [tally, outputs, failed] = [new Tally(context), new Map<string, string[]>(), new Set<string>()];
  const building: string[] = [];
  const onLine = (line: string): void => {
    const event = parseEvent<GoEvent>(line);
    if (!event?.Package) return void building.push(event?.Output?.trimEnd() ?? line);
    const { Action, Package, Test, Elapsed: duration, Output } = event;
    const [key, status, place] = [
      `${Package} ${Test}`,
      STATUSES[Action],
      posix.join(folder, `.${Package.slice(module.length)}`),
    ];
    if (Output && !/^\s*(=== |--- )/.test(Output)) append(outputs, key, Output);
    if (!status) return;
    const message = status === "pass" ? "" : (outputs.get(key) ?? []).join("").trim();
    outputs.delete(key);
    const own = tests.find(({ testId }) => testId === place);
    if (Test) {
      const titles = Test.split("/");
      const file = own?.files?.find((path) => project.read(path).includes(`func ${titles[0]}(`));
      if (status === "fail") failed.add(Package);
      tally.add({ testId: `${Package}::${Test}`, kind: own?.kind, file, titles, status, duration, message });
    } else if (status === "fail" && !failed.has(Package))
      tally.add({
        testId: Package,
        file: own?.files?.[0],
        status: "error",
        message: [...building, message].join("\n"),
      });
  };
  const profile = join(scratch, "cover.out");
  const coverage = context.coverage ? [`-coverprofile=${profile}`, "-coverpkg=./..."] : [];
  tally.close(await context.exec(["go", "test", "-json", ...coverage, ...context.args, ...args], { onLine }));
  await context.addCoverage(profile);
}

export const go: TestAdapter = {
  id: "go",
  ...presence,
  capabilities: () => ({ kinds: ["unit", "integration"], languages: ["go"], supportsCoverage: true }),
  discover: (project) => packagesOf(project),
  async run(tests, context) {
    if (context.whole) return runPackages(context, tests, ["./..."]);
    const isNamed = ({ only }: TestDefinition): boolean =>
      only?.every(({ titles }) => /^(Test|Example|Fuzz)\w*$/.test(titles![0]!)) ?? false;
    for (const [named, own] of groupBy(tests, isNamed)) {
      const names = named
        ? [`-run=^(${own.flatMap(({ only }) => only!.map(({ titles }) => titles![0])).join("|")})$`]
        : [];
      await runPackages(context, own, [...names, ...own.map((test) => packageArg(context, test))]);
    }
  },
};

export const goFuzz: TestAdapter = {
  id: "go-fuzz",
  ...presence,
  capabilities: () => ({ kinds: ["fuzz"], languages: ["go"] }),
  discover: (project) =>
    packagesOf(project, (file) => project.read(file).includes("*testing.F")).map((test) => ({ ...test, kind: "fuzz" })),
  async run(tests, context) {
    const { target, fuzzSeconds, signal } = context;
    for (const test of tests) {
      const [place, names] = [packageArg(context, test), [] as string[]];
      const onLine = (line: string): void => void (/^Fuzz\S*$/.test(line) && names.push(line));
      new Tally(context).close(await context.exec(["go", "test", "-list=^Fuzz", place], { onLine }));
      const isTarget = (name: string): boolean =>
        !target || [name, test.testId, ...test.files!].includes(posix.normalize(target).replace(/\/$/, ""));
      for (const name of names.filter(isTarget)) {
        const flags = ["-run=^$", `-fuzz=^${escapeRegExp(name)}$`, `-fuzztime=${fuzzSeconds}s`];
        const { code, output, seconds } = await context.exec(["go", "test", ...flags, ...context.args, place]);
        if (signal.aborted) return;
        const input = /Failing input written to (\S+)/.exec(output)?.[1];
        const executions = [...output.matchAll(/execs: (\d+)/g)].at(-1)?.[1];
        context.report({
          testId: `${test.testId}::${name}`,
          status: code === 0 ? "pass" : output.includes("--- FAIL") ? "fail" : "error",
          duration: seconds,
          metrics: executions ? { executions: Number(executions) } : {},
          artifacts: input ? [posix.join(test.testId, input)] : [],
          message: code === 0 ? "" : output,
        });
      }
    }
  },
};
