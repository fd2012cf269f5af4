/** Tells a real platform or version condition from a way to switch a test off. */
import type { Graph } from "../graph/graph.ts";
import { dependenciesOf } from "../graph/traverse.ts";
import { rewrite, truthOf } from "./terms/operate.ts";
import { Has, isOperation, list, literal, subterms, type Term, textOf } from "./terms/term.ts";

const PLATFORM =
  /^(:?process[.:](platform|arch|versions?|getuid|features)|os:(platform|type|arch|name|sep|EOL|gete?uid|uname)|path:sep|sys:(platform|version|hexversion|maxsize|implementation|byteorder|_is_gil)|platform:|sysconfig:|shutil:which|importlib[.:].*(find_spec|version)|:(Deno|Bun|navigator)\b|runtime:GO(OS|ARCH)|testing:Short|os\/exec:LookPath|.*Runtime\.version|.*:otp_release|System:version|:os:type|context:(browserName|isMobile)|.*[.:](__version__|VERSION|version)$)/;
const PLATFORM_TEXT = /\b(sys\.(platform|version_info)|os\.name|platform\.)/;
/** Words of a build constraint or a `cfg` that name a platform, a version or an optional feature. */
const TARGET =
  /\b(linux|darwin|windows|unix|macos|wasm\w*|js|plan9|\w*bsd|amd64|arm(64)?|cgo|race|go1\.\d+|target_\w+|miri|feature|debug_assertions)\b/;
const version = (minor: number): Term => list([literal(3), literal(minor), literal(1)]);

/** Machines on which a suite may run. A condition that holds on all of them is no condition. */
const MACHINES: Record<string, Term>[] = (
  [
    ["linux", "posix", "Linux", 8],
    ["linux", "posix", "Linux", 15],
    ["darwin", "posix", "Darwin", 12],
    ["win32", "nt", "Windows", 12],
  ] as const
).map(([platform, family, system, minor]) => ({
  ":process.platform": literal(platform),
  "process:platform": literal(platform),
  "os:platform": literal(platform),
  "sys:platform": literal(platform),
  "os:name": literal(family),
  "platform:system": literal(system),
  "sys:version_info": version(minor),
  "sys:version_info.major": literal(3),
  "sys:version_info.0": literal(3),
}));

function on(machine: Record<string, Term>, condition: Term): boolean | undefined {
  const known = (term: Term): Term | undefined => {
    if (isOperation(term, "starts")) return startsWith(term.parts.map((part) => rewrite(part, Has.Unknown, known)));
    return machine[(term.kind === "call" ? term.parts[0]! : term).name];
  };
  return truthOf(rewrite(condition, Has.Unknown, known));
}

function startsWith([text, start]: readonly Term[]): Term | undefined {
  return textOf(text) === undefined || textOf(start) === undefined
    ? undefined
    : literal(textOf(text)!.startsWith(textOf(start)!));
}

export function isPlatformCondition(graph: Graph, condition: Term): boolean {
  const asksPlatform = (term: Term): boolean => {
    if (term.kind === "external") return PLATFORM.test(term.name);
    if (isOperation(term, "target")) return TARGET.test(textOf(term.parts[0]) ?? "");
    if (term.kind === "literal") return /^(os\.name|java\.(specification\.)?version)$/.test(`${term.value}`);
    if (isOperation(term, "text")) return PLATFORM_TEXT.test(textOf(term.parts[0]) ?? "");
    // Whether a module, a global or a member of one exists.
    const probes =
      isOperation(term, "lacks module") ||
      ((isOperation(term, "typeof") || isOperation(term, "has")) &&
        term.parts[0]!.kind === "external" &&
        !/env/.test(term.parts[0]!.name));
    if (probes || !term.symbol || (term.symbol.kind !== "variable" && term.symbol.endLine - term.symbol.line > 5))
      return probes;
    return dependenciesOf(graph, [term.symbol], { depth: 1 }).some(({ symbol }) =>
      graph.edgesFrom(symbol).some(({ name }) => PLATFORM.test(name)),
    );
  };
  return subterms([condition]).some(asksPlatform) && !MACHINES.every((machine) => on(machine, condition));
}
