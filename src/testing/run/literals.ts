/** Lists, records and structs as a test writes them. */
import type { Collection, Node } from "../../languages/code.ts";
import { operandsOf, spelling } from "../../languages/walk.ts";
import { application, FALSE, list, literal, NOTHING, NULL, pair, record, type Term } from "../terms/term.ts";
import { withNames } from "./calls.ts";
import { evaluate, evaluateAll, keyName } from "./expressions.ts";
import { newObject } from "./heap.ts";
import { valueOfSymbol } from "./names.ts";
import type { Run } from "./run.ts";
import type { Scope } from "./scope.ts";

interface Struct {
  /** Each field's name, and its type where that is at hand. */
  fields: [name: string, type: Node | undefined][];
  /** The struct as a term, if it is production code. */
  product?: Term;
}

/** `implied` is the type that the literal around this one gives it. */
export function collection(run: Run, node: Collection, scope: Scope, implied?: Node): Term {
  const type = pointee(node.type ?? implied);
  const element = type?.kind === "list" ? type.items[0] : operandsOf(type, "map of")?.[1];
  const valueOf = (item: Node): Term =>
    "items" in item && !item.type ? collection(run, item, scope, element) : evaluate(run, item, scope);
  const items = node.items.flatMap((item): Term[] => {
    const key = item.kind === "pair" && item.key && element ? evaluate(run, item.key, scope) : undefined;
    const typed =
      item.kind === "pair"
        ? key?.kind === "literal" && pair(keyName(key), valueOf(item.value))
        : element && item.kind !== "operation" && valueOf(item);
    const site = scope.siteOf(item);
    return (typed ? [typed] : evaluateAll(run, [item], scope)).map((value) =>
      value.site && item.kind === "operation" ? value : { ...value, site },
    );
  });
  const struct = type && !element ? structOf(run, type, scope) : undefined;
  if (!struct) {
    const isRecord = node.kind === "object" || node.kind === "map";
    return newObject(
      run,
      isRecord ? record(items) : list(node.kind === "set" ? items.sort((a, b) => a.key - b.key) : items),
    );
  }
  const given = withNames(
    struct.fields.map(([name]) => name),
    items,
  );
  if (struct.product) return application(struct.product, given);
  return newObject(run, record([...struct.fields.map(([name, declared]) => pair(name, zeroOf(declared))), ...given]));
}

function pointee(type: Node | undefined): Node | undefined {
  return operandsOf(type, "pointer")?.[0] ?? (type?.kind === "generic" ? type.base : type);
}

function structOf(run: Run, type: Node, scope: Scope): Struct | undefined {
  const { graph } = run.around;
  const declared = (node: Node | undefined): Struct | undefined =>
    node?.kind === "type" && node.role !== "type_alias"
      ? {
          fields: node.members.flatMap((member) =>
            member.kind === "variable" ? [[spelling(member.target), member.type]] : [],
          ),
        }
      : undefined;
  const symbol = "reference" in type ? graph.edgeOf(scope.file.path, type.reference)?.to : undefined;
  if (!symbol) return declared(type);
  if (run.around.isSupport(symbol)) return declared(graph.source(symbol.file).declarations[symbol.index]![0]);
  const fields = graph.symbolsIn(symbol.file).filter(({ parent, kind }) => parent === symbol && kind === "property");
  return symbol.kind === "type_alias"
    ? undefined
    : { fields: fields.map(({ name }) => [name, undefined]), product: valueOfSymbol(run, symbol) };
}

/** What a variable of this type holds before anything is assigned to it, in a language that says. */
export function zeroOf(type: Node | undefined): Term {
  const [name] = operandsOf(type, "primitive") ?? [];
  if (name?.kind !== "literal") return type ? NULL : NOTHING;
  return name.value === "string"
    ? literal("")
    : name.value === "bool"
      ? FALSE
      : /int|float|byte|rune/.test(`${name.value}`)
        ? literal(0)
        : NULL;
}
