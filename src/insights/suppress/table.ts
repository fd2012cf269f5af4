/** Edits the `[suppress]` table as text, so that the file's comments, order and line ends stay. */
import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import { CONFIG_FILE } from "../../config/project.ts";
import { parseToml } from "../../config/toml.ts";
import { HoldfastError } from "../../report/error.ts";

const HEADER = /^\s*\[\s*(suppress|"suppress"|'suppress')\s*\]/;

/** The text with these entries set, or removed where the reason is `undefined`. */
export function withSuppressions(
  text: string,
  entries: ReadonlyMap<string, string | undefined>,
  comment?: string,
): string {
  const [, mark = "", body = ""] = /^(\uFEFF?)(.*)$/s.exec(text)!;
  const ending = body.includes("\r\n") ? "\r\n" : "\n";
  const { data } = parseToml(CONFIG_FILE, body);
  const wanted = new Map(Object.entries(data.suppress ?? {}));
  let lines = body === "" ? [] : body.replace(/\r?\n$/, "").split(/\r?\n/);
  for (const [id, reason] of entries) {
    if (wanted.delete(id)) lines = without(lines, id);
    if (reason === undefined) continue;
    wanted.set(id, reason);
    if (!lines.some((line) => HEADER.test(line))) lines.push(...(lines.at(-1)?.trim() ? [""] : []), "[suppress]");
    lines.splice(
      lines.findIndex((line) => HEADER.test(line)) + 1,
      0,
      `${stringify({ [id]: reason }).trimEnd()}${comment ? ` # ${comment}` : ""}`,
    );
  }
  const edited = lines.map((line) => line + ending).join("");
  if (!meansTheSame(edited, { ...data, suppress: Object.fromEntries(wanted) })) {
    throw new HoldfastError(
      `${CONFIG_FILE} was not changed: its suppressions are not in a plain [suppress] table. Write them as one, or edit it by hand.`,
    );
  }
  return mark + edited;
}

/** An entry may span lines: it ends where the file is whole again without it. */
function without(lines: readonly string[], id: string): string[] {
  const start = parseToml(CONFIG_FILE, lines.join("\n")).lineOf(["suppress", id]) - 1;
  for (let end = start + 1; end <= lines.length; end++) {
    if (dataOf(lines.slice(0, end).join("\n"))) return lines.toSpliced(start, end - start);
  }
  return [...lines];
}

function dataOf(text: string): Record<string, unknown> | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

function meansTheSame(text: string, expected: Record<string, unknown>): boolean {
  const data = dataOf(text);
  return data !== undefined && isDeepStrictEqual(structuredClone({ suppress: {}, ...data }), structuredClone(expected));
}
