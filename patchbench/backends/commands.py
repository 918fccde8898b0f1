"""The commands that a child is sent for a job. Each holds only what its stage may know."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from patchbench import limits
from patchbench.backends.compiled import CompiledProject
from patchbench.backends.interface import IMPORT, CheckJob
from patchbench.tasks.task import Changes, Project

Command = dict[str, Any]


class Commands:
    def __init__(self, job: CheckJob, compiled: CompiledProject) -> None:
        self._job, self._project, self._compiled = job, job.project, compiled
        self._cpu = {
            "": limits.RECORDING_CHECK_SECONDS if job.project.lock else limits.WALL_SECONDS
        }
        if job.record:
            self._cpu = {"": limits.MIN_CPU_SECONDS, **job.record.cpu_limits}

    def cpu(self, name: str) -> float:
        """The seconds of CPU that a check, or the import, may use."""
        return self._cpu.get(name) or self._cpu[""]

    @property
    def compile_cpu(self) -> float:
        return max(limits.COMPILE_CPU_SECONDS, self.cpu(IMPORT))

    @property
    def report_bytes(self) -> int:
        job = self._job
        if job.trace or job.record is None:
            return limits.RECORDING_REPORT_BYTES
        return max(limits.REPORT_BYTES, limits.REPORT_BYTES_A_CHECK * len(job.record.checks))

    def load(self, digest: bool) -> Command:
        job, project, compiled = self._job, self._project, self._compiled
        texts = {**project.reference, **job.changes}
        sources = {path: text for path, text in texts.items() if text is not None}
        files = {path: data for path, data in project.support.items() if path not in texts}
        code = {path: code for path, code in compiled.support.items() if path in files}
        code |= {p: c for p, c in compiled.reference.items() if texts[p] == project.reference[p]}
        files |= {path: text.encode() for path, text in sources.items()}
        programs = [path for path in sources if _is_program(path, project, texts)]
        if project.lock and compiled.reference:
            # A repository may hold templates and Python 2, which only a change makes the patch's.
            programs = [p for p in programs if p in code or texts[p] != project.reference.get(p)]
        return {
            "command": "load",
            "cpu": self.compile_cpu,
            "files": files,
            "executable": files.keys() & project.executable,
            "code": code,
            "sources": programs,
            "settings": {
                "pythonpath": project.settings.pythonpath,
                "pytest": dict(project.settings.pytest),
                "runner": project.settings.runner,
                "shadowed": project.top_level_names,
                "plain": bool(job.record and job.record.plain),
            },
            "digest": digest,
            "trace": job.trace,
            "listing": job.listing,
        }

    def loaded(self, digests: Mapping[str, str]) -> Mapping[str, str]:
        """The digests of the changed files, given a child's answer to `load`."""
        return digests

    def group(self, group: str, only: Collection[str] | None) -> Command | None:
        """The command that runs `only` of a group's checks; None if there is nothing to run."""
        project, compiled = self._project, self._compiled
        if group == "probes":
            wanted = project.probes and compiled.probes and (only is None or only)
            return {"command": "probes", "code": compiled.probes} if wanted else None
        paths = project.settings.tests if group == "visible" else project.settings.hidden_tests
        if only is not None:
            needed = {name.partition("::")[0] for name in only}
            paths = tuple(path for path in paths if path in needed)
        command = {"command": "tests", "paths": paths, "uses": compiled.uses[group], "modules": ()}
        if group == "hidden":
            hidden = {"files": dict(project.hidden), "code": dict(compiled.hidden)}
            executable = project.hidden.keys() & project.executable
            return {**command, **hidden, "executable": executable} if paths else None
        # With no visible test, an error at import would otherwise never be shown.
        if not paths and project.one_file:
            command["modules"] = project.top_level_names
        elif not paths and project.lock:
            return None  # The child is still unused, so the hidden tests can have it.
        return {**command, "files": {}, "code": {}}

    def request(
        self, only: Collection[str] | None, skip: Collection[str], explain: bool
    ) -> dict[str, Any]:
        cpu = {n: s for n, s in self._cpu.items() if n in ("", IMPORT) or n in (only or ())}
        author = {"timed": self._job.for_author, "listing": self._job.listing}
        return {"only": only, "skip": skip, "cpu": cpu, "explain": explain, **author}

    def course(self, group: str) -> dict[str, Any] | None:
        """For a child that starts on a group of tests: whether to study them, or to spare some."""
        job = self._job
        if job.study and group != "probes":
            return {"imports": job.imports, "sources": list(self._project.reference)}
        if group in job.marks:
            return {"imports": job.imports, "named": job.named, "marks": job.marks[group]}
        return None


def _is_program(path: str, project: Project, texts: Changes) -> bool:
    """Whether a file must compile. A scratch script that nothing imports need not."""
    if not path.endswith(".py") or path in project.reference:
        return path.endswith(".py")
    module = path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
    named = re.compile(rf"^[ \t]*(from|import)\b.{{0,200}}\b{re.escape(module)}\b", re.MULTILINE)
    return any(named.search(text) for p, text in texts.items() if text and p != path)
