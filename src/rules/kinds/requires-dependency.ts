import { withMembers } from "../../graph/family.ts";
import { type CodeSymbol, type Edge, isBound } from "../../graph/graph.ts";
import { Trait } from "../../languages/facts.ts";
import { once, remember } from "../../report/collections.ts";
import { importDoubts } from "../doubts.ts";
import { from, only, to } from "../fields.ts";
import { defineKind, type Doubt, type Violation, violationAt } from "../kind.ts";
import { writesDots } from "../matchers.ts";
import type { Scene } from "../scene.ts";
import { isEntryPoint, productionFiles, subjectsIn } from "../subjects.ts";
import { quoted } from "../words.ts";

export const requiresDependency = defineKind({
  fields: { from, to, only },
  check(rule, scene) {
    const inScope = scene.within(rule.from, [...rule.except, ...rule.to]);
    const search = new Search(scene, rule.to);
    const watched = new Set(scene.watched());
    const [violations, doubts]: [Violation[], Doubt[]] = [[], importDoubts(scene, inScope)];
    const unread = new Set(doubts.map(({ file }) => file));
    const files = productionFiles(scene, (path) => inScope(path) && !scene.graph.problemOf(path) && !unread.has(path));
    for (const symbol of files.flatMap((path) => subjectsOf(scene, path, rule.only))) {
      const reached = search.reaches(symbol);
      if (reached === true) continue;
      if (reached && watched.has(symbol.file))
        doubts.push({
          file: reached.from.file,
          line: reached.line,
          why: `${reached.name} may lead to ${quoted(rule.to)}`,
        });
      if (reached) continue;
      const name = scene.nameOf(symbol);
      violations.push(
        violationAt(symbol, () => ({
          message: `${name} reaches nothing in ${quoted(rule.to)}.`,
          fix: `Have ${name} use ${quoted(rule.to)}.`,
        })),
      );
    }
    return { violations, doubts };
  },
});

/** Each exported function and class. A file that has none answers as a whole, unless it holds only types or nothing. */
function subjectsOf(scene: Scene, path: string, kinds: CodeSymbol["kind"][] | undefined): CodeSymbol[] {
  const subjects = subjectsIn(scene, [path], kinds, isEntryPoint);
  if (kinds || subjects.length > 0) return subjects;
  const runs = scene.graph.edgesIn(path).some(({ kind }) => kind === "calls" || kind === "instantiates");
  const [file, ...declared] = scene.graph.symbolsIn(path);
  const holdsValues = declared.some(
    ({ kind, traits }) => (kind === "variable" || kind === "function") && traits & Trait.Exported,
  );
  return runs || holdsValues ? [file!] : [];
}

class Search {
  private readonly succeeded = new Set<CodeSymbol>();
  private readonly edges = new Map<CodeSymbol, Edge[]>();
  private readonly targetNames = once(() => {
    const files = this.scene.graph.files().filter(this.scene.matchers.files(this.globs));
    return new Set(files.flatMap((path) => this.scene.graph.symbolsIn(path).map(({ name }) => name)));
  });

  constructor(
    private readonly scene: Scene,
    private readonly globs: readonly string[],
  ) {}

  /** True if a chain of references leads to the target; else an unbound reference that might, if there is one. */
  reaches(start: CodeSymbol): true | Edge | undefined {
    const { matchers, links } = this.scene;
    if (start.index === 0 && links.dependencies(start.file).some(matchers.targets(this.globs, links))) return true;
    const isTarget = matchers.files(this.globs);
    const seen = new Set([start]);
    let doubt: Edge | undefined;
    for (const symbol of seen) {
      for (const edge of this.edgesOf(symbol)) {
        const { resolution, name, from: user } = edge;
        const arrives = isBound(edge)
          ? isTarget(edge.to.file) || this.succeeded.has(edge.to)
          : resolution === "external" &&
            !name.startsWith(":") &&
            matchers.packages(this.globs, writesDots(user.file))(name.split(":")[0]!);
        if (arrives) return this.succeeded.add(start) && true;
        if (isBound(edge) && edge.to.index > 0) seen.add(edge.to);
        if (resolution === "unknown" && this.targetNames().has(name)) doubt ??= edge;
      }
    }
    return doubt;
  }

  private edgesOf(symbol: CodeSymbol): Edge[] {
    const { graph } = this.scene;
    return remember(this.edges, symbol, () => withMembers(graph, symbol).flatMap((member) => graph.edgesFrom(member)));
  }
}
