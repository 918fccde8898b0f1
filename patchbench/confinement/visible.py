"""Which of the host's files a jailed command may read and run."""

import glob
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import patchbench

_PREFIXES = ("/", "/usr", "/usr/local")
# Of a prefix, only these: not src or etc, where people keep projects and secrets.
_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
# Another interpreter's prefix may be ~/.local, whose `share` is the user's own.
_INTERPRETER_PARTS = ("bin", "lib", "lib64", "include", "share/terminfo", "share/zoneinfo")
_SETTINGS = (
    "/etc/alternatives", "/etc/ld.so.cache", "/etc/mime.types", "/etc/protocols", "/etc/services",
    "/etc/os-release", "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/tls/certs",
    "/etc/pki/ca-trust", "/etc/terminfo", "/etc/magic", "/etc/fonts",
)  # fmt: skip
# Folders of Python packages, any of which may be a clean copy of the library under repair.
_PACKAGES = {"site-packages", "dist-packages", "ensurepip", "python-wheels", "third_party"}
_SEARCH_DEPTH = 6
_NOT_SEARCHED = {"node_modules", "doc", "man", "locale", "icons", "zoneinfo", "modules", "firmware"}
_MOST_LINKS = 40

_secrets = {os.path.realpath(patchbench.__path__[0])}


@dataclass(frozen=True)
class View:
    """Of the folders above a file, the nearest that is shown or hidden decides."""

    shown: tuple[str, ...]
    hidden: tuple[str, ...]
    links: tuple[tuple[str, str], ...]


def hide(path: str | os.PathLike[str]) -> None:
    """Keep a folder from every command, even if it lies among the system's programs."""
    _secrets.add(os.path.realpath(path))


def secrets() -> frozenset[str]:
    return frozenset(_secrets)


def view(readable: Iterable[str], secret: Iterable[str]) -> View:
    links: dict[str, str] = {}
    shown: set[str] = set()
    hidden = {*secret, os.path.realpath(os.path.expanduser("~"))}
    for given in (*_PREFIXES, *_SETTINGS, *readable):
        path = _resolve(os.path.abspath(given), links)
        if given in _PREFIXES or _holds(path, "lib*/p*/os.py"):
            names = _PARTS if given in _PREFIXES else _INTERPRETER_PARTS
            parts = {_resolve(os.path.join(path, name), links) for name in names}
            shown |= parts
            hidden.update(*(_packages_in(part) for part in parts if not part.endswith("/include")))
        else:
            shown.add(path)
            if _holds(path, "os.py") or _holds(path, "p*/os.py"):  # a standard library
                hidden |= _packages_in(path)
    marks = dict.fromkeys(filter(os.path.isdir, hidden), False)
    marks |= dict.fromkeys(filter(os.path.exists, shown), True)
    needed = sorted(path for path in marks if marks[path] != _shown_above(path, marks))
    return View(
        tuple(path for path in needed if marks[path]),
        tuple(path for path in needed if not marks[path]),
        tuple(link for link in links.items() if not _shown_above(link[0], marks)),
    )


def without_hidden(path: str, hidden: Iterable[str]) -> Iterator[str]:
    """`path` as the largest pieces that hold nothing hidden, since Landlock can only allow."""
    within = [folder for folder in hidden if f"{folder}/".startswith(f"{path}/")]
    if not within:
        yield path
    elif path not in within:
        with suppress(OSError), os.scandir(path) as entries:
            for entry in entries:
                if not entry.is_symlink():
                    yield from without_hidden(entry.path, within)


def _shown_above(path: str, marks: dict[str, bool]) -> bool:
    while path := path.rpartition("/")[0]:
        if path in marks:
            return marks[path]
    return False


def _holds(path: str, pattern: str) -> bool:
    return bool(glob.glob(pattern, root_dir=path))


def _resolve(path: str, links: dict[str, str]) -> str:
    """Like os.path.realpath, and notes each link on the way, for a root that is built anew."""
    real, pending, followed = "", path.split("/")[::-1], 0
    while pending:
        name = pending.pop()
        if name == "..":
            real = real.rpartition("/")[0]
        elif name in ("", "."):
            continue
        elif followed < _MOST_LINKS and os.path.islink(f"{real}/{name}"):
            followed += 1
            target = links[f"{real}/{name}"] = os.readlink(f"{real}/{name}")
            pending += target.split("/")[::-1]
            real = "" if target.startswith("/") else real
        else:
            real += f"/{name}"
    return real or "/"


@lru_cache(maxsize=256)
def _packages_in(top: str) -> frozenset[str]:
    found, level = set(), [top]
    for _ in range(_SEARCH_DEPTH):
        below: list[os.DirEntry[str]] = []
        for folder in level:
            with suppress(OSError), os.scandir(folder) as entries:
                here = list(entries)
                names = {entry.name for entry in here}
                # A standard library keeps packages only at its top, and a package keeps none.
                if "os.py" in names or "__init__.py" in names:
                    here = [entry for entry in here if entry.name in _PACKAGES]
                below += (entry for entry in here if entry.is_dir(follow_symlinks=False))
        found |= {entry.path for entry in below if entry.name in _PACKAGES}
        level = [e.path for e in below if e.name not in _PACKAGES and e.name not in _NOT_SEARCHED]
    return frozenset(found)
