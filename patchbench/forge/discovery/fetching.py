"""Gets the files of a SOURCE: a folder, an sdist, a name on the index, or a git URL."""

import os
import re
import shutil
import subprocess
import tempfile
import weakref
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from patchbench import limits
from patchbench.errors import InputError
from patchbench.text import one_line
from patchbench.venvs import sdists
from patchbench.venvs.resolve import as_requirement

_GIT_URL = re.compile(r"(git\+)?(https?|ssh|git|file)://.+|\w[\w.-]*@\w[\w.-]*:.+")
_CREDENTIALS = re.compile(r"(?<=://)[^/@\s]*@")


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
            if _GIT_URL.fullmatch(source)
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
    """As in pip, `@` after the repository's path gives a branch, a tag or a commit."""
    source = source.removeprefix("git+").partition("#")[0]
    parts = re.fullmatch(r"(\w+://[^/]*/[^@]*|[^/:]+:[^/@][^@]*)@(\w.*)", source)
    url, revision = parts.groups() if parts else (source, "HEAD")
    label = _CREDENTIALS.sub("", url)
    name = re.sub(r"[^\w-]", "_", re.split(r"[/:]", url.rstrip("/"))[-1].removesuffix(".git"))
    root = scratch / (name or "project")
    if not shutil.which("git"):
        raise InputError(f"git is needed to clone {label}. Install it, or give a folder.")
    for arguments in (
        ["clone", "--quiet", "--no-checkout", "--filter=blob:none", "--", url, str(root)],
        ["-C", str(root), "checkout", "--quiet", revision, "--"],
    ):
        try:
            subprocess.run(
                ["git", "-c", f"core.hooksPath={os.devnull}", *arguments],
                env={**os.environ, "GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=limits.BUILD_SECONDS,
                check=True,
            )
        except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
            said = (error.stderr or b"git took too long").decode(errors="replace")
            raise InputError(
                f"{label} could not be cloned: {one_line(_CREDENTIALS.sub('', said)).rstrip('.')}. "
                "Check the address, or clone it yourself and give the folder."
            ) from None
    origin = {"commit": _ask_git(root, "rev-parse", "HEAD")}
    origin |= {} if url.startswith("file:") else {"repository": label}
    return Checkout(root, label, origin, _committed(root))


def _committed(root: Path) -> date | None:
    commit = _ask_git(root, "cat-file", "commit", "HEAD")
    seconds = re.search(r"^committer .* (\d{1,10}) [-+]\d+$", commit, re.MULTILINE)
    return date.fromtimestamp(int(seconds[1])) if seconds else None


def _ask_git(root: Path, *arguments: str) -> str:
    """What git says of the repository in `root`, if there is one.

    Its settings may be a stranger's, and can name programs. The commands that are asked here run
    none of them, as long as git cannot fetch a missing object.
    """
    if not (root / ".git").exists() or not shutil.which("git"):
        return ""
    result = subprocess.run(
        ["git", "-c", "core.fsmonitor=false", "-C", str(root), *arguments],
        env={**os.environ, "GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    return "" if result.returncode else result.stdout.decode(errors="replace").strip()
