/** How files depend on other files and on packages. */
import { Manner } from "../languages/facts.ts";
import { fileNameOf, folderOf, isWithin } from "../languages/paths.ts";
import { python } from "../languages/python/index.ts";
import { languageOf } from "../languages/registry.ts";
import { typescript } from "../languages/typescript/index.ts";
import { remember } from "../report/collections.ts";
import { shortestPaths, stepsTo } from "./digraph.ts";
import type { Graph } from "./graph.ts";
import { isImportCode, kindNumber, resolutionNumber, Rows } from "./rows.ts";
import { kindOf, mannerOf, resolutionOf, Row, Sym } from "./tables.ts";

export interface Link {
  from: string;
  /** A repository path or, with `isPackage`, a module outside the repository as it is imported. */
  to: string;
  isPackage: boolean;
  line: number;
  /** `import` names the target; `barrel` gets it from `via`, which passes it on; `member` uses a value from it. */
  how: "import" | "barrel" | "member";
  via?: string;
  /** `Manner` bits. */
  manner: number;
  reExports: boolean;
  /** Its place in the file's table, and the number of imported names that follow it there. */
  row: number;
  names: number;
}

const RESOLVED = resolutionNumber("resolved");
const EXTERNAL = resolutionNumber("external");
const IMPORTS = kindNumber("imports");
const RE_EXPORTS = kindNumber("re-exports");
const IMPLEMENTS = kindNumber("implements");
const USES_FIXTURE = kindNumber("uses-fixture");
const MAX_COMPARED = 50;
const ERASES_IMPORTS = /\.[cm]?tsx?$/;

/** Whether code can name another file's declarations only by importing them. */
export function mustImport(path: string): boolean {
  return languageOf(path) === typescript || languageOf(path) === python;
}

/** What a language compiles as one: files with the same key may refer to each other freely. */
export function moduleOf(path: string): string {
  return languageOf(path)?.moduleOf?.(path) ?? path;
}

function isSamePackage(a: string, b: string): boolean {
  return folderOf(a) === folderOf(b) && moduleOf(a) === moduleOf(b);
}

/** A reference that the code does not make itself: a test runner finds fixtures, and Go's types implement in silence. */
export function isUnwritten(path: string, code: number): boolean {
  return kindOf(code) === USES_FIXTURE || (kindOf(code) === IMPLEMENTS && path.endsWith(".go"));
}

/** Whether the row `at` is one of the names that the import in `row` takes. Exports of imported names come last. */
function isNameOf(edges: Int32Array, row: number, at: number): boolean {
  const code = edges[at + Row.Code]!;
  if (kindOf(code) !== kindOf(edges[row + Row.Code]!) || mannerOf(code) & Manner.WholeModule) return false;
  if (kindOf(code) !== RE_EXPORTS || edges[at + Row.Line] === edges[row + Row.Line]) return true;
  for (let earlier = 0; earlier < row; earlier += Row.Width) {
    const isSame = edges[earlier + Row.To] === edges[at + Row.To] && edges[earlier + Row.Name] === edges[at + Row.Name];
    if (isSame && kindOf(edges[earlier + Row.Code]!) === IMPORTS) return false;
  }
  return true;
}

export class Links {
  readonly rows: Rows;
  private readonly known = {
    imports: new Map<string, Link[]>(),
    uses: new Map<string, Link[]>(),
    dependencies: new Map<string, readonly Link[]>(),
    passedOn: new Map<string, Map<string, Link | undefined>>(),
  };
  private readonly usage = new Map<string, Map<number, boolean>>();

  /** `twin` holds the links of another revision, which serve for every file that does not differ. */
  constructor(
    readonly graph: Graph,
    private readonly twin?: { links: Links; differs: ReadonlySet<string> },
  ) {
    this.rows = new Rows(graph);
  }

  /** The modules that a file imports, and the files behind them that declare the names it takes. */
  imports(path: string): readonly Link[] {
    return this.sameIn(path)?.imports(path) ?? remember(this.known.imports, path, () => this.readImports(path));
  }

