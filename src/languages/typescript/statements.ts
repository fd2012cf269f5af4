/** Lowers JavaScript's statements, imports and exports. */
import type * as Js from "oxc-parser";
import type { Block, Node } from "../code.ts";
import { Trait } from "../facts.ts";
import { countingLoop, doWhile } from "../idioms.ts";
import * as make from "../nodes.ts";
import { lowerExportAssignment, lowerRequire } from "./commonjs.ts";
import { lowerClass, lowerFunction, lowerMembers } from "./declarations.ts";
import { keyName, lower, lowerOptional } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";
import { applied, lowerAnnotation, lowerType, lowerTypeParameters } from "./types.ts";

export function lowerProgram(lowering: Lowering, statements: readonly Js.Node[]): Node[] {
  const body: Node[] = [];
  for (const statement of statements) lowerStatement(lowering, statement, body);
  return body;
}

export function lowerBlock(lowering: Lowering, node: Js.Node): Block {
  lowering.descend();
  const listed = node.type === "BlockStatement" || node.type === "StaticBlock" || node.type === "TSModuleBlock";
  return lowering.ascend(make.block(node, lowerProgram(lowering, listed ? node.body : [node])));
}

function lowerStatement(lowering: Lowering, node: Js.Node, body: Node[]): void {
  switch (node.type) {
    case "ExpressionStatement":
      body.push(...(lowerExportAssignment(lowering, node.expression) ?? [lower(lowering, node.expression)]));
      break;
    case "VariableDeclaration":
      for (const declarator of node.declarations) body.push(...lowerDeclarator(lowering, declarator, node.kind));
      break;
    case "ExportNamedDeclaration":
    case "ExportDefaultDeclaration":
      body.push(...lowerExport(lowering, node));
      break;
    case "LabeledStatement":
      body.push(lowerBlock(lowering, node.body));
      break;
    case "EmptyStatement":
    case "TSNamespaceExportDeclaration":
      break;
    default:
      body.push(lowerControl(lowering, node) ?? lowerDeclaration(lowering, node));
  }
}

function lowerDeclarator(lowering: Lowering, node: Js.VariableDeclarator, kind: string): Node[] {
  const type = lowerAnnotation(lowering, node.id.typeAnnotation);
  const required = lowerRequire(lowering, node);
  return (
    required ?? [
      make.variable(
        node,
        lower(lowering, node.id),
        type,
        lowerOptional(lowering, node.init),
        kind === "var" ? Trait.Hoisted : 0,
      ),
    ]
  );
}

function lowerControl(lowering: Lowering, node: Js.Node): Node | undefined {
  switch (node.type) {
    case "ReturnStatement":
    case "ThrowStatement":
      return make.jump(
        node,
        node.type === "ReturnStatement" ? "return" : "throw",
        lowerOptional(lowering, node.argument),
      );
    case "BreakStatement":
    case "ContinueStatement":
      return make.jump(
        node,
        node.type === "BreakStatement" ? "break" : "continue",
        node.label ? make.literal(node, node.label.name) : undefined,
      );
    case "BlockStatement":
      return lowerBlock(lowering, node);
    case "IfStatement":
      return make.branch(
        node,
        lower(lowering, node.test),
        lowerBlock(lowering, node.consequent),
        node.alternate ? lowerBlock(lowering, node.alternate) : undefined,
      );
    case "ForOfStatement":
    case "ForInStatement": {
      const over = lower(lowering, node.right);
      const target =
        node.left.type === "VariableDeclaration" ? lowerProgram(lowering, [node.left])[0]! : lower(lowering, node.left);
      return make.each(
        node,
        target,
        node.type === "ForOfStatement" ? over : make.operation(over, "keys", [over]),
        lowerBlock(lowering, node.body),
      );
    }
    case "ForStatement": {
      const start =
        node.init?.type === "VariableDeclaration"
          ? lowerProgram(lowering, [node.init])
          : node.init
            ? [lower(lowering, node.init)]
            : [];
      const step = node.update ? [lower(lowering, node.update)] : [];
      return countingLoop(node, start, lowerOptional(lowering, node.test), step, lowerBlock(lowering, node.body));
    }
    case "WhileStatement":
      return make.loop(node, lower(lowering, node.test), lowerBlock(lowering, node.body));
    case "DoWhileStatement":
      return doWhile(node, lowerBlock(lowering, node.body), lower(lowering, node.test));
    case "SwitchStatement":
      return lowerSwitch(lowering, node);
    case "TryStatement": {
      const { handler, finalizer } = node;
      const handlers = handler
        ? [make.handler(handler, [], lowerOptional(lowering, handler.param), lowerBlock(lowering, handler.body))]
        : [];
      return make.attempt(
        node,
        lowerBlock(lowering, node.block),
        handlers,
        finalizer ? lowerBlock(lowering, finalizer) : undefined,
      );
    }
    case "WithStatement":
      return make.within(node, lower(lowering, node.object), undefined, lowerBlock(lowering, node.body));
    default:
      return undefined;
  }
}

