/** One revision's specs, joined to its tests and to the code that they call. */
import { nameable } from "../graph/family.ts";
import type { CodeSymbol, Edge, Graph } from "../graph/graph.ts";
import { dependenciesOf } from "../graph/traverse.ts";
import type { Revision } from "../graph/workspace.ts";
import { append, once, remember } from "../report/collections.ts";
import type { Corpus } from "./corpus.ts";
import { Layout } from "./layout.ts";
import type { Call, FileRecord, Generated, TestRecord } from "./tests/record.ts";
import type { TestStore } from "./tests/store.ts";

/** A test as one subject's. */
export interface Proof {
  subject: string;
  /** The subject's requirements among its tags; none if it is tagged with the subject itself. */
  requirements: string[];
  /** The file that runs it. */
  suite: string;
  test: TestRecord;
}

export interface Witness extends Proof {
  call: Call;
}

export type Bindings = ReadonlyMap<CodeSymbol, readonly Witness[]>;

export class Side {
  readonly graph: Graph;
  /** By subject, the tests that run. */
  readonly proofs = new Map<string, Proof[]>();
  /** By id, every test with that tag. */
  readonly tagged = new Map<string, TestRecord[]>();
  private readonly bindings = new Map<string, Bindings>();
  private readonly symbols = new Map<string, Map<string, CodeSymbol>>();
  private readonly targets = new Map<string, CodeSymbol[]>();

  private constructor(
    readonly revision: Revision,
    readonly corpus: Corpus,
    readonly layout: Layout,
    readonly records: ReadonlyMap<string, FileRecord>,
  ) {
    this.graph = revision.graph;
    for (const [suite, { tests }] of records) for (const test of tests) this.add(suite, test);
  }

  static async of(revision: Revision, corpus: Corpus, store: TestStore): Promise<Side> {
    const layout = await Layout.of(revision, corpus.settings);
    return new Side(revision, corpus, layout, await store.records(revision.graph, layout.testFiles()));
  }

  /** A subject's watched functions, each with the tests that call it. */
  bindingsOf(subject: string): Bindings {
    return remember(this.bindings, subject, () => {
      const bindings = new Map<CodeSymbol, Witness[]>();
      for (const proof of this.proofs.get(subject) ?? []) {
        for (const call of proof.test.calls) {
          for (const symbol of this.targetsOf(call)) append(bindings, symbol, { ...proof, call });
        }
      }
      return bindings;
    });
  }

  /** The functions that a subject's tests call, and that only a macro declares. */
  generatedOf(subject: string): Generated[] {
    const calls = (this.proofs.get(subject) ?? []).flatMap(({ test }) => test.generated);
    return [...new Map(calls.map((call) => [`${call.name} ${call.macros}`, call])).values()];
  }

  isAnchored(subject: string): boolean {
    return this.bindingsOf(subject).size > 0 || this.generatedOf(subject).length > 0;
  }

  /** A subject's test files, and the files of its watched functions. */
  footprintOf(subject: string): Set<string> {
    const tests = (this.proofs.get(subject) ?? []).flatMap(({ suite, test }) => [suite, test.file]);
    return new Set([...tests, ...[...this.bindingsOf(subject).keys()].map(({ file }) => file)]);
  }

  /** The subjects in whose footprint each file is. */
  readonly owners = once((): Map<string, string[]> => {
    const owners = new Map<string, string[]>();
    for (const subject of this.proofs.keys())
      for (const file of this.footprintOf(subject)) append(owners, file, subject);
    return owners;
  });

  isProven(requirement: string): boolean {
    return this.tagged.get(requirement)?.some(({ live }) => live) ?? false;
  }

  /** The production symbols that a call runs. Only the config may know that its own target is a test's helper. */
  private targetsOf({ id }: Call): CodeSymbol[] {
    return remember(this.targets, id, () => {
      const file = id.slice(0, id.indexOf("#"));
      const known = remember(this.symbols, file, () => new Map(this.graph.symbolsIn(file).map((it) => [it.id, it])));
      const symbol = known.get(id) ?? this.graph.symbolWithId(id);
      if (!symbol || this.layout.isProduction(symbol.file)) return symbol ? [nameable(symbol)] : [];
      const follow = ({ from, kind }: Edge): boolean =>
        (kind === "calls" || kind === "instantiates") && this.layout.isInTestPaths(from.file);
      const reached = dependenciesOf(this.graph, [symbol], { follow }).filter(({ edge }) => edge);
      return reached.flatMap((reach) => (this.layout.isProduction(reach.symbol.file) ? nameable(reach.symbol) : []));
    });
  }

  private add(suite: string, test: TestRecord): void {
    const bySubject = new Map<string, string[]>();
    for (const id of test.ids) {
      append(this.tagged, id, test);
      const subject = this.corpus.subjectOf(id);
      const requirements = subject && remember(bySubject, subject.id, () => []);
      if (this.corpus.requirements.has(id)) requirements!.push(id);
    }
    if (!test.live) return;
    for (const [subject, requirements] of bySubject)
      append(this.proofs, subject, { subject, requirements, suite, test });
  }
}
