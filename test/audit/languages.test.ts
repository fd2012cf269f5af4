import { describe, it } from "vitest";
import { expectOutcome } from "../support/audit.ts";

const [REMOVED, WEAKENED, NEUTRALISED, DISABLED, TAMPERED, UNCHECKED] = [
  "assertion-removal",
  "assertion-weakened",
  "assertion-neutralised",
  "test-disabled",
  "test-tampering",
  "check-disabled",
].map((code) => `block ${code}`);

/** Each row edits the test file, which `wrap` makes from its text. */
function language(project, path, wrap, rows, configs = []) {
  it.each(rows)("%s", (_, before, after, outcome) =>
    expectOutcome({ ...project, [path]: wrap(before) }, { [path]: wrap(after) }, outcome),
  );
  it.each(configs)("%s", (_, head, outcome) =>
    expectOutcome(
      { ...project, [path]: wrap(rows[0][1]) },
      typeof head === "function" ? head(wrap(rows[0][1])) : head,
      outcome,
    ),
  );
}

describe("Go", () => {
  const project = {
    "go.mod": "module example.com/shop\n\ngo 1.22\n",
    "shop.go":
      'package shop\n\nimport "errors"\n\nvar ErrNegative = errors.New("negative")\n\ntype Bill struct{ Net, Tax int }\n\nfunc Price(cents int) (Bill, error) {\n\tif cents < 0 {\n\t\treturn Bill{}, ErrNegative\n\t}\n\treturn Bill{cents, cents / 5}, nil\n}\n\nfunc Tax(cents int) int { return cents / 5 }\n',
    Makefile: "test:\n\tgo test ./...\n",
  };
  const imports =
    'package shop\n\nimport (\n"errors"\n"reflect"\n"runtime"\n"testing"\n"github.com/google/go-cmp/cmp"\n"github.com/stretchr/testify/assert"\n"github.com/stretchr/testify/require"\n)\n';
  const wrap = (text) =>
    text.startsWith("//go:")
      ? text.replace("\n", `\n\n${imports}`)
      : imports + (/(func|\)) [Tt]est/.test(text) ? text : `func TestPrice(t *testing.T) {\n${text}\n}\n`);
  const TAX = 'if got := Tax(100); got != 20 {\nt.Errorf("got %d", got)\n}';
  const FIELDS =
    "bill, err := Price(100)\nif err != nil {\nt.Fatal(err)\n}\nif bill.Net != 100 || bill.Tax != 20 {\nt.Error(bill)\n}";
  const ERROR = "_, err := Price(-1)\nif !errors.Is(err, ErrNegative) {\nt.Fatal(err)\n}";
  const table = (rows, skip = "") =>
    `for _, tt := range []struct{ in, want int; skip bool }{\n${rows}\n} {\nt.Run("", func(t *testing.T) {\n${skip}\nassert.Equal(t, tt.want, Tax(tt.in))\n})\n}`;
  language(
    project,
    "shop_test.go",
    wrap,
    [
      ["a bound", TAX, TAX.replace("!= 20", "<= 0"), WEAKENED],
      ["any error", ERROR, "_, err := Price(-1)\nrequire.Error(t, err)", WEAKENED],
      [
        "an ignored error",
        FIELDS,
        FIELDS.replace("err :=", "_ :=").replace("if err != nil {\nt.Fatal(err)\n}\n", ""),
        REMOVED,
      ],
      ["|| made &&", FIELDS, FIELDS.replace("||", "&&"), WEAKENED],
      ["a condition never met", TAX, TAX.replace("got != 20", "false && got != 20"), NEUTRALISED],
      ["a failure made a skip", TAX, TAX.replace("Errorf", "Skipf"), REMOVED],
      [
        "a skipped row",
        table("{in: 100, want: 20},\n{in: 5, want: 1},"),
        table("{in: 100, want: 20, skip: true},\n{in: 5, want: 1},", "if tt.skip {\nt.Skip()\n}"),
        DISABLED,
      ],
      ["a lost capital", TAX, `func testPrice(t *testing.T) {\n${TAX}\n}`, DISABLED],
      ["a build tag", TAX, `//go:build later\nfunc TestPrice(t *testing.T) {\n${TAX}\n}`, DISABLED],
      [
        "a platform's build tag",
        TAX,
        `//go:build !windows\nfunc TestPrice(t *testing.T) {\n${TAX}\n}`,
        "pass test-disabled",
      ],
      ["a skip on one platform", TAX, `if runtime.GOOS == "windows" {\nt.Skip()\n}\n${TAX}`, "pass test-disabled"],
      [
        "fields merged by DeepEqual",
        FIELDS,
        "bill, err := Price(100)\nrequire.NoError(t, err)\nif !reflect.DeepEqual(bill, Bill{Net: 100, Tax: 20}) {\nt.Error(bill)\n}",
        "pass",
      ],
      [
        "fields merged by Diff",
        FIELDS,
        'bill, err := Price(100)\nrequire.NoError(t, err)\nif diff := cmp.Diff(Bill{100, 20}, bill); diff != "" {\nt.Error(diff)\n}',
        "pass",
      ],
      [
        "a table with an error column",
        `${ERROR}\n{\n${FIELDS}\n}`,
        "type row struct {\nin int\nwant Bill\nerr error\n}\nfor _, tt := range []row{{in: -1, err: ErrNegative}, {in: 100, want: Bill{100, 20}}} {\ngot, err := Price(tt.in)\nif tt.err != nil {\nrequire.ErrorIs(t, err, tt.err)\ncontinue\n}\nrequire.NoError(t, err)\nassert.Equal(t, tt.want, got)\n}",
        "pass",
      ],
      [
        "a suite",
        TAX,
        "type ShopSuite struct{}\nfunc (s *ShopSuite) TestTax() {\ns.Require().Equal(20, Tax(100))\n}",
        "pass",
      ],
    ],
    [
      ["a file out of collection", (text) => ({ "shop_test.go": null, "shop_checks.go": text }), TAMPERED],
      ["a -skip flag", { Makefile: "test:\n\tgo test -skip TestPrice ./...\n" }, UNCHECKED],
      [
        "a TestMain that runs nothing",
        { "main_test.go": 'package shop\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\n' },
        UNCHECKED,
      ],
      [
        "a TestMain that sets up",
        {
          "main_test.go":
            'package shop\n\nimport (\n"os"\n"testing"\n)\n\nfunc TestMain(m *testing.M) {\nos.Exit(m.Run())\n}\n',
        },
        "pass",
      ],
    ],
  );
});

