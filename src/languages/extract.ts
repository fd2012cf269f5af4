/** Text in, facts out: a pure function of one file's content and dialect. */
import { type Content, decode } from "../repo/snapshot.ts";
import { groupBy } from "../report/collections.ts";
import { messageOf } from "../report/error.ts";
import { bind, type Bound } from "./binder/bind.ts";
import { type Program, tooDeep, UnreadableSource } from "./code.ts";
import { emptyFacts, type FileFacts } from "./facts.ts";
import type { Language, Parse } from "./language.ts";
import { Lines } from "./lines.ts";
import { extensionOf, fileNameOf } from "./paths.ts";
import { languageOf, manifestLanguageOf } from "./registry.ts";

/** A file with its tree, for the questions that need more than facts. An unreadable file has an empty tree. */
export interface SourceFile extends Bound {
  text: string;
  lines: Lines;
  program: Program;
}

const MINIFIED = { characters: 50_000, perLine: 2_000 };

/** What, besides content, decides a file's facts. */
export function dialectOf(path: string): string {
  if (!languageOf(path)) return fileNameOf(path);
  return (/\.d\.[cm]?ts$/.test(path) ? ".d" : "") + extensionOf(path);
}

/** Reads files with the parsers that `prepare` has loaded. */
export class Extractor {
  private readonly parsers = new Map<string, Parse>();
  private readonly manifestReaders = new Map<Language, (text: string, path: string) => unknown>();

  async prepare(paths: Iterable<string>): Promise<void> {
    const sources: string[] = [];
    for (const path of paths) {
      const owner = languageOf(path) ? undefined : manifestLanguageOf(path);
      if (owner && !this.manifestReaders.has(owner)) this.manifestReaders.set(owner, await owner.manifests!.load());
      if (!this.parsers.has(extensionOf(path))) sources.push(path);
    }
    for (const [language, files] of groupBy(sources, languageOf)) {
      const parse = await language?.load(files);
      if (parse) for (const path of files) this.parsers.set(extensionOf(path), parse);
    }
  }

  facts(path: string, content: Content): FileFacts {
    if (languageOf(path)) return this.source(path, content).facts;
    try {
      const read = this.manifestReaders.get(manifestLanguageOf(path)!)!;
      return { ...emptyFacts(), manifest: content instanceof Uint8Array ? read(decode(content), path) : undefined };
    } catch (error) {
      return { ...emptyFacts(), problem: messageOf(error).split("\n")[0] };
    }
  }

  source(path: string, content: Content): SourceFile {
    const text = content instanceof Uint8Array ? decode(content) : "";
    const lines = new Lines(text);
    try {
      if (!(content instanceof Uint8Array)) throw new UnreadableSource(content.problem);
      if (text.length > MINIFIED.characters && text.length / lines.at(Infinity) > MINIFIED.perLine)
        throw new UnreadableSource("it is minified");
      const program = this.parsers.get(extensionOf(path))!(text, path);
      return { text, lines, program, ...bind(program, lines, languageOf(path)!.rules) };
    } catch (error) {
      const facts = { ...emptyFacts(), problem: problemOf(error, lines) };
      return { text, lines, program: { body: [], comments: [], open: true }, facts, declarations: [[]] };
    }
  }
}

function problemOf(error: unknown, lines: Lines): string {
  if (error instanceof RangeError) return tooDeep().message;
  if (!(error instanceof UnreadableSource)) return `Holdfast failed to read it (${messageOf(error)})`;
  return error.at === undefined ? error.message : `line ${lines.at(error.at)}: ${error.message}`;
}
