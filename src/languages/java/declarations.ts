/** Lowers Java's classes and their members. */
import type { Func, Node, Parameter, TypeDeclaration, Variable } from "../code.ts";
import { Trait } from "../facts.ts";
import * as make from "../nodes.ts";
import { childOfType, field, type Source } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { spelling } from "../walk.ts";
import { lower, lowerAll } from "./expressions.ts";
import { lowerBlock, lowerStatement } from "./statements.ts";
import { isAnnotation, lowerDeclaredType, lowerType, lowerTypeParameters, withDimensions } from "./types.ts";

const MODIFIERS: Record<string, number> = {
  public: Trait.Exported,
  protected: Trait.Exported,
  private: Trait.Private,
  static: Trait.Static,
  abstract: Trait.Abstract,
};
const ROLES: Record<string, TypeDeclaration["role"]> = {
  class_declaration: "class",
  record_declaration: "class",
  enum_declaration: "enum",
  interface_declaration: "interface",
  annotation_type_declaration: "interface",
};
/** Lombok's annotations, which add members when the class is compiled. */
const GENERATES = /^(lombok\.)?(Data|Value|Getter|Setter|With|(Super)?Builder|Slf4j|Log(4j2?)?|CommonsLog|Delegate)$/;

/** Gives a declaration its modifiers, and its annotations as decorators. */
function modified<T extends Func | TypeDeclaration | Variable>(source: Source, node: Syntax, declaration: T): T {
  const modifiers = node.children[0]?.type === "modifiers" ? node.children[0] : undefined;
  for (const word of modifiers?.tokens ?? []) declaration.traits |= MODIFIERS[word] ?? 0;
  declaration.decorators = lowerAll(source, modifiers?.children.filter(isAnnotation) ?? []);
  return declaration;
}

export function lowerMember(source: Source, node: Syntax): Node[] {
  switch (node.type) {
    case "method_declaration":
    case "constructor_declaration":
    case "compact_constructor_declaration":
    case "annotation_type_element_declaration":
      return [lowerMethod(source, node)];
    case "field_declaration":
    case "constant_declaration":
    case "local_variable_declaration":
      return lowerVariables(source, node);
    case "enum_body_declarations":
      return node.children.flatMap((child) => lowerMember(source, child));
    case "enum_constant":
      return [lowerConstant(source, node)];
    case "static_initializer":
      return [lowerBlock(source, node.children[0]!)];
    default:
      return Object.hasOwn(ROLES, node.type) ? [lowerClass(source, node)] : lowerStatement(source, node);
  }
}

function lowerClass(source: Source, node: Syntax): TypeDeclaration {
  const typesIn = (clause: Syntax | undefined): Node[] =>
    (clause?.children ?? []).flatMap((child) =>
      child.type === "type_list" ? typesIn(child) : lowerType(source, child),
    );
  const name = field(node, "name")!;
  const bases = typesIn(field(node, "superclass") ?? childOfType(node, "extends_interfaces"));
  const members = field(node, "body")!.children.flatMap((member) => lowerMember(source, member));
  const type = modified(
    source,
    node,
    make.named(make.type(node, ROLES[node.type]!, members, bases), name, source.text(name)),
  );
  type.implemented = typesIn(field(node, "interfaces"));
  type.typeParams = lowerTypeParameters(source, node);
  if (type.role === "enum")
    type.bases = [make.generic(name, { ...make.name(name, "Enum"), absolute: true }, [make.name(name, type.name)])];
  if (node.type === "record_declaration") type.members = [...lowerComponents(source, node, members), ...members];
  if (type.role === "interface")
    for (const member of members)
      if ("traits" in member && !(member.traits & Trait.Private)) member.traits |= Trait.Exported;
  const decorators = [type, ...members].flatMap((declaration) =>
    "decorators" in declaration ? declaration.decorators : [],
  );
  if (decorators.some((decorator) => GENERATES.test(spelling(decorator)))) type.traits |= Trait.Open;
  return type;
}