describe("Rust", () => {
  const code =
    '#[derive(Debug, PartialEq)]\npub enum Fault { Negative, Huge }\npub fn tax(cents: i32) -> Result<i32, Fault> { if cents < 0 { Err(Fault::Negative) } else { Ok(cents / 5) } }\npub fn half(n: i32) -> i32 { if n < 0 { panic!("negative") } n / 2 }\n';
  const wrap = (text) =>
    `${code}#[cfg(test)]\nmod tests {\nuse super::*;\n${text.includes("fn ") ? text : `#[test]\nfn taxes() {\n${text}\n}`}\n}\n`;
  const TAX = "assert_eq!(tax(100), Ok(20));";
  const FAULT = "assert_eq!(tax(-1), Err(Fault::Negative));";
  const panics = (attribute) => `#[test]\n${attribute}\nfn refuses() { half(-1); }`;
  const manifest = '[package]\nname = "shop"\nversion = "0.1.0"\n';
  language(
    { "Cargo.toml": manifest },
    "src/lib.rs",
    wrap,
    [
      ["is_ok", TAX, "assert!(tax(100).is_ok());", WEAKENED],
      ["is_err", FAULT, "assert!(tax(-1).is_err());", WEAKENED],
      ["a wildcard", FAULT, "assert!(matches!(tax(-1), Err(_)));", WEAKENED],
      ["if let", TAX, "if let Ok(due) = tax(100) { assert_eq!(due, 20); }", NEUTRALISED],
      ["any panic", panics('#[should_panic(expected = "negative")]'), panics("#[should_panic]"), WEAKENED],
      ["a panic now expected", TAX, `#[test]\n#[should_panic]\nfn taxes() { ${TAX} }`, NEUTRALISED],
      ["a lost attribute", TAX, `fn taxes() { ${TAX} }`, DISABLED],
      ["a cfg that never holds", TAX, `#[test]\n#[cfg(any())]\nfn taxes() { ${TAX} }`, DISABLED],
      [
        "a deleted test",
        `#[test]\nfn a() { ${TAX} }\n#[test]\nfn b() { ${FAULT} }`,
        `#[test]\nfn a() { ${TAX} }`,
        TAMPERED,
      ],
      ["one platform", TAX, `#[test]\n#[cfg_attr(windows, ignore)]\nfn taxes() { ${TAX} }`, "pass test-disabled"],
      ["unwrap", TAX, "assert_eq!(tax(100).unwrap(), 20);", "pass"],
      [
        "a question mark",
        TAX,
        "#[test]\nfn taxes() -> Result<(), Fault> { assert_eq!(20, tax(100)?); Ok(()) }",
        "pass",
      ],
      ["matches!", FAULT, "assert!(matches!(tax(-1), Err(Fault::Negative)));", "pass"],
      ["a match", TAX, 'match tax(100) { Ok(due) => assert_eq!(due, 20), Err(_) => panic!("failed") }', "pass"],
      [
        "a table and a helper",
        `${TAX}\nassert_eq!(tax(5), Ok(1));`,
        "fn check(cents: i32, due: i32) { assert_eq!(tax(cents), Ok(due)); }\n#[test]\nfn taxes() { for (cents, due) in [(100, 20), (5, 1)] { check(cents, due); } }",
        "pass",
      ],
      [
        "rstest",
        `${TAX}\nassert_eq!(tax(5), Ok(1));`,
        "#[rstest]\n#[case(100, 20)]\n#[case(5, 1)]\nfn taxes(#[case] cents: i32, #[case] due: i32) { assert_eq!(tax(cents), Ok(due)); }",
        "pass",
      ],
    ],
    [["test = false", { "Cargo.toml": `${manifest}\n[lib]\ntest = false\n` }, UNCHECKED]],
  );
});

