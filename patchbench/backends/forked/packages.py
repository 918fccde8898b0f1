"""Which installed packages a project's code may see. Each different answer has its fork server."""

import importlib.util
import os
from dataclasses import dataclass
from functools import lru_cache

from patchbench.errors import UnmetNeedError

# pytest with its own imports, and what the sandbox adds. Those not installed are passed over.
_ALWAYS = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "pygments", "pyseccomp")
_UNLESS_UNDER_REPAIR = ("packaging", "tzdata")


@dataclass(frozen=True, slots=True)
class VisiblePackages:
    paths: tuple[str, ...]  # top-level files and folders, from wherever this process finds them
    plugins: tuple[str, ...] = ()


@lru_cache(maxsize=1024)
def visible_packages(
    packages: tuple[str, ...] = (), plugins: tuple[str, ...] = (), own: tuple[str, ...] = ()
) -> VisiblePackages:
    """`own` are the project's top-level names: an installed copy of those must stay unreadable."""
    hidden = {*own, "patchbench"} - set(_ALWAYS)
    paths = [path for path in _installed(packages) if _import_name(path) not in hidden]
    return VisiblePackages(tuple(paths), plugins)


def _import_name(path: str) -> str:
    name = os.path.basename(path)
    return "" if name.endswith("-info") else name.partition(".")[0]


@lru_cache(maxsize=64)
def _installed(packages: tuple[str, ...]) -> tuple[str, ...]:
    paths = [_locate(name) for name in (*_ALWAYS, *_UNLESS_UNDER_REPAIR)]
    if packages:
        paths += _distribution_paths(packages)
    return tuple({os.path.basename(path): path for path in paths if path}.values())


def _locate(module: str) -> str | None:
    spec = importlib.util.find_spec(module) if module.isidentifier() else None
    if spec is None:
        return None
    return next(iter(spec.submodule_search_locations or ()), spec.origin)


def _distribution_paths(packages: tuple[str, ...]) -> list[str | None]:
    """The top-level files of these distributions and of all that they require."""
    from importlib import metadata  # These two are slow to import and seldom needed.

    from packaging.requirements import Requirement

    paths: list[str | None] = []
    pending, seen = [Requirement(name) for name in packages], set()
    named = len(pending)
    for position, wanted in enumerate(pending):
        if (key := (wanted.name.lower(), frozenset(wanted.extras))) in seen:
            continue
        seen.add(key)
        try:
            distribution = metadata.distribution(wanted.name)
        except metadata.PackageNotFoundError:
            if position >= named:
                continue
            raise UnmetNeedError(
                f"the task needs the package {wanted.name}; install it: pip install {wanted}"
            ) from None
        tops = {file.parts[0] for file in distribution.files or ()} - {"..", "__pycache__"}
        paths += [str(distribution.locate_file(top)) for top in sorted(tops)]
        # An editable install keeps its code elsewhere.
        paths += map(_locate, (distribution.read_text("top_level.txt") or "").split())
        for needed in map(Requirement, distribution.requires or ()):
            extras = ({"extra": extra} for extra in ("", *wanted.extras))
            if needed.marker is None or any(map(needed.marker.evaluate, extras)):
                pending.append(needed)
    return paths
