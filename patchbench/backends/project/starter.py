"""Starts a project's children, each a new process of its own interpreter."""

from collections.abc import Collection
from dataclasses import dataclass

from patchbench.backends.compiled import Files
from patchbench.backends.connection import Connection
from patchbench.backends.project.process import JailedProcess
from patchbench.errors import SandboxError
from patchbench.tasks.task import Project
from patchbench.venvs import Venv


@dataclass(frozen=True)
class Starter:
    project: Project
    venv: Venv
    off: Collection[str]
    is_long: bool  # whether its suite takes seconds, and so gives way to quick steps

    def child(
        self,
        code: Files,
        sources: Files | None = None,
        bare: bool = False,
        control: int | None = None,
    ) -> Connection:
        """Made of these modules, compiled or not. A `bare` one sees only the standard library."""

        def start(commands: int, events: int) -> JailedProcess:
            return JailedProcess(
                self.project, self.venv, commands, events, control, self.off, bare, self.is_long
            )

        try:
            return Connection(start, preamble=(dict(sources or {}), dict(code), sorted(self.off)))
        except OSError as error:
            raise SandboxError(f"no process could be started: {error}") from None
