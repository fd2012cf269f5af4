import { describe, expect, it } from "vitest";
import { repository } from "../support/repository.ts";
import {
  ADR,
  block,
  check,
  decision,
  drift,
  FEES,
  found,
  parking,
  SOURCE,
  SPEC,
  spec,
  TEST,
  testFile,
  withSurface,
} from "./support.ts";

const FEE = FEES[SOURCE].match(/const GRACE[^]*?charge;\n}\n/)![0];

describe("behind a watched function", () => {
  it.each([
    ["a private helper", SOURCE, "minutes < GRACE", "minutes <= GRACE", ['"is free at first"', "fee", "isFree"]],
    ["a constant", SOURCE, "GRACE = 10", "GRACE = 5", ['"is free at first"', "fee", "isFree", "GRACE"]],
    ["a delegate's target", "src/ledger.ts", "0 - amount", "1 - amount", ['"refunds"', "refund", "repay"]],
  ])("a change to %s is drift, with the chain", async (_, file, from, to, chain) => {
    const { all_findings } = await check(parking().edit(file, from, to));
    expect(all_findings).toMatchObject([{ code: "derived/drift", file, symbol: chain.at(-1), chains: [chain] }]);
    expect(all_findings[0].evidence.map(({ role }) => role)).toEqual(["before", "after", "related"]);
  });

  it("so is an import that now names another function", async () => {
    const repo = parking({ "src/floor.ts": "export const round = (amount: number) => Math.floor(amount);\n" });
    expect(await found(repo.edit(SOURCE, "./money", "./floor"))).toEqual(["error derived/drift"]);
  });

  const CART = `const RATES = { day: 3, night: 1 };
export class Cart {
  private items: number[] = [];
  constructor(private bonus = 0) {}
  total() { return this.sum() * RATES.day + this.bonus; }
  clear() { this.items = [7]; }
  private sum() { return this.items.length; }
}
`;
  it.each([
    ["bonus = 0", "bonus = 1", ["Cart.constructor"]],
    ["[] = []", "[] = [1]", ["Cart.items"]],
    ["items.length", "items.length + 1", ["Cart.sum"]],
    ["day: 3", "day: 4", ["RATES"]],
    ["[7]", "[8]", []],
  ])("in a class, %s → %s drifts %j", async (from, to, symbols) => {
    const body =
      '// @spec fees.grace\ndescribe("cart", () => {\n  const cart = new Cart();\n  it("adds", () => expect(cart.total()).toBe(0));\n});';
    const repo = parking({
      "src/cart.ts": CART,
      "test/cart.test.ts": testFile('import { Cart } from "../src/cart";', body),
    });
    expect((await check(repo.edit("src/cart.ts", from, to))).all_findings.map(({ symbol }) => symbol)).toEqual(symbols);
  });

  it("a public Python function is further away than a constant or a private one", async () => {
    const files = {
      "rates.py":
        "RATE = 3\n\ndef tax(amount):\n    return amount * 2\n\ndef price(hours):\n    return tax(hours * RATE) + 1\n",
      "tests/test_rates.py":
        "from rates import price\n\n# @spec fees.grace\ndef test_price():\n    assert price(0) == 1\n",
    };
    expect(await found(parking(files).edit("rates.py", "RATE = 3", "RATE = 4"))).toEqual(["error derived/drift"]);
    expect(await found(parking(files).edit("rates.py", "* 2", "* 5"))).toEqual(["info derived/drift_indirect"]);
  });
});

describe("no drift comes from", () => {
  it("formatting, comments or a renamed local", async () => {
    const text = FEES[SOURCE]
      .replaceAll("charge", "price")
      .replace("(minutes / 20)", "(\n    minutes / 20, // per hour\n  )");
    expect(await found(parking().write({ [SOURCE]: text }))).toEqual([]);
  });

  it("moving a function to another file", async () => {
    const moved = {
      "src/fee.ts": `import { round } from "./money";\n\n${FEE}`,
      [SOURCE]: `${FEES[SOURCE].replace(FEE, "")}export { fee } from "./fee";\n`,
    };
    expect(await found(parking().write(moved))).toEqual([]);
    expect(await found(parking().write(moved).edit("src/fee.ts", "? 0 :", "? 1 :"))).toEqual(["error derived/drift"]);
  });

  it("renaming a function, or moving its tests", async () => {
    const repo = parking().edit(SOURCE, "function fee(", "function price(");
    repo.write({ [TEST]: null, "test/prices.test.ts": FEES[TEST].replace("fees.fee(", "fees.price(") });
    expect(await found(repo)).toEqual([]);
  });
});