  /** The imports, and what the file names without one: through a namespace, or by a qualified name. */
  dependencies(path: string): readonly Link[] {
    const twin = this.sameIn(path);
    if (twin) return twin.dependencies(path);
    return remember(this.known.dependencies, path, () => {
      const imports = this.imports(path);
      if (mustImport(path) && !imports.some((link) => this.isOpenBarrel(link))) return imports;
      return [...imports, ...this.uses(path).filter(({ how }) => how !== "member")];
    });
  }

  /** The dependencies, and the files and packages whose values reach this file in any other way. */
  references(path: string): readonly Link[] {
    return [...this.imports(path), ...this.uses(path), ...this.externalUses(path)];
  }

  /** The module's name as the importer wrote it and, where an imported name may be a module too, each longer name. */
  specifiersOf({ from, row, manner, names, isPackage }: Link): string[] {
    if (!(manner & Manner.WholeModule)) return [];
    const file = this.rows.fileAt(from)!;
    const textAt = (at: number): string => this.rows.text(file, this.rows.tables[file]!.edges[at + Row.Name]!);
    const length = isPackage && languageOf(from) !== typescript ? names + 1 : 1;
    return Array.from({ length }, (_, name) => textAt(row + name * Row.Width));
  }

  /** The links by which the barrel of `link` passes its target on. */
  routeOf({ via, to }: Link): Link[] {
    return via === undefined ? [] : stepsTo(this.passedOnBy(via), to);
  }

  /** Whether the program runs without this link. TypeScript also drops an import that is used only in types. */
  isErased(link: Link): boolean {
    const { from, manner, row, names, reExports } = link;
    if (manner & Manner.TypeOnly || /\.(d\.[cm]?ts|pyi)$/.test(from)) return true;
    if (link.isPackage || !ERASES_IMPORTS.test(from)) return false;
    const { edges } = this.rows.tables[this.rows.fileAt(from)!]!;
    if (names === 0 && manner & Manner.WholeModule) return !reExports && this.isNamespaceOfTypes(link);
    const taken = names === 0 ? [row] : Array.from({ length: names }, (_, name) => row + (name + 1) * Row.Width);
    return taken.every((at) => {
      const [code, target] = [edges[at + Row.Code]!, edges[at + Row.To]!];
      if (mannerOf(code) & Manner.TypeOnly) return true;
      if (resolutionOf(code) !== RESOLVED) return false;
      const kind = this.rows.kindOf(target);
      if (this.usageIn(from).get(target)) return false;
      return kind === "interface" || kind === "type_alias" || (!reExports && this.usageIn(from).has(target));
    });
  }

  /** An import without names is made for its effects, unless it is the one through which types are named. */
  private isNamespaceOfTypes({ from, to, manner }: Link): boolean {
    if (manner & Manner.Deferred || this.imports(from).filter((link) => link.to === to).length > 1) return false;
    const uses = [...this.usageIn(from)].filter(([symbol]) => this.rows.pathOf(symbol) === to);
    return uses.length > 0 && uses.every(([, runs]) => !runs);
  }

  /** Whether this revision and its twin are known to have the same dependencies. Past a few files, it is not worth finding out. */
  agreesWithTwin(): boolean {
    if (!this.twin || this.twin.differs.size > MAX_COMPARED) return false;
    const spell = (links: Links, path: string): string =>
      JSON.stringify(
        links
          .dependencies(path)
          .map((link) => [link.to, link.via, link.manner, links.specifiersOf(link), links.isErased(link)]),
      );
    const other = this.twin.links;
    return [...this.twin.differs].every(
      (path) => this.graph.has(path) === other.graph.has(path) && spell(this, path) === spell(other, path),
    );
  }

  private sameIn(path: string): Links | undefined {
    return this.twin && !this.twin.differs.has(path) ? this.twin.links : undefined;
  }

