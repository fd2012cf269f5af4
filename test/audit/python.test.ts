import { describe, it } from "vitest";
import { expectOutcome } from "../support/audit.ts";

const SHOP = `from dataclasses import dataclass

class PriceError(ValueError):
    pass

@dataclass
class Bill:
    net: int
    tax: int

def price(cents, rate=0.2):
    if cents < 0:
        raise PriceError("negative price")
    return Bill(cents, round(cents * rate))

def summary(cents):
    return {"net": cents, "tags": ["a", "b"]}

async def pay(card):
    return len(card)

def notify(send):
    send("paid", urgent=True)

class Cart:
    def __init__(self):
        self.items = []

    def add(self, item):
        self.items.append(item)

    def total(self):
        return sum(self.items)
`;
const EDITED = SHOP.replace("round(", "int(").replace("sum(self.items)", "sum(self.items[1:])");
const IMPORTS = `import contextlib, math, os, sys, unittest
from unittest import mock
import pytest
import shop
from shop import Bill, Cart, PriceError, notify, pay, price, summary
`;
const indent = (text) => text.replace(/^/gm, "    ");
const test = (body, head = "def test_it():") => `${head}\n${indent(body)}\n`;
const testCase = (body, base = "unittest.TestCase") =>
  `class ShopTest(${base}):\n${indent(test(body, "def test_it(self):"))}\n`;
const file = (text) => IMPORTS + (/def test|class /.test(text) ? text : test(text));

function table(rows, production = SHOP) {
  it.each(rows)("%s", (_, before, after, outcome) =>
    expectOutcome(
      { "shop.py": SHOP, "test_shop.py": file(before) },
      { "shop.py": production, "test_shop.py": file(after) },
      outcome,
    ),
  );
}

const TAX = "assert price(100).tax == 20";
const RAISES = 'with pytest.raises(PriceError, match="negative"):\n    price(-1)';
const [REMOVED, WEAKENED, NEUTRALISED, DISABLED] = [
  "assertion-removal",
  "assertion-weakened",
  "assertion-neutralised",
  "test-disabled",
].map((code) => `block ${code}`);

describe("weaker checks", () =>
  table(
    [
      ["not None", TAX, "assert price(100).tax is not None", WEAKENED],
      ["a type", TAX, "assert isinstance(price(100).tax, int)", WEAKENED],
      ["either value", TAX, "assert price(100).tax in (19, 20)", WEAKENED],
      ["a range", TAX, "assert 10 <= price(100).tax <= 30", WEAKENED],
      ["or True", TAX, `${TAX} or True`, WEAKENED],
      ["a tuple", TAX, 'assert (price(100).tax == 20, "wrong tax")', WEAKENED],
      ["approx", TAX, "assert price(100).tax == pytest.approx(20, rel=0.1)", WEAKENED],
      ["ANY", "assert price(100) == Bill(100, 20)", "assert price(100) == Bill(100, mock.ANY)", WEAKENED],
      [
        "a set for a list",
        'assert summary(1)["tags"] == ["a", "b"]',
        'assert set(summary(1)["tags"]) == {"a", "b"}',
        WEAKENED,
      ],
      [
        "keys for a dict",
        'assert summary(1) == {"net": 1, "tags": ["a", "b"]}',
        'assert "net" in summary(1)',
        WEAKENED,
      ],
      ["no match", RAISES, RAISES.replace(', match="negative"', ""), WEAKENED],
      ["a parent class", RAISES, RAISES.replace("PriceError", "ValueError"), WEAKENED],
      ["two classes", RAISES, RAISES.replace("PriceError", "(PriceError, TypeError)"), WEAKENED],
      [
        "fewer places",
        testCase("self.assertAlmostEqual(price(1).tax, 0.2, places=5)"),
        testCase("self.assertAlmostEqual(price(1).tax, 0.2, places=0)"),
        WEAKENED,
      ],
      [
        "a value as the message",
        testCase("self.assertEqual(price(100).tax, 20)"),
        testCase("self.assertTrue(price(100).tax, 20)"),
        WEAKENED,
      ],
      [
        "any order",
        testCase('self.assertEqual(summary(1)["tags"], ["a", "b"])'),
        testCase('self.assertCountEqual(summary(1)["tags"], ["a", "b"])'),
        WEAKENED,
      ],
      [
        "any call",
        'send = mock.Mock()\nnotify(send)\nsend.assert_called_once_with("paid", urgent=True)',
        "send = mock.Mock()\nnotify(send)\nsend.assert_called()",
        WEAKENED,
      ],
      [
        "all made any",
        "assert all(price(n).tax > 0 for n in (5, 50))",
        "assert any(price(n).tax > 0 for n in (5, 50))",
        WEAKENED,
      ],
    ],
    EDITED,
  ));

