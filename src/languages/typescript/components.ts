/** Reads the scripts of Vue, Svelte and Astro components. */
import { Parser } from "htmlparser2";
import type { Program, Span } from "../code.ts";
import * as make from "../nodes.ts";
import { parseScript } from "./parse.ts";

interface Script extends Span {
  lang: string;
}

export function parseComponent(text: string, path: string): Program {
  const front = path.endsWith(".astro") ? /^\s*---\n([^]*?)^---/dm.exec(text)?.indices?.[1] : undefined;
  const scripts: Script[] = front ? [{ start: front[0], end: front[1], lang: "ts" }] : [];
  const program: Program = { body: [], comments: [], open: true };
  const markup = front ? " ".repeat(front[1]) + text.slice(front[1]) : text;
  const tags = scanMarkup(markup, path, scripts, program);
  for (const { start, end, lang } of scripts) {
    // Padding keeps every offset what it is in the component.
    const { body, comments } = parseScript(" ".repeat(start) + text.slice(start, end), `script.${lang}`);
    program.body.push(...body);
    program.comments.push(...comments);
  }
  program.body.push(...tags);
  if (!program.body.some((node) => node.kind === "export" && node.name === "default")) {
    const top = { start: 0, end: 0 };
    program.body.push(make.exports(top, "default", make.operation(top, "component", [])));
  }
  return program;
}

/** Collects the script blocks, and returns a call for each component that the markup uses. */
function scanMarkup(markup: string, path: string, scripts: Script[], program: Program): Program["body"] {
  const tags: Program["body"] = [];
  let open: Script | undefined;
  const parser = new Parser(
    {
      onopentag(name, { lang, type, src }) {
        const at = { start: parser.startIndex, end: parser.endIndex };
        if (/^[A-Z]\w*$/.test(name)) tags.push(make.call(at, make.name(at, name), []));
        if (name !== "script" || (type && !/module|javascript|typescript/.test(type))) return;
        if (src?.startsWith(".")) program.body.push(make.imports(at, "import", src, [], false));
        const dialect = lang === "tsx" ? lang : lang?.startsWith("t") || path.endsWith(".astro") ? "ts" : "js";
        open = { start: at.end + 1, end: at.end + 1, lang: dialect };
      },
      onclosetag(name) {
        if (name === "script" && open) scripts.push({ ...open, end: Math.max(open.start, parser.startIndex) });
        open = undefined;
      },
    },
    { lowerCaseTags: false, recognizeSelfClosing: true },
  );
  parser.end(markup);
  return tags;
}
