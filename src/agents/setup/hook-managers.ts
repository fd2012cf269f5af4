/** Programs that own git's hook files and run what their own config lists: one row each. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Document, isCollection, isMap, isSeq, parseDocument } from "yaml";
import type { Project } from "../../config/project.ts";
import { HoldfastError } from "../../report/error.ts";
import { callsHook, gitCommand } from "./launcher.ts";

export interface HookManager {
  name: string;
  /** The first of these that exists is its config. */
  configs: string[];
  /** What shows that git's hook file is its own. */
  sign: RegExp;
  add(text: string | undefined, project: Project, file: string): string;
  remove(text: string | undefined, project: Project, file: string): string | undefined;
}

const COMMENT = "# Holdfast gates the staged change.";
/** A shebang, opening comments, and the line with which older husky runs its script again. */
const PREAMBLE = /^(?:#.*(?:\n|$))*(?:\n*\. .*husky\.sh.*(?:\n|$))?/;

export function mentionsHook(text: string | undefined, project: Project): boolean {
  return (text ?? "").split("\n").some((line) => isHookLine(line, project));
}

function isHookLine(line: string, project: Project): boolean {
  return !line.trimStart().startsWith("#") && callsHook(line, project, "git");
}

/** The call goes first, since a script may end in `exec` or `exit`. */
export function addToScript(text: string | undefined, project: Project): string {
  const script = text ?? "#!/bin/sh\n";
  if (mentionsHook(script, project)) return script;
  const preamble = PREAMBLE.exec(script)![0];
  return `${preamble.replace(/[^\n]$/, "$&\n")}${COMMENT}\n${gitCommand(project)} || exit 1\n${script.slice(preamble.length)}`;
}

export function removeFromScript(text: string | undefined, project: Project): string | undefined {
  const lines = (text ?? "").split("\n");
  const isOurs = (index: number): boolean =>
    lines[index]?.startsWith("sh -c ") === true && isHookLine(lines[index], project);
  const kept = lines.filter((line, index) => !isOurs(index) && !(line === COMMENT && isOurs(index + 1)));
  if (kept.length === lines.length) return text;
  return kept.join("\n") === "#!/bin/sh\n" ? undefined : kept.join("\n");
}

function editYaml(text: string, file: string, edit: (document: Document) => void): string {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error)
    throw new HoldfastError(
      `${file}:${error.linePos?.[0].line}: this is not valid YAML (${error.code}). Mend it first.`,
    );
  try {
    edit(document);
  } catch {
    throw new HoldfastError(`${file} has a shape that init cannot add to. Add a step that runs \`holdfast hook git\`.`);
  }
  const indent = /^ +(?=[^\s#])/m.exec(text)?.[0].length ?? 2;
  const indentSeq = !/^( *)[\w-]+:\n\1- /m.test(text);
  return document.toString({ lineWidth: 0, indent, indentSeq, flowCollectionPadding: /\[ \S/.test(text) });
}

/** A manager whose YAML config holds a map or a list of steps at `path`. */
function yamlSteps(
  path: string[],
  step: (project: Project) => [key: string | undefined, value: object],
): Pick<HookManager, "add" | "remove"> {
  return {
    add: (text = "", project, file) =>
      mentionsHook(text, project)
        ? text
        : editYaml(text, file, (document) => {
            const [key, value] = step(project);
            path.forEach((_, index) => {
              const place = path.slice(0, index + 1);
              if (!document.getIn(place))
                document.setIn(place, document.createNode(key || index < path.length - 1 ? {} : []));
            });
            if (key) document.setIn([...path, key], document.createNode(value));
            else document.addIn(path, document.createNode(value));
          }),
    remove: (text, project, file) =>
      !mentionsHook(text, project)
        ? text
        : editYaml(text!, file, (document) => {
            const steps = document.getIn(path);
            const [key, value] = step(project);
            if (isMap(steps)) steps.delete(key);
            if (isSeq(steps))
              steps.items = steps.items.filter((item) => JSON.stringify(item) !== JSON.stringify(value));
            for (let place = path; key && place.length > 0; place = place.slice(0, -1)) {
              const node = document.getIn(place);
              if (isCollection(node) && node.items.length === 0) document.deleteIn(place);
            }
          }),
  };
}

const idOf = ({ prefix }: Project): string => (prefix ? `holdfast-${prefix.replace(/\W+/g, "-")}` : "holdfast");

export const HOOK_MANAGERS: readonly HookManager[] = [
  {
    name: "husky",
    configs: [".husky"],
    sign: /husky|\/h"/,
    add: addToScript,
    remove: removeFromScript,
  },
  {
    name: "lefthook",
    configs: ["lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml", ".config/lefthook.yml"],
    sign: /lefthook/,
    ...yamlSteps(["pre-commit", "commands"], (project) => [idOf(project), { run: gitCommand(project) }]),
  },
  {
    name: "pre-commit",
    configs: [".pre-commit-config.yaml"],
    sign: /hook-impl/,
    ...yamlSteps(["repos"], (project) => {
      const options = {
        language: "system",
        pass_filenames: false,
        always_run: true,
        verbose: true,
        stages: ["pre-commit"],
      };
      return [
        undefined,
        { repo: "local", hooks: [{ id: idOf(project), name: "holdfast", entry: gitCommand(project), ...options }] },
      ];
    }),
  },
];

/** The managers that a repository has, each with the file to edit. */
export function managersIn(root: string): { manager: HookManager; file: string }[] {
  return HOOK_MANAGERS.flatMap((manager) => {
    const config = manager.configs.find((name) => existsSync(join(root, name)));
    return config ? { manager, file: config === ".husky" ? ".husky/pre-commit" : config } : [];
  });
}
