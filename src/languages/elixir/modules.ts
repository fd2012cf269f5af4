/** Lowers modules and what stands directly in them: attributes, imports and the grouping of clauses. */
import { append } from "../../report/collections.ts";
import type { Import, Node, Span, TypeDeclaration } from "../code.ts";
import { Trait } from "../facts.ts";
import * as make from "../nodes.ts";
import { oneOf } from "../rules.ts";
import type { Syntax } from "../tree-sitter.ts";
import { operandsOf } from "../walk.ts";
import { lower, lowerAll } from "./expressions.ts";
import { type Clause, clauseOf, lowerFunction } from "./functions.ts";
import { type Form, type Lowering, moduleNode } from "./lowering.ts";
import { dependencyKey, moduleKey } from "./resolver.ts";

/** The member of a module that holds what its `__using__` imports. */
const USING = "(using)";
const isDocumentation = oneOf("moduledoc doc typedoc shortdoc");
const isTypespec = oneOf("spec type typep opaque callback macrocallback");
/** Attributes that tell the compiler or ExUnit something, and declare no name. */
const isDirective =
  oneOf(`impl tag moduletag describetag behaviour derive enforce_keys deprecated compile dialyzer vsn on_load
  before_compile after_compile after_verify on_definition external_resource optional_callbacks file fallback_to_any`);
/** What can be used without gaining functions, other than callbacks that have defaults. */
const addsNothing = oneOf(
  "ExUnit.Case ExUnit.CaseTemplate Mix.Project Mix.Task Application Agent Task Supervisor GenServer Bitwise",
);
const isSchemaField = oneOf("field belongs_to has_one has_many many_to_many embeds_one embeds_many");
const isPlainCall = oneOf("test describe setup setup_all doctest using defoverridable");

/** The statements of a block. The clauses of one function become one node, where the first stands. */
export function lowerBody(lowering: Lowering, nodes: readonly Syntax[]): Node[] {
  return lowering.scoped(() => {
    const groups = new Map<string, Clause[]>();
    const clauses = nodes.map((node) => clauseOf(lowering, node));
    for (const clause of clauses) if (clause) append(groups, clause.key, clause);
    const body: Node[] = [];
    nodes.forEach((node, index) => {
      const group = clauses[index] && groups.get(clauses[index].key)!;
      if (!group) return void body.push(...lowerStatement(lowering, node));
      if (group[0] !== clauses[index]) return;
      const func = lowerFunction(lowering, group);
      while (operandsOf(body.at(-1), "@impl") || operandsOf(body.at(-1), "@spec")) func.decorators.unshift(body.pop()!);
      body.push(func);
    });
    return body;
  });
}

export function lowerStatement(lowering: Lowering, node: Syntax): Node[] {
  const isAttribute = node.type === "unary_operator" && node.tokens[0] === "@";
  const form = lowering.formOf(isAttribute ? node.children[0]! : node);
  if (!form) return [lower(lowering, node)];
  if (isAttribute) return lowerAttribute(lowering, node, form);
  switch (form.name) {
    case "defmodule":
    case "defprotocol":
    case "defimpl":
      return form.args[0] ? [lowerModule(lowering, form)] : [];
    case "alias":
    case "require":
    case "import":
    case "use":
      return lowerDirective(lowering, form);
    case "defstruct":
    case "defexception":
      return lowerFields(lowering, node);
    case "schema":
    case "embedded_schema":
      return [lower(lowering, node), ...schemaFields(lowering, form)];
    default:
      return [lower(lowering, node)];
  }
}

/** `@limit 3` declares `@limit`. `@tag :skip` is an operation `@tag`, which stands before the test that it marks. */
function lowerAttribute(lowering: Lowering, node: Syntax, { name }: Form): Node[] {
  const written = node.children[0]!.children[1]?.children ?? [];
  if (isDocumentation(name)) return [];
  if (isTypespec(name))
    return [
      make.operation(
        node,
        `@${name}`,
        written.map((type) => lowerTypespec(lowering, type)),
      ),
    ];
  const values = lowerAll(lowering, written);
  if (isDirective(name)) return [make.operation(node, `@${name}`, values)];
  return [make.variable(node, make.name(node, `@${name}`), undefined, values[0], Trait.Private)];
}

/** Of the names in a type, only those of modules are references. */
function lowerTypespec(lowering: Lowering, node: Syntax): Node {
  if (node.type === "alias") return lower(lowering, node);
  if (node.children.length === 0) return make.literal(node, lowering.text(node).trim());
  return make.operation(
    node,
    `type ${node.tokens.join("")}`,
    node.children.map((child) => lowerTypespec(lowering, child)),
  );
}

function lowerFields(lowering: Lowering, node: Syntax): Node[] {
  const list = node.children[1]?.children[0];
  const items = list?.type === "list" ? list.children : list ? [list] : [];
  return items
    .flatMap((item) => (item.type === "keywords" ? item.children : item))
    .map((item) => {
      if (item.type === "atom")
        return make.variable(item, make.name(item, lowering.text(item).slice(1)), undefined, undefined, Trait.Exported);
      lowering.open ||= item.type !== "pair";
      if (item.type !== "pair") return lower(lowering, item);
      return make.variable(
        item,
        make.name(item, lowering.keyOf(item.children[0]!)),
        undefined,
        lower(lowering, item.children[1]!),
        Trait.Exported,
      );
    });
}

