"""What a jail may read, worked out once for all the jails that are given the same paths."""

import os
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress

from cachetools import TTLCache, cached

from patchbench.confinement import landlock, visible
from patchbench.confinement.scratch import scratch_root
from patchbench.confinement.supervisor.command import ACCOUNTS

# Rules hold on to files and not to names, so they go stale when the system is upgraded.
_FRESH_SECONDS = 60
_KEPT = 64


class Allowance:
    """A view and, for a host without namespaces, the Landlock ruleset that enforces it.

    That ruleset has hundreds of rules and admits every jail in `home`. Each command adds a short
    one that admits only its own folder, and is left with what both allow.
    """

    def __init__(self, view: visible.View, home: str | None) -> None:
        self.view = view
        self.rulesets: list[int] = []
        if home is None:
            return
        rules = [(home, landlock.WORK), ("/dev", landlock.DEVICE), ("/proc", landlock.READ)]
        rules += ((path, landlock.READ) for path in ACCOUNTS if os.path.exists(path))
        for path in view.shown:
            # Python lists a folder to import from it, so the names in a hidden one can be seen.
            rules.append((path, landlock.READ_DIR if os.path.isdir(path) else landlock.RUN))
            rules += ((piece, landlock.RUN) for piece in visible.without_hidden(path, view.hidden))
        self.rulesets.append(landlock.Landlock().ruleset([], rules))
        weakref.finalize(self, os.close, self.rulesets[0])


def for_jail(folder: str, readable: Sequence[str], ruleset: bool) -> Allowance:
    root = scratch_root()
    secrets = visible.secrets() | {os.path.dirname(root)}
    # A virtual environment that was built again has its old name, but is another folder.
    versions = tuple(map(_version, readable))
    allowed = _allowance(tuple(readable), secrets, root if ruleset else None, versions)
    # The short ruleset admits all that is shown, so there it would not keep the jails apart.
    is_shown = root.startswith(tuple(f"{path}/" for path in allowed.view.shown))
    if ruleset and (is_shown or not folder.startswith(f"{root}/")):
        return _allowance(tuple(readable), secrets, folder, versions, _version(folder))
    return allowed


def _version(path: str) -> tuple[int, int]:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_ino, status.st_ctime_ns
    return 0, 0


_lock = threading.Lock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


@cached(TTLCache(_KEPT, _FRESH_SECONDS), lock=_lock)
def _allowance(
    readable: tuple[str, ...], secrets: frozenset[str], home: str | None, *_versions: object
) -> Allowance:
    return Allowance(visible.view(readable, secrets), home)
