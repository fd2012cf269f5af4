import { expect, test } from "vitest";
import { graphOf } from "./support.ts";

test("members bind through declared types, constructors, results, bases and collections", async () => {
  const graph = await graphOf(`
    -- model.ts --
    export class Base { save() { return this; } }
    export class User extends Base { greet() {} }
    export class Robot { greet() {} }
    export const load = async () => [new User()];
    -- app.ts --
    import { User as Person, Robot, load } from "./model";
    export async function run(robot: Robot, byId: Map<string, Person>) {
      robot.greet();
      new Person().save().greet();
      for (const user of await load()) user.greet();
      byId.get("a")?.greet();
    }
  `);
  const greetings = graph.calls("app.ts#run").filter((target) => target.endsWith("greet"));
  expect(greetings).toEqual(["Robot", "User", "User", "User"].map((type) => `model.ts#${type}.greet`));
  expect(graph.calls("app.ts#run")).toContain("model.ts#Base.save");
});

test("a callback's parameters have the types that its position declares", async () => {
  const graph = await graphOf(`
    -- web.ts --
    export interface Context<B> { text(): string; body: B }
    export class App { get<B>(path: string, handler: (c: Context<B>) => unknown) {} }
    export interface Payload { user_id: number }
    -- app.ts --
    import * as web from "./web";
    new web.App().get<web.Payload>("/", (c) => c.text() + c.body.user_id);
  `);
  expect(graph.from("app.ts")).toEqual(
    expect.arrayContaining(["calls web.ts#Context.text", "accesses-property web.ts#Payload.user_id"]),
  );
});

test("a member of a union is ambiguous, and one of an untyped value unknown", async () => {
  const graph = await graphOf(`
    -- a.ts --
    class Cat { feed() {} }
    class Dog { feed() {} }
    function run(pet: Cat | Dog, other) { pet.feed(); other.feed(); }
  `);
  expect(graph.calls("a.ts#run")).toEqual(["ambiguous a.ts#Cat.feed", "unknown feed"]);
});

test("a member that a written type lacks dangles", async () => {
  const graph = await graphOf(`
    -- a.ts --
    interface User { id: number }
    class Store { all(): User[] { return []; } }
    function run(user: User, store: Store) { user.mail; store.none(); store.all().map((one) => one.age); }
  `);
  expect(graph.dangling).toEqual(["mail", "none", "age"]);
});

test.each(
  Object.entries({
    "a subtype declares it": "interface A { a: 1 }\ninterface B extends A { x: 1 }\n(a: A) => isB(a) && a.x;",
    "a key is computed": "enum K { X = 'x' }\ninterface A { [K.X]: 1 }\n(a: A) => a.x;",
    "an enum is a string": "enum K { X = 'x' }\n(k: K) => k.startsWith('x');",
    "parts of a union differ in their arguments":
      "interface Box<T> { v: T }\ntype U = Box<{ a: 1 }> | Box<{ x: 1 }>;\n(u: U) => u.v.x;",
    "`this` is an intersection": "interface A { me(): this }\ninterface B { x: 1 }\n(v: A & B) => v.me().x;",
    "a variable shares a namespace's name": "namespace N { export type T = 1 }\nconst N = { x: 1 };\nN.x;",
    "a mapped type changes the members":
      "interface A { a: { b: 1 } }\ntype M<T> = { [K in keyof T]: { x: 1 } };\n(m: M<A>) => m.a.x;",
    "a type argument was inferred": "declare function pick<T>(a: T, b: T): T;\nclass A { a = 1 }\npick(new A(), z).x;",
  }),
)("a member does not dangle where %s", async (_, code) => {
  const graph = await graphOf({ "a.ts": code });
  expect(graph.unchecked).toEqual([]);
  expect(graph.dangling).toEqual([]);
});

test("a module augmentation may add a member", async () => {
  const graph = await graphOf(`
    -- app.ts --
    export interface Config { port: number }
    export const read = (config: Config) => [config.theme, config.colour];
    -- theme.ts --
    declare module "./app" { interface Config { theme: string } }
  `);
  expect(graph.dangling).toEqual(["colour"]);
});