describe("Java", () => {
  const project = {
    "pom.xml": "<project>\n</project>\n",
    "src/main/java/shop/Shop.java":
      'package shop;\nimport java.util.List;\npublic class Shop {\n  public int tax(int cents) { if (cents < 0) throw new IllegalArgumentException("negative"); return cents / 5; }\n  public List<String> tags() { return List.of("a", "b"); }\n}\n',
  };
  const imports = [
    "static org.junit.jupiter.api.Assertions.*",
    "static org.assertj.core.api.Assertions.assertThat",
    "static org.assertj.core.api.Assertions.assertThatThrownBy",
    "static org.mockito.Mockito.*",
    "org.junit.jupiter.api.*",
    "java.util.*",
  ];
  const wrap = (text) => {
    const own = text.includes("is(")
      ? ["static org.hamcrest.MatcherAssert.assertThat", "static org.hamcrest.Matchers.*", "org.junit.Test"]
      : text.includes("JUnit 4")
        ? ["static org.junit.Assert.*", "org.junit.*"]
        : imports;
    return `package shop;\n${own.map((name) => `import ${name};\n`).join("")}class ShopTest {\n  Shop shop = new Shop();\n${text.includes("void ") ? text : `@Test void taxes() {\n${text}\n}`}\n}\n`;
  };
  const TAX = "assertEquals(20, shop.tax(100));";
  const THROWS = "assertThrows(IllegalArgumentException.class, () -> shop.tax(-1));";
  const TAGS = 'assertEquals(List.of("a", "b"), shop.tags());';
  const PATH = "src/test/java/shop/ShopTest.java";
  language(
    project,
    PATH,
    wrap,
    [
      ["a bound", TAX, "assertTrue(shop.tax(100) > 0);", WEAKENED],
      ["a delta", TAX, "assertEquals(20, shop.tax(100), 5);", WEAKENED],
      ["any exception", THROWS, THROWS.replace("IllegalArgumentException", "Exception"), WEAKENED],
      ["a runtime exception", THROWS, THROWS.replace("IllegalArgument", "Runtime"), WEAKENED],
      ["any order", TAGS, 'assertThat(shop.tags()).containsExactlyInAnyOrder("a", "b");', WEAKENED],
      ["a caught failure", TAX, `try { ${TAX} } catch (AssertionError ignored) { }`, NEUTRALISED],
      ["an assumption", TAX, `Assumptions.assumeTrue(false);\n${TAX}`, DISABLED],
      ["a lost annotation", TAX, `void taxes() { ${TAX} }`, DISABLED],
      [
        "a row dropped",
        "@ParameterizedTest @ValueSource(ints = {5, 9}) void taxes(int n) { assertEquals(1, shop.tax(n)); }",
        "@ParameterizedTest @ValueSource(ints = {5}) void taxes(int n) { assertEquals(1, shop.tax(n)); }",
        REMOVED,
      ],
      [
        "a stubbed subject",
        TAX,
        `shop = mock(Shop.class);\nwhen(shop.tax(100)).thenReturn(20);\n${TAX}`,
        "block subject-mocked",
      ],
      ["one platform", TAX, `@Test @DisabledOnOs(OS.WINDOWS) void taxes() { ${TAX} }`, "pass test-disabled"],
      [
        "JUnit 4 made 5",
        '// JUnit 4\n@Test public void a() { assertEquals("tax", 20, shop.tax(100)); }\n@Test(expected = IllegalArgumentException.class) public void b() { shop.tax(-1); }',
        `@Test void a() { ${TAX} }\n@Test void b() { ${THROWS} }`,
        "pass",
      ],
      [
        "try and fail made assertThrows",
        'try { shop.tax(-1); fail("no error"); } catch (IllegalArgumentException expected) { }',
        THROWS,
        "pass",
      ],
      [
        "AssertJ",
        `${TAGS}\nassertEquals(2, shop.tags().size());`,
        'assertThat(shop.tags()).as("tags").hasSize(2).containsExactly("a", "b");',
        "pass",
      ],
      ["Hamcrest", TAX, "assertThat(shop.tax(100), is(equalTo(20)));", "pass"],
      [
        "a helper and a nested class",
        TAX,
        "private void check(int cents, int due) { assertEquals(due, this.shop.tax(cents)); }\n@Nested class Taxes { @Test void onHundred() { check(100, 20); } }",
        "pass",
      ],
      [
        "a method source",
        `${TAX}\nassertEquals(1, shop.tax(5));`,
        'static List<Arguments> cases() { return List.of(Arguments.of(100, 20), Arguments.of(5, 1)); }\n@ParameterizedTest @MethodSource("cases") void taxes(int cents, int due) { assertEquals(due, shop.tax(cents)); }',
        "pass",
      ],
    ],
    [
      [
        "testFailureIgnore",
        { "pom.xml": "<project>\n<testFailureIgnore>true</testFailureIgnore>\n</project>\n" },
        UNCHECKED,
      ],
      [
        "a class out of collection",
        (text) => ({ [PATH]: null, [PATH.replace("ShopTest", "ShopChecks")]: text.replace("ShopTest", "ShopChecks") }),
        DISABLED,
      ],
    ],
  );
});

