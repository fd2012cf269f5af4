/** The shell scripts inside CI files, `package.json`, Makefiles and tox's settings. */
import type { ShellOptions } from "../../formats/shell.ts";
import { folderOf, joinPath } from "../../languages/paths.ts";
import { MAKEFILE, PIPELINE, SHELL_SCRIPT, WORKFLOW } from "./files.ts";
import { isTable, textsOf, valueAt } from "./settings.ts";

export interface Script {
  file: string;
  /** The job, target or script name that it belongs to. */
  owner: string;
  /** Where it runs. */
  folder: string;
  text: string;
  options: ShellOptions;
  /** What, outside the script, hides its failure. */
  masked?: string;
}

const PLAIN: ShellOptions = { errexit: false, pipefail: false };
const STRICT: ShellOptions = { errexit: true, pipefail: true };
const NEVER = /^(\$\{\{)?\s*(false|0|false\s*&&.*|.*&&\s*false)\s*(\}\})?$/;

const entriesOf = (data: unknown): [string, unknown][] => (isTable(data) ? Object.entries(data) : []);

/** `data` is the file's settings, where it has such. */
export function scriptsIn(file: string, text: string, data: unknown): Script[] {
  const folder = folderOf(file);
  if (WORKFLOW.test(file)) return workflowScripts(file, data);
  if (PIPELINE.test(file)) return pipelineScripts(file, data);
  if (MAKEFILE.test(file)) return recipes(file, text);
  if (SHELL_SCRIPT.test(file)) {
    const isShell = /\.(ba)?sh$|\.husky\//.test(file) || /^#!.*\b(ba|z|da)?sh\b/.test(text);
    return isShell
      ? [
          {
            file,
            owner: file,
            folder: "",
            text,
            options: { ...PLAIN, errexit: /^#!.* -\w*e/.test(text) || file.includes(".husky/") },
          },
        ]
      : [];
  }
  if (file.endsWith("package.json")) {
    return entriesOf(valueAt(data, "scripts")).flatMap(([owner, script]) =>
      typeof script === "string" ? { file, owner, folder, text: script, options: PLAIN } : [],
    );
  }
  return toxScripts(file, data);
}

function githubMask(holder: unknown): string | undefined {
  if (/^(\$\{\{)?\s*true\s*(\}\})?$/.test(`${valueAt(holder, "continue-on-error")}`)) return "`continue-on-error`";
  return NEVER.test(`${valueAt(holder, "if")}`) ? "`if: false`" : undefined;
}

function workflowScripts(file: string, workflow: unknown): Script[] {
  const on = valueAt(workflow, "on");
  const triggers = textsOf(on) ?? entriesOf(on).map(([name]) => name);
  const isManual = triggers.length > 0 && triggers.every((name) => name === "workflow_dispatch" || name === "schedule");
  return [...entriesOf(valueAt(workflow, "jobs")), ["action", valueAt(workflow, "runs")] as const].flatMap(
    ([owner, job]) => {
      return stepsIn(valueAt(job, "steps")).flatMap((step): Script[] => {
        const setting = (key: string): unknown =>
          valueAt(step, key) ?? valueAt(job, "defaults", "run", key) ?? valueAt(workflow, "defaults", "run", key);
        const [run, shell] = [valueAt(step, "run"), `${setting("shell") ?? ""}`];
        if (typeof run !== "string" || /^(python|pwsh|powershell|cmd|node)/.test(shell)) return [];
        const options = {
          errexit: !shell.includes("{0}") || / -\w*e/.test(shell),
          pipefail: shell === "bash" || shell.includes("pipefail"),
        };
        const masked =
          githubMask(step) ?? githubMask(job) ?? (isManual ? "a workflow that no longer runs on changes" : undefined);
        return [
          {
            file,
            owner,
            folder: joinPath("", `${setting("working-directory") ?? ""}`),
            text: run.replace(/\$\{\{.*?\}\}/g, "$EXPRESSION"),
            options,
            masked,
          },
        ];
      });
    },
  );
}

function pipelineScripts(file: string, pipeline: unknown): Script[] {
  return entriesOf(pipeline).flatMap(([owner, job]): Script[] => {
    const holders = [job, ...(textsOf(valueAt(job, "extends")) ?? []).map((name) => valueAt(pipeline, name))];
    const setting = (key: string): unknown =>
      holders.map((holder) => valueAt(holder, key)).find((value) => value !== undefined);
    const rules = setting("rules");
    const isHeld = (holder: unknown): boolean =>
      /^(manual|never)$/.test(`${valueAt(holder, "when")}`) || valueAt(holder, "allow_failure") === true;
    const held = isHeld({ when: setting("when") }) || (Array.isArray(rules) && rules.every(isHeld));
    const masked = setting("allow_failure")
      ? "`allow_failure`"
      : held
        ? "a job that no longer runs by itself"
        : undefined;
    const lines = textsOf(setting("script"));
    return lines && !owner.startsWith(".")
      ? [{ file, owner, folder: "", text: lines.join("\n"), options: STRICT, masked }]
      : [];
  });
}

/** Each line of a recipe has a shell of its own. A target also runs those that it depends on. */
function recipes(file: string, source: string): Script[] {
  const lines = source.replaceAll("\\\n", " ").split("\n");
  const variables = new Map(
    lines
      .flatMap((line) => /^(\w+)\s*[?:]?=\s*(.*)$/.exec(line)?.slice(1, 3).join("\0") ?? [])
      .map((entry) => entry.split("\0") as [string, string]),
  );
  const expanded = (text: string): string =>
    text
      .replace(/\$[({](\w+)[)}]/g, (_, name: string) => variables.get(name) ?? (name === "MAKE" ? "make" : `$${name}`))
      .replaceAll("$$", "$");
  const ignoresAll = /^\.IGNORE:\s*$/m.test(source);
  let owner = "";
  return lines.flatMap((line): Script[] => {
    const [, target, needs] = /^(\w[\w./-]*)\s*:(?!=)([^#=]*)/.exec(line) ?? [];
    const [, prefix, command] = /^\t\s*([@+-]*)(.+)$/.exec(line) ?? [];
    owner = target ?? owner;
    const text = needs?.trim() ? `make ${needs}` : command;
    const masked = prefix?.includes("-") ? "a `-` before the recipe" : ignoresAll ? "`.IGNORE`" : undefined;
    return text ? [{ file, owner, folder: folderOf(file), text: expanded(text), options: PLAIN, masked }] : [];
  });
}

function toxScripts(file: string, data: unknown): Script[] {
  const environments = file.endsWith(".toml")
    ? [
        ["testenv", valueAt(data, "tool", "tox", "env_run_base")] as const,
        ...entriesOf(valueAt(data, "tool", "tox", "env")),
      ]
    : entriesOf(data).filter(([name]) => name.startsWith("testenv"));
  return environments.flatMap(([owner, environment]) => {
    const commands = valueAt(environment, "commands");
    const lines = Array.isArray(commands)
      ? commands.map(
          (words) =>
            textsOf(words)
              ?.map((word) => JSON.stringify(word))
              .join(" ") ?? "",
        )
      : (textsOf(commands, /(?<!\\)\n/) ?? []);
    const tolerant = /^true$/i.test(`${valueAt(environment, "ignore_outcome")}`);
    return lines.map((line): Script => {
      const masked = /^"?-"? ?\w?/.test(line) ? "a `-` before the command" : tolerant ? "`ignore_outcome`" : undefined;
      return {
        file,
        owner,
        folder: folderOf(file),
        text: line
          .replace(/^"?-"? ?/, "")
          .replace(/\{posargs:?([^}]*)\}/g, "$1")
          .replace(/\{[^}]*\}/g, "x"),
        options: PLAIN,
        masked,
      };
    });
  });
}

/** A job's steps, with those that it runs side by side. */
function stepsIn(steps: unknown): unknown[] {
  return Array.isArray(steps) ? steps.flatMap((step) => [step, ...stepsIn(valueAt(step, "parallel"))]) : [];
}
