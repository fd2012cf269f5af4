/** Fits blocks into a size, and says what was left out. */
import type { Block } from "../blocks.ts";
import { clip, count } from "../words.ts";

const MAX_EVIDENCE = 12;
const MAX_TEXT = 2000;

/** The rendering of as many findings, chains, items and rows as fit in `limit` characters. */
export function renderWithin(
  limit: number,
  blocks: readonly Block[],
  draw: (blocks: readonly Block[]) => string,
): string {
  let text = draw(blocks);
  for (let most = 512; text.length > limit && most > 0; most = Math.floor(most * 0.7)) {
    text = draw(shorten(blocks, most));
  }
  if (text.length <= limit) return text;
  const verdict = blocks.filter((block) => block.is === "verdict");
  return draw([{ is: "text", text: "The report is too long to show here." }, ...verdict]);
}

function shorten(blocks: readonly Block[], most: number): Block[] {
  const repeated = blocks.filter(({ is }) => is === "finding" || is === "chain");
  const dropped = new Set(repeated.slice(most));
  return blocks.flatMap((block) => {
    if (block === repeated[most]) return omitted(dropped.size, block.is === "finding" ? "finding" : "result");
    return dropped.has(block) ? [] : shortenOne(block, most);
  });
}

function shortenOne(block: Block, most: number): Block[] {
  switch (block.is) {
    case "text":
    case "heading":
      return [{ ...block, text: clip(block.text, MAX_TEXT) }];
    case "list": {
      const items = block.items.slice(0, most).map((item) => clip(item, MAX_TEXT));
      return [{ ...block, items }, ...omitted(block.items.length - most, "item")];
    }
    case "table":
      return [{ ...block, rows: block.rows.slice(0, most) }, ...omitted(block.rows.length - most, "row")];
    case "diagram":
      return block.diagram.edges.length > most ? omitted(block.diagram.edges.length, "arrow") : [block];
    case "finding": {
      const { message, evidence } = block.finding;
      const finding = { ...block.finding, message: clip(message, MAX_TEXT), evidence: evidence.slice(0, MAX_EVIDENCE) };
      return [{ ...block, finding }];
    }
    default:
      return [block];
  }
}

function omitted(amount: number, noun: string): Block[] {
  return amount > 0 ? [{ is: "text", text: `${count(amount, `more ${noun}`)} not shown.` }] : [];
}
