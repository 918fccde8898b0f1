"""A task as a folder that plain pytest can run."""

import json
from collections.abc import Mapping
from pathlib import Path

from patchbench.errors import InputError
from patchbench.tasks.task import Task

_CONFIG = "pytest.toml"  # pytest prefers it to any other settings, in this folder or above
_PLUGIN = "patchbench_visible"
_PLUGIN_TEXT = '''"""Drops the tests that the task leaves out, as the reference fails them."""

VISIBLE = set({names})


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if item.nodeid in VISIBLE]
'''


def added_files(task: Task) -> dict[str, str]:
    """What an exported folder holds besides the task's own files."""
    settings = task.project.settings
    if not settings.tests or task.project.one_file:
        return {}
    options = {**settings.pytest, "pythonpath": settings.pythonpath, "testpaths": settings.tests}
    extra = {}
    if task.record.coverage is not None:  # Only a forged project has tests that were left out.
        names = json.dumps(sorted(task.record.checks.visible), indent=4, ensure_ascii=False)
        extra[f"{_PLUGIN}.py"] = _PLUGIN_TEXT.format(names=names)
        options["pythonpath"] = list(dict.fromkeys([*settings.pythonpath, "."]))
        options["addopts"] = ["-p", _PLUGIN]
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in options.items()]
    return {**extra, _CONFIG: "\n".join(["[pytest]", *lines, ""])}


def export_task(task: Task, folder: Path, reference: bool = False) -> None:
    """Write the sources and the visible tests. No file that differs is ever overwritten."""
    texts: Mapping[str, str] = task.reference if reference else task.sources
    texts = {**texts, **added_files(task)}
    files = {**task.project.support, **{path: text.encode() for path, text in texts.items()}}
    for path, data in files.items():
        target = folder / path
        ours = (data, *(t[path].encode() for t in (task.sources, task.reference) if path in t))
        if target.exists() and (not target.is_file() or target.read_bytes() not in ours):
            raise InputError(f"{target} exists and differs; export to another folder")
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
