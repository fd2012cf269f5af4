/** Whether code that used a declaration of the base can use its successor. */
import type { Change } from "../../change/change.ts";
import { declarationsOf, functionIn, Speller, type Token } from "../../change/shape.ts";
import type { CodeSymbol, Graph } from "../../graph/graph.ts";
import type { Func, Node, Parameter } from "../../languages/code.ts";
import { Trait } from "../../languages/facts.ts";
import { spelling } from "../../languages/walk.ts";
import { clip } from "../../report/words.ts";

/** Without `certain`, only a type checker could tell whether callers break. */
export interface Narrowing {
  how: string;
  certain: boolean;
}

/** One member of a union. `sort` is the primitive type that it is or belongs to. */
interface Alternative {
  tokens: Token[];
  text: string;
  sort?: string;
  isLiteral: boolean;
}

const ANYTHING = /^(\w+\.)?(any|unknown|Any|object)$/;
const PRIMITIVE = /^(string|number|boolean|bigint|symbol|null|undefined|void|never|str|int|float|bool|bytes|None)$/;
const SORTS: Record<string, string> = {
  str: "string",
  int: "number",
  float: "number",
  bool: "boolean",
  void: "undefined",
};

const sure = (how: string): Narrowing => ({ how, certain: true });
const nameOf = ({ target }: Parameter): string => (target.kind === "name" ? spelling(target) : "{…}");
const isRest = ({ traits }: Parameter): boolean => (traits & Trait.Rest) !== 0;
const isByKeyword = ({ traits }: Parameter): boolean => (traits & Trait.Keywords) !== 0;
export const isRequired = ({ traits, fallback }: Parameter): boolean =>
  !fallback && !(traits & (Trait.Optional | Trait.Rest));

function worst(narrowings: readonly (Narrowing | undefined)[]): Narrowing | undefined {
  return narrowings.find((narrowing) => narrowing?.certain) ?? narrowings.find(Boolean);
}

/** Both files must be prepared. */
export class SignatureComparison {
  constructor(
    private readonly change: Change,
    private readonly before: CodeSymbol,
    private readonly after: CodeSymbol,
  ) {}

  narrowing(): Narrowing | undefined {
    const [old, current] = [
      declarationsOf(this.change.base, this.before),
      declarationsOf(this.change.head, this.after),
    ];
    const [oldForms, forms] = [signaturesAmong(old), signaturesAmong(current)];
    if (oldForms.length > 0 && forms.length > 0)
      return worst(oldForms.map((form) => this.bestMatch(form, forms, oldForms.length)));
    if (oldForms.length > 0 && this.before.kind !== "property" && this.after.kind !== "class") {
      const value = current[0]?.kind === "variable" ? current[0].value : undefined;
      return { how: "is no longer declared as a function", certain: value?.kind === "literal" };
    }
    return this.betweenValues(old[0], current[0]);
  }

  private betweenValues(old: Node | undefined, current: Node | undefined): Narrowing | undefined {
    if (
      old?.kind === "type" &&
      current?.kind === "type" &&
      old.role === "type_alias" &&
      current.role === "type_alias"
    ) {
      // The fields of an object type are compared one by one.
      return old.bases[0]?.kind === "type" ? undefined : this.loss("it", old.bases[0], current.bases[0], "accepts");
    }
    if (old?.kind !== "variable" || current?.kind !== "variable") return undefined;
    if (old.traits & ~current.traits & Trait.Optional) return sure("is no longer optional");
    return old.type && old.type.kind !== "type" ? this.loss("its type", old.type, current.type, "accepts") : undefined;
  }

  /** An overload survives if any of the new ones serves its callers. */
  private bestMatch(old: Func, forms: readonly Func[], oldCount: number): Narrowing | undefined {
    const results = forms.map((form) => this.betweenFunctions(old, form));
    if (results.includes(undefined)) return undefined;
    // Several overloads may share out what one form accepted.
    const certain = results.every((result) => result!.certain) && (forms.length === 1 || oldCount > 1);
    return { how: (results.find((result) => !result!.certain) ?? results[0])!.how, certain };
  }

