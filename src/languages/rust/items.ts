/** Lowers Rust's items. */
import type { Func, Node, Parameter, TypeDeclaration, Variable } from "../code.ts";
import { Trait } from "../facts.ts";
import { returnLast } from "../idioms.ts";
import * as make from "../nodes.ts";
import { childOfType, field } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { lowerAttribute, textOf, traitsOf } from "./attributes.ts";
import { lower, lowerBlock, lowerStatement } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";
import { lowerItemMacro, lowerMacroDefinition } from "./macros.ts";
import { lowerExternCrate, lowerModuleFile, lowerUse, nameOf } from "./paths.ts";
import { lowerPattern } from "./patterns.ts";
import { lowerOptionalType, lowerType, lowerTypeParameters, lowerTypes } from "./types.ts";

type Declaration = Func | TypeDeclaration | Variable;

/** Items or statements, each with the attributes before it. */
export function lowerItems(lowering: Lowering, nodes: readonly Syntax[], inBlock: boolean = false): Node[] {
  const body: Node[] = [];
  let attributes: Node[] = [];
  for (const node of nodes) {
    if (node.type === "attribute_item") attributes.push(lowerAttribute(lowering, node));
    else {
      const lowered = lowerItem(lowering, node, attributes, inBlock);
      const declarations = lowered.filter((item) => "decorators" in item);
      for (const declaration of declarations) decorate(declaration, node, attributes);
      for (const item of declarations.length > 0 ? lowered : [...attributes, ...lowered]) body.push(item);
      attributes = [];
    }
  }
  return body;
}

function decorate(declaration: Declaration, node: Syntax, attributes: Node[]): void {
  const traits = traitsOf(attributes);
  declaration.decorators = [...attributes, ...declaration.decorators];
  declaration.start = Math.min(declaration.start, attributes[0]?.start ?? Infinity);
  declaration.traits |=
    (declaration.kind === "type" ? traits : traits & Trait.Test) |
    (childOfType(node, "visibility_modifier") ? Trait.Exported : 0);
  if (declaration.kind !== "type" || node.type !== "impl_item") return;
  for (const member of declaration.members) if ("traits" in member) member.traits |= traits & Trait.Test;
}

function named<T extends Func | TypeDeclaration>(lowering: Lowering, node: Syntax, declaration: T): T {
  const name = field(node, "name")!;
  declaration.typeParams = lowerTypeParameters(lowering, node);
  return make.named(declaration, name, nameOf(lowering, name));
}

/** A type or module whose members are the items of its body. */
function holding(lowering: Lowering, node: Syntax, role: TypeDeclaration["role"], bases: Node[] = []): TypeDeclaration {
  const type = make.type(node, role, [], bases);
  if (lowering.opens(() => (type.members = lowerFields(lowering, field(node, "body"))))) type.traits |= Trait.Open;
  return type;
}

function lowerItem(lowering: Lowering, node: Syntax, attributes: readonly Node[], inBlock: boolean): Node[] {
  switch (node.type) {
    case "function_item":
    case "function_signature_item":
      return [named(lowering, node, lowerFunction(lowering, node))];
    case "struct_item":
    case "union_item":
    case "enum_item":
      return [named(lowering, node, holding(lowering, node, node.type === "enum_item" ? "enum" : "class"))];
    case "trait_item": {
      const trait = named(
        lowering,
        node,
        holding(lowering, node, "interface", lowerTypes(lowering, field(node, "bounds")?.children ?? [])),
      );
      trait.traits |= Trait.Extension;
      return [exportingMembers(trait)];
    }
    case "impl_item":
      return [lowerImpl(lowering, node)];
    case "type_item":
    case "associated_type":
      return [
        named(
          lowering,
          node,
          make.type(
            node,
            "type_alias",
            [],
            lowerTypes(lowering, [field(node, "type") ?? field(node, "bounds") ?? []].flat()),
          ),
        ),
      ];
    case "const_item":
    case "static_item":
    case "field_declaration": {
      const [name, value] = [field(node, "name")!, field(node, "value")];
      const type = lowerOptionalType(lowering, field(node, "type"));
      return [
        make.variable(
          node,
          make.name(name, nameOf(lowering, name)),
          type,
          value && lower(lowering, value),
          Trait.Hoisted,
        ),
      ];
    }
    case "enum_variant":
      return [lowerVariant(lowering, node)];
    case "mod_item":
      return [lowerModule(lowering, node, attributes)];
    case "foreign_mod_item":
      return lowerItems(lowering, childOfType(node, "declaration_list")?.children ?? []);
    case "use_declaration":
      return lowerUse(lowering, node, childOfType(node, "visibility_modifier") ? "re-export" : "import");
    case "extern_crate_declaration":
      return [lowerExternCrate(lowering, node)];
    case "macro_definition":
      return lowerMacroDefinition(lowering, node, attributes);
    case "inner_attribute_item":
      return [lowerAttribute(lowering, node)];
    case "empty_statement":
    case "label":
    case "shebang":
      return [];
    default: {
      const inner = node.type === "expression_statement" ? node.children[0]! : node;
      return inner.type === "macro_invocation" &&
        (!inBlock || /^(pub|static|struct)$/.test(inner.children.at(-1)!.tokens.find((token) => token !== "#") ?? ""))
        ? lowerItemMacro(lowering, inner)
        : lowerStatement(lowering, inner);
    }
  }
}

