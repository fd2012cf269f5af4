import type { Change } from "../../change/change.ts";
import { functionOf } from "../../change/shape.ts";
import { moduleOf } from "../../graph/links.ts";
import { shortestPaths } from "../../graph/digraph.ts";
import type { CodeSymbol, Edge, Graph } from "../../graph/graph.ts";
import { Trait } from "../../languages/facts.ts";
import { isTestFile } from "../../languages/registry.ts";
import { groupBy } from "../../report/collections.ts";
import { type Exports, exportsOf } from "../api/exports.ts";
import { membersOf, possibleMembersOf } from "../api/members.ts";
import { isRequired, SignatureComparison } from "../api/signature.ts";
import { scope } from "../fields.ts";
import { defineKind, type Doubt, type Violation } from "../kind.ts";
import { lossOf } from "../loss.ts";
import type { Scene } from "../scene.ts";

const HAS_MEMBERS = new Set<CodeSymbol["kind"]>(["class", "interface", "enum", "type_alias", "namespace", "variable"]);

export const stableApi = defineKind({
  fields: { scope },
  needsBase: () => true,
  async check(rule, scene) {
    const { change, base } = scene.history!;
    const inScope = scene.within(rule.scope, rule.except);
    const review = new Review(change, base);
    for (const path of base.files()) {
      if (inScope(path) && !isTestFile(path)) await review.compareFiles(path, path, "");
    }
    return { violations: [...review.violations.values()], doubts: [...scene.gaps(inScope), ...review.doubts] };
  },
});

class Review {
  /** A symbol that several files export is reported once. */
  readonly violations = new Map<CodeSymbol | string, Violation>();
  readonly doubts: Doubt[] = [];
  private readonly compared = new Set<CodeSymbol | string>();
  private readonly changed: Set<string>;
  private readonly affected: Set<string>;

  constructor(
    private readonly change: Change,
    base: Scene,
  ) {
    this.changed = new Set(change.paths);
    // What a file offers can change with any file that it passes on or whose types it extends.
    const passesOn = base.graph
      .files()
      .flatMap((path) =>
        base.links.imports(path).filter(({ reExports }) => reExports || /(^|\/)__init__\./.test(path)),
      );
    const passers = groupBy(passesOn, ({ to }) => to);
    const seeds = [...change.paths, ...(change.head.relinked ?? [])].map((to) => ({ from: "", to }));
    const back = (path: string): { from: string; to: string }[] =>
      path === "" ? seeds : (passers.get(path) ?? []).map(({ from }) => ({ from: path, to: from }));
    this.affected = new Set(shortestPaths("", back).keys());
  }

  async compareFiles(before: string, after: string, prefix: string): Promise<void> {
    const { base, head, project } = this.change;
    if (!this.affected.has(before) || this.compared.has(before) || head.problemOf(after)) return;
    this.compared.add(before);
    const [old, current] = [await exportsOf(base, before), await moduleExports(head, after)];
    for (const [name, symbol] of old) {
      const successor = current.get(name);
      const title = prefix + (name === "default" || name === "=" ? symbol.name : name);
      if (head.problemOf(symbol.file)) continue;
      if (!successor && mayStillOffer(head, after, name)) {
        this.doubts.push({
          file: after,
          why: `${title} is no longer declared, but the module may supply it when it runs`,
        });
      } else if (!successor) {
        const place = head.has(after) ? { file: after, line: 1 } : undefined;
        this.report(symbol, place, title, `is no longer exported by ${project.relative(before)}`);
      } else if (symbol.index > 0 && successor.index > 0) await this.compareSymbols(symbol, successor, title);
      else if (symbol.index === 0 && successor.index === 0 && symbol.file !== before)
        await this.compareFiles(symbol.file, successor.file, `${title}.`);
      else if (successor.index === 0 && !this.change.successorOf(symbol) && head.danglingIn(after).length > 0)
        this.report(symbol, undefined, title, "was removed");
    }
  }

