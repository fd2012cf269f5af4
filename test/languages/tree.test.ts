import { expect, test } from "vitest";
import { Extractor } from "../../src/languages/extract.ts";
import { Trait } from "../../src/languages/facts.ts";
import { partsOf } from "../../src/languages/walk.ts";

async function read(path: string, text: string) {
  const extractor = new Extractor();
  await extractor.prepare([path]);
  const source = extractor.source(path, Buffer.from(text));
  expect(source.facts.problem).toBeUndefined();
  return source;
}

/** A node as a short text: a name or a value, or its kind or operator with its parts. */
function show(node): string {
  if (node.kind === "name") return node.name;
  if (node.kind === "literal") return JSON.stringify(node.value);
  const head = node.operator ?? (node.kind === "member" || node.kind === "pair" ? `.${node.name}` : node.kind);
  return `${head}(${partsOf(node).filter(Boolean).map(show).join(" ")})`;
}

test("Go: literals are objects and lists, and build tags are comments", async () => {
  const { program, text } = await read(
    "a_test.go",
    '//go:build slow\n\npackage a\nvar rows = []Row{{name: "a"}, {"b"}}',
  );
  expect(show(program.body[0])).toBe('variable(rows list(list(Row) object(.name("a")) list("b")))');
  expect(program.comments.map(({ start, end }) => text.slice(start, end))).toEqual(["//go:build slow"]);
});

test("Rust: attributes are decorators, macros are calls, and the last expression returns", async () => {
  const { program, facts } = await read(
    "a.rs",
    `fn sign(n: i8) -> i8 { match n { 0 => 0, m if m > 0 => 1, _ => -1 } }
     #[cfg(test)] mod tests { #[test] #[should_panic(expected = "no")] fn fails() { assert_eq!(sign(2), 1); } }`,
  );
  const [sign, tests] = program.body;
  expect(show(sign.body)).toBe(
    "block(switch(n if(case(0) block(return(0))) if(case(variable(m) >(m 0)) block(return(1))) if(case() block(return(-1)))))",
  );
  expect(show(tests)).toBe(
    'type(attribute("cfg" "test") function(attribute("test") attribute("should_panic" .expected("no")) block(call(assert_eq! call(sign 2) 1))))',
  );
  expect(facts.symbols.filter(({ traits }) => traits & Trait.Test).map(({ name }) => name)).toEqual(["tests", "fails"]);
});

test("Java: annotations are decorators with their arguments", async () => {
  const { program } = await read(
    "A.java",
    'class A { @Test @CsvSource(value = {"1", "2"}) void run() { assert 1L > 0; } }',
  );
  expect(show(program.body[0].members[0])).toBe(
    'function(Test call(CsvSource .value(list("1" "2"))) primitive("none") block(assert(>(1 0))))',
  );
});

test("Elixir: a test is a call with a function, and clauses are a switch", async () => {
  const { program } = await read(
    "a_test.exs",
    `defmodule A do
       def mean([]), do: 0
       def mean(all), do: all |> sum()
       @tag :skip
       test "adds", %{cart: cart} do
         assert {:ok, 1} = run(cart)
       end
     end`,
  );
  expect(program.body[0].members.map(show)).toEqual([
    "function(parameter($1) block(switch($1 if(case(list()) block(return(0))) if(case(variable(all)) block(return(call(sum all)))))))",
    '@tag(":skip")',
    'call(test "adds" function(parameter(map(.(":cart" cart))) block(call(assert variable(tuple(":ok" 1) call(run cart))))))',
  ]);
});
