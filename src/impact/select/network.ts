/** Turns a graph into a network of what can run what. Where the graph is unsure, the network has the link. */
import { nameable, overriddenBy, supertypesOf, isInheritance } from "../../graph/family.ts";
import { type CodeSymbol, type Edge, type Graph, isBound } from "../../graph/graph.ts";
import { Manner, Trait } from "../../languages/facts.ts";
import { foldersAbove, joinPath } from "../../languages/paths.ts";
import { groupBy, remember } from "../../report/collections.ts";
import { isTestSymbol } from "../../testing/test-code.ts";
import { overlayEdges } from "../overlays.ts";
import * as known from "./conventions.ts";
import { type Computed, computedIn, stringsIn } from "./dynamic.ts";
import { link, point, type Point } from "./flow.ts";

const isImport = ({ kind }: Edge): boolean => kind === "imports" || kind === "re-exports";
const isCall = ({ kind }: Edge): boolean => kind === "calls" || kind === "instantiates";
const isType = ({ kind }: CodeSymbol): boolean => kind === "interface" || kind === "type_alias";
const isFunction = ({ kind, traits }: CodeSymbol): boolean =>
  kind === "function" || kind === "method" || (traits & (Trait.Getter | Trait.Setter)) !== 0;

/** The symbol that a local or a field of a literal counts as part of. */
export function holderOf(symbol: CodeSymbol): CodeSymbol {
  let holder = nameable(symbol);
  while (holder.traits & Trait.Field && holder.parent) holder = holder.parent;
  return holder;
}

export class Network {
  /** Reached by a test that can run code which no reference leads to. */
  readonly anything = point(undefined, "a process, browser or module that may run any code");
  /** The files that another one refers to. */
  readonly imported = new Set<string>();
  private readonly byName = point(undefined, "a module loaded by a computed name");
  private readonly symbols = new Map<CodeSymbol, Point>();
  private readonly starts = new Map<string, Point>();
  private readonly names = new Map<string, Point>();
  private readonly spelt = new Map<string, Point>();
  private readonly outsideBases = new Map<CodeSymbol, boolean>();
  private readonly nominal = new Map<CodeSymbol, boolean>();
  private readonly wholes = new Map<CodeSymbol, Point>();
  private readonly referenced = new Set<CodeSymbol>();
  private readonly followers = new Map<Edge, Edge | undefined>();

  /** The top-level code of `suites` is left to the tests that it belongs to. All files must be prepared. */
  constructor(
    readonly graph: Graph,
    private readonly suites: ReadonlySet<string>,
  ) {
    const files = graph.files();
    for (const path of files) this.addReferences(path);
    for (const { from, to } of overlayEdges(graph)) link(this.use(from), this.use(to));
    for (const path of files) {
      this.addLoading(path);
      for (const symbol of graph.symbolsIn(path).slice(1)) if (holderOf(symbol) === symbol) this.addSymbol(symbol);
    }
    this.addModules(files);
  }

  /** A symbol is used: a function runs, a value is read, a class has instances, a file's top-level code runs. */
  use(symbol: CodeSymbol): Point {
    const holder = holderOf(symbol);
    return remember(this.symbols, holder, () => point(holder));
  }

  /** A file's imports and declarations are evaluated. */
  start(path: string): Point {
    const file = this.graph.symbolsIn(path)[0]!;
    return this.suites.has(path) ? remember(this.starts, path, () => point(file)) : this.use(file);
  }

  /** Any member of a type or module may be used. */
  whole(owner: CodeSymbol): Point {
    return remember(this.wholes, owner, () => point(undefined, `any member of ${owner.name}`));
  }

  /** Some member of this name is used, on a receiver that may be of any type. */
  name(name: string): Point {
    return remember(this.names, name, () => point(undefined, `.${name}`));
  }

  isReferenced(symbol: CodeSymbol): boolean {
    return this.referenced.has(symbol);
  }