/** A record's component is a field, and a method unless the record declares that itself. */
function lowerComponents(source: Source, node: Syntax, members: readonly Node[]): Node[] {
  const components = (): Parameter[] => lowerParameters(source, field(node, "parameters"));
  const isDeclared = (name: string): boolean =>
    members.some((member) => member.kind === "function" && member.name === name && member.params.length === 0);
  const accessors = components()
    .filter(({ target }) => !isDeclared(spelling(target)))
    .map((param) => ({
      ...make.named(make.func(param, [], param.type), param.target, spelling(param.target)),
      traits: Trait.Exported,
    }));
  return [
    ...components().map((param) => make.variable(param, param.target, param.type, undefined, Trait.Private)),
    ...accessors,
  ];
}

function lowerConstant(source: Source, node: Syntax): Variable {
  const [name, body] = [field(node, "name")!, field(node, "body")];
  const parts = [
    ...lowerAll(source, field(node, "arguments")?.children ?? []),
    ...(body ? [anonymousClass(source, body, [make.receiver(name, "self")])] : []),
  ];
  const value = parts.length > 0 ? make.operation(node, "constant", parts) : undefined;
  const traits = Trait.Variant | Trait.Static | Trait.Exported;
  return modified(source, node, make.variable(node, lower(source, name), make.receiver(name, "self"), value, traits));
}

export function anonymousClass(source: Source, body: Syntax, bases: Node[]): TypeDeclaration {
  return make.type(
    body,
    "class",
    body.children.flatMap((member) => lowerMember(source, member)),
    bases,
  );
}

function lowerMethod(source: Source, node: Syntax): Func {
  const [name, returns, body] = [field(node, "name")!, field(node, "type"), field(node, "body")];
  const params = lowerParameters(source, field(node, "parameters"));
  const method = modified(
    source,
    node,
    make.func(node, params, returns && lowerType(source, returns), body && lowerBlock(source, body)),
  );
  const thrown = childOfType(node, "throws")?.children.map((type) => lowerType(source, type));
  const fallback = field(node, "value");
  if (thrown)
    method.decorators.push(
      make.operation(node, "as", [make.literal(node, "throws"), make.collection(node, "tuple", thrown)]),
    );
  if (fallback) method.body = make.returning(lower(source, fallback));
  if (!body) method.traits |= Trait.Abstract;
  method.typeParams = lowerTypeParameters(source, node);
  return make.named(method, name, returns ? source.text(name) : "constructor");
}

export function lowerParameters(source: Source, list: Syntax | undefined): Parameter[] {
  return (list?.children ?? []).flatMap((node) => {
    if (node.type === "identifier") return make.parameter(node, lower(source, node));
    if (node.type === "formal_parameter") {
      const type = lowerDeclaredType(source, field(node, "type")!);
      return make.parameter(
        node,
        lower(source, field(node, "name")!),
        type && withDimensions(source, type, field(node, "dimensions")),
      );
    }
    if (node.type !== "spread_parameter") return [];
    const type = lowerType(
      source,
      node.children.find((child) => child.type !== "modifiers")!,
    );
    const name = lower(source, node.children.at(-1)!.children[0]!);
    return make.parameter(node, name, make.collection(type, "list", [type]), undefined, Trait.Rest);
  });
}

function lowerVariables(source: Source, node: Syntax): Variable[] {
  const written = node.children.find((child) => child.type !== "modifiers")!;
  return node.children
    .filter((child) => child.type === "variable_declarator")
    .map((declarator) => {
      const [type, value] = [lowerDeclaredType(source, written), field(declarator, "value")];
      const declared = type && withDimensions(source, type, field(declarator, "dimensions"));
      const at = { start: node.start, end: declarator.end };
      return modified(
        source,
        node,
        make.variable(at, lower(source, field(declarator, "name")!), declared, value && lower(source, value)),
      );
    });
}