  /** For each symbol that a file uses, whether it does so when it runs. Decorators may read a class's types. */
  private usageIn(path: string): Map<number, boolean> {
    return remember(this.usage, path, () => {
      const file = this.rows.fileAt(path)!;
      const { edges } = this.rows.tables[file]!;
      const decorated = this.rows.decoratorsIn(file).length > 0;
      const usage = new Map<number, boolean>();
      for (let row = 0; row < edges.length; row += Row.Width) {
        const code = edges[row + Row.Code]!;
        const target = edges[row + Row.To]!;
        if (target < 0 || mannerOf(code) & Manner.WholeModule) continue;
        if (isImportCode(code) && kindOf(code) !== RE_EXPORTS) continue;
        const kind = this.rows.kindOf(target);
        const isType = mannerOf(code) & Manner.TypeOnly || kind === "interface" || kind === "type_alias";
        usage.set(target, usage.get(target) || !isType || (decorated && kind === "class"));
      }
      return usage;
    });
  }

  /** Whether a link gives a module as a whole, and that module offers names that others declare. */
  private isOpenBarrel({ from, to, isPackage, row, names }: Link): boolean {
    if (isPackage) return false;
    const { edges } = this.rows.tables[this.rows.fileAt(from)!]!;
    const taken = edges[row + (names > 0 ? Row.Width : 0) + Row.To]!;
    const isWhole = languageOf(from) === python || (taken >= 0 && this.rows.isFile(taken));
    return isWhole && this.passedOnBy(to).size > 1;
  }

  /** The files whose names a barrel passes on, each with the last link on the way. */
  passedOnBy(barrel: string): Map<string, Link | undefined> {
    const passesOn = ({ how, reExports, from }: Link): boolean =>
      reExports || (how === "import" && languageOf(from)!.rules.exportsEverything);
    const onward = (path: string): Link[] => {
      const links = this.imports(path).filter(passesOn);
      // A name is shown to go through the next barrel, not to jump over it.
      return links.filter(({ via }) => via === undefined || !links.some(({ to }) => to === via));
    };
    return remember(this.known.passedOn, barrel, () => shortestPaths(barrel, onward));
  }

  private linkAt(file: number, row: number): Link | undefined {
    const { path: from, edges } = this.rows.tables[file]!;
    const code = edges[row + Row.Code]!;
    let to = "";
    let isPackage = false;
    if (resolutionOf(code) === RESOLVED) to = this.rows.pathOf(edges[row + Row.To]!);
    else if (resolutionOf(code) === EXTERNAL) {
      to = this.rows.text(file, edges[row + Row.Name]!).split(":")[0]!;
      // An asset or a generated file keeps its path in the repository.
      isPackage = !to.startsWith("./");
      if (!isPackage) to = to.slice(2);
    }
    if (to === "" || (to === from && !isPackage)) return undefined;
    const line = edges[row + Row.Line]!;
    const reExports = kindOf(code) === RE_EXPORTS;
    return { from, to, isPackage, line, how: "import", manner: mannerOf(code), reExports, row, names: 0 };
  }

  private readImports(path: string): Link[] {
    const file = this.rows.fileAt(path);
    if (file === undefined) return [];
    const { edges } = this.rows.tables[file]!;
    const links: Link[] = [];
    for (let row = 0; row < edges.length; row += Row.Width) {
      const code = edges[row + Row.Code]!;
      if (!isImportCode(code)) continue;
      if (mannerOf(code) & Manner.WholeModule) {
        let end = row + Row.Width;
        while (end < edges.length && isNameOf(edges, row, end)) end += Row.Width;
        this.addStatement(links, file, row, end);
        row = end - Row.Width;
        continue;
      }
      const link = this.linkAt(file, row);
      const imported = link && links.find(({ to }) => to === link.to);
      // `import { a } from "./a"; export { a }` passes a name on in two statements.
      if (imported) imported.reExports ||= link.reExports;
      else if (link) links.push(link);
    }
    return links;
  }

