"""Jails that are built while an agent thinks, each for the next command in one folder."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress

from patchbench import limits
from patchbench.confinement.jail import Built, Jail
from patchbench.errors import SandboxError

_STALE_SECONDS = 60  # after which a jail gives its place to another folder's

# By folder, the oldest first. It has no lock, because a folder's finalizer can run at any point.
_waiting: dict[str, tuple[Built, float]] = {}
os.register_at_fork(after_in_child=_waiting.clear)


def order(jail: Jail, env: Mapping[str, str]) -> None:
    """Have a jail built in the background, if there is room for one more."""
    now, others = time.monotonic(), _waiting.copy()
    if len(others) >= limits.STANDBY_JAILS:
        oldest, (_, since) = next(iter(others.items()))
        if now - since < _STALE_SECONDS:
            return
        cancel(oldest)
    with suppress(SandboxError):  # The command that needs it will try again, and report that.
        _waiting[jail.folder] = Built(jail, env), now
    if len(_waiting) > limits.STANDBY_JAILS:  # Another thread took the place meanwhile.
        cancel(jail.folder)


def take(jail: Jail, env: Mapping[str, str]) -> Built:
    """The one that waits, if a new one would be the same; or else a new one."""
    if found := _waiting.pop(jail.folder, None):
        if found[0].is_fit_for(jail, env):
            return found[0]
        found[0].close()
    return Built(jail, env)


def cancel(folder: str) -> None:
    if found := _waiting.pop(folder, None):
        found[0].close()
