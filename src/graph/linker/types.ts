/** Moves between declarations, their instances and what they hold. */
import { Trait } from "../../languages/facts.ts";
import type { Linker } from "./linker.ts";
import type { Declaration } from "./module.ts";
import {
  type Bindings,
  combine,
  external,
  type Instance,
  NO_BINDINGS,
  substitute,
  symbolValue,
  UNKNOWN_VALUE,
  type Value,
  type Variable,
} from "./values.ts";

const MAX_UNFOLDING = 12;

export function holdsValue({ fact }: Declaration): boolean {
  return (
    (fact.traits & Trait.Variant) !== 0 ||
    fact.kind === "variable" ||
    fact.kind === "property" ||
    fact.kind === "function" ||
    fact.kind === "method"
  );
}

/** The type that a declaration is written, or inferred, to have. */
export function typeOf(linker: Linker, declaration: Declaration, bindings: Bindings): Value {
  return substitute(linker.evaluate(linker.read(declaration).module, declaration.fact.type), bindings);
}

/** One step from a value towards its structure; nothing if it is there. */
export function unfoldOnce(linker: Linker, value: Value): Value | undefined {
  if (value.is === "held" || value.is === "guess") return value.value;
  if (value.is === "variable") return value.bound();
  if (value.is === "symbol")
    return holdsValue(value.declaration) ? typeOf(linker, value.declaration, value.bindings) : undefined;
  const isAlias = value.is === "instance" && value.declaration.fact.kind === "type_alias";
  return isAlias ? typeOf(linker, value.declaration, value.bindings) : undefined;
}

/** Follows variables to their types, aliases to their targets and type variables to their bounds. */
export function unfold(linker: Linker, value: Value): Value {
  let current = value;
  for (let steps = 0; steps < MAX_UNFOLDING; steps++) {
    const next = unfoldOnce(linker, current);
    if (!next) return current.is === "missing" ? UNKNOWN_VALUE : current;
    current = next;
  }
  return UNKNOWN_VALUE;
}

/** What a variable holds, keeping type variables and aliases as they are. */
export function contentOf(linker: Linker, value: Value): Value {
  let current = value;
  for (let steps = 0; steps < MAX_UNFOLDING && current.is !== "variable" && current.is !== "instance"; steps++) {
    const next = unfoldOnce(linker, current);
    if (!next) break;
    current = next;
  }
  return current;
}

/** A type's parameters: those it declares or, failing that, the variables that it passes to its bases. */
export function typeParametersOf(linker: Linker, declaration: Declaration): Variable[] {
  const { module, fact } = linker.read(declaration);
  const passed = (): number[] =>
    (fact.bases ?? []).flatMap((base) => {
      const expr = module.facts.exprs[base]!;
      return expr[0] === "instance" ? expr[2] : [];
    });
  const ids = fact.typeParams ?? (!module.language.rules.blockScopes ? [...new Set(passed())] : []);
  return linker.evaluateAll(module, ids).filter((value) => value.is === "variable");
}

/** An instance of a type as its own code sees it, with its parameters standing for themselves. */
export function ownInstance(linker: Linker, declaration: Declaration): Instance {
  return {
    is: "instance",
    declaration,
    bindings: typeParametersOf(linker, declaration).map((variable) => [variable.key, variable]),
  };
}

export function instanceOf(linker: Linker, type: Value, typeArgs: readonly Value[], depth: number = 0): Value {
  if (depth > MAX_UNFOLDING) return UNKNOWN_VALUE;
  switch (type.is) {
    case "symbol": {
      const { declaration } = type;
      const { kind, traits } = declaration.fact;
      if (traits & Trait.Variant)
        return instanceOf(linker, symbolValue(declaration.module.declaration(declaration.fact.parent)), []);
      if (kind === "enum_variant") return { is: "primitive", name: "enum" };
      if (holdsValue(declaration) && !(traits & Trait.Implicit && kind !== "property")) {
        return instanceOf(linker, typeOf(linker, declaration, type.bindings), typeArgs, depth + 1);
      }
      if (kind === "module" || kind === "namespace") return UNKNOWN_VALUE;
      const variables = typeParametersOf(linker, declaration);
      const bindings: Bindings = variables.map((variable, index) => [variable.key, typeArgs[index] ?? UNKNOWN_VALUE]);
      const defaults: Bindings = variables
        .slice(typeArgs.length)
        .map((variable) => [variable.key, substitute(variable.fallback(), bindings)]);
      return {
        is: "instance",
        declaration,
        bindings: variables.length === 0 ? NO_BINDINGS : [...bindings.slice(0, typeArgs.length), ...defaults],
      };
    }
    case "external":
      return external(`${type.path}()`);
    case "variable":
      return type;
    case "held":
    case "guess":
      return instanceOf(linker, type.value, typeArgs, depth + 1);
    case "union":
    case "tuple":
      return combine(
        "union",
        type.parts.map((part) => instanceOf(linker, part, typeArgs, depth + 1)),
      );
    default:
      return UNKNOWN_VALUE;
  }
}

/** The class whose instance a value is. Of a type variable it is the variable, which a call then instantiates. */
export function classOf(linker: Linker, value: Value): Value {
  const content = contentOf(linker, value);
  if (content.is === "variable") return { is: "class", of: content };
  const type = unfold(linker, content);
  if (type.is === "union" || type.is === "all") {
    return combine(
      type.is,
      type.parts.map((part) => (part.is === "instance" ? symbolValue(part.declaration) : UNKNOWN_VALUE)),
    );
  }
  if (type.is === "external") return external(type.path.replace(/\(\)$/, ""));
  return type.is === "instance" ? symbolValue(type.declaration) : UNKNOWN_VALUE;
}

export function basesOf(linker: Linker, { declaration, bindings }: Instance): Value[] {
  const { module, fact } = linker.read(declaration);
  return linker.evaluateAll(module, fact.bases ?? []).map((base) => substitute(base, bindings));
}
