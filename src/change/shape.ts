/** What a symbol's code says, without its formatting, its comments and the names of its locals. */
import type { CodeSymbol, Graph } from "../graph/graph.ts";
import type { Binding } from "../languages/binder/scope.ts";
import type { Func, Member, Name, Node } from "../languages/code.ts";
import { Trait } from "../languages/facts.ts";
import { partsOf, spelling } from "../languages/walk.ts";

/** A word of code. A name that is bound keeps its declaration, so that it can be followed through a rename. */
export type Token = string | CodeSymbol;

/** Gives the node to spell in place of another, or nothing to leave it out. */
export type Rewrite = (node: Node) => Node | undefined;

export interface Shape {
  signature: Token[];
  body: Token[];
}

const HOLDS_MEMBERS = new Set<CodeSymbol["kind"]>(["module", "namespace", "class", "interface", "enum"]);
/** Where a declaration is visible from is part of neither its signature nor its body. */
const VISIBILITY = Trait.Exported | Trait.Default | Trait.Private;

/** Spells nodes of one file as tokens. Locals are numbered in the order in which they appear. */
export class Speller {
  private readonly locals = new Map<Binding, string>();

  constructor(
    private readonly graph: Graph,
    private readonly path: string,
    private readonly rewrite: Rewrite = (node) => node,
  ) {}

  spell(nodes: readonly (Node | undefined)[], tokens: Token[] = []): Token[] {
    for (const written of nodes) {
      const node = written && this.rewrite(written);
      if (!written) tokens.push("-");
      else if (node) {
        tokens.push(this.wordFor(node));
        const parts = partsOf(node);
        if (parts.length > 0) this.spell(parts, tokens).push(")");
      }
    }
    return tokens;
  }

  private wordFor(node: Node): Token {
    switch (node.kind) {
      case "name":
        return this.localName(node) ?? this.reference(node);
      case "member":
        return this.reference(node);
      case "literal":
        return typeof node.value === "string" ? `"${node.value}` : `=${node.value}`;
      case "operation":
      case "assign":
        return `${node.kind} ${node.operator}`;
      case "call":
        return `${node.construct ? "new" : "call"} ${node.typeArgs.length}`;
      case "pair":
      case "export":
        return `${node.kind} ${node.name}`;
      case "function":
      case "type":
      case "variable":
      case "parameter":
        return `${node.kind} ${node.traits & ~VISIBILITY & ~Trait.Arrow}`;
      case "load":
        return `load ${node.specifier}`;
      case "import":
      case "re-export":
        return `${node.kind} ${node.specifier} ${node.names.map(({ name, as }) => (node.kind === "import" ? name : `${name}:${as}`)).sort()}`;
      default:
        return node.kind;
    }
  }

  private localName({ binding }: Name): string | undefined {
    const isLocal =
      binding && !binding.imported && (binding.scope.kind === "function" || binding.scope.kind === "block");
    if (!isLocal) return undefined;
    if (!this.locals.has(binding)) this.locals.set(binding, `$${this.locals.size}`);
    return this.locals.get(binding);
  }

  private reference(node: Name | Member): Token {
    const edge = this.graph.edgeOf(this.path, node.reference);
    if (node.kind === "member")
      return edge?.resolution === "resolved" && edge.to!.name === node.name ? edge.to! : `.${node.name}`;
    if (edge?.resolution === "resolved") return edge.to!;
    return edge?.resolution === "external" ? edge.name : node.name;
  }
}

/** The nodes that declare a symbol; for a file, its statements. */
export function declarationsOf(graph: Graph, symbol: CodeSymbol): readonly Node[] {
  const source = graph.source(symbol.file);
  return symbol.index === 0 ? source.program.body : (source.declarations[symbol.index] ?? []);
}

/** The function that a declaration is or holds. */
export function functionIn(node: Node | undefined): Func | undefined {
  if (!node || node.kind === "function") return node;
  return "value" in node && typeof node.value === "object" && node.value?.kind === "function" ? node.value : undefined;
}

/** The implementation of a function or method. */
export function functionOf(graph: Graph, symbol: CodeSymbol): Func | undefined {
  return symbol.index === 0
    ? undefined
    : declarationsOf(graph, symbol)
        .map(functionIn)
        .findLast((func) => func?.body);
}

/** With `whole`, a type's members count as its body. Otherwise each has its own shape. */
export function shapeOf(graph: Graph, symbol: CodeSymbol, whole: boolean = false): Shape {
  const members =
    whole || !HOLDS_MEMBERS.has(symbol.kind)
      ? []
      : graph.symbolsIn(symbol.file).filter((other) => other.parent === symbol && !(other.traits & Trait.Local));
  const apart = new Set(members.flatMap((member) => declarationsOf(graph, member)));
  const speller = new Speller(graph, symbol.file, (node) => (apart.has(node) ? undefined : node));
  const shape: Shape = { signature: [], body: [] };
  const nodes = declarationsOf(graph, symbol);
  if (symbol.index === 0) {
    const isImport = (node: Node): boolean => node.kind === "import" || node.kind === "re-export";
    shape.signature = speller
      .spell(nodes.filter((node) => node.kind === "re-export" || node.kind === "export"))
      .map(wordOf)
      .sort();
    shape.body = [
      ...speller.spell(nodes.filter(isImport)).sort(),
      ...speller.spell(nodes.filter((node) => !isImport(node))),
    ];
    return shape;
  }
  const { namedArguments } = graph.languageOf(symbol.file)!.rules;
  for (const node of nodes) addDeclaration(shape, node, speller, namedArguments);
  return shape;
}

function addDeclaration({ signature, body }: Shape, node: Node, speller: Speller, namedArguments: boolean): void {
  const func = functionIn(node);
  if (node.kind === "variable") speller.spell([...node.decorators, node.type].filter(Boolean), signature);
  if (func) {
    signature.push(`function ${func.traits & ~VISIBILITY & ~Trait.Arrow}`);
    if (namedArguments) signature.push(...func.params.map(({ target }) => spelling(target)));
    speller.spell([...func.decorators, ...func.typeParams, ...func.params, func.returns], signature);
    speller.spell([func.body], body);
  } else if (node.kind === "type") {
    speller.spell([...node.decorators, ...node.typeParams, ...node.bases, ...node.implemented], signature);
    speller.spell(node.members, body);
  } else if (node.kind === "variable" || node.kind === "assign" || node.kind === "export" || node.kind === "pair") {
    if (node.kind === "variable" && node.traits & Trait.Optional) signature.push("optional");
    speller.spell([node.value], body);
  } else if (node.kind === "parameter") {
    speller.spell([node.type], signature);
  }
}

/** A token as plain text, in which a declaration is only its name. */
export function wordOf(token: Token): string {
  return typeof token === "string" ? token : `@${token.name}`;
}
