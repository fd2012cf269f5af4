"""What Jedi says each call names. A decorator counts as a call."""

import ast
import json
import os
import sys

import jedi
from jedi.inference.gradual import typeshed

# Jedi ships stubs of popular packages, which would stand in for a repository of the same name.
stub_folders = typeshed._get_typeshed_directories
typeshed._get_typeshed_directories = lambda version: (f for f in stub_folders(version) if not f.is_third_party)

FILES = sys.stdin.read().split("\n")
ROOT = os.getcwd()
# Folders that hold a top-level package come before anything installed.
PACKAGES = {os.path.dirname(path) for path in FILES if os.path.basename(path) == "__init__.py"}
ROOTS = sorted({os.path.join(ROOT, os.path.dirname(p)) for p in PACKAGES if os.path.dirname(p) not in PACKAGES})
PROJECT = jedi.Project(ROOT, sys_path=ROOTS + sys.path[1:])


def callees(tree):
    for node in ast.walk(tree):
        called = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
        yield from (callee for callee in called if isinstance(callee, (ast.Name, ast.Attribute)))


def path_of(name):
    return os.path.relpath(name.module_path, ROOT) if name.module_path else ""


def is_local(name):
    """Whether a function declares it, other than as a field of `self`."""
    lines = name.get_line_code()
    scope = name.parent()
    if lines[: name.column].endswith("."):
        scope = scope.parent()
    while scope and scope.type != "module":
        if scope.type == "function":
            return True
        scope = scope.parent()
    return name.type == "param"


def site(script, path, lines, callee):
    written = callee.id if isinstance(callee, ast.Name) else callee.attr
    line = callee.end_lineno
    column = len(lines[line - 1].encode()[: callee.end_col_offset].decode())
    try:
        names = script.goto(line, column, follow_imports=True)
    except Exception:  # Jedi gives up on some code, which then has no answer.
        names = []
    own = [name for name in names if path_of(name) in FILES and name.line and name.type != "module"]
    where = ("local" if is_local(own[0]) else "project") if own else "external" if names else "unknown"
    targets = [f"{path_of(name)}:{start}" for name in own for start in declaration_lines(name)]
    return {"file": path, "line": line, "name": written, "is": where, "targets": targets}


def declaration_lines(name, known={}):
    """Overloads and repeated assignments declare one name on several lines of one scope."""
    if name.module_path not in known:
        names = jedi.Script(path=name.module_path, project=PROJECT).get_names(all_scopes=True)
        known[name.module_path] = names
    scope = scope_of(name)
    same = (other for other in known[name.module_path] if other.name == name.name and scope_of(other) == scope)
    return [name.line, *(other.line for other in same)]


def scope_of(name):
    scope = name.parent()
    if scope.type == "function" and name.get_line_code()[: name.column].endswith("."):
        scope = scope.parent()
    return scope.line if scope.type != "module" else 0


for path in FILES:
    with open(path, encoding="utf-8") as file:
        text = file.read()
    try:
        tree = ast.parse(text)
    except SyntaxError:
        continue
    script = jedi.Script(text, path=os.path.join(ROOT, path), project=PROJECT)
    for callee in callees(tree):
        print(json.dumps(site(script, path, text.split("\n"), callee)))
