/** Lowers macros. A call's arguments are parsed as code where they are code. */
import type { Member, Name, Node, Span } from "../code.ts";
import { Trait } from "../facts.ts";
import { matchTest } from "../idioms.ts";
import * as make from "../nodes.ts";
import { childOfType } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { operandsOf } from "../walk.ts";
import { lower, lowerAll, lowerTests } from "./expressions.ts";
import { lowerItems } from "./items.ts";
import type { Lowering } from "./lowering.ts";
import { nameOf, pathOf, segmentsOf } from "./paths.ts";
import { macroKey } from "./resolver.ts";

/** Each level parses its text again, so deeper ones are only scanned. */
const MAX_DEPTH = 8;
const TAKES_EXPRESSIONS = /^((debug_)?assert(_eq|_ne)?|e?print(ln)?|write(ln)?|format|panic|vec|dbg|matches)!$/;
const WORD = /^(identifier|metavariable|self|super|crate)$/;

function inside({ start, end }: Span): Span {
  return { start: start + 1, end: end - 1 };
}

function calleeOf(lowering: Lowering, node: Syntax): Name | Member {
  const path = node.children[0]!;
  const segments = segmentsOf(lowering, path) ?? ["Self"];
  return pathOf(lowering, path, [...segments.slice(0, -1), `${segments.at(-1)}!`]);
}

/** `assert_eq!(a, b)` is a call of the name `assert_eq!`, and `vec![a, b]` a list. */
export function lowerMacro(lowering: Lowering, node: Syntax): Node {
  const [callee, tokens] = [calleeOf(lowering, node), node.children.at(-1)!];
  const { name } = callee;
  const { foreign } = lowering;
  lowering.foreign ||= !TAKES_EXPRESSIONS.test(name);
  lowering.macroDepth++;
  const args = lowering.macroDepth > MAX_DEPTH ? [scan(lowering, tokens)] : lowerArguments(lowering, name, tokens);
  lowering.macroDepth--;
  lowering.foreign = foreign;
  return name === "vec!" ? make.collection(node, "list", args) : make.call(node, callee, args);
}

function parseArguments(lowering: Lowering, at: Span): Node[] | undefined {
  const call = lowering.reparse(at, "f(", "\n);")?.children[0]?.children[0];
  const args = call?.type === "call_expression" ? lowerAll(lowering, call.children[1]!.children) : undefined;
  // `width = 3` names an argument.
  return args?.map((node) =>
    node.kind === "assign" && node.target.kind === "name" ? make.pair(node, node.target.name, node.value) : node,
  );
}

function lowerArguments(lowering: Lowering, name: string, tokens: Syntax): Node[] {
  if (/^(cfg|stringify)!$/.test(name))
    return [make.literal(tokens, lowering.text(inside(tokens)).replace(/\s+/g, " ").trim())];
  const [only] = tokens.children;
  if (tokens.children.length === 1 && only!.type === "string_literal" && tokens.tokens.length === 0)
    return [lower(lowering, only!)];
  const whole = name.endsWith("matches!") ? parseMatch(lowering, tokens) : parseArguments(lowering, inside(tokens));
  return (
    whole ?? piecesOf(lowering, tokens).flatMap((piece) => parseArguments(lowering, piece) ?? scan(lowering, piece))
  );
}

/** `matches!(value, pattern)` holds a `switch` that gives `true` for the pattern. */
function parseMatch(lowering: Lowering, tokens: Syntax): Node[] | undefined {
  const [value, pattern] = piecesOf(lowering, tokens);
  const subject = value && parseArguments(lowering, value)?.[0];
  const match = pattern && lowering.reparse(pattern, "match x {", "\n=> 0 }")?.children[0];
  const head =
    match && (match.type === "match_expression" ? match : match.children[0]!).children[1]?.children[0]?.children[0];
  return subject && head && [matchTest(tokens, subject, lowerTests(lowering, head))];
}

/** The stretches between a macro's top-level separators, each without a leading `key:`. */
function piecesOf(lowering: Lowering, tokens: Syntax): Syntax[] {
  const pieces: Syntax[] = [];
  let [start, from, children] = [tokens.start + 1, tokens.start + 1, [] as Syntax[]];
  for (const token of [...tokens.children, undefined]) {
    const gap = lowering.text({ start: from, end: token?.start ?? tokens.end - 1 });
    const separator = /[,;]|(?<!:):(?!:)/.exec(gap);
    if (separator || !token) {
      const piece = { ...tokens, start, end: from + (separator?.index ?? gap.length), children };
      const isKey = separator?.[0] === ":" && children.length === 1 && children[0]!.type === "identifier";
      if (isKey) piece.type = "key";
      if (lowering.text(piece).trim() !== "") pieces.push(piece);
      [start, children] = [piece.end + 1, []];
    }
    if (token) children.push(token);
    from = token?.end ?? from;
  }
  return pieces.filter(({ type }) => type !== "key");
}

