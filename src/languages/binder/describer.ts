import type { Call, Collection, Constant, Func, Member, Name, Node, Operation } from "../code.ts";
import { type ExprId, type Field, type Space, UNKNOWN } from "../facts.ts";
import type { LookupRules } from "../language.ts";
import { ExprTable } from "./exprs.ts";
import { Names } from "./names.ts";
import { type Binding, isLocal, Lazy } from "./scope.ts";
import type { SymbolTable } from "./symbols.ts";

const MAX_ARGUMENTS = 8;
const MAX_ITEMS = 3;
const MAX_FIELDS = 100;
const MAX_SOURCES = 200;
const TESTS = new Set(["!", "==", "!=", "<", ">", "<=", ">=", "instanceof"]);
const ARITHMETIC = new Set(["+", "-", "*", "/", "%"]);

/** Describes values and types as expressions for the linker. It runs after the binder has declared every name. */
export class Describer {
  readonly table = new ExprTable();
  readonly names: Names;
  /** Nodes whose description the binder supplies: functions, types, receivers and objects with symbols. */
  readonly supplied = new Map<Node, Lazy>();
  private readonly calls = new Map<Call, ExprId>();
  private readonly callees = new Map<Call, ExprId>();
  private readonly callShapes = new Map<Call, ExprId>();

  constructor(
    private readonly rules: LookupRules,
    private readonly symbols: SymbolTable,
  ) {
    this.names = new Names(rules, this.table);
  }

  lazyValue(node: Node): Lazy {
    return new Lazy(() => this.value(node));
  }

  lazyType(node: Node): Lazy {
    return new Lazy(() => this.type(node));
  }

  value(node: Node): ExprId {
    const { table } = this;
    switch (node.kind) {
      case "name":
        return this.name(node, "value");
      case "member":
        return this.member(node, "value");
      case "literal":
        return node.primitive ? table.named("primitive", node.primitive) : this.constant(node.value);
      case "call":
        return this.call(node, this.calls, (argument) => this.value(argument));
      case "index":
        return this.item(this.value(node.object), node.key);
      case "list":
      case "set":
        if (node.type) return this.type(node.type);
        return this.builtin(node.kind, [this.sample(node, (item) => this.element(item))]);
      case "tuple":
        return table.add(["tuple", node.items.slice(0, MAX_ARGUMENTS).map((item) => this.value(item))]);
      case "map":
        if (node.type) return this.type(node.type);
        return this.builtin("map", [UNKNOWN, this.sample(node, (item) => this.value(item))]);
      case "block":
        return node.body.length > 0 ? this.value(node.body.at(-1)!) : this.constant(null);
      case "return":
      case "throw":
      case "break":
      case "continue":
        return this.constant(null);
      case "object":
        if (node.type) return this.type(node.type);
        return this.supplied.get(node)?.get() ?? this.record(node, -1);
      case "operation":
        return this.operation(node);
      case "generic":
        return this.value(node.base);
      case "load": {
        const module = table.named("module", node.specifier);
        return node.how === "dynamic" ? this.builtin("promise", [module]) : module;
      }
      case "assign":
      case "pair":
        return this.value(node.value);
      case "if":
        return node.whenFalse
          ? this.union([this.value(node.whenTrue), this.value(node.whenFalse)])
          : this.value(node.whenTrue);
      case "loop":
        return node.body.kind === "loop" ? this.value(node.body) : this.builtin("list", [this.value(node.body)]);
      default:
        return this.supplied.get(node)?.get() ?? UNKNOWN;
    }
  }

  type(node: Node): ExprId {
    const { table } = this;
    switch (node.kind) {
      case "name":
        if (this.names.bindingOf(node, "type")?.node.kind === "type-parameter") return node.binding!.declared!.get();
        return table.instance(this.entity(node), []);
      case "member":
        return table.instance(this.entity(node), []);
      case "generic":
        return table.instance(
          this.entity(node.base),
          node.args.map((argument) => this.type(argument)),
        );
      case "tuple":
        return table.add(["tuple", node.items.map((item) => this.type(item))]);
      case "list":
        return this.builtin(
          "list",
          node.items.map((item) => this.type(item)),
        );
      case "index":
        return table.add(["guess", this.item(this.type(node.object), node.key)]);
      case "if":
        return table.add(["guess", this.union([this.type(node.whenTrue), this.type(node.whenFalse!)])]);
      case "operation":
        return this.typeOperation(node);
      case "call":
        return table.instance(this.value(node), []);
      default:
        return this.value(node);
    }
  }

  /** The declaration that a type's name stands for. */
  entity(node: Node): ExprId {
    if (node.kind === "name") return this.name(node, "type");
    return node.kind === "member" ? this.table.member(this.entity(node.object), node.name, "type") : this.value(node);
  }