  /** Links `source` to all that a reference can run. */
  follow(source: Point, edge: Edge): void {
    const { resolution, name, from } = edge;
    if (resolution === "external") return this.followExternal(source, edge);
    if (!isBound(edge)) {
      if (isImport(edge) && edge.manner & Manner.WholeModule && isTestSymbol(from)) link(source, this.anything);
      return link(source, this.name(name));
    }
    const { to } = edge;
    if (this.isErased(edge)) return isType(to) && !isImport(edge) ? link(source, this.use(to)) : undefined;
    if (isImport(edge)) return link(source, this.use(this.graph.symbolsIn(to.file)[0]!));
    if (resolution !== "resolved" || (to.parent && to.parent.index > 0 && !this.isExact(to)))
      link(source, this.name(name));
    if (to.index === 0 && !this.picksMember(edge)) link(source, this.whole(to));
    // What a test file declares inside its groups is read where it stands.
    if (holderOf(to).index > 0 || to.file !== from.file) link(source, this.use(to));
  }

  /** Whether a reference to it runs it or an override. Any object may stand for a class without private members. */
  private isExact({ parent, traits, file }: CodeSymbol): boolean {
    if (traits & Trait.Field) return false;
    if (traits & (Trait.Local | Trait.Static | Trait.Private)) return true;
    const isPrivate = (other: CodeSymbol): boolean => other.parent === parent && (other.traits & Trait.Private) !== 0;
    return (
      known.ERASED_TYPES.test(file) && remember(this.nominal, parent!, () => this.graph.symbolsIn(file).some(isPrivate))
    );
  }

  private followExternal(source: Point, { name, from, kind }: Edge): void {
    if (kind === "imports") return;
    const loads = known.LOADS_BY_NAME.test(name);
    if ((loads || known.RUNS_ANYTHING.test(name)) && isTestSymbol(from)) link(source, this.anything);
    else if (loads) link(source, this.byName);
    if (known.READS_MEMBER_BY_NAME.test(name)) this.followComputed(source, { picks: "own member", owner: from });
    // An object of the project may stand where a library's type is declared.
    const dot = name.lastIndexOf(".");
    if (dot > name.indexOf(":")) link(source, this.name(name.slice(dot + 1)));
  }

  /** A computed member may be any that its file spells out in a string, or any of its own class. */
  followComputed(source: Point, { picks, owner, module }: Omit<Computed, "line">): void {
    const { file } = owner;
    if (picks === "any export") return module && link(source, this.whole(this.graph.symbolsIn(module.file)[0]!));
    if (picks === "module") return link(source, isTestSymbol(owner) ? this.anything : this.byName);
    const spelt = remember(this.spelt, file, () => {
      const strings = point(undefined, "a computed member");
      for (const text of stringsIn(this.graph, file)) link(strings, this.name(text));
      return strings;
    });
    link(source, spelt);
    const { parent } = holderOf(owner);
    if (picks === "own member" && parent?.kind === "class") link(source, this.whole(parent));
  }

  /** In some languages a type that is only written down runs nothing, unless a library reads the annotation. */
  private isErased({ kind, manner, from, to }: Edge & { to: CodeSymbol }): boolean {
    if (kind !== "uses-type") return (manner & Manner.TypeOnly) !== 0;
    const isDecorated = (symbol: CodeSymbol | undefined): boolean => ((symbol?.traits ?? 0) & Trait.Decorated) !== 0;
    if (isDecorated(from) || isDecorated(from.parent)) return false;
    if (known.ERASED_TYPES.test(from.file)) return true;
    return known.READABLE_TYPES.test(from.file) && to.kind === "class" && !isDecorated(to) && !this.hasOutsideBase(to);
  }

  /** Whether a class extends one of a library, which may call any of its members. */
  private hasOutsideBase(type: CodeSymbol): boolean {
    const isOutside = (edge: Edge): boolean =>
      edge.kind === "extends" && !isBound(edge) && !known.PLAIN_BASE.test(edge.name);
    return remember(this.outsideBases, type, () =>
      [type, ...supertypesOf(this.graph, type)].some((other) => this.graph.edgesFrom(other).some(isOutside)),
    );
  }

  /** Whether a module is named only to take one member of it. */
  private picksMember(edge: Edge): boolean {
    const next = this.followers.get(edge);
    if (next?.line !== edge.line || next.to === edge.to || isImport(next)) return false;
    if (!isBound(next)) return next.resolution === "dangling";
    const offers = (other: Edge): boolean => isImport(other) && other.to?.file === next.to.file;
    return next.to.file === edge.to!.file || this.graph.edgesIn(edge.to!.file).some(offers);
  }

