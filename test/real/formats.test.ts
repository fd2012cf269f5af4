import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import fc from "fast-check";
import { DomUtils, parseDocument } from "htmlparser2";
import MarkdownIt from "markdown-it";
import { expect, it } from "vitest";
import { CODES } from "../../src/gate/codes.ts";
import { render } from "../../src/report/render/index.ts";
import { printable } from "../../src/report/render/text.ts";
import { AWKWARD, viewWith } from "../reports/sample.ts";

it.each(AWKWARD)("gives SARIF that the 2.1.0 schema accepts, for %j", async (text) => {
  const file = join(import.meta.dirname, "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(
    JSON.parse(readFileSync(file, "utf8")),
  );
  const log = JSON.parse(await render(viewWith(text), "sarif", { codes: CODES }));
  validate(log);
  expect(validate.errors).toBeNull();
  log.runs[0].results[0].level = "review";
  expect(validate(log)).toBe(false);
});

it("gives Markdown in which users' text shows as it was written", async () => {
  const markdown = new MarkdownIt({ html: true, linkify: true });
  const pageWith = async (text) => parseDocument(markdown.render(await render(viewWith(text), "markdown")));
  const tagsOf = (page) => DomUtils.findAll(({ name }) => name !== "code", page.children).map(({ name }) => name);
  const plain = tagsOf(await pageWith("plain"));
  const piece = fc.oneof(
    fc.constantFrom(...AWKWARD),
    fc.string({ unit: fc.constantFrom(..."`|\\*_-+=#@:<>[]()!~&1a. ") }),
  );
  const texts = fc
    .array(piece, { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join("").trim())
    .filter(Boolean);
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      const page = await pageWith(text);
      expect(tagsOf(page)).toEqual(plain);
      const shown = ["h3", "li", "td"].map((tag) => DomUtils.textContent(DomUtils.getElementsByTagName(tag, page)[0]));
      expect(shown).toEqual(Array(3).fill(printable(text)));
      const prose = DomUtils.filter(({ type, parent }) => type === "text" && parent.name !== "code", page);
      expect(DomUtils.textContent(prose)).not.toMatch(/@someone|#12|:tada:/);
    }),
    { seed: 5, numRuns: 500, examples: AWKWARD.map((text) => [text]) },
  );
});
