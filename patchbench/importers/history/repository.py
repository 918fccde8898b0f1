"""Reads a git repository's commits. Nothing is checked out, and nothing in it is changed."""

import io
import posixpath
import re
import shutil
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple, Self

from cachetools import LRUCache

from patchbench import limits
from patchbench.confinement.visible import hide
from patchbench.errors import InputError
from patchbench.forge.discovery import git
from patchbench.tasks.task import digest
from patchbench.venvs import cache

_LINK, _EXECUTABLE = "120000", "100755"
_NO_BLOB = re.compile("0+")

_blobs: LRUCache[str, bytes] = LRUCache(limits.PROJECT_BYTES, lambda data: len(data) + 100)
_lock = threading.Lock()


class Tree(NamedTuple):
    files: Mapping[str, bytes]
    executable: frozenset[str]


@dataclass(frozen=True, slots=True)
class Commit:
    hash: str
    parent: str
    day: date
    changes: Mapping[str, tuple[str | None, str | None]]  # by path, the blobs before and after


class Repository:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            git.ask(folder, "rev-parse", "--git-dir")
        except git.GitError as error:
            raise InputError(
                f"{folder} is not the top folder of a git repository: {error}"
            ) from None
        hide(folder)  # It holds every fix.

    @classmethod
    def cloned(cls, url: str) -> Self:
        """In the cache, and brought up to date. A kill leaves no half of a clone."""
        folder = cache.root() / cache.REPOSITORIES / f"{git.name_of(url)}-{digest(url)[:10]}"
        with cache.turn_to_build(folder):
            if not folder.exists():
                draft = folder.with_name(f"{folder.name}.draft")
                shutil.rmtree(draft, ignore_errors=True)
                # The address may hold a password, and so is not kept.
                forget = ["-C", str(draft), "remote", "remove", "origin"]
                git.download(url, ["clone", "--quiet", "--bare", "--", url, str(draft)], forget)
                draft.rename(folder)
            else:
                heads = "+refs/heads/*:refs/heads/*"
                with suppress(InputError):  # With no network, the earlier clone must do.
                    git.download(url, ["-C", str(folder), "fetch", "--quiet", "--", url, heads])
        return cls(folder)

    def _text(self, *arguments: str) -> str:
        return git.ask(self.folder, *arguments).decode(errors="replace")

    def has(self, commit: str) -> bool:
        found = git.ask(self.folder, "cat-file", "--batch-check", given=f"{commit}\n".encode())
        return found.split()[1:2] == [b"commit"]

    def day(self, commit: str) -> date:
        found = re.search(r"(?m)^committer .* (\d+) \S+$", self._text("cat-file", "commit", commit))
        return _day(found[1]) if found else date.today()

    def message(self, commit: str) -> str:
        return self._text("cat-file", "commit", commit).partition("\n\n")[2]

    def version(self, commit: str) -> str:
        """The version in the nearest tag, or an empty string."""
        tag = self._text("describe", "--tags", "--abbrev=0", "--always", commit)
        return next(iter(re.findall(r"\d+(?:\.\d+)+", tag)), "")

    def commits(self, head: str, since: date | None) -> Iterator[Commit]:
        """Newest first, without merges and without those that have no parent."""
        options = ["--no-merges", "--min-parents=1", "--raw", "--no-abbrev", "--no-renames", "-z"]
        options += ["--no-show-signature", "--no-color", "--format=%x01%H %P %ct"]
        log = self._text("log", *options, head, "--")
        for entry in re.split(r"(?:^|(?<=\0))\x01", log)[1:]:
            heading, *fields = entry.split("\0")
            name, parent, seconds = heading.split()
            changes = {}
            for status, path in zip(fields[::2], fields[1::2], strict=False):
                old, new = (None if _NO_BLOB.fullmatch(b) else b for b in status.split()[2:4])
                changes[path] = (old, new)
            if since is None or _day(seconds) >= since:
                yield Commit(name, parent, _day(seconds), changes)

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """Those that the repository has. Commits share the bytes of a file that they share."""
        with _lock:
            found = {name: _blobs.get(name) for name in names}
        asked = "".join(f"{name}\n" for name, data in found.items() if data is None).encode()
        stream = io.BytesIO(
            git.ask(self.folder, "cat-file", "--batch", given=asked) if asked else b""
        )
        while heading := stream.readline().decode().split():
            if len(heading) == 3:
                found[heading[0]] = data = stream.read(int(heading[2]))
                stream.read(1)
                with _lock:
                    _blobs[heading[0]] = data
        return {name: data for name, data in found.items() if data is not None}

    def tree(self, commit: str) -> Tree:
        """A link becomes a copy of what it leads to. Submodules are left out."""
        listed = self._text("ls-tree", "-r", "-l", "-z", "--full-tree", commit).split("\0")[:-1]
        entries = {line.partition("\t")[2]: line.split(maxsplit=4)[:4] for line in listed}
        entries = {path: entry for path, entry in entries.items() if entry[3].isdigit()}
        size = sum(int(entry[3]) for entry in entries.values())
        if len(entries) > limits.PROJECT_FILES or size > limits.PROJECT_BYTES - limits.MIB:
            raise InputError(
                f"the repository has more than {limits.PROJECT_FILES:,} files or "
                f"{limits.PROJECT_BYTES // limits.MIB} MiB, which is more than a task may hold"
            )
        blobs = self.blobs(entry[2] for entry in entries.values())
        files = {path: blobs[entry[2]] for path, entry in entries.items() if entry[2] in blobs}
        links = {path: files.pop(path) for path in list(files) if entries[path][0] == _LINK}
        for path, target in links.items():
            files |= _through_link(path, target.decode(errors="replace"), files)
        return Tree(files, frozenset(p for p, entry in entries.items() if entry[0] == _EXECUTABLE))


def _day(seconds: str) -> date:
    return datetime.fromtimestamp(min(int(seconds), 2**35), UTC).date()


def _through_link(path: str, target: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    real = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
    if real in files:
        return {path: files[real]}
    if path.startswith(f"{real}/") or len(files) > limits.PROJECT_FILES:
        return {}
    return {path + p.removeprefix(real): d for p, d in files.items() if p.startswith(f"{real}/")}
