import type { CodeSymbol } from "../../graph/graph.ts";
import type { Link } from "../../graph/links.ts";
import { Manner, Trait } from "../../languages/facts.ts";
import { checkAbsence } from "../absence.ts";
import { only, optionalGlobs, scope } from "../fields.ts";
import { defineKind, violationAt } from "../kind.ts";
import type { PathTest } from "../matchers.ts";
import type { Scene } from "../scene.ts";
import { isTestCode, isTopLevel, productionFiles, subjectsIn } from "../subjects.ts";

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
  const { name, file, traits, index } = symbol;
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
  const open = new Set([...scene.files().filter(isRoot), ...loaded.map(({ to }) => to)]);
  for (const path of open) {
    const passesAllOn = scene.graph.languageOf(path)?.rules.exportsEverything && /(^|\/)__init__\./.test(path);
    for (const { to, reExports } of wholeImports(path)) if (reExports || passesAllOn) open.add(to);
  }
  return open;
}
