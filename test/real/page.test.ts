import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { render } from "../../src/report/render/index.ts";
import { printable } from "../../src/report/render/text.ts";
import { breakPrice, breakTax, SHOP } from "../agents/support.ts";
import { AWKWARD, viewWith } from "../reports/sample.ts";
import { Repository, repository } from "../support/repository.ts";
import { program } from "./programs.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: program("chromium") });
});
afterAll(() => browser?.close());

/** Any request but the page's own, and any error or refusal in the console, fails the test. */
async function open(html: string, options = {}) {
  const url = pathToFileURL(join(new Repository().write({ "report.html": html }).root, "report.html")).href;
  const page = await browser.newPage(options);
  const faults = [];
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

function gatePage() {
  const repo = breakTax(breakPrice(repository(SHOP))).write({
    "sale.ts": 'import { total } from "./cart";\nexport const sale = total(1);\n',
    "draft.ts": "function (",
    "holdfast.toml": 'exclude = ["vendor"]\n',
  });
  return repo.holdfast("gate", "--format", "html").stdout;
}

it("shows the verdict, before beside after, the gaps and the architecture", async () => {
  const page = await open(gatePage());
  expect(await page.locator("h1").innerText()).toBe("Holdfast: block");
  const row = page.locator("tr", { hasText: "function netPrice" });
  expect(await row.locator("del, ins").allInnerTexts()).toEqual([
    "export function net(price: number) {",
    "export function netPrice(price: number) {",
  ]);
  const [before, after] = await Promise.all(["del", "ins"].map((tag) => row.locator(tag).boundingBox()));
  expect([after.y, after.x > before.x + before.width]).toEqual([before.y, true]);
  expect(await page.locator("main").innerText()).toMatch(/Not checked\s+draft\.ts[^]*Architecture change/);
  const boxes = await page
    .locator("svg .box")
    .evaluateAll((groups) =>
      groups.map((group) => [
        group.querySelector("text").textContent,
        group.querySelector("text").getBBox().width < group.querySelector("rect").getBBox().width,
      ]),
    );
  expect(boxes).toEqual(
    expect.arrayContaining([
      ["sale.ts", true],
      ["cart.ts", true],
    ]),
  );
});

it("is filtered, walked and folded with the keyboard alone", async () => {
  const page = await open(gatePage());
  const visible = () => page.locator(".finding:visible .message").allInnerTexts();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("j", "j", "j", "k", "Enter");
  expect(await page.locator(".finding").evaluateAll((all) => all.map((finding) => finding.open))).toEqual([
    true,
    false,
    true,
  ]);
  await press("/", ..."taxrate");
  expect(await visible()).toEqual([expect.stringContaining("taxRate")]);
  await press("Control+A", "Backspace", "Tab", "Space");
  expect(await visible()).toEqual([expect.stringContaining("vendor")]);
});

it("follows the system's theme, switches, and fits a phone", async () => {
  const page = await open(gatePage(), { colorScheme: "dark", viewport: { width: 380, height: 700 } });
  const isDark = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 128);
  expect(await isDark()).toBe(true);
  await page.getByRole("button", { name: "Switch theme" }).press("Enter");
  expect(await isDark()).toBe(false);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380);
});

it("shows everything without scripts, and no controls that would not work", async () => {
  const page = await open(gatePage(), { javaScriptEnabled: false });
  expect([
    await page.locator(".finding:visible").count(),
    await page.locator("input:visible, button:visible").count(),
  ]).toEqual([3, 0]);
});

it.each(AWKWARD)("shows %j as text", async (text) => {
  const page = await open(await render(viewWith(text), "html"));
  expect(await page.locator("h2, .message, del, svg .box.added title").allTextContents()).toEqual(
    Array(4).fill(printable(text)),
  );
  expect(await page.title()).toBe("Holdfast: block");
});
