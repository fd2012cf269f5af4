import type { Node } from "../code.ts";
import { type SymbolKind, Trait } from "../facts.ts";
import type { Binding, Lazy } from "./scope.ts";

/** A symbol while its file is being bound. */
export interface Draft {
  index: number;
  name: string;
  kind: SymbolKind;
  parent: number;
  /** Where its name stands. */
  at: number;
  traits: number;
  /** Its declarations: overloads, accessors and merged interfaces make several. */
  nodes: Node[];
  /** Its written type; else its signatures, or the values assigned to it. */
  declared: Lazy | undefined;
  values: Lazy[];
  overloads: Lazy[] | undefined;
  bases: Lazy[] | undefined;
  aliases: Binding[] | undefined;
  typeParams: Lazy[] | undefined;
  members: Members | undefined;
}

/** A type's members by name; static ones have a prefix. */
export type Members = Map<string, Draft>;

/** Where members are being declared: a named type, or an anonymous one inside `owner`. */
export interface Container {
  owner: Draft;
  members: Members;
  traits: number;
}

export class SymbolTable {
  readonly drafts: Draft[] = [];
  /** The symbol that each declaration declares. */
  readonly declaredBy = new Map<Node, Draft>();

  add(name: string, kind: SymbolKind, parent: number, at: number, traits: number): Draft {
    const draft: Draft = {
      index: this.drafts.length,
      name,
      kind,
      parent,
      at,
      traits: traits | ((this.drafts[parent]?.traits ?? 0) & Trait.Test),
      nodes: [],
      declared: undefined,
      values: [],
      overloads: undefined,
      bases: undefined,
      aliases: undefined,
      typeParams: undefined,
      members: undefined,
    };
    this.drafts.push(draft);
    return draft;
  }

  /** The container's member of this name, declared if it is new. */
  member(container: Container, name: string, kind: SymbolKind, at: number, traits: number): Draft {
    const key = traits & Trait.Static ? `static ${name}` : name;
    let draft = container.members.get(key);
    if (!draft) {
      draft = this.add(name, kind, container.owner.index, at, traits | container.traits);
      container.members.set(key, draft);
    }
    return draft;
  }

  attach(draft: Draft, node: Node): Draft {
    draft.nodes.push(node);
    this.declaredBy.set(node, draft);
    return draft;
  }
}

export function containerOf(owner: Draft): Container {
  return { owner, members: (owner.members ??= new Map()), traits: 0 };
}
