import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { audit } from "../../src/index.ts";
import { repository } from "../support/repository.ts";
import { readCase } from "../support/txtar.ts";

const CASES = join(import.meta.dirname, "../cases");

describe.each(readdirSync(CASES))("%s", (language) => {
  it.each(readdirSync(join(CASES, language)))("%s", async (name) => {
    const { verdict, codes, base, head } = readCase(join(CASES, language, name));
    const report = await audit({ project: repository(base).write(head).root, base: "HEAD", cache: false });
    const shown = JSON.stringify([report.findings, report.unchecked], undefined, 1);
    expect(report.verdict, shown).toBe(verdict);
    const found = report.findings.map(({ code }) => code);
    expect(codes.length === 0 ? found : found.filter((code) => codes.includes(code)).slice(0, 1), shown).toHaveLength(
      Math.min(codes.length, 1),
    );
  });
});
