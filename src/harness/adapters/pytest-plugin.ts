/** The plugin that pytest is given. It chooses tests, tells their kinds apart, and reports each as it ends. */
export const PLUGIN = `import json, os, sys
import pytest

with open(os.path.join(os.path.dirname(__file__), "plan.json"), encoding="utf-8") as source:
    PLAN = json.load(source)
COPY, FILES = PLAN.get("copy"), PLAN.get("files")
pending, root = {}, None


def is_original(path):
    inside = path == COPY["from"] or path.startswith(COPY["from"] + os.sep)
    return inside and not any(path.startswith(p + os.sep) for p in (sys.prefix, sys.base_prefix, COPY["to"]))


def moved(path):
    return COPY["to"] + path[len(COPY["from"]):] if is_original(path) else path


if COPY:
    # An editable install points at the original, by a path or by a finder's table.
    sys.path[:] = [moved(path) for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__") and hasattr(module, "MAPPING"):
            module.MAPPING.update({key: moved(path) for key, path in module.MAPPING.items()})


def emit(**event):
    # Under xdist, workers pass their reports to the main process.
    if not is_worker:
        write(json.dumps(event) + "\\n")


# Opened now, since tests may replace open() or the environment.
events = open(os.environ["HOLDFAST_EVENTS"], "a", encoding="utf-8", buffering=1)
write, is_worker = events.write, False


def pytest_configure(config):
    global root, is_worker
    root, is_worker = str(config.rootpath), hasattr(config, "workerinput")


def pytest_ignore_collect(collection_path):
    if FILES is not None and collection_path.is_file() and collection_path.name != "__init__.py":
        return True if str(collection_path) not in FILES else None


def kind_of(item):
    given = PLAN["kinds"].get(str(item.path), "unit")
    marks = [mark.name for mark in item.iter_markers()]
    named = [mark for mark in marks if mark in PLAN["known"]]
    if named or given != "unit":
        return named[0] if named else given
    function, fixtures = getattr(item, "obj", None), getattr(item, "fixturenames", ())
    if getattr(getattr(item, "cls", None), "__module__", "") == "hypothesis.stateful" or hasattr(function, "_hypothesis_state_machine_class"):
        return "stateful"
    if getattr(function, "is_hypothesis_test", False):
        return "property"
    if hasattr(function, "__scenario__") or "_pytest_bdd_example" in fixtures:
        return "bdd"
    return "snapshot" if {"snapshot", "data_regression", "file_regression"} & set(fixtures) else "unit"


def titles_of(nodeid):
    name, bracket, parameters = nodeid.partition("::")[2].partition("[")
    return name.split("::"), bracket + parameters


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if PLAN.get("list"):
        for path in {str(item.path) for item in items}:
            emit(file=path, status="pass")
        return
    present = {(str(item.path), *titles_of(item.nodeid)[0]) for item in items}
    # A file in which a selected name finds nothing runs whole.
    only = {path: names for path, names in (FILES or {}).items() if names and all((path, *name) in present for name in names)}
    kept, dropped = [], []
    for item in items:
        item.holdfast_kind = kind_of(item)
        names = only.get(str(item.path))
        wanted = item.holdfast_kind in PLAN["wanted"] and (not names or titles_of(item.nodeid)[0] in names)
        (kept if wanted else dropped).append(item)
    if dropped:
        config.hook.pytest_deselected(items=dropped)
        items[:] = kept


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    report.holdfast = [str(item.path), getattr(item, "holdfast_kind", "unit"), item.config.getoption("hypothesis_seed", None)]


def pytest_runtest_logreport(report):
    path, kind, seed = getattr(report, "holdfast", [os.path.join(root, report.fspath), "unit", None])
    event = pending.setdefault(report.nodeid, dict(status="pass", duration=0, message=""))
    event["duration"] += getattr(report, "duration", 0)
    if report.outcome == "rerun":
        event.update(status="warn", message=report.longreprtext)
    elif report.failed and event["status"] not in ("fail", "error"):
        crash = getattr(getattr(report.longrepr, "reprcrash", None), "message", "")
        event.update(status="error" if report.when in ("setup", "teardown") else "fail", message=(crash + "\\n" + report.longreprtext).strip())
    elif report.skipped and event["status"] == "pass":
        event.update(status="skipped", message=report.longrepr[2] if isinstance(report.longrepr, tuple) else "Expected to fail.")
    if report.when not in ("setup", "call"):
        titles, parameters = titles_of(report.nodeid)
        titles[-1] += parameters
        emit(file=path, titles=titles, kind=kind, seed=seed and str(seed), line=(report.location[1] or 0) + 1, **pending.pop(report.nodeid))


def pytest_collectreport(report):
    if not report.passed:
        emit(file=os.path.join(root, report.fspath), status="error" if report.failed else "skipped", message=report.longreprtext[-4000:])


def pytest_sessionfinish():
    if COPY:
        paths = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
        for path in [path for path in paths if isinstance(path, str) and is_original(path)][:1]:
            emit(status="error", message="The tests imported the original " + path + " and not its copy.")
`;
