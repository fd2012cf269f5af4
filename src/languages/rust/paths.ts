/** Lowers paths, and `use` and `mod` as imports. */
import type { Import, ImportedName, Member, Name, Node, Span } from "../code.ts";
import * as make from "../nodes.ts";
import { field } from "../syntax.ts";
import type { Syntax } from "../tree-sitter.ts";
import type { Lowering } from "./lowering.ts";
import { moduleKey, pathKey } from "./resolver.ts";
import { lowerType } from "./types.ts";

const isModule = (segment: string): boolean => /^[a-z_$]/.test(segment);

export function nameOf(lowering: Lowering, node: Syntax): string {
  return lowering.text(node).replace(/^r#/, "");
}

/** `a::b::C` as members. A path from `self` or `super` is rewritten to start at a file. */
export function pathOf(lowering: Lowering, at: Span, segments: readonly string[]): Name | Member {
  const ups = segments.filter((segment) => segment === "super").length;
  const { modules } = lowering;
  let parts = segments.map((segment) => (segment === "$crate" ? "crate" : segment));
  if (parts[0] === "self" || parts[0] === "super") {
    const root =
      ups > modules.length
        ? Array<string>(ups - modules.length)
            .fill("super")
            .join("::")
        : "self";
    parts = [
      root,
      ...modules.slice(0, Math.max(0, modules.length - ups)),
      ...parts.filter((part) => part !== "self" && part !== "super"),
    ];
  }
  const root = make.name(at, parts[0]!);
  if (lowering.foreign) root.tentative = true;
  if (/^(crate|self|super)\b/.test(root.name)) root.absolute = true;
  return parts.slice(1).reduce<Name | Member>((object, name, index) => {
    const member = make.member(at, object, name);
    if (isModule(parts[index]!)) member.path = true;
    return member;
  }, root);
}

/** A path's names; nothing if it has type arguments or starts with `Self`. */
export function segmentsOf(lowering: Lowering, node: Syntax): string[] | undefined {
  if (node.children.length === 0) return lowering.text(node) === "Self" ? undefined : [nameOf(lowering, node)];
  if (!node.type.startsWith("scoped_")) return undefined;
  const parts = node.children.map((child) => segmentsOf(lowering, child));
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

export function lowerPath(lowering: Lowering, node: Syntax): Node {
  const segments = segmentsOf(lowering, node);
  if (segments) return pathOf(lowering, node, segments);
  if (node.children.length === 0) return make.receiver(node, "self");
  if (!node.type.startsWith("scoped_")) return lowerType(lowering, node);
  const [holder, name] = node.children as [Syntax, Syntax];
  const object = lowerPath(lowering, holder);
  const isNamed =
    object.kind === "name" || object.kind === "member" || object.kind === "generic" || object.kind === "self";
  return make.member(
    node,
    isNamed ? object : make.operation(holder, "as", [make.literal(holder, null), object]),
    nameOf(lowering, name),
  );
}

/** One import for each module that a `use` takes names from. */
export function lowerUse(lowering: Lowering, node: Syntax, kind: Import["kind"]): Import[] {
  const imports = new Map<string, Import>();
  const add = (at: Span, path: string[], alias?: string): void => {
    if (path.length > 1 && path.at(-1) === "self") return add(at, path.slice(0, -1), alias);
    const isWhole = path.length === 1 || path.at(-1) === "super";
    const holder = isWhole ? path : path.slice(0, -1);
    const name: ImportedName = make.importedName(at, isWhole ? "" : path.at(-1)!, alias ?? path.at(-1)!);
    const specifier = holder.join("::");
    if (!imports.has(specifier))
      imports.set(specifier, {
        ...make.imports(node, kind, specifier, [], false),
        source: pathOf(lowering, node, holder),
      });
    imports.get(specifier)!.names.push(name);
  };
  const visit = (tree: Syntax, prefix: string[]): void => {
    const [first, last] = [tree.children[0], tree.children.at(-1)];
    const extended = (path: Syntax | undefined): string[] => [
      ...prefix,
      ...((path && segmentsOf(lowering, path)) ?? []),
    ];
    if (tree.type === "use_list") for (const child of tree.children) visit(child, prefix);
    else if (tree.type === "scoped_use_list") visit(last!, extended(first === last ? undefined : first));
    else if (tree.type === "use_wildcard") add(tree, [...extended(first), "*"]);
    else if (tree.type === "use_as_clause") add(tree, extended(first), nameOf(lowering, last!));
    else add(tree, extended(tree));
  };
  visit(node.children.at(-1)!, []);
  return [...imports.values()];
}

export function lowerExternCrate(lowering: Lowering, node: Syntax): Import {
  const name = nameOf(lowering, field(node, "name")!);
  const alias = field(node, "alias");
  const names = [make.importedName(node, "", alias ? nameOf(lowering, alias) : name)];
  return { ...make.imports(node, "import", name, names, false), source: { ...make.name(node, name), absolute: true } };
}

/** `mod name;` imports a file. It is erased, because a module and its parent are one unit of code. */
export function lowerModuleFile(lowering: Lowering, node: Syntax, name: string, path: string | undefined): Import {
  const specifier =
    path === undefined
      ? moduleKey([...lowering.modules, name].join("/"))
      : pathKey([...lowering.modules, path].join("/"));
  lowering.declares.push(`./${specifier}`);
  return make.imports(node, "import", specifier, [make.importedName(node, "", name)], true);
}