describe("a test's bindings", () => {
  const bindings = (body: string, files = {}) => {
    const repo = parking({
      ...files,
      [TEST]: testFile('import * as fees from "../src/fees";\nimport { pay } from "./helpers";', body),
    });
    const [{ bindings: ids }] = JSON.parse(repo.holdfast("spec", "status", "--json").stdout).subjects;
    return ids.map((id: string) => id.split("#")[1]);
  };
  const TWO = 'it("a", () => fees.fee(1));\nit("b", () => fees.refund(1));';

  it("come from its setup and the helpers that it reaches, and from no other", () => {
    const helpers =
      'import { receipt, refund } from "../src/fees";\nexport const pay = () => refund(1);\nexport const unused = () => receipt(1);\n';
    const body = `describe("one", () => {\n  beforeEach(() => fees.fee(1));\n  // @spec fees.grace\n  it("a", () => pay());\n});\ndescribe("two", () => {\n  beforeEach(() => fees.receipt(1));\n  it("b", () => fees.receipt(2));\n});`;
    expect(bindings(body, { "test/helpers.ts": helpers })).toEqual(["fee", "refund"]);
  });

  it("come through a helper that only test_paths marks as one", async () => {
    const repo = parking({
      ".spec/config.yml": "test_paths: [qa]\n",
      "qa/steps.ts":
        'import { fee } from "../src/fees";\nconst stay = () => fee(1);\nexport const park = () => stay() + 1;\n',
      "qa/parking.ts": testFile(
        'import { park } from "./steps";',
        '// @spec fees.grace, fees.refund\nit("parks", () => park());',
      ),
    });
    expect(await found(drift(repo))).toEqual(["error derived/drift"]);
  });

  it.each([
    ["a test", `// @spec fees.grace\n// Why it matters.\n${TWO}`, ["fee"]],
    [
      "a group",
      `/*\n * @spec fees.grace\n */\ndescribe("all", () => {\n${TWO}\n});\nit("c", () => fees.receipt(1));`,
      ["fee", "refund"],
    ],
    ["a subject's test", `// @spec fees as a whole\n${TWO}`, ["fee"]],
    ["a test that is skipped", `// @spec fees.grace\n${TWO.replace("it(", "it.skip(")}`, []],
    [
      "a test that only some platforms skip",
      `// @spec fees.grace\n${TWO.replace("it(", "it.skipIf(process.env.A)(")}`,
      ["fee"],
    ],
    ["nothing, in a string", `const text = "// @spec fees.grace";\n${TWO}`, []],
    ["a helper", `// @spec fees.grace\nfunction help() {}\n${TWO}`, []],
  ])("follow a tag above %s", (_, body, expected) => expect(bindings(body)).toEqual(expected));

  it("follow a tag at the top of the file, and one above decorators", async () => {
    const whole = parking({ [TEST]: `// @spec fees.grace, fees.refund\n${FEES[TEST].replace(/\/\/ @spec.*\n/g, "")}` });
    expect((await check(whole.edit(SOURCE, '"Paid "', '"Got "'))).findings).toMatchObject([
      { requirements: ["fees.grace", "fees.refund"] },
    ]);
    const repo = parking({
      "rates.py": "def day():\n    return 3\n\ndef night():\n    return 1\n",
      "tests/test_rates.py":
        "import pytest\nimport rates\n\n@pytest.fixture\ndef rate():\n    return rates.day()\n\nclass TestRates:\n    # @spec fees.grace\n    @pytest.mark.parametrize('n', [\n        1, 2])\n    def test_day(self, rate, n):\n        assert rate > n\n\n    def test_night(self):\n        assert rates.night() == 1\n",
    });
    repo.edit("rates.py", "return 3", "return 4").edit("rates.py", "return 1", "return 2");
    expect((await check(repo)).all_findings).toMatchObject([{ chains: [['"TestRates > test_day"', "rate", "day"]] }]);
  });
});

describe("a test that stops proving", () => {
  it("by being skipped leaves its requirement untagged", async () => {
    const repo = parking().edit(TEST, 'it("refunds"', 'it.skip("refunds"');
    expect(await found(repo)).toEqual(["info tags/requirement_untagged", "warning derived/shrink"]);
  });

  it("as far as can be seen, through a dynamic call, is undecided and still watched", async () => {
    const repo = parking().edit(TEST, "fees.fee(6)", "fees[process.env.NAME](6)");
    expect(await check(repo)).toMatchObject({
      verdict: "undecided",
      all_findings: [{ code: "derived/unresolved_calls" }],
    });
    expect((await check(drift(repo))).findings).toMatchObject([{ code: "derived/drift", basis: "inferred" }]);
  });

  it("is not hidden by an unresolved call that it always made", async () => {
    const repo = parking({
      [TEST]: FEES[TEST].replace(
        '"refunds", () => {',
        '"refunds", () => {\n  const log = (to) => to.write();\n  log(1);',
      ),
    });
    expect(await found(repo.edit(TEST, "fees.refund(3)", "-3"))).toEqual([
      "info derived/unresolved_calls",
      "warning derived/shrink",
    ]);
  });
});

