import { expect, test } from "vitest";
import { graphOf } from "../graph/support.ts";

test("every go.mod is a module, and the longest path wins", async () => {
  const graph = await graphOf(`
    -- go.mod --
    module example.com/shop
    -- tools/tax/rate.go --
    package tax
    func Rate() {}
    -- nested/go.mod --
    module example.com/shop/tools
    -- nested/tax/rate.go --
    package tax
    func Rate() {}
    -- main.go --
    package main
    import (
      "fmt"
      "example.com/shop/tools/tax"
      "example.com/shop/gone"
      yaml "example.org/go-yaml"
    )
    func main() { tax.Rate(); fmt.Println(); yaml.Load(); gone.Run() }
  `);
  expect(graph.calls("main.go#main")).toEqual([
    "nested/tax/rate.go#Rate",
    "external fmt:Println",
    "external example.org/go-yaml:Load",
    "unknown Run",
  ]);
  expect(graph.from("main.go")).toContain("imports nested/tax/rate.go");
  expect(graph.dangling).toContain("example.com/shop/gone");
});

test("go.work chooses between two modules of one path", async () => {
  const tax = (folder) => ({
    [`${folder}/go.mod`]: "module example.com/tax",
    [`${folder}/tax.go`]: "package tax\nfunc Rate() {}",
  });
  const graph = await graphOf({
    ...tax("archive"),
    ...tax("current"),
    "go.work": "go 1.22\nuse (\n\t./app // the service\n\t./current\n)",
    "app/go.mod": "module example.com/app",
    "app/main.go": 'package main\nimport "example.com/tax"\nfunc main() { tax.Rate() }',
  });
  expect(graph.calls("app/main.go#main")).toEqual(["current/tax.go#Rate"]);
});

test("methods bind through receivers, fields, embedding, results and ranges, across a package's files", async () => {
  const graph = await graphOf(`
    -- types.go --
    package shop
    type Store struct { Logger; items map[string]*Item }
    type Logger struct{}
    type Item struct { Price int }
    type Service struct { store *Store }
    func (l Logger) Log() {}
    -- store.go --
    package shop
    func (s *Store) Find() (*Item, error) { return nil, nil }
    func (i Item) Total() int { return i.Price }
    -- service.go --
    package shop
    func (s *Service) Run() {
      s.store.Log()
      item, _ := s.store.Find()
      item.Total()
      for _, item := range s.store.items { item.Total() }
      s.store.Gone()
    }
  `);
  const total = "store.go#Item.Total";
  expect(graph.calls("service.go#Service.Run")).toEqual([
    "types.go#Logger.Log",
    "store.go#Store.Find",
    total,
    total,
    "dangling Gone",
  ]);
});

test("a type implements the interfaces whose methods it has", async () => {
  const graph = await graphOf(`
    -- a/a.go --
    package a
    type Saver interface { Save(name string); Close() }
    -- b/b.go --
    package b
    type Disk struct{}
    func (Disk) Save(name string) {}
    type Half struct{}
    func (Half) Save(name string) {}
    -- b/close.go --
    package b
    func (Disk) Close() {}
  `);
  const implemented = graph.edges.filter(({ kind }) => kind === "implements");
  expect(implemented.map(({ from, to, resolution }) => [from, to, resolution])).toEqual([
    ["b/b.go#Disk", "a/a.go#Saver", "inferred"],
  ]);
});

test("the rows of a table name its fields, and a name in two builds is ambiguous", async () => {
  const graph = await graphOf(`
    -- open_linux.go --
    package shop
    func open() {}
    -- open_windows.go --
    package shop
    func open() {}
    -- a_test.go --
    package shop
    func TestA() {
      for _, row := range []struct{ want int }{{want: 1}} { open(); _ = row.want }
    }
  `);
  const want = "accesses-property a_test.go#TestA.want";
  expect(graph.from("a_test.go#TestA")).toEqual([want, "calls ambiguous open_linux.go#open", want]);
});

test("a variable hides a package only after its declaration, and new takes a value", async () => {
  const graph = await graphOf(`
    -- a.go --
    package shop
    import "net/url"
    func one() int { return 1 }
    func run(rows [][]int, i int) { url := url.Parse(); url.Query(); _ = new(one()); _ = rows[i][i] }
  `);
  expect(graph.calls("a.go#run")).toEqual([
    "external net/url:Parse",
    "external net/url:Parse().Query",
    "external :new",
    "a.go#one",
  ]);
  expect(graph.dangling).toEqual([]);
});