  private betweenFunctions(old: Func, current: Func): Narrowing | undefined {
    const byName = this.change.head.languageOf(this.after.file)!.rules.namedArguments;
    const [oldParams, params] = [old, current].map((func) =>
      func.params.filter(({ traits }) => !(traits & Trait.Receiver)),
    ) as [Parameter[], Parameter[]];
    const positional = params.filter((param) => !isByKeyword(param));
    const counterparts = oldParams.map((param, position) => {
      const rest = params.find((other) => isRest(other) && isByKeyword(other) === isByKeyword(param));
      if (isRest(param)) return rest;
      return (
        (isByKeyword(param) ? params.find((other) => nameOf(other) === nameOf(param)) : positional[position]) ?? rest
      );
    });
    const added = params.find((param) => isRequired(param) && !counterparts.includes(param));
    const changesColour = (old.traits ^ current.traits) & Trait.Async && (byName || !old.returns || !current.returns);
    return worst([
      ...oldParams.map((param, position) => this.betweenParameters(param, counterparts[position], byName)),
      added && sure(`has a new required parameter, ${nameOf(added)}`),
      changesColour
        ? { how: current.traits & Trait.Async ? "is now async" : "is no longer async", certain: byName }
        : undefined,
      old.returns &&
      current.returns &&
      !/^(void|None)$/.test(this.alternatives(this.change.base, this.before, old.returns)[0]!.text)
        ? this.loss("its result", old.returns, current.returns, "gives")
        : undefined,
    ]);
  }

  private betweenParameters(old: Parameter, current: Parameter | undefined, byName: boolean): Narrowing | undefined {
    const name = nameOf(old);
    if (!current) return sure(`no longer takes ${name}${byName && !isByKeyword(old) ? " in its place" : ""}`);
    if (isRest(current) && !isRest(old)) return undefined;
    if (byName && !isRest(old) && !name.startsWith("_") && name !== nameOf(current))
      return sure(`takes ${nameOf(current)} where it took ${name}`);
    if (!isRequired(old) && isRequired(current)) return sure(`now requires ${name}`);
    return old.type && this.loss(`its parameter ${name}`, old.type, current.type, "accepts");
  }

  /** What a type `accepts` may only grow, and what it `gives` may only shrink. */
  private loss(
    what: string,
    old: Node | undefined,
    current: Node | undefined,
    role: "accepts" | "gives",
  ): Narrowing | undefined {
    if (!old || !current) return undefined;
    const { base, head } = this.change;
    const [was, is] = [this.alternatives(base, this.before, old), this.alternatives(head, this.after, current)];
    const [needed, offered] = role === "accepts" ? [was, is] : [is, was];
    const same = (a: Alternative, b: Alternative): boolean =>
      a.text === b.text ||
      (was.includes(a) ? this.change.saysTheSame(a.tokens, b.tokens) : this.change.saysTheSame(b.tokens, a.tokens));
    const covers = (wide: Alternative, narrow: Alternative): boolean =>
      ANYTHING.test(wide.text) ||
      same(wide, narrow) ||
      (wide.sort === narrow.sort && !!wide.sort && !wide.isLiteral && (narrow.isLiteral || wide.text === "float"));
    const lost = needed.filter((narrow) => !offered.some((wide) => covers(wide, narrow)));
    if (lost.length === 0) return undefined;
    const replacements = offered.filter((wide) => !needed.some((narrow) => same(wide, narrow)));
    const isPlain = ({ sort, text }: Alternative): boolean => sort !== undefined || ANYTHING.test(text);
    const certain = replacements.every(isPlain) && (replacements.length === 0 || lost.some(isPlain));
    const show = (alternatives: Alternative[]): string => clip(alternatives.map(({ text }) => text).join(" | "), 80);
    return {
      how: `changed ${what} from ${show(was)} to ${show(is)}`.replace("changed it ", "changed "),
      certain,
    };
  }

  private alternatives(graph: Graph, symbol: CodeSymbol, type: Node): Alternative[] {
    if (type.kind === "operation" && type.operator === "|")
      return type.operands.flatMap((part) => this.alternatives(graph, symbol, part));
    const isLiteral = type.kind === "literal" && type.value !== null && type.value !== undefined;
    const written =
      type.kind === "literal" && type.value === null
        ? graph.languageOf(symbol.file)!.rules.namedArguments
          ? "None"
          : "null"
        : graph.source(symbol.file).text.slice(type.start, type.end);
    const text = written.replace(/\s+/g, " ").replaceAll("'", '"');
    const sort = isLiteral ? typeof type.value : PRIMITIVE.test(text) ? (SORTS[text] ?? text) : undefined;
    return [{ tokens: new Speller(graph, symbol.file).spell([type]), text, sort, isLiteral }];
  }
}

/** The forms in which a function can be called: its overloads if it has some. */
function signaturesAmong(nodes: readonly Node[]): Func[] {
  const all = nodes.flatMap((node) => functionIn(node) ?? []).filter(({ traits }) => !(traits & Trait.Setter));
  const overloads = all.filter(({ traits }) => traits & Trait.Overload);
  return overloads.length > 0 ? overloads : all;
}
