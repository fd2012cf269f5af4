import { CODES } from "../../gate/codes.ts";
import type { Block, View } from "../../report/blocks.ts";
import type { CodeInfo } from "../../report/code.ts";
import { HoldfastError } from "../../report/error.ts";
import { type Report, seal } from "../../report/report.ts";
import { didYouMean } from "../../report/words.ts";

export interface ExplainReport extends Report {
  codes: (CodeInfo & { code: string })[];
}

/** One finding code in full, or all of them in brief. The part before the slash may be left out. */
export function explain(typed?: string): View<ExplainReport> {
  const names = Object.keys(CODES);
  const wanted = typed === undefined ? names : names.filter((code) => code === typed || code.endsWith(`/${typed}`));
  if (wanted.length === 0) {
    const hint =
      didYouMean(typed!, names) ||
      didYouMean(
        typed!,
        names.map((code) => code.split("/").at(-1)!),
      );
    throw new HoldfastError(`"${typed}" is not a finding code.${hint || " `holdfast explain` lists them."}`);
  }
  const codes = wanted.map((code) => ({ code, ...CODES[code]! }));
  const rows = codes.map(({ code, severity, meaning }) => [code, severity, meaning.split(/[.:] /)[0]!]);
  const blocks: Block[] =
    typed === undefined ? [{ is: "table", columns: ["Code", "Level", "Meaning"], rows }] : codes.flatMap(blocksFor);
  return { report: seal({ schema: "holdfast/explain@1", codes, unchecked: [] }), blocks };
}

function blocksFor({ code, severity, meaning, example, blindSpots }: ExplainReport["codes"][number]): Block[] {
  return [
    { is: "heading", text: `${code} (${severity})` },
    { is: "text", text: meaning },
    { is: "heading", text: "Example" },
    { is: "table", columns: ["", ""], rows: example.map((line) => [line[0]!, line.slice(1)]) },
    { is: "heading", text: "Blind spots" },
    { is: "text", text: blindSpots },
  ];
}
