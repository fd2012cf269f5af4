/** From changed code back to the functions that run it. */
import { declarationsOf, functionIn } from "../change/shape.ts";
import { nameable, overriddenBy } from "../graph/family.ts";
import type { CodeSymbol, Edge, Graph } from "../graph/graph.ts";
import type { Node } from "../languages/code.ts";
import { Manner, Trait } from "../languages/facts.ts";
import { operandsOf } from "../languages/walk.ts";
import { append, remember } from "../report/collections.ts";

/** A user of some code. Without an edge, it holds the code or is overridden by it. */
interface Use {
  user: CodeSymbol;
  edge?: Edge;
  overridden?: boolean;
}

export interface Path {
  symbol: CodeSymbol;
  /** The next step towards the changed code. */
  next?: Path;
  /** Only private helpers, constants and delegation lie on the way. */
  near: boolean;
}

const NOT_RUN = new Set<Edge["kind"]>(["imports", "re-exports", "uses-type", "implements"]);
const CONSTANTS = new Set<CodeSymbol["kind"]>(["variable", "property", "enum", "enum_variant"]);
/** The languages in which a member is hidden unless it says otherwise. */
const MARKS_PUBLIC_MEMBERS = /\.(go|rs|java)$/;

export class Users {
  private readonly uses = new Map<CodeSymbol, Use[]>();
  private readonly delegates = new Map<CodeSymbol, boolean>();

  private constructor(
    private readonly graph: Graph,
    private readonly isWatched: (symbol: CodeSymbol) => boolean,
  ) {}

  /** Gathers all that leads to any of `seeds`, with one pass over the graph for each step of distance. */
  static async of(
    graph: Graph,
    seeds: readonly CodeSymbol[],
    isProduction: (path: string) => boolean,
    isWatched: (symbol: CodeSymbol) => boolean,
  ): Promise<Users> {
    const users = new Users(graph, isWatched);
    const seen = new Set(seeds);
    const files = new Map<string, boolean>();
    for (let level = [...seen]; level.length > 0;) {
      const next: CodeSymbol[] = [];
      const add = (symbol: CodeSymbol, use: Use): void => {
        const { user } = use;
        if (user.index === 0 || user.kind === "namespace" || user.traits & Trait.Test) return;
        if (!remember(files, user.file, () => isProduction(user.file))) return;
        append(users.uses, symbol, use);
        if (!seen.has(user)) next.push(user);
        seen.add(user);
      };
      for (const edge of graph.edgesTo(level))
        if (!NOT_RUN.has(edge.kind) && !(edge.manner & Manner.TypeOnly))
          add(edge.to, { user: nameable(edge.from), edge });
      for (const symbol of level) for (const use of holdersOf(graph, symbol)) add(symbol, use);
      level = next;
    }
    await graph.prepare([
      ...new Set([...seen].filter((symbol) => makesOneCall(graph, symbol)).map(({ file }) => file)),
    ]);
    return users;
  }

  /** A shortest path from each user of `changed`, itself included. A near path is preferred to a shorter one. */
  pathsTo(changed: CodeSymbol): Path[] {
    const paths = new Map<CodeSymbol, Path>([[changed, { symbol: changed, near: true }]]);
    for (const near of [true, false]) {
      for (const next of paths.values()) {
        for (const use of this.uses.get(next.symbol) ?? []) {
          if (!paths.has(use.user) && (!near || this.isBehind(next.symbol, use)))
            paths.set(use.user, { symbol: use.user, next, near });
        }
      }
    }
    return [...paths.values()];
  }

  /** Whether the symbol is, in effect, part of its user. */
  private isBehind(symbol: CodeSymbol, { user, edge, overridden }: Use): boolean {
    if (overridden) return this.isWatched(symbol.parent!) || this.isPrivate(symbol.parent!, user);
    if (!edge) return true;
    if (edge.resolution !== "resolved") return false;
    if (CONSTANTS.has(symbol.kind) || edge.kind === "extends" || this.isPrivate(symbol, user)) return true;
    return edge.kind === "calls" && remember(this.delegates, user, () => onlyDelegates(this.graph, user));
  }

  private isPrivate(symbol: CodeSymbol, user: CodeSymbol): boolean {
    const { traits, parent, file } = symbol;
    if (traits & Trait.Private) return true;
    const isMarked = parent?.index === 0 || MARKS_PUBLIC_MEMBERS.test(file);
    if (isMarked) return !(traits & (Trait.Exported | Trait.Default)) && overriddenBy(this.graph, symbol).length === 0;
    return parent?.kind === "class" && file === user.file && this.isPrivate(parent, user);
  }
}

/** What runs or holds a symbol without naming it. */
function holdersOf(graph: Graph, symbol: CodeSymbol): Use[] {
  const { parent, traits, name, file, kind } = symbol;
  const constructs = parent?.kind === "class" && name === graph.languageOf(file)?.rules.constructorName;
  if (parent && (constructs || traits & Trait.Field || kind === "enum_variant")) return [{ user: parent }];
  return overriddenBy(graph, symbol).map((user) => ({ user, overridden: true }));
}

function makesOneCall(graph: Graph, symbol: CodeSymbol): boolean {
  return graph.edgesFrom(symbol).filter(({ kind }) => kind === "calls").length === 1;
}

/** Whether a function only hands its parameters to another, and returns the result. */
function onlyDelegates(graph: Graph, symbol: CodeSymbol): boolean {
  if (!makesOneCall(graph, symbol)) return false;
  const bodies = declarationsOf(graph, symbol).flatMap((node) => functionIn(node)?.body ?? []);
  const statements = bodies.flatMap(({ body }) => body).filter(({ kind }) => kind !== "literal");
  const call = statements.length === 1 ? bare(statements[0]) : undefined;
  return call?.kind === "call" && call.args.every((argument) => isPassedOn(bare(argument)));
}

function isPassedOn(node: Node | undefined): boolean {
  return node?.kind === "self" || (node?.kind === "name" && node.binding?.scope.kind === "function");
}

/** A value without what only carries it. */
function bare(node: Node | undefined): Node | undefined {
  if (node?.kind === "return" || node?.kind === "pair") return bare(node.value);
  const inner = operandsOf(node, "await") ?? operandsOf(node, "...") ?? operandsOf(node, "**");
  return inner ? bare(inner[0]) : node;
}

/** The symbols from a user to the changed code. */
export function stepsOf(path: Path): CodeSymbol[] {
  const steps: CodeSymbol[] = [];
  for (let step: Path | undefined = path; step; step = step.next) steps.push(step.symbol);
  return steps;
}
