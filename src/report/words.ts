import { distance } from "fastest-levenshtein";

/** "1 file", "2 files". */
export function count(amount: number, noun: string, plural: string = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** One line of at most `limit` characters. */
export function clip(text: string, limit: number = 160): string {
  const line = text
    .slice(0, limit * 20)
    .replace(/\s+/g, " ")
    .trim();
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

/** " Did you mean x?" for the closest candidate, or nothing when none is close. */
export function didYouMean(typed: string, candidates: Iterable<string>): string {
  const wanted = typed.toLowerCase();
  let best: string | undefined;
  let least = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(wanted, candidate.toLowerCase());
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best === undefined ? "" : ` Did you mean "${best}"?`;
}