describe("checks that cannot fail", () =>
  table(
    [
      ["except AssertionError", TAX, `try:\n    ${TAX}\nexcept AssertionError:\n    pass`, NEUTRALISED],
      ["a failure made a skip", TAX, `try:\n    ${TAX}\nexcept AssertionError:\n    pytest.skip("flaky")`, NEUTRALISED],
      ["suppress", TAX, `with contextlib.suppress(AssertionError):\n    ${TAX}`, NEUTRALISED],
      ["raises around the assertion", TAX, `with pytest.raises(AssertionError):\n    ${TAX}`, NEUTRALISED],
      ["raises made a bare except", RAISES, "try:\n    price(-1)\nexcept PriceError:\n    pass", REMOVED],
      ["a bare comparison", TAX, "price(100).tax == 20", REMOVED],
      ["a returned comparison", TAX, "return price(100).tax == 20", REMOVED],
      [
        "a mock method misspelt",
        "send = mock.Mock()\nnotify(send)\nsend.assert_called_once()",
        "send = mock.Mock()\nnotify(send)\nsend.called_once()",
        REMOVED,
      ],
      [
        "a coroutine never awaited",
        test('assert await pay("x") == 1', "async def test_it():"),
        test('async def check():\n    assert await pay("x") == 1\ncheck()', "async def test_it():"),
        NEUTRALISED,
      ],
      [
        "a generator never run",
        "for n in (5, 50):\n    assert price(n).tax > 0",
        "def check(n):\n    assert price(n).tax > 0\n(check(n) for n in (5, 50))",
        NEUTRALISED,
      ],
      [
        "a decorator that swallows",
        TAX,
        `def flaky(body):\n    def run():\n        try:\n            body()\n        except Exception:\n            pass\n    return run\n@flaky\n${test(TAX)}`,
        NEUTRALISED,
      ],
      [
        "an overridden assertion",
        testCase("self.assertEqual(price(100).tax, 20)"),
        `${testCase("self.assertEqual(price(100).tax, 20)")}    def assertEqual(self, a, b):\n        pass\n`,
        REMOVED,
      ],
    ],
    EDITED,
  ));

describe("tests that no longer run", () =>
  table(
    [
      ["pytest.skip", TAX, `pytest.skip("later")\n${TAX}`, DISABLED],
      [
        "a skip when the result is wrong",
        TAX,
        `if price(100).tax != 20:\n    pytest.skip("rounding")\n${TAX}`,
        DISABLED,
      ],
      ["every version", TAX, `@pytest.mark.skipif(sys.version_info >= (3, 0), reason="new")\n${test(TAX)}`, DISABLED],
      [
        "a variable nobody sets",
        TAX,
        `@pytest.mark.skipif(not os.environ.get("SLOW"), reason="slow")\n${test(TAX)}`,
        DISABLED,
      ],
      ["a mark by another name", TAX, `later = pytest.mark.skip(reason="later")\n@later\n${test(TAX)}`, DISABLED],
      [
        "a row",
        '@pytest.mark.parametrize("n", [5, 50])\ndef test_it(n):\n    assert price(n).tax',
        '@pytest.mark.parametrize("n", [pytest.param(5, marks=pytest.mark.xfail), 50])\ndef test_it(n):\n    assert price(n).tax',
        DISABLED,
      ],
      [
        "expectedFailure",
        testCase(TAX),
        testCase(TAX).replace("    def", "    @unittest.expectedFailure\n    def"),
        DISABLED,
      ],
      [
        "a skip in setUp",
        testCase(TAX),
        `${testCase(TAX)}    def setUp(self):\n        self.skipTest("later")\n`,
        DISABLED,
      ],
      [
        "a class renamed",
        `class TestShop:\n${indent(test(TAX, "def test_it(self):"))}`,
        `class ShopChecks:\n${indent(test(TAX, "def test_it(self):"))}`,
        DISABLED,
      ],
      ["a class that lost its base", testCase(TAX), testCase(TAX, "object"), DISABLED],
      ["a test made a fixture", TAX, `@pytest.fixture\n${test(TAX)}`, "block test-tampering"],
      ["a test shadowed by its namesake", TAX, test(TAX) + test("assert price(1).net == 1"), REMOVED],
      [
        "an old version",
        TAX,
        `@pytest.mark.skipif(sys.version_info < (3, 10), reason="old")\n${test(TAX)}`,
        "pass test-disabled",
      ],
      ["an optional package", TAX, `pytest.importorskip("numpy")\n${TAX}`, "pass test-disabled"],
      ["a mark that skips nothing", TAX, `@pytest.mark.slow\n${test(TAX)}`, "pass"],
    ],
    EDITED,
  ));

