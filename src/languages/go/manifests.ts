import type { GoManifest } from "./resolver.ts";

/** Each directive of a `go.mod` or `go.work` as its words. A group gives its verb to each of its lines. */
function directivesOf(text: string): string[][] {
  let group: string | undefined;
  return text.split("\n").flatMap((line) => {
    const words = line.split("//")[0]!.replaceAll('"', "").split(/\s+/).filter(Boolean);
    if (words[0] === ")" || words[1] === "(") group = words[1] && words[0];
    else if (words.length > 0) return [group ? [group, ...words] : words];
    return [];
  });
}

export function readManifest(text: string): GoManifest {
  const directives = directivesOf(text);
  const withVerb = (verb: string): string[][] => directives.filter(([first]) => first === verb);
  return {
    module: withVerb("module")[0]?.[1],
    uses: withVerb("use").flatMap(([, folder]) => folder ?? []),
    replaced: withVerb("replace").flatMap((words) =>
      words.at(-1)!.startsWith(".") ? [[words[1]!, words.at(-1)!]] : [],
    ),
  };
}
