import { expect, test } from "vitest";
import { graphOf } from "../graph/support.ts";

const names = (targets: string[]) => targets.map((target) => target.replace(/\S*#/, ""));

test("calls bind through nested modules, lexical aliases and imports, pipes, captures and defaults", async () => {
  const graph = await graphOf(`
    -- apps/shop/lib/shop.ex --
    defmodule Shop do
      defmodule Tax do
        def rate(0), do: 0
        def rate(price), do: price
        def rate(price, region, year \\\\ 2000), do: {price, region, year}
      end
      defdelegate vat(price), to: Tax, as: :rate
    end
    -- apps/web/lib/web.ex --
    defmodule Web do
      def one(price) do
        alias Shop.{Tax}
        import Shop, only: [vat: 1]
        price |> Tax.rate(:eu) |> vat()
        Enum.map([], &Tax.rate/1)
        Tax.rate()
      end
      def two, do: Tax.rate(1)
    end
  `);
  expect(names(graph.calls("apps/shop/lib/shop.ex#Shop.vat"))).toEqual(["Shop.Tax.rate"]);
  expect(names(graph.calls("apps/web/lib/web.ex#Web.one"))).toEqual([
    "Shop.vat",
    "Shop.Tax.rate~2",
    "external Enum:map",
    "Shop.Tax.rate",
    "dangling rate",
  ]);
  expect(graph.calls("apps/web/lib/web.ex#Web.two")).toEqual(["external Tax:rate"]);
});

test("attributes, struct fields and what `use` imports are references, and a variable hides no function", async () => {
  const graph = await graphOf(`
    -- lib/a.ex --
    defmodule Helpers do
      defstruct [:id]
      def conn, do: 1
      defmacro __using__(_), do: quote(do: import(Helpers))
    end
    defmodule A do
      use Helpers
      @limit 3
      def run(conn), do: {conn, conn(), %Helpers{id: @limit}, :ets.new(:a, [])}
    end
  `);
  expect(graph.from("lib/a.ex#A.run").map((edge) => edge.replace("lib/a.ex#", ""))).toEqual([
    "calls Helpers.conn",
    "instantiates Helpers",
    "accesses-property Helpers.id",
    "references A.@limit",
    "references external ets",
    "calls external ets:new",
  ]);
});

test("a module under the project's name dangles, unless a dependency has it", async () => {
  const graph = await graphOf(`
    -- mix.exs --
    defmodule Shop.MixProject do
      def deps, do: [{:shop_crypto, "~> 1.0"}]
    end
    -- lib/repo.ex --
    defmodule Shop.Repo do
      use Ecto.Repo
      def run, do: {Shop.Gone.run(), Shop.Crypto.sign(), Shop.Repo.all()}
    end
  `);
  expect(graph.dangling).toEqual(["Shop.Gone"]);
});

test("a helper inside `describe` belongs to the module", async () => {
  const graph = await graphOf(`
    -- test/a_test.exs --
    defmodule ATest do
      use ExUnit.Case
      describe "a" do
        defp helper, do: 1
      end
      test "b" do
        assert helper()
      end
    end
  `);
  expect(names(graph.calls("test/a_test.exs#ATest"))).toEqual([
    "external :describe",
    "external :test",
    "external :assert",
    "ATest.helper",
  ]);
});
