/** The binder's walk over statements and expressions. It notes each reference, and the scope of each name. */
import type { Block, Branch, Call, Collection, Loop, Name, Node, Operation, Span } from "../code.ts";
import { type ExprId, type ReferenceKind, Trait } from "../facts.ts";
import { operandsOf, partsOf } from "../walk.ts";
import { declareFunction, declareVariable, visitFunction, visitHeldObject } from "./declarations.ts";
import { declareExtension } from "./extensions.ts";
import { visitExport, visitImport, visitLoad } from "./modules.ts";
import { bindPattern, visitAssignment } from "./patterns.ts";
import { Lazy, Scope } from "./scope.ts";
import type { State } from "./state.ts";
import { declareType } from "./type-declarations.ts";
import { visitQualifier, visitType } from "./types.ts";

/** `expected` is the type that the surroundings give the value, which types a callback's parameters. */
export function visit(state: State, node: Node | undefined, expected?: Lazy): void {
  if (!node) return;
  switch (node.kind) {
    case "literal":
      return;
    case "name":
      return visitReferring(state, node, "references");
    case "member":
      return visitReferring(state, node, "accesses-property");
    case "call":
      return visitCall(state, node);
    case "self":
    case "super":
      return visitReceiver(state, node);
    case "object":
    case "list":
    case "map":
      return visitCollection(state, node, expected);
    case "operation":
      return visitOperation(state, node, expected);
    case "generic":
      visit(state, node.base);
      return node.args.forEach((type) => visitType(state, type));
    case "function":
      return node.name ? declareFunction(state, node, node.name, node) : visitFunction(state, node, { expected });
    case "type":
      return node.traits & Trait.Extension && node.role === "class"
        ? declareExtension(state, node)
        : declareType(state, node, node.name);
    case "variable":
      return declareVariable(state, node);
    case "assign":
      return visitAssignment(state, node);
    case "block":
      return state.inBlockScope(() => visitBody(state, node));
    case "if":
      return visitBranch(state, node, expected);
    case "loop":
      return visitLoop(state, node);
    case "catch":
      node.types.forEach((type) => visit(state, type));
      return state.inBlockScope(() => {
        const caught = new Lazy(() => state.describer.union(node.types.map((type) => state.describer.type(type))));
        if (node.target) bindPattern(state, node.target, caught, { declares: node, reach: node.body });
        visit(state, node.body);
      });
    case "with": {
      visit(state, node.value);
      const entered = new Lazy(() => state.describer.table.add(["enter", state.describer.value(node.value)]));
      if (node.target) bindPattern(state, node.target, entered, { from: node.value.end });
      return node.body.body.forEach((statement) => visit(state, statement));
    }
    case "return":
      if (node.value) state.frame.returned.push(node.value);
      if (node.value?.kind === "object" && !node.value.type && state.frame.namesFields)
        return visitHeldObject(state, node.value, state.frame.expected);
      return visit(state, node.value, state.frame.expected);
    case "import":
    case "re-export":
      return visitImport(state, node);
    case "export":
      return visitExport(state, node);
    case "load":
      return visitLoad(state, node);
    default:
      for (const part of partsOf(node)) visit(state, part);
  }
}

export function visitBody(state: State, block: Block): void {
  const outer = state.block;
  state.block = block;
  for (const statement of block.body) visit(state, statement);
  state.block = outer;
}

/** Notes a name or member as a reference of this kind; visits anything else. */
export function visitReferring(state: State, node: Node, kind: ReferenceKind, manner: number = 0): void {
  if (node.kind === "name") {
    node.scope = state.scope;
    // Found now, a local is the latest of its name. Later it may be behind thousands.
    const latest =
      state.rules.declaresInOrder && kind === "references"
        ? Scope.find(state.scope, node.name, "value", node.start)
        : undefined;
    if (latest?.visibleFrom && !node.absolute) node.binding = latest;
    state.refer(kind, node, node.start, manner);
  } else if (node.kind === "member") {
    if (node.path) visitQualifier(state, node.object);
    else visit(state, node.object);
    state.refer(kind, node, node.end - 1, manner);
  } else {
    visit(state, node);
  }
}