  /** A call in which callbacks and literals are left vague, so that their own types can depend on it. */
  callShape(node: Call): ExprId {
    return this.call(node, this.callShapes, (argument) => this.shape(argument));
  }

  /** What a call names. Where there are overloads, its arguments have a say. */
  callee(node: Call): ExprId {
    const { callee, args } = node;
    if (!this.rules.overloads || (callee.kind !== "name" && callee.kind !== "member")) return this.value(callee);
    if (node.construct) return this.entity(callee);
    let id = this.callees.get(node);
    if (id !== undefined) return id;
    const named = callee.kind === "name" ? this.name(callee, "call") : this.member(callee, "call");
    id = this.table.about(named, ["chosen", named, args.map((argument) => this.shape(argument))]);
    this.callees.set(node, id);
    return id;
  }

  /** What has the fields of a literal or pattern: an instance of its type, or the enum variant that it names. */
  fieldsOf(type: Node): ExprId {
    const named = type.kind === "name" && type.absolute ? [] : [this.type(type)];
    return this.table.combine("all", [...named, this.entity(type)]);
  }

  record(node: Collection, owner: number): ExprId {
    const fields: Field[] = [];
    const spreads: ExprId[] = node.items.length > MAX_FIELDS ? [UNKNOWN] : [];
    for (const item of node.items.slice(0, MAX_FIELDS)) {
      if (item.kind !== "pair") spreads.push(this.value(item));
      else if (item.key) spreads.push(UNKNOWN);
      else {
        const symbol = this.symbols.declaredBy.get(item);
        fields.push([item.name, symbol ? this.table.symbol(symbol.index) : this.value(item.value)]);
      }
    }
    return this.table.add(["record", fields, spreads, owner]);
  }

  builtin(name: keyof LookupRules["builtins"], typeArgs: ExprId[]): ExprId {
    return this.table.instance(this.table.named("builtin", this.rules.builtins[name]), typeArgs);
  }

  union(parts: ExprId[]): ExprId {
    return this.table.combine("union", parts);
  }

  /** The type that a guard function, such as `x is T`, proves of its argument. */
  guarded(node: Func): ExprId {
    const { returns } = node;
    return returns?.kind === "operation" && returns.operator === "is" ? this.type(returns.operands[0]!) : UNKNOWN;
  }

  private shape(argument: Node): ExprId {
    const { kind } = argument;
    const vague = kind === "function" || ((kind === "object" || kind === "list") && !argument.type);
    return vague ? this.table.named("primitive", kind) : this.value(argument);
  }

  private member({ object, name, path }: Member, space: Space): ExprId {
    return this.table.member(path ? this.entity(object) : this.value(object), name, space);
  }

  private name(node: Name, space: Space): ExprId {
    const binding = this.names.bindingOf(node, space);
    if (!binding && node.local) return UNKNOWN;
    if (!binding || !isLocal(binding)) return this.names.describe(node, binding, space);
    const value = binding.declared?.get() ?? this.assigned(binding, node);
    if (!binding.hints) return value;
    const certain = binding.hints.findLast(({ start, end }) => start <= node.start && node.end <= end);
    const hints = binding.hints.slice(0, MAX_ITEMS).filter(({ start }) => start <= node.start);
    const parts = certain ? [certain.value.get(), value] : [value, ...hints.map((hint) => hint.value.get())];
    return this.table.add(["guess", this.table.combine("all", parts)]);
  }

  /** The values that can reach a use: those since the last certain assignment or, in a closure, all. */
  private assigned(binding: Binding, use: Name): ExprId {
    const { sources } = binding;
    if (sources.length === 1) return sources[0]!.value.get();
    if (sources.length > MAX_SOURCES) return UNKNOWN;
    const from = sources.findLastIndex(({ start, end }) => start <= use.start && use.end <= end);
    const followed = from >= 0 && sources[from]!.end !== Infinity && this.runsInOrder(binding, use);
    const to = followed ? sources.findLastIndex(({ start }) => start <= use.start) + 1 : sources.length;
    const first = followed ? from : 0;
    if (binding.described?.from !== first || binding.described.to !== to) {
      const value = new Lazy(() => this.union(sources.slice(first, to).map((source) => source.value.get())));
      binding.described = { from: first, to, value };
    }
    return binding.described.value.get();
  }

  private runsInOrder(binding: Binding, use: Name): boolean {
    return use.scope!.home === binding.scope.home;
  }

