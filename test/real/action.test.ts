import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { EVENTS, github, shallowCheckout } from "../agents/code-host.ts";
import { breakPrice, run, SHOP } from "../agents/support.ts";
import { repository, temporaryFolder } from "../support/repository.ts";
import { CHECKOUT, program, runProgram } from "./programs.ts";

const SOURCE = readFileSync(join(CHECKOUT, "action.yml"), "utf8");
const ACTION = parse(SOURCE);

it("passes actionlint, as does the workflow that init writes", () => {
  // actionlint reads only an Action's metadata, so its steps are also checked as those of a workflow.
  const inputs = Object.fromEntries(Object.keys(ACTION.inputs).map((name) => [name, { type: "string" }]));
  const steps = {
    on: { workflow_call: { inputs } },
    jobs: { steps: { "runs-on": "ubuntu-latest", steps: ACTION.runs.steps } },
  };
  const repo = repository({
    "action.yml": SOURCE,
    "shop/price.ts": "",
    ".github/workflows/steps.yml": stringify(steps),
  });
  repo.holdfast("init", "--project", "shop", "--action", "./");
  const lint = () => runProgram(repo.root, "actionlint", ["-shellcheck", program("shellcheck")]);
  expect(lint()).toEqual({ status: 0, output: "" });
  repo.edit(".github/workflows/holdfast.yml", "project:", "projekt:");
  expect(lint().output).toContain('input "projekt" is not defined');
});

it("builds itself, and gates a pull request with each input's default or value", async () => {
  const origin = repository(SHOP);
  const [base, head] = [origin.git("rev-parse", "HEAD"), breakPrice(origin).commit().git("rev-parse", "HEAD")];
  const host = await github();
  const { env, files } = host.job(EVENTS.pullRequest(base, head));
  const runner = { ...env, GITHUB_ACTION_PATH: CHECKOUT, RUNNER_TEMP: temporaryFolder() };
  const { root } = shallowCheckout(origin, head);
  const runStep = (step, given = {}) => {
    const valueOf = (text) =>
      text.replace(
        /\$\{\{ inputs\.(\S+) \}\}/,
        (_, name) => ({ token: "token", ...given })[name] ?? ACTION.inputs[name].default,
      );
    const own = Object.entries(step.env ?? {}).map(([name, text]) => [name, valueOf(text)]);
    return run(root, ["-eo", "pipefail", "-c", step.run], { ...runner, ...Object.fromEntries(own) }, ["bash"]);
  };
  const scripts = ACTION.runs.steps.filter((step) => step.run);
  for (const step of scripts.slice(0, -1)) expect(await runStep(step)).toMatchObject({ status: 0 });
  expect(await runStep(scripts.at(-1), { "report-only": "true", comment: "false" })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("::error"),
  });
  expect(host.comments).toEqual([]);
  expect([(await runStep(scripts.at(-1))).status, host.comments.length]).toEqual([1, 1]);
  expect(files.read("output")).toMatch(/^key=\w{40}\nverdict=block\n/);
  expect(JSON.parse(readFileSync(/^sarif=(.*)/m.exec(files.read("output"))[1], "utf8")).runs[0].results).toHaveLength(
    1,
  );
});