  /** One import: the row of its module, then those of its names, up to `end`. */
  private addStatement(links: Link[], file: number, row: number, end: number): void {
    const { edges } = this.rows.tables[file]!;
    const module = this.linkAt(file, row);
    const behind: Link[] = [];
    let submodules = 0;
    for (let at = row + Row.Width; at < end && !module?.isPackage; at += Row.Width) {
      const link = this.linkAt(file, at);
      if (!link || link.to === module?.to) continue;
      if (module && this.isSubmodule(module, link, edges[at + Row.To]!)) submodules++;
      else if (module) [link.how, link.via] = ["barrel", module.to];
      behind.push(link);
    }
    const names = (end - row) / Row.Width - 1;
    // `from package import module` depends on the module, not on the package's own file.
    if (module && (submodules === 0 || submodules < names)) links.push(Object.assign(module, { names }));
    links.push(...behind);
  }

  private isSubmodule(parent: Link, { to, isPackage }: Link, target: number): boolean {
    // Such languages name a declaration by its whole path, of which the rest is no dependency.
    if (!mustImport(parent.from)) return !isPackage;
    if (isPackage || target < 0 || !this.rows.isFile(target)) return false;
    return fileNameOf(parent.to).startsWith("__init__.") && isWithin(to, folderOf(parent.to));
  }

  /** One link for each other file that a file refers to and does not import. */
  private uses(path: string): readonly Link[] {
    return this.sameIn(path)?.uses(path) ?? remember(this.known.uses, path, () => this.readUses(path));
  }

  private readUses(path: string): Link[] {
    const { rows } = this;
    const file = rows.fileAt(path);
    if (file === undefined) return [];
    const { edges } = rows.tables[file]!;
    const settled = new Uint8Array(rows.tables.length);
    settled[file] = 1;
    for (const { to } of this.imports(path)) settled[rows.fileAt(to) ?? file] = 1;
    const best = new Map<number, { row: number; rank: number }>();
    for (let row = 0; row < edges.length; row += Row.Width) {
      const target = edges[row + Row.To]!;
      if (target < 0 || settled[rows.files[target]!]) continue;
      const code = edges[row + Row.Code]!;
      if (resolutionOf(code) !== RESOLVED || isImportCode(code) || isUnwritten(path, code)) continue;
      const rank = (rows.cell(target, Sym.Parent) <= 0 ? 2 : 0) + (mannerOf(code) & Manner.TypeOnly ? 0 : 1);
      if (rank > (best.get(rows.files[target]!)?.rank ?? -1)) best.set(rows.files[target]!, { row, rank });
    }
    return [...best.values()].map(({ row, rank }): Link => {
      const link = this.linkAt(file, row)!;
      if (rank >= 2 && !mustImport(path)) {
        // An import of a package leads to one of its files, and covers the others.
        const entry = this.imports(path).find(({ to, names }) => names === 0 && isSamePackage(to, link.to));
        return entry ? { ...link, how: "barrel", via: entry.to } : link;
      }
      const barrel = rank >= 2 && this.imports(path).find(({ to }) => this.passedOnBy(to).has(link.to));
      return barrel ? { ...link, how: "barrel", via: barrel.to } : { ...link, how: "member" };
    });
  }

  private externalUses(path: string): Link[] {
    const file = this.rows.fileAt(path);
    if (file === undefined) return [];
    const { edges } = this.rows.tables[file]!;
    const seen = new Set(["fixture", ...this.imports(path).map(({ to }) => to)]);
    const links: Link[] = [];
    for (let row = 0; row < edges.length; row += Row.Width) {
      const link = resolutionOf(edges[row + Row.Code]!) === EXTERNAL ? this.linkAt(file, row) : undefined;
      if (!link || seen.has(link.to)) continue;
      seen.add(link.to);
      links.push({ ...link, how: "member" });
    }
    return links;
  }
}

/** The links of a base and of the head that was derived from it. They share the work for the files that agree. */
export function linksOfBoth(base: Graph, head: Graph): [base: Links, head: Links] {
  const links = new Links(head);
  if (!head.relinked) return [new Links(base), links];
  const differs = new Set([...head.relinked, ...base.files().filter((path) => !head.has(path))]);
  return [new Links(base, { links, differs }), links];
}
