"""A child in the project's own interpreter, with every process that it starts."""

import math
import os
from collections.abc import Collection

from patchbench import limits
from patchbench.backends.child.channel import COMMANDS, CONTROL, EVENTS
from patchbench.backends.environment import FIXED_ENVIRONMENT
from patchbench.confinement import jail
from patchbench.confinement.cleanup import remove_tree
from patchbench.confinement.watchdog import Usage
from patchbench.errors import SandboxError
from patchbench.tasks.task import Project
from patchbench.venvs import Venv

END_SECONDS = 30
EXIT_SECONDS = 0.5  # for a child that has closed its channels to end by itself
# pytest-timeout counts wall time, so a busy host would fail tests. Our own limits stand in for it.
_ENVIRONMENT = {**FIXED_ENVIRONMENT, "PYTEST_TIMEOUT": "0"}
# Reads the child's modules from the command socket, and makes them the package `_child`.
_BOOT = f"""
def boot():
    import marshal, os, sys
    from importlib.machinery import ModuleSpec
    def take(size):
        data = b""
        while len(data) < size:
            data += os.read({COMMANDS}, size - len(data)) or os._exit(1)
        return data
    sources, code, off = marshal.loads(take(int.from_bytes(take(4), "big")))
    class Importer:
        def find_spec(self, name, path, target=None):
            if name.partition(".")[0] == "_child":
                return ModuleSpec(name, self, is_package=name == "_child")
        def create_module(self, spec):
            pass
        def exec_module(self, module):
            file = (module.__name__.partition(".")[2] or "__init__") + ".py"
            path = "<child>/" + file
            exec(marshal.loads(code[path]) if code else compile(sources[path], path, "exec"),
                 vars(module))
    sys.meta_path.insert(0, Importer())
    from _child.own_main import main
    main(off)
globals().pop("boot")()
"""


class JailedProcess:
    # The child's own timer misses the processes that its tests leave running, such as a server,
    # and so did the times from which the limits were set.
    cpu_grace = 3.0
    tick = 0.1  # Its supervisor keeps watch over memory and disk, and each look costs a message.

    def __init__(
        self,
        project: Project,
        venv: Venv,
        commands: int,
        events: int,
        control: int | None,
        off: Collection[str],
        bare: bool,
        is_long: bool,
    ) -> None:
        self._scratch = jail.scratch_folder()
        self.folder, self.disk = f"{self._scratch}/testbed", os.path.dirname(self._scratch)
        try:
            cell = jail.Jail(
                self._scratch,
                venv.readable,
                _caps(project),
                "loopback" in project.needs,
                yields_after=0 if is_long else math.inf,
            )
            variables = _ENVIRONMENT | venv.variables(cell.testbed, project.settings.pythonpath)
            fds = {COMMANDS: commands, EVENTS: events} | ({CONTROL: control} if control else {})
            self.roots = cell.writable
            command = [venv.python, *(["-I", "-S"] if bare else []), "-c", _BOOT]
            self._confined = jail.start(cell, command, variables, pass_fds=fds, off=off)
        except BaseException:
            remove_tree(self._scratch)
            raise

    def usage(self, pid: int) -> Usage:
        return self._confined.usage()

    def breach(self, pid: int, used: Usage, given: tuple[int, int]) -> str | None:
        return self._confined.breach()

    def sweep(self) -> bool:
        return self._confined.sweep()

    def end(self) -> int | str:
        if (code := self._confined.wait(EXIT_SECONDS)) is None:
            self._confined.kill()
            code = self._confined.wait(END_SECONDS)
        if code is None:
            raise SandboxError("a jailed process could not be ended")
        return self._confined.breach() or code

    def close(self) -> None:
        self._confined.close()
        remove_tree(self._scratch)

    def disown(self) -> None:
        self._confined.disown()


def _caps(project: Project) -> jail.Caps:
    """A patch's limits, beyond the project's own files and the bytecode that is made of them."""
    files = len(project.reference) + len(project.support) + len(project.hidden)
    return jail.Caps(
        memory_bytes=limits.MEMORY_BYTES,
        disk_bytes=limits.DISK_BYTES + 3 * project.size,
        disk_files=limits.PROJECT_RUN_FILES + 3 * files,
    )
