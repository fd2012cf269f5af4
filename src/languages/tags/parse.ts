/** Builds a tree of declarations and calls from a query's matches. Code that the grammar cannot parse is passed over. */
import { Parser, Query, type QueryMatch } from "web-tree-sitter";
import { MAX_NESTING, type Node, type Span, tooDeep, type TypeDeclaration } from "../code.ts";
import { Trait } from "../facts.ts";
import type { Parse } from "../language.ts";
import * as make from "../nodes.ts";
import { loadLanguage } from "../tree-sitter.ts";
import { QUERIES, type TagsName } from "./queries.ts";

interface Tag extends Span {
  role: string;
  name: Span;
  pattern: number;
}

const ROLES = new Set(["class", "interface", "enum", "function", "call", "own", "method", "new"]);

export async function loadTags(name: TagsName): Promise<Parse> {
  const language = await loadLanguage(`tree-sitter-${name}.wasm`);
  const [parser, query] = [new Parser().setLanguage(language), new Query(language, QUERIES[name])];
  return (text) => {
    const tree = parser.parse(text)!;
    try {
      return { body: nest(query.matches(tree.rootNode).map(tagOf), text), comments: [], open: true, home: "." };
    } finally {
      tree.delete();
    }
  };
}

function tagOf({ captures, patternIndex }: QueryMatch): Tag {
  const whole = captures.find(({ name }) => ROLES.has(name))!;
  const { node } = captures.find(({ name }) => name === "name")!;
  const name = { start: node.startIndex, end: node.endIndex };
  return { role: whole.name, start: whole.node.startIndex, end: whole.node.endIndex, name, pattern: patternIndex };
}

/** Puts each tag inside the declaration around it. Of the patterns that match one name, the first counts. */
function nest(tags: Tag[], text: string): Node[] {
  const open = [{ end: Infinity, body: [] as Node[] }];
  let previous: Tag | undefined;
  for (const tag of tags.sort((a, b) => a.start - b.start || b.end - a.end || a.pattern - b.pattern)) {
    if (previous?.start === tag.start && previous.end === tag.end) continue;
    previous = tag;
    while (open.at(-1)!.end <= tag.start) open.pop();
    const inside: Node[] = [];
    const node = nodeOf(tag, text.slice(tag.name.start, tag.name.end), inside);
    open.at(-1)!.body.push(node);
    if (node.kind !== "call" && open.push({ end: tag.end, body: inside }) > MAX_NESTING) throw tooDeep();
  }
  return open[0]!.body;
}

function nodeOf(tag: Tag, name: string, inside: Node[]): Node {
  switch (tag.role) {
    case "call":
    case "new":
      return make.call(tag, make.name(tag.name, name), [], [], tag.role === "new");
    case "own":
    case "method": {
      const object = tag.role === "own" ? make.receiver(tag, "self") : make.operation(tag, "object", []);
      return make.call(tag, make.member(tag.name, object, name), []);
    }
    case "function":
      return make.named(make.func(tag, [], undefined, make.block(tag, inside)), tag.name, name);
    default:
      return {
        ...make.named(make.type(tag, tag.role as TypeDeclaration["role"], inside), tag.name, name),
        traits: Trait.Open,
      };
  }
}
