"""Running a stranger's program, with its subprocesses, in a folder that it cannot get out of.

    folder = scratch_folder()
    exit_code, output = run(Jail(folder), ["bash", "-c", "echo hi > a; cat a"], {}, seconds=10)

docs/shell.md says what is promised on each kind of host.
"""

import math
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from io import FileIO

from patchbench import limits
from patchbench.confinement import allowance, kernel
from patchbench.confinement.cleanup import remove_tree
from patchbench.confinement.confined import Confined, RefusedError
from patchbench.confinement.jail_filter import build_filter
from patchbench.confinement.landlock import Landlock
from patchbench.confinement.launching import launcher
from patchbench.confinement.output import follow
from patchbench.confinement.scratch import scratch_folder
from patchbench.confinement.supervisor.namespaces import HOME, PLACES, USER
from patchbench.confinement.supervisor.wire import GIVEN, WRITABLE, Plan
from patchbench.confinement.visible import hide
from patchbench.errors import SandboxError

__all__ = [
    "GIVEN", "Built", "Caps", "Confined", "Jail", "Support", "follow", "hide", "piped", "run",
    "scratch_folder", "start", "support",
]  # fmt: skip

Argv = Sequence[str | bytes]
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"
_VARIABLES = {
    "PATH": SYSTEM_PATH,
    "LANG": "C.UTF-8",
    "USER": USER,
    # git stops at a file of settings that exists but may not be read.
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ATTR_NOSYSTEM": "1",
}


@dataclass(frozen=True)
class Caps:
    """For all of a command's processes together. The files that it was given count."""

    memory_bytes: int = limits.COMMAND_MEMORY_BYTES
    processes: int = limits.COMMAND_PROCESSES  # threads count too
    disk_bytes: int = limits.COMMAND_DISK_BYTES
    disk_files: int = limits.COMMAND_DISK_FILES
    open_files: int = limits.COMMAND_OPEN_FILES  # for each process


@dataclass(frozen=True)
class Jail:
    """One command runs in a jail at a time."""

    folder: str  # private, and holds `testbed` (the working directory) and `tmp`; both are made
    readable: Sequence[str] = ()  # host paths to read and run, besides the system's programs
    caps: Caps = Caps()
    loopback: bool = True  # only in namespaces; without them there are no sockets
    # Without namespaces, whether the path /tmp leads to `folder/tmp`, as TMPDIR always does.
    # Every call that takes a path then goes through the supervisor, which is slower.
    own_tmp: bool = False
    yields_after: float = math.inf  # CPU seconds, from which on it runs at a low priority

    @property
    def testbed(self) -> str:
        """The project's path as a command sees it."""
        return self.inside("testbed", support().namespaces)

    @property
    def tmp(self) -> str:
        return self.inside("tmp", support().namespaces)

    @property
    def writable(self) -> list[str]:
        """Every folder that a command may change, as it sees them."""
        return [PLACES[p] if support().namespaces else self.inside(p, False) for p in WRITABLE]

    @property
    def given(self) -> str:
        """Where a command can read, but not change, what the caller put in `folder/given`."""
        return self.inside(GIVEN, support().namespaces)

    def inside(self, part: str, namespaced: bool) -> str:
        return f"/{part}" if namespaced else f"{os.path.realpath(self.folder)}/{part}"


@dataclass(frozen=True)
class Support:
    confined: bool
    namespaces: bool
    why_not: str  # why commands cannot be confined or, if they can, why there are no namespaces


@cache
def support() -> Support:
    """What this host allows, found by running a command each way.

    Raises:
        SandboxError: for a fault that may pass, such as a full disk. That is not remembered.
    """
    if not kernel.LINUX:
        return Support(False, False, "it needs Linux")
    try:
        Landlock()
    except OSError:
        return Support(False, False, "it needs Linux 5.13 or later, with Landlock enabled")
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError):
        return Support(False, False, "it needs libseccomp (on Debian: apt install libseccomp2)")
    with suppress(SandboxError):
        return _try(Support(True, True, ""))
    try:
        _try(Support(True, False, ""))
    except RefusedError as error:
        return Support(False, False, str(error))
    try:  # Commands can run, so a second refusal of namespaces is no passing fault.
        return _try(Support(True, True, ""))
    except SandboxError as error:
        return Support(True, False, str(error))


def _try(hoped: Support) -> Support:
    try:
        folder = scratch_folder()
    except OSError as error:
        raise SandboxError(f"cannot make a folder for commands: {error}; check TMPDIR") from None
    try:
        with _begun(_build(Jail(folder), {}, {}, (), hoped.namespaces), ["true"]) as confined:
            if code := confined.wait():
                raise SandboxError(f"a confined `true` exited with {code}")
    finally:
        remove_tree(folder)
    return hoped


