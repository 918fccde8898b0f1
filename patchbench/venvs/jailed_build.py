"""Builds a wheel from a stranger's source, in the jail.

The build's requirements are fetched outside the jail. Inside, it has a copy of the source, no
network, and none of the user's variables or files.
"""

import json
import shutil
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from patchbench import limits
from patchbench.confinement import jail
from patchbench.confinement.cleanup import remove_tree
from patchbench.errors import InputError, UnmetNeedError
from patchbench.text import one_line
from patchbench.venvs import ensure
from patchbench.venvs.lock import Lock
from patchbench.venvs.resolve import as_requirement, resolve
from patchbench.venvs.uv import UvError

_SCRIPT = Path(__file__).with_name("scripts") / "build_wheel.py"
_DEFAULT_BACKEND = "setuptools.build_meta:__legacy__"
_DEFAULT_REQUIRES = ["setuptools>=40.8"]


def build_wheel(
    root: Path, files: Iterable[str], python: str, out: Path, variables: Mapping[str, str] = {}
) -> Path:
    """Build from these `files` of `root`, and put the wheel in `out`.

    Raises:
        InputError: The build failed.
        UnmetNeedError: This host cannot confine it, or cannot reach the index.
    """
    if not jail.support().confined:
        raise UnmetNeedError(f"A build must run confined, and here {jail.support().why_not}.")
    system = _build_system(root)
    folder = Path(jail.scratch_folder())
    try:
        for name in files:
            (folder / "testbed" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, folder / "testbed" / name)
        requires = system.get("requires", _DEFAULT_REQUIRES)
        _run(folder, python, requires, system, "ask", variables)
        if asked := _result(folder, "requires.json"):
            _run(folder, python, [*requires, *_list_in(asked)], system, "build", variables)
        wheel = _result(folder, "*.whl")
        if wheel is None:
            raise InputError("its build made no wheel")
        return Path(shutil.copyfile(wheel, out / wheel.name))
    finally:
        remove_tree(str(folder))


def _build_system(root: Path) -> dict[str, Any]:
    path = root / "pyproject.toml"
    try:
        text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
        system = dict(tomllib.loads(text).get("build-system", {}))
    except (ValueError, TypeError) as error:
        raise InputError(f"its pyproject.toml cannot be read: {error}") from error
    if not all(isinstance(system.get(key, []), list) for key in ("requires", "backend-path")):
        raise InputError("its [build-system] table is malformed")
    return system


def _run(
    folder: Path,
    python: str,
    requires: Sequence[object],
    system: Mapping[str, Any],
    ask: str,
    variables: Mapping[str, str],
) -> None:
    requirements = [found for found in map(as_requirement, requires) if found]
    try:
        venv = ensure(Lock(python, resolve(python, requirements)))
    except UvError as error:
        if not error.no_solution:
            raise
        raise InputError(f"what its build requires cannot be installed: {error}") from error
    cell = jail.Jail(str(folder), venv.readable, loopback=False)
    backend = [system.get("build-backend", _DEFAULT_BACKEND), cell.tmp, ask]
    arguments = map(str, [*backend, *system.get("backend-path", ())])
    command = [venv.python, "-I", "-c", _SCRIPT.read_text(), *arguments]
    env = {**venv.variables(cell.testbed, ()), **variables}
    code, output = jail.run(cell, command, env, limits.BUILD_SECONDS)
    if code:
        last_lines = " ".join(output.strip().splitlines()[-2:])
        raise InputError(f"its build ended with code {code}: {one_line(last_lines, 300)}")


def _result(folder: Path, pattern: str) -> Path | None:
    """A file that the build left. A link is no result: it could lead to a file of the user's."""
    found = [] if (folder / "tmp").is_symlink() else sorted((folder / "tmp").glob(pattern))
    return next((path for path in found if path.is_file() and not path.is_symlink()), None)


def _list_in(path: Path) -> list[object]:
    try:
        return list(json.loads(path.read_bytes()))
    except (ValueError, TypeError, RecursionError):
        raise InputError("its build did not say what it requires") from None
