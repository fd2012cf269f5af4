import type { Change } from "../../change/change.ts";
import { globProblem, matcherOf } from "../../config/globs.ts";
import { isInside } from "../../graph/family.ts";
import type { CodeSymbol } from "../../graph/graph.ts";
import { findSymbols } from "../../graph/lookup.ts";
import { HoldfastError } from "../../report/error.ts";

/** What `--focus` names: globs, the last part of a folder's name, or symbols. With none, it holds everything. */
export class Focus {
  private readonly tests: ((path: string) => boolean)[] = [];
  private readonly symbols: CodeSymbol[] = [];

  constructor(
    private readonly change: Change,
    private readonly texts: readonly string[],
  ) {
    const paths = [...change.base.files(), ...change.head.files()].map((path) => change.project.relative(path));
    for (const text of texts) {
      const problem = globProblem(text);
      if (problem) throw new HoldfastError(`--focus: ${problem}`);
      const test = [text, `**/${text}`]
        .map((glob) => matcherOf([glob]))
        .find((matches) => paths.some((path) => matches(path)));
      if (test) this.tests.push(test);
      else this.symbols.push(...this.symbolsNamed(text));
    }
  }

  holdsFile(path: string): boolean {
    return this.matches(path) || this.symbols.some(({ file }) => file === path);
  }

  holds(target: CodeSymbol | string): boolean {
    if (typeof target === "string") return this.texts.length === 0;
    return this.matches(target.file) || this.symbols.some((symbol) => isInside(target, symbol));
  }

  private matches(path: string): boolean {
    return this.texts.length === 0 || this.tests.some((test) => test(this.change.project.relative(path)));
  }

  /** A symbol may be in either revision alone. */
  private symbolsNamed(text: string): CodeSymbol[] {
    const { base, head, project } = this.change;
    const errors: unknown[] = [];
    const found = [head, base].flatMap((graph) => {
      try {
        return findSymbols(graph, project, text);
      } catch (error) {
        errors.push(error);
        return [];
      }
    });
    if (found.length === 0) throw errors[0];
    return found;
  }
}
