/** Line coverage from lcov, Cobertura, JaCoCo, Istanbul's JSON and Go's profiles. */
import { remember } from "../report/collections.ts";
import { HoldfastError } from "../report/error.ts";
import { childrenOf, type Element, findAll, parseXml } from "./xml.ts";

const MAX_BLOCK_LINES = 100_000;

export class Coverage {
  /** By file as the report names it, whether each line that can run did. */
  readonly files = new Map<string, Map<number, boolean>>();
  /** The folders that relative names may start from. */
  readonly roots: string[] = [];
  readonly branches = { covered: 0, total: 0 };

  add(file: string, line: number, ran: boolean): void {
    if (!Number.isInteger(line)) return;
    const lines = remember(this.files, file, () => new Map<number, boolean>());
    lines.set(line, ran || (lines.get(line) ?? false));
  }

  addBranches(covered: number, total: number): void {
    this.branches.covered += covered;
    this.branches.total += total;
  }

  lines(wanted: (file: string, line: number) => boolean = () => true): { covered: number; total: number } {
    const tally = { covered: 0, total: 0 };
    for (const [file, lines] of this.files) {
      for (const [line, ran] of lines) {
        if (!wanted(file, line)) continue;
        tally.total++;
        if (ran) tally.covered++;
      }
    }
    return tally;
  }
}

/** The format is told from the content. */
export function parseCoverage(name: string, content: string): Coverage {
  const [text, coverage] = [content.trim(), new Coverage()];
  const xml = text.startsWith("<") ? parseXml(name, text) : undefined;
  if (xml?.name === "coverage" && childrenOf(xml, "packages").length > 0) readCobertura(xml, coverage);
  else if (xml?.name === "report") readJacoco(xml, coverage);
  else if (text.startsWith("{")) readIstanbul(name, text, coverage);
  else if (text.startsWith("mode:")) readGo(text, coverage);
  else if (/^(SF|TN):/m.test(text)) readLcov(text, coverage);
  else if (text !== "") throw new HoldfastError(`${name} is not an lcov, Cobertura, JaCoCo, Istanbul or Go report.`);
  return coverage;
}

function readLcov(text: string, coverage: Coverage): void {
  let file = "";
  for (const line of text.split("\n").map((raw) => raw.trim())) {
    const fields = line.slice(line.indexOf(":") + 1).split(",");
    if (line.startsWith("SF:")) file = line.slice(3);
    else if (line.startsWith("DA:")) coverage.add(file, Number(fields[0]), Number(fields[1]) > 0);
    else if (line.startsWith("BRDA:")) coverage.addBranches(Number(fields.at(-1)) > 0 ? 1 : 0, 1);
  }
}

function readCobertura(root: Element, coverage: Coverage): void {
  for (const source of findAll(root, "source")) coverage.roots.push(source.text.trim());
  for (const owner of findAll(root, "class")) {
    const file = owner.attributes.filename ?? "";
    // Each method repeats its own lines.
    for (const { attributes } of childrenOf(owner, "lines").flatMap(({ children }) => children)) {
      coverage.add(file, Number(attributes.number), Number(attributes.hits) > 0);
      const branches = /\((\d+)\/(\d+)\)/.exec(attributes["condition-coverage"] ?? "");
      if (branches) coverage.addBranches(Number(branches[1]), Number(branches[2]));
    }
  }
}

function readJacoco(root: Element, coverage: Coverage): void {
  for (const folder of findAll(root, "package")) {
    for (const source of childrenOf(folder, "sourcefile")) {
      const file = [folder.attributes.name, source.attributes.name].filter(Boolean).join("/");
      for (const { attributes } of childrenOf(source, "line")) {
        const { nr, ci, cb = 0, mb = 0 } = attributes;
        coverage.add(file, Number(nr), Number(ci) > 0);
        coverage.addBranches(Number(cb), Number(cb) + Number(mb));
      }
    }
  }
}

interface IstanbulFile {
  statementMap: Record<string, { start: { line: number } }>;
  s: Record<string, number>;
  b: Record<string, number[]>;
}

function readIstanbul(name: string, text: string, coverage: Coverage): void {
  try {
    for (const [file, { statementMap, s, b }] of Object.entries<IstanbulFile>(JSON.parse(text))) {
      for (const [id, { start }] of Object.entries(statementMap)) coverage.add(file, start.line, s[id]! > 0);
      for (const hits of Object.values(b).flat()) coverage.addBranches(hits > 0 ? 1 : 0, 1);
    }
  } catch {
    throw new HoldfastError(`${name} is not Istanbul's coverage-final.json.`);
  }
}

function readGo(text: string, coverage: Coverage): void {
  for (const [, file, from, to, hits] of text.matchAll(/^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)\r?$/gm)) {
    const last = Math.min(Number(to), Number(from) + MAX_BLOCK_LINES);
    for (let line = Number(from); line <= last; line++) coverage.add(file!, line, Number(hits) > 0);
  }
}
