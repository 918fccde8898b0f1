"""Supplies wheels for the packages that the index has only as sdists."""

import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from pathlib import Path

from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from patchbench.errors import InputError, UnmetNeedError
from patchbench.venvs import cache
from patchbench.venvs.lock import canonical
from patchbench.venvs.uv import UvError

_NO_WHEEL = re.compile(r"Wheels are required for `([\w.-]+)`")
# The packages whose builds are under way, each waiting for the next.
_building: ContextVar[tuple[str, ...]] = ContextVar("building", default=())


def with_built_wheels(python: str, attempt: Callable[[Sequence[Path]], str]) -> str:
    """Run uv, given folders of wheels, and again after building each wheel that it lacks.

    uv would build them itself if it were let, but not in the jail.
    """
    store, tried = cache.root() / cache.WHEELS / python, set()
    while True:
        try:
            return attempt([store] if store.is_dir() else [])
        except UvError as error:
            lacking = [_wanted(name, error.output) for name in _NO_WHEEL.findall(error.output)]
            wanted = next((each for each in lacking if each not in tried), None)
            if wanted is None:
                raise
        tried.add(wanted)
        _build_into(store, python, *wanted)


def _wanted(name: str, explanation: str) -> tuple[str, str]:
    """The name, and the versions of it that uv could have used."""
    versions = re.search(rf"\b{re.escape(name)}([<>=][^ ]*) ha(s|ve) no usable", explanation)
    return name, versions[1] if versions else ""


def _build_into(store: Path, python: str, name: str, versions: str) -> None:
    # A build needs an environment of its own, so these modules import this one.
    from patchbench.venvs import sdists
    from patchbench.venvs.jailed_build import build_wheel

    if name in _building.get():
        raise UnmetNeedError(f"{name} has no wheel, and its build needs {name} itself.")
    token = _building.set((*_building.get(), name))
    try:
        with tempfile.TemporaryDirectory(prefix="patchbench-sdist-") as scratch:
            archive = sdists.download(name + versions, Path(scratch))
            root = sdists.unpack(archive, Path(scratch, "source"))
            files = [
                path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()
            ]
            wheel = build_wheel(root, files, python, Path(scratch))
            # Otherwise one package's build could put a false pytest in every later environment.
            if parse_wheel_filename(wheel.name)[0] != canonical(name):
                raise InputError(f"its build made {wheel.name}")
            store.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=store.parent) as draft:
                Path(shutil.copy(wheel, draft)).rename(store / wheel.name)
    except (InputError, InvalidWheelFilename) as error:
        raise UnbuildableError(
            f"{name}{versions} has no wheel for Python {python}, and none could be built: "
            f"{str(error).rstrip('.')}. Build one with `pip wheel`, and set PIP_FIND_LINKS to its "
            "folder."
        ) from error
    finally:
        _building.reset(token)


class UnbuildableError(UnmetNeedError):
    """A package has no wheel, and its build failed."""
