"""An episode's one set of files, which commands, edits and lookups all see."""

import shutil
import sys
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from patchbench import limits
from patchbench.errors import InputError, SandboxError, UnmetNeedError
from patchbench.tasks.protection import is_litter, is_plain
from patchbench.tasks.task import Changes, Task
from patchbench.text import one_line
from patchbench.workspace.state import State

if TYPE_CHECKING:
    from patchbench.workspace.folder import Folder

_BAD_SYNTAX = 2  # as bash exits


@dataclass(frozen=True, slots=True)
class CommandResult:
    output: str
    exit_code: int


def shell_support() -> str | None:
    """Why this host cannot have a shell, or None if it can. A passing fault is raised."""
    if sys.platform != "linux":
        return "the shell needs Linux"
    from patchbench.confinement import jail

    if not (found := jail.support()).confined:
        return f"this host cannot confine a command: {found.why_not}"
    return None if shutil.which("bash", path=jail.SYSTEM_PATH) else "bash is not installed"


class Workspace:
    """Text in memory until the first command, and a folder from then on.

    Reading never waits and never touches the disk: while a command runs, it gives the files as they
    were before.
    """

    def __init__(self, task: Task) -> None:
        self._state = State(task)
        self._folder: Folder | None = None
        self._is_ordered = False  # a folder, ahead of any command
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the same text files, and gets a folder of its own when it needs one."""
        return _restored, (self._state.task, self._state.changes)

    def texts(self) -> Mapping[str, str]:
        """Every text file as it stands. The mapping that is returned never changes."""
        return self._state

    def paths(self) -> list[str]:
        """Those of every file, sorted, whether it is text or not."""
        return list(self._state.paths)

    def changes(self) -> tuple[Changes, list[str]]:
        """What differs from the task's broken files, and the paths that no text can stand for.

        Those are links and pipes, binary and huge files, odd names, and changes of mode alone.
        """
        state = self._state
        left_out = sorted(p for p in state.unreadable | state.other_mode if not is_litter(p))
        return dict(state.changes), left_out[: limits.PATHS_SHOWN]

    @property
    def size(self) -> int:
        """The characters that are held in memory for this episode alone."""
        return self._state.size

    @property
    def on_disk(self) -> bool:
        return self._is_ordered or self._folder is not None

    @property
    def disk_bytes(self) -> int:
        """As last measured."""
        return folder.disk_bytes if (folder := self._folder) else 0

    def write(self, changes: Changes) -> None:
        """Write and remove files.

        Raises:
            InputError: for the agent, if the files cannot be written. Nothing has changed.
            SandboxError: if the host is at fault.
        """
        with self._lock, _host_faults():
            before = self._state
            _check(before, changes)
            after = before.after(changes)
            if after.size > max(before.size, limits.WORKSPACE_TEXT_BYTES):
                most = limits.WORKSPACE_TEXT_BYTES // limits.MIB
                raise InputError(f"Changed files may hold {most} MiB in all. Remove some first.")
            if len(after.changes) > max(len(before.changes), limits.WORKSPACE_FILES):
                raise InputError(f"Edits may change {limits.WORKSPACE_FILES:,} files in all.")
            before.check_room_for(changes)
            if self._folder and self._folder.exists:
                self._folder.write(changes)
            self._state = after

    def run(self, command: str, seconds: float) -> CommandResult:
        """Run a command in a new bash, confined.

        Raises:
            SandboxError: if the host is at fault.
            UnmetNeedError: if the task's virtual environment cannot be built here.
        """
        if "\0" in command:
            return CommandResult("[A command cannot hold a NUL character.]\n", _BAD_SYNTAX)
        with self._lock, _host_faults():
            folder, task = self._put_on_disk(command), self._state.task
            exit_code, output = folder.run(task, command.encode(errors="replace"), seconds)
            if not folder.exists:
                raise SandboxError("the episode's folder was removed from outside; try again")
            if not folder.seems_unchanged():
                self._state = folder.read(task)
        return CommandResult(output, exit_code)

    def order_folder(self, writer: Executor) -> None:
        """Have the folder written now, so that the first command need not wait for that."""

        def write() -> None:
            # After a fault, the command that needs the folder tries again, and reports that.
            with self._lock, suppress(OSError, SandboxError, UnmetNeedError):
                if self._is_ordered:
                    self._put_on_disk("")

        self._is_ordered = True
        writer.submit(write)

    def read_back(self) -> None:
        """Look at every file, if the last command only seemed to leave them as they were."""
        with self._lock, _host_faults():
            if (folder := self._folder) and not folder.is_read and folder.exists:
                self._state = folder.read(self._state.task)

    @contextmanager
    def folder(self) -> Iterator[str]:
        """The host's path of the folder that holds `testbed` and `tmp`, while no command runs.

        What is changed there is read back afterwards. A command may have left anything in it.
        """
        with self._lock, _host_faults():
            folder = self._put_on_disk()
            try:
                yield folder.path
            finally:
                folder.measure()
                self._state = folder.read(self._state.task)

    def _put_on_disk(self, command: str | None = None) -> "Folder":
        from patchbench.workspace.folder import Folder  # An episode with no command never pays.

        if not (self._folder and self._folder.exists):
            self._folder = Folder(self._state, command)
        return self._folder

    def interrupt(self) -> None:
        """From any thread: end the command that is running, if there is one."""
        if folder := self._folder:
            folder.interrupt()

    def close(self) -> None:
        """End any command and remove the folder. The texts can still be read."""
        if self._folder and not self._folder.is_ours:
            return  # This is a fork of the process whose episode it is.
        self.interrupt()
        while not self._lock.acquire(timeout=0.05):
            self.interrupt()
        try:
            if self._folder:
                self._folder.remove()
            self._folder, self._is_ordered = None, False
        finally:
            self._lock.release()


def _restored(task: Task, changes: Changes) -> Workspace:
    workspace = Workspace(task)
    workspace._state = State(task, changes)
    return workspace


def _check(state: State, changes: Changes) -> None:
    project = state.task.project
    for path, text in changes.items():
        if path.partition("/")[0] == ".git":
            raise InputError("An edit cannot write in .git. Run git in the shell instead.")
        if not (path in project.reference or path in project.support or is_plain(path)):
            raise InputError(f"{one_line(path)} cannot be the name of a file in the project.")
        if text and not text.isascii():
            try:
                text.encode()
            except UnicodeEncodeError:
                raise InputError(f"The text for {path} is not valid Unicode.") from None


@contextmanager
def _host_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SandboxError(f"cannot use the episode's folder: {error}; check TMPDIR") from None
