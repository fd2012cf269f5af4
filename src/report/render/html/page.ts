/** One self-contained page. Its policy lets it load nothing, and run only its own script. */
import { createHash } from "node:crypto";
import { type Block, type BlockOf, splitVerdict, type View } from "../../blocks.ts";
import { SEVERITIES } from "../../finding.ts";
import type { RenderOptions } from "../options.ts";
import { type Cell, Comparer, type Comparison } from "./comparison.ts";
import { Markup, markup } from "./markup.ts";
import { SCRIPT } from "./script.ts";
import { STYLE } from "./style.ts";
import { drawDiagram } from "./svg.ts";

/** Later findings start folded, which keeps a long page quick. */
const OPEN_FINDINGS = 50;
const KINDS = [...SEVERITIES, "accepted"];

export function renderHtml({ report, blocks }: View, options: RenderOptions): string {
  const [verdict, rest] = splitVerdict(blocks);
  const title = verdict
    ? `Holdfast: ${verdict.verdict}`
    : `Holdfast: ${/\/([\w-]+)/.exec(report.schema)?.[1] ?? "report"}`;
  const hash = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = `default-src 'none'; img-src data:; style-src ${hash(STYLE)}; script-src ${hash(SCRIPT)}`;
  const comparer = new Comparer(options.linesOf);
  const linked = linker(rest);
  let shown = 0;
  const body = rest.map((block) =>
    block.is === "finding" ? findingOf(block, comparer, shown++ < OPEN_FINDINGS) : markupOf(block, linked),
  );
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header class="${verdict?.verdict}"><div><h1>${title}</h1>${verdict && markup`<p>${verdict.text}</p>`}</div>
<button id="theme" type="button" hidden>Switch theme</button></header>
${controlsFor(rest)}
<main>${body}</main>
<footer>${report.schema} · ${report.digest}</footer>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>
`.source;
}

function kindOf({ finding, note }: BlockOf<"finding">): string {
  return note ? "accepted" : finding.severity;
}

function controlsFor(blocks: readonly Block[]): Markup {
  const kinds = blocks.flatMap((block) => (block.is === "finding" ? kindOf(block) : []));
  const boxes = KINDS.filter((kind) => kinds.includes(kind)).map(
    (kind) =>
      markup`<label><input type="checkbox" value="${kind}" checked> ${kind} (${kinds.filter((other) => other === kind).length})</label>`,
  );
  return markup`<div id="controls" role="search" hidden><input id="filter" type="search" aria-label="Filter" placeholder="Filter by file, code or text">
${boxes}<output id="shown"></output><span class="keys"><kbd>/</kbd> filter <kbd>j</kbd> <kbd>k</kbd> move <kbd>Enter</kbd> fold</span></div>`;
}

/** Turns `[[name]]` into a link, where the page has that anchor. */
function linker(blocks: readonly Block[]): (text: string | number) => Markup {
  const targets = new Map(
    blocks.flatMap(
      (block) => (block.is === "heading" && block.anchors?.map((name) => [name, block.anchors![0]!] as const)) || [],
    ),
  );
  const partOf = (part: string, index: number): Markup | string =>
    index % 2 === 0 ? part : targets.has(part) ? markup`<a href="#to-${targets.get(part)}">${part}</a>` : part;
  return (text) => markup`${targets.size > 0 ? `${text}`.split(/\[\[([\w.-]+)\]\]/).map(partOf) : text}`;
}

function markupOf(block: Exclude<Block, { is: "finding" }>, linked: (text: string | number) => Markup): Markup {
  switch (block.is) {
    case "heading": {
      const id = block.anchors && markup` id="to-${block.anchors[0]}"`;
      return block.minor ? markup`<h3${id}>${block.text}</h3>\n` : markup`<h2${id}>${block.text}</h2>\n`;
    }
    case "text":
      return markup`<p>${linked(block.text)}</p>\n`;
    case "list":
      return markup`<ul>${block.items.map((item) => markup`<li data-item>${linked(item)}</li>`)}</ul>\n`;
    case "table": {
      const head = block.columns.map((column) => markup`<th scope="col">${column}</th>`);
      const rows = block.rows.map(
        (row) => markup`<tr data-item>${row.map((cell) => markup`<td>${linked(cell)}</td>`)}</tr>`,
      );
      return markup`<div class="scroll"><table class="data"><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table></div>\n`;
    }
    case "chain":
      return markup`<p class="chain" data-item>${block.title}<br><code>${block.steps.join(" → ")}</code></p>\n`;
    case "diagram":
      return drawDiagram(block.diagram);
    case "verdict":
      return markup`<p><span class="badge ${block.verdict}">${block.verdict}</span> ${block.text}</p>\n`;
  }
}

function findingOf(block: BlockOf<"finding">, comparer: Comparer, open: boolean): Markup {
  const { finding, note } = block;
  const kind = kindOf(block);
  return markup`<details class="finding ${kind}" id="${finding.id}" data-item="${kind}"${open && !note && markup` open`}>
<summary><span class="badge">${kind}</span> <code>${finding.code}</code> <code class="place">${finding.file}:${finding.line}</code>
<span class="message">${finding.message}</span></summary>
${comparer.compare(finding).map(tableOf)}
<p>${note ?? markup`<strong>Fix:</strong> ${finding.fix}`} <code class="place">${finding.id} · ${finding.basis}</code></p></details>\n`;
}

function tableOf({ file, runs }: Comparison): Markup {
  const bodies = runs.map(
    (rows) =>
      markup`<tbody>${rows.map((row) => markup`<tr>${cellOf(row.before, "before")}${cellOf(row.after, "after")}</tr>`)}</tbody>`,
  );
  return markup`<table class="sides"><colgroup><col class="number"><col><col class="number"><col></colgroup>
<thead><tr><th colspan="2" scope="colgroup">Before <span>${file}</span></th><th colspan="2" scope="colgroup">After <span>${file}</span></th></tr></thead>${bodies}</table>`;
}

function cellOf(cell: Cell | undefined, side: "before" | "after"): Markup {
  if (!cell) return markup`<td colspan="2" class="absent"></td>`;
  const { line, text, changed, evidence } = cell;
  const classes = [side, changed && "changed", evidence && "evidence"].filter(Boolean).join(" ");
  const code = !changed ? text : side === "before" ? markup`<del>${text}</del>` : markup`<ins>${text}</ins>`;
  return markup`<td class="number ${classes}">${line}</td><td class="${classes}">${code}${evidence?.note && markup` <em>${evidence.note}</em>`}</td>`;
}
