"""The commands that make a keeper, and the one that its children take in place of `load`.

hollow   empty the functions of compiled modules   → ready, then hollowed
keep     after `load`, collect tests and wait      → kept or unkept
fill     in a fork, put the patch in place         → ready, then loaded, invalid, unwritten or unfit
"""

from __future__ import annotations

import base64
import linecache
import marshal
import os
import resource
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .commands import Child

if TYPE_CHECKING:
    from .checker import Found


class WarmChild(Child):
    def hollow(self, token: str, cpu: float, code: Mapping[str, bytes], kept: set[str]) -> None:
        from .hollows import hollowed

        self._greet(token, cpu)
        made = {path: hollowed(path, marshal.loads(data), kept) for path, data in code.items()}
        self._channel.send_last("hollowed", _encoded(made))

    def keep(
        self, hollow: Sequence[str], kept: set[str], roots: Sequence[str], **arguments: Any
    ) -> None:
        from .hollows import Hollows

        self._hollows = Hollows(self._folder, hollow, kept)
        self._hollow, self._roots = hollow, roots
        self._ready_checker().tests(**arguments, pause=self._pause)

    def _pause(self, found: Found) -> tuple[Mapping[str, Any], Found] | None:
        """In a fork, return the request for tests and those that it may mean, if one comes."""
        from .keeper import OpenFiles, fork_on_request
        from .tidying import Snapshot

        folder, (tests, errors) = self._folder, found
        sources = {folder.prefix + path for path in self._hollow}
        places = {name: at for at, name in enumerate(tests)}
        for item in tests.values():
            getattr(item, "location", None)  # Each report needs it, and pytest remembers it.
        self._hollows.find()
        for path in sources:
            linecache.cache.pop(path, None)
        try:
            known = {folder.prefix + path: data for path, data in folder.files.items()}
            state = Snapshot(self._roots, known, sources), OpenFiles()
        except OSError as error:
            self._channel.send_last("unkept", str(error))
            os._exit(0)
        self._channel.send_last("kept", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)
        fork_on_request(*state)
        self.fill(**self._channel.receive()[1])
        command, arguments = self._channel.receive()
        if command != "tests":
            self._channel.put_back((command, arguments))
            return None
        request, paths = arguments["request"], set(arguments["paths"])
        names = request["only"]
        if not all(map(places.__contains__, names)):
            names = [name for name in places if name.partition("::")[0] in paths]
        tests = {name: tests[name] for name in sorted(names, key=places.__getitem__)}
        return request, (tests, {p: e for p, e in errors.items() if p.partition("::")[0] in paths})

    def fill(
        self,
        token: str,
        cpu: float,
        files: Mapping[str, bytes],
        code: Mapping[str, bytes],
        changed: Collection[str],
        executable: Collection[str],
        share: bool,
    ) -> None:
        """Files that come with their `code` are known to fit. With `share`, send the others'."""
        self._greet(token, cpu)
        new = [path for path in files if path not in code]
        digests = self._write_and_compile(files, code, executable, new, digest=True)
        modules = {path: self._folder.compiled(path) for path in new}
        if not all(self._hollows.fits(path, digests) for path in new):
            self._channel.send_last("unfit", None)
            os._exit(0)
        self._channel.send_last("loaded", digests, _encoded(modules) if share else {})
        self._hollows.fill(changed)


def _encoded(modules: Mapping[str, Any]) -> dict[str, str]:
    return {path: base64.b64encode(marshal.dumps(code)).decode() for path, code in modules.items()}
