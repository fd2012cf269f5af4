import { expect, test } from "vitest";
import { graphOf } from "./support.ts";

test("relative, star and re-exported imports reach the declaration", async () => {
  const graph = await graphOf(`
    -- src/shop/__init__.py --
    from .tax import *
    from .tax import net as price
    -- src/shop/tax.py --
    __all__ = ["gross"]
    def gross(): ...
    def net(): ...
    -- src/shop/web/views.py --
    from .. import tax
    tax.net()
    -- tests/test_shop.py --
    import shop
    shop.gross(); shop.price(); shop.net()
  `);
  expect(graph.calls("src/shop/web/views.py")).toEqual(["src/shop/tax.py#net"]);
  expect(graph.calls("tests/test_shop.py")).toEqual(["src/shop/tax.py#gross", "src/shop/tax.py#net", "dangling net"]);
});

test("nested roots and folders without __init__.py are found", async () => {
  const graph = await graphOf(`
    -- backend/app/services/mail.py --
    def send(): ...
    -- backend/app/api/users.py --
    import app.services.mail
    from app.services.mail import send
    import requests
    app.services.mail.send(); send(); requests.get()
  `);
  const send = "backend/app/services/mail.py#send";
  expect(graph.calls("backend/app/api/users.py")).toEqual([send, send, "external requests:get"]);
});

test("members bind through annotations, constructors, results, bases, fields and decorators", async () => {
  const graph = await graphOf(`
    -- model.py --
    class Base:
        def save(self): ...
    class UserPayload(Base):
        user_id: int
    class Group:
        def __init__(self):
            self.owner = UserPayload()
        def command(self): ...
    def group(function) -> Group: ...
    -- app.py --
    import typing as t
    from model import group
    if t.TYPE_CHECKING:
        from model import UserPayload as Payload
    @group
    def cli(): ...
    def run(payload: "t.Optional[Payload]"):
        cli.command()
        cli.owner.save()
        return payload.user_id
  `);
  expect(graph.calls("app.py#run")).toEqual(["model.py#Group.command", "model.py#Base.save"]);
  expect(graph.from("app.py#run")).toContain("accesses-property model.py#UserPayload.user_id");
});

test("a fixture comes from the nearest conftest.py, and gives its value's type", async () => {
  const graph = await graphOf(`
    -- conftest.py --
    import pytest
    @pytest.fixture
    def client(): return 1
    -- tests/conftest.py --
    import pytest
    class Client:
        def get(self): ...
    @pytest.fixture
    def client():
        yield Client()
    -- tests/test_web.py --
    def test_home(client, tmp_path):
        client.get()
  `);
  expect(graph.from("tests/test_web.py#test_home")).toEqual([
    "uses-fixture tests/conftest.py#client",
    "uses-fixture external fixture:tmp_path",
    "calls tests/conftest.py#Client.get",
  ]);
});

test("a name that a class or module lacks dangles", async () => {
  const code = "class A:\n    a = 1\n    def f(self): return self.b\nA().c\nd()\n";
  expect((await graphOf({ "a.py": code })).dangling).toEqual(["b", "c", "d"]);
});

test.each(
  Object.entries({
    "a mixin's sibling has it": "class M:\n  def f(self): self.x\nclass B:\n  x = 1\nclass C(M, B): ...",
    "a mixin joins a class from outside": "import lib\nclass M:\n  def f(self): self.x\nclass C(M, lib.B): ...",
    "a function makes it global": "def f():\n  global X\n  class X: ...\ndef g(): X",
    "a descriptor stands in between": "class D:\n  def __get__(self, a, b): ...\nclass C:\n  d = D()\nC().d.x",
    "a decorator may add it": "import lib\n@lib.model\nclass C:\n  a = 1\nC().x",
    "code elsewhere assigns it": "class C:\n  a = 1\ndef f(c): c.x = 1\nC().x",
  }),
)("a name does not dangle where %s", async (_, code) => {
  const graph = await graphOf({ "a.py": code });
  expect(graph.unchecked).toEqual([]);
  expect(graph.dangling).toEqual([]);
});
