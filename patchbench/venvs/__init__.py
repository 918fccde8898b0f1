"""Resolves, locks, builds and caches the virtual environments of projects."""

from patchbench.confinement.visible import hide
from patchbench.venvs import cache
from patchbench.venvs.lock import Lock
from patchbench.venvs.venv import Venv

__all__ = ["Venv", "ensure"]


def ensure(lock: Lock) -> Venv:
    """The lock's virtual environment, which is built first if the cache does not hold it.

    Any number of threads and processes may call this at once. Only a build uses the network.

    Raises:
        UnmetNeedError: The Python version or a package cannot be had here.
    """
    folder = cache.folder_for(lock)
    hide(str(folder.parents[1]))  # Another project's packages may include this project.
    if venv := Venv.found_in(folder):
        return venv
    from patchbench.venvs.install import build_once  # slow to import, and seldom needed

    return build_once(lock, folder)