describe("an edit to the spec", () => {
  const SCENARIO = block("scenarios", "- {id: fees.stop, covers: [fees.grace], given: [a], when: [b], then: [c]}");
  it.each([
    ["a statement", "ten minutes", "five minutes", "ack"],
    ["the stability", "priority: must", "priority: must\n  stability: stable", "ack"],
    ["a scenario", "```yaml spec-verification", `${SCENARIO}\`\`\`yaml spec-verification`, "ack"],
    ["whitespace", "statement: Stays under ten", "statement: >\n    Stays  under\n    ten", "default"],
    ["a comment", "priority: must", "priority: must # Checked.", "default"],
    ["prose", "# About fees", "# Parking fees", "default"],
    ["the meta", "kind: module", "kind: policy", "default"],
  ])("acknowledges drift only in a requirement or a scenario: %s", async (_, from, to, source) => {
    const { all_findings } = await check(drift(parking()).edit(SPEC, from, to));
    expect(all_findings.find(({ code }) => code === "derived/drift")).toMatchObject({ severity_source: source });
  });

  it("of one subject does not excuse another", async () => {
    const other = {
      ".spec/specs/gates.spec.md": spec("gates", { "gates.open": "A gate shall open." }),
      [TEST]: FEES[TEST].replace("fees.grace", "fees.grace gates.open"),
    };
    const { findings } = await check(drift(parking(other)).edit(SPEC, "ten", "five"));
    expect(findings).toMatchObject([{ code: "derived/drift", subjects: ["gates"], requirements: ["gates.open"] }]);
  });

  it("cannot move a change out of the surface", async () => {
    const repo = drift(parking({ [SPEC]: withSurface(`[${SOURCE}]`) })).write({
      [SPEC]: withSurface("[src/other.ts]"),
    });
    expect(await found(repo)).toEqual(["error derived/drift"]);
  });

  it.each(["priority: may", "stability: stable"])(
    "from must to %s is a downgrade, which a decision on it allows",
    async (to) => {
      const repo = parking().edit(SPEC, "priority: must", to);
      expect(await found(repo)).toEqual(["error append/must_downgraded"]);
      expect(await found(repo.write({ [ADR]: decision("fees.pricing", "affects: [fees.grace]", "proposed") }))).toEqual(
        ["error append/must_downgraded"],
      );
      expect(await found(repo.write({ [ADR]: decision("fees.pricing", "affects: [fees.grace]") }))).toEqual([]);
    },
  );

  it("that deletes the subject needs it retired", async () => {
    const repo = repository({ [SPEC]: FEES[SPEC], [ADR]: FEES[ADR] }).write({ ".spec": null });
    expect(await found(repo)).toEqual(["error append/requirement_deleted", "error append/requirement_deleted"]);
    expect(await found(repo.write({ [ADR]: decision("fees.pricing", "affects: [fees]\nretires: [fees]") }))).toEqual(
      [],
    );
  });
});

it("gives the same report with the cache as without, whatever was edited before", async () => {
  const repo = parking({
    "src/index.ts": 'export { fee as price } from "./fees";\n',
    "test/helpers.ts": 'import { price } from "../src/index";\nexport const pay = () => price(1);\n',
    "test/pay.test.ts": testFile('import { pay } from "./helpers";', '// @spec fees.grace\nit("pays", () => pay());'),
    "rates.py": "def day():\n    return 3\n",
    "tests/test_rates.py": "# @spec fees.grace\ndef test_nothing():\n    assert len('a')\n",
  });
  const conftest = "import pytest, rates\n\n@pytest.fixture(autouse=True)\ndef rate():\n    rates.day()\n";
  const edits = [
    () => repo.edit("src/index.ts", "fee as", "receipt as"),
    () => repo.write({ "tests/conftest.py": conftest }),
    () => repo.edit("test/helpers.ts", "price(1)", "1"),
    () => drift(repo.edit(SOURCE, "const GRACE", "export const FIRST = 1;\nconst GRACE")),
    () => repo.commit(),
  ];
  const digests = new Set([(await check(repo)).digest]);
  for (const edit of edits) {
    edit();
    const cached = await check(repo);
    expect(cached).toEqual(await check(repo, { cache: false }));
    digests.add(cached.digest);
  }
  expect(digests.size).toBe(edits.length + 1);
});
