/** Lowers functions and classes. */
import type { Func, Node, Parameter, TypeDeclaration } from "../code.ts";
import { Trait } from "../facts.ts";
import * as make from "../nodes.ts";
import { childOfType } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { spelling, walk } from "../walk.ts";
import { lower, lowerOptional } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";
import { lowerBlock } from "./statements.ts";
import { lowerType, lowerTypeParameters } from "./types.ts";

/** What a decorator, by the last part of its name, says of a function. */
const DECORATOR_TRAITS: [RegExp, number][] = [
  [/(property|memoized_attribute|declared_attr|reify)$/, Trait.Getter],
  [/\.(setter|deleter)$/, Trait.Setter],
  [/(^|\.)(classmethod|staticmethod)$/, Trait.Static],
  [/(^|\.)overload$/, Trait.Overload],
  [/(^|\.)abstractmethod$/, Trait.Abstract],
];
/** Class decorators that add no members, other than special ones. */
const PLAIN_DECORATOR = /(^|\.)(dataclass|define|frozen|s|final|total_ordering|runtime_checkable|unique)$/;
const IMPLICIT_CLASS_METHODS = new Set(["__new__", "__init_subclass__", "__class_getitem__"]);

export function lowerDefinition(lowering: Lowering, node: Syntax): Node {
  const decorated = node.type === "decorated_definition";
  const definition = decorated ? node.children.at(-1)! : node;
  const decorators = decorated ? node.children.slice(0, -1).map((decorator) => decorator.children[0]!) : [];
  const declaration =
    definition.type === "class_definition"
      ? lowerClass(lowering, definition)
      : lowerFunction(lowering, definition, decorators);
  const name = definition.children[0]!;
  declaration.start = node.start;
  declaration.typeParams = lowerTypeParameters(lowering, childOfType(definition, "type_parameter"));
  declaration.decorators = decorators.map((decorator) => lower(lowering, decorator));
  make.named(declaration, name, lowering.text(name));
  if (/^_(?!_.*__$)/.test(declaration.name)) declaration.traits |= Trait.Private;
  if (declaration.kind === "function") markInjected(lowering, declaration, decorators);
  else if (!declaration.decorators.every((decorator) => PLAIN_DECORATOR.test(spelling(decorator))))
    declaration.traits |= Trait.Open;
  return declaration;
}

function lowerClass(lowering: Lowering, node: Syntax): TypeDeclaration {
  const bases = (childOfType(node, "argument_list")?.children ?? []).map((base) => {
    if (base.type !== "subscript") return lower(lowering, base);
    const [parent, ...args] = base.children;
    return make.generic(
      base,
      lower(lowering, parent!),
      args.map((argument) => lowerType(lowering, argument)),
    );
  });
  const members = lowering.inside("class", () => lowerBlock(lowering, node.children.at(-1)!)).body;
  const type = make.type(node, "class", members, bases);
  const body = lowering.text(node);
  const dynamic =
    /\bsetattr\((self|cls)\b|\b(self|cls)\.__dict__|def __get(attr|attribute)?__/.test(body) ||
    bases.some((base) => base.kind === "pair");
  type.traits = Trait.Implicit | (dynamic ? Trait.Open : 0);
  return type;
}

function lowerFunction(lowering: Lowering, node: Syntax, decorators: readonly Syntax[]): Func {
  const name = lowering.text(node.children[0]!);
  const names = decorators.map((decorator) => lowering.pathOf(decorator));
  const params = lowerParameters(lowering, childOfType(node, "parameters"));
  const returns = childOfType(node, "type");
  const method = lowering.within === "class";
  if (lowering.within === "module" && name === "__getattr__") lowering.open = true;
  const body = lowering.inside("function", () => lowerBlock(lowering, node.children.at(-1)!));
  const func = make.func(node, params, returns && lowerType(lowering, returns), body);
  for (const [pattern, trait] of DECORATOR_TRAITS) {
    if ((method || trait === Trait.Overload) && names.some((path) => pattern.test(path))) func.traits |= trait;
  }
  if (method && IMPLICIT_CLASS_METHODS.has(name)) func.traits |= Trait.Static;
  if (node.tokens[0] === "async") func.traits |= Trait.Async;
  if (lowering.text(node).includes("yield") && yields(body)) func.traits |= Trait.Generator;
  if (method && params[0] && !(params[0].traits & Trait.Rest) && !names.includes("staticmethod"))
    params[0].traits |= Trait.Receiver;
  return func;
}

function yields(body: Node): boolean {
  let found = false;
  walk(body, (node) => {
    found ||= node.kind === "operation" && node.operator.startsWith("yield");
    return node.kind !== "function";
  });
  return found;
}

export function lowerLambda(lowering: Lowering, node: Syntax): Func {
  return make.func(
    node,
    lowerParameters(lowering, childOfType(node, "lambda_parameters")),
    undefined,
    make.returning(lower(lowering, node.children.at(-1)!)),
  );
}

function lowerParameters(lowering: Lowering, list: Syntax | undefined): Parameter[] {
  let keywordOnly = 0;
  return (list?.children ?? []).flatMap((node) => {
    if (node.type === "keyword_separator") keywordOnly = Trait.Keywords;
    if (node.type.endsWith("_separator")) return [];
    const written = node.type.endsWith("parameter") ? node.children[0]! : node;
    const rest =
      written.type === "list_splat_pattern"
        ? Trait.Rest
        : written.type === "dictionary_splat_pattern"
          ? Trait.Rest | Trait.Keywords
          : 0;
    const type = childOfType(node, "type");
    const fallback = node.type.includes("default") ? node.children.at(-1) : undefined;
    const target = lower(lowering, rest ? written.children[0]! : written);
    const parameter = make.parameter(
      node,
      target,
      type && lowerType(lowering, type),
      lowerOptional(lowering, fallback),
      rest || keywordOnly,
    );
    if (rest) keywordOnly = Trait.Keywords;
    return parameter;
  });
}

/** pytest fills the parameters of tests and fixtures by name, except those that a decorator fills. */
function markInjected(lowering: Lowering, func: Func, decorators: readonly Syntax[]): void {
  const fixture = decorators.findIndex(
    (node) => lowering.special(node.type === "call" ? node.children[0]! : node) === "fixture",
  );
  if (fixture >= 0) {
    const call = func.decorators[fixture]!;
    const alias =
      call.kind === "call"
        ? call.args.find((argument) => argument.kind === "pair" && argument.name === "name")
        : undefined;
    func.traits |= Trait.Provider;
    if (alias?.kind === "pair" && alias.value.kind === "literal") func.provides = `${alias.value.value}`;
  } else if (!func.name.startsWith("test") || lowering.within === "function") {
    return;
  }
  const filled = new Set<string>();
  let patched = 0;
  for (const decorator of func.decorators) {
    if (decorator.kind !== "call") continue;
    const called = spelling(decorator);
    const positional = decorator.args.filter((argument) => argument.kind !== "pair").length;
    if (/(^|\.)patch(\.object)?$/.test(called) && positional < (called.endsWith("object") ? 3 : 2)) patched++;
    if (
      !called.endsWith("parametrize") ||
      decorator.args.some((argument) => argument.kind === "pair" && argument.name === "indirect")
    )
      continue;
    walk(decorator.args[0], (node) => {
      if (node.kind === "literal") for (const name of `${node.value}`.split(",")) filled.add(name.trim());
    });
  }
  for (const param of func.params.filter(({ traits }) => !(traits & (Trait.Receiver | Trait.Rest))).slice(patched)) {
    if (!param.fallback && !filled.has(spelling(param.target))) param.traits |= Trait.Injected;
  }
}
