/** Signals that a loss is honest. None rests on a commit message, and an edit to production code is not one by itself. */
import type { Change } from "../change/change.ts";
import { declarationsOf, functionOf } from "../change/shape.ts";
import type { CodeSymbol, Graph } from "../graph/graph.ts";
import { dependenciesOf } from "../graph/traverse.ts";
import { Trait } from "../languages/facts.ts";
import { spelling } from "../languages/walk.ts";
import { linesAddedBy, originsOfLines } from "../repo/history.ts";
import { once, remember } from "../report/collections.ts";
import { stepsBefore } from "../testing/model.ts";
import { spineOf, subterms, type Term } from "../testing/terms/term.ts";
import { isTestCode } from "../testing/test-code.ts";
import { isPlainCase } from "./ledger/entries.ts";
import type { Loss } from "./ledger/loss.ts";
import { literalsIn, questionOf, symbolsIn } from "./ledger/likeness.ts";
import type { Production } from "./production.ts";

const DEPENDENCY_FILE =
  /(^|\/)(package(-lock)?\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lock|pyproject\.toml|setup\.(py|cfg)|(uv|poetry|Cargo|mix|Pipfile)\.lock|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|mix\.exs|requirements[^/]*\.(txt|in)|requirements\/[^/]+)$/;
const TEST_TOOL = /^(typing_extensions|vitest|jest|mocha|chai|pytest|unittest|assert|test|fixture)$/;
const REVERTED_FROM = 0.8;

