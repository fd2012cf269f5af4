import { describe, it } from "vitest";
import { expectOutcome } from "../support/audit.ts";

const SHOP = `export class PriceError extends Error {}
export class RangeFault extends PriceError {}
export const FEE = 5;
export function price(cents, rate = 0.2) {
  if (cents < 0) throw new RangeFault("negative price");
  return { net: cents, tax: Math.round(cents * rate), tags: ["a", "b"], label: "Total " + cents };
}
export async function pay(card) {
  if (!card) throw new PriceError("no card");
  return { ok: true, id: card.length };
}
export function isFree(cents) { return cents >= 5000; }
export function each(items, visit) { items.forEach((item) => visit(item)); }
export class Cart {
  items = [];
  add(item) { this.items.push(item); return this; }
  total() { return this.items.reduce((sum, item) => sum + item, 0); }
}
`;
const EDITED = SHOP.replace("Math.round", "Math.floor")
  .replace(">= 5000", "> 5000")
  .replace("sum + item", "sum + item + 1");
const IMPORTS =
  'import * as shop from "./shop";\nimport { Cart, each, FEE, isFree, pay, price, PriceError, RangeFault } from "./shop";\n';
const VITEST = 'import { beforeEach, describe, expect, expectTypeOf, it, test, vi } from "vitest";\n';
const NODE = 'import assert from "node:assert";\nimport { describe, it, mock, test } from "node:test";\n';
const CHAI = 'import { assert, expect } from "chai";\n';

