/** Follows scripts into the scripts that they start, down to the tools that check the code. */
import type { ParseShell } from "../../formats/shell.ts";
import { joinPath } from "../../languages/paths.ts";
import { groupBy } from "../../report/collections.ts";
import { MAKEFILE } from "./files.ts";
import type { Script } from "./scripts.ts";
import { type CheckKind, invocationOf, type Selection, selectionOf, TOOLS, withoutLaunchers } from "./tools.ts";

/** One run of a checking tool. */
export interface Check extends Selection {
  kind: CheckKind;
  tool: string;
  args: string[];
  /** The script in which the tool is named. */
  script: Script;
  /** What hides its failure, and the script that does so. */
  masked?: { by: string; script: Script; command: string };
  command: string;
}

const MANAGER = /^(npm|pnpm|yarn|bun|nr|turbo|lerna|nx)$/;
const KIND_NAMES: [CheckKind, RegExp][] = [
  ["test", /^(t|test|tests|coverage)($|[:_-])/],
  ["lint", /^lint($|[:_-])/],
  ["type", /^(type-?check|check[:-]types|tsc)($|[:_-])/],
];
const MAX_DEPTH = 6;

export class Checks {
  /** The files with a script that could not be parsed. */
  readonly unparsed = new Set<string>();
  private readonly byOwner: Map<string, Script[]>;

  constructor(
    readonly scripts: readonly Script[],
    private readonly parse: ParseShell,
  ) {
    this.byOwner = groupBy(
      scripts,
      ({ file, owner }) => `${MAKEFILE.test(file) ? file.replace(/\w+$/, "Makefile") : file} ${owner}`,
    );
  }

  of(script: Script, extra: readonly string[] = [], callers: readonly Script[] = []): Check[] {
    if (callers.includes(script) || callers.length > MAX_DEPTH) return [];
    const commands = this.parse(script.text, script.options);
    if (!commands) this.unparsed.add(script.file);
    let { folder } = script;
    return (commands ?? []).flatMap(({ words, masked }, index) => {
      if (words[0] === "cd" && words[1]) folder = joinPath(folder, words[1]);
      const all = index === commands!.length - 1 ? [...words, ...extra] : words;
      const by = script.masked ?? masked;
      const checks = this.ofCommand(all, folder, script, [...callers, script]);
      return by ? checks.map((check) => ({ ...check, masked: { by, script, command: words.join(" ") } })) : checks;
    });
  }

  private ofCommand(words: readonly string[], folder: string, script: Script, callers: readonly Script[]): Check[] {
    const command = words.join(" ");
    const [program = "", ...args] = withoutLaunchers(words);
    const follow = (key: string, extra: readonly string[] = []): Check[] | undefined =>
      this.byOwner.get(key)?.flatMap((inner) => this.of(inner, extra, callers));
    const operands = args.filter((word) => !word.startsWith("-") && !/^run(-script)?$/.test(word));
    const manifest = joinPath(folder, "package.json");
    const invocation =
      invocationOf(words) ??
      (MANAGER.test(program) && !this.byOwner.has(`${manifest} ${operands[0]}`)
        ? invocationOf(args.slice(args.indexOf(operands[0]!)))
        : undefined);
    if (invocation) {
      const selection = selectionOf(invocation.tool, invocation.args);
      const masked = selection.disarmedBy ? { by: `\`${selection.disarmedBy}\``, script, command } : undefined;
      return [
        {
          ...selection,
          kind: invocation.tool.kind,
          tool: invocation.name,
          args: invocation.args,
          script: { ...script, folder },
          masked,
          command,
        },
      ];
    }
    /** A script that is not known here is taken at its name. */
    const byName = (name: string = ""): Check[] =>
      KIND_NAMES.flatMap(([kind, pattern]) =>
        pattern.test(name) ? { ...selectionOf(TOOLS.tox!, []), kind, tool: name, args: [], script, command } : [],
      );
    if (program === "make")
      return operands.flatMap((target) => follow(`${joinPath(folder, "Makefile")} ${target}`) ?? byName(target));
    if (/^(run-[sp]|npm-run-all2?|concurrently)$/.test(program)) {
      const wanted = operands.map(
        (name) =>
          new RegExp(
            `^${name
              .replace(/^p?npm[: ](run )?/, "")
              .replace(/[^\w:*-]/g, ".")
              .replaceAll("*", ".*")}$`,
          ),
      );
      return this.scripts
        .filter(({ file, owner }) => file === manifest && wanted.some((pattern) => pattern.test(owner)))
        .flatMap((inner) => this.of(inner, [], callers));
    }
    if (MANAGER.test(program)) {
      const isLocal =
        !args.some((word) => /^(-r|--recursive|--filter|-F|--workspaces?|-w|--prefix|-C)(=|$)/.test(word)) &&
        !/^(turbo|lerna|nx)$/.test(program);
      const name = operands[0] === "t" ? "test" : operands[0];
      const extra = args.slice(args.indexOf(operands[0]!) + 1).filter((word) => word !== "--");
      return (
        (isLocal ? follow(`${manifest} ${name}`, extra) : undefined) ??
        operands.slice(0, isLocal ? 1 : undefined).flatMap(byName)
      );
    }
    const file = joinPath(folder, /^(ba|z)?sh$/.test(program) ? (operands[0] ?? "") : (words[0] ?? ""));
    return (
      follow(`${file} ${file}`) ??
      (/^(node|tsx|bun|\S+\.(py|js))$/.test(program) ? byName(/\b(test|lint)s?\b/.exec(command)?.[1]) : [])
    );
  }
}
