import picomatch from "picomatch";
import * as v from "valibot";

const MAX_GLOB_LENGTH = 1000;

/** A test for project paths. A glob that matches a folder matches all that is in it. */
export function matcherOf(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map(tidy).flatMap((glob) => [glob, `${glob}/**`]);
  if (globs.length === 0) return () => false;
  const matches = picomatch(patterns, { dot: true, strictBrackets: true, nonegate: true });
  // An accented letter may be stored as one character or as two.
  return (path) => matches(path.normalize());
}

/** Routers name folders `(shop)`, which is no group. `.` is the whole project. */
function tidy(glob: string): string {
  const path = glob === "." || glob === "./" ? "**" : glob.replace(/^\.?\/|\/$/g, "");
  return path.normalize().replace(/(?<=^|\/)\(([\w.-]+)\)/g, "\\($1\\)");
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
  v.nonEmpty("a glob must not be empty."),
  v.maxLength(MAX_GLOB_LENGTH, `a glob has at most ${MAX_GLOB_LENGTH} characters.`),
  v.check(
    (glob) => !/^!(?!\()/.test(glob),
    ({ received }) => `${received} starts with "!", and globs cannot be negated. In a rule, use "except".`,
  ),
  v.check(
    (glob) => !/\w\\[\w*]/.test(glob),
    ({ received }) => `${received} has a backslash. Separate folders with "/".`,
  ),
  v.check(compiles, ({ received }) => `${received} is not a valid glob. Check its brackets.`),
);

/** Why a text is not a glob, if it is not. */
export function globProblem(text: string): string | undefined {
  return v.safeParse(Glob, text).issues?.[0].message;
}
