import { expect, test } from "vitest";
import { rust } from "../../src/languages/rust/index.ts";
import { graphOf } from "../graph/support.ts";

test("paths bind through mod, use, pub use, globs and a workspace's crates", async () => {
  const graph = await graphOf(`
    -- Cargo.toml --
    [workspace.dependencies]
    shop-tax = { path = "tax" }
    -- tax/Cargo.toml --
    [package]
    name = "shop-tax"
    -- tax/src/lib.rs --
    mod rates;
    pub use rates::{low::*, high as top};
    -- tax/src/rates/mod.rs --
    pub mod low;
    pub fn high() {}
    -- tax/src/rates/low.rs --
    pub fn zero() { super::high(); crate::top(); }
    -- app/Cargo.toml --
    [package]
    name = "app"
    -- app/src/main.rs --
    use shop_tax::{self as tax, top};
    fn main() { top(); tax::zero(); shop_tax::zero(); serde_json::to_string(); tax::gone(); }
    #[cfg(test)]
    mod tests {
        use super::*;
        fn run() { main(); super::top(); }
    }
  `);
  const [high, zero] = ["tax/src/rates/mod.rs#high", "tax/src/rates/low.rs#zero"];
  expect(graph.calls(zero)).toEqual([high, high]);
  expect(graph.calls("app/src/main.rs#main")).toEqual([
    high,
    zero,
    zero,
    "external serde_json:to_string",
    "dangling gone",
  ]);
  expect(graph.calls("app/src/main.rs#tests.run")).toEqual(["app/src/main.rs#main", high]);
});

test("methods bind through impl blocks, traits, generics, wrappers and patterns", async () => {
  const graph = await graphOf(`
    -- src/lib.rs --
    mod more;
    pub trait Priced { fn price(&self) {} }
    pub struct Item { size: u8 }
    pub struct Shelf<T>(T);
    impl Item { fn new() -> Option<Self> { None } fn size(&self) {} }
    impl<U> Shelf<U> { fn first(&self) -> &U { &self.0 } }
    fn run(shelf: Shelf<Item>, boxed: Box<Item>, any: &impl Priced) -> Option<u8> {
        shelf.first().label();
        boxed.price();
        any.price();
        let item = Item::new();
        if let Some(item) = item { item.size(); }
        Some(item?.size)
    }
    -- src/more.rs --
    impl super::Priced for crate::Item {}
    impl crate::Item { pub fn label(&self) {} }
  `);
  const own = graph.calls("src/lib.rs#run").map((target) => target.replace("src/lib.rs#", ""));
  expect(own).toEqual([
    "Shelf.first",
    "src/more.rs#Item.label",
    "Priced.price",
    "Priced.price",
    "Item.new",
    "Item.size~2",
    "external :Option.Some",
  ]);
  expect(graph.from("src/lib.rs#run")).toContain("accesses-property src/lib.rs#Item.size");
});

test("calls inside macro arguments and macro bodies are references", async () => {
  const graph = await graphOf(`
    -- src/lib.rs --
    #[macro_use]
    mod macros;
    use log::info;
    pub fn total() -> u8 { 1 }
    fn run() { assert_eq!(total(), 1); info!(target: "a", "{}", total()); twice!(biased; 1); }
    -- src/macros.rs --
    macro_rules! twice { ($a:expr) => { $crate::total() }; }
  `);
  const total = "src/lib.rs#total";
  expect(graph.calls("src/lib.rs#run")).toEqual([
    "external :assert_eq!",
    total,
    "external log:info!",
    total,
    "src/macros.rs#twice!",
  ]);
  expect(graph.calls("src/macros.rs#twice!")).toEqual([total]);
  expect(graph.dangling).toEqual([]);
});

test("a method dangles, unless a derive, a macro or a trait from outside may give it", async () => {
  const graph = await graphOf(`
    -- src/lib.rs --
    #[derive(Clone, Debug)] struct Plain;
    #[derive(Parser)] struct Derived;
    struct Reader;
    impl std::io::Read for Reader {}
    impl std::fmt::Display for Plain {}
    macro_rules! add { () => { impl Plain { fn added(&self) {} } } }
    getters!(named -> u8);
    fn run(a: Plain, b: Derived, c: Reader) { a.clone(); a.named(); a.added(); a.gone(); b.parse(); c.read_exact(); }
  `);
  expect(graph.dangling).toEqual(["gone"]);
});

test("a trait in scope may add its method to a type from outside", async () => {
  const graph = await graphOf(`
    -- src/lib.rs --
    mod near; mod far;
    pub trait Money { fn cents(&self); }
    -- src/near.rs --
    use crate::Money;
    fn run(price: f64) { price.cents(); price.abs(); }
    -- src/far.rs --
    fn run(price: f64) { price.cents(); }
  `);
  expect(graph.calls("src/near.rs#run")).toEqual(["inferred src/lib.rs#Money.cents", "external :f64.abs"]);
  expect(graph.calls("src/far.rs#run")).toEqual(["external :f64.cents"]);
});

test("a module is one unit with all under it, and the crate's root encloses it", () => {
  const units = ["src/a.rs", "src/a/b.rs", "src/c/mod.rs", "src/lib.rs"].map((path) => rust.moduleOf(path));
  expect(units).toEqual(["src/a", "src/a", "src/c", "src/lib"]);
  expect([rust.encloses("src/lib.rs", "src/a.rs"), rust.encloses("src/a.rs", "src/c/mod.rs")]).toEqual([true, false]);
});
