"""Runs git on a stranger's repository, in such a way that it runs none of their programs."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from patchbench import limits
from patchbench.errors import InputError
from patchbench.text import one_line

URL = re.compile(r"(git\+)?(https?|ssh|git|file)://.+|\w[\w.-]*@\w[\w.-]*:.+")
_CREDENTIALS = re.compile(r"(?<=://)[^/@\s]*@")
_SETTINGS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false")


class GitError(InputError):
    """The message is what git said."""


def public(text: str) -> str:
    """Without the user and password of any address in it."""
    return _CREDENTIALS.sub("", text)


def name_of(url: str) -> str:
    last = re.split(r"[/:]", url.rstrip("/"))[-1]
    return re.sub(r"[^\w-]", "_", last.removesuffix(".git")) or "project"


def split_revision(source: str) -> tuple[str, str]:
    """As in pip, `@` after the repository's path gives a branch, a tag or a commit."""
    source = source.removeprefix("git+").partition("#")[0]
    parts = re.fullmatch(r"(\w+://[^/]*/[^@]*|[^/:]+:[^/@][^@]*)@(\w.*)", source)
    return (parts[1], parts[2]) if parts else (source, "HEAD")


def ask(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    """For commands that only read.

    A repository's settings can name programs. Such commands run none of them, as long as git
    cannot fetch a missing object.
    """
    variables = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
    # Otherwise a plain folder would be taken for part of a repository that lies above it.
    variables["GIT_CEILING_DIRECTORIES"] = str(folder.resolve().parent)
    return _run(["-C", str(folder), *arguments], variables, given)


def download(url: str, *commands: Sequence[str]) -> None:
    """Run commands that may reach `url`."""
    try:
        for arguments in commands:
            _run(arguments, {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}, b"")
    except GitError as error:
        raise InputError(
            f"{public(url)} could not be cloned: {error}. Check the address, or clone it yourself "
            "and give the folder."
        ) from None


def _run(arguments: Sequence[str], variables: Mapping[str, str], given: bytes) -> bytes:
    if not shutil.which("git"):
        raise GitError("git is not installed")
    inherited = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        return subprocess.run(
            ["git", *_SETTINGS, *arguments],
            env={**inherited, **variables},
            input=given,
            capture_output=True,
            timeout=limits.GIT_SECONDS,
            check=True,
        ).stdout
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        said = (error.stderr or b"git took too long").decode(errors="replace")
        raise GitError(one_line(public(said), 300).rstrip(".")) from None
