/** The commands of a shell script, and whether the failure of each would fail the script. */
import { UnreadableSource } from "../languages/code.ts";
import { Lines } from "../languages/lines.ts";
import { loadGrammar, type Syntax } from "../languages/tree-sitter.ts";
import { once } from "../report/collections.ts";

export interface ShellCommand {
  words: string[];
  line: number;
  /** What hides its failure, such as `|| true`. */
  masked?: string;
}

export interface ShellOptions {
  /** Whether the shell stops at the first failure, and whether a pipeline fails with any of its commands. */
  errexit: boolean;
  pipefail: boolean;
}

/** Nothing comes of a script that does not parse. */
export type ParseShell = (script: string, options: ShellOptions) => ShellCommand[] | undefined;

const WORDS = new Set([
  "command_name",
  "word",
  "string",
  "raw_string",
  "concatenation",
  "number",
  "simple_expansion",
  "expansion",
  "ansi_c_string",
]);

export const loadShell = once(async (): Promise<ParseShell> => {
  const parse = await loadGrammar({
    file: "tree-sitter-bash.wasm",
    isLeaf: (type) => WORDS.has(type),
    fielded: new Set(["if_statement"]),
    extras: new Set(["comment"]),
  });
  return (script, options) => {
    try {
      return new Script(script, { ...options }).read(parse(script).root);
    } catch (error) {
      if (error instanceof UnreadableSource) return undefined;
      throw error;
    }
  };
});

class Script {
  private readonly commands: ShellCommand[] = [];
  private readonly lines: Lines;

  constructor(
    private readonly source: string,
    private readonly options: ShellOptions,
  ) {
    this.lines = new Lines(source);
  }

  read(root: Syntax): ShellCommand[] {
    this.sequence(root.children, undefined);
    return this.commands;
  }

  private text({ start, end }: Syntax): string {
    return this.source.slice(start, end);
  }

  /** Whether code ends in failure, or keeps the status for later. */
  private passesFailureOn(text: string): boolean {
    return /\b(exit|return)\b(?! +0\b)|\bfalse\b|\$\?|PIPESTATUS|\w=\S|\b(die|fail|abort)\b/.test(text);
  }

  private sequence(statements: readonly Syntax[], outer: string | undefined): void {
    let masked = outer;
    statements.forEach((statement, index) => {
      const next = statements[index + 1];
      const rest = next ? this.source.slice(next.start, statements.at(-1)!.end) : "";
      const isDetached = /^\s*&(?!&)/.test(this.source.slice(statement.end)) && !/\bwait\b/.test(rest);
      const isOverrun =
        next && !this.options.errexit && !/\$\?|PIPESTATUS/.test(rest) && !/\|\|/.test(this.text(statement));
      this.visit(
        statement,
        masked ??
          (isDetached
            ? "it runs in the background"
            : isOverrun
              ? "the command after it sets the exit status"
              : undefined),
      );
      if (/^exit( 0)?$/.test(this.text(statement))) masked ??= "an earlier `exit` ends the script";
    });
  }

  private visit(node: Syntax, masked: string | undefined): void {
    const [first, second] = node.children;
    switch (node.type) {
      case "command":
        return this.command(node, masked);
      case "list": {
        const fallback =
          node.tokens.includes("||") &&
          second &&
          !this.passesFailureOn(this.text(second)) &&
          !this.text(second).startsWith(this.text(first!));
        this.visit(
          first!,
          masked ?? (fallback ? `\`|| ${this.text(second).split("\n")[0]!.slice(0, 30)}\`` : undefined),
        );
        return second && this.visit(second, masked);
      }
      case "pipeline": {
        const hidden =
          this.options.pipefail || this.source.includes("PIPESTATUS") ? undefined : "a pipe without `pipefail`";
        return node.children.forEach((part) =>
          this.visit(part, masked ?? (part === node.children.at(-1) ? undefined : hidden)),
        );
      }
      case "negated_command":
        return this.visit(first!, masked ?? "`!`");
      case "if_statement": {
        const [conditions, arms] = [
          node.children.filter(({ field }) => field === "condition"),
          node.children.filter(({ field }) => field !== "condition"),
        ];
        const handled = arms.some((arm) => this.passesFailureOn(this.text(arm)));
        const never = conditions.length === 1 && this.text(conditions[0]!) === "false";
        for (const condition of conditions)
          this.visit(
            condition.type === "negated_command" ? condition.children[0]! : condition,
            masked ?? (handled ? undefined : "an `if` that tolerates it"),
          );
        return arms.forEach((arm) =>
          this.visit(arm, masked ?? (never && !arm.type.endsWith("_clause") ? "`if false`" : undefined)),
        );
      }
      case "subshell":
      case "compound_statement":
      case "do_group":
        return this.sequence(node.children, masked);
      default:
        return node.children.forEach((child) => this.visit(child, masked));
    }
  }

  private command(node: Syntax, masked: string | undefined): void {
    const words = node.children
      .filter(({ type }) => WORDS.has(type))
      .map((word) => this.text(word).replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
    if (words[0] === "set") {
      for (const [index, flag] of words.entries()) {
        if (/^[+-]\w*e/.test(flag) || words[index + 1] === "errexit") this.options.errexit = flag.startsWith("-");
        if (words[index + 1] === "pipefail") this.options.pipefail = flag.startsWith("-");
      }
    }
    this.commands.push({ words, line: this.lines.at(node.start), masked });
  }
}
