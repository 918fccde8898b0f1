"""Reading files as people save them, and writing them whole or not at all."""

import codecs
import difflib
import json
import os
import re
import secrets
import shlex
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from patchbench import limits
from patchbench.errors import TaskError
from patchbench.tasks.protection import is_litter
from patchbench.text import normalised, terminated

# The litter that no version of PatchBench has ever looked into.
NEVER_READ = frozenset({"__pycache__", ".git", ".pytest_cache", ".hypothesis", ".DS_Store"})

# Git would run what a stranger put into .git, once the project is exported.
_UNSAFE_PATH = re.compile(r"(?is)(\A|/)(\.{0,2}|\.git|[^/]{256,})(/|\Z)|[\0\ud800-\udc7f]")
_PATH_CHARS = 1024

# A test of a JSON value, and what to call the values that pass it.
Rule = tuple[Callable[[Any], bool], str]


def stale(folder: Path, problem: str) -> TaskError:
    return TaskError(f"{folder} {problem}; run: patchbench tasks build {shlex.quote(str(folder))}")


def read_bytes(path: str | Path) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size > limits.PROJECT_BYTES:
                raise TaskError(f"{path} is over {limits.PROJECT_BYTES // limits.MIB} MiB")
            return file.read()
    except OSError as error:
        raise TaskError(f"cannot read {path}: {error.strerror}") from None


def as_text(data: bytes, path: str | Path) -> str:
    """With LF line ends, no byte-order mark, and a newline at the end."""
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16") if utf16 else data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TaskError(f"{path}:{line} is not UTF-8; save the file as UTF-8") from None
    return terminated(normalised(text))


def read_text(path: str | Path) -> str:
    return as_text(read_bytes(path), path)


def parse_object(text: str, where: str | Path) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise TaskError(f"{where} is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise TaskError(f"{where} must hold a JSON object")
    return value


def read_object(path: str | Path) -> dict[str, Any]:
    return parse_object(read_text(path), path)


def check_keys(value: Mapping[str, Any], rules: Mapping[str, Rule], where: str | Path) -> None:
    for key, item in value.items():
        if key not in rules:
            near = difflib.get_close_matches(key, rules, n=1)
            hint = f"did you mean {near[0]!r}?" if near else f"the keys are {', '.join(rules)}"
            raise TaskError(f"{where}: unknown key {key!r}; {hint}")
        if not rules[key][0](item):
            raise TaskError(f"{where}: {key} must be {rules[key][1]}, not {item!r:.60}")


def without(value: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: item for key, item in value.items() if key not in keys}


def check_paths(paths: Collection[str], where: str | Path) -> None:
    """Refuse paths that could not all be written under one folder without leaving it."""
    folders = set()
    for path in paths:
        if len(path) > _PATH_CHARS or _UNSAFE_PATH.search(path):
            raise TaskError(f"{where}: {path!r:.200} is not the path of a file inside the project")
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    if both := folders.intersection(paths):
        raise TaskError(f"{where}: {min(both)!r:.200} is both a file and a folder")


def walk(folder: str | Path) -> dict[str, os.DirEntry[str]]:
    """The files under `folder` but for litter, by relative path in sorted order."""
    files, pending = {}, [""] if os.path.isdir(folder) else []
    for prefix in pending:
        for entry in os.scandir(f"{folder}/{prefix}"):
            if is_litter(entry.name):
                continue
            if entry.is_symlink():
                raise TaskError(f"{entry.path} is a link; put a copy of the file there instead")
            if entry.is_dir():
                pending.append(f"{prefix}{entry.name}/")
            elif entry.is_file():
                files[prefix + entry.name] = entry
            if len(files) + len(pending) > limits.PROJECT_FILES:
                raise TaskError(f"{folder} holds more than {limits.PROJECT_FILES} files")
    return dict(sorted(files.items()))


def litter_in(folder: Path) -> list[str]:
    """The files that `walk` leaves out, without links, and no more than a project may hold."""
    found: list[str] = []
    for here, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in NEVER_READ]
        paths = (Path(here, name) for name in names if name not in NEVER_READ)
        regular = (path for path in paths if path.is_file() and not path.is_symlink())
        found += filter(is_litter, (path.relative_to(folder).as_posix() for path in regular))
        if len(found) > limits.PROJECT_FILES:
            break
    return sorted(found)


def read_tree(folder: Path) -> dict[str, bytes]:
    entries = walk(folder)
    if sum(entry.stat().st_size for entry in entries.values()) > limits.PROJECT_BYTES:
        raise TaskError(f"{folder} holds more than {limits.PROJECT_BYTES // limits.MIB} MiB")
    return {path: read_bytes(entry.path) for path, entry in entries.items()}


def write_file(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_object(path: Path, value: Mapping[str, Any]) -> None:
    """A key a line: short enough for thousands of checks, and still readable in a diff."""
    lines = [f" {json.dumps(key)}: {json.dumps(item)}" for key, item in value.items()]
    write_file(path, "{\n" + ",\n".join(lines) + "\n}\n")
