/** Compares a declared type with an argument: whether it fits, and what it says of type variables. */
import { resultOf, signaturesOf, throughProtocol } from "./calls.ts";
import type { Linker } from "./linker.ts";
import type { Module } from "./module.ts";
import { contentOf, instanceOf, unfold } from "./types.ts";
import { bindingOf, guess, isNothing, SELF, type Value } from "./values.ts";

const MAX_DEPTH = 4;
/** What a callback or a literal is while the call's own type is being found. */
const VAGUE = new Set(["function", "object", "list"]);

/** A rough sort of a value, or nothing where it could be anything. */
function sortOf(value: Value): string | undefined {
  if (value.is === "primitive") return value.name === "none" || value.name === "enum" ? undefined : value.name;
  if (value.is === "function" || value.is === "overloads") return "function";
  if (value.is === "tuple") return "list";
  if (value.is === "instance" && value.declaration.module.file < 0) {
    return value.declaration.fact.name === value.declaration.module.language.rules.builtins.list ? "list" : undefined;
  }
  return value.is === "record" || value.is === "instance" ? "object" : undefined;
}

/** False only where the argument plainly cannot have the declared type. */
export function fits(linker: Linker, argument: Value, declared: Value, depth: number = 0): boolean {
  const given = sortOf(unfold(linker, argument));
  if (!given || depth > 2) return true;
  const type = unfold(linker, declared);
  if (type.is === "union") return type.parts.some((part) => fits(linker, argument, part, depth + 1));
  if (type.is === "all") return type.parts.every((part) => fits(linker, argument, part, depth + 1));
  if (isNothing(type)) return false;
  const wanted = sortOf(type);
  // An object may be callable, or list-like.
  return (
    !wanted ||
    wanted === given ||
    (wanted === "object" && VAGUE.has(given)) ||
    (given === "object" && VAGUE.has(wanted))
  );
}

/** Adds to `bindings` what `argument` implies for the variables in `declared`. */
export function infer(
  linker: Linker,
  declared: Value,
  argument: () => Value,
  bindings: [number, Value][],
  from: Module,
  depth: number = 0,
): void {
  if (depth > MAX_DEPTH) return;
  const inner = (type: Value, value: () => Value): void => infer(linker, type, value, bindings, from, depth + 1);
  switch (declared.is) {
    case "variable": {
      if (declared.key === SELF || bindingOf(bindings, declared.key)) return;
      const value = contentOf(linker, argument());
      const vague = value.is === "primitive" && (VAGUE.has(value.name) || isNothing(value));
      if (value.is !== "unknown" && !vague) bindings.push([declared.key, guess(value)]);
      return;
    }
    case "guess":
      return inner(declared.value, argument);
    case "class":
      return inner(declared.of, () => instanceOf(linker, argument(), []));
    case "union":
    case "all":
      // `T | Promise<T>`: the part that says more goes first.
      return declared.parts
        .toSorted((a, b) => Number(a.is === "variable") - Number(b.is === "variable"))
        .forEach((part) => inner(part, argument));
    case "tuple": {
      const given = unfold(linker, argument());
      return given.is === "tuple"
        ? given.parts
            .slice(0, declared.parts.length)
            .forEach((part, index) => inner(declared.parts[index]!, () => part))
        : undefined;
    }
    case "function": {
      const result = resultOf(linker, declared);
      const [given] = mentionsVariable(result) ? signaturesOf(linker, argument(), from) : [];
      return given && inner(result, () => resultOf(linker, given));
    }
    case "instance": {
      if (!mentionsVariable(declared)) return;
      const written = contentOf(linker, argument());
      const given =
        written.is === "instance" && written.declaration === declared.declaration ? written : unfold(linker, written);
      if (given.is === "instance" && given.declaration === declared.declaration) {
        return declared.bindings.forEach(([key, type]) =>
          inner(type, () => bindingOf(given.bindings, key) ?? { is: "unknown" }),
        );
      }
      if (declared.declaration.fact.kind === "type_alias") return inner(unfold(linker, declared), argument);
      const element =
        declared.declaration.module.file < 0 ? throughProtocol(linker, declared, "element", from) : undefined;
      return element && inner(element, () => throughProtocol(linker, given, "element", from));
    }
  }
}

function mentionsVariable(type: Value): boolean {
  if (type.is === "guess") return mentionsVariable(type.value);
  if (type.is === "instance") return type.bindings.some(([, argument]) => mentionsVariable(argument));
  return (
    type.is === "variable" ||
    type.is === "class" ||
    type.is === "function" ||
    ("parts" in type && type.parts.some(mentionsVariable))
  );
}
