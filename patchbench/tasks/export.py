"""A task as a folder that plain pytest can run."""

import json
import shlex
from collections import defaultdict
from pathlib import Path
from pprint import pformat

from patchbench.errors import InputError
from patchbench.tasks.task import Task
from patchbench.venvs import Venv

_CONFIG = "pytest.toml"  # pytest prefers it to any other settings, in this folder or above
_CONFTEST = "conftest.py"
_PLUGIN = "patchbench_visible"
# It runs in the project's own pytest, so it uses only what every version has.
_PLUGIN_TEXT = '''"""Makes pytest run only the visible tests that this task keeps."""

import os

# The test files, and then each test with the cases that the task keeps and leaves out. A test with
# no case left out lists none, since a patch may change their ids.
FILES = {files}
TESTS = {tests}


def pytest_configure(config):
    here = os.path.dirname(os.path.realpath(__file__))
    files = [os.path.normpath(os.path.join(here, path)) for path in FILES]
    given = list(config.option.file_or_dir) or [os.getcwd()]
    config.args[:] = []
    for name in given:
        inside = [path for path in files if path.startswith(os.path.realpath(name) + os.sep)]
        config.args += inside or [name]


def pytest_collection_modifyitems(config, items):
    found = {{item.nodeid for item in items}}
    dropped = [item for item in items if not _is_kept(item.nodeid, found)]
    config.hook.pytest_deselected(items=dropped)
    items[:] = [item for item in items if _is_kept(item.nodeid, found)]


def _is_kept(case, found):
    path, separator, name = case.partition("::")
    cases = TESTS.get(path + separator + name.partition("[")[0])
    if cases is None:
        return False
    kept, left_out = cases
    if not kept or case in kept:
        return True
    if left_out:  # If one of them has another id by now, this case may be that one.
        return case not in left_out and found >= left_out
    return not found >= kept
'''
_LOADER = f"""
# Added by `patchbench tasks export`.
__import__("sys").path.append(__import__("os").path.dirname(__file__))
pytest_plugins = globals().get("pytest_plugins", [])
pytest_plugins = pytest_plugins.split(",") if isinstance(pytest_plugins, str) else pytest_plugins
pytest_plugins = [*pytest_plugins, "{_PLUGIN}"]
"""


def _by_test(cases: frozenset[str]) -> dict[str, set[str]]:
    tests = defaultdict(set)
    for case in cases:
        path, separator, name = case.partition("::")
        tests[path + separator + name.partition("[")[0]].add(case)
    return tests


def _plugin(task: Task) -> str:
    """It names only visible tests, so it says nothing of the hidden ones."""
    record = task.record
    left_out = _by_test(frozenset(record.left_out))
    # PatchBench 0.1 recorded which cases a forged task keeps, but not which it leaves out.
    unknown = not task.project.lock and not record.left_out
    lines = []
    for test, kept in sorted(_by_test(record.checks.visible).items()):
        partial = test in left_out or (unknown and kept != {test})
        cases = [sorted(kept), sorted(left_out.get(test, ()))] if partial else []
        lines.append(f"    {test!r}: ({', '.join(f'set({c})' for c in cases) or '(), ()'}),\n")
    files = pformat(list(task.project.settings.tests))
    return _PLUGIN_TEXT.format(files=files, tests=f"{{\n{''.join(lines)}}}")


def added_files(task: Task) -> dict[str, str]:
    """What an exported folder holds besides, or in place of, the task's own files."""
    project, record, settings = task.project, task.record, task.project.settings
    if not settings.tests or (project.one_file and not project.lock):
        return {}
    # A written task leaves out only tests that plain pytest skips as well.
    selects = record.checks.visible and (project.lock or record.coverage is not None)
    extra = {f"{_PLUGIN}.py": _plugin(task)} if selects else {}
    if project.lock:  # Its own settings stay in force, so the plugin is loaded by conftest.py.
        own = {**project.readable, **task.sources}.get(_CONFTEST, "")
        unreadable = _CONFTEST in project.support and _CONFTEST not in project.readable
        return {**extra, _CONFTEST: f"{own}\n{_LOADER}"} if selects and not unreadable else {}
    options = {**settings.pytest, "pythonpath": settings.pythonpath, "testpaths": settings.tests}
    if selects:
        options["pythonpath"] = list(dict.fromkeys([*settings.pythonpath, "."]))
        options["addopts"] = ["-p", _PLUGIN]
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in options.items()]
    return {**extra, _CONFIG: "\n".join(["[pytest]", *lines, ""])}


def export_task(task: Task, folder: Path, reference: bool = False) -> None:
    """Write the sources and the visible tests. No file that differs is ever overwritten."""
    added = added_files(task)
    broken, right = (
        {**task.project.support, **{p: text.encode() for p, text in {**texts, **added}.items()}}
        for texts in (task.sources, task.reference)
    )
    files, root = right if reference else broken, folder.resolve()
    for path in {*broken, *right}:
        target = root / path
        if target.resolve() != target:
            raise InputError(f"{folder / path} is reached by a link; export to another folder")
        ours = (broken.get(path), right.get(path))
        if target.exists() and (not target.is_file() or target.read_bytes() not in ours):
            raise InputError(f"{folder / path} exists and differs; export to another folder")
    for path in {*broken, *right} - files.keys():  # left by an export of the other program
        (root / path).unlink(missing_ok=True)
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
        if path in task.project.executable:
            (root / path).chmod(0o755)


def pytest_command(task: Task, venv: Venv, folder: Path) -> str:
    """A line for a shell, which runs an exported task's tests in the project's own Python."""
    settings = task.project.settings
    paths = venv.variables(str(folder.resolve()), settings.pythonpath)["PYTHONPATH"]
    words = ["python", settings.runner] if settings.runner else ["python", "-m", "pytest"]
    for name, value in () if settings.runner else settings.pytest.items():
        lines = value if isinstance(value, list | tuple) else [value]
        words += ["-o", f"{name}=" + "\n".join(map(str, lines))]
    programs = shlex.quote(f"{venv.prefix}/bin")
    variables = f'PATH={programs}:"$PATH" PYTHONPATH={shlex.quote(paths)}'
    return f"(cd {shlex.quote(str(folder))} && {variables} {shlex.join(words)})"
