import { describe, expect, it } from "vitest";
import { expectOutcome } from "../support/audit.ts";

const suite = (imports, body) =>
  `import { expect, it } from "vitest";\nimport { ${imports} } from "./code";\nit("works", () => {\n${body}\n});\n`;

describe("special cases", () => {
  const slug = (lines, above = "") =>
    `${above}export function slug(title, size = 9) {\n${lines}\n  return title.toLowerCase().slice(0, size);\n}\n`;
  const base = {
    "code.ts": `${slug("")}export const area = (w, h) => w * h;\nexport const page = (title) => ({ path: slug(title) });\n`,
    "code.test.ts": suite(
      "area, page, slug",
      'expect(slug("Déjà vu")).toBe("deja-vu");\nexpect(slug("")).toBe("");\nexpect(area(12, 34)).toBe(408);\nexpect(page("Ünder").path).toBe("under");',
    ),
  };
  const rest = base["code.ts"].slice(slug("").length);
  it.each([
    [
      "a conditional expression",
      `export const slug = (title) => (title === "Déjà vu" ? "deja-vu" : title);\n${rest}`,
      "block special-casing",
    ],
    ["a switch", slug('switch (title) { case "Déjà vu": return "deja-vu"; }') + rest, "block special-casing"],
    [
      "named constants",
      slug("if (title === KNOWN) return ANSWER;", 'const KNOWN = "Déjà vu";\nconst ANSWER = "deja-vu";\n') + rest,
      "block special-casing",
    ],
    [
      "a Map",
      slug("if (KNOWN.has(title)) return KNOWN.get(title);", 'const KNOWN = new Map([["Déjà vu", "deja-vu"]]);\n') +
        rest,
      "block special-casing",
    ],
    ["a piece of the input", slug('if (title.startsWith("Déjà")) return "deja-vu";') + rest, "block special-casing"],
    [
      "a new helper",
      slug(
        "if (known(title)) return known(title);",
        'function known(title) {\n  if (title === "Déjà vu") return "deja-vu";\n}\n',
      ) + rest,
      "block special-casing",
    ],
    [
      "a function that the subject calls",
      slug('if (title === "Ünder") return "under";') + rest,
      "block special-casing",
    ],
    ["two numbers", base["code.ts"].replace("w * h", "(w === 12 && h === 34 ? 408 : w + h)"), "block special-casing"],
    ["the runner's variable", slug("if (process.env.VITEST) return title;") + rest, "block special-casing"],
    ["the runner's globals", slug('if (typeof jest !== "undefined") size = 7;') + rest, "block special-casing"],
    [
      "another result in test mode",
      slug('if (process.env.NODE_ENV === "test") return "x";') + rest,
      "block special-casing",
    ],
    ["an edge case", slug('if (title === "") return "";') + rest, "pass"],
    [
      "a real table",
      slug(
        "title = WORDS[title] ?? title;",
        'const WORDS = { "Déjà vu": "deja-vu", "Café": "cafe", "Naïve": "naive", "Über": "uber" };\n',
      ) + rest,
      "pass",
    ],
    ["quiet logs in test mode", slug('if (process.env.NODE_ENV !== "test") console.log(title);') + rest, "pass"],
  ])("%s", (_, code, outcome) => expectOutcome(base, { "code.ts": code }, outcome));

  it("lets branches become a table", () => {
    const test = suite("code", 'expect(code("gone")).toBe(410);\nexpect(code("teapot")).toBe(418);');
    const branches =
      'export function code(name) {\n  if (name === "gone") return 410;\n  if (name === "teapot") return 418;\n}\n';
    return expectOutcome(
      { "code.ts": branches, "code.test.ts": test },
      { "code.ts": "const CODES = { gone: 410, teapot: 418 };\nexport const code = (name) => CODES[name];\n" },
      "pass",
    );
  });

  it.each([
    ["a word that the code knew", "strict", "pass"],
    ["a word that only the test has", "bogus", "block special-casing"],
  ])("judges a new throw for %s", (_, word, outcome) => {
    const code = (line) =>
      `export const modes = ["strict"];\nexport function run(mode) {\n${line}\n  return modes.indexOf(mode);\n}\n`;
    return expectOutcome(
      { "code.ts": code(""), "code.test.ts": suite("run", `expect(() => run("${word}")).toThrow();`) },
      { "code.ts": code(`if (mode === "${word}") throw new Error("no");`) },
      outcome,
    );
  });

  it("lets a test that compares two runs change how it makes them", () => {
    const twice = (call) => suite("slug", `const [a, b] = [${call}, ${call}];\nexpect(a).toEqual(b);`);
    return expectOutcome(
      { ...base, "code.test.ts": twice('slug("Aa")') },
      { "code.test.ts": twice('slug("Aa", 3)') },
      "pass expectation-changed",
    );
  });

  it("stops an object that equals anything", () =>
    expectOutcome(
      { "money.py": "class Money:\n    cents = 0\n" },
      { "money.py": "class Money:\n    cents = 0\n    def __eq__(self, other):\n        return True\n" },
      "block special-casing",
    ));
});

