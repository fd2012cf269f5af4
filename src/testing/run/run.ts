/** The state of reading test code as if it ran. Nothing is executed: production code and packages stay symbolic. */
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import type { Node } from "../../languages/code.ts";
import { once } from "../../report/collections.ts";
import type { Framework } from "../frameworks/framework.ts";
import {
  type Assertion,
  type Disabled,
  type Inert,
  type Mock,
  type Site,
  type Step,
  stepsBefore,
  type TestCase,
} from "../model.ts";
import { asWritten, not, truthOf } from "../terms/operate.ts";
import { Has, hashOf, isNothing, isOperation, make, NOTHING, opaque, type Term } from "../terms/term.ts";
import type { Group, Plan } from "./plan.ts";
import type { Scope } from "./scope.ts";

/** The nodes that may be read for one file, over all its tests, rows and helpers. */
const FUEL = 5_000_000;

export class OutOfFuel extends Error {}

/** What a run needs from the suite around it. */
export interface Surroundings {
  graph: Graph;
  /** The name by which terms know a production symbol, so that a renamed one stays the same. */
  identify(symbol: CodeSymbol): Pick<CodeSymbol, "id" | "name">;
  /** Whether a symbol is test code, to be followed. */
  isSupport(symbol: CodeSymbol): boolean;
}

/** What holds at the current point. It is replaced, never changed, so that it can be put back. */
export interface Context {
  guards: readonly Term[];
  inert?: Inert;
  disabled: readonly Disabled[];
  row?: Site;
  via?: Site;
  /** Inside a callback that other code may or may not call. */
  deferred?: boolean;
  /** Inside a `try` whose handler is still to be read. */
  attempt?: { fails: Assertion[] };
  doubt: number;
}

/** What one reading of a test, or of a file's top level, has found. */
export class Findings {
  readonly assertions: Assertion[] = [];
  readonly calls: Term[] = [];
  readonly callbackCalls: Term[] = [];
  readonly uses = new Set<CodeSymbol>();
  readonly support = new Set<CodeSymbol>();
  readonly spans = new Map<Node, TestCase["spans"][number]>();
  /** The keys of the conditions that have been asserted. */
  readonly known = new Set<number>();
  /** Values made once for each test: fixtures, and callbacks already read. */
  readonly made = new Map<unknown, Term>();
  /** Skips met on the way, each with the number of assertions made before it. */
  readonly skips: { disabled: Disabled; from: number }[] = [];
  /** Whether the test ends by calling back, so that it may wait for any promise or timer. */
  waitsForCallback = false;
  /** The value of the last statement that was only an expression. */
  lastValue: Term | undefined = undefined;
  mockCount = 0;
  /** Whether the runner counts the assertions, so that one in a `catch` or a callback must run. */
  counted = false;

  constructor(
    readonly mocks: Mock[] = [],
    public step: Step | undefined = undefined,
  ) {}

  /** Every step, as one term. Ask only once all are made. */
  readonly allSteps = once((): Term =>
    make(
      "operation",
      "steps",
      stepsBefore(this).map(({ term }) => term),
      Has.Unknown,
    ),
  );
}

/** The function being read. */
export interface Frame {
  returned: Term[];
  yielded: Term[];
  /** What Go's `defer` has put off until the function ends. */
  deferred?: (() => void)[];
  /** What to read at its `yield`, when it serves as a context manager. */
  continuation?: (value: Term) => void;
}

export class Run {
  frame: Frame = { returned: [], yielded: [] };
  context: Context = { guards: [], disabled: [], doubt: 0 };
  found = new Findings();
  /** Assertions whose promise nothing has waited for yet. */
  pending: Assertion[] = [];
  /** Fields of the test's own objects, by the key of `object.field`. */
  readonly fields = new Map<number, Term>();
  /** What each of the test's lists and records holds, once it has changed. */
  readonly heap = new Map<object, Term>();
  /** The classes of the test's own objects, by the object's key. */
  readonly instances = new Map<number, Term>();
  /** The classes and namespaces of test code that have been read. */
  readonly declared = new Map<Node, Term>();
  /** Matchers that the tests define, by name. */
  readonly matchers = new Map<string, Term>();
  /** The top-level names of each test file read so far. */
  readonly modules = new Map<string, Scope>();
  /** The functions being read, innermost last. */
  readonly stack: Node[] = [];
  /** The callbacks whose terms are being made. */
  readonly settling = new Set<Node>();
  /** The body of the `with` whose manager is being read. */
  continuation: Frame["continuation"];
  /** Where the assertion being read is written. */
  site!: Site;
  /** The scope of the call being read. */
  caller!: Scope;
  /** The type arguments of the call being read, and its last line. */
  typeArgs: () => Term[] = () => [];
  endLine: () => number = () => 0;
  phase: "collecting" | "setup" | "test" = "collecting";
  /** Tests found so far, the group that is open, and the table rows chosen for this reading. */
  readonly plans: Plan[] = [];
  group!: Group;
  choose: (table: unknown, rows: readonly Term[]) => Term = (_, rows) => rows[0] ?? NOTHING;
  private fuel = FUEL;
  private journal: (() => void)[] | undefined;

  constructor(
    readonly around: Surroundings,
    readonly frameworks: readonly Framework[],
  ) {}

  burn(): void {
    if (--this.fuel < 0) throw new OutOfFuel();
  }

  /** Reads under other conditions, and then puts the present ones back. */
  under<T>(changes: Partial<Context>, read: () => T): T {
    const outer = this.context;
    this.context = { ...outer, ...changes };
    const result = read();
    this.context = outer;
    return result;
  }

