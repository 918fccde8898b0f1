"""Where the user's pip would get packages, read from the same files and variables as pip reads.

`pip config list` cannot serve: pip need not be installed, PIP_QUIET silences it, and its output
does not say which of several files wins.
"""

import configparser
import os
import sys
from dataclasses import dataclass

import platformdirs

from patchbench.errors import UnmetNeedError

_OTHER_NAMES = {"pypi-url": "index-url", "default-timeout": "timeout"}
_PIP_TIMEOUT = "15"


@dataclass(frozen=True, slots=True)
class PipSettings:
    no_index: bool
    index_url: str | None  # None for the public index
    extra_index_urls: tuple[str, ...]
    find_links: tuple[str, ...]
    trusted_hosts: tuple[str, ...]
    cert: str | None
    client_cert: str | None
    proxy: str | None
    timeout: float


def pip_settings(*commands: str) -> PipSettings:
    """The settings of these commands of pip's, such as "install"; a later one overrides."""
    sections: dict[str, dict[str, str]] = {name: {} for name in ("global", *commands)}
    for path in _files():
        parser = configparser.RawConfigParser()
        try:
            parser.read(path, encoding="utf-8-sig")
        except (configparser.Error, UnicodeDecodeError) as error:
            raise UnmetNeedError(
                f"pip's settings in {path} cannot be read ({type(error).__name__}). Mend that file."
            ) from None
        for name in sections.keys() & set(parser.sections()):
            sections[name] |= {_option(key): value for key, value in parser.items(name)}
    variables = {_option(k[4:]): v for k, v in os.environ.items() if k.startswith("PIP_")}
    # As in pip, an empty value undoes an earlier file's, but not that of an earlier section.
    found = {k: v for part in (*sections.values(), variables) for k, v in part.items() if v}

    def locations(option: str) -> list[str]:
        places = found.get(option, "").split()
        return [p if ":" in p else os.path.abspath(os.path.expanduser(p)) for p in places]

    def file(option: str) -> str | None:
        return os.path.abspath(os.path.expanduser(found[option])) if option in found else None

    try:
        timeout = float(found.get("timeout", _PIP_TIMEOUT))
    except ValueError:
        raise UnmetNeedError("pip's timeout is not a number. See `pip config debug`.") from None
    return PipSettings(
        no_index=found.get("no-index", "").lower() in ("1", "y", "yes", "t", "true", "on"),
        index_url=next(iter(locations("index-url")), None),
        extra_index_urls=tuple(locations("extra-index-url")),
        # pip passes over a folder that is not there.
        find_links=tuple(p for p in locations("find-links") if ":" in p or os.path.exists(p)),
        trusted_hosts=tuple(found.get("trusted-host", "").split()),
        cert=file("cert"),
        client_cert=file("client-cert"),
        proxy=found.get("proxy"),
        timeout=timeout,
    )


def _option(name: str) -> str:
    name = name.lower().replace("_", "-").removeprefix("--")
    return _OTHER_NAMES.get(name, name)


def _files() -> list[str]:
    """pip's files, each of which overrides those before it."""
    chosen = os.environ.get("PIP_CONFIG_FILE")
    if chosen == os.devnull:
        return []
    folders = [*platformdirs.site_config_dir("pip", multipath=True).split(os.pathsep), "/etc"]
    if not (chosen and os.path.exists(chosen)):
        folders += [os.path.expanduser("~/.pip"), platformdirs.user_config_dir("pip")]
    files = [os.path.join(folder, "pip.conf") for folder in [*folders, sys.prefix]]
    return [*files, chosen] if chosen else files
