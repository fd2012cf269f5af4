/** For the rules that say that nothing of some sort refers to a symbol. */
import { isInside, overriddenBy } from "../graph/family.ts";
import type { CodeSymbol } from "../graph/graph.ts";
import { isImportCode, resolutionNumber } from "../graph/rows.ts";
import { resolutionOf, Row, Sym } from "../graph/tables.ts";
import { absenceDoubter } from "./doubts.ts";
import type { Doubt, Outcome, Violation } from "./kind.ts";
import type { PathTest } from "./matchers.ts";
import type { Scene } from "./scene.ts";

const RESOLVED = resolutionNumber("resolved");

export interface Referrers {
  /** The files whose references count, and the symbols elsewhere whose references do too. */
  files: PathTest;
  traits: number;
  imports: boolean;
}

/** Judges the subjects that no referrer uses. To use a member is to use what holds it. */
export function checkAbsence(
  scene: Scene,
  subjects: readonly CodeSymbol[],
  referrers: Referrers,
  violationOf: (symbol: CodeSymbol) => Violation,
): Outcome {
  const used = usedSymbols(scene, referrers);
  const doubtAbout = absenceDoubter(scene, referrers.files);
  const watched = new Set(scene.watched());
  const [violations, doubts]: [Violation[], Doubt[]] = [[], []];
  for (const symbol of subjects) {
    if (used[symbol.number] || overriddenBy(scene.graph, symbol).some(({ number }) => used[number])) continue;
    // Each branch of a condition may declare the name.
    const isTwin = (other: CodeSymbol): boolean => other.name === symbol.name && other.parent === symbol.parent;
    if (scene.graph.symbolsIn(symbol.file).some((other) => used[other.number] && isTwin(other))) continue;
    const why = doubtAbout(symbol);
    if (!why) violations.push(violationOf(symbol));
    else if (watched.has(symbol.file)) doubts.push({ file: symbol.file, line: symbol.line, why });
  }
  return { violations, doubts };
}

function usedSymbols({ links: { rows } }: Scene, { files, traits, imports }: Referrers): Uint8Array {
  const used = new Uint8Array(rows.files.length);
  rows.tables.forEach(({ path, edges, symbols }, file) => {
    const counts = files(path);
    for (let row = 0; row < edges.length; row += Row.Width) {
      const [code, from, target] = [edges[row + Row.Code]!, edges[row + Row.From]!, edges[row + Row.To]!];
      if (resolutionOf(code) !== RESOLVED || used[target] === 2 || (!imports && isImportCode(code))) continue;
      if (!counts && !(symbols[from * Sym.Width + Sym.Traits]! & traits)) continue;
      const start = rows.starts[rows.files[target]!]!;
      const user = rows.files[target] === file ? rows.symbol(start + from) : undefined;
      for (let index = target - start; index >= 0; index = rows.cell(start + index, Sym.Parent)) {
        if (user && isInside(user, rows.symbol(start + index))) break;
        // 2 marks a use from another file, which has marked all that holds the symbol.
        used[start + index] = user ? used[start + index] || 1 : 2;
      }
    }
  });
  return used;
}
