"""Runs uv with pip's settings, in such a way that it runs no code of any package."""

import math
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from uv import find_uv_bin

from patchbench.errors import UnmetNeedError
from patchbench.text import one_line
from patchbench.venvs import cache
from patchbench.venvs.pip_settings import pip_settings

# uv's other variables could name another index, or let it build a package outside the jail.
_KEPT_VARIABLES = ("UV_PYTHON_INSTALL_DIR", "UV_PYTHON_PREFERENCE", "UV_OFFLINE")


class UvError(UnmetNeedError):
    """`output` is all that uv said, and the message is its short form."""

    def __init__(self, output: str) -> None:
        self.output = " ".join(re.sub(r"(?m)^warning: .*", "", output).split())
        cause = re.sub(r"error: |cause: |://[^/@\s]*@", _tidy, self.output.partition(" hint:")[0])
        super().__init__(one_line(cause, 600).rstrip("."))

    @property
    def no_solution(self) -> bool:
        """Whether the index answered, and the requirements themselves are at fault."""
        return "No solution found" in self.output


def _tidy(match: re.Match[str]) -> str:
    return {"error: ": "", "cause: ": "- "}.get(match[0], "://")  # The last drops a password.


def run(*arguments: str | Path, variables: dict[str, str] | None = None) -> str:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("UV_", "VIRTUAL_ENV", "CONDA_PREFIX")) or name in _KEPT_VARIABLES
    }
    # The working directory may be a stranger's project, with a uv.toml or a .venv in it.
    options = ["--no-config", "--no-python-downloads", "--no-progress", "--color=never"]
    result = subprocess.run(
        [find_uv_bin(), *options, "--cache-dir", cache.root() / cache.DOWNLOADS, *arguments],
        cwd="/",
        env=inherited | (variables or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode:
        raise UvError(result.stderr or f"uv ended with code {result.returncode}")
    return result.stdout


def pip(command: str, *arguments: str | Path, wheels: Sequence[Path] = ()) -> str:
    """`uv pip COMMAND` on the index that pip would use, and on some more folders of `wheels`."""
    settings = pip_settings("install")
    # Addresses can hold passwords, so they go in variables, which other users cannot list.
    variables = {
        "UV_DEFAULT_INDEX": "" if settings.no_index else settings.index_url,
        "UV_INDEX": "" if settings.no_index else " ".join(settings.extra_index_urls),
        "UV_FIND_LINKS": ",".join([*map(_url, settings.find_links), *map(_url, wheels)]),
        "UV_INSECURE_HOST": " ".join(settings.trusted_hosts),
        "UV_HTTP_TIMEOUT": str(math.ceil(settings.timeout)),
        "SSL_CERT_DIR" if os.path.isdir(settings.cert or "") else "SSL_CERT_FILE": settings.cert,
        "SSL_CLIENT_CERT": settings.client_cert,
        **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), settings.proxy),
    }
    # Like pip, take the best version from all the indexes, and trust the system's certificates.
    options = ["--no-build", "--index-strategy=unsafe-best-match", "--system-certs"]
    options += ["--no-index"] * settings.no_index
    chosen = {name: value for name, value in variables.items() if value}
    return run("pip", command, *options, *arguments, variables=chosen)


def _url(place: str | Path) -> str:
    return str(place) if "://" in str(place) else Path(place).as_uri()


def find_python(request: str) -> str:
    """The real path of an installed CPython, given a version such as 3.11 or a range."""
    own = os.path.realpath(sys.executable)
    if request == f"{sys.version_info.major}.{sys.version_info.minor}":
        return own
    try:
        found = run("python", "find", "--system", "--no-project", f"cpython{request}")
    except UvError:
        version = request if request[0].isdigit() else f"'{request}'"
        raise UnmetNeedError(
            f"Python {request} is needed and was not found. Put the folder that holds it on PATH "
            "(with pyenv, that is `$(pyenv root)/versions/VERSION/bin`), or install it with "
            f"`{sys.executable} -m uv python install {version}`."
        ) from None
    return os.path.realpath(found.strip())