/** The members of a trait, and those that implement one, are as public as the trait. */
function exportingMembers(type: TypeDeclaration): TypeDeclaration {
  for (const member of type.members) if ("traits" in member) member.traits |= Trait.Exported;
  return type;
}

/** The fields of a tuple struct are named by their positions. */
function lowerFields(lowering: Lowering, body: Syntax | undefined): Node[] {
  if (body?.type !== "ordered_field_declaration_list") return lowerItems(lowering, body?.children ?? []);
  return positionalTypes(lowering, body).map((type, index) => make.variable(type, make.name(type, `${index}`), type));
}

function positionalTypes(lowering: Lowering, body: Syntax): Node[] {
  return lowerTypes(
    lowering,
    body.children.filter(({ type }) => type !== "visibility_modifier"),
  );
}

/** A variant's type is its enum, a function that gives one, or the shape of its fields. */
function lowerVariant(lowering: Lowering, node: Syntax): Variable {
  const [name, body, value] = [field(node, "name")!, field(node, "body"), field(node, "value")];
  let type: Node = make.receiver(name, "self");
  if (body?.type === "field_declaration_list") type = make.type(body, "interface", lowerFields(lowering, body));
  else if (body) {
    const params = positionalTypes(lowering, body).map((held) =>
      make.parameter(held, make.literal(held, undefined), held),
    );
    type = { ...make.func(body, params, type), traits: Trait.Arrow };
  }
  return make.variable(
    node,
    make.name(name, nameOf(lowering, name)),
    type,
    value && lower(lowering, value),
    Trait.Variant | Trait.Exported,
  );
}

function lowerModule(lowering: Lowering, node: Syntax, attributes: readonly Node[]): Node {
  const name = nameOf(lowering, field(node, "name")!);
  if (!field(node, "body")) return lowerModuleFile(lowering, node, name, textOf(attributes, "path"));
  lowering.modules.push(name);
  const module = named(lowering, node, holding(lowering, node, "namespace"));
  lowering.modules.pop();
  return module;
}

function lowerImpl(lowering: Lowering, node: Syntax): TypeDeclaration {
  const [written, trait] = [field(node, "type")!, field(node, "trait")];
  let target = lowerType(lowering, written);
  while (target.kind === "operation" && target.operator === "pointer") target = target.operands[0]!;
  const base = target.kind === "generic" ? target.base : target;
  const name = "name" in base && base.name ? base.name : lowering.text(written).replace(/\s+/g, " ");
  const extension = make.named(holding(lowering, node, "class", [target]), written, name);
  extension.typeParams = lowerTypeParameters(lowering, node);
  extension.traits |= Trait.Extension;
  if (trait) extension.implemented = [lowerType(lowering, trait)];
  return trait ? exportingMembers(extension) : extension;
}

export function lowerParameters(lowering: Lowering, list: Syntax): Parameter[] {
  return list.children.flatMap((node) => {
    if (node.type === "attribute_item" || node.type === "variadic_parameter") return [];
    const pattern = node.type === "parameter" ? field(node, "pattern") : node;
    if (node.type === "self_parameter" || pattern?.type === "self")
      return make.parameter(node, make.receiver(node, "self"), undefined, undefined, Trait.Receiver);
    const target = pattern ? lowerPattern(lowering, pattern) : make.operation(node, "_", []);
    return make.parameter(
      node,
      target,
      node.type === "parameter" ? lowerOptionalType(lowering, field(node, "type")) : undefined,
    );
  });
}

/** Only a function that gives a result returns its last expression. */
function lowerFunction(lowering: Lowering, node: Syntax): Func {
  const [body, returns] = [field(node, "body"), lowerOptionalType(lowering, field(node, "return_type"))];
  const block = body && lowerBlock(lowering, body);
  const func = make.func(
    node,
    lowerParameters(lowering, field(node, "parameters")!),
    returns,
    block && returns ? returnLast(block) : block,
  );
  func.traits =
    (body ? 0 : Trait.Abstract) | (childOfType(node, "function_modifiers")?.tokens.includes("async") ? Trait.Async : 0);
  return func;
}
