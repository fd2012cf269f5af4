import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { describe, expect, it } from "vitest";
import { parse as parseYaml } from "yaml";
import { repository } from "../support/repository.ts";
import { agentIn, breakPrice, commit, installed, SHOP } from "./support.ts";

const SETTINGS = ".claude/settings.json";
const OWN = {
  permissions: { allow: ["Bash(ls:*)"] },
  hooks: { Stop: [{ hooks: [{ type: "command", command: "say é" }] }] },
};
const LAYERED = {
  "src/web/page.ts": 'import { total } from "../core/cart";\nexport const page = total;\n',
  "src/core/cart.ts": 'import { round } from "../util/round";\nexport const total = round(1);\n',
  "src/util/round.ts": "export const round = (value: number) => value;\n",
  "src/util/round.test.ts": 'import { it } from "vitest";\nimport { page } from "../web/page";\nit.todo(`${page}`);\n',
};

const reportOf = (repo, ...args) => JSON.parse(repo.holdfast(...args, "--json").stdout);
const dirty = (repo) => repo.git("status", "--porcelain");

describe("init", () => {
  it("says what it found, starts green, and changes nothing the second time", () => {
    const repo = repository({ ...LAYERED, ".gitlab-ci.yml": "", "GEMINI.md": "" });
    expect(reportOf(repo, "init")).toMatchObject({
      testRunners: ["vitest"],
      ci: "gitlab",
      agents: expect.arrayContaining(["gemini"]),
    });
    expect(reportOf(repo, "gate", "--strict")).toMatchObject({ verdict: "pass", findings: [] });
    expect(new Set(reportOf(repo, "init").steps.map(({ action }) => action))).toEqual(new Set(["keep"]));
    expect(repo.read(".gemini/settings.json")).not.toContain(repo.root);
  });

  it("writes nothing on a dry run", () => {
    const repo = repository(SHOP);
    expect(repo.holdfast("init", "--dry-run").stdout).toMatch(/create +\.git\/hooks\/pre-commit/);
    expect([
      dirty(repo),
      ...["hooks", "holdfast", "holdfast-hooks"].filter((name) => existsSync(join(repo.root, ".git", name))),
    ]).toEqual([""]);
  });

  it("proposes layers that hold once they are uncommented", () => {
    const repo = installed(LAYERED, "--agents", "none");
    expect(repo.read("holdfast.toml")).toContain('#   "src/web",\n#   "src/core",\n#   "src/util",\n');
    repo.write({
      "holdfast.toml": repo.read("holdfast.toml").replace(/# \[\[rule[^]*?\n\n/, (rule) => rule.replace(/^# /gm, "")),
    });
    expect(reportOf(repo, "check")).toMatchObject({ verdict: "pass", findings: [] });
    repo.edit("src/util/round.ts", "export", 'import "../web/page";\nexport');
    expect(reportOf(repo, "gate").findings).toMatchObject([{ code: "rule/layers", file: "src/util/round.ts" }]);
  });

  it("converts an openinvar.toml, and says what it could not", () => {
    const repo = repository({
      ...LAYERED,
      "openinvar.toml": [
        "# Keep the core pure.",
        '[[rule]]\nkind = "forbid-dependency"\nfrom = "src/core/**"\nto = "src/web/**"\nseverity = "warn"\nowner = "core"',
        '[[rule]]\nkind = "no-cycles"\nscope = "lib/**"',
        '[[rule]]\nkind = "no-globals"',
        '[suppress]\ntest-tampering-1a2b3c4d = "Moved"',
      ].join("\r\n"),
    });
    expect(reportOf(repo, "init").notes.join("\n")).toMatch(
      /Converted 2 of 3 rules[^]*"owner"[^]*planned[^]*no-globals[^]*suppressions/,
    );
    expect(repo.read("holdfast.toml")).toMatch(/# Keep the core pure\.\n\[\[rule\]\][^]*# test-tampering-1a2b3c4d/);
    expect(reportOf(repo, "gate")).toMatchObject({ verdict: "pass", findings: [] });
    repo.edit("src/core/cart.ts", "export", 'import "../web/page";\nexport');
    expect(reportOf(repo, "gate").findings).toMatchObject([{ code: "rule/forbid-dependency", severity: "warning" }]);
  });

  it("suggests the agent that was meant", () => {
    expect(repository(SHOP).holdfast("init", "--agents", "cursur").stderr).toContain('Did you mean "cursor"?');
  });
});

describe("settings", () => {
  const pretty = JSON.stringify(OWN, undefined, 2);

  it.each([
    ["on one line", JSON.stringify(OWN)],
    ["with tabs", JSON.stringify(OWN, undefined, "\t")],
    ["from Windows", `\uFEFF${pretty.replaceAll("\n", "\r\n")}\r\n`],
    ["with comments and a trailing comma", `// Team settings\n${pretty.replace(/\n}$/, ", // ours\n}")}`],
  ])("%s keep all that they had, and come back byte for byte", (_, text) => {
    const repo = repository({ ...SHOP, [SETTINGS]: text });
    repo.holdfast("init");
    const merged = repo.read(SETTINGS);
    const { permissions, hooks } = parse(merged.replace("\uFEFF", ""));
    expect([permissions, hooks.Stop[0], hooks.Stop.length]).toEqual([OWN.permissions, OWN.hooks.Stop[0], 2]);
    expect(merged.match(/\/\/ .*|^\uFEFF/g)).toEqual(text.match(/\/\/ .*|^\uFEFF/g));
    expect(/(?<!\r)\n/.test(merged)).toBe(!text.includes("\r"));
    repo.holdfast("init", "--uninstall");
    expect(dirty(repo)).toBe("");
  });

  it("lose only Holdfast's part in a clone that init never ran in", () => {
    const repo = installed({ ...SHOP, [SETTINGS]: pretty }, "--agents", "all");
    rmSync(join(repo.root, ".git/holdfast-hooks"), { recursive: true });
    repo.edit(SETTINGS, '"PostToolUse"', '// Edits\n"PostToolUse"').holdfast("init", "--uninstall");
    const errors = [];
    expect([parse(repo.read(SETTINGS), errors), errors]).toEqual([OWN, []]);
    expect(repo.read(SETTINGS)).toContain("// Edits");
    expect([".cursor", ".github", "holdfast.toml"].map((path) => existsSync(join(repo.root, path)))).toEqual([
      false,
      false,
      true,
    ]);
    expect(commit(breakPrice(repo)).status).toBe(0);
  });

  it("keep a command of the user's that also calls Holdfast", () => {
    const text = pretty.replace("say é", "npm run lint && holdfast hook claude");
    const repo = installed({ ...SHOP, [SETTINGS]: text });
    expect(parse(repo.read(SETTINGS)).hooks.Stop).toHaveLength(1);
    repo.holdfast("init", "--uninstall");
    expect(repo.read(SETTINGS)).toBe(text);
  });

  it.each([
    ['{\n  "hooks": {', /settings\.json:2: this is not valid JSON/],
    ["[]", /must hold an object/],
    ['{ "hooks": { "Stop": {} } }', /"Stop" must be a list/],
    ['{ "hooks": {}, "hooks": {} }', /has a key twice/],
    [Buffer.from("\uFEFF{}", "utf16le"), /must be a UTF-8 text file/],
  ])("that cannot be merged (%#) stop init before it writes anything", (text, cause) => {
    const repo = repository({ ...SHOP, [SETTINGS]: text });
    expect(repo.holdfast("init")).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
    expect(dirty(repo)).toBe("");
  });

  it.each([
    ["lefthook.yml", "# Ours\npre-commit:\n  commands:\n    lint:\n      run: npm run lint # fast\n"],
    ["lefthook.yml", "# Ours\npre-push:\n  commands:\n    test:\n      run: npm test\n"],
    [".pre-commit-config.yaml", "# Ours\nrepos:\n- repo: meta\n  hooks:\n  - id: identity\n"],
  ])("of a hook manager (%s, %#) gain a step and lose nothing", (file, text) => {
    const repo = installed({ ...SHOP, [file]: text });
    expect(repo.read(file).slice(0, text.length)).toBe(text);
    expect(JSON.stringify(parseYaml(repo.read(file)))).toContain("holdfast hook git");
    expect(commit(breakPrice(repo)).status).toBe(1);
    rmSync(join(repo.root, ".git/holdfast-hooks"), { recursive: true });
    repo.holdfast("init", "--uninstall");
    expect(repo.read(file)).toBe(text);
  });
});

describe("doctor", () => {
  const faultsOf = (repo) => reportOf(repo, "doctor").checks.filter(({ status }) => status === "broken");

  it("passes after init, and confirms Codex only once its hook has run", () => {
    const repo = installed();
    expect(reportOf(repo, "doctor")).toMatchObject({ healthy: true, unchecked: [{ what: "codex" }] });
    agentIn(repo, "codex")("start");
    expect(reportOf(repo, "doctor")).toMatchObject({ healthy: true, unchecked: [] });
  });

  it.each([
    ["git", /chmod \+x/, (repo) => chmodSync(join(repo.root, ".git/hooks/pre-commit"), 0o644)],
    ["git", /Move the call/, (repo) => repo.edit(".git/hooks/pre-commit", "sh\n", "sh\nexit 0\n")],
    [
      "claude",
      /disableAllHooks/,
      (repo) => repo.write({ ".claude/settings.local.json": '{ "disableAllHooks": true }' }),
    ],
    ["gate", /holdfast\.toml:1/, (repo) => repo.write({ "holdfast.toml": "[" })],
  ])("finds that %s is not live (%#)", (name, fix, spoil) => {
    const repo = installed();
    spoil(repo);
    expect(faultsOf(repo)[0]).toMatchObject({ name, fix: expect.stringMatching(fix) });
    expect(repo.holdfast("doctor").status).toBe(1);
  });

  it.each([
    ["git", (repo) => repo.git("config", "core.hooksPath", "elsewhere")],
    ["git", (repo) => repo.edit(".git/hooks/pre-commit", "sh -c", "# sh -c")],
    ["cursor", (repo) => repo.edit(".cursor/hooks.json", '"stop"', '"sessionEnd"')],
    ["program", (repo) => repo.write({ ".git/holdfast-hooks/bin/holdfast": null })],
  ])("gives a command that mends %s (%#)", (name, spoil) => {
    const repo = installed();
    spoil(repo);
    const [fault] = faultsOf(repo);
    expect(fault.name).toBe(name);
    repo.holdfast(...fault.fix.split(" ").slice(1));
    expect(faultsOf(repo)).toEqual([]);
    expect(commit(breakPrice(repo)).status).toBe(1);
  });
});