def start(
    jail: Jail,
    argv: Argv,
    env: Mapping[str, str],
    *,
    stdout: int | None = None,
    pass_fds: Mapping[int, int] | None = None,
    off: Collection[str] = (),
) -> Confined:
    """Start a command with empty input. Raises SandboxError if the host is at fault.

    `env` is laid over HOME, TMPDIR, PATH and LANG. `stdout` takes errors too. `pass_fds` maps a
    number inside to a descriptor of ours. `off` names guards that a test wants to do without:
    "landlock", "seccomp", "rlimits", "capabilities" and "namespaces".
    """
    given = {**({} if stdout is None else {1: stdout, 2: stdout}), **(pass_fds or {})}
    return _begun(_build(jail, env, given, off, _uses_namespaces(off)), argv)


def _uses_namespaces(off: Collection[str]) -> bool:
    found = support()
    if not found.confined:
        raise SandboxError(f"this host cannot confine a command: {found.why_not}")
    return found.namespaces and "namespaces" not in off


def _allowed(jail: Jail, namespaced: bool) -> allowance.Allowance:
    return allowance.for_jail(os.path.realpath(jail.folder), jail.readable, ruleset=not namespaced)


@contextmanager
def _starting() -> Iterator[ExitStack]:
    """What is put on the stack is closed if the command cannot be started."""
    with ExitStack() as stack:
        try:
            yield stack
        except OSError as error:
            raise SandboxError(f"cannot start a command: {error}") from None
        stack.pop_all()


def _build(
    jail: Jail,
    env: Mapping[str, str],
    given: Mapping[int, int],
    off: Collection[str],
    namespaced: bool,
) -> Confined:
    with _starting() as stack:
        confined = stack.enter_context(Confined(launcher.supervisor(namespaced)))
        tmp, allowed = jail.inside("tmp", namespaced), _allowed(jail, namespaced)
        plan = Plan(
            env={**_VARIABLES, "HOME": f"{tmp}/{HOME}", "TMPDIR": tmp, **env},
            descriptors=list(given),
            folder=os.path.realpath(jail.folder),
            shown=list(allowed.view.shown),
            hidden=list(allowed.view.hidden),
            links=list(allowed.view.links),
            loopback=jail.loopback,
            own_tmp=jail.own_tmp,
            yields_after=jail.yields_after,
            bpf=b"" if "seccomp" in off else build_filter(namespaced, jail.own_tmp),
            off=list(off),
            **vars(jail.caps),
        )
        confined.build(plan, [*given.values(), *allowed.rulesets])
    return confined


def _begun(confined: Confined, argv: Argv) -> Confined:
    with _starting() as stack:
        stack.enter_context(confined).begin(argv)
    return confined


class Built:
    """A jail that is built in the background, for one command whose output goes into a pipe."""

    def __init__(
        self,
        jail: Jail,
        env: Mapping[str, str],
        pass_fds: Mapping[int, int] | None = None,
        off: Collection[str] = (),
    ) -> None:
        self._namespaced = _uses_namespaces(off)
        with _starting() as stack:
            self._order = jail, dict(env), _allowed(jail, self._namespaced)
            reading, writing = os.pipe()
            self._output = stack.enter_context(FileIO(reading))
            with FileIO(writing, "w"):
                given = {1: writing, 2: writing, **(pass_fds or {})}
                self._confined = _build(jail, env, given, off, self._namespaced)

    def is_fit_for(self, jail: Jail, env: Mapping[str, str]) -> bool:
        """Whether it still waits, and shows a command just what a new jail would."""
        with suppress(OSError, SandboxError):
            order = jail, env, _allowed(jail, support().namespaces)
            return order == self._order and self._confined.wait(0) is None
        return False

    @contextmanager
    def running(self, argv: Argv) -> Iterator[tuple[Confined, int]]:
        """The command once it has started, and the descriptor from which to read its output."""
        with closing(self):
            yield _begun(self._confined, argv), self._output.fileno()

    def close(self) -> None:
        with self._output:
            self._confined.close()


def run(jail: Jail, argv: Argv, env: Mapping[str, str], seconds: float) -> tuple[int, str]:
    """Run a command to its end, and return its exit code and both ends of its output."""
    with piped(jail, argv, env) as (confined, reading):
        exit_code, output, note = follow(confined, reading, seconds)
    return exit_code, output.text(note)


def piped(
    jail: Jail,
    argv: Argv,
    env: Mapping[str, str],
    pass_fds: Mapping[int, int] | None = None,
    off: Collection[str] = (),
) -> AbstractContextManager[tuple[Confined, int]]:
    """As `Built.running`, in a new jail."""
    return Built(jail, env, pass_fds, off).running(argv)