function visitReceiver(state: State, node: Node): void {
  const { self, type } = state.frame;
  const { table, supplied } = state.describer;
  if (node.kind === "self" && self) supplied.set(node, self);
  else if (node.kind === "super" && type) supplied.set(node, new Lazy(() => table.add(["super", type.index])));
}

function takesContext(node: Node): boolean {
  return node.kind === "function" || node.kind === "object" || node.kind === "list" || node.kind === "map";
}

function visitCall(state: State, node: Call): void {
  const { describer } = state;
  visitReferring(state, node.callee, node.construct ? "instantiates" : "calls");
  const reference = state.references.at(-1);
  if (state.rules.overloads && reference?.subject === node.callee) {
    reference.space = node.construct ? "type" : "call";
    reference.call = node;
  }
  if (node.callee.kind === "super") {
    state.refer("calls", new Lazy(() => describer.table.add(["class", describer.value(node.callee)])), node.start);
  }
  for (const type of node.typeArgs) visitType(state, type);
  node.args.forEach((argument, position) => {
    const value = argument.kind === "pair" ? argument.value : argument;
    if (!takesContext(value)) return visit(state, value);
    const declared = new Lazy(() => {
      const call = describer.callShape(node);
      return describer.table.about(call, ["argument", call, position]);
    });
    visit(state, value, declared);
  });
}

/** The type expected of an object's field, or of a list's element. */
export function expectedOf(state: State, item: Node, expected: Lazy | undefined): Lazy | undefined {
  if (!expected || !takesContext(item.kind === "pair" ? item.value : item)) return undefined;
  return new Lazy(() => {
    const of = expected.get();
    if (item.kind === "pair" && item.key) return state.describer.table.about(of, ["index", of]);
    return state.describer.table.about(of, item.kind === "pair" ? ["item", of, item.name] : ["element", of]);
  });
}

function visitCollection(state: State, node: Collection, around: Lazy | undefined): void {
  const { describer } = state;
  const { type } = node;
  visitType(state, type, node.kind === "object" ? "instantiates" : "uses-type");
  const expected = type ? describer.lazyType(type) : around;
  // A literal that names its type, or stands in one that does, names that type's fields.
  const holder = type ? new Lazy(() => describer.fieldsOf(type)) : state.rules.declaresInOrder ? around : undefined;
  for (const item of node.items) {
    if (item.kind === "pair" && item.key) visit(state, item.key);
    else if (item.kind === "pair" && holder && node.kind === "object")
      state.refer("accesses-property", new Lazy(() => describer.table.member(holder.get(), item.name)), item.start);
    visit(state, item.kind === "pair" ? item.value : item, expectedOf(state, item, expected));
  }
}

function visitOperation(state: State, node: Operation, expected: Lazy | undefined): void {
  const { operator, operands } = node;
  if (operator === "as" || operator === "satisfies") {
    visit(state, operands[0], state.describer.lazyType(operands[1]!));
    return visitType(state, operands[1]);
  }
  if (operator === "outer") {
    for (const name of operands) if (name.kind === "literal") declareOuter(state, name, `${name.value}`);
    return;
  }
  if (operator === "switch" && state.rules.declaresInOrder) return visitSwitch(state, node);
  if (operator === "yield" && operands[0]) state.frame.yielded.push(operands[0]);
  for (const operand of operands) visit(state, operand, operator === "||" || operator === "??" ? expected : undefined);
  if (operator === "assert") narrow(state, operands[0]!, { start: node.end, end: state.block.end }, true);
  if (operator === "&&") narrow(state, operands[0]!, { start: operands[0]!.end, end: node.end }, true);
}

/** A function may create a name of its module, unless the module or a function around it has that name. */
function declareOuter(state: State, at: Node, name: string): void {
  const { scope } = state;
  (scope.outer ??= new Set()).add(name);
  state.deferred.unshift(() => {
    if (Scope.find(scope.parent ?? scope, name, "value")) return;
    state.bind(name, at, "value", state.moduleScope).symbol = state.symbols.add(name, "variable", 0, at.start, 0).index;
  });
}

