/** Lowers attributes. `#[test]` is an operation `attribute` that holds its name and then its arguments. */
import type { Node } from "../code.ts";
import { Trait } from "../facts.ts";
import * as make from "../nodes.ts";
import { field } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { operandsOf } from "../walk.ts";
import { lower } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";

const LITERAL = /_literal$/;
/** The derives that give only members which every type is taken to have. */
const PLAIN_DERIVE = /^(Clone|Copy|Debug|Default|Eq|PartialEq|Ord|PartialOrd|Hash|Serialize|Deserialize|Error|serde)$/;

const INERT =
  /^(derive|cfg|cfg_attr|doc|repr|allow|warn|deny|expect|must_use|non_exhaustive|deprecated|serde|error|macro_use|async_trait)$/;

export function lowerAttribute(lowering: Lowering, item: Syntax): Node {
  const attribute = item.children[0]!;
  const [value, list] = [field(attribute, "value"), field(attribute, "arguments")];
  const args = value ? [lower(lowering, value)] : lowerArguments(lowering, list?.children ?? []);
  return make.operation(item, "attribute", [make.literal(attribute, lowering.text(attribute.children[0]!)), ...args]);
}

/** A word is a string, `key = value` a pair, and `word(…)` an attribute in turn. */
function lowerArguments(lowering: Lowering, tokens: readonly Syntax[]): Node[] {
  const args: Node[] = [];
  tokens.forEach((token, index) => {
    const gap = index > 0 ? lowering.text({ start: tokens[index - 1]!.end, end: token.start }).trim() : ",";
    const word = (gap === "" || gap === "=") && args.at(-1)?.kind === "literal" ? args.pop() : undefined;
    const inner = token.type === "token_tree" ? lowerArguments(lowering, token.children) : undefined;
    const value = LITERAL.test(token.type) ? lower(lowering, token) : make.literal(token, lowering.text(token));
    const at = { start: word?.start ?? token.start, end: token.end };
    if (inner) args.push(make.operation(at, "attribute", [word ?? make.literal(token, ""), ...inner]));
    else if (word && gap === "=") args.push(make.pair(at, lowering.text(word), value));
    else args.push(...(word ? [word] : []), value);
  });
  return args;
}

function wordOf(node: Node | undefined): string {
  return node?.kind === "literal" ? `${node.value}` : "";
}

/** The arguments of the attributes with this name. */
export function argumentsOf(attributes: readonly Node[], name: string): Node[] {
  return attributes.flatMap((attribute) => {
    const [word, ...args] = operandsOf(attribute, "attribute") ?? [];
    return wordOf(word) === name ? args : [];
  });
}

export function textOf(attributes: readonly Node[], name: string): string | undefined {
  return wordOf(argumentsOf(attributes, name)[0]) || undefined;
}

/** `Test` for `#[test]`, its like and `#[cfg(test)]`; `Open` for a derive or an attribute macro that may add members. */
export function traitsOf(attributes: readonly Node[]): number {
  const conditions = argumentsOf(attributes, "cfg");
  const isTest =
    [...conditions, ...argumentsOf(conditions, "all")].some((condition) => wordOf(condition) === "test") ||
    attributes.some((attribute) =>
      /(^|::)(test|rstest|test_case|bench)$/.test(wordOf(operandsOf(attribute, "attribute")![0])),
    );
  const isRewritten = attributes.some((attribute) => !INERT.test(wordOf(operandsOf(attribute, "attribute")![0])));
  const derived = argumentsOf([...attributes, ...argumentsOf(attributes, "cfg_attr")], "derive");
  return (
    (isTest ? Trait.Test : 0) |
    (derived.every((name) => PLAIN_DERIVE.test(wordOf(name))) && !isRewritten ? 0 : Trait.Open)
  );
}
