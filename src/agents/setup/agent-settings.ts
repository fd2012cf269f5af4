/** Adds Holdfast's hooks to an agent's settings, and takes them out, leaving all else as it was written. */
import { applyEdits, type JSONPath, modify, parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import type { Project } from "../../config/project.ts";
import { HoldfastError } from "../../report/error.ts";
import { type Stage, STAGES, type Vendor, type VendorName, VENDORS } from "../hooks/vendors.ts";
import { agentCommand, callsHook } from "./launcher.ts";

export type Settings = Record<string, unknown> & { hooks?: Record<string, unknown> };

interface Handler {
  path: JSONPath;
  command: string;
}

/** A command that also does something of the user's is never removed. */
const ONLY_HOLDFAST = /^(sh -c 'top=[^']*'|(npx )?\S*holdfast hook [\w-]+( --project [^;&|]+)?)$/;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function parseSettings(file: string, text: string): Settings {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new HoldfastError(
      `${file}:${line}: this is not valid JSON (${printParseErrorCode(errors[0].error)}). Mend it first.`,
    );
  }
  if (isObject(settings) && isObject(settings.hooks ?? {})) return settings;
  throw new HoldfastError(`${file} must hold an object, and its "hooks" must be one too. Mend it first.`);
}

/** Holdfast's handlers of an event, whether they stand in a group or alone. */
export function handlersOf(settings: Settings, project: Project, name: VendorName, stage: Stage): Handler[] {
  const within = (list: unknown, path: JSONPath): Handler[] =>
    (Array.isArray(list) ? list : []).flatMap((item: unknown, index): Handler[] => {
      if (!isObject(item)) return [];
      const key = ["command", "bash"].find((field) => callsHook(item[field], project, name));
      return key
        ? [{ path: [...path, index, key], command: item[key] as string }]
        : within(item.hooks, [...path, index, "hooks"]);
    });
  const event = VENDORS[name].events[stage];
  return within(settings.hooks?.[event], ["hooks", event]);
}

export function withHooks(given: string | undefined, project: Project, name: VendorName): string {
  const vendor: Vendor = VENDORS[name];
  const command = agentCommand(project, name);
  let text = given?.trim() ? given : "{}\n";
  const settings = parseSettings(vendor.settings, text);
  for (const [key, value] of Object.entries(vendor.preamble ?? {}))
    if (!(key in settings)) text = set(text, [key], value);
  if (!settings.hooks) text = set(text, ["hooks"], {});
  for (const stage of STAGES) {
    const event = vendor.events[stage];
    const list = settings.hooks?.[event];
    if (list && !Array.isArray(list))
      throw new HoldfastError(`${vendor.settings}: "${event}" must be a list. Mend it first.`);
    if (handlersOf(settings, project, name, stage).length > 0) continue;
    const entry = vendor.entry(command, stage === "edit" ? vendor.editTools : undefined);
    text = list ? set(text, ["hooks", event, -1], entry) : set(text, ["hooks", event], [entry]);
  }
  // Of two keys with one name, an edit goes to the first and an agent reads the last.
  const result = parseSettings(vendor.settings, text);
  if (STAGES.every((stage) => handlersOf(result, project, name, stage).length > 0)) return text;
  throw new HoldfastError(`${vendor.settings} has a key twice in or at "hooks". Join them first.`);
}

export function withoutHooks(given: string | undefined, project: Project, name: VendorName): string | undefined {
  const vendor: Vendor = VENDORS[name];
  if (!given?.includes("holdfast")) return given;
  let text = given;
  for (const stage of STAGES) {
    const handlers = handlersOf(parseSettings(vendor.settings, text), project, name, stage);
    for (const { path } of handlers.filter(({ command }) => ONLY_HOLDFAST.test(command)).toReversed()) {
      text = without(text, outermostEmptied(parseSettings(vendor.settings, text), path.slice(0, -1)));
    }
  }
  const isBare = ["{}", JSON.stringify(vendor.preamble)].includes(text.replace(/\s/g, ""));
  return isBare && text !== given ? undefined : text;
}

/** The handler, or the largest part of the file that is there only to hold it. */
function outermostEmptied(settings: Settings, path: JSONPath): JSONPath {
  const outer = path.slice(0, -1);
  const holder = outer.reduce<unknown>((value, key) => (value as Record<string, unknown>)[key], settings);
  const isGroup = path.length === 4;
  return outer.length > 0 && (isGroup || Object.keys(holder as object).length === 1)
    ? outermostEmptied(settings, outer)
    : path;
}

function set(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: indent[0] === " ",
    tabSize: indent[0] === " " ? indent.length : 4,
    eol: "\n",
  };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/** The library takes the comments beside a value away with it, so they are put back. */
function without(text: string, path: JSONPath): string {
  const edits = modify(text, path, undefined, {}).map((edit) => {
    const removed = text.slice(edit.offset, edit.offset + edit.length);
    const comments = (removed.match(/"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g) ?? []).filter(
      (token) => token[0] === "/",
    );
    return { ...edit, content: comments.map((comment) => ` ${comment}\n`).join("") + edit.content };
  });
  return applyEdits(text, edits);
}
