import { type Span, UnreadableSource } from "../code.ts";
import { Source } from "../syntax.ts";
import type { ParseSyntax, Syntax } from "../tree-sitter.ts";

/** What lowering one file keeps track of. */
export class Lowering extends Source {
  /** The inline modules around the item. */
  readonly modules: string[] = [];
  readonly declares: string[] = [];
  /** Set when a macro may add items to the current module or type. */
  open = false;
  /** How many macros' arguments are being parsed, one inside the other. */
  macroDepth = 0;
  /** Inside the arguments of a macro that may give names a meaning of its own. */
  foreign = false;

  constructor(
    source: string,
    private readonly parse: ParseSyntax,
  ) {
    super(source);
  }

  /** Parses a stretch of the file inside a wrapper, at its own offsets. Nothing if it is not valid there. */
  reparse(at: Span, before: string, after: string): Syntax | undefined {
    try {
      return this.parse(before + this.text(at) + after, at.start - before.length).root;
    } catch (error) {
      if (error instanceof UnreadableSource && error.at !== undefined) return undefined;
      throw error;
    }
  }

  /** Runs `lower`, and says whether a macro in it may have added items. */
  opens(lower: () => void): boolean {
    const outer = this.open;
    this.open = false;
    lower();
    const opened = this.open;
    this.open = outer;
    return opened;
  }
}
