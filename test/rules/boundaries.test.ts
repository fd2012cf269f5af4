import { describe, expect, test } from "vitest";
import { changed, checked, places, rule } from "./support.ts";

const forbid = (fields = {}) => rule("forbid-dependency", { from: "src/ui/**", to: "src/db/**", ...fields });
const DB = { "src/db/pool.ts": "export function query() {}\nexport function close() {}\nexport interface Row {}\n" };
const USES_DB = 'import { query } from "../db/pool";\nexport const page = () => query();\n';

describe("forbid-dependency", () => {
  test("shows the line, the rule and its reason", async () => {
    const report = await checked(forbid({ name: "thin ui", reason: "Use the API." }), {
      ...DB,
      "src/ui/page.ts": `// A page.\n${USES_DB}`,
    });
    expect(report.verdict).toBe("block");
    expect(report.findings).toMatchObject([
      {
        code: "rule/forbid-dependency",
        file: "src/ui/page.ts",
        line: 2,
        evidence: [{ text: 'import { query } from "../db/pool";' }],
      },
    ]);
    expect(report.findings[0].message).toContain('rule "thin ui": Use the API.');
    expect(report.rules).toMatchObject([{ name: "thin ui", status: "violated", violations: 1 }]);
  });

  test.each([
    ["a named re-export", 'export { query } from "./db/pool";', 'import { query } from "../all";\nquery();'],
    ["a star", 'export * from "./db/pool";', 'import { query } from "../all";\nquery();'],
    ["a namespace", 'export * from "./db/pool";', 'import * as all from "../all";\nall.query();'],
    [
      "an import that is exported again",
      'import { query } from "./db/pool";\nexport { query };',
      'import { query } from "../all";',
    ],
    ["require", 'export * from "./db/pool";', 'const { query } = require("../all");\nquery();'],
  ])("follows a barrel through %s", async (_, barrel, user) => {
    const report = await checked(forbid(), { ...DB, "src/all.ts": barrel, "src/ui/page.ts": user });
    expect(report.findings).toHaveLength(1);
    expect(report.findings[0].message).toContain("src/ui/page.ts → src/all.ts → src/db/pool.ts");
  });

  test("leaves alone the other names of a barrel", async () => {
    const report = await checked(forbid(), {
      ...DB,
      "src/text.ts": "export const trim = 1;",
      "src/all.ts": 'export * from "./db/pool";\nexport * from "./text";',
      "src/ui/page.ts": 'import { trim } from "../all";\nexport const a = trim;',
    });
    expect(report.verdict).toBe("pass");
  });

  test("an excepted barrel is the door to its folder, and a barrel that is not is reported once", async () => {
    const files = {
      ...DB,
      "src/db/index.ts": 'export * from "./pool";',
      "src/ui/page.ts": 'import { query } from "../db";',
    };
    expect((await checked(forbid({ except: "src/db/index.ts" }), files)).verdict).toBe("pass");
    expect((await checked(forbid(), files)).findings).toHaveLength(1);
  });

  test("names packages in each language's way", async () => {
    const report = await checked(
      rule("forbid-dependency", { from: "src", to: ["lodash", "node:fs", "@aws-sdk/*", "django.db"] }),
      {
        "src/a.ts": 'import "lodash/fp";\nimport "lodash.get";\nimport "fs/promises";\nimport "@aws-sdk/client-s3";',
        "src/b.py": "import django.http\nfrom django.db.models import Q\nfrom django import db\n",
      },
    );
    expect(places(report)).toEqual(["src/a.ts:1", "src/a.ts:3", "src/a.ts:4", "src/b.py:2", "src/b.py:3"]);
  });

  test("finds a package behind a barrel, and a workspace package by its name", async () => {
    const report = await checked(rule("forbid-dependency", { from: "packages/ui", to: ["pg", "@shop/db"] }), {
      "package.json": '{"workspaces": ["packages/*"]}',
      "packages/db/package.json": '{"name": "@shop/db", "main": "index.ts"}',
      "packages/db/index.ts": "export const a = 1;",
      "packages/shared.ts": 'export { Pool } from "pg";',
      "packages/ui/page.ts": 'import { a } from "@shop/db";\nimport { Pool } from "../shared";',
    });
    expect(places(report)).toEqual(["packages/ui/page.ts:1", "packages/ui/page.ts:2"]);
  });

  test("a barrel that cannot be read is a doubt", async () => {
    const files = {
      ...DB,
      "src/all.ts": 'export * from "./db/pool"; const = ;',
      "src/ui/page.ts": 'import { query } from "../all";',
    };
    expect((await checked(forbid(), files)).unchecked[0].why).toContain("src/all.ts could not be read");
  });

  test("a name that is imported and exported again is one violation", async () => {
    const page = 'import { query } from "../all";\nexport { a } from "./a";\nexport { query };';
    const files = {
      ...DB,
      "src/all.ts": 'export * from "./db/pool";',
      "src/ui/a.ts": "export const a = 1;",
      "src/ui/page.ts": page,
    };
    expect(places(await checked(forbid(), files))).toEqual(["src/ui/page.ts:1"]);
  });

  test("an accent matches however it is stored", async () => {
    const report = await checked(forbid({ from: "src/cafe\u0301" }), { ...DB, "src/caf\u00e9/page.ts": USES_DB });
    expect(report.verdict).toBe("block");
  });

  test("counts type imports unless told not to", async () => {
    const files = { ...DB, "src/ui/page.ts": 'import type { Row } from "../db/pool";' };
    expect((await checked(forbid(), files)).verdict).toBe("block");
    expect((await checked(forbid({ type_imports: false }), files)).verdict).toBe("pass");
  });

  test("transitive gives the shortest chain", async () => {
    const files = {
      ...DB,
      "src/ui/page.ts": 'import "../lib/a";',
      "src/lib/a.ts": 'import "./long";\nimport "./b";',
      "src/lib/long.ts": 'import "./b";',
      "src/lib/b.ts": USES_DB,
    };
    expect((await checked(forbid(), files)).verdict).toBe("pass");
    const { findings } = await checked(forbid({ transitive: true }), files);
    expect(findings[0].evidence.map(({ file, line }) => `${file}:${line}`)).toEqual([
      "src/ui/page.ts:1",
      "src/lib/a.ts:2",
      "src/lib/b.ts:1",
    ]);
    const inTheMiddle = await changed(
      forbid({ transitive: true }),
      { ...files, "src/lib/b.ts": "" },
      { "src/lib/b.ts": USES_DB },
    );
    expect(places(inTheMiddle)).toEqual(["src/ui/page.ts:1"]);
  });

  test.each([
    ["src/ui/broken.ts", "export const = ;"],
    ["src/ui/view.rb", "require 'db'"],
    ["src/ui/alias.ts", 'import { a } from "~weird/thing";'],
    ["src/ui/plugin.py", "import importlib\ndef load(name):\n    return importlib.import_module(name)\n"],
  ])("is undecided, and names %s", async (path, text) => {
    const report = await checked(forbid(), { ...DB, [path]: text, "src/other/broken.ts": "export const = ;" });
    expect(report.rules).toMatchObject([{ status: "undecided" }]);
    expect(report.unchecked).toHaveLength(1);
    expect(report.unchecked[0].why).toContain(path);
    expect(report.unchecked[0].why).not.toContain("src/other");
  });
});