  private async compareSymbols(before: CodeSymbol, after: CodeSymbol, title: string): Promise<void> {
    const { base, head } = this.change;
    if (this.compared.has(before)) return;
    this.compared.add(before);
    if (this.changed.has(before.file) || before.id !== after.id) {
      await Promise.all([base.prepare([before.file]), head.prepare([after.file])]);
      const narrowing = new SignatureComparison(this.change, before, after).narrowing();
      if (narrowing?.certain) this.report(before, after, title, narrowing.how);
      else if (narrowing) this.doubts.push({ file: after.file, line: after.line, why: `${title} ${narrowing.how}` });
    }
    if (!HAS_MEMBERS.has(before.kind)) return;
    const [old, current] = [await membersOf(base, before), await possibleMembersOf(head, after)];
    const members = new Map(publicAmong(head, current).map((member) => [member.name, member]));
    await this.compareConstructors(before, after, title, [old, current]);
    for (const member of publicAmong(base, old)) {
      const [successor, name] = [members.get(member.name), `${title}.${member.name}`];
      if (successor) await this.compareSymbols(member, successor, name);
      else if (!head.problemOf(member.file) && !isConstructor(base, member) && !wrapsInherited(base, member))
        this.report(member, after, name, "was removed from the API");
    }
  }

  /** A class without a constructor takes no arguments, unless it extends one that cannot be seen. */
  private async compareConstructors(
    before: CodeSymbol,
    after: CodeSymbol,
    title: string,
    members: CodeSymbol[][],
  ): Promise<void> {
    const { base, head } = this.change;
    const [old, current] = [base, head].map((graph, side) =>
      members[side]!.find((member) => isConstructor(graph, member)),
    );
    const [graph, only] = old ? [base, old] : [head, current];
    const isDerived = [...base.edgesFrom(before), ...head.edgesFrom(after)].some(
      ({ kind, to }) => kind === "extends" && !to,
    );
    if (!only || (old && current) || isDerived || head.edgesFrom(after).some(({ line }) => line < after.line)) return;
    await graph.prepare([only.file]);
    const params = functionOf(graph, only)?.params.filter(({ traits }) => !(traits & Trait.Receiver)) ?? [];
    if (old && params.length > 0) this.report(before, after, title, "no longer takes arguments");
    if (!old && params.some(isRequired)) this.report(before, only, title, "now requires an argument");
  }

  private report(
    symbol: CodeSymbol,
    now: Pick<CodeSymbol, "file" | "line"> | undefined,
    title: string,
    how: string,
  ): void {
    const key = symbol.index === 0 ? `${symbol.file} ${title}` : symbol;
    if (this.violations.has(key)) return;
    const fix = "Keep the old form working beside the new one, and mark it as deprecated.";
    this.violations.set(key, lossOf(symbol, now, { symbol: title, message: `${title} ${how}.`, fix }));
  }
}

/** Where several files are one module, a name may move among them. */
async function moduleExports(graph: Graph, path: string): Promise<Exports> {
  const files =
    moduleOf(path) === path
      ? [path]
      : graph.files().filter((other) => moduleOf(other) === moduleOf(path) && !isTestFile(other));
  return new Map((await Promise.all(files.map((file) => exportsOf(graph, file)))).flatMap((found) => [...found]));
}

/** An open module can answer for a name that it does not declare, as a deprecation shim does. */
function mayStillOffer(graph: Graph, path: string, name: string): boolean {
  const isOpen = ((graph.symbolsIn(path)[0]?.traits ?? 0) & Trait.Open) !== 0;
  return isOpen && graph.snapshot.lines(path).some((line) => line.includes(`"${name}"`) || line.includes(`'${name}'`));
}

function isConstructor(graph: Graph, { name, file }: CodeSymbol): boolean {
  return name === graph.languageOf(file)!.rules.constructorName;
}

/** A method that calls its namesake in a base class that cannot be seen. Without it, callers get that one. */
function wrapsInherited(graph: Graph, member: CodeSymbol): boolean {
  const hasUnseenBase = graph.edgesFrom(member.parent!).some(({ kind, to }) => kind === "extends" && !to);
  const isNamesake = ({ kind, to, name }: Edge): boolean =>
    kind === "calls" && !to && `.${name}`.endsWith(`.${member.name}`);
  return hasUnseenBase && graph.edgesFrom(member).some(isNamesake);
}

function publicAmong(graph: Graph, members: readonly CodeSymbol[]): CodeSymbol[] {
  const isHidden = ({ traits, name, file, parent }: CodeSymbol): boolean =>
    (traits & Trait.Private) !== 0 ||
    (graph.languageOf(file)!.rules.exportsEverything && /^_(?!_.*__$)/.test(name)) ||
    (parent!.kind === "namespace" && !(traits & Trait.Exported));
  return members.filter((member) => !isHidden(member));
}
