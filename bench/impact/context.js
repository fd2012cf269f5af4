// [CODEGRAPH=path/to/codegraph] node bench/impact/context.js QUESTIONS REPOSITORY...
// Asks each recent commit's subject at its parent. The answer is the functions that the commit changed.
// With CODEGRAPH it checks each parent out, so give it clones.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { git, internals, mean } from "./shared.js";

const [wanted, ...projects] = process.argv.slice(2);
const { CODEGRAPH } = process.env;
const { Workspace, loadExactChange, contextFor, tokensIn, isTestCode, recentCommits } = await internals(
  "graph/workspace.ts",
  "change/load.ts",
  "insights/context/context.ts",
  "impact/context/pack.ts",
  "testing/test-code.ts",
  "repo/history.ts",
);
const CHORE = /^(chore|docs?|tests?|ci|build|style|release|revert|bump|merge)\b/i;

async function* questionsOf(workspace) {
  for (const { id, parent, subject } of await recentCommits(workspace.project.repository, "HEAD", 30 * wanted)) {
    const question = subject.replace(/\s*\(#\d+\)/g, "");
    const paths = CHORE.test(question)
      ? []
      : git(workspace.project.root, "diff", "--name-only", parent, id).split("\n");
    if (
      question.split(" ").length < 3 ||
      paths.length > 20 ||
      !paths.some((path) => /\.(tsx?|js|py)$/.test(path) && !isTestCode(path))
    )
      continue;
    const change = await loadExactChange(workspace, { base: parent, head: id });
    const answers = change.symbols().flatMap(({ before, after, bodyChanged, signatureChanged }) => {
      const isFunction = before?.kind === "function" || before?.kind === "method";
      if (!isFunction || !after || !(bodyChanged || signatureChanged) || isTestCode(before.file)) return [];
      return [
        change.base.snapshot
          .lines(before.file)
          .slice(before.line - 1, before.endLine)
          .map((line) => line.trim()),
      ];
    });
    if (answers.length > 0 && answers.length <= 5) yield { question, parent, answers };
  }
}

/** Judged on the text alone: by a function's first line, and by the share of its longer lines. */
function recallOf(text, answers) {
  const share = ([first, ...rest]) =>
    mean([first, ...rest.filter((line) => line.length > 12)].map((line) => +text.includes(line)));
  return {
    declared: mean(answers.map(([first]) => +text.includes(first))),
    lines: mean(answers.map(share)),
    tokens: tokensIn(text),
  };
}

function codegraph(project, parent, question) {
  const env = { ...process.env, DO_NOT_TRACK: "1", CODEGRAPH_TELEMETRY: "0" };
  const run = (...args) => execFileSync(CODEGRAPH, args, { cwd: project, env, encoding: "utf8", stdio: "pipe" });
  git(project, "checkout", "-q", "--detach", parent);
  run(existsSync(join(project, ".codegraph")) ? "sync" : "init");
  const lines = run("context", "--", question).split("\n");
  while (tokensIn(lines.join("\n")) > 4000) lines.pop();
  return lines.join("\n");
}

const rows = [];
for (const project of projects) {
  const workspace = await Workspace.open({ project });
  let asked = 0;
  const start = git(project, "rev-parse", "HEAD").trim();
  for await (const { question, parent, answers } of questionsOf(workspace)) {
    const add = (tool, text) => rows.push({ project: basename(project), tool, ...recallOf(text, answers) });
    for (const budget of [500, 1000, 2000, 4000])
      add(`holdfast ${budget}`, (await contextFor(workspace, question, { head: parent, budget })).text);
    if (CODEGRAPH) add("codegraph 4000", codegraph(project, parent, question));
    if (++asked === +wanted) break;
  }
  workspace.close();
  if (CODEGRAPH) git(project, "checkout", "-q", "--detach", start);
}
for (const project of [...projects.map((path) => basename(path)), "all"]) {
  for (const tool of new Set(rows.map((row) => row.tool))) {
    const own = rows.filter((row) => row.tool === tool && (project === "all" || row.project === project));
    const [declared, lines, tokens] = ["declared", "lines", "tokens"].map((key) => mean(own.map((row) => row[key])));
    console.log(
      `${project}, ${own.length} questions, ${tool}: recall ${declared.toFixed(3)}, line recall ${lines.toFixed(3)}, ${Math.round(tokens)} tokens`,
    );
  }
}
