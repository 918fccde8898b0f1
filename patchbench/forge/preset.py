"""Real libraries that forge well. They are downloaded on the user's machine, pinned by hash."""

from dataclasses import replace
from typing import NamedTuple

from patchbench.forge.discovery.found import FoundProject, open_source


class Library(NamedTuple):
    tasks: int  # more from those with many functions and a quick suite
    sha256: str


LIBRARIES = {
    "boltons==26.2.0": Library(
        200, "d39cfd15c1a1c3bd4d705c82252fa9edb8e4f5e8cc039f8e39afac7b1b47e92c"
    ),
    "cachetools==8.0.5": Library(
        150, "cc2dbc2ee6c37e275b479eb2d3600582ac084a2018c19d2365be32f039264300"
    ),
    "isodate==0.7.2": Library(
        180, "4cd1aa0f43ca76f4a6c6c0292a85f40b35ec2e43e315b59f06e6d32171a953e6"
    ),
    "parse==1.22.4": Library(
        220, "706d458feed5a81b02768d3156e8070baf6cee7d150a3a3c0cd43101a875c3b5"
    ),
    "schema==0.7.7": Library(
        120, "7da553abd2958a19dc2547c388cde53398b39196175a9be59ea1caf5ab0a1807"
    ),
    "semver==3.2.2": Library(
        200, "ac792a1e542488942e6f13c86a5357c32aa2563a7c5f40b05fd5ff6ef6049dc1"
    ),
    "sqlparse==0.6.1": Library(
        30, "ca722573f848ff2d30e40ea30f53a104b7dea7635ea9285891263eb2c58fb6e7"
    ),
    "tabulate==0.10.0": Library(
        320, "e2cfde8f79420f6deeffdeda9aaec3b6bc5abce947655d17ac662b126e48a60d"
    ),
    "toolz==1.2.0": Library(
        380, "9667a038e9d6ecba37995e26cb2f59ec6420b6ad8dd9677de59db9b956b08490"
    ),
    "voluptuous==0.15.2": Library(
        280, "6ffcab32c4d3230b4d2af3a577c87e1908a714a11f6f95570456b1849b0279aa"
    ),
}


def open_library(pin: str) -> FoundProject:
    """A library without its optional dependencies, so that every machine makes the same tasks."""
    source = open_source(pin, sha256=LIBRARIES[pin].sha256)
    needed = ("packaging",) if "packaging" in source.layout.imports else ()  # It comes with pytest.
    return replace(source, fork_server_packages=needed)