/** An operation `switch` holds the subject, then one branch a case, whose test is the operation `case`. */
function lowerSwitch(lowering: Lowering, node: Js.SwitchStatement): Node {
  lowering.descend();
  const cases = node.cases.map((item) => {
    const test = make.operation(item.test ?? item, "case", item.test ? [lower(lowering, item.test)] : []);
    return make.branch(item, test, make.block(item, lowerProgram(lowering, item.consequent)));
  });
  return lowering.ascend(make.operation(node, "switch", [lower(lowering, node.discriminant), ...cases]));
}

function lowerDeclaration(lowering: Lowering, node: Js.Node): Node {
  switch (node.type) {
    case "FunctionDeclaration":
    case "TSDeclareFunction":
      return node.id ? make.named(lowerFunction(lowering, node), node.id, node.id.name) : lowerFunction(lowering, node);
    case "ClassDeclaration":
      return lowerClass(lowering, node);
    case "TSInterfaceDeclaration":
    case "TSTypeAliasDeclaration": {
      const type =
        node.type === "TSTypeAliasDeclaration"
          ? make.type(node, "type_alias", [], [lowerType(lowering, node.typeAnnotation)])
          : make.type(
              node,
              "interface",
              lowerMembers(lowering, node.body.body),
              node.extends.map((base) => applied(lowering, base, lower(lowering, base.expression), base.typeArguments)),
            );
      type.typeParams = lowerTypeParameters(lowering, node.typeParameters);
      return make.named(type, node.id, node.id.name);
    }
    case "TSEnumDeclaration": {
      const members = node.body.members.map((member) =>
        make.variable(
          member,
          make.name(member.id, keyName(member.id) ?? '""'),
          undefined,
          lowerOptional(lowering, member.initializer),
          Trait.Static,
        ),
      );
      return make.named(make.type(node, "enum", members), node.id, node.id.name);
    }
    case "TSModuleDeclaration":
      return lowerNamespace(node, node.id, node.body ? lowerBlock(lowering, node.body).body : []);
    case "ImportDeclaration": {
      const names = node.specifiers.map((item) => {
        if (item.type !== "ImportSpecifier")
          return make.importedName(item, item.type === "ImportDefaultSpecifier" ? "default" : "", item.local.name);
        return make.importedName(item, keyName(item.imported)!, item.local.name, item.importKind === "type");
      });
      return make.imports(node, "import", node.source.value, names, node.importKind === "type");
    }
    case "ExportAllDeclaration": {
      const name = node.exported
        ? make.importedName(node, "", keyName(node.exported)!)
        : make.importedName(node, "*", "*");
      return make.imports(node, "re-export", node.source.value, [name], node.exportKind === "type");
    }
    case "TSImportEqualsDeclaration": {
      const source = node.moduleReference;
      if (source.type !== "TSExternalModuleReference")
        return make.variable(node, make.name(node.id, node.id.name), undefined, lowerType(lowering, source));
      return make.imports(
        node,
        "import",
        source.expression.value,
        [make.importedName(node.id, "", node.id.name)],
        node.importKind === "type",
      );
    }
    case "TSExportAssignment":
      return make.exports(node, "=", lower(lowering, node.expression));
    default:
      return lower(lowering, node);
  }
}

function lowerNamespace(at: Js.Span, id: Js.Node, members: Node[]): Node {
  if (id.type === "TSQualifiedName") return lowerNamespace(at, id.left, [lowerNamespace(at, id.right, members)]);
  return make.named(make.type(at, "namespace", members), id, id.type === "Literal" ? `"${id.value}"` : keyName(id)!);
}

function lowerExport(lowering: Lowering, node: Js.ExportNamedDeclaration | Js.ExportDefaultDeclaration): Node[] {
  const mark = (declaration: Node, traits: number): Node => {
    if ("traits" in declaration) declaration.traits |= traits;
    return declaration;
  };
  if (node.type === "ExportDefaultDeclaration") {
    const value = lowerDeclaration(lowering, node.declaration);
    const named = (value.kind === "function" || value.kind === "type") && value.name !== "";
    return [named ? mark(value, Trait.Exported | Trait.Default) : make.exports(node, "default", value)];
  }
  if (node.declaration) {
    return lowerProgram(lowering, [node.declaration]).flatMap((declaration) =>
      declaration.kind === "import"
        ? [declaration, ...declaration.names.map((name) => make.exports(name, name.as, make.name(name, name.as)))]
        : mark(declaration, Trait.Exported),
    );
  }
  if (!node.source)
    return node.specifiers.map((item) =>
      make.exports(item, keyName(item.exported)!, make.name(item.local, keyName(item.local)!)),
    );
  const names = node.specifiers.map((item) =>
    make.importedName(item, keyName(item.local)!, keyName(item.exported)!, item.exportKind === "type"),
  );
  return [make.imports(node, "re-export", node.source.value, names, node.exportKind === "type")];
}
