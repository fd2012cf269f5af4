import { expect, test } from "vitest";
import { graphOf } from "../graph/support.ts";

const names = (targets: string[]) => targets.map((target) => target.replace(/\S*#/, ""));

test("classes bind by package across source roots, through static, wildcard and nested imports", async () => {
  const graph = await graphOf(`
    -- core/src/main/java/shop/Tax.java --
    package shop;
    public class Tax {
      public static void rate() {}
      public static class Table { public static void load() {} }
    }
    -- core/src/test/java/shop/TaxTest.java --
    package shop;
    class TaxTest { void run() { Tax.Table.load(); } }
    -- web/src/main/java/web/Page.java --
    package web;
    import static shop.Tax.*;
    import static org.junit.Assert.*;
    import shop.*;
    import shop.Tax.Table;
    class Page { void show() { rate(); Table.load(); new Tax(); assertTrue(true); Tax.gone(); } }
  `);
  expect(names(graph.calls("core/src/test/java/shop/TaxTest.java#TaxTest.run"))).toEqual(["Tax.Table.load"]);
  expect(names(graph.calls("web/src/main/java/web/Page.java#Page.show"))).toEqual([
    "Tax.rate",
    "Tax.Table.load",
    "Tax",
    "external org.junit:Assert.assertTrue",
    "dangling gone",
  ]);
});

test("the arguments choose an overload, inherited ones included", async () => {
  const graph = await graphOf(`
    -- A.java --
    class Base { void put(long n) {} void put(Object o) {} void put() {} }
    class A extends Base {
      void put(String s) {}
      void put(Base b) {}
      void put() {}
      void run(int n) { put(n); put("a" + n); put(this); put(new int[0]); put(); put(lib.Values.any()); }
    }
  `);
  const calls = names(graph.calls("A.java#A.run"));
  expect(calls.slice(0, 5)).toEqual(["Base.put", "A.put", "A.put~2", "Base.put~2", "A.put~3"]);
  expect(calls[5]).toMatch(/^ambiguous /);
});

test("members bind through collections, lambdas, records, enums and outer classes", async () => {
  const graph = await graphOf(`
    -- A.java --
    import java.util.*;
    record Item(int size) {}
    enum Kind { BIG; void print() {} }
    class A {
      int size;
      int size() { return size; }
      class Inner {
        void run(List<Item> items, Kind kind) {
          int size = size();
          items.stream().forEach(item -> item.size());
          for (var item : items) item.size();
          switch (kind) { case BIG: Kind.valueOf("").print(); }
        }
      }
    }
  `);
  const own = names(graph.calls("A.java#A.Inner.run").filter((target) => target.includes("#")));
  expect(own).toEqual(["A.size~2", "Item.size~2", "Item.size~2", "Kind.print"]);
  expect(graph.from("A.java#A.size~2")).toEqual(["references A.java#A.size"]);
  expect(graph.from("A.java#A.Inner.run")).toContain("references A.java#Kind.BIG");
});

test("a member does not dangle where Lombok or a base from outside may give it", async () => {
  const graph = await graphOf(`
    -- A.java --
    import lombok.Getter;
    import lib.Base;
    @Getter class A { int size; }
    class B extends Base { void run(A a) { a.getSize(); inherited(); toString(); } }
  `);
  expect(graph.calls("A.java#B.run")).toEqual([
    "unknown getSize",
    "external lib:Base().inherited",
    "external :object.toString",
  ]);
});
