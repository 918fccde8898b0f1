"""Removing whatever a patch left behind."""

import os
from contextlib import suppress

_OPEN = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


def remove_tree(path: str) -> None:
    """Unlike `shutil.rmtree`, this is not stopped by any depth or by a directory's mode."""
    with suppress(OSError):
        fd = os.open(path, _OPEN)
        try:
            trail = [_unlink_files(fd)]  # for each level, the directories still to remove
            while trail[-1] or len(trail) > 1:
                descend = bool(trail[-1])
                if descend:
                    os.chmod(trail[-1][-1], 0o700, dir_fd=fd)
                following = os.open(trail[-1][-1] if descend else "..", _OPEN, dir_fd=fd)
                os.close(fd)
                fd = following
                if descend:
                    trail.append(_unlink_files(fd))
                else:
                    trail.pop()
                    os.rmdir(trail[-1].pop(), dir_fd=fd)
        finally:
            os.close(fd)
        os.rmdir(path)


def _unlink_files(fd: int) -> list[str]:
    directories = []
    for entry in list(os.scandir(fd)):
        if entry.is_dir(follow_symlinks=False):
            directories.append(entry.name)
        else:
            os.unlink(entry.name, dir_fd=fd)
    return directories
