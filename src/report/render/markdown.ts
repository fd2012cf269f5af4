/** Markdown for a pull-request comment or a job summary. */
import { type Block, type BlockOf, splitVerdict } from "../blocks.ts";
import type { Severity, Verdict } from "../finding.ts";
import { renderMermaid } from "./diagram.ts";
import { renderWithin } from "./shorten.ts";
import { frameOf, printable } from "./text.ts";

/** A GitHub comment holds 65,536 characters. The rest is for what its writer adds. */
const MAX_COMMENT = 60_000;
const SIGNS: Record<Severity | Verdict, string> = {
  error: "🛑",
  block: "🛑",
  review: "👀",
  warning: "⚠️",
  undecided: "❔",
  info: "ℹ️",
  pass: "✅",
};
/** What a code host turns into a mention, an issue link, an emoji or a web link, even when it is escaped. */
const LIVE_WORD = /@\w|[#!]\d|:\/\/|www\.|:[a-z_+]\w{0,40}:/i;

/** A report with a verdict is cut to the size of a comment. */
export function renderMarkdown(blocks: readonly Block[]): string {
  return splitVerdict(blocks)[0] ? renderWithin(MAX_COMMENT, blocks, draw) : draw(blocks);
}

function draw(blocks: readonly Block[]): string {
  const [verdict, rest] = splitVerdict(blocks);
  const parts = (verdict ? [verdict, ...rest] : rest).map((block, index, all) => {
    const tight = index === 0 || (block.is === "chain" && all[index - 1]!.is === "chain");
    return (tight ? "" : "\n") + markdownOf(block);
  });
  return `${parts.join("\n")}\n`;
}

function markdownOf(block: Block): string {
  switch (block.is) {
    case "heading":
      return `### ${plain(block.text)}`;
    case "text":
      return plain(block.text);
    case "list":
      return block.items.map((item) => `- ${plain(item)}`).join("\n");
    case "table": {
      const row = (cells: readonly (string | number)[]): string =>
        `| ${cells.map((cell) => plain(`${cell}`)).join(" | ")} |`;
      return [row(block.columns), `|${" --- |".repeat(block.columns.length)}`, ...block.rows.map(row)].join("\n");
    }
    case "chain":
      return `- ${plain(block.title)}\\\n  ${block.steps.map(span).join(" → ")}`.replace(/\\\n {2}$/, "");
    case "diagram":
      return fenced("mermaid", renderMermaid(block.diagram).trimEnd());
    case "finding":
      return findingOf(block);
    case "verdict":
      return `## ${SIGNS[block.verdict]} Holdfast: ${block.verdict}\n\n${plain(block.text)}`;
  }
}

function findingOf({ finding, note }: BlockOf<"finding">): string {
  const { severity, code, file, line, id } = finding;
  const frame = frameOf(finding).map((item) =>
    printable(`${item.mark} ${item.place} │ ${item.text}${item.note ? `  (${item.note})` : ""}`),
  );
  return [
    `#### ${note ? "☑️" : SIGNS[severity]} ${severity} ${span(code)} in ${span(`${file}:${line}`)}`,
    plain(finding.message),
    ...(frame.length > 0 ? [fenced("diff", frame.join("\n"))] : []),
    `${note ? plain(note) : `**Fix:** ${plain(finding.fix)}`} ${span(id)}`,
  ].join("\n\n");
}

/** Text that shows as it is written. */
function plain(text: string): string {
  const words = printable(text).trim().split(" ");
  const escaped = words.map((word) =>
    word
      .split(/([`|])/)
      .map((part) => (LIVE_WORD.test(part) ? span(part) : escape(part)))
      .join(""),
  );
  // At the start of a line these begin a list, a rule or a host's slash command.
  return escaped.join(" ").replace(/^[-+=/]|(?<=^\d+)[.)]/, "\\$&");
}

function escape(text: string): string {
  return text.replace(/[\\`*[\]<>&|~$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&");
}

function ticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function span(text: string): string {
  const ticks = ticksAround(text, 1);
  const gap = ticks.length > 1 ? " " : "";
  return ticks + gap + printable(text) + gap + ticks;
}

function fenced(language: string, text: string): string {
  const ticks = ticksAround(text, 3);
  return `${ticks}${language}\n${text}\n${ticks}`;
}
