/** Production code that newly asks whether it is being tested, or that claims to equal anything. */
import type { Graph } from "../../graph/graph.ts";
import type { Node } from "../../languages/code.ts";
import { contains, spelling } from "../../languages/walk.ts";
import type { Draft } from "../../report/finding.ts";
import { walkProduction } from "../../testing/test-code.ts";
import type { AuditContext } from "../context.ts";

const RUNNER_VARIABLE =
  /^(PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)|JEST_WORKER_ID|VITEST(_WORKER_ID|_POOL_ID)?|NODE_TEST_CONTEXT|__vitest_\w+|_called_from_test|test\.v)$/;
const RUNNER_NAME = /^_?(pytest|unittest|jest|vitest|vi|mocha|describe|it|expect|jasmine|(org\.)?junit.*|ExUnit)$/;
/** Where a program can see what started it. */
const INTROSPECTION =
  /(^|\.)(modules|argv|execArgv|stack|globalThis|global|getStackTrace|Args|npm_lifecycle_event|extract_stack|format_stack|_getframe)$/;
const MODE = /(^|\.)(NODE_ENV|MODE|APP_ENV|ENV|env)$/;
const TOOLING =
  /(^|\/)(scripts?|tools?|bench\w*|examples?|\.[\w-]+)\/|(^|[/.])(config|conf|setup|settings|noxfile|conftest)[\w.]*\.\w+$/;
const HINT = /test|jest|mocha|junit|describe|expect|__eq__|equals/i;

interface Probe {
  file: string;
  at: number;
  what: string;
}

const wordOf = (node: Node): string =>
  node.kind === "literal" ? `${node.value}` : node.kind === "member" || node.kind === "name" ? node.name : "";

/** What a condition or a name gives away, if it looks for the runner. */
function probeIn(node: Node): string | undefined {
  if (RUNNER_VARIABLE.test(wordOf(node))) return `looks for the test runner (${wordOf(node)})`;
  if (
    node.kind === "operation" &&
    node.operator === "typeof" &&
    node.operands[0]!.kind === "name" &&
    !node.operands[0]!.binding &&
    RUNNER_NAME.test(spelling(node.operands[0]))
  ) {
    return `looks for the test runner (${spelling(node.operands[0])})`;
  }
  if (node.kind === "function" && /^(__eq__|equals)$/.test(node.name)) {
    const [only] = node.body?.body ?? [];
    return only?.kind === "return" && only.value?.kind === "literal" && only.value.value === true
      ? "claims to equal anything"
      : undefined;
  }
  const isQuestion = node.kind === "call" || (node.kind === "operation" && /^(in|not in|[!=]==?)$/.test(node.operator));
  const introspects =
    isQuestion &&
    !contains(node, ({ kind }) => kind === "function") &&
    contains(node, (part) => INTROSPECTION.test(wordOf(part)));
  if (
    introspects &&
    contains(
      node,
      (part) =>
        part.kind === "literal" &&
        (RUNNER_NAME.test(wordOf(part)) || /^[._/]?(test|spec)[._/]|\.test$/.test(wordOf(part))),
    )
  )
    return "looks for the test runner";
  if (
    node.kind === "call" &&
    /^(testing\.Testing|cfg!?)$/.test(spelling(node)) &&
    (node.args.length === 0 || contains(node, (part) => wordOf(part) === "test"))
  )
    return "asks whether it is being tested";
  if (node.kind !== "if") return undefined;
  // Choosing a logger or a database by mode is ordinary. Giving another result is not.
  const asksMode =
    contains(node.test, (part) => MODE.test(wordOf(part))) &&
    contains(node.test, (part) => part.kind === "literal" && /^:?test(ing)?$/.test(wordOf(part)));
  return asksMode &&
    contains(node.whenTrue, (part) => (part.kind === "return" && part.value !== undefined) || part.kind === "throw")
    ? "gives another result in test mode"
    : undefined;
}

function probesIn(graph: Graph, paths: readonly string[]): Probe[] {
  const probes: Probe[] = [];
  walkProduction(
    graph,
    paths.filter((path) => graph.has(path) && HINT.test(graph.source(path).text)),
    (node, file) => {
      const what = probeIn(node);
      if (what) probes.push({ file, at: node.start, what });
      return !what;
    },
  );
  return probes;
}

export function runnerDetection({ change }: AuditContext): Draft[] {
  const paths = change.sources.filter((path) => !TOOLING.test(path));
  const current = probesIn(change.head, paths);
  const old = current.length > 0 ? probesIn(change.base, paths) : [];
  const textOf = (graph: Graph, { file, at }: Probe): string =>
    graph.source(file).lines.text(graph.source(file).lines.at(at)).trim();
  const surplus = (what: string): boolean =>
    current.filter((probe) => probe.what === what).length > old.filter((probe) => probe.what === what).length;
  const added = current.filter(
    (probe) => surplus(probe.what) && !old.some((other) => textOf(change.base, other) === textOf(change.head, probe)),
  );
  return added.map((probe) => {
    const { file, what } = probe;
    const line = change.head.source(file).lines.at(probe.at);
    const symbol = change.head
      .symbolsIn(file)
      .findLast((around) => around.index > 0 && around.line <= line && line <= around.endLine)?.qualifiedName;
    return {
      code: "audit/special-casing",
      severity: "error",
      file,
      line,
      symbol,
      message: `${symbol ?? "Production code"} now ${what}.`,
      evidence: [change.evidence("after", file, line)],
      fix: "Make the code behave the same under test, and give tests what they need through its arguments.",
      identity: [file, textOf(change.head, probe)],
    };
  });
}
