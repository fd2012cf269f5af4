/** The kinds of value that the workspace's YAML holds. */

export type Field = "text" | "texts" | "flag";

export const EXPECTED: Record<Field, string> = {
  text: "text; quote it if it looks like a number or holds a colon",
  texts: "a list of text; quote an item that looks like a number or holds a colon",
  flag: "true or false",
};

export function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

export function fits(value: unknown, field: Field): boolean {
  return field === "texts" ? isTexts(value) : typeof value === (field === "text" ? "string" : "boolean");
}

export function isAbsent(value: unknown): value is null | undefined {
  return value === undefined || value === null;
}

export function isBlank(value: unknown): boolean {
  return isAbsent(value) || (typeof value === "string" ? value.trim() === "" : Array.isArray(value) && !value.length);
}

/** One file of the project: no glob, no root and no way out. Routers name files `[id]`, so brackets are plain. */
export function isExactPath(path: string): boolean {
  return !/[*?{}\\]|^[A-Za-z]:/.test(path) && path.split("/").every((part) => !["", ".", ".."].includes(part));
}

export function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
}
