/** Lowers functions. Several clauses are one function, whose body is a `switch` on its arguments. */
import type { Block, Func, Node, Span } from "../code.ts";
import { Trait } from "../facts.ts";
import { arm, patternTest, returnLast } from "../idioms.ts";
import * as make from "../nodes.ts";
import { field } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lowerSections } from "./control.ts";
import { lower, lowerAll, lowerHolder } from "./expressions.ts";
import { type Form, type Lowering, sidesOf } from "./lowering.ts";
import { lowerBody } from "./modules.ts";
import { lowerPattern } from "./patterns.ts";

/** Patterns, with the guard and the code that go with them. */
export interface Head extends Span {
  params: Syntax[];
  guard: Syntax | undefined;
  body(): Block;
}

export interface Clause extends Head {
  /** The name and the number of parameters. */
  key: string;
  name: Syntax;
  form: Form;
}

const DEFINITION = /^def(p|macrop?|guardp?|delegate)?$/;

export function clauseOf(lowering: Lowering, node: Syntax): Clause | undefined {
  const form = lowering.formOf(node);
  if (!form?.args[0] || !DEFINITION.test(form.name)) return undefined;
  const [head, guard] = sidesOf(form.args[0], "when") ?? [form.args[0]];
  const name = head.type === "call" ? head.children[0]! : head;
  const isNamed = name.type === "identifier" && lowering.text(name) !== "unquote";
  lowering.open ||= !isNamed;
  const params = head.type === "binary_operator" ? head.children : (head.children[1]?.children ?? []);
  const key = isNamed ? `${lowering.text(name)}/${params.length}` : `${node.start}`;
  const body = (): Block => lowerSections(lowering, form);
  return {
    start: node.start,
    end: node.end,
    key,
    name: isNamed ? name : { ...name, type: "computed" },
    form,
    params,
    guard,
    body,
  };
}

/** `a, b when guard -> body`. */
export function headOf(lowering: Lowering, clause: Syntax): Head {
  const left = field(clause, "left");
  const [args, guard] = sidesOf(left, "when") ?? [left];
  const body = (): Block => make.block(clause, lowerBody(lowering, field(clause, "right")?.children ?? []));
  return { start: clause.start, end: clause.end, params: args?.children ?? [], guard, body };
}

function withoutDefault(param: Syntax): Syntax {
  return sidesOf(param, "\\\\")?.[0] ?? param;
}

export function lowerArm(lowering: Lowering, head: Head): Node {
  const patterns = head.params.map((param) => lowerPattern(lowering, withoutDefault(param)));
  const pattern = patterns.length === 1 ? patterns[0]! : make.collection(head, "tuple", patterns);
  return arm(head, [patternTest(pattern), ...lowerAll(lowering, head.guard ? [head.guard] : [])], head.body());
}

/** `first` gives the defaults. One clause of plain names keeps them as its parameters; else those are `$1`, `$2`… */
export function lowerClauses(lowering: Lowering, at: Span, first: Head, clauses: readonly Head[]): Func {
  const isPlain =
    clauses.length < 2 &&
    !clauses[0]?.guard &&
    (clauses[0] ?? first).params.every((param) => withoutDefault(param).type === "identifier");
  const numbered = (): Node[] =>
    first.params.map((_, index) => make.name({ start: at.start, end: at.start }, `$${index + 1}`));
  const targets = isPlain
    ? (clauses[0] ?? first).params.map((param) => lowerPattern(lowering, withoutDefault(param)))
    : numbered();
  const params = first.params.map((param, index) => {
    const fallback = sidesOf(param, "\\\\")?.[1];
    return make.parameter(param, targets[index]!, undefined, fallback && lower(lowering, fallback));
  });
  const subject = first.params.length === 1 ? numbered()[0]! : make.collection(at, "tuple", numbered());
  const body = isPlain
    ? clauses[0]?.body()
    : make.block(at, [make.operation(at, "switch", [subject, ...clauses.map((clause) => lowerArm(lowering, clause))])]);
  return make.func(at, params, undefined, body && returnLast(body));
}

export function lowerFunction(lowering: Lowering, clauses: readonly Clause[]): Func {
  const first = clauses[0]!;
  const { form, name } = first;
  const at = { start: first.start, end: clauses.at(-1)!.end };
  const func = lowerClauses(
    lowering,
    at,
    first,
    clauses.filter((clause) => clause.form.sections.has("do")),
  );
  const target = form.options.get("to");
  if (form.name.startsWith("defguard") && first.guard) func.body = make.returning(lower(lowering, first.guard));
  if (form.name === "defdelegate" && target) {
    const as = form.options.get("as");
    const callee = make.member(
      name,
      lowerHolder(lowering, target),
      as ? lowering.text(as).slice(1) : lowering.text(name),
    );
    func.body = make.returning(make.call(form, callee, lowerAll(lowering, first.params.map(withoutDefault))));
  }
  func.traits =
    (form.name.endsWith("p") ? Trait.Private : Trait.Exported) |
    (func.body ? 0 : Trait.Abstract) |
    (lowering.quoted ? 0 : Trait.Hoisted);
  return name.type === "computed" ? func : make.named(func, name, lowering.text(name));
}
