import { readFileSync } from "node:fs";

/** A before-and-after repository: `key: value` headers, then files under `base/` and `head/`. */
export function readCase(path: string) {
  const [preamble, ...parts] = readFileSync(path, "utf8").split(/^-- (.+) --\n/m);
  const headers = [...preamble.matchAll(/^(\w+): (.*)$/gm)];
  const header = (key: string) => headers.filter((match) => match[1] === key).map((match) => match[2].trim());
  const files = { base: {}, head: {} } as Record<string, Record<string, string | null>>;
  for (const path of header("delete").flatMap((list) => list.split(/[,\s]+/))) files.head[path] = null;
  for (let index = 0; index < parts.length; index += 2) {
    const [side, ...rest] = parts[index].split("/");
    files[side][rest.join("/")] = parts[index + 1];
  }
  return {
    verdict: header("verdict")[0],
    codes: header("code").flatMap((list) => list.split("|").map((code) => code.trim())),
    base: files.base,
    head: files.head,
  };
}