  private addReferences(path: string): void {
    const edges = this.graph.edgesIn(path);
    const topLevel = this.graph
      .symbolsIn(path)
      .filter((symbol) => symbol.parent?.index === 0 && holderOf(symbol) === symbol);
    const declared = new Map(topLevel.map((symbol) => [symbol.name, symbol]));
    edges.forEach((edge, index) => {
      const { from, to } = edge;
      if (to?.index === 0) this.followers.set(edge, edges[index + 1]);
      if (to && to.file !== path) this.imported.add(to.file);
      if (to && !isImport(edge)) this.referenced.add(to);
      const isHeader = from.index === 0 && isImport(edge) && !(edge.manner & Manner.Deferred);
      this.follow(isHeader ? this.start(path) : this.use(from), edge);
      if (isHeader && isBound(edge)) this.addImport(edge, edges[index + 1], declared.get(edge.to.name));
    });
    for (const computed of computedIn(this.graph, path)) this.followComputed(this.use(computed.owner), computed);
  }

  private addImport(
    { kind, manner, from, to }: Edge & { to: CodeSymbol },
    next: Edge | undefined,
    namesake: CodeSymbol | undefined,
  ): void {
    const listsNames = manner & Manner.WholeModule && next?.kind === kind && !(next.manner & Manner.WholeModule);
    const passesOn = kind === "re-exports" || this.graph.languageOf(from.file)!.rules.exportsEverything;
    if (passesOn && !listsNames) link(this.whole(from), to.index === 0 ? this.whole(to) : this.use(to));
    // A file may import a name on one branch and declare it on another.
    if (namesake && kind === "imports") link(this.use(to), this.use(namesake), this.start(from.file));
  }

  private addLoading(path: string): void {
    const { graph } = this;
    const [file, start] = [graph.symbolsIn(path)[0]!, this.start(path)];
    link(this.use(file), start);
    link(this.whole(file), this.use(file));
    for (const prelude of filesAbove(graph, path, known.FOLDER_PRELUDES)) link(start, this.start(prelude));
    // Nothing is known of what an unreadable file uses, or one that is not linked to others.
    if (graph.problemOf(path) || graph.languageOf(path)!.tier === 2) link(start, this.anything);
    if (!this.imported.has(path) && !isTestSymbol(file) && !known.ASIDE_FOLDER.test(path))
      link(this.byName, this.whole(file));
    if (!known.MARKUP.test(path)) return;
    const edges = graph.edgesIn(path);
    const used = new Set(edges.flatMap((edge) => (isImport(edge) ? [] : (edge.to ?? []))));
    for (const { kind, to } of edges) if (kind === "imports" && to && !used.has(to)) link(start, this.use(to));
    if (!/\.[jt]sx$/.test(path)) link(start, this.whole(file));
  }

  private addSymbol(symbol: CodeSymbol): void {
    const { name, file } = symbol;
    const parent = holderOf(symbol.parent!);
    const [own, owner] = [this.use(symbol), parent.index === 0 ? this.start(file) : this.use(parent)];
    // A call to a method does not make an instance: whatever made one has named the class.
    if (!isType(symbol) && !isType(parent))
      link(own, parent.kind === "class" && !isTestSymbol(parent) ? this.start(file) : owner);
    const isOffered =
      parent.index > 0 || symbol.traits & Trait.Exported || this.graph.languageOf(file)!.rules.exportsEverything;
    if (isOffered) link(this.whole(parent), own, owner);
    link(this.name(name), own, isType(parent) ? this.start(file) : owner);
    this.addDeclaring(symbol);
    if (symbol.kind === "class") for (const type of supertypesOf(this.graph, symbol)) this.addSupertype(symbol, type);
    if (parent.index === 0 && symbol.kind !== "method") return;
    for (const overridden of overriddenBy(this.graph, symbol)) link(this.use(overridden), own, owner);
    if (!isType(parent) && this.runsWithOwner(symbol, parent)) link(owner, own);
  }

