"""Lists and reads the files of a project folder. Paths are relative, with forward slashes."""

import io
import os
import re
import tokenize
from collections.abc import Iterable, Sequence
from fnmatch import fnmatch
from importlib.util import decode_source
from pathlib import Path

from patchbench import limits
from patchbench.errors import InputError
from patchbench.tasks import objects
from patchbench.tasks.protection import is_litter
from patchbench.text import normalised, terminated

_NOT_PROJECT = (
    objects.FOLDER,
    "*.egg-info",
    "*.dist-info",
    "*.egg",
    "node_modules",
    "site-packages",
    ".*",
)
_BUILT = {"build", "dist", "htmlcov"}
_LEFTOVERS = ("*.patch", ".*")  # besides litter. A dotfile may well be private.
_NEVER_SHIPPED = ("*.patch", ".env*", ".git*")  # Other dotfiles in a released package are its data.
TEST_FOLDERS = {"test", "tests"}
_DECLARED = r"(#.*?coding[:=][ \t]*)[-\w.]+"


def list_files(root: Path) -> list[str]:
    paths, real_root, is_sdist = [], root.resolve(), (root / "PKG-INFO").is_file()
    for folder, subfolders, names in os.walk(root):
        here = Path(folder)
        subfolders[:] = [name for name in subfolders if _belongs(here / name)]
        unwanted = _NEVER_SHIPPED if is_sdist and "__init__.py" in names else _LEFTOVERS
        names = [name for name in names if not (is_litter(name) or matches(name, unwanted))]
        for path in (here / name for name in names):
            if path.is_file() and (
                not path.is_symlink() or path.resolve().is_relative_to(real_root)
            ):
                paths.append(path.relative_to(root).as_posix())
        if len(paths) > limits.SDIST_FILES:
            raise InputError(
                f"{root} has over {limits.SDIST_FILES} files. Give one project's folder."
            )
    return sorted(paths)


def _belongs(folder: Path) -> bool:
    built = folder.name in _BUILT and not (folder / "__init__.py").exists()
    # A virtual environment, or tasks that were forged into the project's own folder.
    marks = ("pyvenv.cfg", "conda-meta", "forge.jsonl", "journal.jsonl")
    foreign = any((folder / mark).exists() for mark in marks)
    return not (built or foreign or is_litter(folder.name) or matches(folder.name, _NOT_PROJECT))


def read_files(root: Path, paths: Sequence[str]) -> dict[str, bytes]:
    sizes = {path: (root / path).stat().st_size for path in paths}
    if len(paths) > limits.PROJECT_FILES or sum(sizes.values()) > limits.PROJECT_BYTES:
        raise InputError(
            f"The sources, tests and data in {root} exceed {limits.PROJECT_FILES} files or "
            f"{limits.PROJECT_BYTES // limits.MIB} MiB; the largest is "
            f"{max(paths, key=sizes.__getitem__)}. Forge a copy without what the tests do not need."
        )
    files = {path: (root / path).read_bytes() for path in paths}
    for path, data in files.items():
        if path.endswith(".py") and (text := decode(data)) is not None:
            files[path] = text.encode()
    return files


def decode(data: bytes) -> str | None:
    """Python source as clean text. None if it declares another encoding and uses it."""
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        text = data.decode(encoding)
    except (SyntaxError, UnicodeDecodeError):
        return None
    if not encoding.startswith("utf-8") and not text.isascii():
        return None
    return terminated(normalised(text))


def in_utf8(data: bytes) -> bytes:
    """Python source with the same meaning, if it declares another encoding and uses it."""
    try:
        text = decode_source(data)
    except (SyntaxError, UnicodeDecodeError):
        return data
    return data if decode(data) else re.sub(_DECLARED, r"\1utf-8", text, count=1).encode()


def matches(path: str, patterns: Iterable[str]) -> bool:
    cleaned = map(os.path.normpath, patterns)
    return any(p == "." or fnmatch(path, p) or fnmatch(path, f"{p}/*") for p in cleaned)


def is_under(path: str, folder: str) -> bool:
    return folder == "." or path.startswith(f"{folder}/")


def join(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] or "."