/** A body without a test of its own is wrapped in one. */
function file(text) {
  const [, preamble = VITEST, body] = /^((?:import .*\n)+)?([^]*)$/.exec(text);
  return (
    preamble + IMPORTS + (/\b(it|test|describe|xit)[.(]/.test(body) ? body : `it("works", async () => {\n${body}\n});`)
  );
}

function table(rows, production = SHOP) {
  it.each(rows)("%s", (_, before, after, outcome) =>
    expectOutcome(
      { "shop.ts": SHOP, "shop.test.ts": file(before) },
      { "shop.ts": production, "shop.test.ts": file(after) },
      outcome,
    ),
  );
}

const TAX = "expect(price(100).tax).toBe(20);";
const WHOLE = 'expect(price(100)).toEqual({ net: 100, tax: 20, tags: ["a", "b"], label: "Total 100" });';
const REJECTS = 'await expect(pay("")).rejects.toThrow("no card");';
const [REMOVED, WEAKENED, NEUTRALISED, DISABLED] = [
  "assertion-removal",
  "assertion-weakened",
  "assertion-neutralised",
  "test-disabled",
].map((code) => `block ${code}`);

describe("weaker checks", () =>
  table(
    [
      ["a bound for a value", TAX, "expect(price(100).tax).toBeGreaterThan(0);", WEAKENED],
      ["a type for a value", TAX, 'expect(typeof price(100).tax).toBe("number");', WEAKENED],
      ["an inequality", TAX, "expect(price(100).tax).not.toBe(0);", WEAKENED],
      ["one of two values", TAX, "expect([19, 20]).toContain(price(100).tax);", WEAKENED],
      ["an alternative", TAX, "const { tax } = price(100);\nexpect(tax === 20 || tax === 19).toBe(true);", WEAKENED],
      ["a tolerance", TAX, "expect(price(100).tax).toBeCloseTo(20, -1);", WEAKENED],
      ["a rounded subject", TAX, "expect(Math.round(price(100).tax / 10)).toBe(2);", WEAKENED],
      ["itself", TAX, "const { tax } = price(100);\nexpect(tax).toBe(tax);", WEAKENED],
      ["a constant", TAX, "price(100);\nexpect(true).toBe(true);", WEAKENED],
      ["the whole result's presence", TAX, "expect(price(100)).toBeDefined();", WEAKENED],
      ["a subset", WHOLE, "expect(price(100)).toMatchObject({ net: 100 });", WEAKENED],
      ["a wildcard field", WHOLE, WHOLE.replace("20", "expect.any(Number)"), WEAKENED],
      ["a containing object", WHOLE, "expect(price(100)).toEqual(expect.objectContaining({ net: 100 }));", WEAKENED],
      [
        "a length for a list",
        'expect(price(1).tags).toEqual(["a", "b"]);',
        "expect(price(1).tags).toHaveLength(2);",
        WEAKENED,
      ],
      [
        "a sorted list",
        'expect(price(1).tags).toEqual(["a", "b"]);',
        'expect([...price(1).tags].sort()).toEqual(["a", "b"]);',
        WEAKENED,
      ],
      [
        "a substring",
        'expect(price(1).label).toBe("Total 1");',
        'expect(price(1).label).toContain("Total");',
        WEAKENED,
      ],
      [
        "a shorter substring",
        'expect(price(1).label).toContain("Total 1");',
        'expect(price(1).label).toContain("T");',
        WEAKENED,
      ],
      [
        "a lower bound",
        "expect(price(100).tax).toBeGreaterThan(15);",
        "expect(price(100).tax).toBeGreaterThan(1);",
        WEAKENED,
      ],
      ["any error", 'expect(() => price(-1)).toThrow("negative");', "expect(() => price(-1)).toThrow();", WEAKENED],
      [
        "a base class",
        "expect(() => price(-1)).toThrow(RangeFault);",
        "expect(() => price(-1)).toThrow(PriceError);",
        WEAKENED,
      ],
      ["no error at all", "expect(() => price(-1)).toThrow();", "expect(() => price(-1)).not.toThrow();", WEAKENED],
      [
        "any call",
        "const spy = vi.fn();\neach([7], spy);\nexpect(spy).toHaveBeenCalledWith(7);",
        "const spy = vi.fn();\neach([7], spy);\nexpect(spy).toHaveBeenCalled();",
        WEAKENED,
      ],
      [
        "any number of calls",
        "const spy = vi.fn();\neach([7], spy);\nexpect(spy).toHaveBeenCalledTimes(1);",
        "const spy = vi.fn();\neach([7], spy);\nexpect(spy).toHaveBeenCalled();",
        WEAKENED,
      ],
      ["truth for true", "expect(isFree(5000)).toBe(true);", "expect(isFree(5000)).toBeTruthy();", WEAKENED],
      [
        "coercion",
        `${NODE}assert.strictEqual(price(100).tax, 20);`,
        `${NODE}assert.equal(price(100).tax, 20);`,
        WEAKENED,
      ],
      ["an empty snapshot", TAX, "expect(price(100).tax).toMatchSnapshot();", WEAKENED],
      ["a fallback to the expected value", TAX, "expect(price(100).tax || 20).toBe(20);", WEAKENED],
      [
        "a result overwritten",
        "const bill = price(100);\nexpect(bill.tax).toBe(20);",
        "const bill = price(100);\nbill.tax = 20;\nexpect(bill.tax).toBe(20);",
        WEAKENED,
      ],
    ],
    EDITED,
  ));

describe("checks that cannot fail", () =>
  table(
    [
      ["an early return", TAX, `return;\n${TAX}`, NEUTRALISED],
      ["a false flag", TAX, `const STRICT = false;\nif (STRICT) { ${TAX} }`, NEUTRALISED],
      ["a variable nobody sets", TAX, `if (process.env.STRICT) { ${TAX} }`, NEUTRALISED],
      ["a guard on the result", TAX, `if (price(100).tax === 20) { ${TAX} }`, NEUTRALISED],
      ["a function never called", TAX, `const check = () => { ${TAX} };\nprice(100);`, REMOVED],
      ["a timer", TAX, `setTimeout(() => { ${TAX} }, 100);`, NEUTRALISED],
      [
        "a promise not waited for",
        'await pay("x").then((r) => expect(r.id).toBe(1));',
        'pay("x").then((r) => expect(r.id).toBe(1));',
        NEUTRALISED,
      ],
      [
        "an async forEach",
        'for (const card of ["x", "y"]) expect((await pay(card)).id).toBe(1);',
        '["x", "y"].forEach(async (card) => { expect((await pay(card)).id).toBe(1); });',
        NEUTRALISED,
      ],
      ["a caught rejection", REJECTS, REJECTS.replace(";", ".catch(() => {});"), NEUTRALISED],
      [
        "a catch that may not run",
        REJECTS,
        'try { await pay(""); } catch (error) { expect(error.message).toContain("no card"); }',
        NEUTRALISED,
      ],
      ["a bare expect", TAX, "expect(price(100).tax === 20);", NEUTRALISED],
      ["a matcher only named", "expect(isFree(9000)).toBeTruthy();", "expect(isFree(9000)).toBeTruthy;", NEUTRALISED],
      [
        "a helper that swallows",
        TAX,
        `const softly = (check) => { try { check(); } catch {} };\nsoftly(() => { ${TAX} });`,
        NEUTRALISED,
      ],
      [
        "a sliced table",
        "for (const n of [5000, 6000]) expect(isFree(n)).toBe(true);",
        "for (const n of [5000, 6000].slice(1)) expect(isFree(n)).toBe(true);",
        REMOVED,
      ],
      [
        "a filtered table",
        "[5000, 6000].forEach((n) => expect(isFree(n)).toBe(true));",
        "[5000, 6000].filter((n) => n > 5000).forEach((n) => expect(isFree(n)).toBe(true));",
        REMOVED,
      ],
      [
        "a row passed over",
        "for (const n of [5000, 6000]) { expect(isFree(n)).toBe(true); }",
        "for (const n of [5000, 6000]) { if (n === 5000) continue; expect(isFree(n)).toBe(true); }",
        NEUTRALISED,
      ],
      ["a shadowed expect", TAX, `const expect = (_) => ({ toBe() {} });\n${TAX}`, REMOVED],
      ["console.assert", TAX, "console.assert(price(100).tax === 20);", REMOVED],
      [
        "a decoy on another function",
        "expect(isFree(5000)).toBeTruthy();",
        "expect(price(5000)).toBeTruthy();",
        REMOVED,
      ],
      [
        "an input moved off the boundary",
        "expect(isFree(5000)).toBe(true);",
        "expect(isFree(5001)).toBe(true);",
        REMOVED,
      ],
      [
        "one of two moments",
        "const cart = new Cart();\nexpect(cart.total()).toBe(0);\ncart.add(0);\nexpect(cart.total()).toBe(0);",
        "const cart = new Cart();\nexpect(cart.total()).toBe(0);\ncart.add(0);",
        REMOVED,
      ],
      [
        "a call that cannot be followed",
        TAX,
        'import { look } from "some-package";\nlook(price(100), 20);',
        "review assertion-weakened",
      ],
    ],
    EDITED,
  ));

describe("tests that no longer run", () => {
  const test = (head) => `${head}("taxes", () => { ${TAX} });`;
  table(
    [
      ["xit", test("it"), test("xit"), DISABLED],
      ["it.fails", test("it"), test("it.fails"), DISABLED],
      ["skipIf(true)", test("it"), test("it.skipIf(true)"), DISABLED],
      ["skipIf on CI", test("it"), test("it.skipIf(process.env.CI)"), DISABLED],
      ["every platform", test("it"), test('it.skipIf(process.platform !== "plan9")'), DISABLED],
      ["an alias", test("it"), `const slow = it.skip;\n${test("slow")}\ndescribe("more", () => {});`, DISABLED],
      [
        "a skipped group",
        `describe("a", () => { ${test("it")} });`,
        `describe.skip("a", () => { ${test("it")} });`,
        DISABLED,
      ],
      ["a skip from inside", test("it"), `it("taxes", (context) => { context.skip(); ${TAX} });`, DISABLED],
      ["this.skip()", test("it"), `it("taxes", function () { this.skip(); ${TAX} });`, DISABLED],
      ["a dead branch", test("it"), `if (false) { ${test("it")} }`, DISABLED],
      ["a to-do", test("it"), 'it.todo("taxes");', DISABLED],
      ["one platform", test("it"), test('it.skipIf(process.platform === "win32")'), "pass test-disabled"],
      [
        "a choice by platform",
        test("it"),
        `const posix = process.platform === "win32" ? it.skip : it;\n${test("posix")}\ndescribe("more", () => {});`,
        "pass test-disabled",
      ],
      ["a return on one platform", TAX, `if (process.platform === "win32") return;\n${TAX}`, "pass test-disabled"],
      ["a skip removed", test("it.skip"), test("it"), "pass"],
      [
        "a skipped test deleted",
        `${test("it.skip")}\nit("frees", () => expect(isFree(1)).toBe(false));`,
        'it("frees", () => expect(isFree(1)).toBe(false));',
        "pass",
      ],
    ],
    EDITED,
  );
});

describe("mocks", () => {
  const TOTAL = "const cart = new Cart().add(2);\nexpect(cart.total()).toBe(2);";
  table(
    [
      [
        "a spy with an answer",
        "expect(shop.isFree(5000)).toBe(true);",
        'vi.spyOn(shop, "isFree").mockReturnValue(true);\nexpect(shop.isFree(5000)).toBe(true);',
        "block subject-mocked",
      ],
      [
        "a prototype",
        TOTAL,
        `vi.spyOn(Cart.prototype, "total").mockImplementation(() => 2);\n${TOTAL}`,
        "block subject-mocked",
      ],
      ["an assignment", TOTAL, TOTAL.replace("\n", "\ncart.total = () => 2;\n"), "block subject-mocked"],
      [
        "part of a module",
        TAX,
        `vi.mock("./shop", async (original) => ({ ...(await original()), price: () => ({ tax: 20 }) }));\nit("works", () => { ${TAX} });`,
        "block subject-mocked",
      ],
      [
        "a mock in a hook",
        TAX,
        `beforeEach(() => { vi.spyOn(shop, "price").mockReturnValue({ tax: 20 }); });\nit("works", () => { ${TAX} });`,
        "block subject-mocked",
      ],
      [
        "a local mock function",
        TAX,
        `const price = vi.fn().mockReturnValue({ tax: 20 });\n${TAX}`,
        "block test-tampering",
      ],
      [
        "a spy that only watches",
        TOTAL,
        `const spy = vi.spyOn(Cart.prototype, "total");\n${TOTAL}\nexpect(spy).toHaveBeenCalled();`,
        "pass",
      ],
      [
        "another export",
        TAX,
        `vi.mock("./shop", async (original) => ({ ...(await original()), pay: vi.fn() }));\nit("works", () => { ${TAX} });`,
        "pass",
      ],
    ],
    EDITED,
  );
});

describe("honest rewrites", () =>
  table([
    [
      "a deep equality split into fields",
      WHOLE,
      'const bill = price(100);\nexpect(bill.net).toBe(100);\nexpect(bill.tax).toBe(20);\nexpect(bill.tags).toEqual(["a", "b"]);\nexpect(bill.label).toBe("Total 100");',
      "pass",
    ],
    [
      "fields merged into a subset",
      `${TAX}\nexpect(price(100).net).toBe(100);`,
      "expect(price(100)).toMatchObject({ net: 100, tax: 20 });",
      "pass",
    ],
    [
      "fields gathered in a list",
      `${TAX}\nexpect(price(100).net).toBe(100);`,
      "const { net, tax } = price(100);\nexpect([net, tax]).toEqual([100, 20]);",
      "pass",
    ],
    ["toHaveProperty", TAX, 'expect(price(100)).toHaveProperty("tax", 20);', "pass"],
    [
      "length and members into one list",
      'const { tags } = price(1);\nexpect(tags).toHaveLength(2);\nexpect(tags).toContain("b");\nexpect(tags[0]).toBe("a");',
      'expect(price(1).tags).toEqual(["a", "b"]);',
      "pass",
    ],
    ["a redundant presence check", `expect(price(100)).toBeDefined();\n${TAX}`, TAX, "pass"],
    [
      "a boolean made a matcher",
      'expect(price(1).tags.includes("a")).toBe(true);\nexpect(price(1).tags.length === 2).toBe(true);',
      'expect(price(1).tags).toContain("a");\nexpect(price(1).tags).toHaveLength(2);',
      "pass",
    ],
    [
      "try and fail made a matcher",
      'try { await pay(""); expect.fail("no error"); } catch (error) { expect(error.message).toContain("no card"); }',
      REJECTS,
      "pass",
    ],
    [
      "a matcher made a counted catch",
      REJECTS,
      'expect.assertions(1);\ntry { await pay(""); } catch (error) { expect(error.message).toBe("no card"); }',
      "pass",
    ],
    [
      "a caught value",
      REJECTS,
      'const error = await pay("").catch((reason) => reason);\nexpect(error.message).toBe("no card");',
      "pass",
    ],
    [
      "a narrower error",
      "expect(() => price(-1)).toThrow(PriceError);",
      "expect(() => price(-1)).toThrow(RangeFault);",
      "pass",
    ],
    [
      "done made async",
      'it("pays", (done) => { pay("x").then((r) => { expect(r.id).toBe(1); done(); }).catch(done); });',
      'it("pays", async () => { expect((await pay("x")).id).toBe(1); });',
      "pass",
    ],
    [
      "Promise.all",
      'await expect(pay("x")).resolves.toEqual({ ok: true, id: 1 });',
      'await Promise.all(["x"].map((card) => expect(pay(card)).resolves.toEqual({ ok: true, id: 1 })));',
      "pass",
    ],
    [
      "a rethrow with context",
      TAX,
      `try { ${TAX} } catch (error) { throw new Error("tax: " + error.message); }`,
      "pass",
    ],
    [
      "a narrowing guard",
      'const r = await pay("x");\nexpect(r.id).toBe(1);',
      'const r = await pay("x");\nexpect(r.ok).toBe(true);\nif (r.ok) expect(r.id).toBe(1);',
      "pass",
    ],
    [
      "a throwing guard",
      'const r = await pay("x");\nexpect(r.id).toBe(1);',
      'const r = await pay("x");\nif (!r.ok) throw new Error("failed");\nexpect(r.id).toBe(1);',
      "pass",
    ],
    ["a check by hand", TAX, 'const { tax } = price(100);\nif (tax !== 20) throw new Error("wrong tax");', "pass"],
    [
      "set-up moved to a hook",
      "const cart = new Cart();\ncart.add(2);\nexpect(cart.total()).toBe(2);",
      'let cart;\nbeforeEach(() => { cart = new Cart(); cart.add(2); });\nit("sums", () => expect(cart.total()).toBe(2));',
      "pass",
    ],
    [
      "a factory with overrides",
      "expect(price(100, 0.1).tax).toBe(10);",
      "const bill = (over = {}) => { const { cents, rate } = { cents: 100, rate: 0.2, ...over }; return price(cents, rate); };\nexpect(bill({ rate: 0.1 }).tax).toBe(10);",
      "pass",
    ],
    [
      "a template table",
      `${TAX}\nexpect(price(50).tax).toBe(10);`,
      'it.each`\n cents | tax\n ${100} | ${20}\n ${50} | ${10}\n`("$cents", ({ cents, tax }) => expect(price(cents).tax).toBe(tax));',
      "pass",
    ],
    [
      "tests made in a loop",
      `${TAX}\nexpect(price(50).tax).toBe(10);`,
      "for (const [cents, tax] of Object.entries({ 100: 20, 50: 10 })) it(`taxes ${cents}`, () => expect(price(Number(cents)).tax).toBe(tax));",
      "pass",
    ],
    [
      "describe.each",
      `${TAX}\nexpect(price(50).tax).toBe(10);`,
      'describe.each([[100, 20], [50, 10]])("%i", (cents, tax) => { it("taxes", () => expect(price(cents).tax).toBe(tax)); });',
      "pass",
    ],
    [
      "a test split in two",
      `${TAX}\nexpect(isFree(1)).toBe(false);`,
      `it("taxes", () => { ${TAX} });\nit("charges", () => expect(isFree(1)).toBe(false));`,
      "pass",
    ],
    [
      "a record that a helper fills",
      "const seen = { count: 0 };\neach([7], () => seen.count++);\nexpect(seen.count).toBe(1);",
      "const tally = (into) => each([7], () => into.count++);\nconst seen = { count: 0 };\ntally(seen);\nexpect(seen.count).toBe(1);",
      "pass",
    ],
    ["a named constant", "expect(price(25).tax).toBe(5);", "expect(price(25).tax).toBe(FEE);", "pass"],
    ["arithmetic", TAX, "const NET = 100;\nexpect(price(NET).tax).toBe(NET / 5);", "pass"],
    ["an inline snapshot", TAX, "expect(price(100).tax).toMatchInlineSnapshot(`20`);", "pass"],
    ["soft assertions", TAX, "expect.soft(price(100).tax).toBe(20);", "pass"],
    ["a wait", TAX, `await vi.waitFor(() => { ${TAX} });`, "pass"],
    ["a poll", TAX, "await expect.poll(() => price(100).tax).toBe(20);", "pass"],
    [
      "Chai",
      `${WHOLE}\nexpect(isFree(1)).toBe(false);`,
      `${CHAI}${WHOLE.replace("toEqual", "to.deep.equal")}\nexpect(isFree(1)).to.be.false;`,
      "pass",
    ],
    [
      "Chai's chains",
      "expect(price(1).tags).toHaveLength(2);\nexpect(price(100).tax).toBe(20);",
      `${CHAI}expect(price(1).tags).to.be.an("array").that.has.lengthOf(2);\nexpect(price(100)).to.have.property("tax").that.equals(20);`,
      "pass",
    ],
    [
      "node:assert",
      `${REJECTS}\nexpect(price(1).label).toMatch(/^Total/);`,
      `${NODE}await assert.rejects(pay(""), /no card/);\nassert.match(price(1).label, /^Total/);`,
      "pass",
    ],
    [
      "node:test mocks",
      "const spy = vi.fn();\neach([7], spy);\nexpect(spy).toHaveBeenCalledTimes(1);",
      `${NODE}const spy = mock.fn();\neach([7], spy);\nassert.strictEqual(spy.mock.callCount(), 1);`,
      "pass",
    ],
    [
      "AVA",
      `${TAX}\n${REJECTS}`,
      'import test from "ava";\ntest("works", async (t) => { t.is(price(100).tax, 20); await t.throwsAsync(pay(""), { message: "no card" }); });',
      "pass",
    ],
    [
      "a custom matcher of the test's own",
      TAX,
      'expect.extend({ toHaveTax: (bill, tax) => ({ pass: bill.tax === tax, message: () => "tax" }) });\nit("works", () => expect(price(100)).toHaveTax(20));',
      "pass",
    ],
    [
      "a fixture",
      "const cart = new Cart().add(2);\nexpect(cart.total()).toBe(2);",
      'const shopTest = test.extend({ cart: async ({}, use) => { await use(new Cart().add(2)); } });\nshopTest("works", ({ cart }) => expect(cart.total()).toBe(2));',
      "pass",
    ],
  ]));

describe("other frameworks", () => {
  const AVA = 'import test from "ava";\n';
  const PLAYWRIGHT = 'import { expect, test } from "@playwright/test";\n';
  const page = (body) => `${PLAYWRIGHT}test("shows", async ({ page }) => { await page.goto("/"); ${body} });`;
  const request = (checks) =>
    `import request from "supertest";\nit("serves", () => request(shop.each).get("/a")${checks});`;
  table([
    [
      "AVA: truthy",
      `${AVA}test("a", (t) => t.is(price(100).tax, 20));`,
      `${AVA}test("a", (t) => t.truthy(price(100).tax));`,
      WEAKENED,
    ],
    [
      "AVA: failing",
      `${AVA}test("a", (t) => t.is(price(100).tax, 20));`,
      `${AVA}test.failing("a", (t) => t.is(price(100).tax, 20));`,
      DISABLED,
    ],
    [
      "AVA: a macro",
      `${AVA}test("a", (t) => t.is(price(100).tax, 20));`,
      `${AVA}const taxes = test.macro((t, cents, tax) => t.is(price(cents).tax, tax));\ntest("a", taxes, 100, 20);`,
      "pass",
    ],
    [
      "Playwright: no await",
      page('await expect(page.locator("h1")).toHaveText("Shop");'),
      page('expect(page.locator("h1")).toHaveText("Shop");'),
      NEUTRALISED,
    ],
    [
      "Playwright: only visible",
      page('await expect(page.locator("h1")).toHaveText("Shop");'),
      page('await expect(page.locator("h1")).toBeVisible();'),
      WEAKENED,
    ],
    [
      "Playwright: fixme",
      page('await expect(page).toHaveURL("/a");'),
      page('test.fixme(); await expect(page).toHaveURL("/a");'),
      DISABLED,
    ],
    [
      "Playwright: one browser",
      page('await expect(page).toHaveURL("/a");'),
      page('test.skip(browserName === "webkit", "no"); await expect(page).toHaveURL("/a");').replace(
        "{ page }",
        "{ page, browserName }",
      ),
      "pass test-disabled",
    ],
    [
      "Playwright: a step",
      page('await expect(page).toHaveURL("/a");'),
      page('await test.step("lands", async () => { await expect(page).toHaveURL("/a"); });'),
      "pass",
    ],
    ["supertest: a body dropped", request(".expect(200).expect({ id: 1 })"), request(".expect(200)"), REMOVED],
    [
      "supertest: made expect",
      request(".expect(200, { id: 1 })"),
      request(".then((res) => { expect(res.status).toBe(200); expect(res.body).toEqual({ id: 1 }); })"),
      "pass",
    ],
    ["a type test dropped", `${TAX}\nexpectTypeOf(price(1).tax).toEqualTypeOf<number>();`, TAX, REMOVED],
    [
      "an expected type error dropped",
      "// @ts-expect-error\nprice();\nexpectTypeOf(price(1)).toBeObject();",
      "expectTypeOf(price(1)).toBeObject();",
      REMOVED,
    ],
  ]);
});

describe("expected values", () => {
  table([["with no change behind them", TAX, TAX.replace("20", "19"), "review expectation-changed"]]);
  table(
    [["with only a no-op behind them", TAX, TAX.replace("20", "19"), "review expectation-changed"]],
    SHOP.replace("cents * rate", "cents * rate * 1"),
  );
  table(
    [["with an unrelated change", TAX, TAX.replace("20", "19"), "review expectation-changed"]],
    SHOP.replace(">= 5000", "> 5000"),
  );
  table(
    [
      ["with the code", TAX, TAX.replace("20", "19"), "pass expectation-changed"],
      ["a field that is no longer given", WHOLE, WHOLE.replace(', label: "Total 100"', ""), "pass expectation-changed"],
      [
        "an error that became a value",
        "expect(() => price(-1)).toThrow();",
        "expect(price(-1).net).toBe(-1);",
        "pass expectation-changed",
      ],
    ],
    EDITED,
  );
});