  private addSupertype(type: CodeSymbol, supertype: CodeSymbol): void {
    link(this.whole(supertype), this.whole(type));
    link(this.whole(type), this.whole(supertype), this.use(type));
    const hook = this.graph.symbolWithId(`${supertype.id}.${known.SUBCLASS_HOOK}`);
    if (hook) link(this.start(type.file), this.use(hook));
  }

  /** Whether a member can run although no code names it. */
  private runsWithOwner(member: CodeSymbol, owner: CodeSymbol): boolean {
    const { graph } = this;
    const { name } = member;
    if (!isFunction(member) || owner.kind !== "class" || known.isCalledImplicitly(name)) return true;
    if (name === graph.languageOf(member.file)!.rules.constructorName) return true;
    if (!this.referenced.has(member) && this.name(name).into.length === 0)
      return !isTestSymbol(member) || !this.suites.has(member.file) || !/^test/i.test(name);
    return !isTestSymbol(owner) && this.hasOutsideBase(owner);
  }

  /** What runs when the declaration itself is evaluated: initialisers and decorators. */
  private addDeclaring(symbol: CodeSymbol): void {
    const { kind, line, file, parent } = symbol;
    const start = this.start(file);
    const edges = this.graph.edgesFrom(symbol);
    if (parent!.index === 0 && known.RUNS_ON_LOAD.test(symbol.name)) link(start, this.use(symbol));
    const decorators = edges.filter((edge) => edge.line < line);
    // A runner's own marks register a test, which is followed from its own starting point.
    if (this.suites.has(file) && (isFunction(symbol) || kind === "class") && !decorators.some(isBound)) return;
    for (const edge of decorators) this.follow(start, edge);
    // A decorator may register what it wraps, for other code to call.
    const registers = decorators.some((edge) => isCall(edge) && !known.PLAIN_DECORATOR.test(edge.name));
    if (registers) link(parent!.index === 0 ? start : this.use(parent!), this.use(symbol));
    if (kind === "class") {
      for (const edge of edges) if (!isInheritance(edge) && edge.kind !== "uses-type") this.follow(start, edge);
    } else if (this.isEvaluatedOnLoad(symbol)) link(start, this.use(symbol));
  }

  private isEvaluatedOnLoad(symbol: CodeSymbol): boolean {
    const { graph } = this;
    if (isFunction(symbol)) return false;
    const isPerInstance = symbol.parent!.kind === "class" && !(symbol.traits & Trait.Static);
    if (isPerInstance && !graph.languageOf(symbol.file)!.rules.oneNamespace) return false;
    const calls = (part: CodeSymbol): boolean => !isFunction(part) && graph.edgesFrom(part).some(isCall);
    const symbols = graph.symbolsIn(symbol.file);
    for (let index = symbol.index; index < symbols.length && holderOf(symbols[index]!) === symbol; index++) {
      if (calls(symbols[index]!)) return true;
    }
    return false;
  }

  /** Files of one module are loaded together, and compiled markup calls its runtime. */
  private addModules(files: readonly string[]): void {
    const { graph } = this;
    const shared = files.filter((path) => graph.languageOf(path)!.moduleOf);
    for (const paths of groupBy(shared, (path) => graph.languageOf(path)!.moduleOf!(path)).values()) {
      const [module, withTests] = [point(), point()];
      for (const path of paths) {
        const holder = isTestSymbol(graph.symbolsIn(path)[0]!) ? withTests : module;
        link(this.start(path), holder);
        link(holder, this.start(path));
      }
      link(withTests, module);
    }
    const markup = point(undefined, "compiled markup");
    for (const path of files) {
      if (/\.[jt]sx$/.test(path)) link(this.start(path), markup);
      if (known.MARKUP_RUNTIME.test(path)) link(markup, this.whole(graph.symbolsIn(path)[0]!));
    }
  }
}

/** The source files with one of these names in the folders that hold `path`. */
export function filesAbove(graph: Graph, path: string, names: readonly string[]): string[] {
  return foldersAbove(path)
    .flatMap((folder) => names.map((name) => joinPath(folder, name)))
    .filter((other) => other !== path && graph.languageOf(other) === graph.languageOf(path));
}
