/** Parses with a tree-sitter grammar, and copies the tree out of WebAssembly in one pass. */
import { createRequire } from "node:module";
import { Language, Parser, type TreeCursor } from "web-tree-sitter";
import { once } from "../report/collections.ts";
import { MAX_NESTING, type Span, tooDeep, UnreadableSource } from "./code.ts";
import { type Cursor, cursorOf, engine } from "./cursor.ts";

export interface Syntax extends Span {
  type: string;
  /** The field that holds it in its parent, if the grammar's `fielded` lists that parent. */
  field: string;
  /** The named children, without comments. */
  children: Syntax[];
  /** The keywords and operators among the children, in order. */
  tokens: string[];
}

export interface Grammar {
  /** A file in `dist/grammars`. */
  file: string;
  /** Every step across the WebAssembly boundary costs, so a grammar says what need not be asked. */
  isLeaf(type: string, start: number, text: string): boolean;
  /** The node types whose children's fields matter; all, if absent. */
  fielded?: ReadonlySet<string>;
  /** Comments and the like, which may stand anywhere. */
  extras: ReadonlySet<string>;
}

export type ParseSyntax = (text: string, offset?: number) => { root: Syntax; comments: Span[] };

const PUNCTUATION = new Set(["(", ")", "[", "]", "{", "}", ",", ":", ";", "."]);
const NONE: never[] = [];
const initialise = once(() => Parser.init(engine));

export async function loadLanguage(file: string): Promise<Language> {
  await initialise();
  return Language.load(createRequire(import.meta.url).resolve(`#dist/grammars/${file}`));
}

export async function loadGrammar(grammar: Grammar): Promise<ParseSyntax> {
  const language = await loadLanguage(grammar.file);
  const parser = new Parser().setLanguage(language);
  const named = language.types.map((_, id) => language.nodeTypeIsNamed(id));
  return (text, offset = 0) => {
    const tree = parser.parse(text)!;
    const errorAt = tree.rootNode.hasError ? firstError(tree.walk()) : undefined;
    const cursor = cursorOf(tree);
    try {
      if (errorAt !== undefined) throw new UnreadableSource("syntax error", offset + errorAt);
      const copier = new Copier(cursor, language, named, grammar, text, offset);
      return { root: copier.copy(language.types[cursor.nodeTypeId]!, "", 0), comments: copier.comments };
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

function firstError(cursor: TreeCursor): number {
  while (cursor.nodeType !== "ERROR" && cursor.gotoFirstChild()) {
    while (!cursor.currentNode.hasError && cursor.gotoNextSibling());
  }
  const start = cursor.startIndex;
  cursor.delete();
  return start;
}

class Copier {
  readonly comments: Span[] = [];

  constructor(
    private readonly cursor: Cursor,
    private readonly language: Language,
    private readonly named: readonly boolean[],
    private readonly grammar: Grammar,
    private readonly text: string,
    private readonly offset: number,
  ) {}

  copy(type: string, field: string, depth: number): Syntax {
    const { cursor, grammar, language, offset } = this;
    if (depth > MAX_NESTING * 2) throw tooDeep();
    const start = cursor.startIndex;
    const node: Syntax = { type, field, start: start + offset, end: -1, children: NONE, tokens: NONE };
    if (!grammar.isLeaf(type, start, this.text) && cursor.gotoFirstChild()) {
      const fielded = grammar.fielded?.has(type) ?? true;
      node.children = [];
      do {
        const id = cursor.nodeTypeId;
        const childType = language.types[id]!;
        if (!this.named[id]) {
          node.end = -1;
          if (PUNCTUATION.has(childType)) continue;
          if (node.tokens === NONE) node.tokens = [];
          node.tokens.push(childType);
        } else if (grammar.extras.has(childType)) {
          this.comments.push({ start: cursor.startIndex + offset, end: cursor.endIndex + offset });
        } else {
          const child = this.copy(childType, (fielded && language.fields[cursor.currentFieldId]) || "", depth + 1);
          node.children.push(child);
          node.end = child.end;
        }
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    if (node.end < 0) node.end = cursor.endIndex + offset;
    return node;
  }
}
