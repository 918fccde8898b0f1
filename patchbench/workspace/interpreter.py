"""The `python` and `pytest` of an episode's shell."""

import json
import os
import re
import shlex
import sys
import threading
from collections.abc import Mapping
from functools import lru_cache
from importlib import resources
from pathlib import Path

from patchbench import venvs
from patchbench.backends.forked.packages import visible_packages
from patchbench.confinement.jail import Jail, scratch_folder
from patchbench.tasks.task import Project, ReferenceRecord, Task
from patchbench.venvs import Venv

_PLUGIN = "patchbench_shell"
_FUNCTION = re.compile(r"^[ \t]*(?:async )?def (\w+)", re.MULTILINE)
_SITE_PACKAGES = f"lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
_PYTEST = """#!/bin/sh
exec {python} -P -m pytest "$@"
"""
_VARIABLES = {
    "SHELL": "/bin/bash",
    "TERM": "dumb",
    "PAGER": "cat",
    "GIT_EDITOR": "true",
    "TZ": "UTC",
    "PYTHONHASHSEED": "0",  # as when the tests are graded
    "PYTHONUNBUFFERED": "1",  # A command that runs out of time still shows what it printed.
}
_lock = threading.Lock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


def venv_for(project: Project) -> Venv:
    """For a task of the fork server, one that has this Python and just the packages seen there."""
    if project.lock:
        return venvs.ensure(project.lock)
    settings = project.settings
    paths = visible_packages(settings.packages, settings.plugins, project.top_level_names).paths
    with _lock:
        if not os.path.exists(_linked_venv(paths, os.getpid()).python):  # TMPDIR was emptied.
            _linked_venv.cache_clear()
        return _linked_venv(paths, os.getpid())


@lru_cache(maxsize=256)
def _linked_venv(packages: tuple[str, ...], _process: int) -> Venv:
    prefix, python = Path(scratch_folder()), Path(sys.executable).resolve()
    if python.is_relative_to(sys.prefix):  # Our own virtual environment may hold a copy of it.
        python = Path(getattr(sys, "_base_executable", python)).resolve()
    site, programs = prefix / _SITE_PACKAGES, prefix / "bin"
    site.mkdir(parents=True)
    programs.mkdir()
    for path in packages:
        (site / os.path.basename(path)).symlink_to(path)
    (site / f"{_PLUGIN}.py").write_bytes(_plugin())
    settings = f"home = {python.parent}\ninclude-system-site-packages = false\n"
    (prefix / "pyvenv.cfg").write_text(settings)
    for name in ("pytest", "py.test"):
        (programs / name).write_text(_PYTEST.format(python=shlex.quote(str(programs / "python"))))
        (programs / name).chmod(0o755)
    for name in (f"python3.{sys.version_info.minor}", "python3", "python"):
        (programs / name).symlink_to(python)
    return Venv(str(prefix), (str(python), sys.base_prefix, *packages))


def variables(task: Task, venv: Venv, jail: Jail) -> dict[str, str]:
    settings = task.project.settings
    found = _VARIABLES | venv.variables(jail.testbed, settings.pythonpath)
    found["PATCHBENCH_TESTS"] = f"{jail.given}/tests.json"
    if task.project.lock:
        # Found by its entry point, so pytest still runs when an agent sets its own PYTHONPATH.
        found["PYTHONPATH"] += os.pathsep + jail.given
        options = [f"-o{name}={_ini(value)}" for name, value in settings.pytest.items()]
    else:
        options = [f"-c{jail.given}/pytest.toml", f"--rootdir={jail.testbed}"]
        options += [f"--confcutdir={jail.testbed}"]
        options += [f"-p{plugin}" for plugin in (_PLUGIN, *settings.plugins)]
        found["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        if os.statvfs(venv.prefix).f_flag & os.ST_NOEXEC:  # as Docker's --tmpfs is by default
            found["BASH_FUNC_pytest%%"] = '() { python -P -m pytest "$@"; }'
    # Some interpreters do not start without this.
    if libraries := os.environ.get("LD_LIBRARY_PATH"):
        found["LD_LIBRARY_PATH"] = libraries
    return found | {"PYTEST_ADDOPTS": shlex.join(options)}


def _ini(value: object) -> str:
    return "\n".join(value) if isinstance(value, list | tuple) else str(value)


@lru_cache(maxsize=32)
def given_files(project: Project, record: ReferenceRecord) -> Mapping[str, bytes]:
    """What pytest needs from outside the project's folder. Nothing here is about hidden checks."""
    facts: dict[str, object] = {"visible": [], "functions": {}}
    if record.checks.visible and (record.left_out or record.coverage is not None):
        texts = {path: project.readable.get(path, "") for path in project.settings.tests}
        facts["visible"] = sorted(record.checks.visible)
        facts["functions"] = {path: _FUNCTION.findall(text) for path, text in texts.items()}
    files = {"tests.json": json.dumps(facts).encode()}
    if project.lock:
        return files | {
            f"{_PLUGIN}.py": _plugin(),
            f"{_PLUGIN}-1.dist-info/METADATA": f"Name: {_PLUGIN}\nVersion: 1\n".encode(),
            f"{_PLUGIN}-1.dist-info/entry_points.txt": f"[pytest11]\n{_PLUGIN}={_PLUGIN}".encode(),
        }
    options = {**project.settings.pytest, "testpaths": project.settings.tests}
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in options.items()]
    return files | {"pytest.toml": "\n".join(["[pytest]", *lines, ""]).encode()}


def _plugin() -> bytes:
    return resources.files(__package__).joinpath("pytest_plugin.py").read_bytes()