describe("forbid-reference", () => {
  const fields = { from: "src/ui", to: "src/db" };
  const files = {
    "src/db/store.ts": "export class Store { persist() {} wipe() {} }",
    "src/services.ts": 'import { Store } from "./db/store";\nexport const store = () => new Store();',
    "src/ui/page.ts": 'import { store } from "../services";\nstore().persist();\n',
  };

  test("sees a member that arrives without an import", async () => {
    expect(places(await checked(rule("forbid-reference", fields), files))).toEqual(["src/ui/page.ts:2"]);
    expect((await checked(rule("forbid-dependency", fields), files)).verdict).toBe("pass");
  });

  test("a further symbol is a new violation", async () => {
    const edit = (line: string) => ({ "src/ui/page.ts": files["src/ui/page.ts"] + line });
    expect(places(await changed(rule("forbid-reference", fields), files, edit("store().wipe();")))).toEqual([
      "src/ui/page.ts:3",
    ]);
    expect((await changed(rule("forbid-reference", fields), files, edit("store().persist();"))).verdict).toBe("pass");
  });

  test("doubts an untyped call only if its name points at forbidden code", async () => {
    const calling = (name: string) =>
      checked(rule("forbid-reference", fields), { ...files, "src/ui/page.ts": `export const f = (s) => s.${name}();` });
    expect((await calling("persist")).unchecked[0].why).toContain("src/ui/page.ts:1");
    expect((await calling("render")).verdict).toBe("pass");
  });
});

test("layers forbid only upward imports, in a folder without __init__.py too", async () => {
  const report = await checked(
    rule("layers", { layers: ["app/api/**", ["app/core/**", "app/jobs/**"], "app/db/**"] }),
    {
      "app/api/views.py": "from app.db import rows\n",
      "app/core/orders.py": "from app.jobs import mail\n",
      "app/jobs/mail.py": "from app.core import orders\n",
      "app/db/rows.py": "import os\nfrom ..api import views\n",
    },
  );
  expect(places(report)).toEqual(["app/db/rows.py:2"]);
});

test("independence holds in both directions", async () => {
  const report = await checked(rule("independence", { modules: ["src/(shop)/**", "src/b/**"] }), {
    "src/(shop)/x.ts": 'import "../b/y";\nimport "../shared";',
    "src/b/y.ts": 'import "../shared";\nimport "../(shop)/x";',
    "src/shared.ts": "",
  });
  expect(places(report)).toEqual(["src/(shop)/x.ts:1", "src/b/y.ts:2"]);
});

test("only-importers allows those listed, the target itself and exceptions", async () => {
  const report = await checked(
    rule("only-importers", { to: "src/db", importers: "src/repo", except: "**/*.test.ts" }),
    {
      ...DB,
      "src/db/more.ts": USES_DB,
      "src/repo/users.ts": USES_DB,
      "src/ui/page.test.ts": USES_DB,
      "src/ui/page.ts": USES_DB,
    },
  );
  expect(places(report)).toEqual(["src/ui/page.ts:1"]);
});
