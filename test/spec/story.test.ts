import { expect, it } from "vitest";
import { LANGUAGES } from "../../src/languages/registry.ts";
import { FRAMEWORKS } from "../../src/testing/frameworks/index.ts";
import { repository } from "../support/repository.ts";
import { ADR, FEES, lastLine, SPEC, spec } from "./support.ts";

/** `TAG` marks the place of the tag. Each language has a function, and a private helper behind it that holds `< 10`. */
const STORIES = [
  {
    tags: ["// @spec fees.grace", "/** @spec fees.grace */"],
    source: [
      "src/fees.ts",
      "const isFree = (minutes: number) => minutes < 10;\n\nexport function fee(minutes: number) {\n  return isFree(minutes) ? 0 : 3;\n}\n",
    ],
    test: [
      "src/fees.test.ts",
      'import { expect, it } from "vitest";\nimport { fee } from "./fees";\n\nTAG\nit("is free", () => {\n  expect(fee(4)).toBe(0);\n});\n',
    ],
  },
  {
    tags: ["# @spec fees.grace", '@pytest.mark.spec("fees.grace")'],
    source: [
      "fees.py",
      "def _is_free(minutes):\n    return minutes < 10\n\n\ndef fee(minutes):\n    return 0 if _is_free(minutes) else 3\n",
    ],
    test: [
      "tests/test_fees.py",
      "import pytest\nfrom fees import fee\n\n\nTAG\ndef test_is_free():\n    assert fee(4) == 0\n",
    ],
  },
  {
    tags: ["// @spec fees.grace"],
    files: { "go.mod": "module example.com/parking\n\ngo 1.22\n" },
    source: [
      "fees.go",
      "package parking\n\nfunc isFree(minutes int) bool {\n\treturn minutes < 10\n}\n\nfunc Fee(minutes int) int {\n\tif isFree(minutes) {\n\t\treturn 0\n\t}\n\treturn 3\n}\n",
    ],
    test: [
      "fees_test.go",
      'package parking\n\nimport "testing"\n\nTAG\nfunc TestIsFree(t *testing.T) {\n\tif Fee(4) != 0 {\n\t\tt.Fatal("charged")\n\t}\n}\n',
    ],
  },
  {
    tags: ["// @spec fees.grace"],
    files: { "Cargo.toml": '[package]\nname = "parking"\nversion = "0.1.0"\nedition = "2021"\n' },
    source: [
      "src/lib.rs",
      "fn is_free(minutes: u32) -> bool {\n    minutes < 10\n}\n\npub fn fee(minutes: u32) -> u32 {\n    if is_free(minutes) { 0 } else { 3 }\n}\n\n#[cfg(test)]\nmod tests;\n",
    ],
    test: ["src/tests.rs", "use super::*;\n\nTAG\n#[test]\nfn starts_free() {\n    assert_eq!(fee(4), 0);\n}\n"],
  },
  {
    tags: ["// @spec fees.grace", '@Tag("spec:fees.grace")'],
    source: [
      "src/main/java/parking/Fees.java",
      "package parking;\n\npublic class Fees {\n  private static boolean isFree(int minutes) {\n    return minutes < 10;\n  }\n\n  public static int fee(int minutes) {\n    return isFree(minutes) ? 0 : 3;\n  }\n}\n",
    ],
    test: [
      "src/test/java/parking/FeesTest.java",
      "package parking;\n\nimport static org.junit.jupiter.api.Assertions.assertEquals;\n\nimport org.junit.jupiter.api.Tag;\nimport org.junit.jupiter.api.Test;\n\nclass FeesTest {\n  TAG\n  @Test\n  void isFree() {\n    assertEquals(0, Fees.fee(4));\n  }\n}\n",
    ],
  },
  {
    tags: [
      "# @spec fees.grace",
      '@tag spec: "fees.grace"',
      '@describetag spec: "fees.grace"',
      '@moduletag spec: ["fees.grace"]',
    ],
    source: [
      "lib/fees.ex",
      "defmodule Parking.Fees do\n  def fee(minutes), do: if(free?(minutes), do: 0, else: 3)\n\n  defp free?(minutes), do: minutes < 10\nend\n",
    ],
    test: [
      "test/fees_test.exs",
      'defmodule Parking.FeesTest do\n  use ExUnit.Case\n  alias Parking.Fees\n\n  describe "fee" do\n    TAG\n    test "is free" do\n      assert Fees.fee(4) == 0\n    end\n  end\nend\n',
    ],
  },
];

/** A row runs as soon as its language's tests can be read. */
function isReadable(path: string) {
  return LANGUAGES.some(({ name, extensions }) => name in FRAMEWORKS && extensions.some((end) => path.endsWith(end)));
}

for (const { tags, files, source, test } of STORIES) {
  it.runIf(isReadable(test[0])).each(tags)(
    `${test[0]}: %s ties a requirement to the code, until it is edited`,
    (tag) => {
      const repo = repository({
        ...files,
        [SPEC]: spec("fees", { "fees.grace": "Ten minutes shall be free." }, "decisions: [fees.pricing]"),
        [ADR]: FEES[ADR],
        [source[0]]: source[1],
        [test[0]]: test[1].replace("TAG", ""),
      });
      const run = () => repo.holdfast("spec", "check", "--base", "HEAD");
      expect(run().stdout).toContain("derived/unanchored_subject");

      repo.commit({ [test[0]]: test[1].replace("TAG", tag) });
      expect(run()).toMatchObject({ status: 0, stderr: "" });

      repo.edit(source[0], "< 10", "< 5");
      const blocked = run();
      expect(blocked.stdout).toMatch(`[ERROR] fees derived/drift ${source[0]} :: `);
      expect(blocked.stdout).toMatch(/At risk: fees\.grace\. Chain: .* → .*fee.* → .*free/i);
      expect([blocked.status, lastLine(blocked.stdout)]).toEqual([
        1,
        "spec.check result=fail tier=branch errors=1 warnings=0",
      ]);
      expect(repo.holdfast("gate", "--base", "HEAD").status).toBe(1);

      repo.edit(SPEC, "Ten minutes", "Five minutes");
      expect(lastLine(run().stdout)).toBe("spec.check result=pass");
      expect(repo.holdfast("gate", "--base", "HEAD").status).toBe(0);
    },
  );
}