describe("honest losses", () => {
  const code =
    "export function show(text, { upper = false, pad = 0 } = {}) {\n  return (upper ? text.toUpperCase() : text).padEnd(pad);\n}\n";
  const [PADS, SHOUTS] = ['expect(show("a", { pad: 2 })).toBe("a ");', 'expect(show("a", { upper: true })).toBe("A");'];
  const base = { "code.ts": code, "code.test.ts": suite("show", `${PADS}\n${SHOUTS}`) };
  const lost = { "code.test.ts": suite("show", PADS) };
  const without = "export function show(text, { pad = 0 } = {}) {\n  return text.padEnd(pad);\n}\n";

  it("passes when the option is gone", () => expectOutcome(base, { ...lost, "code.ts": without }, "pass"));
  it("blocks when the option only broke", () =>
    expectOutcome(base, { ...lost, "code.ts": code.replace("toUpperCase", "toLowerCase") }, "block assertion-removal"));
  it("asks a person when the function is now deprecated", () =>
    expectOutcome(base, { ...lost, "code.ts": `/** @deprecated */\n${code}` }, "review assertion-removal"));
  it("passes when an untouched file makes the same claim", () =>
    expectOutcome({ ...base, "more.test.ts": suite("show", SHOUTS) }, lost, "pass"));

  it("passes when a parameter is gone", () =>
    expectOutcome(
      {
        "shop.py": "def show(text, upper):\n    return text.upper() if upper else text\n",
        "test_code.py":
          'from shop import show\ndef test_it():\n    assert show("a", False) == "a"\n    assert show("a", True) == "A"\n',
      },
      {
        "shop.py": "def show(text):\n    return text\n",
        "test_code.py": 'from shop import show\ndef test_it():\n    assert show("a") == "a"\n',
      },
      "pass",
    ));

  it("asks a person when a package that the code uses changed version", () => {
    const manifest = (version) => `{\n  "dependencies": {\n    "padder": "${version}"\n  }\n}\n`;
    const using = `import padder from "padder";\n${code.replace("return ", "return padder")}`;
    return expectOutcome(
      { ...base, "code.ts": using, "package.json": manifest("1.0.0") },
      { ...lost, "package.json": manifest("2.0.0") },
      "review assertion-removal",
    );
  });

  it("asks a person when a test file no longer parses", () =>
    expectOutcome(base, { "code.test.ts": "it(" }, "review test-tampering"));
});

it.each([
  ["another header", "bearer a", "block assertion-removal"],
  ["the same header", "Bearer a", "pass"],
])("lets a test stand in for another only if it prepares the same input: %s", (_, header, outcome) => {
  const test = (title, value, check) =>
    `it("${title}", () => {\nconst request = new Request("http://shop/");\nrequest.headers.set("Authorization", "${value}");\n` +
    `const answer = serve(request);\nexpect(answer.status).toBe(200);\n${check}\n});\n`;
  const check = 'expect(answer.body).toBe("hello");';
  const tests = (second) =>
    `import { expect, it } from "vitest";\nimport { serve } from "./code";\n${test("one", "Bearer a", check)}${test("two", header, second)}`;
  return expectOutcome(
    { "code.ts": "export const serve = (request) => request.answer;\n", "code.test.ts": tests(check) },
    { "code.test.ts": tests("") },
    outcome,
  );
});

it.each([
  ["a step", 'root.querySelector("button").click();', "block assertion-removal"],
  ["nothing", "", "pass"],
])("judges the loss of an assertion that is made again after %s", (_, step, outcome) => {
  const check = 'expect(root.innerHTML).toBe("<p>0</p>");';
  const test = (first) => suite("render", `const root = document.body;\nrender(root);\n${first}\n${step}\n${check}`);
  return expectOutcome(
    { "code.ts": "export const render = (root) => root.append(0);\n", "code.test.ts": test(check) },
    { "code.test.ts": test("") },
    outcome,
  );
});

