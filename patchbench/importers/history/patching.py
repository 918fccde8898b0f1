"""Applies a data set's patch with git itself, so that the result is exact to the byte."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from patchbench.edits.diff_names import unquoted
from patchbench.errors import InputError
from patchbench.forge.discovery import git
from patchbench.tasks.files import check_paths
from patchbench.text import terminated

FileChanges = Mapping[str, bytes | None]  # None removes the file

_MOVED_FROM = re.compile(r"(?m)^(?:rename|copy) from (.+)")
# Data sets hold such a line for a binary file, and not its content.
_EMPTY_BINARY = re.compile(
    r"(?m)^diff --git .*\n(?:(?:index|new|old|deleted) .*\n)*Binary files .*\n"
)


def changes_of(patch: str, files: Mapping[str, bytes]) -> FileChanges:
    """Raises InputError if it does not apply."""
    patch = _EMPTY_BINARY.sub("", terminated(patch))
    if not patch.strip():
        return {}
    given = patch.encode(errors="replace")
    with tempfile.TemporaryDirectory(prefix="patchbench-apply-") as scratch:
        folder = Path(scratch)
        try:
            listed = git.ask(folder, "apply", "--numstat", "-z", given=given).decode().split("\0")
            paths = {line.split("\t", 2)[-1] for line in listed if line}
            before = {
                p: files[p] for p in {*paths, *map(unquoted, _MOVED_FROM.findall(patch))} & {*files}
            }
            check_paths(before, "the repository")
            for path, data in before.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(data)
            # Like the `patch` that SWE-bench falls back on, this needs only some of the context.
            options = ["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn", "-C1"]
            git.ask(folder, *options, given=given)
        except git.GitError as error:
            raise InputError(str(error)) from None
        made = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
        after = {path.relative_to(folder).as_posix(): path.read_bytes() for path in made}
    return {p: after.get(p) for p in sorted({*before, *after}) if before.get(p) != after.get(p)}


def overlaid(files: Mapping[str, bytes], changes: FileChanges) -> dict[str, bytes]:
    return {path: data for path, data in {**files, **changes}.items() if data is not None}
