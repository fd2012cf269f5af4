"""A pytest plugin that records what each test executed and how it ended. As a script, it lists a file's functions."""
import ast
import builtins
import json
import os
import sys

current = loading = set()
files = {}
builtins._probe = lambda number: current.add(number)


def pytest_runtest_logstart(nodeid, location):
    global current
    current = set()
    path, _, name = nodeid.partition("::")
    test = {"name": name.split("[")[0].replace("::", " > "), "failed": False, "ran": current}
    files.setdefault(path, []).append(test)


def pytest_runtest_logreport(report):
    files[report.nodeid.partition("::")[0]][-1]["failed"] |= report.failed


def pytest_unconfigure():
    with open(os.environ["RECORD"], "w") as record:
        json.dump([{"file": path, "outside": [], "tests": tests} for path, tests in files.items()], record, default=list)


if __name__ == "__main__":
    lines = sys.stdin.read().split("\n")
    functions = (ast.FunctionDef, ast.AsyncFunctionDef)
    found = []
    for node in ast.walk(ast.parse("\n".join(lines))):
        body = node.body[ast.get_docstring(node) is not None :] if isinstance(node, functions) else []
        if body:
            line = min(part.lineno for part in [body[0], *getattr(body[0], "decorator_list", [])])
            if not lines[line - 1][: body[0].col_offset].strip():
                found.append([node.lineno, line, body[0].col_offset])
    print(json.dumps(found))
