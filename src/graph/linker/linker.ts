/** Evaluates the expressions of any language's facts. Modules, members and calls each have their own file. */
import { type Expr, type ExprId, type FileFacts, UNKNOWN } from "../../languages/facts.ts";
import type { Language, Resolver } from "../../languages/language.ts";
import { languageOf, LANGUAGES } from "../../languages/registry.ts";
import { remember } from "../../report/collections.ts";
import { argumentType, call, decorate, guardedType, parameterType, throughProtocol } from "./calls.ts";
import { itemOf, memberOf } from "./members.ts";
import { Memo } from "./memo.ts";
import { type Declaration, Module } from "./module.ts";
import { globalValue, importedValue, moduleValue, preludeValue, providedBy, providerOf } from "./modules.ts";
import { chosenOverload } from "./overloads.ts";
import { TrackedFiles } from "./project-files.ts";
import { scopedValue } from "./scopes.ts";
import { basesOf, classOf, contentOf, instanceOf, ownInstance, typeParametersOf } from "./types.ts";
import { combine, guess, NO_BINDINGS, SELF, symbolValue, UNKNOWN_VALUE, type Value } from "./values.ts";

/** The files to link, and their facts, read on demand. */
export interface LinkInput {
  paths: readonly string[];
  indexes: ReadonlyMap<string, number>;
  facts(file: number): FileFacts;
  /** A file's `declares`, which must cost far less than its facts. */
  declares(file: number): readonly string[];
  prelude(language: Language): FileFacts;
}

const unknown = (): Value => UNKNOWN_VALUE;

export class Linker {
  readonly memo = new Memo();
  readonly files: TrackedFiles;
  private readonly modules = new Map<number, Module>();
  private readonly resolvers = new Map<Language, Resolver>();

  constructor(private readonly input: LinkInput) {
    this.files = new TrackedFiles(input, this.memo);
  }

  module(file: number): Module {
    return remember(this.modules, file, () => {
      const path = this.input.paths[file]!;
      return new Module(file, path, languageOf(path)!, this.input.facts(file));
    });
  }

  moduleAt(path: string): Module {
    return this.module(this.input.indexes.get(path)!);
  }

  prelude(language: Language): Module {
    const file = -1 - LANGUAGES.indexOf(language);
    return remember(this.modules, file, () => new Module(file, "", language, this.input.prelude(language)));
  }

  resolver(language: Language): Resolver {
    return remember(this.resolvers, language, () => language.resolver(this.files));
  }

  /** Notes that the file being linked depends on a declaration. */
  read(declaration: Declaration): Declaration {
    this.memo.read(declaration.key);
    return declaration;
  }

  evaluate(module: Module, id: ExprId): Value {
    if (id === UNKNOWN) return UNKNOWN_VALUE;
    const known = this.memo.recall(module.entries[id]!, UNKNOWN_VALUE);
    if (known) return known;
    const entry = (module.entries[id] = this.memo.start());
    return this.memo.finish(entry, this.compute(module, module.facts.exprs[id]!, id));
  }

  evaluateAll(module: Module, ids: readonly ExprId[]): Value[] {
    return ids.map((id) => this.evaluate(module, id));
  }

  private compute(module: Module, expr: Expr, id: ExprId): Value {
    switch (expr[0]) {
      case "unknown":
        return UNKNOWN_VALUE;
      case "primitive":
        return { is: "primitive", name: expr[1] };
      case "symbol":
        return symbolValue(this.read(module.declaration(expr[1])));
      case "global":
        return globalValue(this, module, expr[1], expr[2]);
      case "builtin":
        return preludeValue(this, module.language, expr[1], "type") ?? UNKNOWN_VALUE;
      case "module":
        return moduleValue(this, module, expr[1]);
      case "import":
        return importedValue(this, this.evaluate(module, expr[1]), expr[2], expr[3], module);
      case "member":
        return memberOf(this, this.evaluate(module, expr[1]), expr[2], expr[3], module);
      case "call":
      case "new":
        return call(this, this.evaluate(module, expr[1]), {
          module,
          args: expr[2],
          typeArgs: expr[3],
          construct: expr[0] === "new",
        });
      case "instance":
        return instanceOf(this, this.evaluate(module, expr[1]), this.evaluateAll(module, expr[2]));
      case "element":
      case "index":
      case "key":
      case "await":
      case "enter":
        return throughProtocol(this, this.evaluate(module, expr[1]), expr[0], module);
      case "item":
        return itemOf(this, this.evaluate(module, expr[1]), expr[2], module);
      case "class":
        return classOf(this, this.evaluate(module, expr[1]));
      case "guess":
        return guess(contentOf(this, this.evaluate(module, expr[1])));
      case "guard":
        return guardedType(this, this.evaluate(module, expr[1]), module);
      case "union":
      case "all":
        return combine(expr[0], this.evaluateAll(module, expr[1]));
      case "tuple":
      case "overloads":
        return { is: expr[0], parts: this.evaluateAll(module, expr[1]) };
      case "function":
        return { is: "function", module, signature: expr, bindings: NO_BINDINGS };
      case "decorated":
        return decorate(this, this.evaluate(module, expr[1]), this.evaluateAll(module, expr[2]), module);
      case "record":
        return { is: "record", module, fields: expr[1], spreads: expr[2], owner: expr[3], bindings: NO_BINDINGS };
      case "variable":
        return {
          is: "variable",
          key: variableKey(module, id),
          bound: () => this.evaluate(module, expr[2]),
          fallback: () => this.evaluate(module, expr[3]),
        };
      case "self": {
        const instance = ownInstance(this, this.read(module.declaration(expr[1])));
        return { is: "variable", key: SELF, bound: () => instance, fallback: unknown };
      }
      case "super":
        return combine("all", basesOf(this, ownInstance(this, this.read(module.declaration(expr[1])))));
      case "argument":
        return argumentType(this, module, expr[1], expr[2]);
      case "parameter":
        return parameterType(this, this.evaluate(module, expr[1]), expr[2], module);
      case "scoped":
        return scopedValue(this, module, expr);
      case "offered": {
        const source = this.evaluate(module, expr[1]);
        return source.is === "symbol" ? memberOf(this, source, expr[2], "type", module) : source;
      }
      case "chosen":
        return chosenOverload(this, module, expr[1], expr[2]);
      case "stands-for": {
        const [variable, type] = [this.evaluate(module, expr[1]), this.evaluate(module, expr[2])];
        const own = type.is === "symbol" ? typeParametersOf(this, type.declaration)[expr[3]] : undefined;
        return own && variable.is === "variable" ? { ...variable, key: own.key } : variable;
      }
      case "injected":
        return providerOf(this, module.declaration(expr[2]), expr[1]);
      case "provided":
        return providedBy(this, this.evaluate(module, expr[1]), module);
    }
  }
}

function variableKey(module: Module, id: ExprId): number {
  return (module.file + LANGUAGES.length) * 2 ** 26 + id;
}
