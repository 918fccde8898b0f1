"""The files outside its own directory that a child may read."""

import os
import sys
import sysconfig
import zoneinfo

from patchbench.confinement.landlock import READ, READ_DIR, TRUNCATE, WRITE_FILE

Allowance = list[tuple[str, int]]

# Inside the standard library's folder but not of it. They can hold PatchBench's own references,
# or a clean copy of the library under repair.
_NOT_STDLIB = {"site-packages", "dist-packages", "ensurepip", "test"}
_HARMLESS = ("/dev/urandom", "/dev/zero", "/etc/ld.so.cache", "/etc/mime.types", "/usr/lib/locale")


def allowances(packages: str) -> tuple[Allowance, Allowance]:
    """Return the exact allowance, and a short one that contains it.

    The exact one has hundreds of rules and binds the fork server once. Each child then adds the
    short one with its own directory, and is left with what both allow.
    """
    exact: Allowance = []
    folders = set()

    stdlib = os.path.dirname(os.path.realpath(os.__file__))
    for folder in {stdlib, *(path for path in sys.path if path.endswith("lib-dynload"))}:
        folders.add(folder)
        exact.append((folder, READ_DIR))
        exact += [(e.path, READ) for e in _entries(folder) if e.name not in _NOT_STDLIB]

    # Extension modules such as sqlite3 load shared libraries when they are first imported.
    multiarch = sysconfig.get_config_var("MULTIARCH") or f"{os.uname().machine}-linux-gnu"
    libraries = [f"{sys.base_prefix}/lib", "/usr/local/lib", "/usr/lib", "/usr/lib64", "/lib"]
    libraries += ["/lib64", f"/usr/lib/{multiarch}", f"/lib/{multiarch}"]
    libraries += filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    for folder in set(map(os.path.realpath, libraries)):
        if folder.endswith(multiarch):  # No Python here, and each rule slows every child.
            exact.append((folder, READ))
            folders.add(folder)
            continue
        for entry in _entries(folder):
            if ".so" in entry.name and entry.is_file():
                exact.append((entry.path, READ))
                folders.add(folder)

    for link in _entries(packages):
        exact.append((link.path, READ))
        folders.add(os.path.dirname(os.path.realpath(link.path)))

    both = [(path, READ) for path in (packages, sys.executable, *_HARMLESS, *zoneinfo.TZPATH)]
    both.append((os.devnull, READ | WRITE_FILE | TRUNCATE))
    # A folder that holds the children's directories would let them read each other's.
    holders = {folder for folder in folders if packages.startswith(folder.rstrip("/") + "/")}
    short = [(folder, READ) for folder in folders - holders]
    short += [rule for rule in exact if os.path.dirname(os.path.realpath(rule[0])) in holders]
    return _existing(exact + both), _existing(short + both)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def _existing(allowance: Allowance) -> Allowance:
    return [rule for rule in allowance if os.path.exists(rule[0])]
