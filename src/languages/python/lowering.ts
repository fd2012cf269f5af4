import { Source } from "../syntax.ts";
import type { ParseSyntax, Syntax } from "../tree-sitter.ts";

/** The modules whose special forms are lowered as syntax. */
const SPECIAL_MODULES = /^(typing|typing_extensions|collections\.abc|pytest|pytest_asyncio)(?=\.|$)/;

/** What lowering one module keeps track of. */
export class Lowering extends Source {
  /** Set when the module makes names in a way that cannot be followed. */
  open = false;
  /** Inside `if TYPE_CHECKING:`. */
  typeOnly = false;
  /** What the statement stands directly in. */
  within: "module" | "class" | "function" = "module";
  private readonly imported = new Map<string, string>();

  constructor(
    source: string,
    readonly parse: ParseSyntax,
  ) {
    super(source);
  }

  noteImport(local: string, path: string): void {
    this.imported.set(local, path);
  }

  /** The full name of an imported name or attribute, through any alias: `t.Optional` is `typing.Optional`. */
  pathOf(node: Syntax): string {
    if (node.type === "identifier") return this.imported.get(this.text(node)) ?? this.text(node);
    return node.type === "attribute" ? `${this.pathOf(node.children[0]!)}.${this.text(node.children[1]!)}` : "";
  }

  /** The name of a special form of `typing` or pytest; empty for anything else. */
  special(node: Syntax): string {
    const path = this.pathOf(node);
    return SPECIAL_MODULES.test(path) ? path.replace(SPECIAL_MODULES, "").slice(1) : "";
  }

  inside<T>(within: Lowering["within"], lower: () => T): T {
    const outer = this.within;
    this.within = within;
    const result = lower();
    this.within = outer;
    return result;
  }
}
