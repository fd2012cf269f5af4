/** Small projects in which each file has several versions that differ in what other files can see of it. */
export const VARIANTS: Record<string, Record<string, string[]>> = {
  TypeScript: {
    "tsconfig.json": ["lib", "alt"].map((to) => `{ "compilerOptions": { "paths": { "@/*": ["./${to}/*"] } } }`),
    "lib/package.json": ['{ "name": "lib", "main": "dist/index.js" }', '{ "name": "lib", "main": "user.ts" }', "{"],
    "lib/base.ts": [
      "export class Base { save() { return this; } }",
      "export class Base { id = 1; save() { return new Other(); } }\nexport class Other { greet() {} }",
      'import { User } from "./user";\nexport class Base extends User { save() {} }',
      "\n\nexport interface Base { save(): Base; greet(): void }",
    ],
    "lib/user.ts": [
      'import { Base } from "./base";\nexport class User extends Base { greet() {} }\nexport const make = () => new User();',
      'import { Base } from "./index";\nexport class User extends Base {}\nexport const make = () => new Base();',
      'import { again } from "../app";\nexport class User { greet() {} }\nexport const make = () => again();',
      "export class User {",
    ],
    "lib/index.ts": [
      'export * from "./base";\nexport * from "./user";',
      'export { Base as User, Base } from "./base";\nexport { make } from "./user";',
      'export * from "../app";\nexport * from "../alt/user";',
    ],
    "alt/user.ts": [
      'export * from "../lib";\nexport class User { greet() {} }',
      "export function make<T>(a?: T): T {}",
    ],
    "lib/user.js": ["exports.make = () => ({ greet() {} });"],
    "app.ts": [
      'import { make, User } from "lib";\nexport const again = () => make().save();\nnew User().save().greet();',
      'import * as lib from "@/user";\nexport * from "./lib";\nexport const again = () => lib.make();\nagain().greet();',
    ],
    "main.ts": ['import { again, User } from "./app";\nagain().greet();\n(user: User) => user.save().id;'],
  },
  Go: {
    "go.mod": [
      "module example.com/shop",
      "module example.com/other",
      "module example.com/shop\nreplace example.com/tax => ./vat",
    ],
    "go.work": ["use ./vat", "use (\n\t.\n\t./tax\n)"],
    "tax/go.mod": ["module example.com/tax", "module example.com/shop/cart"],
    "tax/tax.go": [
      "package tax\ntype Saver interface { Save() }\nfunc Rate() {}",
      "package tax\ntype Saver interface { Save(int) }",
    ],
    "vat/go.mod": ["module example.com/tax"],
    "vat/vat.go": ["package tax\nfunc Rate() {}\ntype Saver interface { Greet(); Save() }"],
    "cart/user.go": [
      "package cart\ntype User struct { Base }\nfunc Make() *User { return nil }",
      "package cart\ntype User struct { base Base }\nfunc (u User) Save() {}\nfunc Make() Base { return Base{} }",
      "package cart\ntype User = Base",
      "package cart\nfunc (",
    ],
    "cart/base.go": [
      "package cart\ntype Base struct{}\nfunc (b Base) Save() {}",
      "package cart\ntype Base struct { *User }\nfunc Make() {}",
    ],
    "cart/more.go": [
      "package cart\nfunc (u *User) Greet() { u.Save() }",
      "package cart\nfunc (b Base) Greet() { Make().Save() }",
    ],
    "main.go": [
      'package main\nimport ("example.com/shop/cart"\n"example.com/tax")\nfunc main() { cart.Make().Greet(); cart.Make().Save(); tax.Rate() }',
    ],
  },
  Rust: {
    "Cargo.toml": [
      '[package]\nname = "shop"',
      '[package]\nname = "shop"\n[lib]\npath = "src/user.rs"',
      '[package]\nname = "other"',
    ],
    "src/lib.rs": [
      "mod more; pub mod user; pub use user::*;\npub trait Save { fn save(&self) {} }",
      "pub mod user; pub use user::User; pub trait Save {}",
      "mod more; pub mod user { pub use crate::more::*; pub struct User; }",
    ],
    "src/user.rs": [
      "pub struct User;\npub fn make() -> User { User }\nimpl crate::Save for User {}",
      "mod more; pub use super::*; pub struct User; impl User { fn save(&self) {} }",
      "pub struct {",
    ],
    "src/user/more.rs": ["impl super::User { pub fn greet(&self) { log!(); } }"],
    "src/more.rs": [
      "use crate::user::User;\nimpl User { pub fn greet(&self) { self.save() } }\nmacro_rules! log { () => {} }",
      "pub struct User; impl User { fn greet(&self) {} }\npub fn make() -> Option<User> { None }",
    ],
    "tests/all.rs": ["use shop::*;\nfn run(user: user::User) { make().greet(); user.save(); user.greet(); log!(); }"],
  },
  Java: {
    "a/Base.java": [
      "package shop; public class Base { void save() {} void save(int n) {} }",
      "package shop; public class Base extends User { static class Part {} void save(String s) {} }",
      "package other; public interface Base { void save(long n); }",
    ],
    "a/User.java": [
      "package shop; public class User extends Base { public static User make() { return null; } }",
      "package shop; import other.*; public class User implements Base { void save() {} static Base make() {} }",
      "package shop; class {",
    ],
    "b/User.java": ["package other; class User {} class Part {}", "package shop; class User { void save(int n) {} }"],
    "b/Main.java": [
      "package app; import shop.*; import static shop.User.*; class Main { void run() { make().save(1); new User().save(); } }",
      "package shop; class Main extends User { Part part; void run() { save(); save(1); } }",
    ],
  },
  Elixir: {
    "mix.exs": ["", ":shop_tax", ":other"].map(
      (name) => `defmodule Shop.MixProject do\n def deps, do: [{${name}}]\nend`,
    ),
    "lib/user.ex": [
      "defmodule Shop.User do\n defstruct [:id]\n def make(a \\\\ 1), do: a\nend",
      "defmodule Shop do\n defmodule User do\n def make(a, b), do: a + b\n end\nend",
      "defmodule Shop.User do\n use Shop.Base\nend",
      "defmodule (",
    ],
    "lib/base.ex": [
      "defmodule Shop.Base do\n defmacro __using__(_), do: quote(do: import(Shop.User))\nend",
      "defmodule Shop.Base do\n defmacro __using__(_), do: quote(do: import(Shop.Tax))\nend",
    ],
    "lib/tax.ex": ["defmodule Shop.Tax do\n def make, do: 1\nend", "defmodule Shop.User do\n def make, do: 2\nend"],
    "lib/app.ex": [
      "defmodule App do\n use Shop.Base\n alias Shop.User\n def run, do: {make(), User.make(1), %User{id: 1}, Shop.Tax.make()}\nend",
    ],
  },
  Python: {
    "src/shop/__init__.py": ["from .user import *", "from .base import Base as User\nfrom .user import make", ""],
    "src/shop/base.py": [
      "class Base:\n  def save(self): return self",
      "class Base:\n  def __init__(self): self.id = 1\n  def greet(self): ...",
      "from .user import User\nclass Base(User):\n  def save(self) -> User: ...",
    ],
    "src/shop/user.py": [
      "from .base import Base\nclass User(Base):\n  def greet(self): ...\ndef make(): return User()",
      "from .base import *\n__all__ = ['make']\nclass User: ...\ndef make(): return Base()",
      "from app import again\ndef make(): return again()",
      "def make(:",
    ],
    "src/shop/user/__init__.py": ["class User:\n  id: int\nmake = User"],
    "shop.py": ["def make(): ..."],
    "app.py": ["import shop\ndef again(): return shop.make().save()\nshop.User().greet()", "from shop.user import *"],
    "tests/conftest.py": [
      "import pytest, shop\n@pytest.fixture\ndef user(): return shop.make()",
      "import pytest, app\n@pytest.fixture(name='user')\ndef other(): yield app.again()",
    ],
    "tests/test_user.py": ["def test_user(user):\n  user.greet()\n  user.save().id"],
  },
};
