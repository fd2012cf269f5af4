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
