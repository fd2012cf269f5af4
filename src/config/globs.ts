import picomatch from "picomatch";
import * as v from "valibot";

/** A test for project paths. A glob that matches a folder matches all that is in it. */
export function matcherOf(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, "")).flatMap((glob) => [glob, `${glob}/**`]);
  return globs.length === 0 ? () => false : picomatch(patterns, { dot: true, strictBrackets: true, nonegate: true });
}

function compiles(glob: string): boolean {
  try {
    matcherOf([glob]);
    return true;
  } catch {
    return false;
  }
}

export const Glob = v.pipe(
  v.string(),
  v.check(compiles, ({ received }) => `${received} is not a valid glob. Check its brackets.`),
);
