"""An episode's folder on the disk, and the commands that run in it."""

import os
import stat
import tempfile
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from patchbench import limits, venvs
from patchbench.confinement import disk, jail
from patchbench.confinement.cleanup import remove_tree
from patchbench.confinement.supervisor.totals import rest_after
from patchbench.confinement.supervisor.wire import WRITABLE
from patchbench.tasks.task import Changes, Task
from patchbench.text import one_line
from patchbench.workspace import interpreter, standby, writing
from patchbench.workspace.reading import Reader
from patchbench.workspace.state import State
from patchbench.workspace.template import Template, template
from patchbench.workspace.trimming import trim
from patchbench.workspace.watching import Watch

# The kernel takes no longer argument, so a longer command is read from a descriptor.
_ARGUMENT_BYTES = 127 * limits.KIB
_SCRIPT = 9
_RUN_SCRIPT = f'eval "$(cat <&{_SCRIPT})" {_SCRIPT}<&-'
_QUICK_CPU_SECONDS = 0.1  # A command that takes more gives way to quick steps and commands.
_ROOM_LEFT = 4  # Trimming frees a quarter of each cap, for the commands that follow.
# A jail that is being built makes `testbed` again if that is missing, but never this file.
_SEAL = "written"


class Folder:
    def __init__(self, state: State, command: str | None = None) -> None:
        """If `command` will run in it, that one's jail is built while the files are written."""
        jail.hide(venvs.cache.root())
        self.path = jail.scratch_folder()
        self._owner = os.getpid()
        self.remove = weakref.finalize(self, _remove, self.path, self._owner)
        # Without namespaces a /tmp of its own slows every command, so it waits to be named.
        self._own_tmp = any(map(self._names_tmp, [command, *state.changes.values()]))
        self._running: jail.Confined | None = None
        self._interrupted = threading.Event()
        self._unmeasured, self._rest = 0.0, rest_after(0.0)  # seconds of commands
        task, made = state.task, template(state.task)
        self.disk_bytes, self._caps = made.disk_bytes, _caps(made)
        self._folders = made.folders
        for part in ("testbed", "tmp", jail.GIVEN):
            os.mkdir(f"{self.path}/{part}")
        Path(self.path, _SEAL).touch()
        if command is not None:
            standby.order(*self._jail(task))
        with self._open(jail.GIVEN) as given:
            writing.fill_with(given, interpreter.given_files(task.project, task.record))
        with self._open("testbed") as testbed:
            self._filled = writing.fill(testbed, made)
            self._reader = Reader(made.files, made.folders, self._filled)
            writing.apply(testbed, {p: text for p, text in state.changes.items() if text is None})
            _prune(testbed, state.changes)
            writing.apply(testbed, {p: t for p, t in state.changes.items() if t is not None})
        self._watch, self.is_read = Watch(), False
        if not (state.changes or state.unreadable or state.other_mode):
            self._watch.renew(f"{self.path}/testbed", made.folders)

    @property
    def is_ours(self) -> bool:
        return self._owner == os.getpid()

    @property
    def exists(self) -> bool:
        """No command can remove it, but someone can empty TMPDIR. A fork needs its own."""
        is_sealed = os.path.exists(f"{self.path}/{_SEAL}")
        return self.is_ours and is_sealed and os.path.isdir(f"{self.path}/testbed")

    def write(self, changes: Changes) -> None:
        with self._open("testbed") as testbed:
            writing.apply(testbed, changes)
        self._own_tmp = self._own_tmp or any(map(self._names_tmp, changes.values()))

    def read(self, task: Task) -> State:
        with self._open(".") as folder:
            state = self._reader.state(folder, task)
        self._watch.renew(f"{self.path}/testbed", self._reader.entered)
        self.is_read = True
        return state

    def seems_unchanged(self) -> bool:
        """Since it was last read. Only a write through a hard link from elsewhere goes unseen."""
        return self._watch.saw_nothing()

    def _jail(self, task: Task) -> tuple[jail.Jail, dict[str, str]]:
        venv = interpreter.venv_for(task.project)
        place = jail.Jail(
            self.path,
            venv.readable,
            self._caps,
            own_tmp=self._own_tmp,
            yields_after=_QUICK_CPU_SECONDS,
        )
        return place, interpreter.variables(task, venv, place)

    def run(self, task: Task, command: bytes, seconds: float) -> tuple[int, str]:
        self._interrupted.clear()
        self._own_tmp = self._own_tmp or self._names_tmp(command.decode())
        self.is_read, (place, env) = False, self._jail(task)
        with ExitStack() as stack:
            if len(command) <= _ARGUMENT_BYTES:
                built = standby.take(place, env)
            else:
                standby.cancel(self.path)
                file = stack.enter_context(tempfile.TemporaryFile(dir=self.path))
                file.write(command)
                file.seek(0)
                built = jail.Built(place, env, {_SCRIPT: file.fileno()})
                command = _RUN_SCRIPT.encode()
            argv: jail.Argv = ["bash", "-c", "--", command, "bash"]
            confined, printed = stack.enter_context(built.running(argv))
            began, self._running = time.monotonic(), confined
            if self._interrupted.is_set():
                confined.kill()
            exit_code, output, note = jail.follow(confined, printed, seconds)
        self._running = None
        self._unmeasured += time.monotonic() - began
        # Commands that are too short for their supervisor to look at could still add up.
        if note or self._unmeasured >= self._rest:
            note += self.measure()
        standby.order(place, env)
        return exit_code if exit_code >= 0 else 128 - exit_code, output.text(note.strip())

    def interrupt(self) -> None:
        self._interrupted.set()
        if running := self._running:
            running.kill()

    def measure(self) -> str:
        """Trim the folder if it is over a cap, and return what the agent is told of that."""
        began, size, files = time.thread_time(), self._caps.disk_bytes, self._caps.disk_files
        if not self.exists:
            return ""
        with self._open(".") as folder:
            used = disk.measure(folder, WRITABLE, files)
            self._unmeasured, self._rest = 0.0, rest_after(time.thread_time() - began)
            self.disk_bytes = used.size
            if not used.excess(size, files):
                return ""
            standby.cancel(self.path)  # Its mounts may stand on what is removed.
            size -= limits.COMMAND_DISK_BYTES // _ROOM_LEFT
            files -= limits.COMMAND_DISK_FILES // _ROOM_LEFT
            removed = trim(folder, size, files, self._is_given)
            self.disk_bytes = disk.measure(folder, WRITABLE, files).size
        if not removed:
            return ""
        others = f" and {len(removed) - 1:,} more were" if len(removed) > 1 else " was"
        return f" The disk was full, so {one_line(removed[0])}{others} removed."

    def _names_tmp(self, text: str | None) -> bool:
        text = (text or "").replace(self.path, "")
        return "/tmp" in text or "/dev/shm" in text

    def _is_given(self, path: str, status: os.stat_result) -> bool:
        is_own_folder = path.removeprefix("testbed/") in self._folders
        is_untouched = status.st_ctime_ns <= self._filled
        return is_untouched or (is_own_folder and stat.S_ISDIR(status.st_mode))

    @contextmanager
    def _open(self, part: str) -> Iterator[int]:
        path = f"{self.path}/{part}"
        if os.stat(path).st_mode & 0o700 != 0o700:
            os.chmod(path, 0o755)
        descriptor = os.open(path, writing.FOLDER)
        try:
            yield descriptor
        finally:
            os.close(descriptor)


def _caps(made: Template) -> jail.Caps:
    """The limits are for what an agent adds to the task's files."""
    return jail.Caps(
        disk_bytes=limits.COMMAND_DISK_BYTES + made.disk_bytes,
        disk_files=limits.COMMAND_DISK_FILES + len(made.files) + len(made.folders),
    )


def _prune(testbed: int, changes: Changes) -> None:
    """Edits in memory may have emptied a folder, and then given its name to a file."""
    for path in changes:
        if changes[path] is not None:
            remove_tree(f"/proc/self/fd/{testbed}/{path}")


def _remove(path: str, owner: int) -> None:
    if os.getpid() == owner:  # A fork of the host must leave its parent's episodes alone.
        standby.cancel(path)
        remove_tree(path)
