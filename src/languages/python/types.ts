/** Lowers annotations. The special forms of `typing` become the binder's own. */
import { type Node, type TypeParameter, UnreadableSource } from "../code.ts";
import { Trait } from "../facts.ts";
import * as make from "../nodes.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lower } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";
import { quotingOf } from "./strings.ts";

const PRIMITIVES = new Map([
  ["str", "string"],
  ["bytes", "string"],
  ["int", "number"],
  ["float", "number"],
  ["bool", "boolean"],
]);
/** Forms that only qualify their first argument. */
const WRAPPERS = new Set(["Optional", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "Annotated"]);

export function lowerType(lowering: Lowering, node: Syntax): Node {
  const { children } = node;
  const all = (nodes: readonly Syntax[]): Node[] => nodes.map((child) => lowerType(lowering, child));
  switch (node.type) {
    case "type":
    case "parenthesized_expression":
      return lowerType(lowering, children[0]!);
    case "identifier":
    case "attribute": {
      const [primitive, special] = [PRIMITIVES.get(lowering.text(node)), lowering.special(node)];
      if (primitive)
        return make.operation(node, "primitive", [
          make.literal(node, primitive),
          make.literal(node, lowering.text(node)),
        ]);
      if (special === "Self") return make.receiver(node, "self");
      return special === "Any" ? make.operation(node, "any", []) : lower(lowering, node);
    }
    case "member_type":
      return make.member(node, lowerType(lowering, children[0]!), lowering.text(children[1]!));
    case "union_type":
    case "binary_operator":
      return make.operation(node, "|", all(children));
    case "generic_type":
      return lowerApplied(lowering, node, children[0]!, children[1]!.children);
    case "subscript":
      return lowerApplied(lowering, node, children[0]!, children.slice(1));
    case "list":
    case "tuple":
      return make.collection(node, "tuple", all(children));
    case "splat_type":
    case "constrained_type":
      return make.operation(node, node.type, all(children));
    case "string":
      return lowerForwardReference(lowering, node);
    default:
      return lower(lowering, node);
  }
}

function lowerApplied(lowering: Lowering, node: Syntax, base: Syntax, written: readonly Syntax[]): Node {
  const form = lowering.special(base) || lowering.text(base);
  const plain = (child: Syntax): Syntax => (child.type === "type" ? child.children[0]! : child);
  if (form === "Literal")
    return make.operation(
      node,
      "|",
      written.map((child) => make.operation(child, "typeof", [lower(lowering, plain(child))])),
    );
  if (form === "Annotated") {
    const notes = written.slice(1).map((child) => make.operation(child, "typeof", [lower(lowering, plain(child))]));
    return make.operation(node, "readonly", [lowerType(lowering, written[0]!), ...notes]);
  }
  const args = written.map((child) => lowerType(lowering, child));
  const [first, second] = args as [Node, Node?];
  if (WRAPPERS.has(form) || form === "Union")
    return make.operation(node, "|", form === "Optional" ? [first, make.literal(node, null)] : args);
  if (form === "Type" || form === "type") return make.operation(node, "class of", args);
  if (form === "TypeGuard" || form === "TypeIs") return make.operation(node, "is", args);
  if (form === "Tuple" || form === "tuple") {
    return second?.kind === "operation" && second.operator === "ellipsis"
      ? make.collection(node, "list", [first])
      : make.collection(node, "tuple", args);
  }
  if (form !== "Callable") return make.generic(node, lower(lowering, base), args);
  const unnamed = make.literal(node, undefined);
  const params =
    first.kind === "tuple"
      ? first.items.map((type) => make.parameter(type, unnamed, type))
      : [make.parameter(first, unnamed, undefined, undefined, Trait.Rest)];
  return make.func(node, params, second);
}

function lowerForwardReference(lowering: Lowering, node: Syntax): Node {
  const text = lowering.text(node);
  const { opening, closing } = quotingOf(text);
  try {
    // The brackets stand where the quotes were, and let the type span lines.
    const { root } = lowering.parse(`(${text.slice(opening, -closing)})`, node.start + opening - 1);
    const inner = root.children[0]?.children[0];
    if (inner) return lowerType(lowering, inner);
  } catch (error) {
    // An annotation may be any text.
    if (!(error instanceof UnreadableSource)) throw error;
  }
  return lower(lowering, node);
}

/** `TypeVar("T", bound=X)`. */
export function lowerTypeVariable(lowering: Lowering, node: Syntax, args: readonly Syntax[]): TypeParameter {
  const bound = args.find(
    (argument) => argument.type === "keyword_argument" && lowering.text(argument.children[0]!) === "bound",
  );
  return make.typeParameter(node, "", bound && lowerType(lowering, bound.children[1]!));
}

/** The `[T, U: Bound]` of a declaration. */
export function lowerTypeParameters(lowering: Lowering, node: Syntax | undefined): TypeParameter[] {
  return (node?.children ?? []).map((child) => {
    const inner = child.children[0]!;
    const [name, bound] = inner.type === "identifier" ? [inner] : inner.children;
    return make.typeParameter(child, lowering.text(name ?? inner), bound && lowerType(lowering, bound));
  });
}
