import type { CodeSymbol } from "../../graph/graph.ts";
import type { Link } from "../../graph/links.ts";
import { kindNumber, resolutionNumber } from "../../graph/rows.ts";
import { kindOf, resolutionOf, Row } from "../../graph/tables.ts";
import { Manner, Trait } from "../../languages/facts.ts";
import { checkAbsence } from "../absence.ts";
import { only, optionalGlobs, scope } from "../fields.ts";
import { defineKind, violationAt } from "../kind.ts";
import type { PathTest } from "../matchers.ts";
import type { Scene } from "../scene.ts";
import { isTestCode, isTopLevel, productionFiles, subjectsIn } from "../subjects.ts";

const REFERENCES = kindNumber("references");
const RESOLVED = resolutionNumber("resolved");
/** Names that a language's own runtime calls. */
const CALLED_BY_RUNTIME = /^(constructor|__\w+__|_)$/;
const PLAIN_DECORATOR = /^(|abc|contextlib|dataclasses|enum|functools|typing):/;
const STARTS_PROGRAM = /^(main|init) .*\.(go|rs|java)$/;

export const noOrphans = defineKind({
  fields: { scope, roots: optionalGlobs("The files, or the names, that are used from outside."), only },
  check(rule, scene) {
    const inScope = scene.within(rule.scope, rule.except);
    const [isRoot, isRootName] = [scene.matchers.files(rule.roots), scene.matchers.names(rule.roots)];
    const open = handedOutWhole(scene, isRoot);
    const files = productionFiles(scene, (path) => inScope(path) && !isRoot(path) && !/\.(d\.[cm]?ts|pyi)$/.test(path));
    const registered = new Set(files.flatMap((path) => registeredIn(scene, path)));
    const subjects = subjectsIn(scene, files, rule.only, isTopLevel).filter(
      (symbol) =>
        !isUsedUnseen(symbol) &&
        !registered.has(symbol.number) &&
        !isFallback(scene, symbol) &&
        !isRootName(symbol.name) &&
        !(symbol.traits & Trait.Exported && open.has(symbol.file)),
    );
    const outcome = checkAbsence(scene, subjects, { files: () => true, traits: 0, imports: true }, (symbol) =>
      violationAt(symbol, () => ({
        message: `Nothing refers to ${scene.nameOf(symbol)}.`,
        fix: 'Use it or remove it. If it is used from outside, list its file in the rule\'s "roots".',
      })),
    );
    return { ...outcome, doubts: [...scene.gaps(inScope), ...outcome.doubts] };
  },
});

/** A test runner finds its fixtures by name, and a component's template may use what its script declares. */
function isUsedUnseen(symbol: CodeSymbol): boolean {
  const { name, file, traits, index, parent } = symbol;
  if (parent?.kind === "namespace" && parent.name === "JSX") return true;
  if (isTestCode(symbol) || traits & Trait.Provider) return true;
  return (
    CALLED_BY_RUNTIME.test(name) ||
    STARTS_PROGRAM.test(`${name} ${file}`) ||
    (index > 0 && /\.(vue|svelte|astro)$/.test(file))
  );
}

/** A decorator may hand what it decorates to a framework, unless it is one of the language's own. */
function registeredIn({ links: { rows } }: Scene, path: string): number[] {
  return rows
    .decoratorsIn(rows.fileAt(path)!)
    .flatMap(({ symbol, name }) => (PLAIN_DECORATOR.test(name) ? [] : symbol));
}

/** The files whose exports all count as used: a root passes them on, or some code loads the module as a value. */
function handedOutWhole(scene: Scene, isRoot: PathTest): Set<string> {
  const wholeImports = (path: string): Link[] =>
    scene.links.imports(path).filter(({ names, manner }) => names === 0 && manner & Manner.WholeModule);
  const loaded = scene.files().flatMap((path) => wholeImports(path).filter(({ manner }) => manner & Manner.Deferred));
  const open = new Set([...scene.files().filter(isRoot), ...loaded.map(({ to }) => to), ...modulesAsValues(scene)]);
  for (const path of open) {
    const passesAllOn = scene.graph.languageOf(path)?.rules.exportsEverything && /(^|\/)__init__\./.test(path);
    for (const { to, reExports } of wholeImports(path)) if (reExports || passesAllOn) open.add(to);
  }
  return open;
}

/** The modules that some code names without then naming one of their members, as in `handlers[name]`. */
function modulesAsValues({ links }: Scene): string[] {
  const { rows } = links;
  const found: string[] = [];
  for (const { edges } of rows.tables) {
    for (let row = 0; row < edges.length; row += Row.Width) {
      const [code, module] = [edges[row + Row.Code]!, edges[row + Row.To]!];
      if (kindOf(code) !== REFERENCES || resolutionOf(code) !== RESOLVED || !rows.isFile(module)) continue;
      const [path, member] = [rows.pathOf(module), edges[row + Row.Width + Row.To] ?? -1];
      if (member < 0 || member === module || !links.passedOnBy(path).has(rows.pathOf(member))) found.push(path);
    }
  }
  return found;
}

/** A declaration that stands in for an import of the same name, where that fails. References go to the import. */
function isFallback({ links, graph }: Scene, { file, name, parent }: CodeSymbol): boolean {
  if (parent?.index !== 0 || !graph.languageOf(file)!.rules.exportsEverything) return false;
  const mayImport = links.imports(file).some(({ names }) => names > 0);
  return (
    mayImport && graph.edgesIn(file).some((edge) => edge.kind === "imports" && `:${edge.name}`.endsWith(`:${name}`))
  );
}