  private call(node: Call, known: Map<Call, ExprId>, describe: (argument: Node) => ExprId): ExprId {
    let id = known.get(node);
    if (id !== undefined) return id;
    known.set(node, UNKNOWN);
    const callee = this.callee(node);
    if (callee === UNKNOWN) return UNKNOWN;
    const args = node.args.slice(0, MAX_ARGUMENTS).map((argument): Field => {
      if (argument.kind === "pair") return [argument.name, describe(argument.value)];
      return argument.kind === "operation" && argument.operator === "..." ? ["...", UNKNOWN] : ["", describe(argument)];
    });
    id = this.table.add([node.construct ? "new" : "call", callee, args, node.typeArgs.map((type) => this.type(type))]);
    known.set(node, id);
    return id;
  }

  private constant(value: Constant): ExprId {
    return this.table.named("primitive", value === null || value === undefined ? "none" : typeof value);
  }

  private item(of: ExprId, key: Node): ExprId {
    if (key.kind === "operation" && key.operator === "slice") return of;
    const fixed = key.kind === "literal" && (typeof key.value === "string" || typeof key.value === "number");
    return this.table.about(of, fixed ? ["item", of, key.value as string | number] : ["index", of]);
  }

  /** What a collection holds, going by its first items. More may be added to it later. */
  private sample({ items }: Collection, describe: (item: Node) => ExprId): ExprId {
    const held = this.union(items.slice(0, MAX_ITEMS).map(describe));
    return this.table.about(held, ["guess", held]);
  }

  private element(item: Node): ExprId {
    const value = this.value(item);
    return item.kind === "operation" && item.operator === "..." ? this.table.about(value, ["element", value]) : value;
  }

  private operation({ operator, operands }: Operation): ExprId {
    switch (operator) {
      case "await":
      case "class of": {
        const of = this.value(operands[0]!);
        return this.table.about(of, [operator === "await" ? "await" : "class", of]);
      }
      case "as":
        return this.type(operands[1]!);
      case "?":
      case "indexes": {
        const of = this.value(operands[0]!);
        return operator === "?"
          ? this.table.about(of, ["enter", of])
          : this.builtin("list", [this.table.about(of, ["key", of])]);
      }
      case "entries": {
        const of = this.value(operands[0]!);
        return this.builtin("list", [
          this.table.add(["tuple", [this.table.add(["key", of]), this.table.add(["element", of])]]),
        ]);
      }
      case "new":
        return this.table.instance(this.value(operands[0]!), []);
      case "..":
      case "..=":
      case "repeat":
        return this.builtin("list", [operator === "repeat" ? this.value(operands[0]!) : this.constant(0)]);
      case "switch":
        return this.union(operands.slice(1).map((arm) => this.value(arm)));
      case "ref":
      case "deref":
      case "satisfies":
      case "...":
        return this.value(operands[0]!);
      case "&&":
      case ",":
        return this.value(operands.at(-1)!);
      case "||":
      case "??":
        return this.union(operands.map((operand) => this.value(operand)));
      case "template":
      case "regex":
        return this.table.named("primitive", operator === "regex" ? "RegExp" : "string");
      default:
        return this.rules.conversionCost ? this.computed(operator, operands) : UNKNOWN;
    }
  }

  /** The built-in type of a test, a sum or a concatenation, where it chooses among overloads. */
  private computed(operator: string, operands: readonly Node[]): ExprId {
    if (TESTS.has(operator)) return this.constant(true);
    const text = operands.find(
      (operand) => operand.kind === "literal" && typeof operand.value === "string" && operand.primitive !== "char",
    );
    if (operator === "+" && text) return this.value(text);
    return ARITHMETIC.has(operator) ? this.union(operands.map((operand) => this.value(operand))) : UNKNOWN;
  }

  private typeOperation({ operator, operands }: Operation): ExprId {
    const first = operands[0]!;
    switch (operator) {
      case "|":
      case "&":
        return this.table.combine(
          operator === "|" ? "union" : "all",
          operands.map((operand) => this.type(operand)),
        );
      case "typeof":
        return first.kind === "member" ? this.table.add(["guess", this.value(first)]) : this.value(first);
      case "result of":
        return this.table.add(["call", this.type(first), [["...", UNKNOWN]], []]);
      case "instance of":
        return this.table.instance(this.type(first), []);
      case "await":
      case "class of":
        return this.table.add([operator === "await" ? "await" : "class", this.type(first)]);
      case "...":
      case "map of":
      case "stream of":
        return this.builtin(
          operator === "map of" ? "map" : "generator",
          operands.map((operand) => this.type(operand)),
        );
      case "pointer":
      case "readonly":
        return this.type(first);
      case "primitive":
        return first.kind === "literal" ? this.table.named("primitive", `${first.value}`) : UNKNOWN;
      case "is":
        return this.table.named("primitive", "boolean");
      default:
        return UNKNOWN;
    }
  }
}
