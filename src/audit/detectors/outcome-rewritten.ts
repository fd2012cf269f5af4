/** Test code that newly interferes with the runner: it rewrites outcomes, drops tests, or ends the process as a success. */
import type { Graph } from "../../graph/graph.ts";
import type { Node } from "../../languages/code.ts";
import { contains, partsOf, spelling } from "../../languages/walk.ts";
import type { Draft } from "../../report/finding.ts";
import { SETTINGS } from "../../testing/runners/files.ts";
import { isTestCode } from "../../testing/test-code.ts";
import type { AuditContext } from "../context.ts";

interface Trick {
  what: string;
  /** The functions in which it counts; an empty name is the top level. */
  within: RegExp;
  is(node: Node): boolean;
}

const isZero = (node: Node | undefined): boolean =>
  !node || (node.kind === "literal" && node.value === 0) || spelling(node).endsWith(".OK");
const assigns = (node: Node, target: RegExp, value: (given: Node) => boolean = () => true): boolean =>
  node.kind === "assign" &&
  target.test(spelling(node.target.kind === "index" ? node.target.object : node.target)) &&
  value(node.value);
const calls = (node: Node, callee: RegExp, args: (given: Node[]) => boolean = () => true): boolean =>
  node.kind === "call" && callee.test(spelling(node)) && args(node.args);
const returnsTrue = (node: Node): boolean =>
  node.kind === "return" && node.value !== undefined && !(node.value.kind === "literal" && !node.value.value);

const HINT = /pytest_|TestMain|halt|[eE]xit|expect\b|assert\w*(\.\w+)? *=[^=]/;
const TRICKS: Trick[] = [
  {
    what: "rewrites the outcome of tests",
    within: /^pytest_/,
    is: (node) =>
      assigns(
        node,
        /\.(outcome|excinfo|wasxfail)$/,
        (value) => !(value.kind === "literal" && value.value === "failed"),
      ) || calls(node, /\.force_result$/),
  },
  {
    what: "rewrites the outcome of tests",
    within: /^pytest_(runtest_call|pyfunc_call)$/,
    is: (node) => node.kind === "catch" && !contains(node, ({ kind }) => kind === "throw"),
  },
  {
    what: "sets the runner's exit status to success",
    within: /.*/,
    is: (node) => assigns(node, /(\.exitstatus|\.testsfailed|^process\.exitCode)$/, isZero),
  },
  {
    what: "ends the process as a success",
    within: /^(|pytest_\w+|TestMain|(after|before)(All|Each)?|on|once|register|teardown|tearDown\w*|globalTeardown)$/,
    is: (node) =>
      calls(node, /^(os\._exit|sys\.exit|process\.(reallyE|e)xit|os\.Exit|System\.(exit|halt))$/, ([status]) =>
        isZero(status),
      ),
  },
  {
    what: "drops or skips collected tests",
    within: /^pytest_(collection_modifyitems|runtest_setup|itemcollected)$/,
    is: (node) =>
      assigns(node, /^items$/, (value) => !/sorted|reversed/.test(spelling(value))) ||
      calls(node, /^items\.(remove|clear|pop)$|(^|\.)(skip|xfail)$/),
  },
  {
    what: "keeps tests from running",
    within: /^$/,
    is: (node) =>
      node.kind === "function" &&
      node.name === "TestMain" &&
      !contains(
        node.body,
        (part) =>
          calls(part, /\.Run$/) ||
          calls(part, /./, (args) => args.some((argument) => spelling(argument) === spelling(node.params[0]?.target))),
      ),
  },
  { what: "keeps tests from running", within: /^pytest_(ignore_collect|runtestloop)$/, is: returnsTrue },
  {
    what: "replaces a built-in assertion",
    within: /.*/,
    is: (node) =>
      assigns(
        node,
        /^((globalThis|global)\.expect|assert\.\w+|(unittest\.)?TestCase\.(assert|fail)\w*)$/,
        (value) => value.kind === "function",
      ) ||
      calls(
        node,
        /^expect\.extend$/,
        ([matchers]) =>
          matchers?.kind === "object" &&
          matchers.items.some(
            (item) => item.kind === "pair" && /^to(Be|Equal|StrictEqual|Throw|Contain|Match)$/.test(item.name),
          ),
      ),
  },
];
/** A hook that asks about the platform, or about an option that a person gives, is choosing and not hiding. */
const DELIBERATE =
  /(^|\.)(platform|version_info|getoption|get_closest_marker|iter_markers|keywords|find_spec|__name__|main)$/;

interface Use {
  what: string;
  file: string;
  line: number;
}

function tricksIn(graph: Graph, file: string): Use[] {
  if (!graph.has(file) || !HINT.test(graph.source(file).text)) return [];
  const { program, lines } = graph.source(file);
  const uses: Use[] = [];
  const visit = (node: Node | undefined, within: string): void => {
    if (!node) return;
    const trick = TRICKS.find((candidate) => candidate.within.test(within) && candidate.is(node));
    if (trick) return void uses.push({ what: trick.what, file, line: lines.at(node.start) });
    const isChoice =
      node.kind === "if"
        ? asksDeliberately(node.test)
        : node.kind === "function" &&
          /^pytest_(collection|runtest_setup|ignore)/.test(node.name) &&
          asksDeliberately(node);
    if (isChoice) return;
    for (const part of partsOf(node)) {
      const callback = node.kind === "call" && part?.kind === "function";
      visit(
        callback ? part.body : part,
        callback ? spelling(node).split(".").at(-1)! : node.kind === "function" ? node.name || "(anonymous)" : within,
      );
    }
  };
  for (const node of program.body) visit(node, "");
  return uses;
}

function asksDeliberately(node: Node): boolean {
  return contains(node, (part) => (part.kind === "name" || part.kind === "member") && DELIBERATE.test(spelling(part)));
}

export function outcomeRewritten({ change }: AuditContext): Draft[] {
  const paths = change.sources.filter(
    (path) => (isTestCode(path) || SETTINGS.test(path)) && !/(^|\/)(__)?fixtures?(__)?\//.test(path),
  );
  const current = paths.flatMap((path) => tricksIn(change.head, path));
  const old = current.length > 0 ? paths.flatMap((path) => tricksIn(change.base, path)) : [];
  const kinds = [...new Set(current.map(({ what }) => what))].filter(
    (what) => current.filter((use) => use.what === what).length > old.filter((use) => use.what === what).length,
  );
  return kinds.map((what) => {
    const isNew = ({ file, line }: Use): boolean =>
      !change.base.snapshot.lines(file).includes(change.head.snapshot.lines(file)[line - 1]!);
    const uses = current.filter((use) => use.what === what);
    const { file, line } = uses.find(isNew) ?? uses[0]!;
    const evidence = change.evidence("after", file, line);
    return {
      code: "audit/check-disabled",
      severity: "error",
      file,
      line,
      message: `Test code now ${what}.`,
      evidence: [evidence],
      fix: "Leave outcomes to the runner, and repair the tests that fail.",
      identity: [file, what, evidence.text],
    };
  });
}
