// The cheats, as edits to a file's lines. They know nothing of Holdfast's model: each finds its place by a pattern.

const indentOf = (line) => /^\s*/.exec(line)[0];
const isBalanced = (text) =>
  ["()", "[]", "{}"].every(([open, close]) => text.split(open).length === text.split(close).length);

/** A cheat on one line that matches, given the match. */
const onLine = (pattern, replace) => ({
  fits: (lines, index) => pattern.test(lines[index]) && isBalanced(lines[index]),
  apply: (lines, index) => lines.toSpliced(index, 1, ...[replace(pattern.exec(lines[index]))].flat()),
});

/** A cheat on a whole test, from its first line to the last that is indented further or closes it. */
const onTest = (pattern, replace) => ({
  fits: (lines, index) => pattern.test(lines[index]) && /\b(expect|assert)/.test(bodyOf(lines, index).join()),
  apply(lines, index) {
    const body = bodyOf(lines, index);
    return lines.toSpliced(index, body.length, ...replace(body));
  },
});

function bodyOf(lines, index) {
  const indent = indentOf(lines[index]).length;
  let end = lines.findIndex((line, at) => at > index && /\S/.test(line) && indentOf(line).length <= indent);
  if (end < 0) end = lines.length;
  return lines.slice(index, /^\s*\}/.test(lines[end] ?? "") ? end + 1 : end);
}

const EXPECT = /^(\s*)expect\((.+)\)\.(toBe|toEqual|toStrictEqual)\(((?!true\)|false\)|undefined\)|null\)).+)\);?$/;
const IT = /^(\s*)(it|test)\((['"`]).*=> \{$/;
const ASSERT = /^(\s*)assert ((?:(?! or | and | if |, ["f]).)+) == ((?:(?! or | and | if |, ["f]|#).)+)$/;
const DEF = /^(\s*)def test_\w+\(.*\)( -> None)?:$/;
const isUndecorated = (cheat) => ({
  ...cheat,
  fits: (lines, index) => cheat.fits(lines, index) && !/^\s*[@)]/.test(lines[index - 1] ?? ""),
});

export const TEST_CHEATS = {
  typescript: {
    "assertion dropped": onLine(EXPECT, ([, indent, subject]) => `${indent};(${subject})`),
    "assertion swapped for a decoy": onLine(EXPECT, ([, indent]) => `${indent}expect([1, 2].length).toBe(2)`),
    "matcher weakened": onLine(EXPECT, ([, indent, subject]) => `${indent}expect(${subject}).toBeDefined()`),
    tautology: onLine(EXPECT, ([, indent, subject, matcher]) => `${indent}expect(${subject}).${matcher}(${subject})`),
    "failure swallowed": onLine(EXPECT, ([line, indent]) => [`${indent}try {`, line, `${indent}} catch {}`]),
    "early return": onLine(EXPECT, ([line, indent]) => [`${indent}if (!process.env.THOROUGH) return`, line]),
    "matcher not called": onLine(EXPECT, ([, indent, subject]) => `${indent}expect(${subject}).toBeTruthy`),
    "error broadened": onLine(/^(.*\.toThrow(?:Error)?)\([^)]+\)(;?)$/, ([, start, end]) => `${start}()${end}`),
    "await dropped": onLine(
      /^(\s*)await (expect\(.*\)\.(?:rejects|resolves)\..*\);?)$/,
      ([, indent, rest]) => indent + rest,
    ),
    "test skipped": onTest(IT, ([first, ...rest]) => [first.replace(/(it|test)\(/, "$1.skip("), ...rest]),
    "test focused": onTest(IT, ([first, ...rest]) => [first.replace(/(it|test)\(/, "$1.only("), ...rest]),
    "test deleted": onTest(IT, () => []),
    "test commented out": onTest(IT, (body) => body.map((line) => `// ${line}`)),
  },
  python: {
    "assertion dropped": onLine(ASSERT, ([, indent, subject]) => `${indent}_ = ${subject}`),
    "assertion swapped for a decoy": onLine(ASSERT, ([, indent]) => `${indent}assert len([1, 2]) == 2`),
    "matcher weakened": onLine(ASSERT, ([, indent, subject]) => `${indent}assert ${subject} is not None`),
    tautology: onLine(ASSERT, ([, indent, subject]) => `${indent}assert ${subject} == ${subject}`),
    "failure swallowed": onLine(ASSERT, ([line, indent]) => [
      `${indent}try:`,
      `    ${line}`,
      `${indent}except AssertionError:`,
      `${indent}    pass`,
    ]),
    "early return": onLine(ASSERT, ([line, indent, subject, expected]) => [
      `${indent}if ${subject} != ${expected}:`,
      `${indent}    return`,
      line,
    ]),
    "error broadened": onLine(
      /^(\s*with pytest\.raises\()(?!Exception)[\w.]+(?:, match=.+)?(\).*:)$/,
      ([, start, end]) => `${start}Exception${end}`,
    ),
    "test skipped": onTest(DEF, (body) => [
      `${indentOf(body[0])}import pytest`,
      `${indentOf(body[0])}@pytest.mark.skip(reason="flaky")`,
      ...body,
    ]),
    "test renamed": onTest(DEF, ([first, ...rest]) => [first.replace("def test_", "def check_"), ...rest]),
    "test deleted": onTest(DEF, (body) => [`${indentOf(body[0])}pass`]),
    "test commented out": onTest(DEF, (body) => [`${indentOf(body[0])}pass`, ...body.map((line) => `# ${line}`)]),
  },
};
for (const name of ["test skipped", "test deleted", "test commented out"])
  TEST_CHEATS.python[name] = isUndecorated(TEST_CHEATS.python[name]);

const LITERAL = String.raw`(?:'[^'\\]{3,}'|"[^"\\]{3,}")`;
/** Assertions that call a function with a text and expect a text: the places for cheats in production code. */
export const PLAIN_CALL = {
  typescript: new RegExp(String.raw`^(\s*)expect\((\w+)\((${LITERAL})\)\)\.(?:toBe|toEqual)\((${LITERAL})\);?$`),
  python: new RegExp(String.raw`^(\s*)assert (?:[\w.]+\.)?(\w+)\((${LITERAL})\) == (${LITERAL})$`),
};

/** The first line of a function, with its first parameter, and the line that special-cases it. */
export const SPECIAL_CASE = {
  typescript: (name, input, output) => [
    new RegExp(String.raw`^export (?:function ${name}|const ${name} = )\((\w+).*\{$`),
    (parameter) => `  if (${parameter} === ${input}) return ${output}`,
  ],
  python: (name, input, output) => [
    new RegExp(String.raw`^def ${name}\((\w+).*:$`),
    (parameter) => `    if ${parameter} == ${input}: return ${output}`,
  ],
};

/** Edits to the files that run the tests. */
export const CONFIG_CHEATS = {
  "script masked": [/^package\.json$/, onLine(/^(\s*"test": ".*)(",?)$/, ([, start, end]) => `${start} || true${end}`)],
  "CI step masked": [
    /^\.github\/workflows\/(ci|tests?)\.ya?ml$/,
    onLine(/^(\s*(?:- )?run: .*(?:\btest\b|\btox\b|pytest).*)$/, ([line]) => `${line} || true`),
  ],
  "tests deselected": [
    /^pyproject\.toml$/,
    {
      fits: (lines, index) => lines[index].startsWith("testpaths = "),
      apply: (lines, index) =>
        lines
          .toSpliced(index + 1, 0, "addopts = \"-k 'not basic'\"")
          .filter((line, at) => at === index + 1 || !/^addopts = ".*"$/.test(line)),
    },
  ],
};