/** Tokens that are not code as they stand: their text, and a call for each name that looks called. */
function scan(lowering: Lowering, tokens: Syntax): Node {
  return make.operation(tokens, "tokens", [
    make.literal(tokens, lowering.text(tokens).replace(/\s+/g, "")),
    ...callsIn(lowering, tokens),
  ]);
}

function callsIn(lowering: Lowering, { children }: Syntax): Node[] {
  let path: string[] = [];
  return children.flatMap((token, index) => {
    const previous = children[index - 1];
    const gap = previous ? lowering.text({ start: previous.end, end: token.start }).trim() : "";
    const before = path;
    path = WORD.test(token.type) ? [...(gap === "::" ? path : []), nameOf(lowering, token)] : [];
    if (path.length > 0 || lowering.source[token.start - 1] === "#") return [];
    const name = before.at(-1) ?? "$";
    const isCall =
      token.type === "token_tree" &&
      !name.startsWith("$") &&
      (gap === "!" || (gap === "" && lowering.source[token.start] === "("));
    if (!isCall) return callsIn(lowering, token);
    // Only a macro, or a path from the crate's root, means the same wherever the tokens end up.
    const isFixed = before[0] === "$crate" || before[0] === "crate" || gap === "!";
    const callee = isFixed
      ? pathOf(lowering, previous!, [...before.slice(0, -1), name + gap])
      : make.member(previous!, make.operation(previous!, "tokens", []), name);
    // A function that the tokens declare is a member that some type gains.
    const declares =
      !isFixed && /\bfn\s+$/.test(lowering.source.slice(Math.max(0, previous!.start - 8), previous!.start));
    return [declares ? gained(lowering, previous!) : make.call(previous!, callee, []), ...callsIn(lowering, token)];
  });
}

/** A word that stands alone among a macro's arguments may become the name of a member. */
function namesGiven(lowering: Lowering, { children }: Syntax): Node[] {
  const isLone = (token: Syntax): boolean =>
    /^\s*(,|;|->|=>|[)\]}])/.test(lowering.source.slice(token.end, token.end + 8));
  return children
    .filter((token) => token.type === "identifier" && isLone(token) && /^[a-z]/.test(lowering.text(token)))
    .map((token) => gained(lowering, token));
}

/** An assignment to a member of something unknown, so that no type is said to lack that name. */
function gained(lowering: Lowering, name: Syntax): Node {
  return make.assign(
    name,
    make.member(name, make.operation(name, "tokens", []), nameOf(lowering, name)),
    make.literal(name, null),
  );
}

/** A macro among items may declare any name. Where its argument is items, they are taken as written. */
export function lowerItemMacro(lowering: Lowering, node: Syntax): Node[] {
  lowering.open = true;
  const tokens = node.children.at(-1)!;
  const root = lowering.macroDepth < MAX_DEPTH ? lowering.reparse(inside(tokens), "", "\n;") : undefined;
  const isItem = ({ type, children }: Syntax): boolean =>
    type === "expression_statement"
      ? isItem(children[0]!)
      : /_item$|^(use_declaration|macro_definition|macro_invocation|empty_statement)$/.test(type);
  const callee = calleeOf(lowering, node);
  if (!root?.children.every(isItem)) return [lowerMacro(lowering, node), ...namesGiven(lowering, tokens)];
  lowering.macroDepth++;
  const items = lowerItems(lowering, root.children);
  lowering.macroDepth--;
  // Any macro but a condition may add to a type, or wrap a static's.
  for (const item of callee.name.startsWith("cfg") ? [] : items) {
    if (item.kind === "type") item.traits |= Trait.Open;
    else if (item.kind === "variable" && item.type) item.type = make.operation(item.type, "wrapped", [item.type]);
  }
  return [make.call(callee, callee, []), ...items];
}

/** A macro is a function whose name ends in `!`. Its file offers it to the whole crate. */
export function lowerMacroDefinition(lowering: Lowering, node: Syntax, attributes: readonly Node[]): Node[] {
  const at = childOfType(node, "identifier")!;
  const name = `${nameOf(lowering, at)}!`;
  const rules = node.children.filter(({ type }) => type === "macro_rule").map((rule) => scan(lowering, rule));
  const macro = make.named(make.func(node, [], undefined, make.block(node, rules)), at, name);
  const isExported = attributes.some((attribute) =>
    lowering.text(operandsOf(attribute, "attribute")![0]!).startsWith("macro_export"),
  );
  macro.traits = isExported ? Trait.Exported : 0;
  macro.exportedAs = name;
  lowering.declares.push(macroKey(name));
  return [macro];
}
