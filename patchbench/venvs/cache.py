"""The cache folder: where it is, what it holds, and how builders and `clear` take turns in it."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from patchbench.venvs.lock import Lock

# Each name carries the version of its layout. `clear` removes these and nothing else, since the
# user may have chosen a folder that holds other things too.
VENVS, DOWNLOADS, WHEELS, BYTECODE = "venvs-v1", "uv-v1", "built-wheels-v1", "bytecode-v1"
PROJECT_CODE, REPOSITORIES, STUDIES = "project-code-v1", "repositories-v1", "studies-v1"
PARTS = (VENVS, DOWNLOADS, WHEELS, BYTECODE, PROJECT_CODE, REPOSITORIES, STUDIES)
_TRASH = "trash-v1"
_GUARD = "patchbench.lock"


def root() -> Path:
    import platformdirs  # The fork server imports locks, and can see no package but pytest.

    chosen = os.environ.get("PATCHBENCH_CACHE") or platformdirs.user_cache_dir("patchbench")
    return Path(os.path.realpath(os.path.expanduser(chosen)))


def folder_for(lock: Lock) -> Path:
    return root() / VENVS / _key(lock)


@lru_cache(maxsize=256)
def _key(lock: Lock) -> str:
    text = json.dumps(lock.to_json(), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


@contextmanager
def turn_to_build(folder: Path) -> Iterator[None]:
    """Wait until nobody else is building `folder`, and nobody is clearing the cache."""
    root().mkdir(parents=True, exist_ok=True)
    with _locked(root() / _GUARD, shared=True):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with _locked(folder.with_name(f"{folder.name}.lock")):
            yield


@contextmanager
def _locked(path: Path, shared: bool = False) -> Iterator[None]:
    """The kernel lets go of such a lock when its process dies, so a kill leaves none behind."""
    import fcntl  # Windows lacks it, and must still be able to import a task.

    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        try:
            yield
        finally:  # A fork of this process may hold the descriptor too, so closing is not enough.
            fcntl.flock(file, fcntl.LOCK_UN)


def disk_bytes(folders: Iterable[Path], unshared: bool = False) -> int:
    """The disk that the files use. With `unshared`, those that have other hard links are free."""
    paths = (Path(top, n) for f in folders for top, _, names in os.walk(f) for n in names)
    found = {(stat := path.lstat()).st_ino: stat for path in paths if os.path.lexists(path)}
    return sum(512 * s.st_blocks for s in found.values() if s.st_nlink == 1 or not unshared)


def clear() -> None:
    if not root().is_dir():
        return
    with _locked(root() / _GUARD):
        trash = root() / _TRASH
        shutil.rmtree(trash, ignore_errors=True)
        trash.mkdir(exist_ok=True)
        # Moved first, so that a kill cannot leave an environment that is half removed.
        for part in PARTS:
            if (root() / part).exists():
                (root() / part).rename(trash / part)
        shutil.rmtree(trash)