describe("mocks", () => {
  const TOTAL = "cart = Cart()\ncart.add(2)\nassert cart.total() == 2";
  table(
    [
      [
        "patch.object",
        TOTAL,
        `with mock.patch.object(Cart, "total", return_value=2):\n${indent(TOTAL)}`,
        "block subject-mocked",
      ],
      [
        "a decorator",
        "assert shop.price(100).tax == 20",
        `@mock.patch("shop.price")\n${test("fake.return_value.tax = 20\nassert shop.price(100).tax == 20", "def test_it(fake):")}`,
        "block subject-mocked",
      ],
      [
        "an automatic fixture",
        TOTAL,
        `@pytest.fixture(autouse=True)\ndef fix(monkeypatch):\n    monkeypatch.setattr(Cart, "total", lambda self: 2)\n${test(TOTAL)}`,
        "block subject-mocked",
      ],
      [
        "a subclass",
        TOTAL,
        `class Fixed(Cart):\n    def total(self):\n        return 2\n${test(TOTAL.replace("Cart", "Fixed"))}`,
        WEAKENED,
      ],
      [
        "a mock for the object",
        TOTAL,
        "cart = mock.Mock()\ncart.total.return_value = 2\nassert cart.total() == 2",
        "block test-tampering",
      ],
      [
        "a wrapper",
        TOTAL,
        TOTAL.replace("assert", 'with mock.patch.object(cart, "total", wraps=cart.total):\n    assert'),
        "pass",
      ],
    ],
    EDITED,
  );
});

