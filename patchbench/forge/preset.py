"""Real libraries that forge well. They are downloaded on the user's machine, pinned by hash."""

from dataclasses import replace
from typing import NamedTuple

from patchbench.forge.discovery.found import FoundProject, open_source


class Library(NamedTuple):
    tasks: int  # at most; more from those with many functions and a quick suite
    sha256: str


# Forged on the fork server without their optional dependencies, so alike on every machine.
_SELF_CONTAINED = {
    "boltons==26.2.0": Library(
        200, "d39cfd15c1a1c3bd4d705c82252fa9edb8e4f5e8cc039f8e39afac7b1b47e92c"
    ),
    "cachetools==8.0.5": Library(
        150, "cc2dbc2ee6c37e275b479eb2d3600582ac084a2018c19d2365be32f039264300"
    ),
    "h11==0.16.0": Library(320, "4e35b956cf45792e4caa5885e69fba00bdbc6ffafbfa020300e549b208ee5ff1"),
    "isodate==0.7.2": Library(
        180, "4cd1aa0f43ca76f4a6c6c0292a85f40b35ec2e43e315b59f06e6d32171a953e6"
    ),
    "netaddr==1.3.0": Library(
        400, "5c3c3d9895b551b763779ba7db7a03487dc1f8e3b385af819af341ae9ef6e48a"
    ),
    "parse==1.22.4": Library(
        220, "706d458feed5a81b02768d3156e8070baf6cee7d150a3a3c0cd43101a875c3b5"
    ),
    "pycparser==3.12": Library(
        600, "f03387877eab82ce01bbdfd0ba7252ee55a90b1c708d5129e2ce915475cf1db6"
    ),
    "schema==0.7.7": Library(
        70, "7da553abd2958a19dc2547c388cde53398b39196175a9be59ea1caf5ab0a1807"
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
# Forged as any SOURCE is, with the test requirements that they declare.
_WITH_REQUIREMENTS = {
    "arrow==1.4.0": Library(
        200, "ed0cc050e98001b8779e84d461b0098c4ac597e88704a655582b21d116e526d7"
    ),
    "attrs==26.1.0": Library(
        200, "d03ceb89cb322a8fd706d4fb91940737b6642aa36998fe130a9bc96c985eff32"
    ),
    "click==8.5.1": Library(
        600, "9bbfada76703fd1d784b83eea012e3e8c6a001a876543ef104fa56aaaeb072b4"
    ),
    "genshi==0.7.12": Library(
        600, "4bca21a5a2515dabf985176be897a5b3b624626b4a9fcb648720b7c5fab71627"
    ),
    "jinja2==3.1.6": Library(
        700, "0137fb05990d35f1275a587e9aee6d56da821fc83491a0fb838183be43f66d6d"
    ),
    "markdown==3.11.5": Library(
        450, "83f67474e06186dd2e60ff10c324dcdb90342479a83d9d16413b39ab3e4899d8"
    ),
    "markdown-it-py==4.4.0": Library(
        600, "fd3818d620986c906b06e15cd8d2013a55fe58c948ce1fe6f2ebf926145a0503"
    ),
    "marshmallow==4.4.0": Library(
        400, "9e6ffa8511012ca89732324c1c253efd7b4d35632dcbdf80aa793fe01804af3e"
    ),
    "tomlkit==0.15.3": Library(
        500, "b3c3020ec1a4bd469d12e31fb4da938e7f6ba758cdbec3fd9047db63120eaf81"
    ),
    "werkzeug==3.1.9": Library(
        600, "55ca7c70a75689be937aa27f8ff4b018f06ff4838fc73045560bf0f5a1291060"
    ),
}
LIBRARIES = _SELF_CONTAINED | _WITH_REQUIREMENTS


def open_library(pin: str) -> FoundProject:
    source = open_source(pin, sha256=LIBRARIES[pin].sha256)
    if pin in _WITH_REQUIREMENTS:
        return source
    needed = ("packaging",) if "packaging" in source.layout.imports else ()  # It comes with pytest.
    return replace(source, fork_server_packages=needed)