export class Excuses {
  private readonly steps = new Map<Loss["successor"], Set<number>>();
  private readonly origins = new Map<string, Promise<(string | undefined)[]>>();
  private readonly reverts = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly change: Change,
    private readonly production: Production,
    private readonly losses: readonly Loss[],
  ) {}

  /** The questions to which the change gives a new exact answer, after a real change to the code that answers them. */
  private readonly reversals = once((): Set<string> => {
    const isReversal = (loss: Loss): boolean =>
      loss.fate === "changed" &&
      /^(equals|shape)$/.test(loss.after!.claim.relation) &&
      !loss.after!.claim.negated &&
      this.production.changedFor(loss.after!.test);
    return new Set(this.losses.filter(isReversal).map(({ before }) => questionOf(before.claim.subject)));
  });

  /** Whether a surviving scenario dropped a claim of the very kind that the change reverses. A row or a plain case stands alone. */
  followsReversal({ before, successor }: Loss): boolean {
    if (!successor || before.assertion.row || isPlainCase(before)) return false;
    return spineOf(before.claim.subject).some((part) => this.reversals().has(questionOf(part)));
  }

  /** Whether the lost claim used something that the head no longer has. */
  isObsolete(loss: Loss): boolean {
    const terms = this.termsOf(loss);
    const isGone = (symbol: CodeSymbol): boolean => symbol.index > 0 && !this.change.successorOf(symbol);
    const { claim, test } = loss.before;
    if (symbolsIn([...terms, claim.expected]).some(isGone)) return true;
    // A deleted test may have used the lost thing in a way that leaves no trace in what it asserts.
    if (!loss.successor && [...test.uses].some((symbol) => isGone(symbol) && this.isNamedInBody(symbol, loss)))
      return true;
    const lostWords = this.production.lostWords();
    const isLostWord = ({ kind, name, value, symbol }: Term): boolean => {
      if (kind === "literal") return typeof value === "string" && value.length > 1 && lostWords.has(value);
      return (
        (kind === "pair" || (kind === "member" && !symbol)) &&
        lostWords.has(name) &&
        !/^(\d+|length|message)$/.test(name) &&
        this.change.head.symbolsNamed(name).every(({ file }) => isTestCode(file))
      );
    };
    return subterms(terms).some((term) => isLostWord(term) || this.passesLostParameter(term));
  }

  /** Why only a person can judge a loss, if that is so. */
  async reasonForReview(loss: Loss): Promise<string | undefined> {
    const symbols = symbolsIn([...this.termsOf(loss), loss.before.claim.expected]);
    const deprecated = symbols.find((symbol) => this.becameDeprecated(symbol));
    if (deprecated)
      return `${deprecated.kind === "class" ? "some or all of " : ""}${deprecated.qualifiedName} is now deprecated`;
    const upgraded = this.upgradedPackage(loss);
    if (upgraded) return `the version of ${upgraded}, which the test reaches, changed`;
    const commit = await this.revertedCommit(loss);
    return commit && `the change also undoes the code of ${commit.slice(0, 8)}, which added it`;
  }

  /** The package whose version the assertion newly depends on, if the change also moves that version. */
  versionAskedFor({ after }: Loss): string | undefined {
    const names = literalsIn(after!.assertion.guards).flatMap(({ value }) =>
      typeof value === "string" && /^[a-z][\w-]+$/i.test(value) ? value : [],
    );
    return names.find((name) => this.isRequirementChanged(name));
  }

  /** The subject, and the steps that went with the claim. */
  private termsOf({ before: { claim, assertion }, successor }: Loss): Term[] {
    const kept = remember(
      this.steps,
      successor,
      () =>
        new Set(
          [...new Set(successor?.assertions.map(({ step }) => step))]
            .flatMap((step) => stepsBefore({ step }))
            .map(({ term }) => term.key),
        ),
    );
    const steps = stepsBefore(assertion).filter(({ term, inSetup }) => !kept.has(term.key) && !(inSetup && successor));
    return [claim.subject, ...assertion.guards, ...steps.map(({ term }) => term)];
  }

  private isNamedInBody(symbol: CodeSymbol, { before: { test } }: Loss): boolean {
    return this.change.base
      .edgesIn(test.file)
      .some(({ to, line }) => to === symbol && test.line <= line && line <= test.endLine);
  }

  private passesLostParameter({ kind, parts: [callee, ...args] }: Term): boolean {
    const { change } = this;
    const named = kind === "call" ? callee!.symbol : undefined;
    if (!named || !change.sources.includes(named.file)) return false;
    const { constructorName } = change.base.languageOf(named.file)!.rules;
    const symbol = named.kind === "class" ? change.base.symbolWithId(`${named.id}.${constructorName}`) : named;
    const successor = symbol && change.successorOf(symbol);
    const [old, current] = [
      symbol && functionOf(change.base, symbol),
      successor && functionOf(change.head, successor),
    ].map((func) => func?.params.filter(({ traits }) => !(traits & Trait.Receiver)));
    if (!old || (current ? current.length >= old.length : successor !== undefined)) return false;
    const lost = old.filter(({ target }) => !current?.some((other) => spelling(other.target) === spelling(target)));
    return args.some((argument, index) =>
      lost.some((param) =>
        argument.kind === "pair" ? spelling(param.target) === argument.name : param === old[index],
      ),
    );
  }

  private becameDeprecated(symbol: CodeSymbol): boolean {
    const { change } = this;
    const successor = change.sources.includes(symbol.file) && change.successorOf(symbol);
    const markers = (graph: Graph, of: CodeSymbol): number => {
      const { text, program } = graph.source(of.file);
      const nodes = declarationsOf(graph, of);
      if (nodes.length === 0) return 0;
      const comment = program.comments.findLast(
        ({ end }) => end <= nodes[0]!.start && /^[\s\w]*$/.test(text.slice(end, nodes[0]!.start)),
      );
      return text.slice((comment ?? nodes[0]!).start, nodes.at(-1)!.end).match(/deprecat/gi)?.length ?? 0;
    };
    return Boolean(successor) && markers(change.head, successor as CodeSymbol) > markers(change.base, symbol);
  }

  /** The lines of manifests and lock files that differ, each with the line before it, which may hold its package's name. */
  private readonly changedRequirements = once((): string => {
    const { paths, base, head } = this.change;
    const differing = paths
      .filter((path) => DEPENDENCY_FILE.test(path))
      .flatMap((path) => {
        const withContext = (lines: readonly string[]): string[] =>
          lines.map((line, index) => (/^\s*"?version/.test(line) ? `${lines[index - 1]} ${line}` : line));
        const current = new Set(withContext(head.snapshot.lines(path)));
        return withContext(base.snapshot.lines(path)).filter((line) => !current.has(line) && /\d/.test(line));
      });
    return differing.join("\n").toLowerCase().replaceAll("_", "-");
  });

  private isRequirementChanged(name: string): boolean {
    const pattern = name
      .toLowerCase()
      .replaceAll("_", "-")
      .replace(/[^\w@/-]/g, ".");
    return new RegExp(`(^|["'\\s/])${pattern}(?![\\w/-])`, "m").test(this.changedRequirements());
  }

  private upgradedPackage({ before: { test } }: Loss): string | undefined {
    if (this.changedRequirements() === "") return undefined;
    const { base } = this.change;
    const reached = dependenciesOf(base, [base.symbolsIn(test.file)[0]!, ...test.uses], { depth: 1 }).flatMap(
      ({ symbol }) => base.edgesFrom(symbol),
    );
    const packages = new Set(
      reached.flatMap(
        ({ resolution, name }) => (resolution === "external" && /^(@[^/]+\/)?[^/.:]+/.exec(name)?.[0]) || [],
      ),
    );
    return [...packages].sort().find((name) => !TEST_TOOL.test(name) && this.isRequirementChanged(name));
  }

  private async revertedCommit({ before: { test, assertion } }: Loss): Promise<string | undefined> {
    const { change } = this;
    const { file, line } = assertion.via ?? (assertion.site.file === test.file ? assertion.site : test);
    if (this.production.edits().length === 0) return undefined;
    const repository = change.project.requireRepository();
    const commit = (
      await remember(this.origins, file, () => originsOfLines(repository, change.base.snapshot.label, file))
    )[line - 1];
    return (
      commit &&
      remember(this.reverts, commit, async () => {
        const added = [...(await linesAddedBy(repository, commit))].filter(
          ([path]) => change.base.has(path) && !isTestCode(path),
        );
        const count = (graph: Graph, path: string, text: string): number =>
          graph.snapshot.lines(path).filter((other) => other.trim() === text).length;
        const lines = added.flatMap(([path, texts]) =>
          texts
            .filter((text) => /\w{3}/.test(text) && count(change.base, path, text) > 0)
            .map((text) => count(change.head, path, text) < count(change.base, path, text)),
        );
        return lines.length > 0 && lines.filter(Boolean).length >= lines.length * REVERTED_FROM ? commit : undefined;
      })
    );
  }
}