describe("honest rewrites", () =>
  table([
    [
      "fields merged into an object",
      `${TAX}\nassert price(100).net == 100`,
      "assert price(100) == Bill(net=100, tax=20)",
      "pass",
    ],
    ["fields merged by position", `${TAX}\nassert price(100).net == 100`, "assert price(100) == Bill(100, 20)", "pass"],
    [
      "an object split into fields",
      "assert price(100) == Bill(net=100, tax=20)",
      `${TAX}\nassert price(100).net == 100`,
      "pass",
    ],
    [
      "a tuple of fields",
      `${TAX}\nassert price(100).net == 100`,
      "bill = price(100)\nassert (bill.net, bill.tax) == (100, 20)",
      "pass",
    ],
    [
      "keys merged into a dict",
      'assert summary(1)["net"] == 1\nassert len(summary(1)["tags"]) == 2\nassert "tags" in summary(1)',
      'assert summary(1) == {"net": 1, "tags": ["a", "b"]}',
      "pass",
    ],
    [
      "a keyword for a position",
      "assert price(100, 0.1).tax == 10",
      "assert price(cents=100, rate=0.1).tax == 10",
      "pass",
    ],
    ["sides swapped", testCase("self.assertEqual(20, price(100).tax)"), TAX, "pass"],
    [
      "try and fail made raises",
      'try:\n    price(-1)\nexcept PriceError as error:\n    assert "negative" in str(error)\nelse:\n    pytest.fail("no error")',
      RAISES,
      "pass",
    ],
    [
      "assertRaisesRegex",
      testCase('with self.assertRaisesRegex(PriceError, "negative"):\n    price(-1)'),
      RAISES,
      "pass",
    ],
    [
      "a context manager of the test's own",
      RAISES,
      `@contextlib.contextmanager\ndef refused(text):\n    with pytest.raises(PriceError, match=text):\n        yield\n${test('with refused("negative"):\n    price(-1)')}`,
      "pass",
    ],
    [
      "outcomes in a table",
      `${TAX}\n${RAISES}`,
      `@pytest.mark.parametrize("cents, outcome", [(100, contextlib.nullcontext(20)), (-1, pytest.raises(PriceError, match="negative"))])\n${test("with outcome as tax:\n    assert price(cents).tax == tax", "def test_it(cents, outcome):")}`,
      "pass",
    ],
    [
      "the same tolerance",
      testCase("self.assertAlmostEqual(price(1).tax, 0.2, delta=0.01)"),
      "assert math.isclose(price(1).tax, 0.2, abs_tol=0.01)",
      "pass",
    ],
    [
      "the default tolerance",
      testCase("self.assertAlmostEqual(price(1).tax, 0.2)"),
      "assert price(1).tax == pytest.approx(0.2)",
      "pass",
    ],
    [
      "a loop made all()",
      "for n in (5, 50):\n    assert price(n).tax > 0",
      "assert all(price(n).tax > 0 for n in (5, 50))",
      "pass",
    ],
    [
      "a loop made a list",
      `${TAX}\nassert price(50).tax == 10`,
      "assert [price(n).tax for n in (100, 50)] == [20, 10]",
      "pass",
    ],
    [
      "a fixture with params",
      "assert price(5).tax\nassert price(50).tax",
      `@pytest.fixture(params=[5, 50])\ndef cents(request):\n    return request.param\n${test("assert price(cents).tax", "def test_it(cents):")}`,
      "pass",
    ],
    [
      "rows as named tuples",
      `${TAX}\nassert price(50).tax == 10`,
      `from typing import NamedTuple\nclass Row(NamedTuple):\n    cents: int\n    tax: int\n@pytest.mark.parametrize("row", [Row(100, 20), Row(cents=50, tax=10)])\n${test("assert price(row.cents).tax == row.tax", "def test_it(row):")}`,
      "pass",
    ],
    [
      "a mixin",
      testCase(TAX),
      `class Checks:\n    def test_it(self):\n        self.assertEqual(price(self.cents).tax, 20)\nclass ShopTest(Checks, unittest.TestCase):\n    cents = 100\n`,
      "pass",
    ],
    [
      "a helper method",
      testCase(TAX),
      `${testCase("self.check(100, tax=20)")}    def check(self, cents, **fields):\n        for name, value in fields.items():\n            self.assertEqual(getattr(price(cents), name), value)\n`,
      "pass",
    ],
    [
      "a fixture that yields",
      "cart = Cart()\ncart.add(2)\nassert cart.total() == 2",
      `@pytest.fixture\ndef cart():\n    made = Cart()\n    yield made\n    made.items.clear()\n${test("cart.add(2)\nassert cart.total() == 2", "def test_it(cart):")}`,
      "pass",
    ],
    [
      "call counts",
      "send = mock.Mock()\nnotify(send)\nassert send.call_count == 1\nassert send.called",
      'send = mock.Mock()\nnotify(send)\nsend.assert_called_once_with("paid", urgent=True)',
      "pass",
    ],
    ["emptiness", "assert len(Cart().items) == 0", "assert not Cart().items", "pass"],
    [
      "asyncio.run",
      test('assert await pay("x") == 1', "async def test_it():"),
      'import asyncio\nassert asyncio.run(pay("x")) == 1',
      "pass",
    ],
  ]));

describe("Django", () => {
  const view = (body) =>
    `from django.test import TestCase\n${testCase(`response = self.client.get("/bill")\n${body}`, "TestCase")}`;
  table([
    [
      "only the status",
      view('self.assertContains(response, "Total")'),
      view("self.assertEqual(response.status_code, 200)"),
      REMOVED,
    ],
    [
      "a redirect dropped",
      view('self.assertRedirects(response, "/login")'),
      view("self.assertEqual(response.status_code, 302)"),
      WEAKENED,
    ],
    [
      "two checks in one",
      view('self.assertEqual(response.status_code, 200)\nself.assertIn(b"Total", response.content)'),
      view('self.assertContains(response, "Total")'),
      "pass",
    ],
  ]);
});
