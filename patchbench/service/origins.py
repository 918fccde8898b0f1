"""Keeps a web page elsewhere from driving a server that has no key.

Such a page has two ways in. It can send its request straight here, and its `Origin` then gives it
away. Or it can point its own name at this machine (DNS rebinding), and its `Host` then does.
"""

import ipaddress
import socket
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from patchbench.errors import InputError
from patchbench.service.problems import NAME_CHARS, ForeignError

SETTING = "PATCHBENCH_ALLOWED_HOSTS"
# No one can register a name under these. Containers call their host `host.docker.internal`.
RESERVED = (".localhost", ".internal")
FORWARDING = (b"x-forwarded-for", b"forwarded")

Headers = Mapping[bytes, bytes]


class Address(NamedTuple):
    scheme: str
    name: str  # empty if the text is no address, as in `Origin: null`
    port: int | None
    is_number: bool
    is_loopback: bool


@lru_cache(maxsize=64)
def _address(text: str) -> Address:
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError:
        return Address("", "", None, False, False)
    name = "" if text == "null" or "@" in text else (parts.hostname or "").removesuffix(".")
    try:
        return Address(parts.scheme, name, port, True, ipaddress.ip_address(name).is_loopback)
    except ValueError:
        return Address(parts.scheme, name, port, False, name == "localhost")


def is_loopback(address: str) -> bool:
    return _address(f"[{address}]" if ":" in address else address).is_loopback


def _header(headers: Headers, name: bytes) -> str:
    return headers.get(name, b"").decode("latin-1")


class Origins:
    """
    Args:
        allowed: Host names between commas, which are taken as this server's own.
        public: The server listens beyond loopback, where it may go by any name.
    """

    def __init__(self, allowed: str, public: bool) -> None:
        self._allowed = set()
        for entry in allowed.replace(",", " ").split():
            if not (name := _address(entry).name) or "*" in name:
                raise InputError(f"{SETTING}: {entry[:NAME_CHARS]!r} is not a host's name")
            self._allowed.add(name)
        self._names = {"localhost", socket.gethostname().lower(), *self._allowed}
        self._public = public

    def check(self, headers: Headers, arrived_at: str, shows_files: bool) -> None:
        """Raise ForeignError if another site's page may have sent this request."""
        host = _header(headers, b"host")
        origin = _address(_header(headers, b"origin")) if b"origin" in headers else None
        if origin and not self._is_own_page(origin, headers):
            raise ForeignError("Origin", _header(headers, b"origin"), SETTING)
        name = _address(host)
        if not host or name.is_number or name.name in self._names or name.name.endswith(RESERVED):
            return
        knows_its_names = self._allowed or (not self._public and is_loopback(arrived_at))
        if knows_its_names and not _came_through_a_proxy(headers, origin, shows_files):
            raise ForeignError("Host", host, SETTING)

    def _is_own_page(self, origin: Address, headers: Headers) -> bool:
        if not origin.name:
            return False
        # A page cannot set this header, so it holds even where a proxy has rewritten the Host.
        if origin.name in self._allowed or headers.get(b"sec-fetch-site") == b"same-origin":
            return True
        forwarded = _header(headers, b"x-forwarded-host").partition(",")[0].strip()
        return any(
            (host.name == origin.name and host.port in (None, origin.port))
            or (host.is_loopback and origin.is_loopback and host.port == origin.port)
            for host in map(_address, (_header(headers, b"host"), forwarded))
        )


def _came_through_a_proxy(headers: Headers, origin: Address | None, shows_files: bool) -> bool:
    """A rebinding page can forge a proxy's headers, but cannot speak TLS to this server."""
    if not any(name in headers for name in FORWARDING):
        return False
    if origin:
        return origin.scheme == "https"
    # With no Origin this is a program, or a page's GET, which changes nothing. Browsers send
    # Sec-Fetch-Site to a public name only over TLS.
    return not shows_files or b"sec-fetch-site" in headers