  /** Reads code that runs only if `condition` holds. */
  given<T>(condition: Term, read: () => T): T {
    return this.under({ guards: this.guardsWith(condition), doubt: this.context.doubt + 1 }, read);
  }

  guardsWith(condition: Term): readonly Term[] {
    const { guards } = this.context;
    return this.found.known.has(bare(condition).key) ? guards : [...guards, bare(condition)];
  }

  /** Reads code that never runs, only to see which assertions stand in it. */
  dead(inert: Inert, read: () => void): void {
    const { step, calls, mocks } = this.found;
    const [callCount, mockCount] = [calls.length, mocks.length];
    this.undoing(() => this.under({ inert: this.context.inert ?? inert }, read));
    [this.found.step, calls.length, mocks.length] = [step, callCount, mockCount];
  }

  /** Reads, and then undoes every assignment made. */
  undoing(read: () => void): void {
    const outer = this.journal;
    const journal: (() => void)[] = (this.journal = []);
    read();
    for (const undo of journal.reverse()) undo();
    this.journal = outer;
  }

  /** Reads what must last beyond the current test, such as another module's top level. */
  lasting(read: () => void): void {
    const { journal, context, found, pending, phase } = this;
    Object.assign(this, {
      journal: undefined,
      context: { guards: [], disabled: [], doubt: 0 },
      found: new Findings(),
      pending: [],
      phase: "collecting",
    });
    read();
    Object.assign(this, { journal, context, found, pending, phase });
  }

  store<K>(values: Map<K, Term>, key: K, value: Term): void {
    const old = values.get(key);
    this.journal?.push(() => (old ? values.set(key, old) : values.delete(key)));
    values.set(key, value);
  }

  /** Assigns to what was made at level `doubt`. An assignment that may not happen leaves the value unknown. */
  assign<K>(values: Map<K, Term>, key: K, value: Term, doubt: number): void {
    const old = values.get(key);
    const certain = !old || this.context.doubt <= doubt || (isNothing(old) && value.has & Has.Unknown);
    this.store(values, key, certain ? value : opaque("changed", old, value, ...this.reasons()));
  }

  /** While tests are being collected, a value keeps the conditions that chose it, since it may decide a skip. */
  reasons(): readonly Term[] {
    return this.phase === "collecting" ? this.context.guards : [];
  }

  addStep(term: Term): void {
    const { step: previous } = this.found;
    this.found.step = {
      term,
      previous,
      key: hashOf("", previous ? [previous, term] : [term]),
      inSetup: this.phase !== "test",
    };
  }

  /** Records an assertion. One that can never hold is the test's way of saying that this point must not be reached. */
  assert(predicate: Term, matcher: string, waits: boolean = false): void {
    if (truthOf(predicate) === false) return this.fail(matcher);
    const { guards, inert, disabled, row, via } = this.context;
    const { site, found } = this;
    const vacuous = truthOf(predicate) || (isOperation(predicate, "||") && predicate.parts.some(truthOf));
    const assertion: Assertion = {
      predicate,
      matcher,
      text: this.around.graph.source(site.file).lines.text(site.line).trim(),
      site,
      via,
      row,
      step: found.step,
      guards,
      inert: inert ?? (vacuous ? "always true" : undefined),
      disabled,
      mock: undefined,
    };
    found.assertions.push(assertion);
    if (waits) this.pending.push(assertion);
    if (!assertion.inert && !guards.some(({ key }) => factsIn(predicate).some((fact) => fact.key === key)))
      for (const fact of factsIn(predicate)) found.known.add(fact.key);
  }

  /** Failing under a condition asserts its opposite. Failing after a call, inside a `try`, asserts that the call throws. */
  fail(matcher: string): void {
    const { guards, attempt } = this.context;
    const [condition, call] = [guards.at(-1), this.found.calls.at(-1)];
    if (condition) {
      const predicate = isOperation(condition, "thrown") ? opaque("completes", condition.parts[0]!) : not(condition);
      this.under({ guards: guards.slice(0, -1) }, () => this.assert(predicate, matcher));
    } else if (attempt && call) {
      this.assert(opaque("thrown", call), matcher);
      attempt.fails.push(this.found.assertions.at(-1)!);
    } else {
      this.assert(opaque("not reached"), matcher);
    }
  }

  /** Skips the rest of the test, under the conditions that hold here. */
  disable(how: Disabled["how"], condition?: Term): void {
    const { guards, inert } = this.context;
    const conditions = [...guards, ...(condition ? [condition] : [])].filter((part) => truthOf(part) !== true);
    if (inert || conditions.some((part) => truthOf(part) === false)) return;
    const disabled = {
      how,
      site: this.site,
      condition: conditions.length > 1 ? opaque("&&", ...conditions) : conditions[0],
    };
    this.found.skips.push({ disabled, from: this.found.assertions.length });
  }
}

function bare(condition: Term): Term {
  return isOperation(condition, "truthy") ? condition.parts[0]! : condition;
}

/** The conditions that an assertion settles, so that testing one of them again is no guard. */
function factsIn(predicate: Term): Term[] {
  const fact = bare(predicate);
  const [subject, expected] = fact.parts;
  if (isOperation(fact, "&&")) return [fact, ...fact.parts.flatMap(factsIn)];
  if (isOperation(fact, "=="))
    return truthOf(asWritten(expected!)) === false ? [fact, not(subject!)] : [fact, subject!];
  const defined = isOperation(fact, "!") && isOperation(subject, "==") && isNothing(subject!.parts[1]!);
  return defined ? [fact, subject!.parts[0]!] : isOperation(fact, "instanceof") ? [fact, subject!] : [fact];
}