/** The fields of the struct that an Ecto schema defines. */
function schemaFields(lowering: Lowering, schema: Form): Node[] {
  const field = (at: Span, name: string): Node =>
    make.variable(at, make.name(at, name), undefined, undefined, Trait.Exported);
  return (schema.sections.get("do") ?? []).flatMap((node) => {
    const { name = "", args = [] } = lowering.formOf(node) ?? {};
    const key = args[0]?.type === "atom" && isSchemaField(name) ? lowering.text(args[0]).slice(1) : undefined;
    return key ? [field(node, key), ...(name === "belongs_to" ? [field(node, `${key}_id`)] : [])] : [];
  });
}

function lowerModule(lowering: Lowering, form: Form): TypeDeclaration {
  const written = form.args[0]!;
  const { module: outer, open, offered, quoted } = lowering;
  const [name, full] = namesOf(lowering, form, written);
  Object.assign(lowering, { module: full, open: false, offered: [], quoted: false });
  const members = lowerBody(lowering, form.sections.get("do") ?? []);
  const module = make.named(make.type(form, "namespace", members), written, name);
  // A macro, or code that runs while the module is compiled, may define anything.
  const generates = (node: Node): boolean =>
    node.kind === "call" ? node.callee.kind !== "name" || !isPlainCall(node.callee.name) : node.kind === "loop";
  module.traits = Trait.Exported | (lowering.open || members.some(generates) ? Trait.Open : 0);
  module.exportedAs = full;
  module.implemented = members.flatMap((member) => operandsOf(member, "@behaviour")?.splice(0) ?? []);
  if (form.name === "defimpl")
    module.implemented.push(lower(lowering, written), ...lowerAll(lowering, [form.options.get("for") ?? []].flat()));
  if (lowering.offered.length > 0)
    members.push(make.named(make.type(written, "namespace", lowering.offered), written, USING));
  if (/\.Mix(Project|file)$/.test(full)) noteDependencies(lowering, form.sections.get("do") ?? []);
  lowering.declares.push(moduleKey(full));
  Object.assign(lowering, { module: outer, open, offered, quoted });
  return module;
}

/** A module's name as written, and in full. One inside another also gives an alias. */
function namesOf(lowering: Lowering, form: Form, written: Syntax): [name: string, full: string] {
  const { module: outer } = lowering;
  const text = lowering.text(written).replace(/\s/g, "");
  const named = lowering.moduleName(written) ?? text;
  if (form.name === "defimpl") {
    const target = form.options.get("for");
    const full = `${named}.${target ? (lowering.moduleName(target) ?? lowering.text(target)) : outer}`;
    return [full, full];
  }
  if (!outer || written.type !== "alias")
    return [named.startsWith(`${outer}.`) ? named.slice(outer.length + 1) : named, named];
  const head = text.split(".")[0]!;
  lowering.alias(head, `${outer}.${head}`);
  return [text, `${outer}.${text}`];
}

/** In a Mix project, each tuple that starts with an atom is taken for a dependency. */
function noteDependencies(lowering: Lowering, nodes: readonly Syntax[]): void {
  for (const { type, children } of nodes) {
    if (type === "tuple" && children[0]?.type === "atom")
      lowering.declares.push(dependencyKey(lowering.text(children[0]).slice(1)));
    else noteDependencies(lowering, children);
  }
}

/** Aliases are expanded here. Each directive is an import, and `use` also an operation that holds its options. */
function lowerDirective(lowering: Lowering, form: Form): Node[] {
  const [target] = form.args;
  const several =
    target?.type === "dot" && target.children[1]?.type === "tuple" ? target.children[1].children : undefined;
  const holder = target && lowering.moduleName(several ? target.children[0]! : target);
  lowering.open ||= !holder && form.name !== "alias";
  if (!holder) return lowerAll(lowering, form.args);
  return (several?.map((part) => `${holder}.${lowering.text(part)}`) ?? [holder]).flatMap((module) => {
    const as = form.options.get("as");
    if (as || form.name === "alias") lowering.alias(as ? lowering.text(as) : module.split(".").at(-1)!, module);
    if (form.name === "use") lowering.open ||= !addsNothing(module);
    lowering.hasMacros ||= form.name !== "alias" && !addsNothing(module) && module !== "Logger";
    if (lowering.quoted && form.name !== "alias" && form.name !== "require")
      lowering.offered.push(...importsOf(lowering, form, module, "re-export"));
    const imports = importsOf(lowering, form, module, "import");
    if (form.name !== "use") return imports;
    const options = [...form.options].map(([name, value]) => make.pair(value, name, lower(lowering, value)));
    return [
      ...imports,
      make.operation(form, "use", [make.literal(form, module), ...lowerAll(lowering, form.args.slice(1)), ...options]),
    ];
  });
}

function importsOf(lowering: Lowering, form: Form, module: string, kind: Import["kind"]): Import[] {
  const from = (at: Span, source: Node, names: string[]): Import => ({
    ...make.imports(
      form,
      kind,
      module,
      names.map((name) => make.importedName(at, name, name)),
      form.name === "alias",
    ),
    source,
  });
  if (form.name === "use")
    return [{ ...from(form, moduleNode(form, module), addsNothing(module) ? [] : ["*"]), through: USING }];
  const only = form.options.get("only")?.children[0];
  const listed =
    only?.type === "keywords" && kind === "import"
      ? only.children.map(({ children }) => lowering.keyOf(children[0]!))
      : ["*"];
  return [from(form, moduleNode(form, module), form.name === "import" ? [...new Set(listed)] : [])];
}
