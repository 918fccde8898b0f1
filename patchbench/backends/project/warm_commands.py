"""The commands for a keeper, and for the children that it forks."""

import base64
import threading
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from cachetools import LRUCache

from patchbench.backends.commands import Command, Commands
from patchbench.backends.compiled import CompiledProject
from patchbench.backends.interface import CheckJob
from patchbench.backends.project.skeleton import Skeleton
from patchbench.limits import MIB

_SHARED_CHARS = 1 * MIB  # of the sources whose code one child sends back
_REMEMBERED_BYTES = 32 * MIB


class _Fitting(NamedTuple):
    code: bytes
    digests: Mapping[str, str]


class FittingFiles:
    """Changed files that a child has compiled, before it ran any patch, and found to fit.

    A step has up to four children, and most of an episode's files are as at its last step.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._cache: LRUCache[tuple[str, str, str], _Fitting] = LRUCache(
            _REMEMBERED_BYTES, lambda found: 2 * len(found.code) + 200 * len(found.digests)
        )

    def get(self, project: str, path: str, text: str) -> _Fitting | None:
        with self._lock:
            return self._cache.get((project, path, text))

    def put(self, project: str, path: str, text: str, found: _Fitting) -> None:
        with self._lock, suppress(ValueError):  # It is larger than the cache.
            self._cache[project, path, text] = found


class WarmCommands(Commands):
    def __init__(
        self, job: CheckJob, compiled: CompiledProject, skeleton: Skeleton, fitting: FittingFiles
    ) -> None:
        super().__init__(job, compiled)
        self._skeleton, self._fitting = skeleton, fitting
        self._changed = {path: job.changes[path] or "" for path in job.differing_paths()}
        self._known: dict[str, _Fitting] = {}

    def for_keeper(self, group: str, roots: Collection[str]) -> tuple[Command, Command]:
        """Of a job with no changes: load the skeleton, with empty sources, and collect a group."""
        hollow, load = self._skeleton.code, super().load(digest=False)
        load["files"] |= dict.fromkeys(hollow, b"")
        load["code"] |= hollow
        nothing: Command = {"paths": (), "files": {}, "code": {}, "modules": ()}
        tests = super().group(group, None) or {**nothing, "uses": self._compiled.uses[group]}
        request = self.request(None, (), explain=group == "visible")
        keep = {"command": "keep", "hollow": list(hollow), "kept": self._skeleton.kept}
        return load, {**tests, **keep, "roots": roots, "request": request}

    def load(self, digest: bool) -> Command:
        project, changed = self._project, self._changed
        for path, text in changed.items():
            if found := self._fitting.get(project.fingerprint, path, text):
                self._known[path] = found
        texts = {path: changed.get(path, project.reference[path]) for path in self._skeleton.code}
        code = {p: code for p, code in self._compiled.reference.items() if p not in changed}
        return {
            "command": "fill",
            "cpu": self.compile_cpu,
            "files": {path: text.encode() for path, text in texts.items()},
            "code": code | {path: found.code for path, found in self._known.items()},
            "changed": set(changed),
            "executable": texts.keys() & project.executable,
            "share": sum(map(len, changed.values())) <= _SHARED_CHARS,
        }

    def loaded(self, digests: Mapping[str, str], code: Mapping[str, str] = {}) -> Mapping[str, str]:
        for path, text in code.items():
            own = {unit: d for unit, d in digests.items() if unit.partition("::")[0] == path}
            found = _Fitting(base64.b64decode(text), own)
            self._fitting.put(self._project.fingerprint, path, self._changed[path], found)
        known = {unit: d for found in self._known.values() for unit, d in found.digests.items()}
        return {**known, **digests}

    def group(self, group: str, only: Collection[str] | None) -> Command | None:
        command = super().group(group, only)
        if command is None or group == "probes":
            return command
        return {"command": "tests", "paths": command["paths"]}
