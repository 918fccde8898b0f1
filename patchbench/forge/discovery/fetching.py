"""Gets the files of a SOURCE: a folder, an sdist, a name on the index, or a git URL."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from patchbench.errors import InputError
from patchbench.forge.discovery import git
from patchbench.venvs import sdists
from patchbench.venvs.resolve import as_requirement


@dataclass(frozen=True, eq=False)
class Checkout:
    """A project's files on disk. Those that were fetched are removed when this is dropped."""

    root: Path
    label: str  # what to call it in a message
    origin: Mapping[str, str] = field(default_factory=dict)
    released: date | None = None

    @property
    def tagged_version(self) -> str:
        """The version in the nearest git tag, or an empty string."""
        tag = _ask_git(self.root, "describe", "--tags", "--abbrev=0")
        return next(iter(re.findall(r"\d+(?:\.\d+)+", tag)), "")


def fetch(source: str, sha256: str | None = None) -> Checkout:
    path = Path(source)
    if source and os.path.isdir(path):
        return Checkout(path.resolve(), str(path.resolve()), released=_committed(path))
    scratch = Path(tempfile.mkdtemp(prefix="patchbench-source-"))
    try:
        checkout = (
            _clone(source, scratch)
            if git.URL.fullmatch(source)
            else _unpack(source, scratch, sha256)
        )
    except BaseException:
        shutil.rmtree(scratch, ignore_errors=True)
        raise
    weakref.finalize(checkout, shutil.rmtree, scratch, ignore_errors=True)
    return checkout


def _unpack(source: str, scratch: Path, sha256: str | None) -> Checkout:
    if os.path.isfile(source):
        archive, released = Path(source), None
    elif (requirement := as_requirement(source)) and not (requirement.marker or requirement.extras):
        archive, released = sdists.download_dated(source, scratch, sha256)
    else:
        raise InputError(
            f"{source!r} is not a folder, an sdist, a git URL, a package's name or name==version."
        )
    root = sdists.unpack(archive, scratch / "project")
    origin = {"sdist": archive.name, "sha256": sdists.file_hash(archive)}
    return Checkout(root, archive.name, origin, released)


def _clone(source: str, scratch: Path) -> Checkout:
    url, revision = git.split_revision(source)
    label, root = git.public(url), scratch / git.name_of(url)
    git.download(
        url,
        ["clone", "--quiet", "--no-checkout", "--filter=blob:none", "--", url, str(root)],
        ["-C", str(root), "checkout", "--quiet", revision, "--"],
    )
    origin = {"commit": _ask_git(root, "rev-parse", "HEAD")}
    origin |= {} if url.startswith("file:") else {"repository": label}
    return Checkout(root, label, origin, _committed(root))


def _committed(root: Path) -> date | None:
    commit = _ask_git(root, "cat-file", "commit", "HEAD")
    seconds = re.search(r"^committer .* (\d{1,10}) [-+]\d+$", commit, re.MULTILINE)
    return date.fromtimestamp(int(seconds[1])) if seconds else None


def _ask_git(root: Path, *arguments: str) -> str:
    """What git says of the repository in `root`, if there is one."""
    try:
        return git.ask(root, *arguments).decode(errors="replace").strip()
    except git.GitError:
        return ""
