/** Links one file: evaluates each of its references, and writes the rows of its table. */
import { type Expr, type FileFacts, Manner, Ref, REFERENCE_KINDS, SYMBOL_KINDS, Trait } from "../languages/facts.ts";
import { restsOnGuess } from "./linker/certainty.ts";
import { impliedInterfaces } from "./linker/extensions.ts";
import type { Linker } from "./linker/linker.ts";
import type { Declaration, Module } from "./linker/module.ts";
import { ownExport } from "./linker/modules.ts";
import { declaresOf } from "./linker/project-files.ts";
import type { Value } from "./linker/values.ts";
import { type FileTable, LOCAL, packCode, type Resolution, RESOLUTIONS, Row, Sym } from "./tables.ts";

interface Outcome {
  resolution: number;
  /** The declaration or, for a dangling reference, the one that lacks the name. */
  target: Declaration | undefined;
  /** An external reference's path. */
  path: string | undefined;
}

const CALLS = REFERENCE_KINDS.indexOf("calls");
const INSTANTIATES = REFERENCE_KINDS.indexOf("instantiates");
const IMPLEMENTS = REFERENCE_KINDS.indexOf("implements");
const KIND_NUMBERS = new Map(SYMBOL_KINDS.map((kind, index) => [kind, index]));

function outcome(resolution: Resolution, target?: Declaration, path?: string): Outcome {
  return { resolution: RESOLUTIONS.indexOf(resolution), target, path };
}
const UNBOUND = outcome("unknown");
const NO_EDGE: Outcome = { resolution: LOCAL, target: undefined, path: undefined };

class Names {
  readonly numbers = new Map<string, number>();

  add(name: string): number {
    let number = this.numbers.get(name);
    if (number === undefined) this.numbers.set(name, (number = this.numbers.size));
    return number;
  }

  join(): string {
    return [...this.numbers.keys()].map((name) => `${name.replaceAll("\0", "\ufffd")}\0`).join("");
  }
}

/** `starts` gives each file's first symbol in the graph. A manifest has no module. */
export function linkFile(
  linker: Linker,
  path: string,
  blob: string,
  facts: FileFacts,
  module: Module | undefined,
  starts: Int32Array,
): FileTable {
  const names = new Names();
  const symbols = new Int32Array(facts.symbols.length * Sym.Width);
  facts.symbols.forEach((symbol, index) => {
    const row = index * Sym.Width;
    symbols[row + Sym.Name] = names.add(symbol.name);
    symbols[row + Sym.Kind] = KIND_NUMBERS.get(symbol.kind)!;
    symbols[row + Sym.Parent] = symbol.parent;
    symbols[row + Sym.Line] = symbol.line;
    symbols[row + Sym.EndLine] = symbol.endLine;
    symbols[row + Sym.Traits] = symbol.traits;
  });
  const { references, exprs } = facts;
  const edges = new Int32Array((references.length / Ref.Width) * Row.Width);
  const implied: number[] = [];
  const reads = linker.memo.readsOf(() => {
    for (const [type, { fact, index, module: holder }] of module ? impliedInterfaces(linker, module) : []) {
      const code = packCode(IMPLEMENTS, Manner.TypeOnly, RESOLUTIONS.indexOf("inferred"));
      implied.push(code, type.fact.line, type.index, starts[holder.file]! + index, names.add(fact.name));
    }
    for (let at = 0, row = 0; at < references.length; at += Ref.Width, row += Row.Width) {
      const id = references[at + Ref.Expr]!;
      const manner = references[at + Ref.Manner]!;
      const {
        resolution,
        target,
        path: externalPath,
      } = classify(linker, linker.evaluate(module!, id), manner, exprs[id]!, module!);
      const kind = references[at + Ref.Kind]!;
      const constructs =
        kind === CALLS && resolution <= 1 && target!.fact.kind === "class" && exprs[id]![0] !== "class";
      edges[row + Row.Code] = packCode(constructs ? INSTANTIATES : kind, manner, resolution);
      edges[row + Row.Line] = references[at + Ref.Line]!;
      edges[row + Row.From] = references[at + Ref.Owner]!;
      edges[row + Row.To] = target ? starts[linker.read(target).module.file]! + target.index : -1;
      edges[row + Row.Name] = names.add(externalPath ?? nameOf(exprs[id]!, facts));
    }
  });
  const rows = implied.length > 0 ? Int32Array.from([...edges, ...implied]) : edges;
  const declares = declaresOf(facts).join("\0");
  return { path, blob, problem: facts.problem, names: names.join(), declares, symbols, edges: rows, reads };
}

function nameOf(expr: Expr, facts: FileFacts): string {
  switch (expr[0]) {
    case "member":
    case "import":
      return expr[2];
    case "global":
    case "module":
    case "injected":
    case "scoped":
      return expr[1];
    case "chosen":
      return nameOf(facts.exprs[expr[1]]!, facts);
    case "symbol":
      return facts.symbols[expr[1]]!.name;
    default:
      return "";
  }
}

function classify(linker: Linker, value: Value, manner: number, expr: Expr, from: Module): Outcome {
  switch (value.is) {
    case "symbol":
      return declared(linker, value.declaration, manner);
    case "overloads":
    case "union": {
      const symbols = value.parts.filter((part) => part.is === "symbol");
      const own = symbols.find(({ declaration }) => declaration.module.file >= 0);
      if (!own) return UNBOUND;
      if (symbols.some(({ declaration }) => declaration !== own.declaration))
        return outcome("ambiguous", own.declaration);
      return outcome(symbols.length < value.parts.length ? "inferred" : "resolved", own.declaration);
    }
    case "external":
      return outcome("external", undefined, value.path);
    case "missing": {
      const { owner } = value;
      if (owner && owner.module.file < 0) return outcome("external", undefined, `:object.${nameOf(expr, from.facts)}`);
      // An assignment makes the member that it names, wherever types are not checked.
      const creates =
        manner & Manner.Write &&
        owner &&
        (owner.fact.traits & Trait.Implicit || owner.fact.kind === "module" || owner.fact.kind === "variable");
      const named = expr[0] === "chosen" ? from.facts.exprs[expr[1]]! : expr;
      const doubtful = named[0] === "member" && restsOnGuess(linker, from, named[1]);
      return creates || doubtful ? UNBOUND : outcome("dangling", owner);
    }
    case "folder":
      return value.entry && manner & Manner.WholeModule ? outcome("resolved", value.entry.declaration(0)) : NO_EDGE;
    case "held":
      return NO_EDGE;
    default:
      return UNBOUND;
  }
}

function declared(linker: Linker, declaration: Declaration, manner: number): Outcome {
  const { module, fact, index } = declaration;
  if (module.file < 0) {
    const holder = fact.parent > 0 ? `${module.facts.symbols[fact.parent]!.name.replace(/Constructor$/, "")}.` : "";
    return outcome("external", undefined, `:${holder}${fact.name}`);
  }
  // What `require` gives is the value that the module put in its own place.
  const whole = index === 0 && !(manner & Manner.WholeModule) ? ownExport(linker, module, "=", "value") : undefined;
  if (whole?.is === "symbol" && whole.declaration.index !== 0) return declared(linker, whole.declaration, manner);
  return outcome("resolved", declaration);
}