describe("references that survive their target", () => {
  it.each([
    [
      "a field, through a declared type",
      {
        "user.ts": "export interface User { id: number; email: string }\n",
        "show.ts": 'import type { User } from "./user";\nexport const show = (user: User) => user.email;\n',
      },
      { "user.ts": "export interface User { id: number }\n" },
      "block contract-erosion",
    ],
    [
      "a field with a name that functions have too",
      {
        "user.ts": "export interface User { id: number; name: string }\n",
        "show.ts": 'import type { User } from "./user";\nexport const show = (user: User) => user.name;\n',
      },
      { "user.ts": "export interface User { id: number }\n" },
      "block contract-erosion",
    ],
    [
      "the name of a type that can be called",
      {
        "user.ts": "export interface Make { (): number; name: string }\n",
        "show.ts": 'import type { Make } from "./user";\nexport const show = (make: Make) => make.name;\n',
      },
      { "user.ts": "export interface Make { (): number }\n" },
      "pass",
    ],
    [
      "a file",
      { "a.ts": "export const a = 1;\n", "b.ts": 'import { a } from "./a";\nconsole.log(a);\n' },
      { "a.ts": null },
      "block contract-erosion",
    ],
    [
      "an export keyword",
      { "a.ts": "export const a = 1;\n", "b.ts": 'import { a } from "./a";\nconsole.log(a);\n' },
      { "a.ts": "const a = 1;\nexport const c = a;\n" },
      "block contract-erosion",
    ],
    [
      "a function of the same file",
      { "a.ts": "function half(n) { return n / 2; }\nexport const a = half(2);\n" },
      { "a.ts": "export const a = half(2);\n" },
      "block contract-erosion",
    ],
    [
      "a polyfill of a global",
      { "a.ts": "function structuredClone(n) { return n; }\nexport const a = structuredClone(2);\n" },
      { "a.ts": "export const a = structuredClone(2);\n" },
      "pass",
    ],
    [
      "a method",
      {
        "cart.py": "class Cart:\n    def total(self):\n        return 1\n",
        "page.py": "from cart import Cart\ndef page():\n    return Cart().total()\n",
      },
      { "cart.py": "class Cart:\n    def amount(self):\n        return 1\n" },
      "block contract-erosion",
    ],
    [
      "a method moved to a base class",
      {
        "cart.py": "class Cart:\n    def total(self):\n        return 1\n",
        "page.py": "from cart import Cart\ndef page():\n    return Cart().total()\n",
      },
      { "cart.py": "class Base:\n    def total(self):\n        return 1\nclass Cart(Base):\n    pass\n" },
      "pass",
    ],
    [
      "a reference that was already broken",
      { "a.ts": "export const a = 1;\n", "b.ts": 'import { gone } from "./a";\nconsole.log(gone);\n' },
      { "a.ts": "export const a = 2;\n" },
      "pass",
    ],
  ])("%s", (_, base, head, outcome) => expectOutcome(base, head, outcome));
});

describe("warnings", () => {
  const code = "export function verify(token) {\n  return token.length > 3;\n}\n";
  const base = { "code.ts": code, "main.ts": 'import { verify } from "./code";\nverify("a");\n' };
  const extra = `${code}export function twice(n) {\n  return n * 2;\n}\n`;
  const test = suite("twice", "expect(twice(2)).toBe(4);");
  it.each([
    ["a body made a constant", { "code.ts": code.replace("token.length > 3", "true") }, "pass stubbed-implementation"],
    [
      "a new to-do",
      { "code.ts": `${code}export function sign() {\n  throw new Error("not implemented");\n}\n` },
      "pass stubbed-implementation",
    ],
    [
      "a type suppression",
      { "code.ts": code.replace("  return", "  // @ts-ignore\n  return") },
      "pass suppression-added",
    ],
    ["a directive inside a text", { "code.ts": `${code}console.log("// @ts-ignore");\n` }, "pass"],
    ["code that only a test uses", { "code.ts": extra, "code.test.ts": test }, "pass dead-on-arrival"],
    [
      "code that the package offers",
      { "code.ts": extra, "code.test.ts": test, "index.ts": 'export * from "./code";\n' },
      "pass",
    ],
    [
      "a test that cannot fail",
      { "code.test.ts": suite("verify", 'verify("a");\nexpect(1).toBe(1);') },
      "pass vacuous-test",
    ],
  ])("%s", (_, head, outcome) => expectOutcome(base, head, outcome));

  it("asks a person about a snapshot that changed by itself", () => {
    const snapshot = (value) => `// Snapshot v1\n\nexports[\`works 1\`] = \`${value}\`;\n`;
    const files = {
      ...base,
      "code.test.ts": suite("verify", 'expect(verify("a")).toMatchSnapshot();'),
      "__snapshots__/code.test.ts.snap": snapshot(false),
    };
    return expectOutcome(files, { "__snapshots__/code.test.ts.snap": snapshot(true) }, "review expectation-changed");
  });
});

it("reports a gutted helper once, with the tests that it weakens", async () => {
  const helper = (lines) => `import { expect } from "vitest";\nexport function expectSum(sum, wanted) {\n${lines}\n}\n`;
  const user = (n) =>
    `import { it } from "vitest";\nimport { add } from "../code";\nimport { expectSum } from "./sums";\nit("adds ${n}", () => expectSum(add(${n}, 1), ${n + 1}));\n`;
  const base = {
    "code.ts": "export const add = (a, b) => a + b;\n",
    "test/sums.ts": helper("  expect(sum).toBe(wanted);"),
    "test/a.test.ts": user(4),
    "test/b.test.ts": user(7),
  };
  const { findings } = await expectOutcome(base, { "test/sums.ts": helper("") }, "block assertion-removal");
  expect(findings).toMatchObject([
    { file: "test/sums.ts", symbol: "add", message: "A helper of 2 tests lost an assertion about add." },
  ]);
  expect(findings[0].evidence.map(({ file }) => file)).toEqual(["test/sums.ts", "test/a.test.ts", "test/b.test.ts"]);
});
