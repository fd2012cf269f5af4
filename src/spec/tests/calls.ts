/** The production code that a test calls, and the calls that lead nowhere known. */
import { nameable } from "../../graph/family.ts";
import type { CodeSymbol, Edge, Graph } from "../../graph/graph.ts";
import type { Node } from "../../languages/code.ts";
import { Trait } from "../../languages/facts.ts";
import { spelling, walk } from "../../languages/walk.ts";
import { append, groupBy, remember } from "../../report/collections.ts";
import { clip } from "../../report/words.ts";
import type { TestCase } from "../../testing/model.ts";
import { spineOf, subterms, type Term } from "../../testing/terms/term.ts";
import type { Call, Generated, TestRecord, Unresolved } from "./record.ts";

/** Functions that call, or fetch, another by a name given as a value. */
const REFLECTION =
  /^(apply|Kernel\.apply|:?erlang\.apply|Reflect\.apply|eval|getattr)$|\.(get(Declared)?Method|MethodByName)$/;

function isFunction({ kind, traits }: CodeSymbol): boolean {
  return kind === "function" || kind === "method" || (traits & Trait.Getter) !== 0;
}

/** What a call runs: its callee or, for a method from outside, the project's value on which it is called. */
function targetOf(callee: Term): CodeSymbol | undefined {
  const symbol = spineOf(callee).find((term) => term.symbol)?.symbol;
  if (!symbol) return undefined;
  const isCallable = symbol === callee.symbol && (symbol.kind === "class" || symbol.kind === "property");
  return isFunction(symbol) || isCallable || symbol.kind === "variable" ? symbol : undefined;
}

export class CallReader {
  private readonly edges = new Map<string, Map<number, Edge[]>>();
  private readonly unresolved = new Map<string, Map<number, (Unresolved | Generated)[]>>();

  constructor(private readonly graph: Graph) {}

  read(test: TestCase): Pick<TestRecord, "calls" | "unresolved" | "generated"> {
    const unbound = inSpans(test, (file) => this.unresolvedIn(file));
    const generated = unbound.filter((call) => "macros" in call);
    const macros = generated.flatMap(({ macros: ids, file, line, name }) =>
      ids.map((id) => ({ id, file, line, via: name })),
    );
    return {
      calls: [...this.callsOf(test), ...macros],
      unresolved: unbound.filter((call) => "open" in call),
      generated,
    };
  }

  private callsOf(test: TestCase): Call[] {
    // Values made by a group's own code are in no span, but the test's terms say where they came from.
    const terms = subterms([...test.calls.values(), ...test.assertions.map(({ predicate }) => predicate)]);
    const called = terms.flatMap(({ kind, parts }) => (kind === "call" && targetOf(parts[0]!)) || []);
    const sites = groupBy(
      inSpans(test, (file) => this.edgesIn(file)),
      ({ to }) => to,
    );
    return [...new Set([...[...test.uses].filter(isFunction), ...called])].map((symbol) => {
      const edges = sites.get(symbol) ?? [];
      const edge = edges.find(({ resolution }) => resolution === "resolved") ?? edges[0];
      if (!edge) return { id: symbol.id, file: test.file, line: test.line };
      const from = nameable(edge.from);
      return {
        id: symbol.id,
        file: from.file,
        line: edge.line,
        via: from !== test.symbol && isFunction(from) ? from.name : undefined,
        uncertain: edge.resolution !== "resolved" || undefined,
      };
    });
  }

  /** If the node names a module that takes in macros with `use`: the ids of those that the project declares. */
  private macrosOf(file: string, node: Node): string[] | undefined {
    const { graph } = this;
    const module = "reference" in node ? graph.edgeOf(file, node.reference)?.to : undefined;
    if (module?.kind !== "namespace") return undefined;
    const isUse = ({ kind, line }: Edge): boolean =>
      kind === "imports" && /^\s*use[ (][A-Z]/.test(graph.snapshot.lines(module.file)[line - 1] ?? "");
    const used = graph.edgesIn(module.file).filter((edge) => edge.from === module && isUse(edge));
    const macros = used.flatMap(({ to }) =>
      graph.symbolsIn(to?.file ?? "").filter(({ parent, name }) => parent === to && name === "__using__"),
    );
    return used.length > 0 ? macros.map(({ id }) => id) : undefined;
  }

  private edgesIn(file: string): Map<number, Edge[]> {
    return remember(this.edges, file, () => groupBy(this.graph.edgesIn(file), ({ line }) => line));
  }

  private unresolvedIn(file: string): Map<number, (Unresolved | Generated)[]> {
    return remember(this.unresolved, file, () => {
      const { program, lines, text } = this.graph.source(file);
      const found = new Map<number, (Unresolved | Generated)[]>();
      const visit = (node: Node): void => {
        if (node.kind !== "call") return;
        const { callee } = node;
        const isOpen = callee.kind === "index" || REFLECTION.test(spelling(callee));
        const edge = "reference" in callee ? this.graph.edgeOf(file, callee.reference) : undefined;
        const isLost = edge?.resolution === "unknown" || edge?.resolution === "dangling";
        if (!isLost && (!isOpen || edge?.to || callee.kind === "call")) return;
        const name = "name" in callee ? callee.name : clip(text.slice(callee.start, callee.end), 60);
        const line = lines.at(callee.end - 1);
        const macros = callee.kind === "member" && !isOpen ? this.macrosOf(file, callee.object) : undefined;
        append(found, line, {
          file,
          line,
          name,
          ...(macros ? { macros } : { open: isOpen || callee.kind === "name" }),
        });
      };
      for (const statement of program.body) walk(statement, visit);
      return found;
    });
  }
}

/** What stands on the lines that run for a test. */
function inSpans<T>({ spans }: TestCase, byLine: (file: string) => ReadonlyMap<number, T[]>): T[] {
  const found = new Set<T>();
  for (const { file, line, endLine } of spans) {
    const items = byLine(file);
    for (let at = line; at <= endLine && items.size > 0; at++) for (const item of items.get(at) ?? []) found.add(item);
  }
  return [...found];
}