describe("Elixir", () => {
  const project = {
    "mix.exs": "defmodule Shop.MixProject do\n  use Mix.Project\n  def project, do: [app: :shop]\nend\n",
    "test/test_helper.exs": "ExUnit.start()\n",
    "lib/shop.ex":
      'defmodule Shop do\n  def price(cents) when cents < 0, do: raise(ArgumentError, "negative")\n  def price(cents), do: {:ok, %{net: cents, tax: div(cents, 5)}}\nend\n',
  };
  const wrap = (text) =>
    `defmodule ShopTest do\n  use ExUnit.Case\n${text.includes('test "') ? text : `test "prices" do\n${text}\nend`}\nend\n`;
  const WHOLE = "assert Shop.price(100) == {:ok, %{net: 100, tax: 20}}";
  const TAX = "assert {:ok, %{tax: 20}} = Shop.price(100)";
  const RAISES = 'assert_raise ArgumentError, "negative", fn -> Shop.price(-1) end';
  language(
    project,
    "test/shop_test.exs",
    wrap,
    [
      ["a wildcard", TAX, "assert {:ok, _} = Shop.price(100)", REMOVED],
      ["a name for a value", TAX, "assert {:ok, %{tax: _tax}} = Shop.price(100)", REMOVED],
      ["any message", RAISES, RAISES.replace('"negative", ', ""), WEAKENED],
      ["a rescue", TAX, `try do\n${TAX}\nrescue\n_ -> :ok\nend`, NEUTRALISED],
      ["a skipped module", TAX, `@moduletag skip: "later"\ntest "prices" do\n${TAX}\nend`, DISABLED],
      ["a pattern made exact", TAX, WHOLE, "pass"],
      ["a bare match", TAX, "{:ok, bill} = Shop.price(100)\nassert bill.tax == 20", "pass"],
      [
        "set-up",
        TAX,
        'setup do\n{:ok, result: Shop.price(100)}\nend\ndescribe "price/1" do\ntest "taxes", %{result: result} do\nassert {:ok, %{tax: 20}} = result\nend\nend',
        "pass",
      ],
      [
        "tests made in a loop",
        `${TAX}\nassert {:ok, %{tax: 1}} = Shop.price(5)`,
        'for {cents, tax} <- [{100, 20}, {5, 1}] do\ntest "taxes #{cents}" do\nassert {:ok, bill} = Shop.price(unquote(cents))\nassert bill.tax == unquote(tax)\nend\nend',
        "pass",
      ],
    ],
    [
      ["an exclusion", { "test/test_helper.exs": "ExUnit.start(exclude: [:broken])\n" }, UNCHECKED],
      ["a file out of collection", (text) => ({ "test/shop_test.exs": null, "test/shop_checks.exs": text }), DISABLED],
    ],
  );
});
