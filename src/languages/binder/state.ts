import type { Call, Load, Member, Name, Node, Span } from "../code.ts";
import type { ExprId, ReferenceKind, Space } from "../facts.ts";
import type { LookupRules } from "../language.ts";
import { Describer } from "./describer.ts";
import { Binding, type Lazy, Scope } from "./scope.ts";
import { type Draft, SymbolTable } from "./symbols.ts";

/** The function being walked. */
export interface Frame {
  returned: Node[];
  yielded: Node[];
  /** The type that a returned value should have. */
  expected: Lazy | undefined;
  self: Lazy | undefined;
  /** The class whose method this is. */
  type: Draft | undefined;
  /** Whether the methods of a returned object become symbols. */
  namesFields: boolean;
}

export interface PendingReference {
  kind: ReferenceKind;
  manner: number;
  at: number;
  owner: number;
  space: Space;
  /** The node that refers, or a ready description. */
  subject: Name | Member | Load | Lazy;
  /** With a ready description, the name that should learn the reference's index. */
  node: Name | undefined;
  /** The call whose arguments choose among the overloads that the subject names. */
  call: Call | undefined;
}

/** What the binder's walks share: where they are in the file, and what they have found. */
export class State {
  readonly symbols = new SymbolTable();
  readonly describer: Describer;
  readonly moduleScope = new Scope("module", undefined);
  readonly references: PendingReference[] = [];
  readonly exports: { name: string; describe(space: Space): ExprId }[] = [];
  readonly stars: Lazy[] = [];
  /** Extensions wait until the types that they add to are declared. */
  readonly extensions: (() => void)[] = [];
  /** The symbols that stand for extended types of other files, by how the type is written. */
  readonly extended = new Map<string, Draft>();
  /** Work that needs every name declared. */
  readonly deferred: (() => void)[] = [];

  scope = this.moduleScope;
  owner = this.symbols.add("", "module", -1, 0, 0);
  frame: Frame = {
    returned: [],
    yielded: [],
    expected: undefined,
    self: undefined,
    type: undefined,
    namesFields: false,
  };
  /** The innermost conditional type, to which the variables that it infers belong. */
  condition: Scope | undefined = undefined;
  /** The innermost block that runs from start to end. */
  block: Span = { start: 0, end: Number.MAX_SAFE_INTEGER };

  constructor(readonly rules: LookupRules) {
    this.describer = new Describer(rules, this.symbols);
  }

  /** Whether declarations here can be named from outside. */
  get atTopLevel(): boolean {
    return this.scope.kind !== "function" && this.scope.kind !== "block";
  }

  refer(
    kind: ReferenceKind,
    subject: PendingReference["subject"],
    at: number,
    manner: number = 0,
    space: Space = "value",
  ): void {
    this.references.push({
      kind,
      manner,
      at,
      owner: this.owner.index,
      space,
      subject,
      node: undefined,
      call: undefined,
    });
  }

  /** The binding of `name` in `scope` itself, made if it is new. */
  bind(name: string, node: Node, space: Space, scope: Scope = this.scope): Binding {
    const table = scope.table(this.rules.oneNamespace ? "value" : space);
    let binding = table.get(name);
    if (!binding) table.set(name, (binding = new Binding(name, scope, node)));
    return binding;
  }

  /** Runs `action` in another scope, and perhaps under another symbol. */
  enter(scope: Scope, owner: Draft, action: () => void): void {
    const { scope: outerScope, owner: outerOwner } = this;
    this.scope = scope;
    this.owner = owner;
    action();
    this.scope = outerScope;
    this.owner = outerOwner;
  }

  inBlockScope(action: () => void): void {
    if (this.rules.blockScopes) this.enter(new Scope("block", this.scope), this.owner, action);
    else action();
  }
}
