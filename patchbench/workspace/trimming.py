"""Bringing a folder back under its caps, so that the episode can go on and never holds more."""

import os
import stat
from collections.abc import Callable
from contextlib import suppress

from patchbench.confinement import disk
from patchbench.confinement.cleanup import remove_tree
from patchbench.confinement.supervisor.wire import WRITABLE


def trim(
    folder: int, size: int, files: int, is_given: Callable[[str, os.stat_result], bool]
) -> list[str]:
    """Remove what lies too deep, then the largest files, then the newest, until these caps hold.

    Returns the paths that were removed. What `is_given` stays.
    """
    found = {
        f"{part}/{path}": status for part in WRITABLE for path, status in disk.walk(folder, part)
    }
    own = [path for path, status in found.items() if not is_given(path, status)]
    removed = [path for path in own if path.count("/") > disk.DEEPEST]

    sizes = {status.st_ino: status.st_blocks * 512 for status in found.values()}
    used = sum(sizes.values())
    for path in sorted(own, key=lambda path: (-found[path].st_blocks, found[path].st_ino)):
        # The space comes back only when a file's last name has gone.
        if used <= size and found[path].st_ino in sizes:
            break
        used -= sizes.pop(found[path].st_ino, 0)
        removed.append(path)

    if (surplus := len(found) - len(removed) - files) > 0:
        # A folder is as new as its last entry, and goes only after all that it holds.
        holders = {path.rpartition("/")[0] for path in found}
        newest = sorted({*own} - {*removed}, key=lambda path: -found[path].st_ctime_ns)
        newest.sort(key=lambda path: -path.count("/") if path in holders else -disk.DEEPEST - 2)
        removed += newest[:surplus]

    for path in removed:
        _remove(folder, path, stat.S_ISDIR(found[path].st_mode))
    return removed


def _remove(folder: int, path: str, is_folder: bool) -> None:
    above, _, name = path.rpartition("/")
    with suppress(FileNotFoundError), disk.opened(folder, above) as holder:
        if is_folder:
            os.chmod(name, 0o700, dir_fd=holder)
            remove_tree(f"/proc/self/fd/{holder}/{name}")
        else:
            os.unlink(name, dir_fd=holder)
