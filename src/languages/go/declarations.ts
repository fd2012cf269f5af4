/** Lowers Go's types, functions and methods. */
import type { Func, Node, Parameter, TypeDeclaration, TypeParameter } from "../code.ts";
import { Trait } from "../facts.ts";
import * as make from "../nodes.ts";
import { field, fields, type Source } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import { spelling } from "../walk.ts";
import { lower } from "./expressions.ts";
import { lowerBlock } from "./statements.ts";

const PRIMITIVE = /^(bool|string|byte|rune|u?int(8|16|32|64|ptr)?|float(32|64))$/;

export function visibilityOf(name: string): number {
  return /^\p{Lu}/u.test(name) ? Trait.Exported : 0;
}

export function lowerType(source: Source, node: Syntax): Node {
  const all = (types: readonly Syntax[]): Node[] => types.map((type) => lowerType(source, type));
  const { children } = node;
  switch (node.type) {
    case "identifier":
    case "type_identifier": {
      const name = source.text(node);
      if (name === "any") return make.operation(node, "any", []);
      return PRIMITIVE.test(name) ? make.primitive(node, name) : make.name(node, name);
    }
    case "qualified_type":
      return make.member(node, make.name(children[0]!, source.text(children[0]!)), source.text(children[1]!));
    case "pointer_type":
    case "unary_expression":
      return make.operation(node, "pointer", all(children));
    case "slice_type":
    case "implicit_length_array_type":
      return make.collection(node, "list", all(children));
    case "array_type":
      return make.operation(node, "readonly", [
        make.collection(node, "list", all(children.slice(1))),
        ...all(children.slice(0, 1)),
      ]);
    case "map_type":
      return make.operation(node, "map of", all(children));
    case "channel_type":
      return make.operation(node, "stream of", all(children));
    case "generic_type":
      return make.generic(node, lowerType(source, children[0]!), all(children[1]!.children));
    case "parenthesized_type":
    case "type_elem":
    case "type_constraint":
      return children.length === 1 ? lowerType(source, children[0]!) : make.operation(node, "one of", all(children));
    case "negated_type":
      return make.operation(node, "~", all(children));
    case "function_type":
      return lowerSignature(source, node);
    case "struct_type":
    case "interface_type": {
      const { members, bases } = lowerBody(source, node);
      const shape = make.type(node, "interface", members);
      return bases.length > 0 ? make.operation(node, "&", [shape, ...bases]) : shape;
    }
    default:
      return lower(source, node);
  }
}

/** What is embedded is a base and, in a struct, a field too. */
function lowerBody(source: Source, node: Syntax): { members: Node[]; bases: Node[] } {
  const [members, bases]: [Node[], Node[]] = [[], []];
  for (const item of node.type === "struct_type" ? node.children[0]!.children : node.children) {
    if (item.type === "method_elem") members.push(Object.assign(lowerFunction(source, item), { body: undefined }));
    else if (item.type === "type_elem") bases.push(lowerType(source, item));
    else {
      const [type, tag] = [field(item, "type")!, field(item, "tag")];
      const names = fields(item, "name");
      if (names.length === 0) bases.push(lowerType(source, type));
      for (const name of names.length > 0 ? names : [lastNameOf(type)]) {
        const text = source.text(name);
        const member = make.variable(
          item,
          make.name(name, text),
          lowerType(source, type),
          undefined,
          visibilityOf(text),
        );
        if (tag) member.decorators = [lower(source, tag)];
        members.push(member);
      }
    }
  }
  return { members, bases };
}

function lastNameOf(type: Syntax): Syntax {
  return type.children.length === 0 ? type : lastNameOf(type.children.at(type.type === "generic_type" ? 0 : -1)!);
}

export function lowerTypeSpec(source: Source, node: Syntax): TypeDeclaration {
  const [name, written] = [field(node, "name")!, field(node, "type")!];
  const type = make.named(make.type(node, "class", []), name, source.text(name));
  if (node.type === "type_alias") Object.assign(type, { role: "type_alias", bases: [lowerType(source, written)] });
  else if (written.type === "function_type")
    type.members = [make.named(lowerSignature(source, written), written, "(call)")];
  else if (written.type === "struct_type") Object.assign(type, lowerBody(source, written));
  else if (written.type === "interface_type") Object.assign(type, lowerBody(source, written), { role: "interface" });
  else type.bases = [lowerType(source, written)];
  type.typeParams = lowerTypeParameters(source, node);
  type.traits = visibilityOf(type.name);
  return type;
}

function lowerTypeParameters(source: Source, owner: Syntax): TypeParameter[] {
  return (field(owner, "type_parameters")?.children ?? []).flatMap((group) =>
    fields(group, "name").map((name) =>
      make.typeParameter(name, source.text(name), lowerType(source, field(group, "type")!)),
    ),
  );
}

function lowerParameters(source: Source, list: Syntax): Parameter[] {
  return list.children.flatMap((group) => {
    const rest = group.type === "variadic_parameter_declaration" ? Trait.Rest : 0;
    const names = fields(group, "name").map((name) => lower(source, name));
    return (names.length > 0 ? names : [make.literal(group, undefined)]).map((target) => {
      const type = lowerType(source, field(group, "type")!);
      return make.parameter(group, target, rest ? make.collection(type, "list", [type]) : type, undefined, rest);
    });
  });
}

/** Several results are a tuple. Named ones are also the first variables of the body. */
function lowerSignature(source: Source, node: Syntax): Func {
  const [result, body] = [field(node, "result"), field(node, "body")];
  const listed = result?.type === "parameter_list";
  const types = listed
    ? lowerParameters(source, result).map(({ type }) => type!)
    : result
      ? [lowerType(source, result)]
      : [];
  const returns = types.length > 1 ? make.collection(result!, "tuple", types) : types[0];
  const func = make.func(
    node,
    lowerParameters(source, field(node, "parameters")!),
    returns,
    body && lowerBlock(source, body),
  );
  if (listed && func.body) {
    const named = lowerParameters(source, result).filter(({ target }) => target.kind === "name");
    func.body.body.unshift(...named.map((param) => make.variable(param, param.target, param.type)));
  }
  return func;
}

export function lowerFunction(source: Source, node: Syntax): Func {
  const [func, name] = [lowerSignature(source, node), field(node, "name")];
  func.typeParams = lowerTypeParameters(source, node);
  func.traits = name ? visibilityOf(source.text(name)) : Trait.Arrow;
  return name ? make.named(func, name, source.text(name)) : func;
}

/** A file's methods of one type share an extension, which is returned with the first of them. */
export function lowerMethod(source: Source, node: Syntax, extensions: Map<string, TypeDeclaration>): Node[] {
  const method = lowerFunction(source, node);
  const [receiver] = lowerParameters(source, field(node, "receiver")!);
  if (!receiver) return [method];
  receiver.traits |= Trait.Receiver;
  method.params.unshift(receiver);
  const written = lowerParameters(source, field(node, "receiver")!)[0]!.type!;
  const target = written.kind === "operation" ? written.operands[0]! : written;
  const [base, args] = target.kind === "generic" ? [target.base, target.args] : [target, []];
  const key = [base, ...args].map(spelling).join();
  const earlier = extensions.get(key);
  if (earlier) {
    earlier.members.push(method);
    earlier.end = method.end;
    return [];
  }
  const extension = make.named(make.type(node, "class", [method], [target]), base, spelling(base));
  extension.typeParams = args.map((argument) => make.typeParameter(argument, spelling(argument)));
  extension.traits = Trait.Extension;
  extensions.set(key, extension);
  return [extension];
}