/** Each arm has its own names, which its patterns take from the subject. */
function visitSwitch(state: State, { operands: [subject, ...arms] }: Operation): void {
  visit(state, subject);
  const value = state.describer.lazyValue(subject!);
  for (const arm of arms) {
    if (arm.kind !== "if") continue;
    state.inBlockScope(() => {
      for (const part of partsOf(arm.test)) {
        const label = operandsOf(part, "label")?.[0];
        if (label?.kind === "name") visitLabel(state, label, value);
        else if (part?.kind !== "variable" || part.value) visit(state, part);
        else {
          visitType(state, part.type);
          const declared = part.type && state.describer.lazyType(part.type);
          bindPattern(state, part.target, value, { declares: part, declared, reach: arm });
        }
      }
      visit(state, arm.whenTrue);
    });
  }
}

function visitLabel(state: State, label: Name, subject: Lazy): void {
  const { describer } = state;
  label.scope = state.scope;
  const named = (): ExprId =>
    describer.table.add(["scoped", label.name, "value", [subject.get()], describer.value(label)]);
  state.refer("references", new Lazy(named), label.start);
  state.references.at(-1)!.node = label;
}

/** Whether a test is a pattern match, as in `if let`, whose names hold in the first arm alone. */
function declaresNames(test: Node): boolean {
  return test.kind === "variable" || (operandsOf(test, "&&")?.some(declaresNames) ?? false);
}

function visitBranch(state: State, node: Branch, expected: Lazy | undefined): void {
  const { test, whenTrue, whenFalse } = node;
  if (declaresNames(test)) {
    state.inBlockScope(() => [test, whenTrue].forEach((part) => visit(state, part)));
    return visit(state, whenFalse);
  }
  visit(state, test);
  narrow(state, test, whenTrue, true);
  const last = whenTrue.kind === "block" ? whenTrue.body.at(-1) : undefined;
  const leaves = last?.kind === "return" || last?.kind === "throw" || last?.kind === "continue";
  const otherwise = leaves ? { start: whenTrue.end, end: state.block.end } : whenFalse;
  if (otherwise) narrow(state, test, otherwise, false);
  visit(state, whenTrue, expected);
  visit(state, whenFalse, expected);
}

/** Notes what `test`, being true or false, says of a local's type within `span`. */
function narrow(state: State, test: Node, span: Span, holds: boolean): void {
  const { describer } = state;
  const hint = (subject: Node | undefined, value: Lazy): void => {
    const binding = subject?.kind === "name" ? Scope.find(state.scope, subject.name, "value") : undefined;
    if (binding) (binding.hints ??= []).push({ start: span.start, end: span.end, value });
  };
  // Where each declaration fixes a name's type, no test changes it.
  if (state.rules.declaresInOrder) return;
  if (test.kind === "call" && holds) {
    hint(test.args[0], new Lazy(() => describer.table.add(["guard", describer.value(test.callee)])));
  } else if (test.kind === "operation") {
    const [left, right] = test.operands;
    if (test.operator === "!") narrow(state, left!, span, !holds);
    else if (test.operator === (holds ? "&&" : "||")) test.operands.forEach((part) => narrow(state, part, span, holds));
    else if (test.operator === "in" && holds) hint(right, new Lazy(() => describer.value(test)));
    else if (test.operator === "instanceof" && holds) {
      hint(left, new Lazy(() => describer.table.instance(describer.value(right!), [])));
    }
  }
}

function visitLoop(state: State, node: Loop): void {
  const { target, over, body } = node;
  visit(state, over);
  const run = (): void => {
    if (target && over) {
      const element = new Lazy(() => state.describer.table.add(["element", state.describer.value(over)]));
      const declared = target.kind === "variable";
      const declares = declared || body.kind !== "block" ? target : undefined;
      const type = declared ? target.type : undefined;
      visitType(state, type);
      const placement = { declares, declared: type && state.describer.lazyType(type), reach: body };
      bindPattern(state, declared ? target.target : target, element, placement);
    }
    visit(state, node.test);
    visit(state, body);
  };
  // A comprehension has its own names in every language.
  if (body.kind === "block") state.inBlockScope(run);
  else state.enter(new Scope("block", state.scope), state.owner, run);
}

export function visitDecorators(state: State, decorators: readonly Node[]): void {
  for (const decorator of decorators) visitReferring(state, decorator, "calls");
}
